"""Training the context model, by noise-contrastive estimation and stochastic gradient descent.

It learns to tell each target word from noise: what the same source word became elsewhere in the
corpus (Zhang et al. 2015). The best logit for that is log p(e | context) / p(e | source word).
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, I64, Sentences, int64, starts_of
from smt.core.hashing import extend_key
from smt.core.jit import inline, kernel
from smt.core.lanes import LANES, broadcast, load, matrices, store, total
from smt.decode.feature import Evidence
from smt.decode.features.context.model import (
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
    ContextModel,
    anchor,
    place_of,
    source_row,
    window,
)
from smt.lm.classes import cluster
from smt.phrases.bitext import Bitext

_LEAST_COUNT, _MOST_WORDS, _CLASSES = 15, 5000, 64
_PASSES, _MOST_EXAMPLES, _EXAMPLES_AT_ONCE = 20, 8_000_000, 50_000
_NOISE_SAMPLES = 4
_RATE, _DECAY, _DROPOUT = 0.03, 0.003, 0.3
_RUN = 4
_HIDDEN, _ERROR = -2, -1
_LARGEST = 2**15 // (2 * NEAR + 3)  # so that a sum of vectors fits in 16 bits


class _TrainingSet(NamedTuple):
    """One for each target word."""

    source: Sentences
    target: Sentences
    """As the model's tokens."""
    pair: I32
    anchors: I32
    translations: Sentences
    """For each source word, the token of every example that is anchored to it."""


def learn(evidence: Evidence) -> ContextModel:
    """A common word is a token of its own, and a rare word stands for its class."""
    bitext, text, size, _ = evidence
    word_class = cluster(text, size, min(_CLASSES, size))
    words, common = np.arange(len(word_class), dtype=np.int32), _common_words(bitext.target)
    token = np.where(words < common, words, common + word_class)
    examples = _examples(bitext, token)

    random = np.random.RandomState(0)
    source = random.normal(0, 0.03, (_common_words(bitext.source) + 2, PLACES, WIDTH))
    target = random.normal(0, 0.1, (token.max() + 3, ROLES, WIDTH))
    source[:, PLACES // 2] += 0.2  # every unit starts awake
    target[UNKNOWN_ROW] = 0
    starting = np.vstack(
        [side.reshape(-1, WIDTH) for side in (source, target, np.zeros((2, WIDTH)))]
    )
    vectors = matrices(1, len(starting), WIDTH)[0]
    vectors[:, :WIDTH] = starting
    rows = np.empty(2 * NEAR + 3, np.int64)
    steps = min(_PASSES * len(examples.pair), _MOST_EXAMPLES)
    for done in range(0, steps, _EXAMPLES_AT_ONCE):
        # Short runs of neighbouring examples share most of their memory.
        firsts = random.randint(
            len(examples.pair) - _RUN, size=_EXAMPLES_AT_ONCE // _RUN, dtype="i8"
        )
        chosen = (firsts[:, None] + np.arange(_RUN)).ravel()
        _descend(
            vectors, len(source), len(target), examples, chosen, _RATE * (1 - done / steps), rows
        )
    fixed = np.clip(np.rint(vectors[:_HIDDEN, :WIDTH] / UNIT), -_LARGEST, _LARGEST).astype(np.int16)
    of_source, of_target = np.split(fixed, [len(source) * PLACES])
    tokens = np.append(token, len(target) + UNKNOWN_ROW).astype(np.int32)
    return ContextModel(of_source.reshape(source.shape), of_target.reshape(target.shape), tokens)


def _common_words(text: Sentences) -> int:
    return min(int((np.bincount(text.ids) >= _LEAST_COUNT).sum()), _MOST_WORDS)


def _examples(bitext: Bitext, token: I32) -> _TrainingSet:
    source, target = bitext.source, Sentences(token[bitext.target.ids], bitext.target.starts)
    anchors = _anchors(bitext.target_partner, target.starts, source.starts)
    words = source.ids[anchors]
    by_word = target.ids[np.argsort(words, kind="stable")]
    pair = np.repeat(np.arange(target.size, dtype=np.int32), target.lengths)
    return _TrainingSet(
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
def _add(vectors: F32, row: int, keep: float, scale: float, other: int) -> None:
    """vectors[row] = keep * vectors[row] + scale * vectors[other]"""
    kept, scaled = broadcast(np.float32(keep)), broadcast(np.float32(scale))
    for k in range(0, WIDTH, LANES):
        store(vectors, row, k, kept * load(vectors, row, k) + scaled * load(vectors, other, k))


@inline
def _dot(vectors: F32, row: int, other: int) -> float:
    products = broadcast(np.float32(0))
    for k in range(0, WIDTH, LANES):
        products += load(vectors, row, k) * load(vectors, other, k)
    return float(total(products))


@inline
def _silence(vectors: F32, row: int, hidden: int) -> None:
    """Zero a row wherever the hidden unit is not active."""
    for k in range(WIDTH):
        vectors[np.uint64(row), k] *= vectors[np.uint64(hidden), k] > 0


@inline
def _inputs(examples: _TrainingSet, j: int, words: int, tokens: int, seed: int, rows: I64) -> int:
    """Write the rows that an example adds up, and give how many. Some words are dropped."""
    i, pair = int64(examples.anchors[j]), examples.pair[j]
    for role in (LAST, SECOND_LAST):
        is_inside = j - 1 - role >= examples.target.starts[pair]
        token = examples.target.ids[j - 1 - role] if is_inside else tokens + EDGE_ROW
        rows[role] = words * PLACES + token * ROLES + role
    count, first, stop = 2, examples.source.starts[pair], examples.source.starts[pair + 1]
    for position in window(i, first, stop):
        chance, seed = _draw(seed, 100)
        word = source_row(words, examples.source.ids, position, first, stop)
        is_dropped = (position != i) & (chance < 100 * _DROPOUT)
        rows[count] = (words + UNKNOWN_ROW if is_dropped else word) * PLACES + place_of(
            position - i
        )
        count += 1
    return count


@kernel
def _descend(
    vectors: F32,
    words: int,
    tokens: int,
    examples: _TrainingSet,
    chosen: I64,
    rate: float,
    rows: I64,
) -> None:
    """`vectors` has the rows of the source words, of the target tokens, and two for working."""
    hidden, error = len(vectors) + _HIDDEN, len(vectors) + _ERROR
    keep, noise, seed = 1 - _DECAY * rate, examples.translations, extend_key(chosen[0], 0)
    for j in chosen:
        inputs = _inputs(examples, j, words, tokens, extend_key(seed, 1), rows)
        _add(vectors, error, 0.0, 0.0, error)
        for n in range(inputs):
            _add(vectors, hidden, 1.0 if n else 0.0, 1.0, rows[n])
        _silence(vectors, hidden, hidden)

        word = examples.source.ids[examples.anchors[j]]
        for sample in range(1 + _NOISE_SAMPLES):
            drawn, seed = _draw(seed, noise.starts[word + 1] - noise.starts[word])
            token = noise.ids[noise.starts[word] + drawn] if sample else examples.target.ids[j]
            output = words * PLACES + token * ROLES + OUTPUT
            is_real = 1 / (1 + _NOISE_SAMPLES * np.exp(-_dot(vectors, hidden, output)))
            slope = rate * ((sample == 0) - is_real)
            _add(vectors, error, 1.0, slope, output)
            _add(vectors, output, keep, slope, hidden)

        _silence(vectors, error, hidden)
        for n in range(inputs):
            _add(vectors, rows[n], keep, 1.0, error)
