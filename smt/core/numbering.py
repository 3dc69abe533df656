"""Give each distinct key a small number, in order of first appearance, without sorting."""

import numpy as np

from smt.core.arrays import I32, I64
from smt.core.hashing import EMPTY, KEY, intern, lookup, new_table, table_of
from smt.core.jit import kernel

_LOAD = 0.7


@kernel
def _number(table: I64, keys: I64, size: int, numbers: I32, firsts: I64) -> int:
    fresh = 0
    for n in range(len(keys)):
        numbers[n] = intern(table, keys[n], size + fresh)
        if numbers[n] == size + fresh:
            firsts[fresh] = n
            fresh += 1
    return fresh


@kernel
def find_all(table: I64, keys: I64) -> I32:
    """The value of each key, or EMPTY."""
    values = np.empty(len(keys), np.int32)
    for n in range(len(keys)):
        values[n] = lookup(table, keys[n]) if keys[n] >= 0 else EMPTY
    return values


class Numbering:
    """Keys may come a shard at a time: memory grows only with the distinct ones."""

    def __init__(self, expected: int = 0) -> None:
        self.table = new_table(expected, _LOAD)
        self.size = 0

    def add(self, keys: I64) -> tuple[I32, I64]:
        """Give the number of each key, and where in `keys` the new ones first stand."""
        if self.size + len(keys) >= len(self.table) * _LOAD:
            known, values = self.table[self.table[:, KEY] != EMPTY].T
            self.table = table_of(known, values, _LOAD, spare=self.size + len(keys))
        numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
        fresh = _number(self.table, keys, self.size, numbers, firsts)
        self.size += fresh
        return numbers, firsts[:fresh]

    def find(self, keys: I64) -> I32:
        return find_all(self.table, keys)


def pair_keys(high: I32 | I64, low: I32 | I64) -> I64:
    """`hashing.pair_key` for whole arrays."""
    return high.astype(np.int64) << 32 | low
