"""The early passes' model of position, in which each word picks its link by itself.

With no tension it is IBM Model 1. With some it is a Model 2 that has a fixed pull towards the
diagonal in place of a table, and so needs no data.
"""

import numpy as np

from smt.core.arrays import F32
from smt.core.jit import inline, step
from smt.core.lanes import LANES, broadcast, load, store, total

_PLACES, _INSIDE = 0, 1


@step
def apply_diagonal(scores: F32, rows: int, columns: int, tension: float, spare: F32) -> None:
    """Multiply by a prior that falls off about as exp(-tension * distance from the diagonal)."""
    for c in range(columns + 1 + LANES):
        spare[_PLACES, c], spare[_INSIDE, c] = (c - 0.5) / columns, 0 < c <= columns
    for r in range(1, rows + 1):
        mass = broadcast(0)
        for c in range(0, columns + 1, LANES):
            distance = abs(load(spare, _PLACES, c) + broadcast((0.5 - r) / rows))
            weight = (broadcast(1) + distance * broadcast(-tension / 4)) * load(spare, _INSIDE, c)
            weight = (weight * weight) * (weight * weight)
            store(scores, r, c, load(scores, r, c) * weight)
            mass += weight
        _scale(scores, r, columns, 1 / total(mass))


@step
def normalise(scores: F32, rows: int, columns: int, nulls: F32) -> float:
    """Replace the scores with the links' posteriors, and give the log of their sum."""
    log_sum = 0.0
    for r in range(1, rows + 1):
        mass = broadcast(0)
        for c in range(0, columns + 1, LANES):
            mass += load(scores, r, c)
        whole = total(mass) + nulls[r]
        _scale(scores, r, columns, 1 / whole)
        log_sum += np.log(whole)
    return log_sum


@inline
def _scale(scores: F32, row: int, columns: int, factor: float) -> None:
    for c in range(0, columns + 1, LANES):
        store(scores, row, c, load(scores, row, c) * broadcast(factor))
