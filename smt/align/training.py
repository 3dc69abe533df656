"""EM: which passes run, and over how much of the corpus.

The early passes, which are unsure of everything and so count many word pairs, see samples of
bounded size. Words outside them find their links by prefix, spelling and elimination.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.align.forms import Classes
from smt.align.hmm.agreement import PositionCounts, count, glossary_counts
from smt.align.hmm.diagonal import NO_TABLE
from smt.align.hmm.estimate import Counts, Smoothing, estimate
from smt.align.hmm.jumps import JUMPS_SHAPE
from smt.align.hmm.model import Model
from smt.align.hmm.posteriors import DIAGONAL, HMM, TABLE
from smt.align.settings import ALIGNERS, Settings
from smt.align.stream.checkpoint import Checkpoint
from smt.align.stream.shards import Bitext, Shard
from smt.align.stream.tally import NO_SUMS, Tally
from smt.core.arrays import F32, F64
from smt.core.errors import InputError
from smt.core.report import log, progress
from smt.core.workers import Workers

__all__ = ["ALIGNERS", "Training"]

_SAMPLE_CELLS = range(600_000, 1_800_000)
_WIDE_CELLS = 12_000_000
_JUMP_SAMPLE_PAIRS = 30_000
_TENSION = 2.0
_TEXTBOOK_PASSES = 5


class Pass(NamedTuple):
    name: str
    kind: int
    tension: float = 0.0
    cells: float = math.inf
    """It reads an even sample of the corpus with at most about that many cells."""


def schedule(settings: Settings, pairs: int, cells: int) -> list[Pass]:
    # A tiny corpus gives up its links by elimination, one pass after another.
    repeats = min(max(round(math.sqrt(500 / pairs)), 1), 6)
    if settings.is_textbook:
        passes = settings.passes or _TEXTBOOK_PASSES * min(repeats, 3)
        names = ["IBM 1"] if settings.aligner == "ibm1" else ["IBM 1", "IBM 2"]
        return [Pass(name, TABLE) for name in names for _ in range(passes)]
    sample = min(max(cells // 30, _SAMPLE_CELLS.start), _SAMPLE_CELLS.stop)
    whole = Pass("HMM", HMM)
    wide = whole._replace(cells=max(cells // 3, _WIDE_CELLS)) if cells > _WIDE_CELLS else whole
    return [
        *[Pass("IBM 1", DIAGONAL, 0.0, sample)] * 2 * repeats,
        *[Pass("IBM 2", DIAGONAL, _TENSION, sample + _SAMPLE_CELLS.start)] * 2 * repeats,
        Pass("HMM", HMM, 0.0, 2 * _SAMPLE_CELLS.stop),
        *([whole] * settings.passes if settings.passes else [wide, whole]),
    ]


class Training:
    """One run of EM. As a context, it drops its checkpoint once the block has succeeded."""

    def __init__(
        self, bitext: Bitext, classes: tuple[Classes, Classes], glossary: Shard, settings: Settings
    ) -> None:
        if not bitext.pairs:
            raise InputError(
                f"No pair has from 1 to {settings.max_length} tokens on both sides "
                f"({bitext.skipped.empty:,} have an empty side and {bitext.skipped.long:,} are too "
                "long). Check the corpus, or raise --max-length."
            )
        settings.budget.check_length(bitext.longest)
        bitext.skipped.report(settings.max_length)
        self._bitext, self._classes, self._glossary = bitext, classes, glossary
        self._settings = settings
        self._smoothing = None if settings.is_textbook else Smoothing.for_corpus(bitext.pairs)
        arrays: list[NDArray[Any]] = [*glossary.source, *glossary.target]
        arrays += [array for side in classes for array in (side.forms, side.letters)]
        facts = [bitext.digest.digest(), repr(settings).encode()]
        self._checkpoint = Checkpoint(
            [*facts, *(array.tobytes() for array in arrays)], bitext.cells
        )

    def __enter__(self) -> "Training":
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is None:
            self._checkpoint.discard()

    def run(self, workers: Workers, on_pass: Callable[[str, float, Model], None]) -> Model:
        plan = schedule(self._settings, self._bitext.pairs, self._bitext.cells)
        samples = self._samples(plan)
        done, model = self._checkpoint.load(self._classes) or (0, self._uniform())
        if done:
            log.info("Resuming an interrupted run after pass %d of %d.", done, len(plan))
        for n, this in enumerate(plan[done:], done + 1):
            label = f"Pass {n} of {len(plan)}, {this.name}"
            text = samples[this.cells]
            model = model.with_positions(kind=this.kind, tension=this.tension)
            counts, likelihood = self._expect(model, this, text, label, workers)
            log.info("%s: log-likelihood %.4f per target word", label, likelihood)
            del model  # its tables are as large as the next model's
            model = self._maximise(counts, this)
            del counts
            self._checkpoint.save(n, model)
            on_pass(this.name, likelihood, model)
        return model

    def _samples(self, plan: list[Pass]) -> dict[float, Bitext]:
        samples, text = {}, self._bitext
        for cells in sorted({this.cells for this in plan}, reverse=True):
            text = samples[cells] = text.sample(cells)
        return samples

    def _uniform(self) -> Model:
        source, target = (np.zeros_like(side) for side in self._bitext.tokens)
        nothing = Counts(NO_SUMS, NO_TABLE, np.zeros(JUMPS_SHAPE), (source, target))
        return self._maximise(nothing, Pass("", TABLE, cells=0))

    def _maximise(self, counts: Counts, this: Pass) -> Model:
        smoothing = self._smoothing
        if smoothing and this.cells < math.inf:
            # Words that are still unknown would learn to have no link, and stay so.
            smoothing = replace(smoothing, null_per_unlinked=0.0)
        model = estimate(counts, self._classes, smoothing, this.kind, self._settings.max_length)
        return model.with_positions(tension=this.tension)

    def _expect(
        self, model: Model, this: Pass, text: Bitext, label: str, workers: Workers
    ) -> tuple[Counts, float]:
        budget = self._settings.budget
        links, jumps, log_ratio = Tally(budget.entries), np.zeros(JUMPS_SHAPE), 0.0
        positions = PositionCounts(text, budget) if this == Pass("IBM 2", TABLE) else None
        options = positions.shapes if positions else None, 1 + text.pairs // _JUMP_SAMPLE_PAIRS
        with progress(label, text.cells) as advance:
            for found in workers.map(count, text.shards(this.kind != HMM), model, *options):
                links.add(found.links)
                if positions:
                    positions.add(found.positions)
                jumps += found.jumps
                log_ratio += found.log_ratio
                advance(found.cells)
        if self._glossary.source.size:
            links.add(glossary_counts(self._glossary, model))
        if links.has_forgotten and this.kind == TABLE and not model.counts.size:
            log.warning("To fit in memory, this textbook model drops its rarest word pairs.")
        words = text.tokens[1]
        likelihood = (log_ratio + _log_unigram(words, model.target.tokens)) / words.sum()
        table = positions.table() if positions else NO_TABLE
        return Counts(links.sums, table, jumps, text.tokens), float(likelihood)


def _log_unigram(tokens: F64, before: F32) -> float:
    """Ratios are relative to the words' shares in the pass before, which start out equal."""
    total = before.sum(dtype=np.float64) or np.count_nonzero(tokens)
    return float((tokens * np.log(np.maximum(before, 1, dtype=np.float64) / total)).sum())
