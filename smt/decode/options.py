"""Translation options as the search reads them: best first for each source phrase."""

from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, I8, I16, I64, Sentences, int64
from smt.core.jit import inline, kernel
from smt.decode.models import CLASS, WORD, Models
from smt.decode.weights import CLASS_MODEL, WORD_MODEL
from smt.lm.automaton import advance
from smt.phrases.table import AFTER_PREVIOUS, FEATURE_UNIT

RANKED = np.dtype([("option", "i4"), ("score", "f4"), ("estimate", "f4")], align=True)
"""An option's own weighted features, and those plus a guess at what its context will add."""

# A word is about this much likelier, in nats, in a fitting context than out of any.
_CONTEXT_GAIN = 0.6


class Options(NamedTuple):
    option_starts: I64
    """Where the options of each source phrase start."""
    target: Sentences
    """Ids past the vocabulary stand for words from outside it."""
    links: I8
    features: I16
    ranked: Any = None
    """RANKED records, in order of estimate within each source phrase."""

    def ranked_by(self, weights: F32, models: Models) -> "Options":
        options = self._replace(ranked=np.empty(len(self.features), RANKED))
        _rank(options, weights, models)
        return options


@inline
def token_row(options: Options, position: int, models: Models) -> np.uint64:
    """The row of `models.tokens` for the target word at that position."""
    return np.uint64(min(options.target.ids[np.uint64(position)], len(models.tokens) - 1))


@inline
def weighted(options: Options, option: int, feature: int, weights: F32) -> float:
    column = np.uint64(feature)
    return weights[column] * options.features[np.uint64(option), column] * FEATURE_UNIT


@inline
def _out_of_context(options: Options, option: int, weights: F32, models: Models) -> float:
    total, word_state, class_state = 0.0, int64(0), int64(0)
    for position in range(options.target.starts[option], options.target.starts[option + 1]):
        row = token_row(options, position, models)
        by_word, word_state = advance(models.words, word_state, models.tokens[row, WORD])
        by_class, class_state = advance(models.classes, class_state, models.tokens[row, CLASS])
        total += weights[WORD_MODEL] * (by_word + _CONTEXT_GAIN)
        total += weights[CLASS_MODEL] * (by_class + _CONTEXT_GAIN)
    return total


@kernel
def _rank(options: Options, weights: F32, models: Models) -> None:
    starts, ranked = options.option_starts, options.ranked
    for phrase in range(len(starts) - 1):
        for option in range(starts[phrase], starts[phrase + 1]):
            score = 0.0
            for feature in range(AFTER_PREVIOUS):
                score += weighted(options, option, feature, weights)
            estimate = score + _out_of_context(options, option, weights, models)
            place = option
            while place > starts[phrase] and ranked[place - 1].estimate < estimate:
                ranked[place] = ranked[place - 1]
                place -= 1
            new = ranked[place]
            new.option, new.score, new.estimate = option, score, estimate
