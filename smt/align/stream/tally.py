"""Sums by key, for expected counts."""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F64, I64
from smt.core.hashing import intern, new_table
from smt.core.jit import kernel


class Sums(NamedTuple):
    keys: I64
    values: F64

    def words(self) -> tuple[I64, I64]:
        """The two halves of each key."""
        return self.keys >> 32, self.keys & (2**32 - 1)

    def take(self, rows: I64) -> "Sums":
        return Sums(self.keys[rows], self.values[rows])

    def heaviest(self, most: int) -> "Sums":
        """So many keys with the largest sums, in their order. Of equals, the first are kept."""
        if len(self.keys) <= most:
            return self
        least = np.partition(self.values, -most)[-most]
        keep = self.values > least
        keep[np.flatnonzero(self.values == least)[: most - np.count_nonzero(keep)]] = True
        return self.take(np.flatnonzero(keep))


NO_SUMS = Sums(np.empty(0, np.int64), np.empty(0))


class Tally:
    """Keys stay in order of arrival. Past `limit` of them, the lighter half is forgotten."""

    def __init__(self, limit: float = np.inf) -> None:
        self._limit = limit
        self._size = 0
        self._make_room(0)

    @property
    def sums(self) -> Sums:
        return Sums(self._room.keys[: self._size], self._room.values[: self._size])

    def add(self, more: Sums) -> I64:
        """Give the row of `sums` to which each key went."""
        if self._size > self._limit:
            self._refill(self.sums.heaviest(int(self._limit) // 2), len(more.keys))
        elif self._size + len(more.keys) > len(self._room.keys):
            self._refill(self.sums, len(more.keys))
        rows = np.empty(len(more.keys), np.int64)
        self._size = _add(self._table, self._room, self._size, more, rows)
        return rows

    def _make_room(self, entries: int) -> None:
        self._table = new_table(entries, load=0.75)
        self._room = Sums(np.empty(entries, np.int64), np.zeros(entries))

    def _refill(self, kept: Sums, spare: int) -> None:
        size = len(kept.keys)
        self._make_room(int(min(2 * size, self._limit)) + (2 * spare if size else spare))
        self._size = _add(self._table, self._room, 0, kept, np.empty(size, np.int64))


def summed(sums: Sums) -> tuple[Sums, I64]:
    """Each key once, and the row to which each went."""
    tally = Tally()
    rows = tally.add(sums)
    return tally.sums, rows


@kernel
def _add(table: I64, room: Sums, size: int, more: Sums, rows: I64) -> int:
    for n in range(len(more.keys)):
        row = rows[n] = intern(table, more.keys[n], size)
        if row == size:
            room.keys[row] = more.keys[n]
            size += 1
        room.values[row] += more.values[n]
    return size
