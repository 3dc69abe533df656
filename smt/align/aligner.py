"""The aligner that people and the translator use."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np

from smt import store
from smt.align.alignment import Alignment, Link
from smt.align.dictionary import Dictionary, WordTable, word_table
from smt.align.links import Links, find_links
from smt.align.model import Model
from smt.align.posteriors import Text, text_of
from smt.align.shards import Bitext, Shard
from smt.align.spelling import LEVELS, Classes
from smt.align.training import train
from smt.arrays import Sentences, starts_of
from smt.errors import InputError
from smt.store import Contents, Stored, pack_strings
from smt.text.encode import Encoded, encode
from smt.text.tokenizer import Token, Tokenizer
from smt.text.vocabulary import UNKNOWN, Vocabulary
from smt.workers import Workers, make_workers

KINDS = ("aligner", "translator")
OnPass = Callable[[str, float, "Aligner"], None]
"""Hears a pass's name, its log-likelihood per target word, and the aligner that it gave."""
_EXAMPLES, _EXAMPLE_CHARACTERS = 1000, 300_000


@dataclass(frozen=True)
class Side:
    """How one language's text becomes what the kernels read."""

    tokenizer: Tokenizer
    classes: Classes

    @property
    def vocabulary(self) -> Vocabulary:
        return self.classes.levels[0]

    def text(self, sentences: Sequence[Sequence[Token]]) -> Text:
        forms = [self.classes.form(token.word) for tokens in sentences for token in tokens]
        starts = starts_of([len(tokens) for tokens in sentences])
        return Text(np.array(forms, np.int32).reshape(-1, LEVELS + 1), starts)

    def contents(self) -> Contents:
        return {"tokenizer": self.tokenizer.contents(), "classes": self.classes.contents()}

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        return cls(
            Tokenizer.restore(stored.part("tokenizer")), Classes.restore(stored.part("classes"))
        )


@dataclass(frozen=True, repr=False)
class Aligner:
    source: Side
    target: Side
    model: Model
    examples: Sequence[tuple[str, str]] = ()
    """Pairs from the training corpus: all of a small one."""

    @classmethod
    def train(
        cls,
        corpus,
        *,
        aligner="hmm",
        glossary=None,
        tokenized=False,
        max_length=250,
        source=None,
        target=None,
        encoding=None,
        threads=None,
        on_pass=None,
    ) -> Self:  # type: ignore
        from smt.corpus import open_corpus, read_glossary

        pairs = list(open_corpus(corpus, source=source, target=target, encoding=encoding).pairs())
        terms = (
            read_glossary(glossary, source=source, target=target, encoding=encoding)
            if glossary
            else ()
        )
        sides = [encode([pair[n] for pair in pairs], tokenized=tokenized) for n in (0, 1)]
        return cls.fit(
            *sides,
            aligner=aligner,
            glossary=terms,
            max_length=max_length,
            workers=make_workers(threads),
            examples=pairs,
            on_pass=on_pass,
        )

    @classmethod
    def fit(
        cls,
        source: Encoded,
        target: Encoded,
        *,
        aligner: str = "hmm",
        glossary: Iterable[tuple[str, str]] = (),
        max_length: int = 250,
        workers: Workers | None = None,
        examples: Sequence[tuple[str, str]] = (),
        passes: int | None = None,
        on_pass: OnPass | None = None,
    ) -> Self:
        """Learn from word ids, which the aligner keeps as they are.

        It remembers a bounded sample of `examples`, the pairs as text. Glossary entries with a
        word outside the vocabularies are left out.
        """
        sides = [Side(side.tokenizer, Classes.of(side.vocabulary)) for side in (source, target)]
        bitext = Bitext(len(source.vocabulary), len(target.vocabulary), max_length)
        bitext.append(Shard(source.sentences, target.sentences))
        if not bitext.pairs:
            raise InputError(
                f"No pair has 1 to {max_length} tokens on both sides. Check the corpus and --max-length."
            )
        rows = [
            [
                side.vocabulary.ids(side.tokenizer.words(term))
                for side, term in zip(sides, entry, strict=True)
            ]
            for entry in glossary
        ]
        rows = [row for row in rows if UNKNOWN not in row[0] + row[1]]
        terms = Shard(*(Sentences.of(row[n] for row in rows) for n in (0, 1)))
        classes = sides[0].classes, sides[1].classes
        kept = list(examples[:: 1 + len(examples) // _EXAMPLES])
        for name, likelihood, model in train(
            bitext, classes, aligner, terms, workers or Workers(), passes
        ):
            learned = cls(*sides, model, kept)
            if on_pass:
                on_pass(name, likelihood, learned)
        return learned

    def align(self, source: str, target: str, method: str = "posterior") -> Alignment:
        return self._align([(source, target)], method)[0]

    def align_many(
        self, pairs: Iterable[tuple[str, str]], method: str = "posterior"
    ) -> list[Alignment]:
        pairs = iter(pairs)
        batches = iter(lambda: list(islice(pairs, 1000)), [])
        return [alignment for batch in batches for alignment in self._align(batch, method)]

    def _align(self, pairs: Sequence[tuple[str, str]], method: str) -> list[Alignment]:
        sources = [self.source.tokenizer.tokens(source) for source, _ in pairs]
        targets = [self.target.tokenizer.tokens(target) for _, target in pairs]
        links = find_links(
            self.model, self.source.text(sources), self.target.text(targets), method, 0.5
        )
        return [
            Alignment(*pair, sources[n], targets[n], [Link(*link) for link in links.row(n)])
            for n, pair in enumerate(pairs)
        ]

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
        whole = Shard(source, target)
        shards = list(whole.split(int(whole.cells().sum()))) or [whole]
        return Links.join(
            list((workers or Workers()).map(_link_shard, shards, self.model, method, threshold))
        )

    @cached_property
    def table(self) -> WordTable:
        return word_table(self.model)

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.table, self.source.vocabulary, self.target.vocabulary)

    def contents(self) -> Contents:
        return {
            "source": self.source.contents(),
            "target": self.target.contents(),
            "model": self.model.contents(),
            "examples": pack_strings([line for pair in self.examples for line in pair]),
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        source, target = Side.restore(stored.part("source")), Side.restore(stored.part("target"))
        model = Model.restore(stored.part("model"), source.classes, target.classes)
        lines = stored.strings("examples")
        return cls(source, target, model, list(zip(lines[::2], lines[1::2], strict=True)))

    def save(self, path: str | os.PathLike[str]) -> None:
        store.save(path, "aligner", {"aligner": self.contents()})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open an aligner, or the aligner inside a translator."""
        with store.load(path, KINDS) as (_, stored):
            return cls.restore(stored.part("aligner"))


def _link_shard(shard: Shard, model: Model, method: str, threshold: float) -> Links:
    source = text_of(shard.source, model.source.forms)
    return find_links(model, source, text_of(shard.target, model.target.forms), method, threshold)
