"""A corpus of word ids, kept on disk and read back in shards that depend only on the corpus."""

import copy
import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from smt.align.alignment import Alignment
from smt.align.forms import Forms
from smt.align.stream.spool import Spool
from smt.core.arrays import F64, I32, I64, Bools, Sentences
from smt.core.numbering import pair_keys
from smt.core.report import log
from smt.text.vocabulary import UNKNOWN

_SHARD_CELLS = range(50_000, 1_000_000)
_FEWEST_SHARDS = 8
_CELLS_IF_SMALL = _FEWEST_SHARDS * 150_000
_NAMED_PAIRS = 3

Place = Callable[[int], str]
"""What a message calls the pair at an index, such as `row 7`."""


class Shard(NamedTuple):
    source: Sentences
    target: Sentences

    def take(self, rows: I64) -> "Shard":
        return Shard(self.source.take(rows), self.target.take(rows))

    def reversed(self) -> "Shard":
        return Shard(self.target, self.source)

    def cells(self) -> I64:
        return self.source.lengths * self.target.lengths

    def split(self, corpus_cells: int | None = None) -> Iterator["Shard"]:
        """One or more runs of pairs, each a small part of the whole corpus's work."""
        work = np.cumsum(self.cells())
        cells = int(work.max(initial=0))
        share = (corpus_cells or cells) // _FEWEST_SHARDS
        parts = -(-cells // min(max(share, _SHARD_CELLS.start), _SHARD_CELLS.stop))
        ends = np.searchsorted(work, [cells * n // parts for n in range(1, parts)])
        for start, stop in pairwise([0, *sorted(set(ends.tolist()) - {0}), len(work)]):
            yield Shard(_rows(self.source, start, stop), _rows(self.target, start, stop))

    def forms(self, source_forms: I32, target_forms: I32) -> tuple[Forms, Forms]:
        """Look each id up in its side's forms."""
        return (
            Forms(source_forms.take(self.source.ids, axis=0), self.source.starts),
            Forms(target_forms.take(self.target.ids, axis=0), self.target.starts),
        )


def _rows(sentences: Sentences, start: int, stop: int) -> Sentences:
    starts = sentences.starts[start : stop + 1]
    return Sentences(sentences.ids[starts[0] : starts[-1]], starts - starts[0])


def usable(source_lengths: I64, target_lengths: I64, max_length: int) -> Bools:
    shorter = np.minimum(source_lengths, target_lengths)
    return (shorter > 0) & (np.maximum(source_lengths, target_lengths) <= max_length)


@dataclass(frozen=True)
class Skipped:
    """How many of a run of pairs cannot be aligned, and the indices of the first few."""

    pairs: int = 0
    empty: int = 0
    long: int = 0
    first_empty: tuple[int, ...] = ()
    first_long: tuple[int, ...] = ()

    @classmethod
    def of(cls, source_lengths: I64, target_lengths: I64, max_length: int) -> Self:
        is_empty = np.minimum(source_lengths, target_lengths) == 0
        is_long = ~(is_empty | usable(source_lengths, target_lengths, max_length))
        empty, long = np.flatnonzero(is_empty), np.flatnonzero(is_long)
        firsts = (tuple(found[:_NAMED_PAIRS].tolist()) for found in (empty, long))
        return cls(len(is_empty), len(empty), len(long), *firsts)

    @classmethod
    def among(cls, pairs: Sequence[Alignment], max_length: int) -> Self:
        lengths = np.array([(len(pair.source_tokens), len(pair.target_tokens)) for pair in pairs])
        return cls.of(lengths[:, 0], lengths[:, 1], max_length)

    def then(self, later: "Skipped") -> "Skipped":
        def joined(ours: tuple[int, ...], theirs: tuple[int, ...]) -> tuple[int, ...]:
            return (*ours, *(self.pairs + n for n in theirs))[:_NAMED_PAIRS]

        return Skipped(
            self.pairs + later.pairs,
            self.empty + later.empty,
            self.long + later.long,
            joined(self.first_empty, later.first_empty),
            joined(self.first_long, later.first_long),
        )

    def report(self, max_length: int, place: Place | None = None) -> None:
        def told(count: int, firsts: Sequence[int]) -> str:
            places = ", ".join(place(n) if place else f"pair {n + 1}" for n in firsts)
            return f"{count:,} ({places}{' and more' * (count > len(firsts))})"

        if self.empty:
            log.warning("Pairs skipped for an empty side: %s.", told(self.empty, self.first_empty))
        if self.long:
            message = "Pairs skipped for a side of over %d tokens: %s. --max-length sets the limit."
            log.warning(message, max_length, told(self.long, self.first_long))


class ShardedCorpus:
    """The usable pairs of a corpus."""

    def __init__(self, source_words: int, target_words: int, max_length: int) -> None:
        self.max_length = max_length
        self.pairs = self.cells = self.longest = 0
        self.skipped = Skipped()
        self.tokens: tuple[F64, F64] = np.zeros(source_words + 1), np.zeros(target_words + 1)
        """How often each word occurs, and last UNKNOWN."""
        self.digest = hashlib.sha256()
        self._spool = Spool()
        self._is_reversed = False

    def append(self, shard: Shard) -> None:
        lengths = shard.source.lengths, shard.target.lengths
        self.skipped = self.skipped.then(Skipped.of(*lengths, self.max_length))
        keep = usable(*lengths, self.max_length)
        shard = shard if keep.all() else shard.take(np.flatnonzero(keep))
        self.pairs += shard.source.size
        self.cells += int(shard.cells().sum())
        for tokens, side in zip(self.tokens, shard, strict=True):
            tokens += np.roll(np.bincount(side.ids - UNKNOWN, minlength=len(tokens)), UNKNOWN)
            self.longest = max(self.longest, int(side.lengths.max(initial=0)))
            for array in side:
                self.digest.update(np.ascontiguousarray(array).data)
        self._spool.append(*shard.source, *shard.target)

    def _batches(self) -> Iterator[Shard]:
        for arrays in self._spool:
            batch = Shard(Sentences(*arrays[:2]), Sentences(*arrays[2:]))
            yield batch.reversed() if self._is_reversed else batch

    def reversed(self) -> Self:
        """A view to read from, with source and target exchanged."""
        view = copy.copy(self)
        view.tokens, view._is_reversed = self.tokens[::-1], not self._is_reversed
        return view

    def distinct_lengths(self) -> tuple[I32, I32]:
        """Each combination of a source and a target length, once."""
        keys = np.empty(0, np.int64)
        for source, target in self._batches():
            keys = np.union1d(keys, pair_keys(source.lengths, target.lengths))
        return (keys >> 32).astype(np.int32), keys.astype(np.int32)

    def shards(self, small: bool) -> Iterator[Shard]:
        for batch in self._batches():
            yield from batch.split(min(self.cells, _CELLS_IF_SMALL) if small else self.cells)

    def sample(self, cells: float) -> "ShardedCorpus":
        """Evenly spaced pairs with at most about that many cells."""
        if self.cells <= cells:
            return self
        sample = ShardedCorpus(len(self.tokens[0]) - 1, len(self.tokens[1]) - 1, self.max_length)
        share, seen, picked = cells / self.cells, 0, []
        for batch in self._batches():
            due = np.ceil(np.arange(seen, seen + batch.source.size + 1) * share)
            picked.append(batch.take(np.flatnonzero(np.diff(due))))
            seen += batch.source.size
            if seen == self.pairs or len(picked) * share >= 1:
                sample.append(Shard(*map(Sentences.join, zip(*picked, strict=True))))
                picked = []
        return sample
