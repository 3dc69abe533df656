"""The decoder: a phrase table, the n-gram models and their weights, ready to search."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from smt.core.arrays import F32, I32, I64, Sentences, int64, spread, starts_of
from smt.core.hashing import table_of
from smt.core.jit import kernel
from smt.core.store import Contents, Stored
from smt.decode.chart import (
    EXTRA,
    LEARNED,
    Batch,
    Chart,
    estimate_spans,
    find_phrases,
    mark_reachable,
)
from smt.decode.context import WIDTH, sum_source
from smt.decode.models import Models
from smt.decode.options import RANKED, Options
from smt.decode.paths import OPTION, START, TABLE, Derivations, Paths, write_best
from smt.decode.search import Scorer, Settings, Stacks, search
from smt.decode.weights import NAMES
from smt.phrases.bitext import UNLINKED
from smt.phrases.extract import phrase_keys
from smt.phrases.table import LONGEST_PHRASE, PhraseTable

_LARGEST_SCORE = 100_000


class Output(NamedTuple):
    """Derivations, and the target words that they spell."""

    derivations: Derivations
    words: Sentences
    step_of_word: I64
    source_of_word: I32
    """The position in its source sentence that each word comes from, or UNLINKED."""


@dataclass(frozen=True)
class Decoder:
    table: PhraseTable
    models: Models
    weights: F32
    options: Options
    """The table's options, ranked by these weights."""
    index: I64
    """A hash table from the key of a source phrase to its number."""

    @classmethod
    def of(cls, table: PhraseTable, models: Models, weights: F32) -> Self:
        return cls(table, models, weights, _options(table), _index(table)).weighted(weights)

    def weighted(self, weights: F32) -> Self:
        """The same decoder with other weights."""
        weights = weights.astype(np.float32)
        return replace(self, options=self.options.ranked_by(weights, self.models), weights=weights)

    @cached_property
    def _longest_phrase(self) -> int:
        return int(self.table.source.lengths.max(initial=1))

    def decode(self, batch: Batch, extra: Options, settings: Settings, nbest: int = 1) -> Output:
        source, extra = batch.source, extra.ranked_by(self.weights, self.models)
        words = int(source.lengths.max(initial=0))
        source_sums = np.empty((words, WIDTH), np.int16)
        out = Derivations.sized(source.size * nbest, len(source.ids) * nbest)
        count = _decode(
            batch,
            self.index,
            self._longest_phrase,
            Scorer(self.options, extra, self.models, self.weights, source_sums),
            settings,
            Chart.sized(words),
            Stacks.sized(words, LONGEST_PHRASE, settings),
            Paths.sized(words, nbest),
            out,
        )
        return _spell(out.first(count), {LEARNED: self.options, EXTRA: extra})

    def rivals(self, option: int) -> list[list[int]]:
        """The other translations of an option's source phrase, best first."""
        starts = self.table.option_starts
        phrase = np.searchsorted(starts, option, side="right") - 1
        others = self.options.ranked["option"][starts[phrase] : starts[phrase + 1]]
        return [self.table.target.row(other).tolist() for other in others if other != option]

    def contents(self) -> Contents:
        return {
            "weights": dict(zip(NAMES, self.weights.tolist(), strict=True)),
            "phrases": self.table.contents(),
            "models": self.models.contents(),
            "ranked": {name: self.options.ranked[name] for name in RANKED.names or ()},
        }

    @classmethod
    def restore(cls, stored: Stored, source_words: int, target_words: int) -> Self:
        table = PhraseTable.restore(stored.part("phrases"), source_words, target_words)
        models = Models.restore(stored.part("models"), target_words)
        weights = np.array([stored.part("weights").value(name, float) for name in NAMES])
        stored.require((np.abs(weights) < _LARGEST_SCORE).all(), "a weight is out of range")

        ranked, part = np.empty(table.target.size, RANKED), stored.part("ranked")
        ranked["option"] = part.array("option", np.int32, ranked.shape, range(len(ranked)))
        phrase = table.phrase_of_option
        stored.require((phrase[ranked["option"]] == phrase).all(), "an option is misplaced")
        scores = range(-_LARGEST_SCORE, _LARGEST_SCORE)
        for name in ("score", "estimate"):
            ranked[name] = part.array(name, np.float32, ranked.shape, scores)
        options = _options(table)._replace(ranked=ranked)
        return cls(table, models, weights.astype(np.float32), options, _index(table))


def _options(table: PhraseTable) -> Options:
    return Options(table.option_starts, table.target, table.links, table.features)


def _index(table: PhraseTable) -> I64:
    return table_of(phrase_keys(table.source), np.arange(table.source.size))


@kernel
def _decode(
    batch: Batch,
    index: I64,
    longest_phrase: int,
    scorer: Scorer,
    settings: Settings,
    chart: Chart,
    stacks: Stacks,
    paths: Paths,
    out: Derivations,
) -> int:
    rows = int64(0)
    for sentence in range(len(batch.source.starts) - 1):
        first, stop = batch.source.starts[sentence], batch.source.starts[sentence + 1]
        words = stop - first
        sum_source(scorer.models.context, batch.source.ids, first, stop, scorer.source_sums)
        longest = find_phrases(chart, batch, sentence, index, longest_phrase)
        mark_reachable(chart, batch, sentence, longest, settings.window)
        estimate_spans(chart, words, longest, scorer.learned, scorer.extra)
        best = search(stacks, chart, words, longest, scorer, settings)
        for _ in range(write_best(stacks.hypotheses, best, paths, scorer, out, rows)):
            out.sentence[rows] = sentence
            rows += 1
    return rows


def _spell(derivations: Derivations, tables: dict[int, Options]) -> Output:
    steps = derivations.steps
    rows = {number: np.flatnonzero(steps[:, TABLE] == number) for number in tables}
    lengths = np.empty(len(steps), np.int64)
    for number, table in tables.items():
        options = steps[rows[number], OPTION]
        lengths[rows[number]] = table.target.starts[options + 1] - table.target.starts[options]
    starts = starts_of(lengths)
    words, links = np.empty((2, starts[-1]), np.int32)
    for number, table in tables.items():
        there = table.target.positions(steps[rows[number], OPTION])
        here = spread(starts[rows[number]], lengths[rows[number]])
        words[here], links[here] = table.target.ids[there], table.links[there]
    step_of_word = np.repeat(np.arange(len(steps)), lengths)
    sources = np.where(links == UNLINKED, links, links + steps[step_of_word, START])
    sentences = Sentences(words, starts[derivations.step_starts])
    return Output(derivations, sentences, step_of_word, sources)
