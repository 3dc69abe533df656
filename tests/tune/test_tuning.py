from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF

from smt.core.arrays import Sentences
from smt.tune import metric, risk

SPELLINGS = ["a", "ab", "ba", "abc"]
LETTERS = Sentences.of([*map(ord, word)] for word in SPELLINGS)
ROWS = st.lists(st.integers(0, len(SPELLINGS) - 1), max_size=9)


def matches(row, reference, n):
    found, wanted = (
        Counter(zip(*(x[k:] for k in range(n)), strict=False)) for x in (row, reference)
    )
    return (found & wanted).total()


def spelt(row, separator=""):
    return separator.join(SPELLINGS[word] for word in row)


@given(st.lists(st.tuples(ROWS.filter(len), st.lists(ROWS, min_size=1)), min_size=1, max_size=3))
def test_matches_are_clipped_counts_of_word_and_letter_ngrams(lists):
    cases = [(n, reference, row) for n, (reference, rows) in enumerate(lists) for row in rows]
    sentence, _, rows = zip(*cases, strict=True)
    references = Sentences.of(reference for reference, _ in lists)
    found = metric.statistics(Sentences.of(rows), LETTERS, np.array(sentence, np.int32), references)
    assert found[:, :10].tolist() == [
        [matches(row, reference, n) for n in range(1, 5)]
        + [matches(spelt(row), spelt(reference), n) for n in range(1, 7)]
        for _, reference, row in cases
    ]


def test_the_merit_is_sacrebleus_bleu_plus_chrf_less_a_charge_for_length():
    random = np.random.default_rng(0)
    references = random.integers(0, 4, (200, 30))
    rows = [[*row[:10], *row[:9:-1], 1] for row in references]
    sides = Sentences.of(rows), Sentences.of(references)
    found = metric.statistics(sides[0], LETTERS, np.arange(200, dtype=np.int32), sides[1])
    merit = metric.merit(found.sum(axis=0), metric.totals(sides[1], LETTERS).sum(axis=0))
    texts = [spelt(row, " ") for row in rows], [[spelt(row, " ") for row in references]]
    wanted = BLEU(tokenize="none").corpus_score(*texts).score + CHRF().corpus_score(*texts).score
    ratio = sum(len(spelt(row)) for row in rows) / sum(len(spelt(row)) for row in references)
    assert merit == pytest.approx(wanted - 400 * (ratio - 1) ** 2, abs=0.05)


def test_words_are_scored_as_sacrebleu_scores_them():
    found, wanted = ["the big dog bit the old cat"] * 50, ["the big dog bit a cat"] * 50
    scores = metric.scores_of_words(*([line.split() for line in side] for side in (found, wanted)))
    theirs = [one.corpus_score(found, [wanted]).score for one in (BLEU(), CHRF())]
    assert scores == pytest.approx(theirs, abs=0.05)


def random_lists(sentences=200, size=8, features=12):
    """Lists in which the first feature alone foretells the matches."""
    random = np.random.default_rng(1)
    values = random.normal(size=(sentences * size, features)).astype(np.float32)
    found = np.full((len(values), 10), 20.5)
    statistics = np.hstack([found * (0.5 + 0.1 * values[:, :1]), found]).astype(np.float32)
    starts = np.arange(sentences + 1) * size
    return risk.NbestLists(starts, values, statistics), np.full(10, 20.0 * sentences)


def test_the_gradient_is_that_of_the_expected_merit():
    lists, totals = random_lists()

    def expected_merit(weights):
        odds = np.exp(lists.features @ weights).reshape(-1, 8)
        return metric.merit((odds / odds.sum(axis=1)[:, None]).ravel() @ lists.statistics, totals)

    weights = np.linspace(-0.5, 0.5, 12)
    steps = 1e-4 * np.eye(12)
    wanted = [(expected_merit(weights + d) - expected_merit(weights - d)) / 2e-4 for d in steps]
    assert risk._gradient(lists, totals, weights) == pytest.approx(wanted, abs=0.01)


def test_weights_move_towards_the_telling_feature_but_only_as_far_as_the_radius():
    lists, totals = random_lists()
    start = np.full(12, 0.2, np.float32)
    change = risk.improve(lists, totals, start, start, radius=0.2) - start
    assert change.argmax() == 0
    assert 0.1 < np.linalg.norm(change) < 0.25
