"""The n-grams of a text, one order at a time.

With V words, the ids V, V + 1 and V + 2 are the unknown word and the start and end of a sentence.
An n-gram is its last word and the number of the (n-1)-gram before that word, so every order is
counted with the same 64-bit keys.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, Sentences
from smt.core.numbering import Numbering, pair_keys

UNKNOWN, START, END = -3, -2, -1
"""Where the markers stand, from the end of the unigrams."""
MARKERS = 3

_SHARD_TOKENS = 1 << 19


class Ngrams(NamedTuple):
    """The distinct n-grams of one order. Contexts and suffixes are numbers in the order below."""

    context: I32
    word: I32
    suffix: I32
    """The n-gram without its first word."""

    @classmethod
    def unigrams(cls, words: int) -> "Ngrams":
        empty = np.zeros(words + MARKERS, np.int32)
        return cls(empty, np.arange(words + MARKERS, dtype=np.int32), empty)


class Level(NamedTuple):
    """One order of a back-off model, in natural logs."""

    ngrams: Ngrams
    log_probability: F32
    log_backoff: F32


def mark_sentences(sentences: Sentences, words: int) -> I32:
    """The sentences end to end, each between its start and end markers."""
    size = words + MARKERS
    starts = sentences.starts + 2 * np.arange(sentences.size + 1)
    text = np.full(starts[-1], size + UNKNOWN, np.int32)
    text[starts[:-1]], text[starts[1:] - 1] = size + START, size + END
    text[text == size + UNKNOWN] = np.where(sentences.ids < 0, size + UNKNOWN, sentences.ids)
    return text


def count_ngrams(sentences: Sentences, words: int, order: int) -> list[tuple[Ngrams, I32]]:
    """The n-grams of each order from 1 up, and how often each occurs."""
    text = mark_sentences(sentences, words)
    counts = np.bincount(text, minlength=words + MARKERS).astype(np.int32)
    orders = [(Ngrams.unigrams(words), counts)]
    ending_at = text
    for _ in range(1, order):
        expected = min(len(text), len(counts) * 3 // 2 + _SHARD_TOKENS)
        ngrams, ending_at = _lengthen(text, ending_at, words + MARKERS + START, expected)
        counts = np.bincount(ending_at + 1, minlength=1)[1:].astype(np.int32)
        orders.append((ngrams, counts))
    return orders


def _lengthen(text: I32, shorter: I32, start: int, expected: int) -> tuple[Ngrams, I32]:
    """From the (n-1)-gram that ends at each position, the n-gram that does, or -1."""
    numbering = Numbering(expected)
    longer = np.full(len(text), -1, np.int32)
    first_seen = [np.empty(0, np.int64)]
    for low in range(1, len(text), _SHARD_TOKENS):
        high = min(low + _SHARD_TOKENS, len(text))
        ends = low + np.flatnonzero((shorter[low - 1 : high - 1] >= 0) & (text[low:high] != start))
        longer[ends], firsts = numbering.add(pair_keys(shorter[ends - 1], text[ends]))
        first_seen.append(ends[firsts])
    ends = np.concatenate(first_seen)
    return Ngrams(shorter[ends - 1], text[ends], shorter[ends]), longer
