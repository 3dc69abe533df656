"""What a grammar does to a number: a binary tree, flattened to word, junction, word, ...

A word's symbol is its value. A junction's is negative, and names its operation and its rule.
`split` is the one definition of the rules: learning, writing and reading all go through it.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import I32, I64
from smt.core.hashing import EMPTY, intern
from smt.core.jit import inline, kernel, step
from smt.numerals.grammar import (
    BACK,
    BACK_FLIPPED,
    BASE,
    BASE_FIRST,
    BOTH_MULTIPLES,
    HALVES,
    HEAD,
    LAST_MULTIPLE,
    LOWEST,
    NAMES,
    OWN_WORD,
    REMAINDER_FIRST,
    SAYS_ONE,
    START,
)

MAX_NUMBER = 10**18 - 1
MAX_TOKENS = 127

WORD = 0
# TOWARDS is overcounting. BESIDE sets the last multiple beside an overcounted n, written −n.
PLUS, MINUS, TIMES, TOWARDS, BESIDE, HALF = range(1, 7)
_OPERATIONS = 8

# A token's columns. OWNER is the number that the nearest junction above it (or it itself) makes.
SYMBOL, ROLE, OWNER, DEPTH = range(4)
# A word's role is FREE, or else twice its junction's symbol, less 1 if it is on the right.
FREE = 0
# A junction's role is FREE too, unless a place is empty: the "zero" or "and" of 103.
_SKIPS_PLACE = 1


@inline
def junction_of(operation: int, rule: int) -> int:
    return -(rule * _OPERATIONS + operation)


@inline
def operation_and_rule(junction: int) -> tuple[int, int]:
    return -junction % _OPERATIONS, -junction // _OPERATIONS


def sum_junction(rule: int) -> int:
    return -(rule * _OPERATIONS + PLUS)


def product_junction(rule: int) -> int:
    return -(rule * _OPERATIONS + TIMES)


def operation_of(junction: int) -> int:
    return -junction % _OPERATIONS


def rule_of(junction: int) -> int:
    return -junction // _OPERATIONS


@inline
def _covering_rule(rules: I64, n: int) -> int:
    covering = -1
    for k in range(len(rules)):
        base = rules[k, BASE]
        if base == 0:
            if n == rules[k, START]:
                return -1
        elif n >= rules[k, START] - rules[k, BACK] and (
            rules[k, LOWEST] == 0 or n >= base + rules[k, LOWEST] or n % base == 0
        ):
            covering = k
    return covering


@inline
def _split_head(rules: I64, k: int, n: int) -> tuple[int, int, int]:
    base = rules[k, BASE]
    unit = base * (1 + rules[k, HALVES])
    if n % unit and n > base:
        return junction_of(HALF, k), base, n + base
    if rules[k, HEAD] == OWN_WORD or n < unit or (n == unit and not rules[k, SAYS_ONE]):
        return WORD, 0, 0
    if rules[k, HEAD] == BASE_FIRST:
        return junction_of(TIMES, k), unit, n // unit
    return junction_of(TIMES, k), n // unit, unit


@step
def split(rules: I64, number: int) -> tuple[int, int, int]:
    """The junction of a number and the numbers on its left and right, or WORD."""
    n = abs(number)
    k = _covering_rule(rules, n)
    if k < 0:
        return WORD, 0, 0
    base, remainder_first = rules[k, BASE], rules[k, REMAINDER_FIRST]
    remainder = n % base
    if remainder == 0:
        return _split_head(rules, k, n)
    operation, head = PLUS, n - remainder
    if remainder < rules[k, LOWEST] and head > base:
        head, remainder = head - base, remainder + base
    elif base - remainder <= rules[k, BACK]:
        operation, head, remainder = MINUS, head + base, base - remainder
        remainder_first ^= rules[k, BACK_FLIPPED]
    elif rules[k, NAMES] == BOTH_MULTIPLES and number > 0:
        return junction_of(BESIDE, k), head, -n
    elif rules[k, NAMES] != LAST_MULTIPLE:
        operation, head = TOWARDS, head + base
    if remainder_first:
        return junction_of(operation, k), remainder, head
    return junction_of(operation, k), head, remainder


@inline
def base_side(rules: I64, junction: int) -> int:
    """Which side of a product is the base, which is always one word: 0, 1, or −1 if no product."""
    operation, k = operation_and_rule(junction)
    return -1 if operation != TIMES else 0 if rules[k, HEAD] == BASE_FIRST else 1


@inline
def _skips_place(rules: I64, junction: int, number: int) -> bool:
    operation, k = operation_and_rule(junction)
    remainder, skips = number % rules[k, BASE], False
    for lower in range(k):
        skips |= remainder < rules[lower, BASE] <= rules[k, BASE] // 10
    return skips and operation == PLUS


@step
def _expand(rules: I64, number: int, tokens: I64, stack: I64) -> int:
    """Fill `tokens` and give their count, which is 0 if the rules never finish the number."""
    count = waiting = depth = 0
    role, owner, is_word = FREE, number, False
    while count + 2 * waiting < MAX_TOKENS:
        junction, left, right = (WORD, 0, 0) if is_word else split(rules, number)
        if junction != WORD:
            stack[waiting, 0], stack[waiting, 1], stack[waiting, 2] = junction, right, number
            stack[waiting, 3], stack[waiting, 4] = depth, role
            waiting, depth = waiting + 1, depth + 1
            number, owner, role = left, number, 2 * junction
            is_word = base_side(rules, junction) == 0
            continue
        _put(tokens, count, number, role, owner, depth)
        if waiting == 0:
            return count + 1
        waiting -= 1
        junction, number, owner = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2]
        role = _SKIPS_PLACE if _skips_place(rules, junction, owner) else FREE
        _put(tokens, count + 1, junction, role, owner, stack[waiting, 3])
        count, depth = count + 2, stack[waiting, 3] + 1
        is_word = base_side(rules, junction) == 1
        # The last word of a sum inflects for the whole: the "one" of "twenty-one thousand".
        operation, k = operation_and_rule(junction)
        ends_sum = operation in (PLUS, TOWARDS) and not rules[k, REMAINDER_FIRST]
        role = stack[waiting, 4] if ends_sum or operation == BESIDE else 2 * junction - 1
    return 0


@inline
def _put(tokens: I64, t: int, symbol: int, role: int, owner: int, depth: int) -> None:
    tokens[t, SYMBOL], tokens[t, ROLE] = symbol, role
    tokens[t, OWNER], tokens[t, DEPTH] = owner, depth


@kernel
def expand(rules: I64, number: int) -> I64:
    """The tokens of one number, as rows."""
    tokens = np.empty((MAX_TOKENS + 1, 4), np.int64)
    return tokens[: _expand(rules, number, tokens, np.empty((MAX_TOKENS, 5), np.int64))]


class Expansions(NamedTuple):
    """The tokens of all examples, end to end. Those at odd places in an example are junctions."""

    symbols: I32
    """Numbered from 0 as they first appear."""
    roles: I32
    multiplies: I32
    """1 for the junction of a product."""
    starts: I64


@kernel
def expand_all(rules: I64, numbers: I64) -> tuple[Expansions, int]:
    """The expansions, and a hash that is equal for grammars which these numbers confuse."""
    tokens = np.empty((MAX_TOKENS + 1, 4), np.int64)
    stack = np.empty((MAX_TOKENS, 5), np.int64)
    starts = np.empty(len(numbers) + 1, np.int64)
    starts[0] = 0
    for e in range(len(numbers)):
        starts[e + 1] = starts[e] + _expand(rules, numbers[e], tokens, stack)
    symbols, roles = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.int32)
    multiplies = np.empty(starts[-1], np.int32)
    ids = np.empty((4 * len(symbols) + 1, 2), np.int64)
    for row in range(len(ids)):
        ids[row, 0] = ids[row, 1] = EMPTY
    offset = 2 * _OPERATIONS * (len(rules) + 1)  # keys must not be negative
    symbol_count = role_count = signature = 0
    for e in range(len(numbers)):
        for k in range(_expand(rules, numbers[e], tokens, stack)):
            symbol = intern(ids, 2 * (tokens[k, SYMBOL] + offset), symbol_count)
            role = intern(ids, 2 * (tokens[k, ROLE] + offset) + 1, role_count)
            symbol_count, role_count = max(symbol_count, symbol + 1), max(role_count, role + 1)
            symbols[starts[e] + k], roles[starts[e] + k] = symbol, role
            product = k % 2 == 1 and base_side(rules, tokens[k, SYMBOL]) >= 0
            multiplies[starts[e] + k] = product
            signature = (signature ^ (signature >> 29)) * 1_000_003
            signature += (symbol << 20) + 2 * role + product
        signature = signature * 31 + starts[e + 1]
    return Expansions(symbols, roles, multiplies, starts), signature
