"""Training the context model, by stochastic gradient descent.

It learns to tell each target word from a few rivals: what the same source word became elsewhere in
the corpus (Zhang et al. 2015). The best logit for that is log p(e | context) / p(e | source word).
"""

from typing import NamedTuple

import numpy as np

from smt.arrays import F32, I32, I64, Sentences, int64, starts_of
from smt.decode.context import (
    EDGE_ROW,
    LAST,
    NEAR,
    OUTPUT,
    PLACES,
    ROLES,
    SECOND_LAST,
    UNIT,
    UNKNOWN_ROW,
    WIDTH,
    Context,
    anchor,
    place_of,
    source_row,
    window,
)
from smt.jit import inline, kernel
from smt.phrases.bitext import Bitext
from smt.phrases.extract import extend_key

_FEWEST_TOKENS = 20_000
_LEAST_COUNT, _MOST_WORDS = 15, 5000
_PASSES, _MOST_EXAMPLES, _EXAMPLES_AT_ONCE = 20, 8_000_000, 50_000
_RIVALS = 4
_RATE, _DECAY, _DROPOUT = 0.03, 0.003, 0.3
_LANES = 16
_LARGEST = 2**15 // (2 * NEAR + 3)  # so that a sum of vectors fits in 16 bits


class _Examples(NamedTuple):
    """One for each target word."""

    source: Sentences
    target: Sentences
    """As the model's tokens."""
    pair: I32
    anchors: I32
    translations: Sentences
    """For each source word, the token of every example that is anchored to it."""


def learn_context(bitext: Bitext, word_class: I32) -> tuple[Context, I32]:
    """The model, and each target word's token in it. A rare word stands for its class."""
    if len(bitext.target.ids) < _FEWEST_TOKENS:
        silent = (np.zeros((2, places, WIDTH), np.int16) for places in (PLACES, ROLES))
        return Context(*silent), np.zeros_like(word_class)
    words, common = np.arange(len(word_class), dtype=np.int32), _common_words(bitext.target)
    token = np.where(words < common, words, common + word_class)
    examples = _examples(bitext, token)

    random = np.random.RandomState(0)
    source = random.normal(0, 0.03, (_common_words(bitext.source) + 2, PLACES, WIDTH))
    target = random.normal(0, 0.1, (token.max() + 3, ROLES, WIDTH))
    source[:, PLACES // 2] += 0.2  # every unit starts awake
    target[UNKNOWN_ROW] = 0
    vectors = source.astype(np.float32), target.astype(np.float32)
    scratch, rows = np.empty((3, WIDTH), np.float32), np.empty((2 * NEAR + 1, 2), np.int64)
    total = min(_PASSES * len(examples.pair), _MOST_EXAMPLES)
    for done in range(0, total, _EXAMPLES_AT_ONCE):
        chosen = random.randint(len(examples.pair), size=_EXAMPLES_AT_ONCE, dtype=np.int64)
        _descend(*vectors, examples, chosen, _RATE * (1 - done / total), scratch, rows)
    fixed = (np.clip(np.rint(side / UNIT), -_LARGEST, _LARGEST) for side in vectors)
    return Context(*(side.astype(np.int16) for side in fixed)), token


def _common_words(text: Sentences) -> int:
    return min(int((np.bincount(text.ids) >= _LEAST_COUNT).sum()), _MOST_WORDS)


def _examples(bitext: Bitext, token: I32) -> _Examples:
    source, target = bitext.source, Sentences(token[bitext.target.ids], bitext.target.starts)
    anchors = _anchors(bitext.target_partner, target.starts, source.starts)
    words = source.ids[anchors]
    by_word = target.ids[np.argsort(words, kind="stable")]
    pair = np.repeat(np.arange(target.size, dtype=np.int32), target.lengths)
    return _Examples(
        source, target, pair, anchors, Sentences(by_word, starts_of(np.bincount(words)))
    )


@kernel
def _anchors(partners: I32, target_starts: I64, source_starts: I64) -> I32:
    anchors = np.empty(len(partners), np.int32)
    for n in range(len(target_starts) - 1):
        first, stop = target_starts[n], target_starts[n + 1]
        for j in range(first, stop):
            anchors[j] = anchor(partners, j, first, stop, source_starts[n])
    return anchors


@inline
def _draw(seed: int, limit: int) -> tuple[int, int]:
    """A random number below the limit, and the next seed."""
    return (seed >> 32) * limit >> 31, extend_key(seed, 0)


@inline
def _add(vector: F32, keep: np.float32, scale: np.float32, other: F32) -> None:
    for k in range(WIDTH):
        vector[k] = keep * vector[k] + scale * other[k]


@inline
def _dot(left: F32, right: F32, lanes: F32) -> np.float32:
    """Summed in lanes, so that it vectorises and every processor rounds it alike."""
    for lane in range(_LANES):
        partial = np.float32(0)
        for k in range(0, WIDTH, _LANES):
            partial += left[k + lane] * right[k + lane]
        lanes[lane] = partial
    total = np.float32(0)
    for lane in range(_LANES // 2):
        total += lanes[lane] + lanes[lane + _LANES // 2]
    return total


@inline
def _inputs(examples: _Examples, j: int, source_rows: int, seed: int, rows: I64) -> tuple[int, int]:
    """The source vectors of an example, as (word, place) rows. Some words are hidden at random."""
    i, pair, count = int64(examples.anchors[j]), examples.pair[j], 0
    first, stop = examples.source.starts[pair], examples.source.starts[pair + 1]
    for position in window(i, first, stop):
        chance, seed = _draw(seed, 100)
        row = source_row(source_rows, examples.source.ids, position, first, stop)
        is_hidden = (position != i) & (chance < 100 * _DROPOUT)
        rows[count, 0] = source_rows + UNKNOWN_ROW if is_hidden else row
        rows[count, 1] = place_of(position - i)
        count += 1
    return count, seed


@kernel
def _descend(
    source: F32, target: F32, examples: _Examples, chosen: I64, rate: float, scratch: F32, rows: I64
) -> None:
    hidden, error, lanes = scratch[0], scratch[1], scratch[2]
    zero, one, keep = np.float32(0), np.float32(1), np.float32(1 - _DECAY * rate)
    tokens, rivals, seed = examples.target.ids, examples.translations, extend_key(chosen[0], 0)
    for j in chosen:
        before = j - examples.target.starts[examples.pair[j]]
        last = target[tokens[j - 1] if before > 0 else EDGE_ROW, LAST]
        second_last = target[tokens[j - 2] if before > 1 else EDGE_ROW, SECOND_LAST]
        inputs, seed = _inputs(examples, j, len(source), seed, rows)
        for k in range(WIDTH):
            hidden[k], error[k] = last[k] + second_last[k], zero
        for n in range(inputs):
            _add(hidden, one, one, source[rows[n, 0], rows[n, 1]])
        for k in range(WIDTH):
            hidden[k] = hidden[k] if hidden[k] > 0 else zero

        word = examples.source.ids[examples.anchors[j]]
        for sample in range(1 + _RIVALS):
            rival, seed = _draw(seed, rivals.starts[word + 1] - rivals.starts[word])
            output = target[
                rivals.ids[rivals.starts[word] + rival] if sample else tokens[j], OUTPUT
            ]
            is_real = 1 / (1 + _RIVALS * np.exp(-_dot(hidden, output, lanes)))
            slope = np.float32(rate * ((sample == 0) - is_real))
            _add(error, one, slope, output)
            _add(output, keep, slope, hidden)

        for k in range(WIDTH):
            error[k] = error[k] if hidden[k] > 0 else zero
        _add(last, keep, one, error)
        _add(second_last, keep, one, error)
        for n in range(inputs):
            _add(source[rows[n, 0], rows[n, 1]], keep, one, error)
