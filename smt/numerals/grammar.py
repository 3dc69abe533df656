"""A grammar is a few rules that say how a language splits a number. It knows no words.

The rule with the highest start that covers n writes it as q × base + r. The *head*, q × base, and
the *remainder*, r, are then split in the same way. A number that no rule covers is one word.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.core.arrays import I64

# How a head is said.
OWN_WORD, MULTIPLIER_FIRST, BASE_FIRST = range(3)
# Which multiple a remainder is counted with.
LAST_MULTIPLE, NEXT_MULTIPLE, BOTH_MULTIPLES = range(3)


class Rule(NamedTuple):
    start: int
    base: int
    """0 makes `start` an irregular word, and covers no other number."""
    head: int = OWN_WORD
    says_one: int = 0
    """A multiplier of 1 is spoken: "one hundred"."""
    remainder_first: int = 0
    names: int = LAST_MULTIPLE
    """The next multiple gives overcounting: 13 as "one towards sixteen"."""
    back: int = 0
    """So many numbers below each multiple count down from it: 18 as "two from twenty"."""
    back_flipped: int = 0
    """Counting down puts head and remainder in the other order."""
    lowest: int = 0
    """Remainders run from here to base + lowest − 1. Exact multiples stay exact."""
    halves: int = 0
    """Heads count double bases, less half of one if odd: 50 as "half from three score"."""


START, BASE, HEAD, SAYS_ONE, REMAINDER_FIRST, NAMES, BACK, BACK_FLIPPED, LOWEST, HALVES = range(10)

Grammar = tuple[Rule, ...]
"""Rules in order of their starts."""

LARGEST_SMALL_BASE = 60
"""Only bases up to here have teens, count down or count towards the next multiple."""

_RULE_BITS = 5.0
_LONE_MULTIPLIER_BITS = 20.0  # for a rule whose only multiplier is 1, and says it
_COMMON_FIRST_BASES = {10: 0.0, 20: 2.0, 5: 2.0}
_COMMON_STEPS = {1: 1.0, 10: 0.0, 1000: 1.0, 100: 2.0, 10_000: 2.0}


def irregular(number: int) -> Rule:
    return Rule(number, 0)


def regular_rules(grammar: Grammar) -> Grammar:
    return tuple(rule for rule in grammar if rule.base)


def is_sound(rule: Rule) -> bool:
    """Whether a loaded rule is one that the kernels can apply."""
    numbers = all(type(field) is int and 0 <= field < 10**18 for field in rule)
    flags = rule.says_one, rule.remainder_first, rule.back_flipped, rule.halves
    return numbers and max(flags) <= 1 and max(rule.head, rule.names) <= 2 and rule.base != 1


def as_array(grammar: Grammar) -> I64:
    return np.array(grammar, np.int64).reshape(-1, len(Rule._fields))


def grammar_bits(grammar: Grammar) -> float:
    """The prior: what many languages do is cheap, and so is doing as the rule below does."""
    bits = sum(1 + math.log2(rule.start + 1) for rule in grammar if not rule.base)
    rules = regular_rules(grammar)
    bits += sum(_RULE_BITS + _option_bits(rule) for rule in rules)
    if rules:
        bits += _first_rule_bits(rules[0])
    for below, rule in pairwise(rules):
        bits += _step_bits(rule.base, below.base, rules[0].base) + _disharmony_bits(rule, below)
        if below.says_one and rule.start <= 2 * below.base:
            bits += _LONE_MULTIPLIER_BITS
    return bits


def _first_rule_bits(rule: Rule) -> float:
    unruled = max(0, rule.start - 2 * rule.base) / 4  # each needs a word of its own
    base = _COMMON_FIRST_BASES.get(rule.base, 1.5 * math.log2(rule.base + 1))
    return unruled + base + rule.remainder_first


def _step_bits(base: int, below: int, first: int) -> float:
    step, rest = divmod(base, below)
    if rest:
        return 3 + 2 * math.log2(base)
    if base == 20 or step == first != 10:
        return 1.0
    return _COMMON_STEPS.get(step, 1.5 * math.log2(step + 1))


def _option_bits(rule: Rule) -> float:
    bits = 6.0 * (rule.names != LAST_MULTIPLE) + 4.0 * rule.halves + 0.1 * rule.says_one
    if rule.start != rule.base:
        bits += 1.0 if rule.start == 2 * rule.base else 4.0
    if rule.back:
        bits += 5 + math.log2(rule.back + 1)
    if rule.lowest:
        bits += 2 + math.log2(rule.base)
    return bits


def _disharmony_bits(rule: Rule, below: Rule) -> float:
    reversed_head = {rule.head, below.head} == {MULTIPLIER_FIRST, BASE_FIRST}
    reversed_sum = rule.remainder_first != below.remainder_first
    return 2.0 * reversed_head + 1.0 * reversed_sum + 0.5 * (below.says_one > rule.says_one)


def describe(rule: Rule) -> str:
    """The rule as a linguist would put it."""
    if not rule.base:
        return f"{rule.start} is a word of its own"
    unit = rule.base * (1 + rule.halves)
    head = (f"a word for each multiple of {unit}", f"multiplier × {unit}", f"{unit} × multiplier")
    parts = [head[rule.head], "the remainder"][:: -1 if rule.remainder_first else 1]
    notes = [f"from {rule.start - rule.back}: {parts[0]}, then {parts[1]}"]
    if rule.head != OWN_WORD:
        notes.append(f"a multiplier of 1 is {'spoken' if rule.says_one else 'silent'}")
    if rule.halves:
        notes.append(f"odd multiples of {rule.base} are {rule.base} less than the next")
    if rule.names == NEXT_MULTIPLE:
        notes.append("a remainder counts towards the next multiple, which is the one named")
    if rule.names == BOTH_MULTIPLES:
        notes.append("with a remainder, both the last multiple and the next are named")
    if rule.back:
        notes.append(f"the {rule.back} below each multiple count down from it")
    if rule.lowest:
        notes.append(f"remainders run from {rule.lowest} to {rule.base + rule.lowest - 1}")
    return "; ".join(notes)
