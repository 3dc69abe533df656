"""The translator that people use."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, cast

from smt.align.aligner import Aligner
from smt.align.alignment import Alignment
from smt.core import store
from smt.core.collector import collector_paused
from smt.core.errors import InputError, OutputError
from smt.core.store import Contents, Stored, pack_strings
from smt.core.workers import in_batches, make_workers
from smt.corpus import CorpusLike, read_glossary
from smt.corpus.blocks import Pair
from smt.corpus.languages import Choice
from smt.decode.coverage import MAX_DISTORTION_LIMIT
from smt.decode.features.word_model import NgramModel
from smt.decode.search import SearchLimits
from smt.lm.model import LanguageModel
from smt.text.cache import Cache
from smt.text.codes import split_lines
from smt.text.plural_forms import PluralForms
from smt.text.surface import Surface
from smt.text.tokenizer import Tokenizer
from smt.text.vocabulary import Vocabulary
from smt.translator.engine import Engine
from smt.translator.glossary import Glossary
from smt.translator.language import Language
from smt.translator.lines import MAX_LENGTH, LineDecoder
from smt.translator.memory.cache import cache_lessons, cached_lessons
from smt.translator.memory.changes import has_other_languages, read_learned, set_aside
from smt.translator.memory.learner import Learner, Lessons, lines_of, no_lessons
from smt.translator.memory.linking import Linker
from smt.translator.memory.memory import Memory
from smt.translator.memory.paragraphs import Paragraph, sentences_of
from smt.translator.memory.recall import Recaller
from smt.translator.plan import Plan
from smt.translator.translation import Translation

if TYPE_CHECKING:  # Most runs need neither.
    from smt.translator.completion.completer import Completer
    from smt.translator.lexicon.lexicon import Lexicon

KIND = "translator"
MAX_BEAM, MAX_NBEST = 10_000, 1000
_BATCH_CHARACTERS = 16_000
_STORED_COMPLETIONS = 10


@dataclass(frozen=True, repr=False)
class Translator:
    """Safe to share between threads, also while it learns."""

    engine: Engine
    """As it was trained. See `adapted_engine`."""
    surface: Surface
    aligner: Aligner
    learner: Learner
    terms: Sequence[tuple[str, str]] = ()
    """The glossary, which every translation obeys."""
    arpa_vocabulary: Vocabulary | None = None
    """The words of a language model that came from an ARPA file."""
    plan: Plan | None = None
    """What training chose to do. Models of format 1 did not record it."""
    plural_forms: PluralForms | None = None
    """Those of its catalogues, in a language that has more than two."""
    recalls: bool = True
    """Whether a stored source gets its stored translation, or is decoded like any other."""

    def __repr__(self) -> str:
        return (
            f"<Translator {self.source_language or 'source'} to {self.target_language or 'target'}>"
        )

    def translate(
        self, text: str, *, beam: int | None = None, distortion_limit: int | None = None
    ) -> str:
        """Translate a sentence, a paragraph, or several lines, which stay lines."""
        return "\n".join(_texts(split_lines(text), self, beam, distortion_limit, MAX_LENGTH))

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
        memory, engine = self.learner.current(self._linker)
        stored = self._stored(memory, engine, lines, nbest, limits, max_length)
        new = [line for n, line in enumerate(lines) if len(stored.get(n, ())) < nbest]
        decoded = iter(self._line_decoder(engine).decode(new, nbest, limits, max_length))
        return [
            _filled_up(stored[n], decoded, nbest) if n in stored else next(decoded)
            for n in range(len(lines))
        ]

    def _stored(
        self,
        memory: Memory,
        engine: Engine,
        lines: Sequence[str],
        most: int,
        limits: SearchLimits = SearchLimits(),  # noqa: B008
        max_length: int = MAX_LENGTH,
    ) -> dict[int, list[Translation]]:
        """By their numbers, those of the lines that are stored, or that have a stored sentence."""
        if not self.recalls:
            return {}
        stored = self._recaller.recalled(memory, lines, self._glossary, most)
        for n, line in enumerate(lines):
            sentences = n not in stored and sentences_of(line, engine.source.tokenizer)
            if sentences and (found := self._recaller.recalled(memory, sentences, self._glossary)):
                rest = [sentence for k, sentence in enumerate(sentences) if k not in found]
                more = iter(self._line_decoder(engine).decode(rest, 1, limits, max_length))
                parts = [(found.get(k) or next(more))[0] for k in range(len(sentences))]
                stored[n] = [Paragraph.of(line, parts)]
        return stored

    def complete(self, source: str, prefix: str) -> Translation:
        """The best translation whose text starts with the prefix, which may end anywhere."""
        completer, stored = self._completers[source, self.memory]
        fitting = (replace(one, typed=len(prefix)) for one in stored if one.text.startswith(prefix))
        return next(fitting, None) or completer.complete(prefix)

    def learn(
        self, source: str, target: str, *, keep_in: str | os.PathLike[str] | None = None
    ) -> None:
        """Learn a pair at once. `save` keeps it, and so does the saved model at `keep_in`."""
        if keep_in is not None and has_other_languages(Path(keep_in), self._languages):
            raise OutputError(f"The model at {keep_in} has other languages, so it takes no pair.")
        self.learner.learn(self._linker, lines_of(source, target), keep_in)

    def forget(self, source: str, target: str) -> bool:
        """Undo `learn`, and give whether the pair had been learned."""
        return bool(self.learner.forget(lines_of(source, target)))

    @property
    def memory(self) -> Memory:
        """Its pairs, as they are at this moment."""
        return self.learner.memory

    @property
    def lexicon(self) -> "Lexicon":
        """Its dictionary, as it is at this moment."""
        from smt.translator.lexicon.lexicon import Lexicon

        return Lexicon(self.aligner, self.memory)

    @property
    def adapted_engine(self) -> Engine:
        """The engine with all that has been learned so far."""
        return self.learner.current(self._linker)[1]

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

    def _line_decoder(self, engine: Engine) -> LineDecoder:
        return LineDecoder(engine, self.surface, self._glossary)

    @property
    def _languages(self) -> Choice:
        return Choice(self.source_language, self.target_language)

    @cached_property
    def _linker(self) -> Linker:
        return Linker(self.engine, self.aligner, self.surface)

    @cached_property
    def _recaller(self) -> Recaller:
        return Recaller(self._linker, self.memory.trained)

    @cached_property
    def _completers(self) -> Cache[tuple[str, Memory], tuple["Completer", list[Translation]]]:
        return Cache(self._completer, item_bytes=150_000, limit=16 << 20)

    def _completer(self, key: tuple[str, Memory]) -> tuple["Completer", list[Translation]]:
        from smt.translator.completion.completer import Completer

        (source, _), (memory, engine) = key, self.learner.current(self._linker)
        ((unprompted,),) = self._line_decoder(engine).decode([source])
        stored = self._stored(memory, engine, [source], _STORED_COMPLETIONS).get(0, [])
        return Completer(source, unprompted, self.surface, self._glossary), stored

    def save(self, path: str | os.PathLike[str]) -> None:
        """The pairs that a model at `path` has learned are kept, and this one's are added."""
        is_new = not store.kind_of(Path(path))
        store.check_destination(path)
        if has_other_languages(Path(path), self._languages):
            is_new = True
            set_aside(Path(path))
        store.save(path, KIND, self.contents())
        self.learner.save(Path(path), is_new)
        self.update_cache(path)

    @classmethod
    def update_cache(cls, path: str | os.PathLike[str]) -> None:
        """Work out what a saved model's learned pairs teach, so that it opens quickly."""
        if Path(path, store.LEARNED).exists():
            saved = cls.load(path)
            memory, lessons = saved.learner.knowledge(saved._linker)
            cache_lessons(Path(path), memory.taught, lessons)
        else:
            cache_lessons(Path(path), (), no_lessons())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        with store.load(path, [KIND]) as (_, stored):
            translator = cls.restore(stored, read_learned(Path(path)))
        learner = translator.learner
        learner.resume(Path(path), cached_lessons(Path(path), learner.memory.taught, learner.dev))
        return translator

    def contents(self) -> Contents:
        return {
            "plan": self.plan and self.plan.contents(),
            **self.engine.contents(),
            "surface": self.surface.contents(),
            "aligner": self.aligner.contents(),
            **self.memory.contents(),
            "dev_lessons": self.learner.dev.contents() if self.memory.dev else None,
            "glossary": {
                "source": pack_strings([term for term, _ in self.terms]),
                "target": pack_strings([translation for _, translation in self.terms]),
            },
            "plural_forms": self.plural_forms and self.plural_forms.contents(),
            "arpa_vocabulary": self.arpa_vocabulary and self.arpa_vocabulary.contents(),
        }

    @classmethod
    def restore(cls, stored: Stored, taught: Sequence[Pair] = ()) -> Self:
        glossary, engine = stored.part("glossary"), Engine.restore(stored)
        tokenizers = engine.source.tokenizer, engine.target.tokenizer
        dev = Lessons.restore(stored.part("dev_lessons")) if "dev" in stored else no_lessons()
        translator = cls(
            engine,
            Surface.restore(stored.part("surface")),
            Aligner.restore(stored),
            Learner(Memory.restore(stored, tokenizers), dev, taught),
            list(zip(glossary.strings("source"), glossary.strings("target"), strict=True)),
            Vocabulary.restore(stored.part("arpa_vocabulary"))
            if "arpa_vocabulary" in stored
            else None,
            Plan.restore(stored.part("plan")) if "plan" in stored else None,
            PluralForms.restore(stored.part("plural_forms")) if "plural_forms" in stored else None,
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


def _filled_up(
    stored: list[Translation], decoded: Iterator[list[Translation]], nbest: int
) -> list[Translation]:
    """A line's stored translations, and if they are too few, the next line of `decoded`."""
    texts = {one.text for one in stored}
    more = next(decoded) if len(stored) < nbest else ()
    return [*stored, *(one for one in more if one.text not in texts)][:nbest]


def _checked_limits(nbest: int, beam: int | None, distortion_limit: int | None) -> SearchLimits:
    usual = SearchLimits()
    beam = usual.pop_limit if beam is None else beam
    distortion_limit = usual.distortion_limit if distortion_limit is None else distortion_limit
    if not (1 <= beam <= MAX_BEAM and 1 <= nbest <= MAX_NBEST):
        raise InputError(f"beam runs from 1 to {MAX_BEAM:,}, and nbest to {MAX_NBEST:,}.")
    if not 0 <= distortion_limit <= MAX_DISTORTION_LIMIT:
        raise InputError(f"distortion_limit runs from 0 to {MAX_DISTORTION_LIMIT}.")
    return SearchLimits(int(beam), int(distortion_limit))
