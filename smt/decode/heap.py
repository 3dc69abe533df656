"""A max-heap of numbered items in an int64 array. An entry is a score above an item's number."""

import numpy as np

from smt.core.arrays import I64, int64
from smt.core.jit import inline

_ITEM_BITS = 26
_STEPS_PER_NAT = 2.0**14
_SCORE_LIMIT = 2.0**22


@inline
def entry(score: float, item: int) -> int:
    bounded = min(max(score, -_SCORE_LIMIT), _SCORE_LIMIT)
    return int64(bounded * _STEPS_PER_NAT) << _ITEM_BITS | item


@inline
def best_item(heap: I64) -> int:
    return heap[0] & (1 << _ITEM_BITS) - 1


@inline
def push(heap: I64, size: int, new: int) -> None:
    """Add to a heap that has `size` entries."""
    place = size
    while place > 0 and heap[np.uint64(place - 1 >> 1)] < new:
        heap[np.uint64(place)] = heap[np.uint64(place - 1 >> 1)]
        place = place - 1 >> 1
    heap[np.uint64(place)] = new


@inline
def replace_best(heap: I64, size: int, new: int) -> None:
    """Put `new` in place of the best entry. To pop, shrink `size` and pass the last entry."""
    place, child = 0, 1
    while child < size:
        child += heap[np.uint64(min(child + 1, size - 1))] > heap[np.uint64(child)]
        if heap[np.uint64(child)] <= new:
            break
        heap[np.uint64(place)] = heap[np.uint64(child)]
        place, child = child, 2 * child + 1
    heap[np.uint64(place)] = new
