"""The bits of a grammar's rules: what many languages do is cheap, and so is being consistent."""

import math
from itertools import pairwise

from smt.numerals.grammar.rules import BASE_FIRST, LAST_MULTIPLE, MULTIPLIER_FIRST, Grammar, Rule

_RULE_BITS = 5.0
_LONE_MULTIPLIER_BITS = 20.0  # for a rule whose only multiplier is 1, and says it
_COMMON_FIRST_BASES = {10: 0.0, 20: 2.0, 5: 2.0}
_COMMON_STEPS = {1: 1.0, 10: 0.0, 1000: 1.0, 100: 2.0, 10_000: 2.0}


def prior_bits(grammar: Grammar) -> float:
    bits = sum(1 + math.log2(rule.start + 1) for rule in grammar if not rule.base)
    rules = [rule for rule in grammar if rule.base]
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
