"""The language model against the formulas, written out with dictionaries."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from smt import LanguageModel
from smt.core.arrays import Sentences
from smt.core.errors import InputError
from smt.lm.automaton import build, score_rows
from smt.lm.kneser_ney import estimate

WORDS = 5
texts = st.lists(st.lists(st.integers(0, WORDS - 1), max_size=8), min_size=1, max_size=12)


def discounts(counts):
    n = Counter(counts)
    if n[1] and n[2] and n[3]:
        y = n[1] / (n[1] + 2 * n[2])
        found = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if min(found) > 0:
            return [0, *found]
    return [0, 0.5, 1, 1.5]


class SlowModel:
    def __init__(self, text, words, order):
        self.order, self.words = order, words
        raw = Counter(
            tuple(marked[start : start + n])
            for marked in (["<s>", *sentence, "</s>"] for sentence in text)
            for n in range(1, order + 1)
            for start in range(len(marked) - n + 1)
        )
        preceders = Counter(ngram[1:] for ngram in raw)
        self.counts = {
            ngram: count if len(ngram) == order or ngram[0] == "<s>" else preceders[ngram]
            for ngram, count in raw.items()
            if ngram != ("<s>",)
        }
        self.discounts = [
            discounts([count for ngram, count in self.counts.items() if len(ngram) == n])
            for n in range(1, order + 1)
        ]

    def probability(self, history, word):
        lower = self.probability(history[1:], word) if history else 1 / (self.words + 2)
        after = {ngram[-1]: count for ngram, count in self.counts.items() if ngram[:-1] == history}
        if not after:
            return lower
        taken = {w: self.discounts[len(history)][min(count, 3)] for w, count in after.items()}
        own = after.get(word, 0) - taken.get(word, 0)
        return (own + sum(taken.values()) * lower) / sum(after.values())

    def score(self, sentence):
        marked = ("<s>", *sentence, "</s>")
        return sum(
            math.log(self.probability(marked[max(0, n + 1 - self.order) : n], marked[n]))
            for n in range(1, len(marked))
        )


def check(text, queries, words, order):
    model, slow = build(estimate(Sentences.of(text), words, order)), SlowModel(text, words, order)
    scores = score_rows(model, Sentences.of(queries), True)
    assert scores == pytest.approx([slow.score(query) for query in queries], abs=1e-4)
    return slow


@given(texts, texts, st.integers(1, 5))
def test_small_texts_score_as_the_formulas_say(text, queries, order):
    check(text, [*text, *queries, [0, -1, 1]], WORDS, order)


@pytest.mark.parametrize("order", [2, 3])
def test_a_text_that_estimates_its_discounts_scores_as_the_formulas_say(order):
    chance, weights = random.Random(1), [1 / n for n in range(1, 201)]
    text = [chance.choices(range(200), weights, k=chance.randint(1, 9)) for _ in range(200)]
    slow = check(text[20:], text[:30], 200, order)
    assert discounts([]) not in slow.discounts[:2]


@given(texts, st.lists(st.integers(-1, WORDS - 1), max_size=4), st.integers(1, 5))
@example([[0]], [], 5)
@example([[0], [1], [2], [3]], [0], 3)
def test_every_context_sums_to_one(text, unseen, order):
    model = build(estimate(Sentences.of(text), WORDS, order))
    start, end = WORDS + 1, WORDS + 2
    seen = [[start, *sentence[:n]] for sentence in text for n in range(len(sentence) + 1)]
    for history in [*seen, *(history[1:] for history in seen), unseen]:
        rows = [history, *([*history, word] for word in (*range(-1, WORDS), end))]
        before, *after = score_rows(model, Sentences.of(rows), False)
        assert np.exp(np.array(after) - before).sum() == pytest.approx(1, abs=1e-4)


def test_markers_in_the_text_are_ordinary_words():
    plain = LanguageModel.train(["p q r", "q p"], order=3, tokenized=True)
    marked = LanguageModel.train(["<s> </s> <unk>", "</s> <s>"], order=3, tokenized=True)
    assert marked.score("</s> <unk> z") == plain.score("q r z")


@pytest.mark.parametrize(("text", "order"), [([], None), ([" "], None), (["a"], 0), (["a"], 13)])
def test_mistakes(text, order):
    with pytest.raises(InputError):
        LanguageModel.train(text, order=order)


@pytest.mark.accuracy
@pytest.mark.parametrize(("order", "kenlm"), [(2, 46.78), (3, 37.43), (5, 36.12)])
def test_perplexity_is_that_of_kenlm(shared_data, order, kenlm):
    folder = shared_data / "multi30k-tok"
    model = LanguageModel.train(folder / "train.en", order=order, tokenized=True)
    dev = (folder / "dev.en").read_text(encoding="utf-8").splitlines()
    assert model.perplexity(dev) == pytest.approx(kenlm, rel=0.005)
