import random

import numpy as np
import pytest

from bench.score import read_pairs, spoil
from smt.align import Aligner
from smt.core.errors import InputError
from smt.score import score


@pytest.fixture(scope="module")
def noisy():
    chance = random.Random(0)
    rows = [[int(300 ** chance.random()) for _ in range(chance.randint(6, 14))] for _ in range(900)]
    pairs = [(" ".join(f"s{w}" for w in row), " ".join(f"{w}t" for w in row)) for row in rows]
    return spoil(pairs, ["swapped", "copied", "halved"])


def test_each_kind_of_damage_is_caught(noisy):
    pairs, labels = noisy
    scores = score(pairs)
    for label in ("good", "swapped", "copied", "halved"):
        assert np.mean((scores[labels == label] >= 0.5) == (label == "good")) > 0.95, label
    assert (scores == score(pairs, threads=3)).all()


def test_with_a_model_neighbours_do_not_matter(noisy):
    pairs, _ = noisy
    model = Aligner.train(pairs)
    scores = score(pairs, model=model)
    assert (scores == score(pairs)).all()
    assert (score(pairs[40:3:-1], model=model) == scores[40:3:-1]).all()
    assert score(pairs[7:8], model=model) == scores[7]


def test_odd_pairs_get_finite_scores(noisy):
    odd = [("", ""), ("s1", ""), ("s1 " * 300, "1t"), ("s1 " * 250, "1t"), ("語", "?")]
    scores = score([*odd, *noisy[0]])
    assert scores[:3].tolist() == [0, 0, 0]
    assert ((scores >= 0) & (scores <= 1)).all()


@pytest.mark.parametrize("pattern", ["w{}", "{}x"])
def test_a_word_list_has_nothing_to_halve(pattern):
    scores = score([(f"w{n}", pattern.format(n)) for n in range(30)])
    assert ((scores >= 0) & (scores <= 1)).all()


def test_too_few_pairs_are_refused():
    with pytest.raises(InputError, match="at least 10 different"):
        score([("a", "x")] * 20)


@pytest.mark.accuracy
@pytest.mark.parametrize("corpus", [("multi30k-raw", "de", "en"), ("tatoeba", "en", "es")])
def test_swapped_sentences_are_found(shared_data, corpus):
    pairs, labels = spoil(read_pairs(shared_data, *corpus), ["swapped"])
    assert np.mean((score(pairs) >= 0.5) == (labels == "good")) >= 0.97
