"""Translation options for the words that the phrase table lacks.

Such a word takes a translation from the glossary, or is copied, respelled, or given the
translations of its relatives, as far as the `Chooser` expects each of those to be right.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from smt.core.arrays import F32, I64, Sentences, starts_of
from smt.decode.decoder import Decoder
from smt.decode.features import AFTER_PREVIOUS, NAMES
from smt.decode.features.length import LETTERS_IN_A_WORD
from smt.decode.options import Options
from smt.phrases.table import FEATURE_UNIT, MATCH, quantize
from smt.text.cache import Cache
from smt.translator.candidates import Candidate, Case, KnownWords, case_of
from smt.translator.chooser import Chooser
from smt.translator.glossary import Glossary
from smt.translator.language import Language, OpenVocabulary
from smt.translator.word import Role, Word

Origin = Literal[
    "learned",
    "copied",
    "respelled",
    "glossary",
    "borrowed",
    "guessed",
    "typed",
    "example",
    "memory",
]

_BORROWED_OPTIONS = {1: 4, 2: 2}
"""How many of each relative's commonest options are tried, by the number of relatives."""


_Key = tuple[str, Case]
_Offers = list[tuple[Candidate, float]]


def _no_offers(_: _Key) -> _Offers:
    return []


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
        self, source: Language, target: Language, decoder: Decoder, chooser: Chooser
    ) -> None:
        self._target, self._decoder, self._chooser = target, decoder, chooser
        self._words = KnownWords(decoder.table, source.vocabulary, target.vocabulary)
        self._remembered: Cache[_Key, _Offers] = Cache(_no_offers, item_bytes=1000)
        self.known = self._words.ids
        """The words that have options of their own, and their ids."""

    @cached_property
    def usual_orientations(self) -> F32:
        words = self._words
        *_, features = self._decoder.option_rows(words.first_option[words.last_option > 0])
        return features[:, AFTER_PREVIOUS:].sum(axis=0) * FEATURE_UNIT / max(len(features), 1)

    def options(
        self, words: Sequence[tuple[Word, bool]], glossary: Glossary, target: OpenVocabulary
    ) -> list[list[WordOption]]:
        """Those of each word, which comes with whether it is the first of its sentence."""
        keys = [(word.folded, case_of(word.text[0].isupper(), first)) for word, first in words]
        offered = self._offered(
            {key for key, (word, _) in zip(keys, words, strict=True) if word.role == Role.UNKNOWN}
        )
        return [
            [option for one in offered[key] for option in self._options_of(*one, word, target)]
            if word.role == Role.UNKNOWN
            else [*self._fixed_options(word, glossary, target)]
            for key, (word, _) in zip(keys, words, strict=True)
        ]

    def _fixed_options(
        self, word: Word, glossary: Glossary, target: OpenVocabulary
    ) -> Iterator[WordOption]:
        if word.role == Role.TERM:
            for text in glossary.translations[word.folded]:
                words = self._target.tokenizer.words(text)
                yield WordOption("glossary", target.ids(words), text, len(text))
        elif word.role == Role.GUESSED:
            yield WordOption("guessed", target.ids([word.folded]), None, len(word.folded))
        else:
            yield WordOption("copied", target.ids([word.folded]), word.text, len(word.text))

    def _offered(self, keys: set[_Key]) -> dict[_Key, _Offers]:
        """New words are respelled together, because each call of a decoder has its cost."""
        offered = {key: known for key in keys if (known := self._remembered.get(key))}
        new, respeller = [*keys - offered.keys()], self._chooser.respeller
        spellings = respeller.spellings([word for word, _ in new]) if respeller else [[]] * len(new)
        for key, own in zip(new, spellings, strict=True):
            offers = self._chooser.offered([*self._words.candidates(*key, own)])
            offered[key] = self._remembered.keep(key, offers)
        return offered

    def _options_of(
        self, candidate: Candidate, prior: float, word: Word, target: OpenVocabulary
    ) -> Iterator[WordOption]:
        origin, text, *_, (unlike, relatives) = candidate
        log_prior = math.log(prior)
        if origin == "copied":
            ids = target.ids([word.folded])
            yield WordOption(origin, ids, word.text, len(word.text), log_prior=log_prior)
        elif origin == "respelled":
            cased = self._cased(text, word)
            ids = target.ids(self._target.tokenizer.words(cased or text))
            yield WordOption(origin, ids, cased, len(text), log_prior=log_prior)
        else:
            first, last = self._words.first_option, self._words.last_option
            most = _BORROWED_OPTIONS[len(relatives)]
            for borrowed in product(*(range(first[f], last[f])[:most] for f in relatives)):
                yield WordOption(origin, (), None, 0, relatives, borrowed, unlike, log_prior)

    def _cased(self, text: str, like: Word) -> str | None:
        """None leaves a word of the target language to be written as it usually is."""
        upper = self._target.tokenizer.upper
        if text in self._target.vocabulary:
            return None
        if like.text.isupper():
            return upper(text)
        return upper(text[0]) + text[1:] if like.text[0].isupper() else text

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
        features[:, AFTER_PREVIOUS:] = self.usual_orientations
        letters, unlike, prior = np.array([(o.letters, o.unlike, o.log_prior) for o in options]).T
        column = dict(zip(NAMES, features.T, strict=False))
        column["phrases"][:], column["words"][:] = 1, lengths
        column["letters"] += letters / LETTERS_IN_A_WORD
        column["target_given_source"] += prior
        column["source_given_target"] += prior
        column["respelled"][:] = [option.origin == "respelled" for option in options]
        column["copied"][:], column["unlike"][:] = (parts.lengths == 0) & (prior != 0), unlike
        column["borrowed"][:], column["compound"][:] = parts.lengths > 0, parts.lengths > 1

        matches = np.array([(start, 1, n) for n, start in enumerate(positions.tolist())], MATCH)
        starts, target = starts_of([*map(len, groups)]), Sentences(words, starts_of(lengths))
        return Options(matches, starts, target, links, quantize(features))
