"""Minimum-risk training over n-best lists (Smith and Eisner 2006).

Each list is a distribution, p(e) ~ exp(weights . features(e)), and the metric is applied to the
expected statistics. That is smooth in the weights, so it is climbed by its gradient and cannot
chase one lucky sentence. A pull towards the untuned weights counts for more when sentences are few.
"""

from typing import NamedTuple

import numpy as np

from smt.arrays import F32, F64, I64
from smt.jit import kernel
from smt.tune.metric import merit

_FLOOR = 0.1
_SHARP = 3.0
_PRIOR = 300.0
_TRUST = 1.0
_RATE = 0.04
_STEPS = 40
_NEGLIGIBLE = -12.0


class Lists(NamedTuple):
    starts: I64
    features: F32
    statistics: F32


def improve(lists: Lists, reference_totals: F64, weights: F32, prior: F32) -> F32:
    """Better weights, which spread the lists' scores as widely as `prior` does."""
    sizes = np.diff(lists.starts)
    means = np.add.reduceat(lists.features, lists.starts[:-1]) / sizes[:, None].astype(np.float32)
    centred = (lists.features - np.repeat(means, sizes, axis=0)).astype(np.float64)[::5]
    covariance = np.einsum("ni,nj->ij", centred, centred) / len(centred)
    scale = np.sqrt(np.diag(covariance)) + _FLOOR
    sentences = len(sizes)

    def spread(w: F64) -> float:
        return float(np.sqrt(w @ covariance @ w)) + 1e-9

    sharp = _SHARP
    w, width = weights.astype(np.float64), spread(weights.astype(np.float64))
    momentum, power = np.zeros_like(w), 0.0
    for step in range(1, _STEPS + 1):
        gradient = sharp * _gradient(lists, reference_totals, sharp * w) / scale
        gradient -= _PRIOR / sentences * (w - prior) * scale
        gradient -= _TRUST * (w - weights) * scale
        momentum = 0.8 * momentum + 0.2 * gradient
        power = 0.9 * power + 0.1 * gradient**2
        rate = _RATE * (1 - step / (_STEPS + 1))
        w += rate * momentum / (1 - 0.8**step) / (np.sqrt(power / (1 - 0.9**step)) + 1e-6) / scale
        w *= width / spread(w)
    return w.astype(np.float32)


def _gradient(lists: Lists, reference_totals: F64, weights: F64) -> F64:
    probabilities = np.empty(len(lists.features), np.float32)
    expected = np.zeros(lists.statistics.shape[1])
    _expect(lists, weights.astype(np.float32), probabilities, expected)
    nudged = merit(expected + 0.01 * np.eye(len(expected)), reference_totals)
    slopes = (nudged - merit(expected, reference_totals)) / 0.01
    gradient = np.zeros(len(weights))
    _covary(lists, probabilities, slopes, gradient)
    return gradient


@kernel
def _expect(lists: Lists, weights: F32, probabilities: F32, expected: F64) -> None:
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
def _covary(lists: Lists, probabilities: F32, slopes: F64, gradient: F64) -> None:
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
