"""The decoder: a phrase table, the n-gram models and their weights, ready to search."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from smt.arrays import F32, I32, I64, Sentences, int64, spread, starts_of
from smt.decode.chart import (
    EXTRA,
    LEARNED,
    LONGEST_SPAN,
    Batch,
    Chart,
    estimate_spans,
    find_phrases,
    mark_reachable,
)
from smt.decode.models import Judges
from smt.decode.options import RANKED, Extra, Options
from smt.decode.paths import OPTION, START, TABLE, Derivations, Paths, write_best
from smt.decode.search import Scorer, Settings, Stacks, search
from smt.decode.weights import NAMES
from smt.hashing import EMPTY, VALUE, is_sound, table_of
from smt.jit import kernel
from smt.phrases.bitext import UNLINKED
from smt.phrases.extract import phrase_keys
from smt.phrases.table import PhraseTable
from smt.store import Contents, Stored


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
    index: I64
    """A hash table from the key of a source phrase to its number."""
    judges: Judges
    options: Options
    weights: F32

    @classmethod
    def of(cls, table: PhraseTable, judges: Judges, weights: F32) -> Self:
        index = table_of(phrase_keys(table.source), np.arange(table.source.size), load=0.6)
        options = Options.of(table, table.linked_source_words(), judges)
        return cls(table, index, judges, options, weights).weighted(weights)

    def weighted(self, weights: F32) -> Self:
        """The same decoder with other weights."""
        weights = weights.astype(np.float32)
        options = self.options.ranked_by(weights, self._context_free)
        other = replace(self, options=options, weights=weights)
        vars(other)["_context_free"] = self._context_free
        return other

    @cached_property
    def _context_free(self) -> F32:
        return self.options.context_free_scores(self.judges.models)

    @cached_property
    def _longest_phrase(self) -> int:
        return int(self.table.source.lengths.max(initial=1))

    def decode(self, batch: Batch, extra: Extra, settings: Settings, nbest: int = 1) -> Output:
        models, source = self.judges.models, batch.source
        options = Options.of(extra, extra.source_words, self.judges)
        options = options.ranked_by(self.weights, options.context_free_scores(models))
        words = int(source.lengths.max(initial=0))
        out = Derivations.sized(source.size * nbest, len(source.ids) * nbest)
        count = _decode(
            batch,
            self.index,
            self._longest_phrase,
            Scorer(self.options, options, models, self.weights),
            settings,
            Chart.sized(words),
            Stacks.sized(words, LONGEST_SPAN, settings),
            Paths.sized(words, nbest),
            out,
        )
        return _spell(out.first(count), {LEARNED: self.table, EXTRA: extra})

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
            "index": self.index,
            "models": self.judges.contents(),
            "units": self.options.units.ids,
            "tokens": self.options.tokens,
            "ranked": {name: self.options.ranked[name] for name in RANKED.names or ()},
        }

    @classmethod
    def restore(cls, stored: Stored, source_words: int, target_words: int) -> Self:
        table = PhraseTable.restore(stored.part("phrases"), source_words, target_words)
        judges = Judges.restore(stored.part("models"), target_words)
        index = stored.array("index", np.int64, (None, 2))
        phrases = index[:, VALUE]
        in_range = is_sound(index) and phrases.min() >= EMPTY and phrases.max() < table.source.size
        stored.require(in_range, "the index of phrases is unsound")
        tokens = stored.array("tokens", np.int32, (None, len(judges.models)))
        in_range = ((tokens >= 0) & (tokens <= judges.unknown_tokens)).all()
        stored.require(in_range, "tokens is out of range")
        ids = stored.array("units", np.int32, table.target.ids.shape, range(len(tokens)))

        ranked, part = np.empty(table.target.size, RANKED), stored.part("ranked")
        ranked["option"] = part.array("option", np.int32, ranked.shape, range(len(ranked)))
        ranked["score"] = part.array("score", np.float32, ranked.shape)
        ranked["estimate"] = part.array("estimate", np.float32, ranked.shape)
        units = Sentences(ids, table.target.starts)
        options = Options(
            table.option_starts, table.features, table.target.ids, units, tokens, ranked
        )
        weights = np.array([stored.part("weights").value(name, float) for name in NAMES])
        stored.require((np.abs(weights) < 1e6).all(), "a weight is out of range")
        return cls(table, index, judges, options, weights.astype(np.float32))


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
        words = batch.source.starts[sentence + 1] - batch.source.starts[sentence]
        longest = find_phrases(chart, batch, sentence, index, longest_phrase)
        mark_reachable(chart, batch, sentence, longest, settings.window)
        estimate_spans(chart, words, longest, scorer.learned, scorer.extra)
        best = search(stacks, chart, words, longest, scorer, settings)
        for _ in range(write_best(stacks.hypotheses, best, paths, scorer, out, rows)):
            out.sentence[rows] = sentence
            rows += 1
    return rows


def _spell(derivations: Derivations, tables: dict[int, PhraseTable | Extra]) -> Output:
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
