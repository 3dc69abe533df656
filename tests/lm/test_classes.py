"""Word classes against the likelihood itself, recounted for every move."""

import math
import random
from collections import Counter
from itertools import pairwise

import pytest

from smt.core.arrays import Sentences
from smt.lm import classes


def likelihood(text, assigned):
    """A word's bigrams with itself are left out, as the exchange leaves them."""
    of = dict(enumerate(assigned)) | {"<s>": "marker", "</s>": "marker"}
    bigrams = (pair for words in text for pair in pairwise(["<s>", *words, "</s>"]))
    between = Counter((of[left], of[right]) for left, right in bigrams if left != right)
    sizes = Counter(of[word] for words in text for word in words)
    inner, outer = (sum(n * math.log(n) for n in counts.values()) for counts in (between, sizes))
    return inner - 2 * outer


@pytest.mark.parametrize("tabulated", [2, 1 << 16])
def test_each_word_moves_to_the_class_that_a_recount_finds_best(tabulated, monkeypatch):
    monkeypatch.setattr(classes, "_PASSES", 1)
    monkeypatch.setattr(classes, "_TABULATED_COUNTS", tabulated)
    chance, words = random.Random(0), 10
    for count in (2, 3, 4) * 3:
        text = [chance.choices(range(words), k=chance.randint(1, 7)) for _ in range(30)]
        found = classes.cluster(Sentences.of(text), words, count).tolist()
        start = [word % count for word in range(words)]
        for n in range(words):
            options = [likelihood(text, [*found[:n], c, *start[n + 1 :]]) for c in range(count)]
            assert options[found[n]] == pytest.approx(max(options))


def test_words_that_stand_in_the_same_places_share_a_class():
    text = [[a, noun, verb] for a in (0, 1) for noun in (2, 3, 4) for verb in (5, 6)]
    found = classes.cluster(Sentences.of(text), 7, 3).tolist()
    assert [found.index(own) for own in found] == [0, 0, 2, 2, 2, 5, 5]
