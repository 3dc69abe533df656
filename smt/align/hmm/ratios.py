"""How much likelier one word makes another, looked up as a back-off language model is.

A *ratio* is p(generated word | given word) / p(generated word), so 1 means no evidence. A pair of
words with no entry takes the entry of its prefixes, times the given word's back-off weight, and so
on down the levels to 1.
"""

from typing import NamedTuple

import numpy as np

from smt.align.forms import LEVELS, LOOK
from smt.core.arrays import F32, I32, I64, U64
from smt.core.hashing import EMPTY, KEY, find_row, pair_key, table_of
from smt.core.jit import inline, kernel, step
from smt.core.numbering import pair_keys
from smt.text.vocabulary import UNKNOWN

FORWARD, REVERSE = 0, 1
_FLOOR = 1e-7
_KEYS_PER_BLOOM_WORD = 5
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class RatioTable(NamedTuple):
    """Arrays by class have one more row, the last, for UNKNOWN."""

    entries: I64
    """From a source class and a target class to two ratios."""
    ratios: F32
    """The same memory as floats: columns 2 and 3 are the forward and reverse ratios."""
    common: F32
    """[source word, target word, direction]: the answers for the commonest words."""
    source_backoff: F32
    target_backoff: F32
    bloom: U64
    """A Bloom filter of the keys. It fits in the processor's cache, and spares most searches."""
    lookalike: np.float32
    """What is added to the ratio of two words that begin alike."""


def build_ratio_table(
    pairs: I32,
    ratios: F32,
    backoffs: tuple[F32, F32],
    forms: tuple[I32, I32],
    lookalike: float,
    common_words: int,
) -> RatioTable:
    keys = pair_keys(pairs[:, 0], pairs[:, 1])
    entries = table_of(keys, ratios.view(np.int64).reshape(-1), load=0.4)
    sizes = [min(len(side) - 1, common_words) for side in forms]
    table = RatioTable(
        entries,
        entries.view(np.float32),
        np.empty((*sizes, 2), np.float32),
        *backoffs,
        np.zeros(len(keys) // _KEYS_PER_BLOOM_WORD + 1, np.uint64),
        np.float32(lookalike),
    )
    _fill_shortcuts(table, keys, *forms)
    return table


@inline
def _bloom_bits(bloom: U64, key: int) -> tuple[np.uint64, np.uint64]:
    """Which word of the Bloom filter a key marks, and with which two bits."""
    mixed, one, place = np.uint64(key) * _MULTIPLIER >> np.uint64(32), np.uint64(1), np.uint64(63)
    word = mixed * np.uint64(len(bloom)) >> np.uint64(32)
    return word, one << (mixed & place) | one << (mixed >> np.uint64(6) & place)


@inline
def _look_up(table: RatioTable, source: I32, f: int, target: I32, e: int) -> tuple[float, float]:
    """The forward and reverse ratios of rows `f` and `e` of the forms."""
    forward = reverse = np.float32(1)
    forward_sum = reverse_sum = np.float32(_FLOOR)
    for level in range(LEVELS):
        a, b = source[f, level], target[e, level]
        word, bits = _bloom_bits(table.bloom, pair_key(a, b))
        if table.bloom[word] & bits == bits and min(a, b) != UNKNOWN:
            row = np.uint64(find_row(table.entries, pair_key(a, b)))
            if table.entries[row, KEY] != EMPTY:
                forward *= table.ratios[row, 2]
                reverse *= table.ratios[row, 3]
                break
        forward *= table.source_backoff[a]
        reverse *= table.target_backoff[b]
        if level == 0 and source[f, LOOK] == target[e, LOOK]:
            forward_sum += forward * table.lookalike
            reverse_sum += reverse * table.lookalike
    return forward + forward_sum, reverse + reverse_sum  # type: ignore[return-value]


@kernel
def _fill_shortcuts(table: RatioTable, keys: I64, source: I32, target: I32) -> None:
    for key in keys:
        word, bits = _bloom_bits(table.bloom, key)
        table.bloom[word] |= bits
    common = table.common
    for f in range(common.shape[0]):
        for e in range(common.shape[1]):
            common[f, e, FORWARD], common[f, e, REVERSE] = _look_up(table, source, f, target, e)


@step
def score_pair(table: RatioTable, source: I32, target: I32, forward: F32, reverse: F32) -> None:
    """Given two sentences' forms, fill `forward[j + 1, i + 1]` and `reverse[i + 1, j + 1]`."""
    common = table.common
    for i in range(len(source)):
        f = np.uint32(source[i, 0])
        for j in range(len(target)):
            e = np.uint32(target[j, 0])
            if f < common.shape[0] and e < common.shape[1]:
                ratios = common[f, e, FORWARD], common[f, e, REVERSE]
            else:
                ratios = _look_up(table, source, i, target, j)
            forward[j + 1, i + 1], reverse[i + 1, j + 1] = ratios
