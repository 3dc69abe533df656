"""How likely each pair is to be a translation, with no labels.

The aligner says how well each side explains the other. A linear classifier turns that into a
probability: it learns to tell the pairs that the aligner remembers from spoiled versions of them.
Some of those pairs may be bad already, so it learns again from the ones that it believes in.
"""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from smt.align.aligner import Aligner
from smt.align.forms import LOOK
from smt.align.hmm.estimate import Smoothing, without_own_links
from smt.align.hmm.model import Model
from smt.align.hmm.posteriors import Text, usable
from smt.align.job import Job, open_job
from smt.align.stream.blocks import EncodedBlock
from smt.core.arrays import F64, Bools, starts_of
from smt.core.errors import InputError
from smt.corpus import CorpusLike
from smt.text.tokenizer import Token

Pairs = list[tuple[list[Token], list[Token]]]

_DECIMALS = 4
_FEWEST_EXAMPLES = 10
_SHORTEST_TO_HALVE = 4
_ROUNDS, _NEWTON_STEPS = 5, 10
_RIDGE = 0.3
_TRAINING_ODDS = 0.5  # high, so that the bad pairs among the real ones are outvoted
_SUREST = 50.0


def score(corpus: CorpusLike, **options: Any) -> F64:
    """A probability for each pair. The options are those of `open_job`, such as `model`."""
    with open_job(corpus, **options) as job:
        return np.concatenate(list(scores_of(job)))


def scores_of(job: Job) -> Iterator[F64]:
    """The scores, a block at a time. A pair with an empty or over-long side gets 0."""
    aligner = job.aligner
    classes = aligner.source.classes, aligner.target.classes
    smoothing = Smoothing.for_corpus(2 * len(aligner.examples))
    aligner = replace(aligner, model=without_own_links(aligner.model, classes, smoothing))
    return replace(job, aligner=aligner).map("Scoring", _score_block, _calibrate(aligner))


def as_lines(scores: F64) -> bytes:
    return (f"%.{_DECIMALS}f\n" * len(scores) % tuple(scores.tolist())).encode()


def _score_block(block: EncodedBlock, aligner: Aligner, weights: F64) -> F64:
    scores = [
        _probability(_features(aligner.model, *texts), weights) * _usable(aligner.model, *texts)
        for texts in block.texts()
    ]
    return np.concatenate(scores).round(_DECIMALS)


def _usable(model: Model, source: Text, target: Text) -> Bools:
    return usable(source.lengths, target.lengths, model.max_length)


def _features(model: Model, source: Text, target: Text) -> F64:
    """[feature, pair]"""
    cells, log_ratios, _ = model.expect(source, target)
    pairs = len(log_ratios)
    lengths = np.maximum([source.lengths, target.lengths], 1)
    agreed = cells.forward * cells.reverse
    links = np.bincount(cells.pair, agreed, pairs)
    is_last = (cells.i == lengths[0, cells.pair] - 1) & (cells.j == lengths[1, cells.pair] - 1)
    evidence = log_ratios.T / lengths[::-1]
    ratio = np.log((lengths[0] + 1) / (lengths[1] + 1))
    return np.stack(
        [
            np.ones(pairs),
            *evidence,
            *evidence * np.sqrt(lengths[::-1]),
            *links / lengths,
            ratio,
            np.log(lengths[0] + lengths[1]),
            _copied(source, target) / lengths.max(axis=0),
            np.bincount(cells.pair, agreed * is_last, pairs),
        ]
    )


def _copied(source: Text, target: Text) -> F64:
    """For each pair, at how many places the two sides have words that begin alike."""
    shared = np.minimum(source.lengths, target.lengths)
    pair = np.repeat(np.arange(len(shared)), shared)
    place = np.arange(len(pair)) - starts_of(shared)[pair]
    looks = [text.forms[text.starts[pair] + place, LOOK] for text in (source, target)]
    return np.bincount(pair, looks[0] == looks[1], len(shared)).astype(np.float64)


def _probability(features: F64, weights: F64) -> F64:
    """Each row of weights gives the log of the odds of one way to be spoiled."""
    # Not a matrix product, whose rounding would depend on the pair's place in its batch.
    log_odds = sum(np.outer(*both) for both in zip(weights.T, features, strict=True))
    return 1 / sum(np.exp(np.minimum(log_odds, _SUREST)), np.ones(features.shape[1]))


def _calibrate(aligner: Aligner) -> F64:
    """[way to be spoiled, feature]"""
    pairs = _examples(aligner)
    real = _features_of(aligner, pairs)
    spoiled = [_features_of(aligner, spoil(pairs)) for spoil in _PRIOR_ODDS]
    belief = np.ones(len(pairs))
    for _ in range(_ROUNDS):
        weights = np.array([_regression(real, belief, features) for features in spoiled])
        belief = _probability(real, weights)
    weights[:, 0] += np.log(np.array(list(_PRIOR_ODDS.values())) / _TRAINING_ODDS)
    return weights


def _regression(real: F64, belief: F64, spoiled: F64) -> F64:
    """Logistic regression by Newton's method. A real pair counts as much as it is believed."""
    features = np.hstack([real, spoiled])
    is_spoiled = np.arange(features.shape[1]) >= len(belief)
    each_spoiled = _TRAINING_ODDS * belief.sum() / max(spoiled.shape[1], 1)
    importance = np.concatenate([belief, np.full(spoiled.shape[1], each_spoiled)])
    ridge = _RIDGE * np.diag([0.01] + [1] * (len(features) - 1))
    weights = np.zeros(len(features))
    for _ in range(_NEWTON_STEPS):
        guess = 1 / (1 + np.exp(np.minimum(-weights @ features, _SUREST)))
        slope = features @ (importance * (guess - is_spoiled)) + ridge @ weights
        curvature = (features * importance * guess * (1 - guess)) @ features.T + ridge
        weights -= np.linalg.solve(curvature, slope)
    return weights


def _features_of(aligner: Aligner, pairs: Pairs) -> F64:
    source = aligner.source.text([source for source, _ in pairs])
    return _features(aligner.model, source, aligner.target.text([target for _, target in pairs]))


def _examples(aligner: Aligner) -> Pairs:
    """The distinct usable pairs that the aligner remembers, in a fixed, scrambled order."""
    texts = sorted(set(aligner.examples), key=lambda pair: (zlib.crc32(ascii(pair).encode()), pair))
    source, target = aligner.source.tokenizer, aligner.target.tokenizer
    pairs = [(source.tokens(pair[0]), target.tokens(pair[1])) for pair in texts]
    pairs = [p for p in pairs if all(0 < len(side) <= aligner.model.max_length for side in p)]
    if len(pairs) < _FEWEST_EXAMPLES:
        raise InputError(
            f"Scoring needs an aligner that has learned from at least {_FEWEST_EXAMPLES} different "
            f"pairs, and this one has {len(pairs)}. Give a larger corpus, or a model with -m."
        )
    return pairs


def _swapped(pairs: Pairs) -> Pairs:
    """Each source with the target of any other pair, and with one of about the right length."""
    orders = pairs, sorted(pairs, key=lambda pair: len(pair[1]))
    return [(order[n][0], order[n - 1][1]) for order in orders for n in range(len(pairs))]


def _untranslated(pairs: Pairs) -> Pairs:
    return [(pair[n % 2], pair[n % 2]) for n, pair in enumerate(pairs)]


def _half(tokens: list[Token], n: int) -> list[Token]:
    """Every other one keeps its last token, so that a full stop proves nothing."""
    return tokens[: len(tokens) // 2] + tokens[-1:] * (n % 2)


def _half_source(pairs: Pairs) -> Pairs:
    return [(_half(s, n), t) for n, (s, t) in enumerate(pairs) if len(s) >= _SHORTEST_TO_HALVE]


def _half_target(pairs: Pairs) -> Pairs:
    return [pair[::-1] for pair in _half_source([pair[::-1] for pair in pairs])]


_PRIOR_ODDS = {_swapped: 0.12, _untranslated: 0.05, _half_source: 0.04, _half_target: 0.04}
"""Each way to spoil pairs, and its odds against a good pair in a corpus that needs cleaning."""
