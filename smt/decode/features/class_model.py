"""An n-gram model of word classes."""

from smt.core.arrays import Sentences
from smt.decode.feature import Evidence, StatefulFeature
from smt.decode.features.word_model import NgramModel, extend
from smt.lm.automaton import build
from smt.lm.classes import word_classes
from smt.lm.kneser_ney import estimate


def _learn(evidence: Evidence) -> NgramModel:
    text = evidence.target_text
    word_class = word_classes(text, evidence.target_words)
    as_classes = Sentences(word_class[text.ids], text.starts)
    levels = estimate(as_classes, int(word_class.max()) + 1, evidence.order + 2, 4)
    return NgramModel.of(build(levels), word_class)


FEATURE = StatefulFeature("class_model", 0.1, NgramModel, _learn, extend)
