"""How long the n-grams of a text's model should be."""

import numpy as np

from smt.core.arrays import Sentences
from smt.core.errors import InputError
from smt.lm.arpa import MAX_ORDER
from smt.lm.automaton import build, score_rows
from smt.lm.kneser_ney import estimate

# The tokens of text from which bigrams, trigrams, 4-grams and 5-grams pay for their size.
_TOKENS_FOR_ORDER = {2: 0, 3: 10_000, 4: 50_000, 5: 1_000_000}
_TOKENS_FOR_ANY_TEXT = 100_000
_HELD_OUT_EVERY = 10


def check_order(order: int | None) -> None:
    if order is not None and not 1 <= order <= MAX_ORDER:
        raise InputError(f"The order must be from 1 to {MAX_ORDER}, not {order}.")


def choose_order(text: Sentences) -> int:
    """By its size. But long n-grams can mislead on little text, so held-out sentences may veto."""
    orders = [order for order, least in _TOKENS_FOR_ORDER.items() if len(text.ids) >= least]
    if len(orders) == 1 or len(text.ids) >= _TOKENS_FOR_ANY_TEXT or text.size < _HELD_OUT_EVERY:
        return orders[-1]
    is_held_out = np.arange(text.size) % _HELD_OUT_EVERY == 0
    rest, held_out = (text.take(np.flatnonzero(rows)) for rows in (~is_held_out, is_held_out))

    def log_likelihood(order: int) -> float:
        model = build(estimate(rest, int(text.ids.max()) + 1, order))
        return score_rows(model, held_out, True).sum()

    return max(orders, key=log_likelihood)
