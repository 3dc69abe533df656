"""Weights and features as the search takes them: ranked options, and one step for every model."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, F64, I64, Bools
from smt.core.jit import inline, kernel
from smt.decode.features import AFTER_PREVIOUS, BEFORE_NEXT, FIRST_STATEFUL, STATEFUL_FEATURES
from smt.decode.options import Options
from smt.phrases.extract import ORIENTATIONS
from smt.phrases.table import FEATURE_UNIT

RANKED = np.dtype(
    [
        ("option", "i4"),
        ("score", "f4"),  # its own weighted features
        ("estimate", "f4"),  # those, and a guess at the stateful ones
        ("after_previous", "f4", ORIENTATIONS),
        ("before_next", "f4", ORIENTATIONS),
    ]
)


class Scorer(NamedTuple):
    options: Options
    ranked: Any
    """RANKED records, with each source phrase's options in order of estimate."""
    weights: F32
    models: tuple[Any, ...]
    """This and the next two have an item for each of the STATEFUL_FEATURES."""
    is_on: Bools
    start_states: I64


@kernel
def rank(options: Options, weights: F32, estimates: F64, ranked: Any) -> None:
    """`estimates` has the weighted guesses of the stateful features, for each option."""
    for phrase in range(len(options.starts) - 1):
        for option in range(options.starts[phrase], options.starts[phrase + 1]):
            score = 0.0
            for feature in range(AFTER_PREVIOUS):
                score += _weighted(options, option, feature, weights)
            estimate, place = score + estimates[option], option
            while place > options.starts[phrase] and ranked[place - 1].estimate < estimate:
                ranked[place] = ranked[place - 1]
                place -= 1
            new = ranked[place]
            new.option, new.score, new.estimate = option, score, estimate
            for way in range(ORIENTATIONS):
                new.after_previous[way] = _weighted(options, option, AFTER_PREVIOUS + way, weights)
                new.before_next[way] = _weighted(options, option, BEFORE_NEXT + way, weights)


@inline
def _weighted(options: Options, option: int, feature: int, weights: F32) -> float:
    column = np.uint64(feature)
    return weights[column] * options.features[np.uint64(option), column] * FEATURE_UNIT


def _stateful_from(n: int) -> Callable[[Scorer, Any, Any, bool], float]:
    """A loop over the features from the nth, written out, because numba has none over functions."""
    if n == len(STATEFUL_FEATURES):
        return inline(lambda scorer, last, new, is_complete: 0.0)
    extend, later = STATEFUL_FEATURES[n].extend, _stateful_from(n + 1)

    @inline
    def extend_all(scorer: Scorer, last: Any, new: Any, is_complete: bool) -> float:
        value, state = 0.0, last.states[n]
        if scorer.is_on[n]:
            value, state = extend(scorer.models[n], state, scorer.options, new, is_complete)
        new.values[n], new.states[n] = value, state
        return scorer.weights[FIRST_STATEFUL + n] * value + later(scorer, last, new, is_complete)

    return extend_all


extend_stateful = _stateful_from(0)
"""Takes each stateful feature from `last` through the option of `new`, and gives their score."""
