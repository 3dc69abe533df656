"""Names for the array types that kernels pass around, and the ragged array of sentences."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
U8 = NDArray[np.uint8]
U64 = NDArray[np.uint64]
I8 = NDArray[np.int8]
I16 = NDArray[np.int16]
I32 = NDArray[np.int32]
I64 = NDArray[np.int64]
F32 = NDArray[np.float32]
F64 = NDArray[np.float64]

int64 = cast(Callable[[Any], int], np.int64)
"""Fixes a kernel variable's width, which numba would otherwise infer, and compile for, twice."""


def starts_of(lengths: NDArray[np.integer] | Bools | Sequence[int]) -> I64:
    """Where each row of a ragged array starts, and then where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=starts[1:])
    return starts


def spread(firsts: NDArray[np.integer], lengths: NDArray[np.integer]) -> I64:
    """The ranges that begin at `firsts` and have those lengths, end to end."""
    starts = starts_of(lengths)
    positions: I64 = (firsts - starts[:-1]).repeat(lengths)
    return positions + np.arange(starts[-1])


def rank_in_group(groups: NDArray[np.integer], merit: NDArray[np.floating]) -> I64:
    """Each item's place in its group, from 0 for the greatest merit. Ties keep their order."""
    order = np.lexsort((-merit, groups))
    sizes = np.bincount(groups)
    ranks = np.empty(len(order), np.int64)
    ranks[order] = spread(np.zeros_like(sizes), sizes)
    return ranks


class Sentences(NamedTuple):
    """Sentences of word ids, end to end: sentence n is `ids[starts[n] : starts[n + 1]]`."""

    ids: I32
    starts: I64

    @classmethod
    def of(cls, rows: Iterable[Sequence[int]]) -> Self:
        rows = list(rows)
        ids = np.fromiter(chain.from_iterable(rows), np.int32)
        return cls(ids, starts_of([len(row) for row in rows]))

    @classmethod
    def join(cls, parts: Sequence["Sentences"]) -> Self:
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.ids for part in parts]), starts_of(lengths))

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> I64:
        return self.starts[1:] - self.starts[:-1]

    def row(self, n: int) -> I32:
        return self.ids[self.starts[n] : self.starts[n + 1]]

    def positions(self, rows: NDArray[np.integer]) -> I64:
        """Where the words of these rows stand in `ids`."""
        return spread(self.starts[rows], self.starts[rows + 1] - self.starts[rows])

    def take(self, rows: NDArray[np.integer]) -> "Sentences":
        lengths = self.starts[rows + 1] - self.starts[rows]
        return Sentences(self.ids[self.positions(rows)], starts_of(lengths))

    def totals(self, values: NDArray[np.number] | Bools) -> F64:
        """The sum over each row of a value for each word."""
        running = np.zeros(len(values) + 1)
        np.add.accumulate(values, dtype=np.float64, out=running[1:])
        return running[self.starts[1:]] - running[self.starts[:-1]]
