"""The three models that judge each target word by what stands before it.

N-grams of words give fluency. N-grams of word classes see further back, and still work where the
words are rare. The context model looks at the source sentence too.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import I32, Sentences
from smt.core.report import progress
from smt.core.store import Contents, Stored
from smt.core.workers import Workers
from smt.decode.context import UNKNOWN_ROW, Context
from smt.decode.contrast import learn_context
from smt.lm import automaton
from smt.lm.automaton import Automaton
from smt.lm.classes import cluster
from smt.lm.kneser_ney import estimate
from smt.phrases.bitext import Bitext

WORD, CLASS, CONTEXT = range(3)
_FEW_CLASSES, _MANY_CLASSES, _TOKENS_FOR_MANY = 50, 100, 300_000
_CLASS_EXTRA_ORDERS, _CLASS_PRUNED_FROM = 2, 4


class Models(NamedTuple):
    words: Automaton
    classes: Automaton
    context: Context
    tokens: I32
    """[target word, 3]: its id in each model. One more row serves every word from outside."""

    @classmethod
    def of(cls, words: Automaton, classes: Automaton, context: Context, ids: list[I32]) -> "Models":
        tokens = np.vstack([np.column_stack(ids), [-1] * len(ids)]).astype(np.int32)
        models = cls(words, classes, context, tokens)
        np.copyto(tokens, models._unknown_tokens(), where=tokens < 0)
        return models

    def _unknown_tokens(self) -> list[int]:
        return [self.words.words, self.classes.words, len(self.context.target) + UNKNOWN_ROW]

    def contents(self) -> Contents:
        parts = {name: getattr(self, name)._asdict() for name in ("words", "classes", "context")}
        return parts | {"tokens": self.tokens}

    @classmethod
    def restore(cls, stored: Stored, target_words: int) -> "Models":
        models = cls(
            automaton.restore(stored.part("words")),
            automaton.restore(stored.part("classes")),
            Context.restore(stored.part("context")),
            stored.array("tokens", np.int32, (target_words + 1, 3)),
        )
        in_range = (models.tokens >= 0) & (models.tokens <= models._unknown_tokens())
        stored.require(in_range.all(), "tokens is out of range")
        return models


def learn_models(
    bitext: Bitext,
    text: Sentences,
    words: int,
    order: int,
    given: tuple[Automaton, I32] | None,
    threads: Workers,
) -> Models:
    """`text` is all the target text. `given` is a word model, and our words' ids in it."""
    classes = min(_FEW_CLASSES if len(text.ids) < _TOKENS_FOR_MANY else _MANY_CLASSES, words)
    word_class = cluster(text, words, classes)

    def of_words() -> tuple[Automaton, I32]:
        return given or (
            automaton.build(estimate(text, words, order)),
            np.arange(words, dtype="i4"),
        )

    def of_classes() -> tuple[Automaton, I32]:
        as_classes = Sentences(word_class[text.ids], text.starts)
        levels = estimate(as_classes, classes, order + _CLASS_EXTRA_ORDERS, _CLASS_PRUNED_FROM)
        return automaton.build(levels), word_class

    jobs = lambda: learn_context(bitext, word_class), of_words, of_classes
    learned = []
    with progress("Learning the target language", len(jobs)) as advance:
        for model in threads.map(lambda job: job(), jobs):
            learned.append(model)
            advance(1)
    (context, by_context), (word_model, by_word), (class_model, by_class) = learned
    return Models.of(word_model, class_model, context, [by_word, by_class, by_context])
