"""EM for the default model, with both directions in agreement (Liang, Taskar and Klein 2006).

A link counts as much as both directions believe in it. Only links with some weight are counted, so
the model holds a small part of the word pairs that meet in a sentence. The early passes, which are
unsure of everything and so count many word pairs, see samples of bounded size. Words outside them
find their links by prefix, spelling and elimination.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.align.data import GLOSSARY_WEIGHT, TrainingData
from smt.align.hmm.estimate import Smoothing, estimate
from smt.align.hmm.jumps import JUMPS_SHAPE
from smt.align.hmm.model import HmmModel
from smt.align.stream.shards import Shard
from smt.align.stream.tally import NO_SUMS, Sums, Tally, summed
from smt.core.arrays import F32, F64
from smt.core.numbering import pair_keys

_SAMPLE_CELLS = range(600_000, 1_800_000)
_WIDE_CELLS = 12_000_000
_JUMP_SAMPLE_PAIRS = 30_000
_MOST_REPEATS = 6
_TENSION = 2.0
_LEAST_WEIGHT = 1e-3


class Stage(NamedTuple):
    """The plan for one pass."""

    name: str
    tension: float | None
    """See `HmmModel.tension`."""
    cells: float = math.inf
    """It reads an even sample of the corpus with at most about that many cells."""


def schedule(data: TrainingData) -> list[Stage]:
    cells, passes = data.corpus.cells, data.options.passes
    repeats = min(data.repeats, _MOST_REPEATS)
    sample = min(max(cells // 30, _SAMPLE_CELLS.start), _SAMPLE_CELLS.stop)
    whole = Stage("HMM", None)
    wide = whole._replace(cells=max(cells // 3, _WIDE_CELLS)) if cells > _WIDE_CELLS else whole
    return [
        *[Stage("IBM 1", 0.0, sample)] * 2 * repeats,
        *[Stage("IBM 2", _TENSION, sample + _SAMPLE_CELLS.start)] * 2 * repeats,
        Stage("HMM", None, 2 * _SAMPLE_CELLS.stop),
        *([whole] * passes if passes else [wide, whole]),
    ]


def pass_names(data: TrainingData) -> list[str]:
    return [stage.name for stage in schedule(data)]


def train(
    data: TrainingData, done: int, model: HmmModel | None
) -> Iterator[tuple[HmmModel, float]]:
    """The passes after the first `done`, which gave `model`, each with its log-likelihood."""
    stages, samples, corpus = schedule(data), {}, data.corpus
    for cells in sorted({stage.cells for stage in stages}, reverse=True):
        corpus = samples[cells] = corpus.sample(cells)
    smoothing, max_length = Smoothing.for_corpus(data.corpus.pairs), data.options.max_length
    # In a sample, words that are still unknown would learn to have no link, and stay so.
    early = replace(smoothing, null_per_unlinked=0.0)
    if model is None:
        tokens = np.zeros_like(corpus.tokens[0]), np.zeros_like(corpus.tokens[1])
        model = estimate(NO_SUMS, np.zeros(JUMPS_SHAPE), tokens, data.sides, early, max_length)
    for stage in stages[done:]:
        corpus, chosen = samples[stage.cells], early if stage.cells < math.inf else smoothing
        model = model.with_positions(tension=stage.tension)
        links, jumps, likelihood = _expect(model, replace(data, corpus=corpus), stage.name)
        del model  # its tables are as large as the next model's
        model = estimate(links, jumps, corpus.tokens, data.sides, chosen, max_length)
        model = model.with_positions(tension=stage.tension)
        del links
        yield model, likelihood


def _expect(model: HmmModel, data: TrainingData, label: str) -> tuple[Sums, F64, float]:
    """The counts of links and of jumps, and the log-likelihood per target word."""
    links, jumps, log_ratio = Tally(data.options.budget.entries), np.zeros(JUMPS_SHAPE), 0.0
    jumps_every, small = 1 + data.corpus.pairs // _JUMP_SAMPLE_PAIRS, model.tension is not None
    for more_links, more_jumps, ratio in data.map(label, _count, model, jumps_every, small=small):
        links.add(more_links)
        jumps += more_jumps
        log_ratio += ratio
    if data.glossary.source.size:
        links.add(_count_glossary(data.glossary, model))
    words = data.corpus.tokens[1]
    return links.sums, jumps, (log_ratio + _log_unigram(words, model.target.tokens)) / words.sum()


def _count(shard: Shard, model: HmmModel, jumps_every: int = 0) -> tuple[Sums, F64, float]:
    """What one shard adds to the links, the jumps and the log of the forward ratio."""
    forms = shard.forms(model.source.forms, model.target.forms)
    cells, log_ratios, jumps = model.expect(*forms, count_every=jumps_every)
    f = shard.source.ids[shard.source.starts[cells.pair] + cells.i]
    e = shard.target.ids[shard.target.starts[cells.pair] + cells.j]
    both = cells.forward * cells.reverse
    # The early models are so unsure that the plain product would leave nearly nothing.
    weights = (both if model.tension is None else np.sqrt(both)).astype(np.float64)
    kept = np.flatnonzero((f >= 0) & (e >= 0) & (weights >= _LEAST_WEIGHT))
    links = Sums(pair_keys(f, e), weights).take(kept)
    if model.tension is None:  # the early models' word pairs repeat too seldom for this to pay
        links = summed(links)[0]
    return links, jumps, log_ratios[:, 0].sum()


def _count_glossary(glossary: Shard, model: HmmModel) -> Sums:
    """A term counts as several sentence pairs in which every word has a link."""
    source, target = (replace(side, nulls=0 * side.nulls) for side in (model.source, model.target))
    links = _count(glossary, model.with_positions(source=source, target=target))[0]
    return Sums(links.keys, links.values * GLOSSARY_WEIGHT)


def _log_unigram(tokens: F64, before: F32) -> float:
    """Ratios are relative to the words' shares in the pass before, which start out equal."""
    total = before.sum(dtype=np.float64) or np.count_nonzero(tokens)
    return float((tokens * np.log(np.maximum(before, 1, dtype=np.float64) / total)).sum())
