"""Translation options for the words that the phrase table lacks.

Such a word is copied, takes a translation from the glossary, or borrows those of its relatives.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from smt.core.arrays import F32, I64, Sentences, starts_of
from smt.core.store import Contents, Stored
from smt.decode.decoder import Decoder
from smt.decode.features import AFTER_PREVIOUS, NAMES
from smt.decode.features.length import LETTERS_IN_A_WORD
from smt.decode.options import Options
from smt.phrases.table import FEATURE_UNIT, MATCH, quantize
from smt.text.characters import is_word, visible
from smt.text.encode import Encoded
from smt.text.segment.relatives import Relatives
from smt.translator.glossary import Glossary
from smt.translator.language import Language, OpenVocabulary
from smt.translator.word import Role, Word

Origin = Literal["learned", "copied", "glossary", "borrowed", "guessed", "typed"]

_BORROWED_OPTIONS = {1: 4, 2: 2}
"""How many of each relative's commonest options are tried, by the number of relatives."""
_COPY_SAMPLE, _COPIED_LETTERS = 5000, 5


class CopyRates(NamedTuple):
    """How often a word that occurs once in the corpus stands in its translation too."""

    small: float
    capitalised: float

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, str]], source: Encoded) -> "CopyRates":
        once = np.bincount(source.sentences.ids, minlength=len(source.vocabulary)) == 1
        rare = {source.vocabulary.words[n] for n in np.flatnonzero(once).tolist()}
        fold = source.tokenizer.fold
        copied, seen = [0.2, 1.6], [2, 2]  # with no evidence, only names are copied
        for line, translation in pairs[:: 1 + len(pairs) // _COPY_SAMPLE]:
            for chunk in line.split()[1:]:
                if fold(chunk) in rare and is_word(visible(chunk)):
                    seen[chunk[0].isupper()] += 1
                    copied[chunk[0].isupper()] += fold(chunk)[:_COPIED_LETTERS] in fold(translation)
        return cls(copied[0] / seen[0], copied[1] / seen[1])

    def contents(self) -> Contents:
        return {"small": self.small, "capitalised": self.capitalised}

    @classmethod
    def restore(cls, stored: Stored) -> "CopyRates":
        rates = cls(stored.value("small", float), stored.value("capitalised", float))
        stored.require(all(0 < rate < 1 for rate in rates), "a copy rate is out of range")
        return rates


class WordOption(NamedTuple):
    """What one word may become: either literal `words`, or options of its `relatives`."""

    origin: Origin
    words: Sequence[int] = ()
    text: str | None = None
    """Exactly what to write."""
    letters: int = 0
    relatives: Sequence[int] = ()
    borrowed: Sequence[int] = ()
    """For each relative, one of its options in the phrase table."""
    unlike: float = 0.0
    log_prior: float = 0.0
    """It is 0 only where there was no choice."""


class UnknownWords:
    def __init__(
        self, source: Language, target: Language, decoder: Decoder, copy_rates: CopyRates
    ) -> None:
        self._target, self._decoder, self._copy_rates = target, decoder, copy_rates
        table, words = decoder.table, source.vocabulary.words
        phrases = np.flatnonzero(table.source.lengths == 1)
        ids = table.source.ids[table.source.starts[phrases]]
        self._first_option, self._last_option = np.zeros((2, len(words)), np.int64)
        self._first_option[ids] = table.option_starts[phrases]
        self._last_option[ids] = table.option_starts[phrases + 1]
        self.known = {words[n]: n for n in np.sort(ids).tolist()}
        """The words that have options of their own, and their ids."""

    @cached_property
    def _relatives(self) -> Relatives:
        return Relatives(self.known)

    @cached_property
    def _usual_orientations(self) -> F32:
        *_, features = self._decoder.option_rows(self._first_option[self._last_option > 0])
        return features[:, AFTER_PREVIOUS:].sum(axis=0) * FEATURE_UNIT / max(len(features), 1)

    def options(
        self, word: Word, is_first: bool, glossary: Glossary, target: OpenVocabulary
    ) -> Iterator[WordOption]:
        if word.role == Role.TERM:
            for text in glossary.translations[word.folded]:
                words = self._target.tokenizer.words(text)
                yield WordOption("glossary", target.ids(words), text, len(text))
        elif word.role == Role.GUESSED:
            yield WordOption("guessed", target.ids([word.folded]), None, len(word.folded))
        elif word.role != Role.UNKNOWN:
            yield WordOption("copied", target.ids([word.folded]), word.text, len(word.text))
        else:
            rate = self._copy_rates[word.text[0].isupper() and not is_first]
            ids, letters = target.ids([word.folded]), len(word.text)
            yield WordOption("copied", ids, word.text, letters, log_prior=math.log(rate))
            yield from self._borrowed(word.folded, math.log(1 - rate))

    def _borrowed(self, word: str, log_prior: float) -> Iterator[WordOption]:
        for unlike, relatives in self._relatives.analyses(word):
            most = _BORROWED_OPTIONS[len(relatives)]
            choices = [range(self._first_option[f], self._last_option[f])[:most] for f in relatives]
            for borrowed in product(*choices):
                yield WordOption("borrowed", (), None, 0, relatives, borrowed, unlike, log_prior)

    def table(self, positions: I64, groups: Sequence[Sequence[WordOption]]) -> Options:
        """The options of the word at each position, as the decoder takes them."""
        options = [option for group in groups for option in group]
        literal = Sentences.of(option.words for option in options)
        parts = Sentences.of(option.borrowed for option in options)
        lent, lent_links, lent_features = self._decoder.option_rows(parts.ids.astype(np.int64))

        # Each option has only one kind of word, so a mask interleaves the two kinds.
        lengths = literal.lengths + Sentences(lent.ids, lent.starts[parts.starts]).lengths
        is_lent = (parts.lengths > 0).repeat(lengths)
        words, links = np.empty(len(is_lent), np.int32), np.zeros(len(is_lent), np.int8)
        words[is_lent], words[~is_lent], links[is_lent] = lent.ids, literal.ids, lent_links

        features = np.zeros((len(options), lent_features.shape[1]))
        owners = np.arange(len(options)).repeat(parts.lengths)
        np.add.at(features, owners, lent_features * FEATURE_UNIT)
        features[:, AFTER_PREVIOUS:] = self._usual_orientations
        letters, unlike, prior = np.array([(o.letters, o.unlike, o.log_prior) for o in options]).T
        column = dict(zip(NAMES, features.T, strict=False))
        column["phrases"][:], column["words"][:] = 1, lengths
        column["letters"] += letters / LETTERS_IN_A_WORD
        column["target_given_source"] += prior
        column["source_given_target"] += prior
        column["copied"][:], column["unlike"][:] = (parts.lengths == 0) & (prior != 0), unlike
        column["borrowed"][:], column["compound"][:] = parts.lengths > 0, parts.lengths > 1

        matches = np.array([(start, 1, n) for n, start in enumerate(positions.tolist())], MATCH)
        starts, target = starts_of([*map(len, groups)]), Sentences(words, starts_of(lengths))
        return Options(matches, starts, target, links, quantize(features))
