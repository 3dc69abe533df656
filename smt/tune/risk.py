"""Minimum-risk training over n-best lists (Smith and Eisner 2006).

Each list is a distribution, p(e) ~ exp(weights . features(e)), and the metric is applied to the
expected statistics. That is smooth in the weights, so it is climbed by its gradient and cannot
chase one lucky sentence. A pull towards the untuned weights counts for more when sentences are few.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, F64, I64
from smt.core.jit import kernel
from smt.decode.features import NAMES
from smt.tune.metric import merit

_SHARPNESS = 6.0  # scores are multiplied by this to give the lists' distributions
_PRIOR_SENTENCES = 60.0
_LEAST_SPREAD, _DAMPING = 0.1, 0.1
_LENGTH_STIFFNESS = 30.0  # a list shows only a small part of how length responds to the weights
_STEPS, _RATE = 15, 0.2
_NEGLIGIBLE = -12.0
_LETTERS = NAMES.index("letters")


class NbestLists(NamedTuple):
    starts: I64
    features: F32
    statistics: F32


def improve(
    lists: NbestLists, reference_totals: F64, weights: F32, prior: F32, radius: float
) -> F32:
    """Better weights, by natural gradient. A typical score moves by at most `radius`.

    The lists say nothing of translations that much different weights would find.
    """
    covariance = _covariance(lists)
    variance = np.diag(covariance) + _LEAST_SPREAD**2
    distance = covariance + np.diag(_DAMPING * variance)
    by_length = covariance[_LETTERS] / np.sqrt(variance[_LETTERS])
    distance += _LENGTH_STIFFNESS * np.outer(by_length, by_length)
    start = weights.astype(np.float64)
    change, momentum = np.zeros((2, len(start)))
    along = variance * start
    for step in range(_STEPS):
        w = start + change
        gradient = _SHARPNESS * _gradient(lists, reference_totals, _SHARPNESS * w)
        gradient -= _PRIOR_SENTENCES / (len(lists.starts) - 1) * variance * (w - prior)
        natural, scaling = np.linalg.solve(distance, np.column_stack([gradient, along])).T
        natural -= scaling * (along @ natural) / (along @ scaling)  # mere scaling changes nothing
        momentum = 0.5 * momentum + natural / (np.sqrt(natural @ distance @ natural) + 1e-12)
        change += _RATE * radius * (1 - step / _STEPS) * momentum
        change /= max(1.0, float(np.sqrt(change @ distance @ change)) / radius)
    w = start + change
    return (w * np.sqrt(variance @ prior**2 / (variance @ w**2))).astype(np.float32)


def _covariance(lists: NbestLists) -> F64:
    """Of the features within a list."""
    sizes = np.diff(lists.starts)
    means = np.add.reduceat(lists.features, lists.starts[:-1]) / sizes[:, None]
    rows = np.arange(0, len(lists.features), 1 + len(lists.features) // 20_000)
    centred = lists.features[rows] - means[np.searchsorted(lists.starts, rows, side="right") - 1]
    return np.einsum("ni,nj->ij", centred, centred) / len(rows)


def _gradient(lists: NbestLists, reference_totals: F64, weights: F64) -> F64:
    probabilities = np.empty(len(lists.features), np.float32)
    expected = np.zeros(lists.statistics.shape[1])
    _expect(lists, weights.astype(np.float32), probabilities, expected)
    nudged = merit(expected + 0.01 * np.eye(len(expected)), reference_totals)
    slopes = (nudged - merit(expected, reference_totals)) / 0.01
    gradient = np.zeros(len(weights))
    _covary(lists, probabilities, slopes, gradient)
    return gradient


@kernel
def _expect(lists: NbestLists, weights: F32, probabilities: F32, expected: F64) -> None:
    for sentence in range(len(lists.starts) - 1):
        rows = range(lists.starts[sentence], lists.starts[sentence + 1])
        best, total = -np.inf, 0.0
        for n in rows:
            score = np.float32(0)
            for feature in range(len(weights)):
                score += weights[feature] * lists.features[n, feature]
            probabilities[n], best = score, max(best, np.float64(score))
        for n in rows:
            log = probabilities[n] - best
            probabilities[n] = np.exp(log) if log > _NEGLIGIBLE else 0
            total += probabilities[n]
        for n in rows:
            probabilities[n] /= total
            if probabilities[n] > 0:
                for k in range(len(expected)):
                    expected[k] += probabilities[n] * lists.statistics[n, k]


@kernel
def _covary(lists: NbestLists, probabilities: F32, slopes: F64, gradient: F64) -> None:
    """Add each list's covariance of the features with the gain, `slopes . statistics`."""
    gains = np.empty(len(probabilities), np.float64)
    for sentence in range(len(lists.starts) - 1):
        rows = range(lists.starts[sentence], lists.starts[sentence + 1])
        mean = 0.0
        for n in rows:
            gain = 0.0
            if probabilities[n] > 0:
                for k in range(len(slopes)):
                    gain += slopes[k] * lists.statistics[n, k]
            gains[n], mean = gain, mean + probabilities[n] * gain
        for n in rows:
            if probabilities[n] > 0:
                for feature in range(len(gradient)):
                    share = probabilities[n] * (gains[n] - mean)
                    gradient[feature] += share * lists.features[n, feature]
