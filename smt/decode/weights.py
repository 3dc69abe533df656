"""The log-linear model: a translation's score is the weighted sum of these features."""

import numpy as np

from smt.core.arrays import F32
from smt.phrases.table import FEATURES, Feature

# After an option's own features come those that depend on what stands before it.
WORD_MODEL, CLASS_MODEL, CONTEXT_MODEL, DISTORTION = range(FEATURES, FEATURES + 4)
WEIGHTS = DISTORTION + 1

_ORIENTATIONS = ("monotone", "swap", "jump_forward", "jump_back")
NAMES = (
    *(feature.name.lower() for feature in Feature),
    *(f"{side}_{name}" for side in ("previous", "next") for name in _ORIENTATIONS),
    *("word_model", "class_model", "context_model", "distortion"),
)

_UNTUNED = {
    "target_given_source": 0.26,
    "source_given_target": 0.16,
    "lexical_target": 0.06,
    "lexical_source": 0.04,
    "rare": -0.7,
    "phrases": 0.1,
    "words": 0.4,
    "letters": 0.4,
    "inserted": 0.0,
    "dropped": -0.2,
    "copied": 0.4,
    "borrowed": 0.1,
    "unlike": -3.0,
    "compound": 1.0,
    "stretch": -0.3,
    "word_model": 0.2,
    "class_model": 0.1,
    "context_model": 0.15,
    "distortion": 0.04,
}
_UNTUNED_ORIENTATION = 0.15


def untuned_weights() -> F32:
    return np.array([_UNTUNED.get(name, _UNTUNED_ORIENTATION) for name in NAMES], np.float32)
