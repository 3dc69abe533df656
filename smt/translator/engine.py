"""From source words to target words: the decoder, and what it does about unknown words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, Bools, Sentences, starts_of
from smt.core.store import Contents, Stored
from smt.decode.decoder import Decoder
from smt.decode.features import AFTER_PREVIOUS
from smt.decode.options import Options
from smt.decode.search import SearchLimits
from smt.phrases.table import FEATURE_UNIT
from smt.text.characters import is_punctuation, is_word
from smt.text.segment.relatives import Relatives
from smt.text.segment.segmentation import Segmentation
from smt.text.spacing import is_mark
from smt.text.tokenizer import Tokenizer
from smt.text.vocabulary import UNKNOWN, Vocabulary
from smt.translator.drafts import Draft, Results, read_out
from smt.translator.extras import Offer, assemble, borrow
from smt.translator.guesses import NO_GUESS, Orphans
from smt.translator.source import Glossary, Role, SourceReader, Word, translations_of

_SPARE_DRAFTS = 20


class Language(NamedTuple):
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    """Whole words, and the morphs of those that are segmented."""
    segmentation: Segmentation

    def words(self, line: str) -> list[str]:
        """The line in the units of the vocabulary."""
        words, known = self.tokenizer.words(line), self.vocabulary.index
        if not self.segmentation:
            return words
        return [part.form for word in words for part in self.segmentation.segment(word, known)]

    def contents(self) -> Contents:
        return {
            "tokenizer": self.tokenizer.contents(),
            "vocabulary": self.vocabulary.contents(),
            "segmentation": self.segmentation.contents(),
        }

    @classmethod
    def restore(cls, stored: Stored) -> "Language":
        tokenizer = Tokenizer.restore(stored.part("tokenizer"))
        vocabulary = Vocabulary.restore(stored.part("vocabulary"))
        return cls(tokenizer, vocabulary, Segmentation.restore(stored.part("segmentation")))


class Prepared(NamedTuple):
    source: Sentences
    walls: Bools
    tables: list[Options]
    offers: list[Offer]
    """What each option of `extra` stands for."""


@dataclass(frozen=True)
class Engine:
    source: Language
    target: Language
    decoder: Decoder
    copy_rates: tuple[float, float]
    """How often training carried a rare word over as it was: if small, and if capitalised."""
    orphans: Orphans

    @cached_property
    def _word_options(self) -> tuple[I32, I32]:
        """Where each source word's own options start and stop."""
        table = self.decoder.table
        phrases = np.flatnonzero(table.source.lengths == 1)
        words = table.source.ids[table.source.starts[phrases]]
        first, stop = np.zeros((2, len(self.source.vocabulary)), np.int32)
        first[words], stop[words] = table.option_starts[phrases], table.option_starts[phrases + 1]
        return first, stop

    @cached_property
    def _translatable(self) -> dict[str, int]:
        words = self.source.vocabulary.words
        return {words[n]: n for n in np.flatnonzero(self._word_options[1]).tolist()}

    @cached_property
    def reader(self) -> SourceReader:
        return SourceReader(self.source.tokenizer, self.source.segmentation, self._translatable)

    @cached_property
    def _relatives(self) -> Relatives:
        return Relatives(self._translatable)

    @cached_property
    def _usual_orientations(self) -> F32:
        first, stop = self._word_options
        logs = (
            self.decoder.option_rows(first[stop > 0].astype(np.int64))[2][:, AFTER_PREVIOUS:]
            * FEATURE_UNIT
        )
        return np.asarray(logs.sum(axis=0) / max(len(logs), 1), np.float32)

    def translate(
        self,
        sentences: Sequence[Sequence[Word]],
        glossary: Glossary,
        settings: SearchLimits,
        nbest: int,
    ) -> list[list[Draft]]:
        """The best drafts of each sentence."""
        drafts = self._decode(sentences, glossary, settings, nbest)
        for n, (best, *_) in enumerate(drafts):
            if _says_nothing(best):
                drafts[n] = self._spoken(best.source, glossary, settings, nbest)
        return [
            [draft for draft in rivals if not _says_nothing(draft)] or rivals for rivals in drafts
        ]

    def _spoken(
        self, source: Sequence[Word], glossary: Glossary, settings: SearchLimits, nbest: int
    ) -> list[Draft]:
        """For a sentence that is best dropped: the next best drafts, or else a copy."""
        drafts = self._decode([source], glossary, settings, nbest + _SPARE_DRAFTS)[0]
        if spoken := [draft for draft in drafts if not _says_nothing(draft)]:
            return spoken[:nbest]
        copied = [
            word._replace(id=UNKNOWN, role=Role.VERBATIM) if word.role <= Role.UNKNOWN else word
            for word in source
        ]
        return self._decode([copied], glossary, settings, nbest)[0]

    def _decode(
        self,
        sentences: Sequence[Sequence[Word]],
        glossary: Glossary,
        settings: SearchLimits,
        nbest: int,
    ) -> list[list[Draft]]:
        novel: dict[str, int] = {}
        source, walls, tables, offers = self.prepare(sentences, glossary, novel)
        output = self.decoder.decode(source, walls, tables, settings, nbest)
        vocabularies = self.source.vocabulary.words, self.target.vocabulary.words
        results = Results(self.decoder, output, offers, *vocabularies)
        target = self.target
        drafts = read_out(results, sentences, list(novel), target.tokenizer, target.segmentation)
        for n in np.flatnonzero(source.totals(source.ids < 0)).tolist():
            if guessed := self._with_guesses(drafts[n][0]):
                drafts[n] = self._decode([guessed], glossary, settings, nbest)[0]
        return drafts

    def _with_guesses(self, draft: Draft) -> list[Word] | None:
        """The source again, if any plain word that was copied can be guessed."""
        source, vocabulary = list(draft.source), self.target.vocabulary
        for n in range(1, len(draft.pieces) - 1):
            i, copy = draft.sources[n], draft.pieces[n].verbatim
            if (
                copy is None
                or source[i].role != Role.UNKNOWN
                or not is_word(copy)
                or copy != source[i].folded
            ):
                continue
            left, right = vocabulary.ids([draft.pieces[n - 1].word, draft.pieces[n + 1].word])
            if min(left, right) >= 0 and (guess := self.orphans.between(left, right)) != NO_GUESS:
                source[i] = source[i]._replace(role=Role.GUESSED, folded=vocabulary.words[guess])
        return source if source != draft.source else None

    def prepare(
        self, sentences: Sequence[Sequence[Word]], glossary: Glossary, novel: dict[str, int]
    ) -> Prepared:
        """`novel` gains ids, past the target vocabulary, for the words from outside it."""
        words = [word for sentence in sentences for word in sentence]
        source = Sentences(
            np.array([word.id for word in words], np.int32), starts_of([*map(len, sentences)])
        )
        lacking = np.flatnonzero(source.ids < 0)
        is_first = np.isin(lacking, source.starts).tolist()
        groups = [
            self._offers(words[n], first, glossary, novel)
            for n, first in zip(lacking.tolist(), is_first, strict=True)
        ]
        walls = np.array([word.is_wall for word in words], np.bool_)
        for last in (source.starts[1:] - 1).tolist():  # nothing moves past a final full stop
            walls[last] |= is_punctuation(words[last].folded)
        tables = (
            [assemble(lacking, groups, self.decoder, self._usual_orientations)] if groups else []
        )
        tables.append(self.decoder.phrase_options(source))
        return Prepared(source, walls, tables, [offer for group in groups for offer in group])

    def target_ids(self, words: Sequence[str], novel: dict[str, int]) -> list[int]:
        known = self.target.vocabulary.index
        return [
            known[word] if word in known else novel.setdefault(word, len(known) + len(novel))
            for word in words
        ]

    def _offers(
        self, word: Word, is_first: bool, glossary: Glossary, novel: dict[str, int]
    ) -> list[Offer]:
        if word.role == Role.TERM:
            return [
                Offer(
                    "glossary",
                    self.target_ids(self.target.tokenizer.words(text), novel),
                    text,
                    letters=len(text),
                )
                for text in translations_of(word, glossary)
            ]
        if word.role == Role.GUESSED:
            return [
                Offer("guessed", self.target_ids([word.folded], novel), letters=len(word.folded))
            ]
        copy = Offer(
            "copied", self.target_ids([word.folded], novel), word.text, letters=len(word.text)
        )
        if word.role != Role.UNKNOWN:
            return [copy]
        rate = self.copy_rates[word.text[0].isupper() and not is_first]
        offers = [copy._replace(log_prior=math.log(rate), is_copy=True)]
        for unlike, parts in self._relatives.analyses(word.folded):
            offers += borrow(
                parts, *self._word_options, log_prior=math.log(1 - rate), unlike=unlike
            )
        return offers

    def contents(self) -> Contents:
        return {
            "source": self.source.contents(),
            "target": self.target.contents(),
            "decoder": self.decoder.contents(),
            "copy_rates": list(self.copy_rates),
            "orphans": self.orphans._asdict(),
        }

    @classmethod
    def restore(cls, stored: Stored) -> "Engine":
        source, target = (Language.restore(stored.part(side)) for side in ("source", "target"))
        words = len(source.vocabulary), len(target.vocabulary)
        stored.require(len(target.vocabulary.index) == words[1], "a word stands twice")
        small, capitalised = map(float, stored.value("copy_rates", list))
        stored.require(0 < small < 1 and 0 < capitalised < 1, "a copy rate is out of range")
        decoder = Decoder.restore(stored.part("decoder"), *words)
        orphans = Orphans.restore(stored.part("orphans"), words[1])
        return cls(source, target, decoder, (small, capitalised), orphans)


def _says_nothing(draft: Draft) -> bool:
    """It is empty, or it has only punctuation where the source has words."""
    words = draft.joined.words
    if any(not is_mark(piece.word) for piece in words):
        return False
    return not words or any(not is_mark(word.folded) for word in draft.source)
