"""From source words to drafts of their translation: the decoder, and what stands around it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from smt.core.arrays import F32, I64, Sentences, starts_of
from smt.core.store import Contents, Stored
from smt.decode.decoder import Decoder
from smt.decode.options import Batch
from smt.decode.search import SearchLimits
from smt.text.characters import is_punctuation
from smt.text.spacing import is_mark
from smt.text.vocabulary import UNKNOWN
from smt.translator.chooser import Chooser
from smt.translator.confidence import Calibration
from smt.translator.drafts import Draft, drafts_of
from smt.translator.glossary import Glossary
from smt.translator.guesses import Orphans
from smt.translator.language import Language, OpenVocabulary
from smt.translator.memory.offers import Offers
from smt.translator.source import SourceReader
from smt.translator.unknown import UnknownWords, WordOption
from smt.translator.word import Role, Word

_SPARE_DRAFTS = 20


@dataclass(frozen=True)
class Engine:
    source: Language
    target: Language
    decoder: Decoder
    chooser: Chooser
    orphans: Orphans
    calibration: Calibration = field(default_factory=Calibration)
    offers: Offers | None = None
    """Of the pairs that it has learned since it was trained."""

    @cached_property
    def _unknown(self) -> UnknownWords:
        return UnknownWords(self.source, self.target, self.decoder, self.chooser)

    @cached_property
    def reader(self) -> SourceReader:
        return SourceReader(self.source.tokenizer, self.source.segmentation, self._unknown.known)

    def weighted(self, weights: F32) -> "Engine":
        return replace(self, decoder=self.decoder.weighted(weights))

    def having(self, offers: Offers, longer: float = 0.0) -> "Engine":
        """The trained engine with learned pairs, and with so much more reward for each word."""
        weights = self.decoder.weights
        weights = {**weights, "examples": 1.0, "words": weights.get("words", 0.0) + longer}
        engine = replace(self, decoder=replace(self.decoder, weights=weights), offers=offers)
        vars(engine).update(_unknown=self._unknown, reader=self.reader)
        return engine

    def translate(
        self,
        sentences: Sequence[Sequence[Word]],
        glossary: Glossary,
        limits: SearchLimits,
        nbest: int,
    ) -> list[list[Draft]]:
        """The best drafts of each sentence that say something, and that differ once written."""
        found = self._decode(sentences, glossary, limits, nbest)
        for n, drafts in enumerate(found):
            source = drafts[0].source
            if len(_worth_showing(drafts)) < len(drafts):
                (drafts,) = self._decode([source], glossary, limits, 3 * nbest + _SPARE_DRAFTS)
                found[n] = _worth_showing(drafts)[:nbest]
            if not found[n]:
                (found[n],) = self._decode([[*map(_as_copy, source)]], glossary, limits, 1)
        return found

    def _decode(
        self,
        sentences: Sequence[Sequence[Word]],
        glossary: Glossary,
        limits: SearchLimits,
        nbest: int,
    ) -> list[list[Draft]]:
        vocabulary = OpenVocabulary(self.target.vocabulary)
        batch, word_options = self.prepare(sentences, glossary, vocabulary)
        derivations = self.decoder.decode(batch, limits, nbest)
        found = drafts_of(derivations, sentences, word_options, vocabulary, self.target)
        for n in np.flatnonzero(batch.source.totals(batch.source.ids == UNKNOWN)).tolist():
            if guessed := self.orphans.guess(found[n][0], self.target.vocabulary):
                (found[n],) = self._decode([guessed], glossary, limits, nbest)
        return found

    def prepare(
        self,
        sentences: Sequence[Sequence[Word]],
        glossary: Glossary,
        target: OpenVocabulary,
        seen: I64 | None = None,
    ) -> tuple[Batch, list[WordOption]]:
        """The decoder's input, and what the options of its first table stand for.

        `seen` limits each sentence to that many of the oldest learned pairs.
        """
        words = [word for sentence in sentences for word in sentence]
        ids = np.array([word.id for word in words], np.int32)
        source = Sentences(ids, starts_of([*map(len, sentences)]))
        walls = np.array([word.is_wall for word in words], np.bool_)
        for last in (source.starts[1:] - 1).tolist():  # nothing moves past a final full stop
            walls[last] |= is_punctuation(words[last].folded)

        lacking, firsts = np.flatnonzero(ids == UNKNOWN), set(source.starts.tolist())
        placed = [(words[i], i in firsts) for i in lacking.tolist()]
        groups = self._unknown.options(placed, glossary, target)
        tables = [self._unknown.table(lacking, groups)] if groups else []
        tables.append(self.decoder.phrase_options(source))
        if self.offers:
            usual = self._unknown.usual_orientations
            tables += self.offers.options(sentences, tables[-1], self.decoder, usual, target, seen)
        return Batch(source, walls, tables), [option for group in groups for option in group]

    def contents(self) -> Contents:
        return {
            "source": self.source.contents(),
            "target": self.target.contents(),
            **self.decoder.contents(),
            "unknown_words": self.chooser.contents(),
            "orphans": self.orphans.contents(),
            "confidence": self.calibration.contents(),
        }

    @classmethod
    def restore(cls, stored: Stored) -> "Engine":
        source, target = (Language.restore(stored.part(side)) for side in ("source", "target"))
        words = len(source.vocabulary), len(target.vocabulary)
        stored.require(len(target.vocabulary.index) == words[1], "a word stands twice")
        return cls(
            source,
            target,
            Decoder.restore(stored, *words),
            Chooser.restore(stored.part("unknown_words")),
            Orphans.restore(stored.part("orphans"), words[1]),
            Calibration.restore(stored),
        )


def _as_copy(word: Word) -> Word:
    return word._replace(id=UNKNOWN, role=Role.VERBATIM) if word.role <= Role.UNKNOWN else word


def _worth_showing(drafts: list[Draft]) -> list[Draft]:
    drafts = [draft for draft in drafts if _says_something(draft)]
    if len(drafts) < 2:
        return drafts
    # Different morphs can spell the same words.
    by_spelling: dict[tuple[str, ...], Draft] = {}
    for draft in drafts:
        by_spelling.setdefault(tuple(token.word for token in draft.tokens), draft)
    return list(by_spelling.values())


def _says_something(draft: Draft) -> bool:
    """It has a word, or at least a mark if the source has no word either."""
    if any(not is_mark(token.word) for token in draft.tokens):
        return True
    return bool(draft.tokens) and all(is_mark(word.folded) for word in draft.source)
