import numpy as np
import pytest

from smt.core.regression import logistic_regression, sigmoid


@pytest.mark.parametrize("prior", [0.0, 8.0, -8.0])
def test_it_finds_the_weights_that_made_the_labels_from_any_prior(prior):
    random, weights = np.random.default_rng(0), np.array([0.5, -2.0, 1.0])
    features = random.normal(size=(3, 20_000))
    labels = 1.0 * (random.random(20_000) < sigmoid(weights @ features))
    found = logistic_regression(features, labels, np.ones(20_000), np.ones(3), np.full(3, prior))
    assert found == pytest.approx(weights, abs=0.1)


def test_with_no_examples_the_prior_stands():
    prior, nothing = np.array([1.0, 2.0]), np.empty(0)
    assert (
        logistic_regression(np.empty((2, 0)), nothing, nothing, np.ones(2), prior) == prior
    ).all()
