"""Fluency: the log probability of the translation under an n-gram model of the target language."""

from typing import Any, NamedTuple, Self

import numpy as np

from smt.core.arrays import F64, I32, Sentences, int64
from smt.core.jit import inline
from smt.core.store import Contents, Stored
from smt.decode.feature import Evidence, StatefulFeature
from smt.decode.options import Options, token_at
from smt.lm.automaton import ARC, STATE, Automaton, advance, build, marker, score_rows
from smt.lm.kneser_ney import estimate
from smt.lm.ngrams import END

# A word is about this much likelier, in nats, in a fitting context than out of any.
_CONTEXT_GAIN = 0.6


class NgramModel(NamedTuple):
    automaton: Automaton
    tokens: I32
    """Each target word's id in the automaton. One more serves every word from outside."""

    @classmethod
    def of(cls, automaton: Automaton, ids: I32) -> Self:
        """A negative id is that of a word which the automaton lacks."""
        tokens = np.append(ids, -1).astype(np.int32)
        tokens[tokens < 0] = automaton.words
        return cls(automaton, tokens)

    @classmethod
    def blank(cls) -> Self:
        automaton = Automaton(np.empty(0, ARC), np.empty(0, STATE), np.empty(0, np.int64))
        return cls(automaton, np.empty(0, np.int32))

    @property
    def start_state(self) -> int:
        return self.automaton.start_state

    def for_source(self, source: Sentences) -> Self:
        return self

    def estimates(self, phrases: Sentences) -> F64:
        tokens = Sentences(self.tokens.take(phrases.ids, mode="clip"), phrases.starts)
        return score_rows(self.automaton, tokens, False) + _CONTEXT_GAIN * phrases.lengths

    def contents(self) -> Contents:
        return {"automaton": self.automaton.contents(), "tokens": self.tokens}

    @classmethod
    def restore(cls, stored: Stored, target_words: int) -> Self:
        automaton = Automaton.restore(stored.part("automaton"))
        ids = range(automaton.words + 1)
        return cls(automaton, stored.array("tokens", np.int32, (target_words + 1,), ids))


def _learn(evidence: Evidence) -> NgramModel:
    levels = estimate(evidence.target_text, evidence.target_words, evidence.order)
    return NgramModel.of(build(levels), np.arange(evidence.target_words, dtype=np.int32))


@inline
def extend(
    model: NgramModel, state: int, options: Options, new: Any, is_complete: bool
) -> tuple[float, int]:
    total, starts = 0.0, options.target.starts
    for position in range(starts[np.uint64(new.option)], starts[np.uint64(new.option + 1)]):
        score, state = advance(model.automaton, state, token_at(options, position, model.tokens))
        total += score
    if is_complete:
        total += advance(model.automaton, state, marker(model.automaton, END))[0]
    return total, int64(state)


FEATURE = StatefulFeature("word_model", 0.27, NgramModel, _learn, extend)
