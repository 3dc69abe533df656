"""EM: which passes run, and what each one counts.

The default trains both directions in agreement (Liang, Taskar and Klein 2006): a link counts as
much as both believe in it. Only links with some weight are counted, so the lexicon holds a small
part of the word pairs that meet in a sentence. The early passes, which are unsure of everything,
see a sample of bounded size.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.align.estimate import Counts, Smoothing, estimate
from smt.align.ibm import position_keys
from smt.align.model import JUMPS_SHAPE, Model
from smt.align.posteriors import DIAGONAL, HMM, TABLE, Cells, text_of
from smt.align.shards import Bitext, Shard
from smt.align.spelling import Classes
from smt.align.tally import NO_SUMS, Sums, Tally, summed
from smt.arrays import F64
from smt.errors import InputError
from smt.report import log, progress
from smt.workers import Workers

ALIGNERS = ("ibm1", "ibm2", "hmm")
T = dict(
    sample=3_000_000,
    tension=4.0,
    m1=1,
    m2=2,
    hs=2,
    h=2,
    cutoff=0.02,
    small=1000,
    power=1.0,
    gloss=5.0,
)
SM = {}
_JUMP_SAMPLE_PAIRS = 30_000


class Pass(NamedTuple):
    name: str
    kind: int
    tension: float = 0.0
    whole: bool = True
    """It reads the whole corpus, and not the sample."""


class Found(NamedTuple):
    """What one shard adds to `Counts`."""

    links: Sums
    positions: Sums
    jumps: F64
    log_ratios: F64
    cells: int


def schedule(aligner: str, pairs: int, passes: int | None = None) -> list[Pass]:
    if aligner not in ALIGNERS:
        raise InputError(f"There is no aligner {aligner!r}. Choose one of {', '.join(ALIGNERS)}.")
    if aligner != "hmm":
        passes = passes or (15 if pairs < 100 else 5)
        names = ["IBM 1"] if aligner == "ibm1" else ["IBM 1", "IBM 2"]
        return [Pass(name, TABLE) for name in names for _ in range(passes)]
    repeats = 5 if pairs < 100 else 1
    return [
        *[Pass("IBM 1", DIAGONAL, whole=False)] * T["m1"] * repeats,
        *[Pass("IBM 2", DIAGONAL, T["tension"], whole=False)] * T["m2"] * repeats,
        *[Pass("HMM", HMM, whole=False)] * T["hs"],
        *[Pass("HMM", HMM)] * (passes or T["h"]),
    ]


def smoothing_for(pairs: int) -> Smoothing:
    usual = Smoothing(**SM)
    scale = min(1.0, pairs / T["small"])
    return replace(
        usual,
        discount=usual.discount * scale,
        backoff=usual.backoff * scale,
        stem_backoff=usual.stem_backoff * scale,
        root_backoff=usual.root_backoff * scale,
        cognate=usual.cognate * scale,
        lookalike=usual.lookalike,
    )


def train(
    bitext: Bitext,
    classes: tuple[Classes, Classes],
    aligner: str,
    glossary: Shard,
    workers: Workers,
    passes: int | None = None,
) -> Iterator[tuple[str, float, Model]]:
    """After each pass, give its name, the log-likelihood that it found, and the new model."""
    plan = schedule(aligner, bitext.pairs, passes)
    smoothing = smoothing_for(bitext.pairs) if aligner == "hmm" else None
    sample = bitext.sample(T["sample"]) if smoothing else bitext
    nothing = Counts(NO_SUMS, NO_SUMS, np.zeros(JUMPS_SHAPE), *(0 * side for side in bitext.tokens))
    model = estimate(nothing, classes, smoothing, plan[0].kind, plan[0].tension, bitext.max_length)
    for n, this in enumerate(plan):
        text = bitext if this.whole else sample
        label = f"{this.name}, pass {n + 1} of {len(plan)}"
        model = replace(model, kind=this.kind, tension=this.tension)
        learn_positions = this.name == "IBM 2" and not smoothing
        every = 1 + text.pairs // _JUMP_SAMPLE_PAIRS
        links, positions, jumps, log_ratios = Tally(), Tally(), np.zeros(JUMPS_SHAPE), np.zeros(2)
        with progress(label, text.cells) as advance:
            for found in workers.map(count, text, model, bool(smoothing), learn_positions, every):
                links.add(found.links)
                positions.add(found.positions)
                jumps += found.jumps
                log_ratios += found.log_ratios
                advance(found.cells)
        if glossary.source.size:
            links.add(_glossary_counts(glossary, model))
        counts = Counts(links.sums, positions.sums, jumps, *text.tokens)
        likelihood = log_ratios[0] + _log_unigram(text.tokens[1], model.target.tokens)
        likelihood /= text.tokens[1].sum()
        log.info("%s: log-likelihood %.4f per target word", label, likelihood)
        model = estimate(counts, classes, smoothing, this.kind, this.tension, bitext.max_length)
        yield this.name, likelihood, model


def _log_unigram(tokens: F64, known: F64) -> float:
    """Ratios are relative to the words' shares in the pass before, which start out equal."""
    shares = np.maximum(known.astype(np.float64), 1) / (
        known.sum(dtype=np.float64) or np.count_nonzero(tokens)
    )
    return float((tokens * np.log(shares)).sum())


def count(shard: Shard, model: Model, agree: bool, learn_positions: bool, every: int) -> Found:
    source, target = (
        text_of(shard.source, model.source.forms),
        text_of(shard.target, model.target.forms),
    )
    cells, log_ratios, jumps = model.expect(source, target, T["cutoff"] if agree else 0.0, every)
    weights = np.stack([cells.forward, cells.reverse], axis=1).astype(np.float64)
    if agree:
        both = weights[:, 0] * weights[:, 1]
        weights[:] = (both ** T["power"] if model.kind == HMM else np.sqrt(both))[:, None]
    e = shard.source.ids[shard.source.starts[cells.pair] + cells.i]
    f = shard.target.ids[shard.target.starts[cells.pair] + cells.j]
    keep = (e >= 0) & (f >= 0) & (weights[:, 0] >= (1e-3 if agree else 0))
    links = Sums(e.astype(np.int64) << 32 | f, weights).take(np.flatnonzero(keep))
    positions = _position_counts(shard, cells, weights) if learn_positions else NO_SUMS
    return Found(
        summed(links)[0], positions, jumps, log_ratios.sum(axis=0), int(shard.cells().sum())
    )


def _position_counts(shard: Shard, cells: Cells, weights: F64) -> Sums:
    l, m = shard.source.lengths, shard.target.lengths
    keys = [
        position_keys(l[cells.pair], m[cells.pair], cells.i + 1, cells.j + 1),
        position_keys(l, m, 0, 0),
    ]
    return summed(Sums(np.concatenate(keys), np.concatenate([weights, np.ones((len(l), 2))])))[0]


def _glossary_counts(glossary: Shard, model: Model) -> Sums:
    """Each entry counts as several sentence pairs in which every word has a link."""
    source, target = (replace(side, nulls=0 * side.nulls) for side in (model.source, model.target))
    certain = replace(model, source=source, target=target)
    links = count(glossary, certain, True, False, 0).links
    return Sums(links.keys, links.values * T["gloss"])
