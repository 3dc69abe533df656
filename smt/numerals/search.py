"""Find the grammars that spell the examples in the fewest bits.

Best-first search, widely on a few examples and then narrowly on more. It is bounded by a count of
work, never by the clock, so the same examples always give the same model.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.core.workers import Workers
from smt.numerals.affixes import reattach_endings
from smt.numerals.arithmetic import OWNER, SYMBOL, expand, expand_all
from smt.numerals.examples import Example
from smt.numerals.grammar import Grammar, as_array, irregular
from smt.numerals.judge import Judge
from smt.numerals.moves import neighbours, openings

RIVAL_BITS = 3.0
"""A grammar this close to the best is not ruled out by the examples."""

_FEW, _MORE, _MOST = 32, 120, 400
_WIDE_WORK, _NARROW_WORK = 12_000_000, 60_000_000
_MOST_RIVALS, _MOST_RESERVES = 5, 3
_SMALL = 1000
_MOST_ALIKE = 3
_MOST_ODD_NUMBERS = 24
_RESERVE_SHARE = 0.25


class Candidate(NamedTuple):
    grammar: Grammar
    bits: float
    cuts: dict[int, list[int]]
    """For the examples aligned, by index: where each token's letters end; [] if set aside."""


def find_grammars(examples: Sequence[Example], workers: Workers) -> list[Candidate]:
    """The best grammar, its rivals and some reserves, best first. Examples come sorted."""
    judge = Judge([examples[e] for e in _sample(examples, _FEW)], workers)
    judge.score(openings(examples[-1][1]))
    _climb(judge, beam=24 if len(examples) <= 20 else 3, work=_WIDE_WORK, widely=True)
    if len(examples) > _FEW:
        leaders = judge.leaders(12)
        judge = Judge([examples[e] for e in _sample(examples, _MORE)], workers)
        judge.score(leaders)
        _climb(judge, beam=1, work=_NARROW_WORK, widely=False)
    for grammar in judge.leaders(3):
        _try_irregulars(judge, grammar)
    finalists = _finalists(judge)
    chosen = _informative(examples, finalists[0])
    if len(examples) > _MORE:
        judge = Judge([examples[e] for e in chosen], workers)
        judge.score(finalists)
    judge.polish(finalists)
    return [_candidate(judge, grammar, chosen) for grammar in sorted(finalists, key=judge.bits)]


def _candidate(judge: Judge, grammar: Grammar, chosen: Sequence[int]) -> Candidate:
    spelled = [
        (text, tokens[:, SYMBOL].tolist(), cuts) for text, tokens, cuts in judge.spelled(grammar)
    ]
    reattach_endings(spelled)
    cuts = {e: cuts for e, (_, _, cuts) in zip(chosen, spelled, strict=True)}
    return Candidate(grammar, judge.bits(grammar), cuts)


def _sample(examples: Sequence[Example], count: int) -> list[int]:
    """Up to `count` indices. Most go to small numbers, which show the words and align fast."""
    small = sum(number < _SMALL for _, number in examples)
    large = _spread(len(examples) - small, max(count // 3, count - small))
    return [*_spread(small, count - len(large)), *(small + e for e in large)]


def _spread(size: int, count: int) -> list[int]:
    """Up to `count` indices, evenly spaced."""
    return np.linspace(0, size - 1, min(size, count)).round().astype(int).tolist()


def _climb(judge: Judge, *, beam: int, work: int, widely: bool) -> None:
    """Expand the best grammars until all in the beam have had their turn, or the work is done."""
    largest = int(judge.phrases.numbers.max())
    expanded: set[Grammar] = set()
    while True:
        judge.polish(judge.leaders(beam + 2, _MOST_ALIKE))
        waiting = [
            grammar for grammar in judge.leaders(beam, _MOST_ALIKE) if grammar not in expanded
        ]
        if not waiting or judge.work > work:
            judge.polish(judge.leaders(2 * beam), thoroughly=True)
            return
        for grammar in waiting[: 1 + beam // 8]:
            expanded.add(grammar)
            steps = neighbours(grammar, largest, widely=widely)
            judge.score(steps)
            # Unpolished, a step would lose to its polished parent even when it is the better.
            judge.polish(sorted(steps, key=judge.rough_bits)[:3])


def _try_irregulars(judge: Judge, grammar: Grammar) -> None:
    """Let numbers that the rules fit badly be words of their own, one by one and then together."""
    trials = {n: tuple(sorted((*grammar, irregular(n)))) for n in _odd_numbers(judge, grammar)}
    judge.score(trials.values())
    hopeful = [n for n in trials if judge.rough_bits(trials[n]) < judge.rough_bits(grammar)]
    hopeful.sort(key=lambda n: judge.rough_bits(trials[n]))
    together = [
        tuple(sorted((*grammar, *map(irregular, hopeful[:count]))))
        for count in range(1, len(hopeful) + 1)
    ]
    judge.score(together)
    judge.polish(sorted(together, key=judge.rough_bits)[:2])


def _odd_numbers(judge: Judge, grammar: Grammar) -> list[int]:
    """Numbers of two words, one of which is spelled as it is in no other number."""
    owners: defaultdict[int, defaultdict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    pairs = set()
    for text, tokens, cuts in judge.spelled(grammar):
        rows = tokens.tolist()
        for (symbol, _, owner, _), (begin, end) in zip(rows, pairwise([0, *cuts]), strict=False):
            owners[symbol][text[begin:end]].add(owner)
        pairs |= {
            a[OWNER] for a, b in zip(rows[::2], rows[2::2], strict=False) if a[OWNER] == b[OWNER]
        }
    odd = {
        min(numbers)
        for forms in owners.values()
        for numbers in forms.values()
        if len(numbers) == 1 < len(forms)
    }
    return sorted(n for n in odd & pairs if n > 0)[:_MOST_ODD_NUMBERS]


def _symbols(grammar: Grammar, numbers: Iterable[int]) -> list[set[int]]:
    rules = as_array(grammar)
    return [set(expand(rules, number)[:, SYMBOL].tolist()) for number in numbers]


def _finalists(judge: Judge) -> list[Grammar]:
    """Rivals differ from the best on some number. Reserves can write some number that it cannot."""
    ranked = judge.ranked()
    least, numbers = judge.bits(ranked[0]), judge.phrases.numbers.tolist()
    probes = np.union1d(np.arange(1, min(numbers[-1], 999) + 1), numbers)
    by_behaviour: dict[int, Grammar] = {}
    for grammar in ranked:
        if judge.bits(grammar) > least + RIVAL_BITS or len(by_behaviour) > _MOST_RIVALS:
            break
        by_behaviour.setdefault(expand_all(as_array(grammar), probes)[1], grammar)
    finalists, reserves = list(by_behaviour.values()), 0
    lacking = probes.tolist()
    for grammar in judge.leaders(100):
        if (
            not lacking
            or reserves == _MOST_RESERVES
            or judge.bits(grammar) > least * (1 + _RESERVE_SHARE)
        ):
            break
        known = set().union(*_symbols(grammar, numbers))
        needs = _symbols(grammar, lacking)
        still_lacking = [n for n, symbols in zip(lacking, needs, strict=True) if symbols - known]
        if len(still_lacking) < len(lacking) and grammar not in finalists:
            finalists.append(grammar)
            reserves += 1
        lacking = still_lacking
    return finalists


def _informative(examples: Sequence[Example], grammar: Grammar) -> list[int]:
    """The examples to align: all, or those that show a new word or new neighbours, and a sample."""
    if len(examples) <= _MOST:
        return list(range(len(examples)))
    rules = as_array(grammar)
    chosen = set(_sample(examples, _MORE))
    for width, most in ((1, 2 * _MOST), (3, _MOST)):
        seen: set[object] = set()
        for e, (phrase, number) in enumerate(examples):
            symbols = expand(rules, number)[:, SYMBOL].tolist()
            shown = {*zip(*(symbols[k:] for k in range(width)), strict=False), *phrase.split()[1:]}
            if len(chosen) < most and shown - seen:
                chosen.add(e)
                seen |= shown
    return sorted(chosen)
