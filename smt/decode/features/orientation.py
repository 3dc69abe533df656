"""Lexicalised reordering: how each phrase pair tends to stand to its neighbours.

A phrase follows the one before it in order (monotone), swaps with it, or jumps. Neighbours are
whole blocks of translated words, not single phrases (Galley and Manning 2008). An option has a log
probability for each orientation towards each neighbour, and the search adds the two that occur.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from smt.core.arrays import F32, I32, int64
from smt.core.jit import inline
from smt.decode.coverage import all_covered
from smt.decode.feature import OptionFeature
from smt.phrases.extract import JUMP_BACK, JUMP_FORWARD, MONOTONE, SWAP
from smt.phrases.statistics import PhraseStatistics

AFTER_PREVIOUS, BEFORE_NEXT = (
    [f"{side}_{way}" for way in ("monotone", "swap", "jump_forward", "jump_back")]
    for side in ("previous", "next")
)
STEP_BACK = -2.0
"""The usual log probability of a swap or a jump back."""
_PRIOR_COUNT = 3.0
_UNSEEN = 50  # of each kind, so that a tiny corpus leaves word order to the n-grams


@inline
def orientation_of(last: Any, start: int, end: int) -> int:
    """Of a phrase with that source span, after the hypothesis `last`."""
    forward = start >= last.end
    left, right = (int64(last.end), start) if forward else (end, int64(last.start))
    if all_covered(last.gap, last.covered, left, right):
        return MONOTONE if forward else SWAP
    return JUMP_FORWARD if forward else JUMP_BACK


def weight_of_step_back(weights: Mapping[str, float]) -> float:
    """Whoever leaves a gap must come back to it, in whichever way costs less."""
    ways = ((AFTER_PREVIOUS[way], BEFORE_NEXT[way]) for way in (SWAP, JUMP_BACK))
    return max(min(sum(weights.get(name, 0.0) for name in names) for names in ways), 0.0)


def _measure(statistics: PhraseStatistics) -> Iterator[F32]:
    for counts in np.hsplit(statistics.pairs.orientations, 2):
        yield from _log_probabilities(counts, statistics.source_of).T


def _log_probabilities(counts: F32, source_of: I32) -> F32:
    """log p(orientation | pair), backed off to the source phrase and then to the whole corpus."""
    overall = counts.sum(axis=0, dtype=np.float64) + _UNSEEN
    overall /= overall.sum()
    by_source = np.column_stack([np.bincount(source_of, column) for column in counts.T])
    by_source = (by_source + _PRIOR_COUNT * overall) / (
        by_source.sum(axis=1, keepdims=True) + _PRIOR_COUNT
    )
    smoothed = counts + _PRIOR_COUNT * by_source.astype(np.float32)[source_of]
    return np.log(smoothed / smoothed.sum(axis=1, keepdims=True))


FEATURE = OptionFeature(dict.fromkeys(AFTER_PREVIOUS + BEFORE_NEXT, 0.15), _measure)
