"""Word classes by the exchange algorithm (Kneser and Ney 1993).

Each word in turn moves to the class that most raises the likelihood of a class bigram model:

    sum_cd N(c, d) log N(c, d)  -  2 sum_c N(c) log N(c)
"""

import numpy as np

from smt.core.arrays import F64, I32, I64, Sentences, starts_of
from smt.core.jit import inline, kernel
from smt.lm.ngrams import MARKERS, count_ngrams

_PASSES = 6
_TABULATED_COUNTS = 1 << 16
_AFTER, _BEFORE = 0, 1


def cluster(sentences: Sentences, words: int, classes: int) -> I32:
    """A class for each word. Words are best numbered from the commonest down."""
    (_, frequency), (bigrams, counts) = count_ngrams(sentences, words, 2)
    # The markers share one more class, which no word joins.
    assigned = np.append(np.arange(words) % classes, [classes] * MARKERS).astype(np.int32)
    distinct = bigrams.context != bigrams.word
    left, right, counts = bigrams.context[distinct], bigrams.word[distinct], counts[distinct]
    between = np.zeros((classes + 1, classes + 1), np.int64)
    np.add.at(between, (assigned[left], assigned[right]), counts)
    sizes = np.bincount(assigned, frequency, classes + 1).astype(np.int64)

    owner = np.append(left, right)
    sides = np.repeat([_AFTER, _BEFORE], len(left))
    neighbours = np.column_stack([sides, np.append(right, left), np.tile(counts, 2)])
    neighbours = neighbours[np.argsort(owner, kind="stable")].astype(np.int64)
    starts = starts_of(np.bincount(owner, minlength=words)[:words])
    n = np.arange(_TABULATED_COUNTS, dtype=np.float64)
    x_log_x = n * np.log(np.maximum(n, 1))
    for _ in range(_PASSES):
        _exchange(assigned, frequency, neighbours, starts, between, sizes, x_log_x)
    return assigned[:words]


@inline
def _growth(x_log_x: F64, count: int, added: int) -> float:
    """How much x log x grows."""
    total = count + added
    if total < len(x_log_x):
        return x_log_x[np.uint64(total)] - x_log_x[np.uint64(count)]
    return total * np.log(total) - count * np.log(max(count, 1))


@inline
def _move(own: int, sign: int, frequency: int, beside: I64, between: I64, sizes: I64) -> None:
    """Add a word's counts to a class, or take them out."""
    sizes[own] += sign * frequency
    for other in range(len(sizes)):
        between[own, other] += sign * beside[_AFTER, other]
        between[other, own] += sign * beside[_BEFORE, other]


@kernel
def _exchange(
    assigned: I32,
    frequency: I32,
    neighbours: I64,
    starts: I64,
    between: I64,
    sizes: I64,
    x_log_x: F64,
) -> None:
    classes = len(sizes) - 1
    beside = np.empty((2, classes + 1), np.int64)
    gain = np.empty(classes, np.float64)
    for word in range(len(starts) - 1):
        for other in range(classes + 1):
            beside[_AFTER, other] = beside[_BEFORE, other] = 0
        for n in range(starts[word], starts[word + 1]):
            beside[neighbours[n, 0], assigned[neighbours[n, 1]]] += neighbours[n, 2]
        _move(assigned[word], -1, frequency[word], beside, between, sizes)
        for own in range(classes):
            gain[own] = -2 * _growth(x_log_x, sizes[own], frequency[word])
            # Both sides add to the class's own cell, which the loop below takes one at a time.
            same, after, before = between[own, own], beside[_AFTER, own], beside[_BEFORE, own]
            gain[own] += _growth(x_log_x, same + after, before) - _growth(x_log_x, same, before)
        for other in range(classes + 1):
            if beside[_AFTER, other] or beside[_BEFORE, other]:
                for own in range(classes):
                    gain[own] += _growth(x_log_x, between[own, other], beside[_AFTER, other])
                    gain[own] += _growth(x_log_x, between[other, own], beside[_BEFORE, other])
        for own in range(classes):
            if gain[own] > gain[assigned[word]]:
                assigned[word] = own
        _move(assigned[word], 1, frequency[word], beside, between, sizes)
