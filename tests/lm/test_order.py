import numpy as np
import pytest

from smt.core.arrays import Sentences
from smt.lm.order import choose_order


def chain(memory, tokens, words=12):
    """Sentences in which each word is one of six that the last `memory` words allow."""
    chance = np.random.default_rng(0)
    allowed = chance.integers(words, size=(words,) * memory + (6,))
    sentences = []
    for _ in range(tokens // 10):
        sentence = [0] * memory
        for choice in chance.integers(6, size=chance.geometric(0.1)):
            sentence.append(int(allowed[(*sentence[-memory:], choice)]))
        sentences.append(sentence[memory:])
    return Sentences.of(sentences)


@pytest.mark.parametrize(
    ("memory", "tokens", "order"),
    [(1, 20_000, 2), (2, 20_000, 3), (1, 60_000, 2), (3, 60_000, 4), (3, 5_000, 2)],
)
def test_the_order_is_no_higher_than_the_text_repays_or_its_size_allows(memory, tokens, order):
    assert choose_order(chain(memory, tokens)) == order


def test_one_long_line_leaves_nothing_to_hold_out():
    assert choose_order(Sentences.of([[0, 1] * 6000])) == 3
