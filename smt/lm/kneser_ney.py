"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), as KenLM does it.

    p(w | h) = (a(hw) - D(a(hw))) / sum_v a(hv)  +  backoff(h) p(w | h')

h' is h without its first word, a is the adjusted count, and backoff(h) is the mass that the
discounts D set free. Below the unigrams stands the uniform distribution.
"""

import numpy as np

from smt.core.arrays import F64, I32, Sentences
from smt.lm.ngrams import MARKERS, START, Level, Ngrams, count_ngrams

_FALLBACK_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])


def estimate(sentences: Sentences, words: int, order: int) -> list[Level]:
    orders = count_ngrams(sentences, words, order)
    levels: list[Level] = []
    lower = np.array([1 / (words + MARKERS - 1)])  # nothing predicts the start of a sentence
    for (ngrams, _), adjusted in zip(orders, _adjust(orders), strict=True):
        discounted = adjusted - _discounts(adjusted)[np.minimum(adjusted, 3)]
        totals = np.maximum(np.bincount(ngrams.context, adjusted, len(lower)), 1)
        backoff = 1 - np.bincount(ngrams.context, discounted, len(lower)) / totals
        lower = discounted / totals[ngrams.context] + backoff[ngrams.context] * lower[ngrams.suffix]
        if levels:
            np.log(backoff, out=levels[-1].log_backoff, casting="same_kind")
        log_probability = np.log(lower, dtype=np.float32)
        levels.append(Level(ngrams, log_probability, np.zeros_like(log_probability)))
    return levels


def _adjust(orders: list[tuple[Ngrams, I32]]) -> list[I32]:
    """Below the top order, count the distinct words that come before an n-gram.

    Nothing comes before the start of a sentence, so n-grams that begin there keep their counts.
    """
    adjusted = [counts.copy() for _, counts in orders]
    for counts, (longer, _) in zip(adjusted, orders[1:], strict=False):
        preceders = np.bincount(longer.suffix, minlength=len(counts))
        np.copyto(counts, preceders, where=preceders > 0, casting="same_kind")
    adjusted[0][START] = 0
    return adjusted


def _discounts(counts: I32) -> F64:
    """D for counts of 0, 1, 2 and more. A small text cannot estimate it, and falls back."""
    with_count = np.bincount(np.minimum(counts, 5), minlength=5)[1:5]
    if not with_count[:3].all():
        return _FALLBACK_DISCOUNTS
    k = np.arange(1, 4)
    y = with_count[0] / (with_count[0] + 2 * with_count[1])
    discounts = k - (k + 1) * y * with_count[1:] / with_count[:3]
    return np.append(0.0, discounts) if (discounts > 0).all() else _FALLBACK_DISCOUNTS
