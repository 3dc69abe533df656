"""The tuning loop: decode, pool the n-best lists, improve the weights, and keep the best round."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, F64, I32, I64, Sentences, starts_of
from smt.core.hashing import phrase_keys
from smt.core.numbering import Numbering
from smt.core.report import log, progress
from smt.core.workers import Workers
from smt.decode.decoder import Decoder
from smt.decode.features import NAMES, UNTUNED
from smt.decode.options import Batch
from smt.decode.search import SearchLimits
from smt.tune import metric
from smt.tune.risk import NbestLists, improve

_ROUNDS = 6
_NBEST = 60
_LENGTH_ROUNDS, _USUAL_SLOPE, _PRIOR_WORDS = 5, 0.15, 15
_SHORTEST_STEP, _LONGEST_STEP = 0.03, 0.5
_FIRST_RADIUS = 0.45
_NOISE = 0.1
_TRUSTED_SENTENCES = 300


class Task(NamedTuple):
    """A few sentences, a decoder that has not learned from them, and their references."""

    decoder: Decoder
    batch: Batch
    references: Sentences


class DevSet(NamedTuple):
    tasks: Sequence[Task]
    letters: Sentences
    """The spelling of each target word id."""

    def reference_totals(self) -> F64:
        references = Sentences.join([task.references for task in self.tasks])
        return metric.totals(references, self.letters).sum(axis=0, dtype=np.float64)


class _Candidates(NamedTuple):
    sentence: I32
    keys: I64
    features: F32
    statistics: F32


def _decode(task: Task, weights: F32, letters: Sentences, nbest: int) -> _Candidates:
    found = task.decoder.weighted(weights).decode(task.batch, SearchLimits(), nbest)
    statistics = metric.statistics(found.words, letters, found.sentence, task.references)
    return _Candidates(found.sentence, phrase_keys(found.words), found.features.copy(), statistics)


def _decode_all(dev: DevSet, weights: F32, nbest: int, workers: Workers) -> tuple[_Candidates, F64]:
    """Every translation, and the summed statistics of the best ones."""
    parts = workers.map(_decode, dev.tasks, weights, dev.letters, nbest)
    firsts = starts_of([task.references.size for task in dev.tasks])
    parts = (
        part._replace(sentence=part.sentence + n) for part, n in zip(parts, firsts, strict=False)
    )
    found = _Candidates(*map(np.concatenate, zip(*parts, strict=True)))
    best = np.flatnonzero(np.diff(found.sentence, prepend=-1))
    return found, found.statistics[best].sum(axis=0, dtype=np.float64)


def summed_statistics(dev: DevSet, weights: F32, workers: Workers) -> F64:
    return _decode_all(dev, weights, 1, workers)[1]


def chrf(dev: DevSet, weights: F32, workers: Workers) -> float:
    return float(metric.scores(summed_statistics(dev, weights, workers), dev.reference_totals())[1])


def fit_length(dev: DevSet, workers: Workers, weights: F32 | None = None) -> F32:
    """These weights or the defaults, but for a reward for words that gives the references' length.

    It is the secant method with a ridge: where the reward hardly changes the length of these
    sentences, or they are few, they are no reason to move it far.
    """
    prior = np.array([*UNTUNED.values()], np.float32) if weights is None else weights
    reward = np.array(NAMES) == "words"
    if not dev.tasks:
        return prior
    wanted = dev.reference_totals()
    shift, slope, ridge = 0.0, _USUAL_SLOPE, _PRIOR_WORDS / wanted[0]
    tried: dict[float, float] = {}
    for _ in range(_LENGTH_ROUNDS):
        summed = summed_statistics(dev, prior + shift * reward, workers)
        in_words, in_letters = np.log(metric.length_ratios(summed, wanted))
        # Copied words may bring letters that cannot be spared, so only surplus words are cut.
        excess = min(in_letters, max(in_words, 0))
        if tried:
            nearest = min(tried, key=lambda other: abs(other - shift))
            slope = max((excess - tried[nearest]) / (shift - nearest), 0.0)
        tried[shift] = excess
        step = -(slope * excess + ridge * shift) / (slope**2 + ridge)
        shift += min(max(step, -_LONGEST_STEP), _LONGEST_STEP)
        if any(abs(shift - other) < _SHORTEST_STEP for other in tried):
            break
    best = min(tried, key=lambda shift: tried[shift] ** 2 + ridge * shift**2)
    return prior + np.float32(best) * reward


def tune(dev: DevSet, prior: F32, workers: Workers) -> F32:
    """The weights that did best on `dev`, which may be the prior ones.

    Few sentences favour some weights by luck, so they move the prior only part of the way.
    """
    reference_totals, pool, radius = dev.reference_totals(), _PooledLists(), _FIRST_RADIUS
    weights, best, best_merit = prior, prior, -np.inf
    with progress("Tuning", _ROUNDS + 1) as advance:
        for done in range(_ROUNDS + 1):
            found, summed = _decode_all(dev, weights, _NBEST if done < _ROUNDS else 1, workers)
            merit = float(metric.merit(summed, reference_totals))
            log.info("Tuning, round %d of %d: BLEU + chrF %.2f", done, _ROUNDS, merit)
            advance(1)
            if merit > best_merit:
                best, best_merit = weights, merit
            elif merit < best_merit - _NOISE:
                radius /= 2
            if done < _ROUNDS:
                weights = improve(pool.add(found), reference_totals, best, prior, radius)
    trust = min(sum(task.references.size for task in dev.tasks) / _TRUSTED_SENTENCES, 1)
    return prior + np.float32(trust) * (best - prior)


class _PooledLists:
    """The distinct translations of every round."""

    def __init__(self) -> None:
        self._seen = Numbering()
        self._rounds: list[list[Any]] = []

    def add(self, found: _Candidates) -> NbestLists:
        _, fresh = self._seen.add(found.keys ^ found.sentence)
        self._rounds.append([column[fresh] for column in found])
        pooled = _Candidates(*map(np.concatenate, zip(*self._rounds, strict=True)))
        order = np.argsort(pooled.sentence, kind="stable")
        starts = starts_of(np.bincount(pooled.sentence))
        return NbestLists(starts, pooled.features[order], pooled.statistics[order])
