"""Translation options as the search reads them: best first, with the tokens each model sees."""

from typing import Any, NamedTuple

import numpy as np

from smt.arrays import F32, I8, I16, I32, I64, Sentences
from smt.decode.models import Judges, Models, word_pair_keys
from smt.decode.weights import WORD_MODEL
from smt.jit import kernel
from smt.lm.automaton import score_rows
from smt.numbering import Numbering
from smt.phrases.table import AFTER_PREVIOUS, BEFORE_NEXT, FEATURE_UNIT, PhraseTable

_REST, _MONO = 1.0, 0.5
RANKED = np.dtype([("option", "i4"), ("score", "f4"), ("estimate", "f4")], align=True)
"""An option's own weighted features, and those plus a guess at what its context will add."""


class Extra(NamedTuple):
    """Options that were made for one input, for the words that the phrase table lacks."""

    option_starts: I64
    target: Sentences
    links: I8
    features: I16
    source_words: I32
    """For each target word, the known source word whose translation it is, or UNLINKED."""


class Options(NamedTuple):
    starts: I64
    """Where the options of each source phrase start."""
    features: I16
    words: I32
    """The options' target words, end to end."""
    units: Sentences
    """The same words, as rows of `tokens`."""
    tokens: I32
    """[unit, 3]: its id in each of the Models."""
    ranked: Any
    """RANKED records, in order of estimate within each source phrase."""

    @classmethod
    def of(cls, table: "PhraseTable | Extra", source_words: I32, judges: Judges) -> "Options":
        """Options that have yet to be ranked. Each target word has its linked source word."""
        words = table.target.ids
        units, firsts = Numbering().add(word_pair_keys(source_words, words))
        tokens = judges.tokens(source_words[firsts], words[firsts])
        rows = Sentences(units, table.target.starts)
        return cls(table.option_starts, table.features, words, rows, tokens, np.empty(0, RANKED))

    def context_free_scores(self, models: Models) -> F32:
        """[option, 3]: what each model gives the option's words when it knows no history."""
        streams = (Sentences(column[self.units.ids], self.units.starts) for column in self.tokens.T)
        scores = [score_rows(lm, rows, False) for lm, rows in zip(models, streams, strict=True)]
        return np.column_stack(scores).astype(np.float32)

    def ranked_by(self, weights: F32, context_free: F32) -> "Options":
        ranked = np.empty(len(self.features), RANKED)
        _rank(self.starts, self.features, context_free, weights, ranked, _REST, _MONO)
        return self._replace(ranked=ranked)


@kernel
def _rank(
    starts: I64,
    features: I16,
    context_free: F32,
    weights: F32,
    ranked: Any,
    rest: float,
    mono: float,
) -> None:
    for phrase in range(len(starts) - 1):
        for option in range(starts[phrase], starts[phrase + 1]):
            score = 0.0
            for feature in range(AFTER_PREVIOUS):
                score += weights[feature] * features[option, feature] * FEATURE_UNIT
            estimate = score
            for monotone in (AFTER_PREVIOUS, BEFORE_NEXT):
                estimate += weights[monotone] * features[option, monotone] * FEATURE_UNIT * mono
            for model in range(context_free.shape[1]):
                estimate += weights[WORD_MODEL + model] * context_free[option, model] * rest
            place = option
            while place > starts[phrase] and ranked[place - 1].estimate < estimate:
                ranked[place] = ranked[place - 1]
                place -= 1
            new = ranked[place]
            new.option, new.score, new.estimate = option, score, estimate
