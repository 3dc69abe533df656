"""A corpus of text, a block at a time: read to learn its words, and encoded to be aligned."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from smt.align.data import TrainingData
from smt.align.forms import Forms, PrefixClasses
from smt.align.options import AlignerOptions
from smt.align.side import AlignerSide, Sides
from smt.align.stream.shards import Shard, ShardedCorpus, Skipped
from smt.align.stream.spool import Spool
from smt.core.arrays import I64, Sentences
from smt.core.report import progress
from smt.core.workers import Workers, in_batches
from smt.text.chunks import Chunks, scan
from smt.text.encode import Tokens, WordCounter, block_of

if TYPE_CHECKING:  # a saved aligner opens sooner without the readers
    from smt.corpus import Corpus
    from smt.corpus.blocks import Block, Pair

AnyBlock = tuple[bytes, bytes] | tuple[Chunks, Chunks]
"""Equally many lines of both sides, as they were read or after `scan`."""

_MOST_EXAMPLES, _MOST_EXAMPLE_CHARACTERS = 1000, 400_000
_BATCH_CHARACTERS = 20_000


class PairSample:
    """Evenly spaced pairs of a corpus of any size, and all of a small one."""

    def __init__(self) -> None:
        self.pairs: list[Pair] = []
        self._seen, self._stride = 0, 1

    def add(self, size: int, pair_at: Callable[[int], Pair]) -> None:
        """Choose among the corpus's next `size` pairs."""
        while (self._seen + size) / self._stride > _MOST_EXAMPLES:
            self._thin()
        for source, target in map(pair_at, range(-self._seen % self._stride, size, self._stride)):
            self.pairs.append((source.replace("\n", " "), target.replace("\n", " ")))
        self._seen += size
        while len(self.pairs) > 1 and self._characters() > _MOST_EXAMPLE_CHARACTERS:
            self._thin()

    def _characters(self) -> int:
        return sum(len(source) + len(target) for source, target in self.pairs)

    def _thin(self) -> None:
        self.pairs, self._stride = self.pairs[::2], self._stride * 2


def _pair_at(block: Block, ends: Sequence[I64], n: int) -> Pair:
    source, target = (
        side[end[n - 1] + 1 if n else 0 : end[n]].decode()
        for side, end in zip(block, ends, strict=True)
    )
    return source, target


def _scanned(block: AnyBlock) -> tuple[Chunks, Chunks]:
    source, target = (scan(side) if isinstance(side, bytes) else side for side in block)
    return source, target


class ScannedCorpus:
    """A corpus that has been read once, and now waits on disk as numbered chunks."""

    def __init__(
        self,
        corpus: Corpus,
        glossary: Sequence[Pair],
        tokenized: bool,
        options: AlignerOptions,
        workers: Workers,
    ) -> None:
        self.size, self._place = 0, corpus.place
        self.sample = PairSample()
        self._glossary, self._options, self._workers = glossary, options, workers
        self._spool, most_words = Spool(), options.budget.words
        counters = WordCounter(tokenized, most_words), WordCounter(tokenized, most_words)
        with progress("Reading") as advance:
            for block in Workers(workers.threads).map(_scanned, self._sampled(corpus.blocks())):
                for counter, chunks in zip(counters, block, strict=True):
                    counter.add(chunks)
                self._spool.append(*(a for chunks in block for a in (chunks[0], *chunks.lines)))
                self.size += block[0].lines.size
                advance(block[0].lines.size)
        for n, counter in enumerate(counters):
            counter.add(scan(block_of([entry[n] for entry in glossary])))
        source, target = (
            AlignerSide(tokenizer, PrefixClasses.of(vocabulary), spellings)
            for tokenizer, vocabulary, spellings in map(WordCounter.finish, counters)
        )
        self.sides = source, target
        for side, counter in zip(self.sides, counters, strict=True):
            side.encoder.remember(counter.cuts)

    def _sampled(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            ends = [np.flatnonzero(np.frombuffer(side, np.uint8) == ord("\n")) for side in block]
            self.sample.add(len(ends[0]), partial(_pair_at, block, ends))
            yield block

    def __iter__(self) -> Iterator[AnyBlock]:
        for arrays in self._spool:
            source, target = (Chunks(a[0], Sentences(*a[1:])) for a in (arrays[:3], arrays[3:]))
            yield source, target

    def training_data(self) -> TrainingData:
        sizes = len(self.sides[0].vocabulary), len(self.sides[1].vocabulary)
        corpus = ShardedCorpus(*sizes, self._options.max_length)
        with progress("Encoding", self.size) as advance:
            for shard in Workers(self._workers.threads).map(_word_ids, self, self.sides):
                corpus.append(shard)
                advance(shard.source.size)
        return TrainingData.of(
            self.sides, corpus, self._glossary, self._options, self._workers, self._place
        )


class EncodedBlock(NamedTuple):
    source: Tokens
    target: Tokens

    @classmethod
    def of(cls, block: AnyBlock, sides: Sides) -> EncodedBlock:
        source, target = _scanned(block)
        return cls(sides[0].encoder.encode(source), sides[1].encoder.encode(target))

    def forms(self) -> Iterator[tuple[Forms, Forms]]:
        """The block in runs of pairs that are each a bounded amount of work."""
        for shard in Shard(self.source.sentences, self.target.sentences).split():
            yield shard.forms(self.source.records, self.target.records)

    def skipped(self, max_length: int) -> Skipped:
        return Skipped.of(self.source.sentences.lengths, self.target.sentences.lengths, max_length)


def _word_ids(block: AnyBlock, sides: Sides) -> Shard:
    source, target = EncodedBlock.of(block, sides)
    return Shard(source.words(), target.words())


def batches(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """Runs of pairs that are each a bounded amount of work."""
    return in_batches(pairs, _BATCH_CHARACTERS, lambda pair: len(pair[0]) + len(pair[1]) + 1)
