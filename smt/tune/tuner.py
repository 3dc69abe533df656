"""The tuning loop: decode, pool the n-best lists, improve the weights, and keep the best round."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, F64, I32, I64, Bools, Sentences, starts_of
from smt.core.hashing import phrase_keys
from smt.core.numbering import Numbering
from smt.core.report import log, progress
from smt.core.workers import Workers
from smt.decode.decoder import Decoder
from smt.decode.features import NAMES
from smt.decode.options import Options
from smt.decode.search import SearchLimits
from smt.tune import metric
from smt.tune.risk import NbestLists, improve

_ROUNDS = 6
_NBEST = 60
_LENGTH_ROUNDS, _USUAL_SLOPE, _RIDGE = 4, 0.15, 0.001
_FIRST_RADIUS = 0.3
_NOISE = 0.1


class Task(NamedTuple):
    """A few sentences to decode, and their references."""

    source: Sentences
    walls: Bools
    tables: Sequence[Options]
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


def _decode(
    task: Task, decoder: Decoder, letters: Sentences, limits: SearchLimits, nbest: int
) -> _Candidates:
    found = decoder.decode(task.source, task.walls, task.tables, limits, nbest)
    statistics = metric.statistics(found.words, letters, found.sentence, task.references)
    return _Candidates(found.sentence, phrase_keys(found.words), found.features.copy(), statistics)


def _decode_all(
    decoder: Decoder, dev: DevSet, limits: SearchLimits, nbest: int, workers: Workers
) -> tuple[_Candidates, F64]:
    """Every translation, and the summed statistics of the best ones."""
    parts = workers.map(_decode, dev.tasks, decoder, dev.letters, limits, nbest)
    firsts = starts_of([task.references.size for task in dev.tasks])
    parts = (
        part._replace(sentence=part.sentence + n) for part, n in zip(parts, firsts, strict=False)
    )
    found = _Candidates(*map(np.concatenate, zip(*parts, strict=True)))
    best = np.flatnonzero(np.diff(found.sentence, prepend=-1))
    return found, found.statistics[best].sum(axis=0, dtype=np.float64)


def fit_length(decoder: Decoder, dev: DevSet, limits: SearchLimits, workers: Workers) -> Decoder:
    """Set the reward for a word so that translations are as long as their references.

    It is the secant method with a ridge: where the reward hardly changes the length of these
    sentences, they are no reason to move it far.
    """
    wanted, first = dev.reference_totals()[metric.WORD_ORDERS], decoder.weight_vector
    shift, slope, last = 0.0, _USUAL_SLOPE, None
    for _ in range(_LENGTH_ROUNDS):
        _, summed = _decode_all(decoder, dev, limits, 1, workers)
        excess = float(np.log((summed[-metric.LETTER_ORDERS] + 1) / (wanted + 1)))
        if last is not None:
            slope = max((excess - last[1]) / (shift - last[0]), 0.0)
        step = -(slope * excess + _RIDGE * shift) / (slope**2 + _RIDGE)
        if abs(step) < 0.02:
            break
        last, shift = (shift, excess), shift + min(max(step, -0.5), 0.5)
        decoder = decoder.weighted(first + shift * (np.arange(len(first)) == NAMES.index("words")))
    return decoder


def tune(decoder: Decoder, dev: DevSet, limits: SearchLimits, workers: Workers) -> Decoder:
    """The decoder whose weights did best on `dev`, which may be the one that it was given."""
    reference_totals, prior = dev.reference_totals(), decoder.weight_vector
    pool, radius = _Pool(), _FIRST_RADIUS
    best, best_merit = decoder, -np.inf
    with progress("Tuning", _ROUNDS + 1) as advance:
        for done in range(_ROUNDS + 1):
            nbest = _NBEST if done < _ROUNDS else 1
            found, summed = _decode_all(decoder, dev, limits, nbest, workers)
            merit = float(metric.merit(summed, reference_totals))
            log.info("Tuning, round %d of %d: BLEU + chrF %.2f", done, _ROUNDS, merit)
            advance(1)
            if merit > best_merit:
                best, best_merit = decoder, merit
            elif merit < best_merit - _NOISE:
                radius /= 2
            if done < _ROUNDS:
                weights = improve(
                    pool.add(found), reference_totals, best.weight_vector, prior, radius
                )
                decoder = decoder.weighted(weights)
    return best


class _Pool:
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
