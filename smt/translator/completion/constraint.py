"""Typed words as the search takes them: what may stand at each place, and at what cost.

The costs are scores, chosen for the most next words right on the dev sets of four corpora.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import islice
from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, Sentences
from smt.decode.features import NAMES
from smt.decode.options import Batch, Options, Prefix
from smt.decode.prefix import with_prefix
from smt.phrases.bitext import UNLINKED
from smt.phrases.table import FEATURE_UNIT
from smt.text.characters import has_digit
from smt.text.codes import CLASS_TOKEN
from smt.text.segment.segmentation import STEM_LETTERS, is_prefix, is_suffix, letters_of
from smt.translator.completion.typed import Typed, TypedToken, is_read_whole
from smt.translator.engine import Engine
from smt.translator.glossary import Glossary
from smt.translator.language import OpenVocabulary
from smt.translator.word import CODES, Role, Word

_ANY_SOURCE, _LIKELY_SOURCE, _PASSED_OVER = -3.0, -1.7, -2.7
_NO_SOURCE, _USUALLY_WITHOUT = -3.7, 3.5
"""A strange word most likely stands for a source word. `is` or `of` may well stand for none."""
_BONUS_WITHHELD = 0.7
_COPY_REPLACED = -10.0
_OTHER_ENDINGS = 8
"""How many words from outside the sentence's options may finish a word."""
_INSIDE_WORDS = tuple("-‐'")


class Constrained(NamedTuple):
    batch: Batch
    vocabulary: OpenVocabulary
    token_of: list[int]
    """The typed token that each place of the prefix belongs to."""


class Prepared:
    """A sentence's options, which serve for every prefix."""

    def __init__(self, engine: Engine, words: Sequence[Word], glossary: Glossary) -> None:
        self.words, self._target, self._table = words, engine.target, engine.decoder.table
        self._vocabulary = OpenVocabulary(engine.target.vocabulary)
        self._batch, self.word_options = engine.prepare([words], glossary, self._vocabulary)
        options = Options.join(self._batch.tables)
        self._codes = {word.text: word.folded for word in words if is_read_whole(word)}
        self._numbers = [i for i, word in enumerate(words) if word.role == Role.VERBATIM]
        self._copies = self._numbers + [i for i, word in enumerate(words) if word.role in CODES]

        self._bonus = np.maximum(_greatest_bonus(options, len(words)) - _BONUS_WITHHELD, 0)

        offered = self._vocabulary.words(options.target.ids.tolist())
        self._offered = [word for word in dict.fromkeys(offered) if word != CLASS_TOKEN]
        self._sources_of_stem: dict[str, list[int]] = defaultdict(list)
        bounds = options.target.starts[options.starts].tolist()
        for i, _, phrase in options.matches[options.matches["length"] == 1].tolist():
            own = [words[i].folded, *offered[bounds[phrase] : bounds[phrase + 1]]]
            for stem in {word[:STEM_LETTERS] for word in own if len(word) >= STEM_LETTERS}:
                self._sources_of_stem[stem].append(i)

    def joined_at_hyphen(self, typed: Typed) -> Typed:
        """`t-` is two tokens, unless it starts a word such as `t-shirt`."""
        if not (typed.is_open and typed.tokens[1:] and typed.tokens[-1].word in _INSIDE_WORDS):
            return typed
        *tokens, stem, mark = typed.tokens
        word, span = stem.word + mark.word, (stem.span[0], mark.span[1])
        if stem.is_code or stem.span[1] < mark.span[0] or not self._endings(word):
            return typed
        return typed._replace(tokens=[*tokens, TypedToken(word, stem.text + mark.text, span)])

    def constrained(self, typed: Typed) -> Constrained:
        last = len(typed.tokens) - 1
        by_token = [
            self._unfinished(token.word) if n == last and typed.is_open else self._finished(token)
            for n, token in enumerate(typed.tokens)
        ]
        places = [place for own in by_token for place in own]
        vocabulary = copy(self._vocabulary)
        vocabulary.new = dict(vocabulary.new)
        ids = Sentences.of(map(vocabulary.ids, places))

        affinity = np.full((len(places), len(self.words) + 1), _ANY_SOURCE, np.float32)
        affinity[:, self._copies] = _COPY_REPLACED
        for j, words in enumerate(places):
            if has_digit(words[0]):  # a number may be written in the target language's way
                affinity[j, self._numbers] = _LIKELY_SOURCE
            for i in self._sources_of_stem.get(words[0][:STEM_LETTERS], ()):
                affinity[j, i] = _LIKELY_SOURCE
        unlinked = self._table.unlinked_shares.take(ids.ids[ids.starts[:-1]], mode="clip")
        affinity[:, UNLINKED] = _NO_SOURCE + _USUALLY_WITHOUT * unlinked
        affinity[:, :UNLINKED] += self._bonus
        passing_over = self._bonus + np.float32(_PASSED_OVER)

        letters = [len(letters_of(word)) for place in places for word in place]
        batch = with_prefix(self._batch, Prefix(ids, affinity, passing_over), letters)
        return Constrained(batch, vocabulary, [n for n, own in enumerate(by_token) for _ in own])

    def _finished(self, token: TypedToken) -> list[list[str]]:
        """For each place that the token takes, the words that may stand there."""
        if token.is_code:
            return [[self._codes.get(token.text, token.word)]]
        return [[piece] for piece in self._pieces(token.word)]

    def _unfinished(self, word: str) -> list[list[str]]:
        """Whole morphs come off its front until what is left can start one that is offered."""
        places: list[list[str]] = []
        rest, segmentation = word, self._target.segmentation
        while segmentation:
            fitting = [
                piece
                for piece in self._offered
                if (segmentation.joins(places[-1][0], piece) if places else not is_suffix(piece))
            ]
            if endings := [piece for piece in fitting if letters_of(piece).startswith(rest)]:
                return [*places, endings] if places else [self._endings(word)]
            starts = [piece for piece in fitting if rest.startswith(letters_of(piece))]
            if not starts:
                break
            piece = max(starts, key=lambda piece: (len(letters_of(piece)), is_prefix(piece)))
            places, rest = [*places, [piece]], rest[len(letters_of(piece)) :]
        if endings := self._endings(word):
            return [endings]
        return [[piece] for piece in self._pieces(word)]

    def _endings(self, start: str) -> list[str]:
        """Words that start so: the sentence's own, and the language's commonest."""
        endings = [word for word in self._offered if word.startswith(start)]
        if start in self._target.vocabulary:
            endings.append(start)
        if start[0].isalpha():
            endings += islice(_starting(self._target.vocabulary.listed, start), _OTHER_ENDINGS)
        return list(dict.fromkeys(endings))

    def _pieces(self, word: str) -> list[str]:
        segmentation, known = self._target.segmentation, self._target.vocabulary.index
        return [form for form, _ in segmentation.segment(word, known)] if segmentation else [word]


def _greatest_bonus(options: Options, words: int) -> F32:
    """What each source word can earn from a learned pair.

    Typed words earn most of that too, or else it would pay to translate it again after them.
    """
    bonus, greatest = options.features[:, NAMES.index("examples")], np.zeros(words, np.float32)
    for start, length, phrase in options.matches.tolist() if bonus.any() else ():
        best = bonus[options.starts[phrase] : options.starts[phrase + 1]].max() * FEATURE_UNIT
        own = greatest[start : start + length]
        np.maximum(own, best / length, out=own)
    return greatest


def _starting(listed: str, start: str) -> Iterator[str]:
    end = 0
    while (at := listed.find(f"\n{start}", end)) >= 0:
        end = listed.index("\n", at + 1)
        yield listed[at + 1 : end]
