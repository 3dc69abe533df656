"""IBM Models 1 and 2 (Brown and others 1993), where each word picks its link by itself.

Model 1 finds every position equally likely. The textbook's Model 2 has a table a(i | j, l, m);
the default training uses a fixed pull towards the diagonal instead, which needs no data.
"""

import numpy as np

from smt.align.lanes import LANES, load, spread, store, total
from smt.arrays import F32, I32, I64
from smt.hashing import EMPTY, KEY, find_row
from smt.jit import inline, step

_PLACES, _INSIDE = 0, 1
_BITS = 14  # room for the longest sentence that `--max-length` allows


def position_keys(source_length: I64, target_length: I64, i: I32 | int, j: I32 | int) -> I64:
    """The key of positions that count from 1. With both 0, it stands for the two lengths."""
    return ((source_length << _BITS | target_length) << _BITS | i) << _BITS | j


_position_key = inline(position_keys)


@step
def apply_table(
    scores: F32, rows: int, columns: int, nulls: F32, table: I64, weights: F32, direction: int
) -> None:
    """Multiply by a(i | j, l, m), which is uniform for lengths that are not in the table."""
    for r in range(1, rows + 1):
        rest = 1.0
        for c in range(1, columns + 1):
            shape = (rows, columns, r, c) if direction else (columns, rows, c, r)
            row = find_row(table, _position_key(*shape))  # type: ignore[arg-type]
            weight = 1 / (columns + 1) if table[row, KEY] == EMPTY else weights[row, 2 + direction]
            scores[r, c] *= weight
            rest -= weight
        nulls[r] *= max(rest, 1e-9)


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
