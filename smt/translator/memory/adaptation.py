"""How far to trust learned pairs, and how long to make translations.

The latest pairs are translated again, each with only the examples that came before it, at several
levels of trust. The level that predicts them best is taken, and the reward for words is then set
so that they come out as long as their own translations.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, Sentences
from smt.core.workers import Workers
from smt.decode.features import NAMES
from smt.text.segment.segmentation import letters_of
from smt.translator.engine import Engine
from smt.translator.glossary import NO_GLOSSARY
from smt.translator.language import OpenVocabulary
from smt.translator.memory.examples import LinkedPairs
from smt.translator.memory.offers import Offers
from smt.tune import metric
from smt.tune.tuner import DevSet, Task, fit_length, summed_statistics

MOST_PAIRS = 300
_MOST_WORDS = 2500
FEWEST_PAIRS, _LONGEST_WAIT = 16, 128
_DOUBT = 150.0
"""Leaving the first level must gain this much chrF, divided by the words that were tried."""
_WORTH_THE_TIME = 1.5
"""Examples that are not trusted cost the decoder next to nothing, so trust must gain this much."""


class Setting(NamedTuple):
    trust: float
    longer: float = 0.0
    """What is added to the reward for each word."""


DEV_LEVELS, USER_LEVELS = (0.0, 0.6, 1.8), (0.6, 0.1, 1.8)
"""The first holds until there is evidence. A correction always has some effect."""


def last_checkpoint(pairs: int) -> int:
    """Settings are fitted after 16, 24, 32, 48... pairs, and in the end after every 128."""
    step = min(1 << max(pairs.bit_length() - 2, 0), _LONGEST_WAIT)
    return pairs - pairs % step if pairs >= FEWEST_PAIRS else 0


def fitted(engine: Engine, offers: Offers, latest: LinkedPairs, stop: int) -> Setting:
    """By the `latest` pairs, which are the examples just before `stop`."""
    is_dev = stop <= offers.trust.dev_examples
    levels = DEV_LEVELS if is_dev else USER_LEVELS
    lengths = np.array([*map(len, latest.sources)])
    words_from = lengths[::-1].cumsum()[::-1]
    rows = np.flatnonzero((lengths > 0) & (words_from <= _MOST_WORDS))
    if len(rows) < FEWEST_PAIRS // 2:
        return Setting(levels[0])
    sentences = [latest.sources[n] for n in rows.tolist()]
    vocabulary, trust = OpenVocabulary(engine.target.vocabulary), offers.trust
    references = Sentences.of(vocabulary.ids([*latest.targets[n]]) for n in rows.tolist())

    def task(level: float) -> Task:
        tried = trust._replace(in_dev=level) if is_dev else trust._replace(in_user=level)
        trusting = engine.having(replace(offers, trust=tried))
        seen = stop - len(lengths) + rows
        batch, _ = trusting.prepare(sentences, NO_GLOSSARY, vocabulary, seen)
        return Task(trusting.decoder, batch, references)

    tasks = [*map(task, levels)]
    words = [*engine.target.vocabulary.words, *vocabulary.new]
    letters = metric.spellings([*map(letters_of, words)])
    trials, weights = [DevSet([one], letters) for one in tasks], tasks[0].decoder.weight_vector
    merits = [_balanced_chrf(trial, weights) for trial in trials]
    merits[0] += _DOUBT / words_from[rows[0]] + _WORTH_THE_TIME * is_dev
    best = int(np.argmax(merits))
    if not levels[best]:
        return Setting(0.0)
    longer = fit_length(trials[best], Workers(1), weights) - weights
    return Setting(levels[best], round(float(longer[NAMES.index("words")]), 3))


def _balanced_chrf(trial: DevSet, weights: F32) -> float:
    """With precision and recall alike, so that mere length wins nothing."""
    matches, found = np.split(summed_statistics(trial, weights, Workers(1)), 2)
    of_each_order = 200 * matches / (found + trial.reference_totals() + 1)
    return float(of_each_order[metric.WORD_ORDERS :].mean())
