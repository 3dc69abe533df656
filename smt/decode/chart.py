"""What can translate each span of one sentence, and the best score that the rest can reach.

A partial translation covers every word before its first `gap`, and those after it whose bit is set
in `covered` (bit 0 is the gap). A phrase that skips the gap must end within `window` words of it,
so a few bits serve a sentence of any length.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, I64, Bools, Sentences, int64
from smt.core.hashing import EMPTY, lookup
from smt.core.jit import inline, step
from smt.core.lanes import lowest_bit
from smt.decode.options import Options
from smt.phrases.extract import EMPTY_PHRASE, extend_key
from smt.phrases.table import LONGEST_PHRASE

LEARNED, EXTRA = 0, 1
"""Options come from the phrase table, or from a small table made for this input."""
_IMPOSSIBLE = -1e6


class Batch(NamedTuple):
    """Sentences to translate. Every word has an option of its own in one of the tables."""

    source: Sentences
    walls: Bools
    """For each word, whether nothing may be moved across it."""
    extra_starts: I64
    """Where the EXTRA phrases that begin at each word start."""
    extra_lengths: I32


class Chart(NamedTuple):
    phrases: I32
    """[start, length, table]: the phrase that the table has for the span, or EMPTY."""
    reachable: I64
    """[gap, length, table]: a bit for each start, counted from the gap, of a phrase in reach."""
    best: F32
    """[start, length]: the best estimate for the span."""
    best_to_end: F32

    @classmethod
    def sized(cls, words: int) -> "Chart":
        shape = words + 1, LONGEST_PHRASE + 1
        return cls(
            np.empty((*shape, 2), np.int32),
            np.empty((*shape, 2), np.int64),
            np.empty(shape, np.float32),
            np.empty(words + 1, np.float32),
        )


@step
def find_phrases(chart: Chart, batch: Batch, sentence: int, index: I64, longest_phrase: int) -> int:
    """Fill `chart.phrases`, and give the length of the longest."""
    first, stop = batch.source.starts[sentence], batch.source.starts[sentence + 1]
    longest = 1
    for position in range(first, stop):
        start, key = position - first, int64(EMPTY_PHRASE)
        for length in range(1, LONGEST_PHRASE + 1):
            phrase = EMPTY
            if length <= min(longest_phrase, stop - position):
                key = extend_key(key, batch.source.ids[position + length - 1])
                phrase = lookup(index, key)
                longest = max(longest, length if phrase != EMPTY else 0)
            chart.phrases[start, length, LEARNED] = phrase
            chart.phrases[start, length, EXTRA] = EMPTY
        for phrase in range(batch.extra_starts[position], batch.extra_starts[position + 1]):
            chart.phrases[start, batch.extra_lengths[phrase], EXTRA] = phrase
            longest = max(longest, batch.extra_lengths[phrase])
    return longest


@step
def mark_reachable(chart: Chart, batch: Batch, sentence: int, longest: int, window: int) -> None:
    first = batch.source.starts[sentence]
    words = batch.source.starts[sentence + 1] - first
    wall = words
    for gap in range(words - 1, -1, -1):
        wall = gap if batch.walls[first + gap] else wall
        reach = min(window, wall - gap)
        for length in range(1, longest + 1):
            in_reach = (1 << max(reach - length + 1, 1)) - 1
            for table in range(2):
                later = chart.reachable[gap + 1, length, table] if gap + 1 < words else 0
                here = chart.phrases[gap, length, table] != EMPTY
                chart.reachable[gap, length, table] = (later << 1 | here) & in_reach


@step
def estimate_spans(
    chart: Chart, words: int, longest: int, learned: Options, extra: Options
) -> None:
    chart.best_to_end[words] = 0
    for start in range(words - 1, -1, -1):
        chart.best_to_end[start] = _IMPOSSIBLE
        for length in range(1, LONGEST_PHRASE + 1):
            chart.best[start, length] = _IMPOSSIBLE
        for length in range(1, longest + 1):
            for table in range(2):
                phrase = chart.phrases[start, length, table]
                if phrase == EMPTY:
                    continue
                options = learned if table == LEARNED else extra
                estimate, end = (
                    options.ranked[options.option_starts[phrase]].estimate,
                    start + length,
                )
                chart.best[start, length] = max(chart.best[start, length], estimate)
                for more in range(1, min(LONGEST_PHRASE - length, words - end) + 1):
                    joined = estimate + chart.best[end, more]
                    chart.best[start, length + more] = max(chart.best[start, length + more], joined)
                to_end = estimate + chart.best_to_end[end]
                chart.best_to_end[start] = max(chart.best_to_end[start], to_end)


@inline
def cover(gap: int, covered: int, start: int, length: int) -> tuple[int, int]:
    """The gap and the bits after covering one more span."""
    after = covered | (1 << length) - 1 << start - gap
    filled = lowest_bit(~after)
    return gap + filled, after >> filled


@inline
def all_covered(gap: int, covered: int, left: int, right: int) -> bool:
    return ~covered & (1 << right - gap) - (1 << max(left - gap, 0)) == 0


@inline
def future_score(chart: Chart, gap: int, covered: int) -> float:
    total = 0.0
    while covered != 0:
        width = lowest_bit(covered)
        total += chart.best[np.uint64(gap), np.uint64(width)]
        gap, covered = cover(gap, covered, gap, width)
    return total + chart.best_to_end[np.uint64(gap)]
