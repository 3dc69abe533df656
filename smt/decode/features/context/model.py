"""A log-bilinear model of how well a target word suits its context in both languages.

Counts say nothing of contexts that never occurred. Here each word of the context adds a learned
vector, so `a tall young woman` can ask for what `a short old lady` did (Devlin et al. 2014):

    score(e) = output[e] . max(0, the vectors of nearby source words and of the last two words)

The score is a log ratio to what the linked source word alone predicts, so it needs no normalising.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from smt.core.arrays import F64, I16, I32, Sentences, int64
from smt.core.jit import inline, kernel
from smt.core.store import Contents, Stored
from smt.decode.options import Options, token_at
from smt.phrases.bitext import UNLINKED

WIDTH = 64
EXACT, NEAR = 2, 6
"""Source words this close have a vector for their exact place; those this close, for their side."""
PLACES = 2 * EXACT + 3
LAST, SECOND_LAST, OUTPUT = range(3)
ROLES = 3
UNIT = 2.0**-9
UNKNOWN_ROW, EDGE_ROW = -2, -1


class ContextModel(NamedTuple):
    """Vectors in steps of UNIT. Each language ends with its UNKNOWN_ROW and EDGE_ROW."""

    source: I16
    """[word, place, WIDTH], for the commonest words."""
    target: I16
    """[token, role, WIDTH]"""
    tokens: I32
    """Each target word's token. One more serves every word from outside."""
    source_sums: I16 = np.empty((0, WIDTH), np.int16)
    """[position, WIDTH]: what the sentences in hand add around each of their words."""

    @classmethod
    def blank(cls) -> Self:
        vectors = np.empty((0, 0, WIDTH), np.int16)
        return cls(vectors, vectors, np.empty(0, np.int32))

    @property
    def start_state(self) -> int:
        """A state is the last two tokens."""
        edge = len(self.target) + EDGE_ROW
        return edge << 32 | edge

    def for_source(self, source: Sentences) -> Self:
        sums = np.zeros((len(source.ids), WIDTH), np.int16)
        _sum_source(self.source, source, sums)
        return self._replace(source_sums=sums)

    def estimates(self, phrases: Sentences) -> F64:
        return np.zeros(phrases.size)

    def contents(self) -> Contents:
        return {"source_vectors": self.source, "target_vectors": self.target, "tokens": self.tokens}

    @classmethod
    def restore(cls, stored: Stored, target_words: int) -> Self:
        source = stored.array("source_vectors", np.int16, (None, PLACES, WIDTH))
        target = stored.array("target_vectors", np.int16, (None, ROLES, WIDTH))
        stored.require(min(len(source), len(target)) >= 2, "the context model is empty")
        tokens = stored.array("tokens", np.int32, (target_words + 1,), range(len(target)))
        return cls(source, target, tokens)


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


@kernel
def _sum_source(vectors: I16, text: Sentences, sums: I16) -> None:
    for sentence in range(len(text.starts) - 1):
        first, stop = text.starts[sentence], text.starts[sentence + 1]
        for i in range(first, stop):
            for position in window(i, first, stop):
                row = np.uint64(source_row(len(vectors), text.ids, position, first, stop))
                place = np.uint64(place_of(position - i))
                for k in range(WIDTH):
                    sums[np.uint64(i), k] += vectors[row, place, k]


@inline
def extend(
    model: ContextModel, state: int, options: Options, new: Any, is_complete: bool
) -> tuple[float, int]:
    total, starts = 0.0, options.target.starts
    second_last, last = state >> 32, state & 0xFFFFFFFF
    first, stop = starts[np.uint64(new.option)], starts[np.uint64(new.option + 1)]
    for position in range(first, stop):
        i = min(new.start + anchor(options.links, position, first, stop, int64(0)), new.end - 1)
        token = token_at(options, position, model.tokens)
        total += _score(model, max(i, 0), second_last, last, token)
        second_last, last = last, token
    return total, second_last << 32 | last


@inline
def _score(model: ContextModel, i: int, second_last: int, last: int, token: int) -> float:
    vectors, source_sum, total = model.target, model.source_sums[np.uint64(i)], np.int32(0)
    a, b, c = np.uint64(second_last), np.uint64(last), np.uint64(token)
    for k in range(WIDTH):
        hidden = np.int16(source_sum[k] + vectors[a, SECOND_LAST, k] + vectors[b, LAST, k])
        total = np.int32(total + (hidden if hidden > 0 else 0) * vectors[c, OUTPUT, k])
    return float(total) * UNIT * UNIT
