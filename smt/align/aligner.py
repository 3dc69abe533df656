"""The aligner that people and the translator use."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from smt.align.alignment import Alignment, Link
from smt.align.data import TrainingData
from smt.align.dictionary import Dictionary
from smt.align.forms import PrefixClasses
from smt.align.links import Linker, Links, find_links
from smt.align.options import AlignerOptions
from smt.align.pair_classifier import PairClassifier, held_out
from smt.align.renumber import renumbered
from smt.align.side import AlignerSide, Sides
from smt.align.stream.blocks import PairSample, ScannedCorpus, batches
from smt.align.stream.budget import DEFAULT_MEMORY, MemoryBudget
from smt.align.stream.shards import Place, Shard, ShardedCorpus, Skipped
from smt.align.training import AlignmentModel, learn, restore_model
from smt.core import store
from smt.core.arrays import I32, Sentences
from smt.core.collector import collector_paused
from smt.core.store import Contents, Stored
from smt.core.workers import Workers, make_workers
from smt.text.encode import Encoded
from smt.text.pairs import PackedPairs

if TYPE_CHECKING:
    from smt.corpus import Corpus, CorpusLike
    from smt.corpus.blocks import Pair

OnPass = Callable[[str, float, "Aligner"], None]
"""Hears a pass's name, its log-likelihood per target word, and the aligner that it gave."""


@dataclass(frozen=True, eq=False)
class Aligner:
    source: AlignerSide
    target: AlignerSide
    model: AlignmentModel
    examples: Sequence[Pair] = ()
    """Pairs from the training corpus: all of a small one. `save` leaves them out."""
    pair_classifier: PairClassifier | None = None
    """What `smt score` learned from examples that are gone."""
    source_language: str | None = None
    target_language: str | None = None
    passes: int | None = None
    """Those that were asked for, so that `smt viz` can train the same way again."""

    @classmethod
    def train(
        cls,
        corpus: CorpusLike,
        *,
        aligner: str = "hmm",
        glossary: CorpusLike | Mapping[str, str] | None = None,
        tokenized: bool = False,
        max_length: int = 250,
        source: str | None = None,
        target: str | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        cluster: str | None = None,
        memory: str | int = DEFAULT_MEMORY,
        passes: int | None = None,
        on_pass: OnPass | None = None,
    ) -> Self:
        """Learn from files or a list of pairs. The options are those of `smt align`."""
        from smt.corpus import open_corpus, read_glossary

        options = AlignerOptions(aligner, max_length, passes, MemoryBudget.of(memory))
        opened = open_corpus(corpus, source=source, target=target, encoding=encoding)
        terms = read_glossary(glossary, owner=opened, encoding=encoding)
        workers = make_workers(threads, cluster).at_most(options.budget.threads)
        scanned = ScannedCorpus(opened, terms, tokenized, options, workers)
        with cls.learning(scanned.training_data(), scanned.sample.pairs, on_pass) as learned:
            return learned.of_languages(opened)

    @classmethod
    def fit(
        cls,
        source: Encoded,
        target: Encoded,
        *,
        aligner: str = "hmm",
        glossary: Iterable[Pair] = (),
        max_length: int = 250,
        workers: Workers | None = None,
        examples: Sequence[Pair] = (),
        passes: int | None = None,
        place: Place | None = None,
    ) -> Self:
        """Learn from word ids, and remember a bounded sample of `examples`, the pairs as text."""
        options = AlignerOptions(aligner, max_length, passes)
        sides = _side(source), _side(target)
        corpus = ShardedCorpus(len(source.vocabulary), len(target.vocabulary), max_length)
        corpus.append(Shard(source.sentences, target.sentences))
        data = TrainingData.of(sides, corpus, list(glossary), options, workers or Workers(), place)
        sample = PairSample()
        sample.add(len(examples), examples.__getitem__)
        with cls.learning(data, sample.pairs) as learned:
            return learned

    @classmethod
    @contextmanager
    def learning(
        cls, data: TrainingData, examples: Sequence[Pair], on_pass: OnPass | None = None
    ) -> Iterator[Self]:
        """Give the aligner that EM finds. The run can be resumed until the block has succeeded."""

        def announce(name: str, likelihood: float, model: AlignmentModel) -> None:
            if on_pass:
                on_pass(name, likelihood, cls(*data.sides, model, examples))

        with learn(data, announce) as model:
            yield cls(*data.sides, model, examples, passes=data.options.passes)

    def __repr__(self) -> str:
        sizes = len(self.source.vocabulary), len(self.target.vocabulary)
        return "<Aligner of {:,} source and {:,} target words>".format(*sizes)

    @property
    def sides(self) -> Sides:
        return self.source, self.target

    def reading(self, *, tokenized: bool = False, max_length: int | None = None) -> Self:
        """The same aligner for text that comes tokenised, or with another limit on its length."""
        limit = AlignerOptions(max_length=max_length or self.model.max_length).max_length
        source, target = (
            replace(side, tokenizer=replace(side.tokenizer, tokenized=True)) if tokenized else side
            for side in self.sides
        )
        return replace(self, source=source, target=target, model=self.model.with_max_length(limit))

    def scoring(self) -> Self:
        """The aligner by which `smt score` judges pairs. Too few examples give no classifier."""
        saved = self.pair_classifier
        model = held_out(self.model, self.sides, saved.examples if saved else len(self.examples))
        classifier = saved or PairClassifier.learn(model, self.sides, self.examples)
        return replace(self, model=model, pair_classifier=classifier)

    def of_languages(self, corpus: Corpus) -> Self:
        """The same aligner, named for the corpus's languages, which then set its direction."""
        source, target = corpus.source_language, corpus.target_language
        return replace(self, source_language=source, target_language=target)

    def count_known(self, source: str, target: str) -> int:
        """How many distinct words are known on their own side only, which tells the direction."""
        sides = (source, self.source, self.target), (target, self.target, self.source)
        return sum(
            word in own.vocabulary and word not in other.vocabulary
            for text, own, other in sides
            for word in set(own.tokenizer.words(text))
        )

    def align(self, source: str, target: str, method: str = "posterior") -> Alignment:
        return self.align_many([(source, target)], method)[0]

    def align_many(
        self, pairs: CorpusLike, method: str = "posterior", threshold: float = 0.5
    ) -> list[Alignment]:
        """A pair with an empty or over-long side gets no links, and the latter a warning."""
        with collector_paused():
            found = list(self.alignments(pairs, method, threshold))
        limit = self.model.max_length
        if any(max(len(one.source_tokens), len(one.target_tokens)) > limit for one in found):
            replace(Skipped.among(found, limit), empty=0).report(limit)
        return found

    def alignments(
        self, pairs: CorpusLike, method: str = "posterior", threshold: float = 0.5
    ) -> Iterator[Alignment]:
        """Like `align_many`, but lazy and silent."""
        from smt.corpus import as_pairs

        for batch in batches(as_pairs(pairs, self)):
            sources = [self.source.tokenizer.tokens(source) for source, _ in batch]
            targets = [self.target.tokenizer.tokens(target) for _, target in batch]
            forms = self.source.forms(sources), self.target.forms(targets)
            links = find_links(self.model, *forms, method, threshold)
            for n, (source, target) in enumerate(batch):
                found = list(map(Link._make, links.row(n)))
                yield Alignment(source, target, sources[n], targets[n], found)

    def link_ids(
        self,
        source: Sentences,
        target: Sentences,
        *,
        threshold: float = 0.5,
        workers: Workers | None = None,
    ) -> Links:
        """The links to learn phrases from, for sentences of word ids.

        The default model gives those over `threshold`. A textbook model's two directions learned
        apart, and in each a rare word collects whatever is left over. So their Viterbi links are
        merged as Koehn, Och and Marcu (2003) did, and then count as certain.
        """
        is_default = self.model.name == "hmm"
        forms = self.source.classes.forms, self.target.classes.forms
        shared = self.model, forms, "posterior" if is_default else "grow-diag-final-and", threshold
        shards, workers = Shard(source, target).split(), workers or Workers()
        links = Links.join(list(workers.map(_link_shard, shards, *shared)))
        return links if is_default else links._replace(probability=np.ones_like(links.probability))

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.model.link_counts(), self.model.tokens, self.sides)

    def contents(self) -> Contents:
        return {
            "source": self.source.contents(),
            "target": self.target.contents(),
            "model": self.model.contents(),
            "pair_classifier": self.pair_classifier and self.pair_classifier.contents(),
            "source_language": self.source_language,
            "target_language": self.target_language,
            "passes": self.passes,
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        """From a whole model. If that keeps its pairs, the examples are drawn from them."""
        sample = PairSample()
        if "pairs" in stored:
            pairs = PackedPairs.restore(stored.part("pairs"))
            sample.add(len(pairs), pairs.__getitem__)
        stored, examples = stored.part("aligner"), sample.pairs
        source, target = (AlignerSide.restore(stored.part(side)) for side in ("source", "target"))
        model = restore_model(stored.part("model"), (source, target))
        classifier = None
        if "pair_classifier" in stored:
            classifier = PairClassifier.restore(stored.part("pair_classifier"))
        source_language, target_language = (
            stored.value(name, str) if name in stored else None
            for name in ("source_language", "target_language")
        )
        passes = stored.value("passes", int) if "passes" in stored else None
        languages = source_language, target_language
        return cls(source, target, model, examples, classifier, *languages, passes)

    def save(self, path: str | os.PathLike[str]) -> None:
        """An aligner is passed around as a lexicon, so it holds no sentence of its corpus."""
        classifier = self.pair_classifier or self.scoring().pair_classifier
        (source, target), model = renumbered(self.sides, self.model)
        bare = replace(self, source=source, target=target, model=model, pair_classifier=classifier)
        store.save(path, "aligner", {"aligner": bare.contents()})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open an aligner, or the aligner inside a translator."""
        with store.load(path, ["aligner", "translator"]) as (_, stored):
            return cls.restore(stored)


def _side(text: Encoded) -> AlignerSide:
    return AlignerSide(text.tokenizer, PrefixClasses.of(text.vocabulary), text.spellings)


def _link_shard(
    shard: Shard, model: Linker, forms: tuple[I32, I32], method: str, threshold: float
) -> Links:
    return find_links(model, *shard.forms(*forms), method, threshold)
