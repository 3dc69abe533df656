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
from smt.numerals.ensemble import RIVAL_BITS
from smt.numerals.examples import Example
from smt.numerals.grammar.parse import Parse
from smt.numerals.grammar.rules import Grammar, as_array, irregular
from smt.numerals.grammar.tree import expand, expand_all, symbols_of
from smt.numerals.induce.endings import reattach_endings
from smt.numerals.induce.moves import neighbours, openings
from smt.numerals.induce.scorer import GrammarScorer
from smt.numerals.letters import fold

_FEW, _MORE, _MOST = 32, 120, 400  # examples: for the wide search, the narrow one, and the end
_WIDE_WORK, _NARROW_WORK = 12_000_000, 60_000_000
_MOST_RIVALS, _MOST_RESERVES = 5, 3
_SMALL = 1000
_MOST_ALIKE = 3  # grammars in the beam with the same bases
_MOST_ODD_NUMBERS = 24
_RESERVE_SHARE = 0.25


class Candidate(NamedTuple):
    grammar: Grammar
    bits: float
    parses: list[Parse]
    """The examples that it was aligned to, and did not set aside."""


def find_grammars(examples: Sequence[Example], workers: Workers) -> list[Candidate]:
    """The best grammar, its rivals and some reserves, best first. Examples come sorted."""
    scorer = GrammarScorer([examples[ex] for ex in _sample(examples, _FEW)], workers)
    scorer.score(openings(examples[-1][1]))
    _climb(scorer, beam=24 if len(examples) <= 20 else 3, work=_WIDE_WORK, widely=True)
    if len(examples) > _FEW:
        leaders = scorer.leaders(12)
        scorer = GrammarScorer([examples[ex] for ex in _sample(examples, _MORE)], workers)
        scorer.score(leaders)
        _climb(scorer, beam=1, work=_NARROW_WORK, widely=False)
    for grammar in scorer.leaders(3):
        _try_irregulars(scorer, grammar)
    finalists = _finalists(scorer)
    if len(examples) > _MORE:
        scorer = GrammarScorer(_informative(examples, finalists[0]), workers)
        scorer.score(finalists)
    scorer.polish(finalists)
    return [
        Candidate(grammar, scorer.bits(grammar), reattach_endings(scorer.parses(grammar)))
        for grammar in sorted(finalists, key=scorer.bits)
    ]


def _sample(examples: Sequence[Example], count: int) -> list[int]:
    """Up to `count` indices. Most go to small numbers, which show the words and align fast."""
    small = sum(number < _SMALL for _, number in examples)
    large = _spread(len(examples) - small, max(count // 3, count - small))
    return [*_spread(small, count - len(large)), *(small + ex for ex in large)]


def _spread(size: int, count: int) -> list[int]:
    """Up to `count` indices, evenly spaced."""
    return np.linspace(0, size - 1, min(size, count)).round().astype(int).tolist()


def _climb(scorer: GrammarScorer, *, beam: int, work: int, widely: bool) -> None:
    """Expand the best grammars until all in the beam have had their turn, or the work is done."""
    largest = int(scorer.phrases.numbers.max())
    expanded: set[Grammar] = set()
    while True:
        scorer.polish(scorer.leaders(beam + 2, _MOST_ALIKE))
        waiting = [best for best in scorer.leaders(beam, _MOST_ALIKE) if best not in expanded]
        if not waiting or scorer.work > work:
            scorer.polish(scorer.leaders(2 * beam), thoroughly=True)
            return
        for grammar in waiting[: 1 + beam // 8]:
            expanded.add(grammar)
            steps = neighbours(grammar, largest, widely=widely)
            scorer.score(steps)
            # Unpolished, a step would lose to its polished parent even when it is the better.
            scorer.polish(sorted(steps, key=scorer.rough_bits)[:3])


def _try_irregulars(scorer: GrammarScorer, grammar: Grammar) -> None:
    """Let numbers that the rules fit badly be words of their own, one by one and then together."""
    trials = {n: tuple(sorted((*grammar, irregular(n)))) for n in _odd_numbers(scorer, grammar)}
    scorer.score(trials.values())
    hopeful = [n for n in trials if scorer.rough_bits(trials[n]) < scorer.rough_bits(grammar)]
    hopeful.sort(key=lambda n: scorer.rough_bits(trials[n]))
    together = [
        tuple(sorted((*grammar, *map(irregular, hopeful[:count]))))
        for count in range(1, len(hopeful) + 1)
    ]
    scorer.score(together)
    scorer.polish(sorted(together, key=scorer.rough_bits)[:2])


def _odd_numbers(scorer: GrammarScorer, grammar: Grammar) -> list[int]:
    """Numbers of two words, one of which is spelled as it is in no other number."""
    owners: defaultdict[int, defaultdict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for _, nodes, pieces, _ in scorer.parses(grammar):
        for node, piece in zip(nodes, pieces, strict=True):
            owners[node.symbol][fold(piece)].add(node.owner)
    trees = (expand(as_array(grammar), number) for _, number in scorer.examples)
    pairs = {a.owner for nodes in trees for a, b in pairwise(nodes[::2]) if a.owner == b.owner}
    odd = {
        min(numbers)
        for forms in owners.values()
        for numbers in forms.values()
        if len(numbers) == 1 < len(forms)
    }
    return sorted(n for n in odd & pairs if n > 0)[:_MOST_ODD_NUMBERS]


def _symbols(grammar: Grammar, numbers: Iterable[int]) -> list[set[int]]:
    rules = as_array(grammar)
    return [set(symbols_of(rules, number)) for number in numbers]


def _finalists(scorer: GrammarScorer) -> list[Grammar]:
    """Rivals differ from the best on some number. Reserves can write some number that it cannot."""
    ranked = scorer.ranked()
    least, numbers = scorer.bits(ranked[0]), scorer.phrases.numbers.tolist()
    probes = np.union1d(np.arange(1, min(numbers[-1], 999) + 1), numbers)
    by_behaviour: dict[int, Grammar] = {}
    for grammar in ranked:
        if scorer.bits(grammar) > least + RIVAL_BITS or len(by_behaviour) > _MOST_RIVALS:
            break
        by_behaviour.setdefault(expand_all(as_array(grammar), probes)[1], grammar)
    finalists, reserves = list(by_behaviour.values()), 0
    lacking = probes.tolist()
    for grammar in scorer.leaders(100):
        is_far_behind = scorer.bits(grammar) > least * (1 + _RESERVE_SHARE)
        if not lacking or reserves == _MOST_RESERVES or is_far_behind:
            break
        known = set().union(*_symbols(grammar, numbers))
        needs = _symbols(grammar, lacking)
        still_lacking = [n for n, symbols in zip(lacking, needs, strict=True) if symbols - known]
        if len(still_lacking) < len(lacking) and grammar not in finalists:
            finalists.append(grammar)
            reserves += 1
        lacking = still_lacking
    return finalists


def _informative(examples: Sequence[Example], grammar: Grammar) -> Sequence[Example]:
    """The examples to align: all, or those that show a new word or new neighbours, and a sample."""
    if len(examples) <= _MOST:
        return examples
    rules = as_array(grammar)
    chosen = set(_sample(examples, _MORE))
    for width, most in ((1, 2 * _MOST), (3, _MOST)):
        seen: set[object] = set()
        for ex, (phrase, number) in enumerate(examples):
            symbols = symbols_of(rules, number)
            shown = {*zip(*(symbols[k:] for k in range(width)), strict=False), *phrase.split()[1:]}
            if len(chosen) < most and shown - seen:
                chosen.add(ex)
                seen |= shown
    return [examples[ex] for ex in sorted(chosen)]
