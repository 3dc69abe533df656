"""A corpus of word ids, kept on disk and read back in shards that depend only on the corpus."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from smt.align.hmm.posteriors import Text, usable
from smt.align.stream.spool import Spool
from smt.core.arrays import F64, I32, I64, Sentences
from smt.core.report import log
from smt.text.vocabulary import UNKNOWN

_SHARD_CELLS = range(50_000, 1_000_000)
_FEWEST_SHARDS = 8
_CELLS_IF_SMALL = _FEWEST_SHARDS * 150_000


class Shard(NamedTuple):
    source: Sentences
    target: Sentences

    def take(self, rows: I64) -> "Shard":
        return Shard(self.source.take(rows), self.target.take(rows))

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

    def texts(self, source_forms: I32, target_forms: I32) -> tuple[Text, Text]:
        """Look each id up in its side's forms."""
        return (
            Text(source_forms.take(self.source.ids, axis=0), self.source.starts),
            Text(target_forms.take(self.target.ids, axis=0), self.target.starts),
        )


def _rows(sentences: Sentences, start: int, stop: int) -> Sentences:
    starts = sentences.starts[start : stop + 1]
    return Sentences(sentences.ids[starts[0] : starts[-1]], starts - starts[0])


@dataclass
class Skipped:
    """The numbers of pairs that cannot be aligned."""

    empty: int = 0
    long: int = 0

    @classmethod
    def of(cls, source_lengths: I64, target_lengths: I64, max_length: int) -> Self:
        empty = int(np.count_nonzero(np.minimum(source_lengths, target_lengths) == 0))
        unusable = int(np.count_nonzero(~usable(source_lengths, target_lengths, max_length)))
        return cls(empty, unusable - empty)

    def add(self, more: "Skipped") -> None:
        self.empty += more.empty
        self.long += more.long

    def report(self, max_length: int) -> None:
        if self.empty:
            log.warning("Pairs skipped for an empty side: %s.", f"{self.empty:,}")
        if self.long:
            message = "Pairs skipped for a side of over %d tokens: %s. --max-length sets the limit."
            log.warning(message, max_length, f"{self.long:,}")


class Bitext:
    """The usable pairs of a corpus."""

    def __init__(self, source_words: int, target_words: int, max_length: int) -> None:
        self.max_length = max_length
        self.pairs = self.cells = self.longest = 0
        self.skipped = Skipped()
        self.tokens: tuple[F64, F64] = np.zeros(source_words + 1), np.zeros(target_words + 1)
        """How often each word occurs, and last UNKNOWN."""
        self.digest = hashlib.sha256()
        self._spool = Spool()

    def append(self, shard: Shard) -> None:
        lengths = shard.source.lengths, shard.target.lengths
        self.skipped.add(Skipped.of(*lengths, self.max_length))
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
            yield Shard(Sentences(*arrays[:2]), Sentences(*arrays[2:]))

    def shards(self, small: bool) -> Iterator[Shard]:
        """Passes that count nearly every cell need `small` ones to bound their memory."""
        for batch in self._batches():
            yield from batch.split(min(self.cells, _CELLS_IF_SMALL) if small else self.cells)

    def sample(self, cells: float) -> "Bitext":
        """Evenly spaced pairs with at most about that many cells."""
        if self.cells <= cells:
            return self
        sample = Bitext(len(self.tokens[0]) - 1, len(self.tokens[1]) - 1, self.max_length)
        share, seen, picked = cells / self.cells, 0, []
        for batch in self._batches():
            due = np.ceil(np.arange(seen, seen + batch.source.size + 1) * share)
            picked.append(batch.take(np.flatnonzero(np.diff(due))))
            seen += batch.source.size
            if seen == self.pairs or len(picked) * share >= 1:
                sample.append(Shard(*map(Sentences.join, zip(*picked, strict=True))))
                picked = []
        return sample
