"""The decoder's features. Each name below is a file here, whose `FEATURE` describes it.

A model has the features that it has weights for, so adding one changes no saved model.
"""

from importlib import import_module
from typing import Any

from smt.decode.feature import OptionFeature, StatefulFeature
from smt.decode.features import distortion, orientation


def _features(*files: str) -> list[Any]:
    return [import_module(f"{__name__}.{file}").FEATURE for file in files]


OPTION_FEATURES: list[OptionFeature] = _features(
    "translation",
    "length",
    "unlinked",
    "unknown_words",
    "examples",
)
STATEFUL_FEATURES: list[StatefulFeature] = _features(
    "word_model",
    "class_model",
    "context",
)

# The search sums the columns before the orientations, and picks among those at each step.
OPTION_FEATURES.append(orientation.FEATURE)

UNTUNED = {
    **{name: weight for feature in OPTION_FEATURES for name, weight in feature.weights.items()},
    **{feature.name: feature.weight for feature in STATEFUL_FEATURES},
    "distortion": distortion.WEIGHT,
}

# Kernels take weights and values as vectors in this order.
NAMES = list(UNTUNED)
AFTER_PREVIOUS = NAMES.index(orientation.AFTER_PREVIOUS[0])
BEFORE_NEXT = NAMES.index(orientation.BEFORE_NEXT[0])
FIRST_STATEFUL = NAMES.index(STATEFUL_FEATURES[0].name)
DISTORTION = NAMES.index("distortion")
