"""Confidence and completion on the reference corpora, as their benchmarks measure them."""

import pytest

from bench import completion, confidence
from bench.models import model_and_pairs

pytestmark = pytest.mark.accuracy


@pytest.fixture(scope="module")
def multi30k(shared_data):
    return model_and_pairs(shared_data, "multi30k")


def test_the_next_word(multi30k):
    model, pairs = multi30k
    found = completion.measure(
        lambda *typed: model.complete(*typed).text, pairs[: completion.SENTENCES]
    )
    assert found.right >= 0.6  # other processors tune to other weights


def test_confidence_ranks_and_is_calibrated(multi30k, shared_data):
    for trial in multi30k, model_and_pairs(shared_data, "catalogues-de", hold_out_dev=False):
        words = confidence.of_words(*confidence.judged(*trial))
        assert confidence.auc(*words) >= 0.8
        assert confidence.calibration_error(*words) <= 0.05
