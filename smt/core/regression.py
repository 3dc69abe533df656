"""Logistic regression by Newton's method, with a Gaussian prior on the weights."""

import numpy as np

from smt.core.arrays import F64

_MOST_STEPS, _LONGEST_STEP, _SHORTEST_STEP = 50, 3.0, 1e-4
"""A step's length is the root mean square of its change to the log odds."""
_SUREST = 50.0


def sigmoid(log_odds: F64) -> F64:
    return 1 / (1 + np.exp(np.minimum(-log_odds, _SUREST)))


def logistic_regression(features: F64, labels: F64, importance: F64, ridge: F64, prior: F64) -> F64:
    """`features` is [feature, example]. Each weight is drawn to its `prior` by its `ridge`."""
    weights = prior.copy()
    for _ in range(_MOST_STEPS if len(labels) else 0):
        guess = sigmoid(weights @ features)
        slope = features @ (importance * (guess - labels)) + ridge * (weights - prior)
        curvature = (features * importance * guess * (1 - guess)) @ features.T + np.diag(ridge)
        step = np.linalg.solve(curvature, slope)
        length = np.sqrt(np.mean((step @ features) ** 2))
        weights -= step / max(length / _LONGEST_STEP, 1)  # far from the optimum, it overshoots
        if length < _SHORTEST_STEP:
            break
    return weights
