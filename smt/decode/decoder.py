"""The decoder: a phrase table, the models of the stateful features, and the weights of them all."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from smt.core.arrays import F32, I8, I16, I64, Bools, Sentences, int64, spread, starts_of
from smt.core.jit import kernel
from smt.core.numbering import Numbering
from smt.core.store import Contents, Stored
from smt.decode.chart import Chart, enter_matches, estimate_spans, mark_reachable
from smt.decode.derivations import Derivations
from smt.decode.feature import FeatureModel
from smt.decode.features import FIRST_STATEFUL, NAMES, STATEFUL_FEATURES
from smt.decode.features.orientation import weight_of_step_back
from smt.decode.nbest import Found, Paths, write_best
from smt.decode.options import Batch, Options, take_linked
from smt.decode.prefix import Placements
from smt.decode.scoring import RANKED, Scorer, rank
from smt.decode.search import SearchLimits, Stacks, search
from smt.phrases.table import PhraseTable

_LARGEST_WEIGHT = 1000


@dataclass(frozen=True)
class Decoder:
    table: PhraseTable
    models: Mapping[str, FeatureModel]
    weights: Mapping[str, float]
    """By name. A feature that has none is off."""
    step_back: float = 0.0
    """The log probability that the search expects of going back. It changes no score."""

    @cached_property
    def weight_vector(self) -> F32:
        return np.array([self.weights.get(name, 0) for name in NAMES], np.float32)

    def weighted(self, vector: F32) -> Self:
        """The same decoder, with other weights for the features that it has."""
        weights = zip(NAMES, vector.astype(np.float32).tolist(), strict=True)
        return replace(self, weights={name: w for name, w in weights if name in self.weights})

    def phrase_options(self, source: Sentences) -> Options:
        """What the phrase table has for these sentences."""
        table = self.table
        matches = table.matches(source)
        phrases = matches["phrase"].astype(np.int64)
        matches["phrase"], firsts = Numbering(2 * len(phrases)).add(phrases)  # each is scored once
        phrases = phrases[firsts]
        firsts = table.option_starts[phrases]
        sizes = table.option_starts[phrases + 1] - firsts
        return Options(matches, starts_of(sizes), *self.option_rows(spread(firsts, sizes)))

    def option_rows(self, rows: I64) -> tuple[Sentences, I8, I16]:
        """The target words, links and features of some of the table's options."""
        table = self.table
        features = np.zeros((len(rows), FIRST_STATEFUL), np.int16)
        features[:, self._columns] = table.features.take(rows, axis=0)
        return *take_linked(table.target, table.links, rows), features

    @cached_property
    def _columns(self) -> I64:
        return np.array([NAMES.index(name) for name in self.table.feature_names], np.int64)

    def decode(self, batch: Batch, limits: SearchLimits, nbest: int = 1) -> Derivations:
        source, walls, tables, prefix = batch
        scorer = self._scorer(source, Options.join(tables))
        placements = Placements.of(prefix, scorer)
        typed = placements.typed
        words = int(source.lengths.max(initial=0))
        matches = scorer.options.matches
        gap_cost = self.step_back * weight_of_step_back(self.weights)
        chart = Chart.sized(len(source.ids), matches, limits.distortion_limit, gap_cost)
        stacks = Stacks.sized(words, typed, chart.reachable.shape[1] - 1, len(tables), limits)
        found = Found.sized(source.size * nbest, (len(source.ids) + typed) * nbest)
        paths = Paths.sized(words + typed, nbest)
        count = _decode(source, walls, placements, scorer, limits, chart, stacks, paths, found)
        return Derivations.of(found, count, batch, scorer)

    def _scorer(self, source: Sentences, options: Options) -> Scorer:
        models: list[FeatureModel] = []
        estimates = np.zeros(options.target.size)
        is_on = np.array([feature.name in self.models for feature in STATEFUL_FEATURES])
        start_states = np.zeros(len(is_on), np.int64)
        for n, feature in enumerate(STATEFUL_FEATURES):
            if is_on[n]:
                models.append(self.models[feature.name].for_source(source))
                estimates += self.weights[feature.name] * models[n].estimates(options.target)
                start_states[n] = models[n].start_state
            else:
                models.append(feature.model.blank())
        ranked = np.empty(len(estimates), RANKED)
        rank(options, self.weight_vector, estimates, ranked)
        return Scorer(options, ranked, self.weight_vector, tuple(models), is_on, start_states)

    def contents(self) -> Contents:
        return {
            "weights": dict(self.weights),
            "step_back": self.step_back,
            "phrase_table": self.table.contents(),
            "features": {name: model.contents() for name, model in self.models.items()},
        }

    @classmethod
    def restore(cls, stored: Stored, source_words: int, target_words: int) -> Self:
        table = PhraseTable.restore(stored.part("phrase_table"), source_words, target_words)
        saved = stored.part("weights")
        weights = {name: saved.value(name, float) for name in NAMES if name in saved}
        unknown = {*saved.contents} - {*NAMES} | {*table.feature_names} - {*NAMES[:FIRST_STATEFUL]}
        stored.require(not unknown, f"it has features that this release lacks: {sorted(unknown)}")
        step_back = stored.value("step_back", float) if "step_back" in stored else 0.0
        in_range = all(abs(weight) < _LARGEST_WEIGHT for weight in (*weights.values(), step_back))
        stored.require(in_range, "a weight is out of range")
        models = {
            name: model.restore(stored.part("features").part(name), target_words)
            for name, _, model, *_ in STATEFUL_FEATURES
            if name in weights
        }
        return cls(table, models, weights, step_back)


@kernel
def _decode(
    source: Sentences,
    walls: Bools,
    placements: Placements,
    scorer: Scorer,
    limits: SearchLimits,
    chart: Chart,
    stacks: Stacks,
    paths: Paths,
    found: Found,
) -> int:
    enter_matches(chart, scorer.options.matches)
    rows = int64(0)
    for sentence in range(len(source.starts) - 1):
        first, stop = source.starts[sentence], source.starts[sentence + 1]
        mark_reachable(chart, first, stop, walls, limits.distortion_limit)
        estimate_spans(chart, first, stop, scorer)
        best = search(stacks, chart, first, stop, placements, scorer, limits)
        for _ in range(write_best(stacks.hypotheses, best, paths, scorer.options, found, rows)):
            found.sentence[rows] = sentence
            rows += 1
    return rows
