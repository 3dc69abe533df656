"""A corpus of word ids, kept on disk and read back in shards that depend only on the corpus."""

import tempfile
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.align.posteriors import usable
from smt.arrays import F64, I64, Sentences

_SHARD_CELLS = range(50_000, 1_000_000)
_FEWEST_SHARDS = 8
_KEPT_IN_MEMORY = 8 << 20


class Shard(NamedTuple):
    source: Sentences
    target: Sentences

    def take(self, rows: I64) -> "Shard":
        return Shard(self.source.take(rows), self.target.take(rows))

    def cells(self) -> I64:
        return self.source.lengths * self.target.lengths

    def split(self, corpus_cells: int) -> Iterator["Shard"]:
        """Runs of pairs that are each a small part of the corpus's work."""
        size = min(max(corpus_cells // _FEWEST_SHARDS, _SHARD_CELLS.start), _SHARD_CELLS.stop)
        work = np.cumsum(self.cells())
        parts = -(-int(work[-1]) // size) if len(work) else 0
        ends = np.searchsorted(work, [work[-1] * n // parts for n in range(1, parts)])
        for start, stop in pairwise(sorted({0, *ends.tolist(), len(work)})):
            yield Shard(_rows(self.source, start, stop), _rows(self.target, start, stop))


def _rows(sentences: Sentences, start: int, stop: int) -> Sentences:
    starts = sentences.starts[start : stop + 1]
    return Sentences(sentences.ids[starts[0] : starts[-1]], starts - starts[0])


class Spool:
    """Records of byte strings, in a temporary file that no crash leaves behind."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115
        self._sizes: list[list[int]] = []

    def append(self, *parts: bytes) -> None:
        self._sizes.append([self._file.write(part) for part in parts])

    def __iter__(self) -> Iterator[list[bytes]]:
        position = 0
        for sizes in self._sizes:
            self._file.seek(position)
            position += sum(sizes)
            yield [self._file.read(size) for size in sizes]

    def __del__(self) -> None:
        self._file.close()


class Bitext:
    """The usable pairs of a corpus."""

    def __init__(self, source_words: int, target_words: int, max_length: int) -> None:
        self.max_length = max_length
        self.pairs = self.cells = 0
        self.tokens: tuple[F64, F64] = np.zeros(source_words + 1), np.zeros(target_words + 1)
        """How often each word occurs, and last UNKNOWN."""
        self._spool = Spool()

    def append(self, shard: Shard) -> None:
        keep = usable(shard.source.lengths, shard.target.lengths, self.max_length)
        shard = shard if keep.all() else shard.take(np.flatnonzero(keep))
        self.pairs += shard.source.size
        self.cells += int(shard.cells().sum())
        for tokens, side in zip(self.tokens, shard, strict=True):
            np.add.at(tokens, side.ids, 1.0)
        self._spool.append(*(array.tobytes() for side in shard for array in side))

    def _batches(self) -> Iterator[Shard]:
        for parts in self._spool:
            source, target = (
                Sentences(np.frombuffer(ids, np.int32), np.frombuffer(starts, np.int64))
                for ids, starts in (parts[:2], parts[2:])
            )
            yield Shard(source, target)

    def __iter__(self) -> Iterator[Shard]:
        for batch in self._batches():
            yield from batch.split(self.cells)

    def sample(self, cells: int) -> "Bitext":
        """Evenly spaced pairs with at most about that many cells."""
        stride = -(-self.cells // cells)
        if stride <= 1:
            return self
        picked, seen = [], 0
        for batch in self._batches():
            picked.append(batch.take(np.arange(-seen % stride, batch.source.size, stride)))
            seen += batch.source.size
        sample = Bitext(len(self.tokens[0]) - 1, len(self.tokens[1]) - 1, self.max_length)
        sample.append(Shard(*map(Sentences.join, zip(*picked, strict=True))))
        return sample
