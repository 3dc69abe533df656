"""The three n-gram models that judge a translation, each reading one token for every target word.

Words give fluency. Classes see further back, and still work where the words are rare. Pairs of a
target word and its source word (Niehues et al. 2011) carry context across phrase boundaries.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from smt.arrays import I32, I64, Sentences
from smt.hashing import EMPTY, VALUE, is_sound
from smt.lm import automaton
from smt.lm.automaton import Automaton
from smt.lm.classes import cluster
from smt.lm.kneser_ney import estimate
from smt.numbering import Numbering, find_all, pair_keys
from smt.phrases.bitext import Bitext
from smt.store import Contents, Stored

_CLASSES = 100
_CLASS_EXTRA_ORDERS, _CLASS_PRUNED_FROM = 2, 4
_PAIR_ORDER, _PAIR_PRUNED_FROM = 4, 3


class Models(NamedTuple):
    words: Automaton
    classes: Automaton
    pairs: Automaton


def word_pair_keys(source_words: I32, target_words: I32) -> I64:
    return pair_keys(source_words + 1, target_words)  # UNLINKED becomes 0


def learn_classes(text: Sentences, words: int, order: int) -> tuple[Automaton, I32]:
    classes = min(_CLASSES, words)
    word_class = cluster(text, words, classes)
    as_classes = Sentences(word_class[text.ids], text.starts)
    return automaton.build(
        estimate(as_classes, classes, order + _CLASS_EXTRA_ORDERS, _CLASS_PRUNED_FROM)
    ), word_class


def learn_pairs(bitext: Bitext, order: int) -> tuple[Automaton, I64]:
    numbering = Numbering()
    ids, _ = numbering.add(word_pair_keys(bitext.partner_words, bitext.target.ids))
    as_pairs = Sentences(ids, bitext.target.starts)
    levels = estimate(as_pairs, numbering.size, min(order, _PAIR_ORDER), _PAIR_PRUNED_FROM)
    return automaton.build(levels), numbering.fitted()


@dataclass(frozen=True)
class Judges:
    """The models, and how a target word becomes a token of each."""

    models: Models
    word_token: I32
    """Not the word's own id only when the model came from an ARPA file."""
    word_class: I32
    pair_index: I64

    def tokens(self, source_words: I32, target_words: I32) -> I32:
        """[word, 3]. Target ids past the vocabulary stand for words from outside it."""
        tokens = np.full((len(target_words), len(self.models)), EMPTY, np.int32)
        known = target_words < len(self.word_class)
        tokens[known, 0] = self.word_token[target_words[known]]
        tokens[known, 1] = self.word_class[target_words[known]]
        tokens[:, 2] = find_all(self.pair_index, word_pair_keys(source_words, target_words))
        return np.where(tokens < 0, self.unknown_tokens, tokens)

    @property
    def unknown_tokens(self) -> I32:
        return np.array([model.words for model in self.models], np.int32)

    def contents(self) -> Contents:
        return {name: model._asdict() for name, model in self.models._asdict().items()} | {
            "word_token": self.word_token,
            "word_class": self.word_class,
            "pair_index": self.pair_index,
        }

    @classmethod
    def restore(cls, stored: Stored, words: int) -> Self:
        models = Models(*(automaton.restore(stored.part(name)) for name in Models._fields))
        index = stored.array("pair_index", np.int64, (None, 2))
        in_range = is_sound(index) and (index[:, VALUE].astype(np.int32) < models.pairs.words).all()
        stored.require(in_range, "the index of word pairs is unsound")
        return cls(
            models,
            stored.array("word_token", np.int32, (words,), range(EMPTY, models.words.words)),
            stored.array("word_class", np.int32, (words,), range(models.classes.words)),
            index,
        )
