"""Scoring grammars: align each afresh, and count the bits of its rules and its spellings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from smt.core.arrays import I64
from smt.core.workers import Workers
from smt.numerals.align import Alignment, Schedule, align
from smt.numerals.arithmetic import MAX_TOKENS, Expansions, expand, expand_all
from smt.numerals.code import Code, rising_factorials, settle, tabulate
from smt.numerals.examples import Example
from smt.numerals.grammar import Grammar, as_array, grammar_bits
from smt.numerals.letters import fold, surface
from smt.numerals.phrases import index_phrases
from smt.numerals.polish import polish

_BATCH = 16
_SCHEDULES = (Schedule(0.1, 3, 30.0), Schedule(0.1, 6, 6.0), Schedule(10.0, 3, 1.0))


class Fit(NamedTuple):
    """How well some expansions spell the examples."""

    bits: float
    cuts: list[list[int]]
    """For each example, where each token's letters end. Empty if it is set aside."""


class Judge:
    """Scores grammars on one list of examples, and remembers what it has seen."""

    def __init__(self, examples: Sequence[Example], workers: Workers) -> None:
        self.examples = examples
        self.phrases = index_phrases(examples)
        self.workers = workers
        self.rising = rising_factorials(len(examples) * MAX_TOKENS)
        self.work = 0
        """Letters times tokens, over all alignments so far."""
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

    def fit(self, grammar: Grammar) -> Fit:
        return self.fits[self.signatures[grammar]]

    def spelled(self, grammar: Grammar) -> list[tuple[str, I64, list[int]]]:
        """Each example's folded phrase, tokens and cuts, under a polished grammar."""
        rules = as_array(grammar)
        return [
            (fold(surface(phrase)), expand(rules, number), list(cuts))
            for (phrase, number), cuts in zip(self.examples, self.fit(grammar).cuts, strict=True)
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
        fresh: dict[int, Expansions] = {}
        for grammar in grammars:
            if grammar not in self.signatures:
                tokens, signature = expand_all(as_array(grammar), self.phrases.numbers)
                self.signatures[grammar], self.priors[grammar] = signature, grammar_bits(grammar)
                if signature not in self.rough:
                    fresh[signature] = tokens
        queue = iter(fresh.values())
        batches = iter(lambda: list(islice(queue, _BATCH)), [])
        scores = (bits for batch in self.workers.map(self._rough_scores, batches) for bits in batch)
        self.rough.update(zip(fresh, scores, strict=True))
        letters = len(self.phrases.letters) // len(self.phrases.numbers)
        self.work += letters * sum(len(tokens.symbols) for tokens in fresh.values())

    def polish(self, grammars: Iterable[Grammar], *, thoroughly: bool = False) -> None:
        """Polish the best of each grammar's alignments, or all of them."""
        wanted = {self.signatures[grammar]: grammar for grammar in grammars}
        wanted = {key: g for key, g in wanted.items() if thoroughly or key not in self.fits}
        fits = self.workers.map(
            self._best_fit, wanted.values(), len(_SCHEDULES) if thoroughly else 1
        )
        self.fits.update(zip(wanted, fits, strict=True))

    def _attempt(self, tokens: Expansions, schedule: Schedule) -> tuple[float, Alignment, Code]:
        alignment = align(self.phrases, tokens, schedule)
        code = tabulate(self.phrases, tokens, alignment, self.rising)
        return settle(self.phrases, tokens, alignment, code), alignment, code

    def _rough_scores(self, batch: list[Expansions]) -> list[float]:
        return [self._attempt(tokens, _SCHEDULES[0])[0] for tokens in batch]

    def _best_fit(self, grammar: Grammar, starts: int) -> Fit:
        tokens, _ = expand_all(as_array(grammar), self.phrases.numbers)
        attempts = [self._attempt(tokens, schedule) for schedule in _SCHEDULES]
        distinct = {bits: (alignment, code) for bits, alignment, code in attempts}
        fits = (self._polished(tokens, *distinct[bits]) for bits in sorted(distinct)[:starts])
        return min(fits, key=lambda fit: fit.bits)

    def _polished(self, tokens: Expansions, alignment: Alignment, code: Code) -> Fit:
        polish(self.phrases, code)
        bits = settle(self.phrases, tokens, alignment, code)
        cuts: list[list[int]] = [
            [] if code.aside[e] else (code.ends[first:last] - self.phrases.starts[e]).tolist()
            for e, (first, last) in enumerate(pairwise(tokens.starts))
        ]
        return Fit(bits, cuts)
