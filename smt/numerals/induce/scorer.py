"""Scoring grammars: align each afresh, and count the bits of its rules and its spellings.

Every grammar gets a *rough* score, from one run of EM. The few that matter are then *polished*.
Grammars that give the examples the same trees have one *signature*, and are aligned only once.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from smt.core.workers import Workers, in_batches
from smt.numerals.examples import Example
from smt.numerals.grammar.parse import Parse
from smt.numerals.grammar.rules import Grammar, as_array
from smt.numerals.grammar.tree import MAX_NODES, Forest, expand, expand_all
from smt.numerals.induce.description_length import (
    Seating,
    description_length,
    rising_factorials,
    settle,
    tabulate,
)
from smt.numerals.induce.em import Schedule, align
from smt.numerals.induce.index import index_phrases
from smt.numerals.induce.polish import polish
from smt.numerals.induce.prior import prior_bits

_BATCH = 16
_SCHEDULES = (Schedule(0.1, 3, 30.0), Schedule(0.1, 6, 6.0), Schedule(10.0, 3, 1.0))


class Fit(NamedTuple):
    """How well a grammar spells the examples."""

    bits: float
    cuts: list[list[int]]
    """For each example, where each node's letters end. Empty if it is set aside."""


class GrammarScorer:
    """Scores grammars on one list of examples, and remembers what it has seen."""

    def __init__(self, examples: Sequence[Example], workers: Workers) -> None:
        self.examples = examples
        self.phrases = index_phrases(examples)
        self.workers = workers
        self.rising = rising_factorials(len(examples) * MAX_NODES)
        self.work = 0
        """Letters times nodes, over all alignments so far."""
        self.signatures: dict[Grammar, int] = {}
        self.priors: dict[Grammar, float] = {}
        self.rough: dict[int, float] = {}
        self.fits: dict[int, Fit] = {}

    def bits(self, grammar: Grammar) -> float:
        signature = self.signatures[grammar]
        fit = self.fits.get(signature)
        return self.priors[grammar] + (fit.bits if fit else self.rough[signature])

    def rough_bits(self, grammar: Grammar) -> float:
        """The bits before polishing, which every scored grammar has."""
        return self.priors[grammar] + self.rough[self.signatures[grammar]]

    def parses(self, grammar: Grammar) -> list[Parse]:
        """The examples that a polished grammar does not set aside."""
        rules, fit = as_array(grammar), self.fits[self.signatures[grammar]]
        return [
            Parse(number, expand(rules, number), [phrase[a:b] for a, b in pairwise([0, *cuts])])
            for (phrase, number), cuts in zip(self.examples, fit.cuts, strict=True)
            if cuts
        ]

    def ranked(self) -> list[Grammar]:
        return sorted(self.signatures, key=self.bits)

    def leaders(self, count: int, most_alike: int | None = None) -> list[Grammar]:
        """The best grammars that differ on these examples, and only so many with the same bases."""
        best: dict[int, Grammar] = {}
        families: Counter[frozenset[int]] = Counter()
        for grammar in self.ranked():
            family = frozenset(rule.base for rule in grammar)
            if self.signatures[grammar] not in best and families[family] != most_alike:
                best[self.signatures[grammar]] = grammar
                families[family] += 1
            if len(best) == count:
                break
        return list(best.values())

    def score(self, grammars: Iterable[Grammar]) -> None:
        fresh: dict[int, Forest] = {}
        for grammar in grammars:
            if grammar not in self.signatures:
                forest, signature = expand_all(as_array(grammar), self.phrases.numbers)
                self.signatures[grammar], self.priors[grammar] = signature, prior_bits(grammar)
                if signature not in self.rough:
                    fresh[signature] = forest
        batches = in_batches(fresh.values(), _BATCH)
        scores = (bits for batch in self.workers.map(self._rough_scores, batches) for bits in batch)
        self.rough.update(zip(fresh, scores, strict=True))
        letters = len(self.phrases.letters) // len(self.phrases.numbers)
        self.work += letters * sum(len(forest.symbols) for forest in fresh.values())

    def polish(self, grammars: Iterable[Grammar], *, thoroughly: bool = False) -> None:
        """Polish the best of each grammar's alignments, or all of them."""
        wanted = {self.signatures[grammar]: grammar for grammar in grammars}
        wanted = {key: g for key, g in wanted.items() if thoroughly or key not in self.fits}
        tries = len(_SCHEDULES) if thoroughly else 1
        fits = self.workers.map(self._best_fit, wanted.values(), tries)
        self.fits.update(zip(wanted, fits, strict=True))

    def _rough_scores(self, batch: list[Forest]) -> list[float]:
        aligned = ((forest, align(self.phrases, forest, _SCHEDULES[0])) for forest in batch)
        return [description_length(self.phrases, *pair, self.rising) for pair in aligned]

    def _best_fit(self, grammar: Grammar, tries: int) -> Fit:
        forest, _ = expand_all(as_array(grammar), self.phrases.numbers)
        alignments = (align(self.phrases, forest, schedule) for schedule in _SCHEDULES)
        seatings = (tabulate(self.phrases, forest, cuts, self.rising) for cuts in alignments)
        distinct = {settle(seating): seating for seating in seatings}
        fits = (_polished(distinct[bits]) for bits in sorted(distinct)[:tries])
        return min(fits, key=lambda fit: fit.bits)


def _polished(seating: Seating) -> Fit:
    polish(seating)
    bits, ends, starts = settle(seating), seating.cuts.ends, seating.phrases.starts
    cuts: list[list[int]] = [
        [] if seating.aside[ex] else (ends[first:last] - starts[ex]).tolist()
        for ex, (first, last) in enumerate(pairwise(seating.forest.starts))
    ]
    return Fit(bits, cuts)
