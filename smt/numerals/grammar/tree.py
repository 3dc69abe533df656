"""What a grammar does to a number: a binary tree, flattened to word, junction, word, ...

The leaves are *words*, and a word's *symbol* is its value. The inner nodes are *junctions*: what
is said between two numbers, which is often nothing. A junction's symbol is negative, and names its
operation and its rule. `split` is the one definition of the rules, for learning, writing and
reading alike.
"""

from itertools import repeat
from typing import NamedTuple

import numpy as np

from smt.core.arrays import I32, I64
from smt.core.hashing import EMPTY, intern
from smt.core.jit import inline, kernel, step
from smt.numerals.grammar.rules import BASE_FIRST, BOTH_MULTIPLES, LAST_MULTIPLE, OWN_WORD, Rules

MAX_NUMBER = 10**18 - 1
MAX_NODES = 127

WORD = 0
# TOWARDS is overcounting. BESIDE sets the last multiple beside an overcounted n, written −n.
PLUS, MINUS, TIMES, TOWARDS, BESIDE, HALF = range(1, 7)
_OPERATIONS = 8

# A word's role is FREE, or else twice its junction's symbol, less 1 if it is on the right.
# A junction's role is FREE too, unless a place is empty: the "zero" or "and" of 103.
FREE, SKIPS_PLACE = 0, 1


class Node(NamedTuple):
    symbol: int
    role: int
    owner: int
    """The number that the nearest junction above it, or it itself, makes."""
    depth: int


Slot = tuple[int, int]
"""A symbol in a role."""


def junction_of(operation: int, rule: int) -> int:
    return -(rule * _OPERATIONS + operation)


def operation_of(junction: int) -> int:
    return -junction % _OPERATIONS


def rule_of(junction: int) -> int:
    return -junction // _OPERATIONS


def role_of(junction: int, on_the_right: bool) -> int:
    return 2 * junction - on_the_right


def junction_above(role: int) -> int:
    return -(-role // 2)


# The same functions, for kernels.
_junction_of, _role_of = inline(junction_of), inline(role_of)
jit_operation_of, jit_rule_of = inline(operation_of), inline(rule_of)


@inline
def _covering_rule(rules: Rules, n: int) -> int:
    """The index of the rule that splits n, or −1."""
    covering = -1
    for k in range(len(rules)):
        rule = rules[k]
        if rule.base == 0:
            if n == rule.start:
                return -1
        elif n >= rule.start - rule.back and (
            rule.lowest == 0 or n >= rule.base + rule.lowest or n % rule.base == 0
        ):
            covering = k
    return covering


@inline
def _split_head(rules: Rules, k: int, n: int) -> tuple[int, int, int]:
    rule = rules[k]
    unit = rule.base * (1 + rule.halves)
    if n % unit and n > rule.base:
        return _junction_of(HALF, k), rule.base, n + rule.base
    if rule.head == OWN_WORD or n < unit or (n == unit and not rule.says_one):
        return WORD, 0, 0
    if rule.head == BASE_FIRST:
        return _junction_of(TIMES, k), unit, n // unit
    return _junction_of(TIMES, k), n // unit, unit


@step
def split(rules: Rules, number: int) -> tuple[int, int, int]:
    """The junction of a number and the numbers on its left and right, or WORD."""
    n = abs(number)
    k = _covering_rule(rules, n)
    if k < 0:
        return WORD, 0, 0
    rule = rules[k]
    base, remainder, remainder_first = rule.base, n % rule.base, rule.remainder_first
    if remainder == 0:
        return _split_head(rules, k, n)
    operation, head = PLUS, n - remainder
    if remainder < rule.lowest and head > base:
        head, remainder = head - base, remainder + base
    elif base - remainder <= rule.back:
        operation, head, remainder = MINUS, head + base, base - remainder
        remainder_first ^= rule.back_flipped
    elif rule.names == BOTH_MULTIPLES and number > 0:
        return _junction_of(BESIDE, k), head, -n
    elif rule.names != LAST_MULTIPLE:
        operation, head = TOWARDS, head + base
    if remainder_first:
        return _junction_of(operation, k), remainder, head
    return _junction_of(operation, k), head, remainder


@inline
def base_side(rules: Rules, junction: int) -> int:
    """Which side of a product is the base, which is always one word: 0, 1, or −1 if no product."""
    if jit_operation_of(junction) != TIMES:
        return -1
    return 0 if rules[jit_rule_of(junction)].head == BASE_FIRST else 1


@inline
def _skips_place(rules: Rules, junction: int, number: int) -> bool:
    base, skips = rules[jit_rule_of(junction)].base, False
    for lower in range(jit_rule_of(junction)):
        skips |= number % base < rules[lower].base <= base // 10
    return skips and jit_operation_of(junction) == PLUS


@inline
def _put(rows: I64, k: int, values: tuple[int, ...]) -> None:
    for column in range(len(values)):
        rows[k, column] = values[column]


@step
def _expand(rules: Rules, number: int, nodes: I64, stack: I64) -> int:
    """Fill rows of `nodes` and give their count, which is 0 if the rules never finish."""
    count = waiting = depth = 0
    role, owner, is_word = FREE, number, False
    while count + 2 * waiting < MAX_NODES:
        junction, left, right = (WORD, 0, 0) if is_word else split(rules, number)
        if junction != WORD:
            _put(stack, waiting, (junction, right, number, depth, role))
            waiting, depth = waiting + 1, depth + 1
            number, owner, role = left, number, _role_of(junction, False)
            is_word = base_side(rules, junction) == 0
            continue
        _put(nodes, count, (number, role, owner, depth))
        if waiting == 0:
            return count + 1
        waiting -= 1
        junction, number, owner, depth, outer_role = stack[waiting]
        role = SKIPS_PLACE if _skips_place(rules, junction, owner) else FREE
        _put(nodes, count + 1, (junction, role, owner, depth))
        count, depth = count + 2, depth + 1
        is_word = base_side(rules, junction) == 1
        # The last word of a sum inflects for the whole: the "one" of "twenty-one thousand".
        operation, rule = jit_operation_of(junction), rules[jit_rule_of(junction)]
        ends_sum = operation in (PLUS, TOWARDS) and not rule.remainder_first
        role = outer_role if ends_sum or operation == BESIDE else _role_of(junction, True)
    return 0


@kernel
def _node_rows(rules: Rules, number: int) -> I64:
    nodes = np.empty((MAX_NODES + 1, 4), np.int64)
    return nodes[: _expand(rules, number, nodes, np.empty((MAX_NODES, 5), np.int64))]


def expand(rules: Rules, number: int) -> list[Node]:
    """A number's nodes in the order that they are spoken. Those at odd places are junctions."""
    # Twice as fast as `Node._make`, and every answer passes through here.
    return [*map(tuple.__new__, repeat(Node), _node_rows(rules, number).tolist())]


def symbols_of(rules: Rules, number: int) -> list[int]:
    return _node_rows(rules, number)[:, 0].tolist()


class Forest(NamedTuple):
    """The nodes of many numbers, end to end."""

    symbols: I32
    """Numbered from 0 as they first appear."""
    roles: I32
    multiplies: I32
    """1 for the junction of a product."""
    starts: I64


@kernel
def expand_all(rules: Rules, numbers: I64) -> tuple[Forest, int]:
    """The trees, and a hash that is equal for grammars which these numbers confuse."""
    nodes = np.empty((MAX_NODES + 1, 4), np.int64)
    stack = np.empty((MAX_NODES, 5), np.int64)
    starts = np.zeros(len(numbers) + 1, np.int64)
    for ex in range(len(numbers)):
        starts[ex + 1] = starts[ex] + _expand(rules, numbers[ex], nodes, stack)
    symbols, roles = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.int32)
    multiplies = np.empty(starts[-1], np.int32)
    ids = np.empty((4 * len(symbols) + 1, 2), np.int64)
    ids.fill(EMPTY)
    offset = 2 * _OPERATIONS * (len(rules) + 1)  # keys must not be negative
    symbol_count = role_count = signature = 0
    for ex in range(len(numbers)):
        for k in range(_expand(rules, numbers[ex], nodes, stack)):
            symbol = intern(ids, 2 * (nodes[k, 0] + offset), symbol_count)
            role = intern(ids, 2 * (nodes[k, 1] + offset) + 1, role_count)
            symbol_count, role_count = max(symbol_count, symbol + 1), max(role_count, role + 1)
            symbols[starts[ex] + k], roles[starts[ex] + k] = symbol, role
            product = k % 2 == 1 and base_side(rules, nodes[k, 0]) >= 0
            multiplies[starts[ex] + k] = product
            signature = (signature ^ (signature >> 29)) * 1_000_003
            signature += (symbol << 20) + 2 * role + product
        signature = signature * 31 + starts[ex + 1]
    return Forest(symbols, roles, multiplies, starts), signature
