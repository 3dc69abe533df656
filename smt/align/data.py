"""What EM reads: a corpus and a glossary as word ids, and the workers that go through them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from smt.align.options import AlignerOptions
from smt.align.side import Sides
from smt.align.stream.shards import Place, Shard, ShardedCorpus, usable
from smt.core.arrays import Sentences
from smt.core.errors import InputError
from smt.core.report import progress
from smt.core.workers import Workers
from smt.text.vocabulary import UNKNOWN

GLOSSARY_WEIGHT = 5.0
"""A term counts as so many sentence pairs."""

Result = TypeVar("Result")


@dataclass(frozen=True)
class TrainingData:
    sides: Sides
    corpus: ShardedCorpus
    glossary: Shard
    options: AlignerOptions
    workers: Workers

    @classmethod
    def of(
        cls,
        sides: Sides,
        corpus: ShardedCorpus,
        glossary: Sequence[tuple[str, str]],
        options: AlignerOptions,
        workers: Workers,
        place: Place | None,
    ) -> Self:
        """Check that the corpus can be learned. Terms with an unknown word are left out."""
        if not corpus.pairs:
            raise InputError(
                f"No pair has from 1 to {options.max_length} tokens on both sides "
                f"({corpus.skipped.empty:,} have an empty side and {corpus.skipped.long:,} are too "
                "long). Check the corpus, or raise --max-length."
            )
        options.budget.check_length(corpus.longest)
        corpus.skipped.report(options.max_length, place)
        source, target = (
            Sentences.of(side.vocabulary.ids(side.tokenizer.words(term[n])) for term in glossary)
            for n, side in enumerate(sides)
        )
        unknown = source.totals(source.ids == UNKNOWN) + target.totals(target.ids == UNKNOWN)
        kept = usable(source.lengths, target.lengths, options.max_length) & (unknown == 0)
        return cls(sides, corpus, Shard(source, target).take(kept.nonzero()[0]), options, workers)

    @property
    def repeats(self) -> int:
        """How many times the usual passes it needs: a tiny corpus yields only to elimination."""
        return max(round(math.sqrt(500 / self.corpus.pairs)), 1)

    def reversed(self) -> Self:
        """The same with source and target exchanged."""
        corpus, glossary = self.corpus.reversed(), self.glossary.reversed()
        return replace(self, sides=self.sides[::-1], corpus=corpus, glossary=glossary)

    def map(
        self, label: str, function: Callable[..., Result], *shared: Any, small: bool = True
    ) -> Iterator[Result]:
        """Give `function(shard, *shared)` for each shard in turn, under a progress bar.

        Passes that count nearly every cell need `small` shards to bound their memory.
        """

        def shards() -> Iterator[Shard]:
            for shard in self.corpus.shards(small):
                yield shard
                advance(shard.cells().sum())

        with progress(label, self.corpus.cells) as advance:
            yield from self.workers.map(function, shards(), *shared)
