"""An n-gram model of word classes, which translators of format 1 have.

Training learns none, because it gains nothing on the dev sets beside the context model.
"""

from smt.decode.feature import StatefulFeature
from smt.decode.features.word_model import NgramModel, extend

FEATURE = StatefulFeature("class_model", 0.0, NgramModel, None, extend)
