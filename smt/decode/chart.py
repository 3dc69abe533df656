"""What can translate each span of a sentence, and the future cost of what is left (Koehn 2004).

Costs are scores here, so the best is the highest. Positions count from the start of the batch.
"""

from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, I64, Bools
from smt.core.jit import inline, step
from smt.core.lanes import lowest_bit
from smt.decode.coverage import cover
from smt.decode.scoring import Scorer

NONE = -1
_IMPOSSIBLE = -1e6


class Chart(NamedTuple):
    first_match: I32
    """[start, length]: the first of the matches with that span, or NONE."""
    next_match: I32
    """For each match, another table's with the same span, or NONE."""
    reachable: I64
    """[gap, length]: a bit for each start, counted from the gap, of a match that may come next."""
    best: F32
    """[start, length]: the best estimate for the span, in any number of phrases."""
    best_to_end: F32
    gap_cost: float
    """Of going back to a run of words that was passed over. Without it, jumps fill the beam."""

    @classmethod
    def sized(cls, words: int, matches: Any, distortion_limit: int, gap_cost: float) -> "Chart":
        longest = int(matches["length"].max(initial=1))
        return cls(
            np.full((words, longest + 1), NONE, np.int32),
            np.empty(len(matches), np.int32),
            np.empty((words, longest + 1), np.int64),
            np.full((words + 1, max(longest, distortion_limit) + 1), _IMPOSSIBLE, np.float32),
            np.empty(words + 1, np.float32),
            gap_cost,
        )


@step
def enter_matches(chart: Chart, matches: Any) -> None:
    for n in range(len(matches) - 1, -1, -1):
        start, length = matches[n].start, matches[n].length
        chart.next_match[n], chart.first_match[start, length] = chart.first_match[start, length], n


@step
def mark_reachable(chart: Chart, first: int, stop: int, walls: Bools, limit: int) -> None:
    wall = stop
    for gap in range(stop - 1, first - 1, -1):
        wall = gap if walls[gap] else wall
        reach = min(limit, wall - gap)
        for length in range(1, chart.reachable.shape[1]):
            in_reach = (1 << max(reach - length + 1, 1)) - 1
            later = chart.reachable[gap + 1, length] if gap + 1 < stop else 0
            here = chart.first_match[gap, length] != NONE
            chart.reachable[gap, length] = (later << 1 | here) & in_reach


@step
def estimate_spans(chart: Chart, first: int, stop: int, scorer: Scorer) -> None:
    options, widest = scorer.options, chart.best.shape[1] - 1
    chart.best_to_end[stop] = 0
    for start in range(stop - 1, first - 1, -1):
        chart.best_to_end[start] = _IMPOSSIBLE
        for length in range(1, chart.first_match.shape[1]):
            match, end = chart.first_match[start, length], start + length
            while match != NONE:
                estimate = scorer.ranked[options.starts[options.matches[match].phrase]].estimate
                chart.best[start, length] = max(chart.best[start, length], estimate)
                for more in range(1, min(widest - length, stop - end) + 1):
                    joined = estimate + chart.best[end, more]
                    chart.best[start, length + more] = max(chart.best[start, length + more], joined)
                to_end = estimate + chart.best_to_end[end]
                chart.best_to_end[start] = max(chart.best_to_end[start], to_end)
                match = chart.next_match[match]


@inline
def future_cost(chart: Chart, gap: int, covered: int) -> float:
    """The sum of the best estimates for each run of words that is not yet translated."""
    total = 0.0
    while covered != 0:
        width = lowest_bit(covered)
        total += chart.best[np.uint64(gap), np.uint64(width)] + chart.gap_cost
        gap, covered = cover(gap, covered, gap, width)
    return total + chart.best_to_end[np.uint64(gap)]
