"""The aligner that people and the translator use."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from smt.align.alignment import Alignment, Link
from smt.align.dictionary import Dictionary, WordTable, word_table
from smt.align.forms import Classes
from smt.align.hmm.model import Model
from smt.align.links import Links, find_links
from smt.align.settings import DEFAULT_MEMORY, Budget, Settings
from smt.align.side import Side
from smt.align.stream.blocks import Examples, Pair, Scanned, Sides, glossary_ids
from smt.align.stream.shards import Bitext, Shard, Skipped
from smt.align.training import Training
from smt.core import store
from smt.core.arrays import Sentences
from smt.core.collector import collector_paused
from smt.core.store import Contents, Stored, pack_strings
from smt.core.workers import Workers, make_workers
from smt.text.encode import Encoded
from smt.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from smt.corpus import Corpus, CorpusLike

KINDS = ("aligner", "translator")
OnPass = Callable[[str, float, "Aligner"], None]
"""Hears a pass's name, its log-likelihood per target word, and the aligner that it gave."""
_BATCH_CHARACTERS = 20_000


@dataclass(frozen=True, eq=False)
class Aligner:
    source: Side
    target: Side
    model: Model
    examples: Sequence[Pair] = ()
    """Pairs from the training corpus: all of a small one."""
    source_language: str | None = None
    target_language: str | None = None

    @classmethod
    def train(
        cls,
        corpus: "CorpusLike",
        *,
        aligner: str = "hmm",
        glossary: "CorpusLike | Mapping[str, str] | None" = None,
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
    ) -> "Aligner":
        """Learn from files or a list of pairs. The options are those of `smt align`."""
        from smt.corpus import open_corpus, read_glossary

        settings = Settings(aligner, max_length, passes, Budget.of(memory))
        opened = open_corpus(corpus, source=source, target=target, encoding=encoding)
        terms = read_glossary(glossary, owner=opened, encoding=encoding)
        workers = make_workers(threads, cluster).at_most(settings.budget.threads)
        with learning(opened, terms, tokenized, settings, workers, on_pass) as (learned, _):
            return learned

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
        on_pass: OnPass | None = None,
    ) -> "Aligner":
        """Learn from word ids, which the aligner keeps as they are.

        It remembers a bounded sample of `examples`, the pairs as text. Glossary entries with a
        word outside the vocabularies are left out.
        """
        settings = Settings(aligner, max_length, passes)
        sides = _side(source), _side(target)
        bitext = Bitext(len(source.vocabulary), len(target.vocabulary), max_length)
        bitext.append(Shard(source.sentences, target.sentences))
        sample = Examples()
        sample.add(len(examples), examples.__getitem__)
        terms, workers = list(glossary), workers or Workers()
        with _trained(bitext, sides, sample.pairs, terms, settings, workers, on_pass) as learned:
            return learned

    def __repr__(self) -> str:
        sizes = len(self.source.vocabulary), len(self.target.vocabulary)
        return "<Aligner of {:,} source and {:,} target words>".format(*sizes)

    def reading(self, *, tokenized: bool = False, max_length: int | None = None) -> Self:
        """The same aligner for text that comes tokenised, or with another limit on its length."""
        limit = Settings(max_length=max_length or self.model.max_length).max_length
        source, target = (
            Side(Tokenizer(tokenized=True), side.classes) if tokenized else side
            for side in (self.source, self.target)
        )
        model = self.model.with_positions(max_length=limit)
        return replace(self, source=source, target=target, model=model)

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
        self, pairs: "CorpusLike", method: str = "posterior", threshold: float = 0.5
    ) -> list[Alignment]:
        """A pair with an empty or over-long side gets no links, and the latter a warning."""
        with collector_paused():
            found = list(self.alignments(pairs, method, threshold))
        limit = self.model.max_length
        long = sum(max(len(a.source_tokens), len(a.target_tokens)) > limit for a in found)
        Skipped(long=long).report(limit)
        return found

    def alignments(
        self, pairs: "CorpusLike", method: str = "posterior", threshold: float = 0.5
    ) -> Iterator[Alignment]:
        """Like `align_many`, but lazy and silent."""
        from smt.corpus import as_pairs

        for batch in batches(as_pairs(pairs, self)):
            sources = [self.source.tokenizer.tokens(source) for source, _ in batch]
            targets = [self.target.tokenizer.tokens(target) for _, target in batch]
            texts = self.source.text(sources), self.target.text(targets)
            links = find_links(self.model, *texts, method, threshold)
            for n, (source, target) in enumerate(batch):
                found = list(map(Link._make, links.row(n)))
                yield Alignment(source, target, sources[n], targets[n], found)

    def link_ids(
        self,
        source: Sentences,
        target: Sentences,
        *,
        method: str = "posterior",
        threshold: float = 0.5,
        workers: Workers | None = None,
    ) -> Links:
        """Link sentences of word ids. Pairs with an empty or over-long side get no links."""
        shards, workers = Shard(source, target).split(), workers or Workers()
        return Links.join(list(workers.map(_link_shard, shards, self.model, method, threshold)))

    @cached_property
    def table(self) -> WordTable:
        return word_table(self.model)

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.table, self.source.vocabulary, self.target.vocabulary)

    def of_languages(self, corpus: "Corpus") -> Self:
        """The same aligner, named for the corpus's languages, which then set its direction."""
        source, target = corpus.source_language, corpus.target_language
        return replace(self, source_language=source, target_language=target)

    def contents(self) -> Contents:
        return {
            "source": self.source.contents(),
            "target": self.target.contents(),
            "model": self.model.contents(),
            "examples": pack_strings([line for pair in self.examples for line in pair]),
            "source_language": self.source_language,
            "target_language": self.target_language,
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        source, target = Side.restore(stored.part("source")), Side.restore(stored.part("target"))
        model = Model.restore(stored.part("model"), source.classes, target.classes)
        lines = stored.strings("examples")
        examples = list(zip(lines[::2], lines[1::2], strict=True))
        source_language, target_language = (
            stored.value(name, str) if name in stored else None
            for name in ("source_language", "target_language")
        )
        return cls(source, target, model, examples, source_language, target_language)

    def save(self, path: str | os.PathLike[str]) -> None:
        store.save(path, "aligner", {"aligner": self.contents()})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open an aligner, or the aligner inside a translator."""
        with store.load(path, KINDS) as (_, stored):
            return cls.restore(stored.part("aligner"))


@contextmanager
def learning(
    corpus: "Corpus",
    glossary: Sequence[Pair],
    tokenized: bool,
    settings: Settings,
    workers: Workers,
    on_pass: OnPass | None = None,
) -> Iterator[tuple[Aligner, Scanned]]:
    """Learn from a corpus, and give its blocks too. A run can resume until the block succeeds."""
    threads = Workers(workers.threads)
    text = Scanned(corpus.blocks(), glossary, tokenized, settings.budget.words, threads)
    bitext, examples = text.bitext(settings.max_length, threads), text.examples.pairs
    with _trained(bitext, text.sides, examples, glossary, settings, workers, on_pass) as learned:
        yield learned.of_languages(corpus), text


@contextmanager
def _trained(
    bitext: Bitext,
    sides: Sides,
    examples: Sequence[Pair],
    glossary: Sequence[Pair],
    settings: Settings,
    workers: Workers,
    on_pass: OnPass | None,
) -> Iterator[Aligner]:
    def announce(name: str, likelihood: float, model: Model) -> None:
        if on_pass:
            on_pass(name, likelihood, Aligner(*sides, model, examples))

    classes = sides[0].classes, sides[1].classes
    with Training(bitext, classes, glossary_ids(glossary, sides), settings) as training:
        yield Aligner(*sides, training.run(workers, announce), examples)


def _side(encoded: Encoded) -> Side:
    return Side(encoded.tokenizer, Classes.of(encoded.vocabulary))


def batches(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """Runs of pairs that are each a bounded amount of work."""
    batch, size = [], 0
    for pair in pairs:
        batch.append(pair)
        size += len(pair[0]) + len(pair[1]) + 1
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _link_shard(shard: Shard, model: Model, method: str, threshold: float) -> Links:
    texts = shard.texts(model.source.forms, model.target.forms)
    return find_links(model, *texts, method, threshold)
