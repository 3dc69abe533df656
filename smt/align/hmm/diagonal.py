"""IBM Models 1 and 2 (Brown and others 1993), where each word picks its link by itself.

Model 1 finds every position equally likely. The textbook's Model 2 has a table a(i | j, l, m);
the default training uses a fixed pull towards the diagonal instead, which needs no data.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, I64, starts_of
from smt.core.hashing import EMPTY, lookup, pair_key
from smt.core.jit import inline, step
from smt.core.lanes import LANES, load, spread, store, total

_PLACES, _INSIDE = 0, 1


class PositionTable(NamedTuple):
    """a(i | j, l, m) and its reverse, for each pair of lengths that the corpus has."""

    shapes: I32
    """[shape, side]: the lengths, sorted."""
    weights: F32
    """[cell, direction]: each shape's cells in order of i and j, one shape after another."""


NO_TABLE = PositionTable(np.empty((0, 2), np.int32), np.empty((0, 2), np.float32))


def shape_keys(shapes: I32 | I64) -> I64:
    return shapes[:, 0].astype(np.int64) << 32 | shapes[:, 1]


def first_cells(shapes: I32) -> I64:
    return starts_of(shapes.prod(axis=1, dtype=np.int64))


@step
def apply_table(
    scores: F32, rows: int, columns: int, nulls: F32, firsts: I64, weights: F32, direction: int
) -> None:
    """Multiply by a(i | j, l, m), which is uniform for lengths that are not in the table."""
    first = lookup(firsts, pair_key(rows, columns) if direction else pair_key(columns, rows))
    for r in range(rows):
        rest = 1.0
        for c in range(columns):
            cell = first + (r * columns + c if direction else c * rows + r)
            weight = 1 / (columns + 1) if first == EMPTY else weights[cell, direction]
            scores[r + 1, c + 1] *= weight
            rest -= weight
        nulls[r + 1] *= max(rest, 1e-9)


@step
def apply_diagonal(scores: F32, rows: int, columns: int, tension: float, spare: F32) -> None:
    """Multiply by a prior that falls off about as exp(-tension * distance from the diagonal)."""
    for c in range(columns + 1 + LANES):
        spare[_PLACES, c], spare[_INSIDE, c] = (c - 0.5) / columns, 0 < c <= columns
    for r in range(1, rows + 1):
        mass = spread(0)
        for c in range(0, columns + 1, LANES):
            distance = abs(load(spare, _PLACES, c) + spread((0.5 - r) / rows))
            weight = (spread(1) + distance * spread(-tension / 4)) * load(spare, _INSIDE, c)
            weight = (weight * weight) * (weight * weight)
            store(scores, r, c, load(scores, r, c) * weight)
            mass += weight
        _scale(scores, r, columns, 1 / total(mass))


@step
def normalise(scores: F32, rows: int, columns: int, nulls: F32) -> float:
    """Replace the scores with the links' posteriors, and give the log of their sum."""
    log_sum = 0.0
    for r in range(1, rows + 1):
        mass = spread(0)
        for c in range(0, columns + 1, LANES):
            mass += load(scores, r, c)
        whole = total(mass) + nulls[r]
        _scale(scores, r, columns, 1 / whole)
        log_sum += np.log(whole)
    return log_sum


@inline
def _scale(scores: F32, row: int, columns: int, factor: float) -> None:
    for c in range(0, columns + 1, LANES):
        store(scores, row, c, load(scores, row, c) * spread(factor))
