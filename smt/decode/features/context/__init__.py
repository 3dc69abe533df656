"""How well each target word suits its context in both languages, by a small neural model."""

from smt.decode.feature import StatefulFeature
from smt.decode.features.context.model import ContextModel, extend
from smt.decode.features.context.training import learn

FEATURE = StatefulFeature("context_model", 0.15, ContextModel, learn, extend)
