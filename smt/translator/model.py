"""The translator that people use."""

import heapq
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Self, cast

from smt.align.aligner import Aligner
from smt.align.alignment import Alignment
from smt.core import store
from smt.core.collector import collector_paused
from smt.core.errors import InputError
from smt.core.report import log
from smt.core.store import Contents, Stored, pack_strings
from smt.core.workers import in_batches, make_workers
from smt.corpus import CorpusLike, read_glossary
from smt.decode.coverage import MAX_DISTORTION_LIMIT
from smt.decode.features.word_model import NgramModel
from smt.decode.search import SearchLimits
from smt.lm.model import LanguageModel
from smt.text.cache import Cache
from smt.text.inline import Segment
from smt.text.surface import Surface
from smt.text.tokenizer import Tokenizer
from smt.text.vocabulary import Vocabulary
from smt.translator.completion.completer import Completer
from smt.translator.drafts import Draft
from smt.translator.engine import Engine
from smt.translator.glossary import Glossary
from smt.translator.language import Language
from smt.translator.memory.memory import IndexedPairs, Memory
from smt.translator.plan import Plan
from smt.translator.translation import Translation
from smt.translator.word import Word
from smt.translator.writing import written

KIND = "translator"
MAX_LENGTH, MAX_BEAM, MAX_NBEST = 250, 10_000, 1000
_BATCH_CHARACTERS = 16_000


@dataclass(frozen=True, repr=False)
class Translator:
    """Safe to share between threads."""

    engine: Engine
    surface: Surface
    aligner: Aligner
    memory: Memory
    terms: Sequence[tuple[str, str]] = ()
    """The glossary, which every translation obeys."""
    arpa_vocabulary: Vocabulary | None = None
    """The words of a language model that came from an ARPA file."""
    plan: Plan | None = None
    """What training chose to do. Models of format 1 did not record it."""

    def __repr__(self) -> str:
        return (
            f"<Translator {self.source_language or 'source'} to {self.target_language or 'target'}>"
        )

    def translate(
        self, text: str, *, beam: int | None = None, distortion_limit: int | None = None
    ) -> str:
        """Translate a sentence, a paragraph, or several lines, which stay lines."""
        return "\n".join(_texts(text.split("\n"), self, beam, distortion_limit, MAX_LENGTH))

    def translate_many(
        self,
        lines: Iterable[str],
        *,
        beam: int | None = None,
        distortion_limit: int | None = None,
        max_length: int = MAX_LENGTH,
        threads: int | None = None,
        cluster: str | None = None,
    ) -> list[str]:
        if isinstance(lines, str):
            raise InputError("translate_many takes a list of sentences. For one, use translate.")
        workers = make_workers(threads, cluster)
        done = workers.map(_texts, batches(lines), self, beam, distortion_limit, max_length)
        with collector_paused():
            return [text for texts in done for text in texts]

    def decode(
        self,
        text: str,
        nbest: int = 1,
        *,
        beam: int | None = None,
        distortion_limit: int | None = None,
    ) -> list[Translation]:
        """Up to `nbest` different translations, best first, each with its links and features."""
        return self.decode_many([text], nbest, beam=beam, distortion_limit=distortion_limit)[0]

    def decode_many(
        self,
        lines: Sequence[str],
        nbest: int = 1,
        *,
        beam: int | None = None,
        distortion_limit: int | None = None,
        max_length: int = MAX_LENGTH,
    ) -> list[list[Translation]]:
        """`decode` for each line, on this thread. Longer sentences than `max_length` are cut up."""
        limits = _checked_limits(nbest, beam, distortion_limit)
        reader, glossary = self.engine.reader, self._glossary
        segments = [*map(Segment.of, lines)]
        parts = [_no_longer_than(max_length, reader.sentences(one, glossary)) for one in segments]
        sentences = [reader.pieces(sentence) for line in parts for sentence in line]
        drafts = iter(self.engine.translate(sentences, glossary, limits, nbest))
        return [
            self._written(segment, _best_choices([*islice(drafts, len(part))], nbest))
            for segment, part in zip(segments, parts, strict=True)
        ]

    def complete(self, source: str, prefix: str) -> Translation:
        """The best translation whose text starts with the prefix, which may end anywhere."""
        return self._completers[source].complete(prefix)

    def align(self, source: str, target: str, method: str = "posterior") -> Alignment:
        return self.aligner.align(source, target, method)

    def with_glossary(
        self, glossary: CorpusLike | Mapping[str, str], encoding: str | None = None
    ) -> Self:
        """The same translator with more terms, which overrule its own."""
        added, words = (
            read_glossary(glossary, owner=self, encoding=encoding),
            self.engine.source.tokenizer.words,
        )
        overruled = {tuple(words(term)) for term, _ in added}
        kept = [entry for entry in self.terms if tuple(words(entry[0])) not in overruled]
        return replace(self, terms=kept + added)

    @property
    def source_language(self) -> str | None:
        return self.aligner.source_language

    @property
    def target_language(self) -> str | None:
        return self.aligner.target_language

    @property
    def tokenized(self) -> bool:
        """Whether it was trained on, and so reads and writes, tokens separated by spaces."""
        return self.engine.target.tokenizer.tokenized

    @property
    def language_model(self) -> LanguageModel:
        target = self.engine.target
        vocabulary = self.arpa_vocabulary or target.vocabulary
        model = cast(NgramModel, self.engine.decoder.models["word_model"])
        return LanguageModel(_UnitTokenizer(language=target), vocabulary, model.automaton)

    @cached_property
    def _glossary(self) -> Glossary:
        return Glossary(self.terms, self.engine.source.tokenizer)

    @cached_property
    def _completers(self) -> Cache[str, Completer]:
        return Cache(self._completer, item_bytes=20_000, limit=16 << 20)

    def _completer(self, source: str) -> Completer:
        return Completer(source, self.decode(source)[0], self.surface, self._glossary)

    def _written(self, segment: Segment, choices: list[list[Draft]]) -> list[Translation]:
        """Each choice has a draft of each sentence. Of those that read alike, the first stands."""
        by_text: dict[str, Translation] = {}
        for drafts in choices:
            translation = written(segment, drafts, self.surface, self.engine)
            by_text.setdefault(translation.text, translation)
        return list(by_text.values())

    def save(self, path: str | os.PathLike[str]) -> None:
        store.save(path, KIND, self.contents())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        with store.load(path, [KIND]) as (_, stored):
            return cls.restore(stored)

    def contents(self) -> Contents:
        return {
            "plan": self.plan and self.plan.contents(),
            **self.engine.contents(),
            "surface": self.surface.contents(),
            "aligner": self.aligner.contents(),
            **self.memory.trained.contents(),
            "glossary": {
                "source": pack_strings([term for term, _ in self.terms]),
                "target": pack_strings([translation for _, translation in self.terms]),
            },
            "arpa_vocabulary": self.arpa_vocabulary and self.arpa_vocabulary.contents(),
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        glossary, engine = stored.part("glossary"), Engine.restore(stored)
        tokenizers = engine.source.tokenizer, engine.target.tokenizer
        translator = cls(
            engine,
            Surface.restore(stored.part("surface")),
            Aligner.restore(stored),
            Memory(tokenizers, IndexedPairs.restore(stored, tokenizers)),
            list(zip(glossary.strings("source"), glossary.strings("target"), strict=True)),
            Vocabulary.restore(stored.part("arpa_vocabulary"))
            if "arpa_vocabulary" in stored
            else None,
            Plan.restore(stored.part("plan")) if "plan" in stored else None,
        )
        model = translator.language_model
        stored.require(len(model.vocabulary) == model.automaton.words, "words are missing")
        return translator


@dataclass(frozen=True, kw_only=True)
class _UnitTokenizer(Tokenizer):
    """Gives a language model the units that it was learned on."""

    language: Language

    def words(self, line: str) -> list[str]:
        return self.language.words(line)


def batches(lines: Iterable[str], nbest: int = 1) -> Iterator[list[str]]:
    """Runs of lines that each take a small fraction of a second."""
    return in_batches(lines, _BATCH_CHARACTERS, lambda line: (len(line) + 10) * nbest)


def _texts(
    lines: Sequence[str],
    translator: Translator,
    beam: int | None,
    distortion_limit: int | None,
    max_length: int,
) -> list[str]:
    results = translator.decode_many(
        lines, beam=beam, distortion_limit=distortion_limit, max_length=max_length
    )
    return [best.text for (best,) in results]


def _checked_limits(nbest: int, beam: int | None, distortion_limit: int | None) -> SearchLimits:
    usual = SearchLimits()
    beam = usual.pop_limit if beam is None else beam
    distortion_limit = usual.distortion_limit if distortion_limit is None else distortion_limit
    if not (1 <= beam <= MAX_BEAM and 1 <= nbest <= MAX_NBEST):
        raise InputError(f"beam runs from 1 to {MAX_BEAM:,}, and nbest to {MAX_NBEST:,}.")
    if not 0 <= distortion_limit <= MAX_DISTORTION_LIMIT:
        raise InputError(f"distortion_limit runs from 0 to {MAX_DISTORTION_LIMIT}.")
    return SearchLimits(int(beam), int(distortion_limit))


def _no_longer_than(most: int, sentences: list[list[Word]]) -> list[list[Word]]:
    parts = []
    for words in sentences:
        if len(words) > most:
            log.warning(
                "A sentence of %d tokens is over --max-length, and is translated in parts.",
                len(words),
            )
        start = 0
        while len(words) - start > most:
            ends = range(start + most, start + most // 2, -1)
            end = next((end for end in ends if words[end - 1].text in ",;:，、"), start + most)
            parts.append(words[start:end])
            start = end
        parts.append(words[start:])
    return parts


def _best_choices(sentences: list[list[Draft]], nbest: int) -> list[list[Draft]]:
    """The best ways to pick one draft of each sentence."""
    if nbest == 1:
        return [[drafts[0] for drafts in sentences]]
    # A choice is its loss of score, and the few places where it departs from the best.
    choices: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())]
    for n, drafts in enumerate(sentences):
        departures = [
            (loss + drafts[0].score - draft.score, (*changes, (n, rank)))
            for place, (loss, changes) in enumerate(choices, 1)
            for rank, draft in enumerate(drafts[1 : nbest // place], 1)
        ]
        choices = heapq.nsmallest(nbest, choices + departures)
    picks = (dict(changes) for _, changes in choices)
    return [[drafts[pick.get(n, 0)] for n, drafts in enumerate(sentences)] for pick in picks]
