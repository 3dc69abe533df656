"""IBM Models 1 and 2 (Brown and others 1993), where each word picks its link by itself.

Model 1 finds every position equally likely. The textbook's Model 2 has a table a(i | j, l, m);
the default training uses a fixed pull towards the diagonal instead, which needs no data.
"""

import numpy as np

from smt.arrays import F32, I64
from smt.hashing import EMPTY, KEY, find_row
from smt.jit import inline, step

_BITS = 14  # room for the longest sentence that `--max-length` allows


def position_keys(source_length: I64, target_length: I64, i: I64 | int, j: I64 | int) -> I64:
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
def apply_diagonal(scores: F32, rows: int, columns: int, nulls: F32, tension: float) -> None:
    """Multiply by a prior that falls off about as exp(-tension * distance from the diagonal)."""
    for r in range(1, rows + 1):
        mass = 0.0
        for c in range(1, columns + 1):
            weight = (1 - tension / 8 * abs((r - 0.5) / rows - (c - 0.5) / columns)) ** 8
            scores[r, c] *= weight
            mass += weight
        for c in range(1, columns + 1):
            scores[r, c] /= mass


@step
def normalise(scores: F32, rows: int, columns: int, nulls: F32) -> float:
    """Replace the scores with the links' posteriors, and give the log of their sum."""
    log_sum = 0.0
    for r in range(1, rows + 1):
        mass = np.float64(nulls[r])
        for c in range(1, columns + 1):
            mass += scores[r, c]
        for c in range(1, columns + 1):
            scores[r, c] /= mass
        log_sum += np.log(mass)
    return log_sum
