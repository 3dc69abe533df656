"""A log-bilinear model of how well a target word suits its context in both languages.

Counts say nothing of contexts that never occurred. Here each word of the context adds a learned
vector, so `a tall young woman` can ask for what `a short old lady` did (Devlin et al. 2014):

    score(e) = output[e] . max(0, the vectors of nearby source words and of the last two words)

The score is a log ratio to what the linked source word alone predicts, so it needs no normalising.
"""

from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import I16, I32, int64
from smt.core.jit import inline, step
from smt.core.store import Stored
from smt.phrases.bitext import UNLINKED

WIDTH = 64
EXACT, NEAR = 2, 6
"""Source words this close have a vector for their exact place; those this close, for their side."""
PLACES = 2 * EXACT + 3
LAST, SECOND_LAST, OUTPUT = range(3)
ROLES = 3
UNIT = 2.0**-9
UNKNOWN_ROW, EDGE_ROW = -2, -1


class Context(NamedTuple):
    """Vectors in steps of UNIT. Each language ends with its UNKNOWN_ROW and EDGE_ROW."""

    source: I16
    """[word, place, WIDTH], for the commonest words."""
    target: I16
    """[token, role, WIDTH]"""

    @classmethod
    def restore(cls, stored: Stored) -> "Context":
        source = stored.array("source", np.int16, (None, PLACES, WIDTH))
        target = stored.array("target", np.int16, (None, ROLES, WIDTH))
        stored.require(min(len(source), len(target)) >= 2, "the context model is empty")
        return cls(source, target)


@inline
def anchor(links: Any, j: int, first: int, stop: int, otherwise: int) -> int:
    """The link of target word j, or else of the next linked word, or else of the last one."""
    for later in range(j, stop):
        if links[np.uint64(later)] != UNLINKED:
            return int64(links[np.uint64(later)])
    for earlier in range(j - 1, first - 1, -1):
        if links[np.uint64(earlier)] != UNLINKED:
            return int64(links[np.uint64(earlier)])
    return otherwise


@inline
def window(i: int, first: int, stop: int) -> range:
    """The source positions around i. One position past each end is the sentence's edge."""
    return range(max(i - NEAR, first - 1), min(i + NEAR, stop) + 1)


@inline
def source_row(rows: int, text: I32, position: int, first: int, stop: int) -> int:
    if not first <= position < stop:
        return rows + EDGE_ROW
    word = int64(text[position])
    return word if 0 <= word < rows + UNKNOWN_ROW else rows + UNKNOWN_ROW


@inline
def place_of(offset: int) -> int:
    return min(max(offset, -EXACT - 1), EXACT + 1) + EXACT + 1


@step
def sum_source(context: Context, text: I32, first: int, stop: int, sums: I16) -> None:
    """What a source sentence adds around each of its words."""
    for i in range(first, stop):
        total = sums[i - first]
        for k in range(WIDTH):
            total[k] = 0
        for position in window(i, first, stop):
            row = source_row(len(context.source), text, position, first, stop)
            vector = context.source[row, place_of(position - i)]
            for k in range(WIDTH):
                total[k] += vector[k]


@inline
def suitability(
    context: Context, source_sum: I16, second_last: int, last: int, token: int
) -> float:
    vectors, total = context.target, np.int32(0)
    a, b, c = np.uint64(second_last), np.uint64(last), np.uint64(token)
    for k in range(WIDTH):
        hidden = np.int16(source_sum[k] + vectors[a, SECOND_LAST, k] + vectors[b, LAST, k])
        total = np.int32(total + (hidden if hidden > 0 else 0) * vectors[c, OUTPUT, k])
    return float(total) * UNIT * UNIT
