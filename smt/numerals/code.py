"""The bits that it takes to spell the examples under an alignment: the score of a grammar.

Each symbol is a two-level Chinese restaurant. A token repeats a spelling that its symbol has had
in the same role, or else borrows one from another role, or else makes one up: letter by letter, or
as an edit of a longer one. A few examples may be set aside as mistakes, at a price.
"""

import math
from typing import NamedTuple

import numpy as np

from smt.core.arrays import F64, I32, I64, Bools
from smt.core.jit import inline, kernel, step
from smt.numerals.align import Alignment
from smt.numerals.arithmetic import Expansions
from smt.numerals.letters import MAX_LETTERS, SPACE
from smt.numerals.phrases import EMPTY_JUNCTION, LONE_SPACE, Phrases, spelling_id
from smt.text.similarity import edit_bits

_NEW_IN_ROLE, _NEW_SPELLING = 0.5, 0.15
_EDIT_SOURCES = 6
_IMPOSSIBLE_BITS = 1e4
_UNSPELLED_BITS = 30.0
_REUSE_BITS = 2.0
_FEWEST_TO_DOUBT, _EXAMPLES_PER_MISTAKE = 8, 25

# A table is one spelling of one symbol in one role.
_ROLE, _SPELLING, _BEGIN, _END, _COUNT = range(5)


class Code(NamedTuple):
    """An alignment with its tables, which change together. T tokens, S symbols."""

    symbols: I32  # (T,)
    roles: I32  # (T,)
    begins: I32  # (T,)
    ends: I32  # (T,)
    examples: I32  # (T,)
    aside: Bools  # (examples,)
    offsets: I32  # (S + 1,) each symbol's rows of `members` and `tables`
    members: I32  # (T,) tokens, by symbol
    tables: I64  # (T, 5)
    used: I32  # (S,) how many tables each symbol has
    kinds: I32  # (S,) 1 for a junction
    bits: F64  # (S,)
    rising: F64  # (3, T + 1) log2 of x(x + 1)...(x + n − 1), for x = 1 and each concentration
    scratch: F64


@step
def seat(phrases: Phrases, code: Code, t: int, change: int) -> None:
    """Add token t to its table (+1) or take it away (−1). `bits` is left for the caller."""
    symbol, tables = code.symbols[t], code.tables
    spelling = spelling_id(phrases.spans, code.begins[t], code.ends[t])
    row, last = code.offsets[symbol], code.offsets[symbol] + code.used[symbol]
    while row < last and (
        tables[row, _SPELLING] != spelling or tables[row, _ROLE] != code.roles[t]
    ):
        row += 1
    if row == last:
        code.used[symbol] += 1
        tables[row, _ROLE], tables[row, _SPELLING], tables[row, _COUNT] = code.roles[t], spelling, 0
        tables[row, _BEGIN], tables[row, _END] = code.begins[t], code.ends[t]
    tables[row, _COUNT] += change
    if tables[row, _COUNT] == 0:
        code.used[symbol] -= 1
        for column in range(5):
            tables[row, column] = tables[last - 1, column]


@inline
def _spelled_bits(phrases: Phrases, kind: int, begin: int, end: int) -> float:
    if kind and begin == end:
        return -math.log2(EMPTY_JUNCTION)
    if kind and begin + 1 == end and phrases.letters[begin] == SPACE:
        return -math.log2(LONE_SPACE)
    chance, bits = phrases.opens[kind, begin] * phrases.closes[kind, end], 0.0
    for p in range(begin, end):
        chance *= phrases.spacing[kind, p]
        bits += phrases.letter_bits[p]
    return bits - math.log2(chance) if chance and begin < end else _IMPOSSIBLE_BITS


@inline
def _is_one_word(phrases: Phrases, begin: int, end: int) -> bool:
    spaces = 0
    for p in range(begin, end):
        spaces += phrases.letters[p] == SPACE
    return spaces == 0 and phrases.closes[0, end] > 0


@step
def _invention_bits(phrases: Phrases, code: Code, kind: int, tables: I64, row: int) -> float:
    begin, end = tables[row, _BEGIN], tables[row, _END]
    bits = _spelled_bits(phrases, kind, begin, end)
    if end - begin < 2 or not (kind or _is_one_word(phrases, begin, end)):
        return bits
    new, new_bits = phrases.letters[begin:end], phrases.letter_bits[begin:end]
    for other in range(min(len(tables), _EDIT_SOURCES)):
        longer = tables[other, _END] - tables[other, _BEGIN] - (end - begin)
        if longer > 0 or (longer == 0 and tables[other, _SPELLING] > tables[row, _SPELLING]):
            old = phrases.letters[tables[other, _BEGIN] : tables[other, _END]]
            edit_bits(old, new, new_bits, code.scratch)
            bits = min(bits, code.scratch[0, end - begin])
    return bits


@step
def symbol_bits(phrases: Phrases, code: Code, symbol: int) -> float:
    tables = code.tables[code.offsets[symbol] : code.offsets[symbol] + code.used[symbol]]
    bits = code.rising[2, len(tables)]
    for row in range(len(tables)):
        bits -= code.rising[0, tables[row, _COUNT] - 1] + math.log2(_NEW_IN_ROLE)
        in_role = same_spelling = 0
        for other in range(row):
            in_role += tables[other, _COUNT] * (tables[other, _ROLE] == tables[row, _ROLE])
            same_spelling += tables[other, _SPELLING] == tables[row, _SPELLING]
        bits += code.rising[1, in_role + tables[row, _COUNT]] - code.rising[1, in_role]
        if same_spelling:
            bits -= math.log2(same_spelling)
        else:
            bits += _invention_bits(phrases, code, code.kinds[symbol], tables, row)
            bits -= math.log2(_NEW_SPELLING)
    return bits


@step
def _toggle(phrases: Phrases, tokens: Expansions, code: Code, e: int) -> float:
    """Set an example aside, or take it back. Gives the change in bits."""
    code.aside[e] = not code.aside[e]
    sign = -1 if code.aside[e] else 1
    change = -sign * phrases.aside_bits[e]
    for t in range(tokens.starts[e], tokens.starts[e + 1]):
        seat(phrases, code, t, sign)
    for t in range(tokens.starts[e], tokens.starts[e + 1]):
        symbol = code.symbols[t]
        change -= code.bits[symbol]
        code.bits[symbol] = symbol_bits(phrases, code, symbol)
        change += code.bits[symbol]
    return change


@step
def _reuse_bits(phrases: Phrases, tokens: Expansions, code: Code) -> float:
    """What is saved when sums, or products, share a junction: one "and" often serves for all."""
    saved = 0.0
    for symbol in range(len(code.bits)):
        usual = _usual_junction(tokens, code, symbol)
        for other in range(symbol if usual else 0):
            if _usual_junction(tokens, code, other) == usual:
                table = code.tables[_fullest_table(code, symbol)]
                bits = _spelled_bits(phrases, 1, table[_BEGIN], table[_END])
                saved += max(0.0, bits - _REUSE_BITS)
                break
    return saved


@inline
def _usual_junction(tokens: Expansions, code: Code, symbol: int) -> int:
    """One number for a junction's usual spelling and whether it multiplies; 0 for a word."""
    if not (code.kinds[symbol] and code.used[symbol]):
        return 0
    multiplies = tokens.multiplies[code.members[code.offsets[symbol]]]
    return 2 * code.tables[_fullest_table(code, symbol), _SPELLING] + multiplies


@inline
def _fullest_table(code: Code, symbol: int) -> int:
    fullest = first = code.offsets[symbol]
    for row in range(first, first + code.used[symbol]):
        fullest = row if code.tables[row, _COUNT] > code.tables[fullest, _COUNT] else fullest
    return fullest


@kernel
def settle(phrases: Phrases, tokens: Expansions, alignment: Alignment, code: Code) -> float:
    """Choose afresh which examples to set aside, and give the bits of all."""
    suspicion = np.empty(len(code.aside))
    bits = 0.0
    for e in range(len(code.aside)):
        suspicion[e] = alignment.surprise[e] - phrases.aside_bits[e]
        if alignment.surprise[e] == np.inf:
            suspicion[e] = 0.0
            bits += _UNSPELLED_BITS
            bits += _spelled_bits(phrases, 1, phrases.starts[e], phrases.starts[e + 1] - 1)
        elif code.aside[e]:
            _toggle(phrases, tokens, code, e)
    for _ in range(1 + (len(code.aside) - _FEWEST_TO_DOUBT) // _EXAMPLES_PER_MISTAKE):
        worst = 0
        for e in range(len(suspicion)):
            worst = e if suspicion[e] > suspicion[worst] else worst
        if suspicion[worst] <= 0:
            break
        suspicion[worst] = 0.0
        if _toggle(phrases, tokens, code, worst) < 0:
            bits += phrases.aside_bits[worst]
        else:
            _toggle(phrases, tokens, code, worst)
    for symbol in range(len(code.bits)):
        bits += code.bits[symbol]
    return bits - _reuse_bits(phrases, tokens, code)


@kernel
def tabulate(phrases: Phrases, tokens: Expansions, alignment: Alignment, rising: F64) -> Code:
    size, symbol_count = len(tokens.symbols), 0
    offsets = np.zeros(size + 2, np.int32)
    for symbol in tokens.symbols:
        symbol_count = max(symbol_count, symbol + 1)
        offsets[symbol + 2] += 1
    for symbol in range(symbol_count):
        offsets[symbol + 2] += offsets[symbol + 1]
    examples, members = np.empty(size, np.int32), np.empty(size, np.int32)
    kinds, aside = np.zeros(symbol_count, np.int32), np.empty(len(phrases.numbers), np.bool_)
    for e in range(len(aside)):
        aside[e] = alignment.surprise[e] == np.inf
        for t in range(tokens.starts[e], tokens.starts[e + 1]):
            symbol = tokens.symbols[t]
            examples[t], kinds[symbol] = e, (t - tokens.starts[e]) & 1
            members[offsets[symbol + 1]] = t
            offsets[symbol + 1] += 1
    code = Code(
        tokens.symbols,
        tokens.roles,
        alignment.begins,
        alignment.ends,
        examples,
        aside,
        offsets,
        members,
        np.empty((size, 5), np.int64),
        np.zeros(symbol_count, np.int32),
        kinds,
        np.empty(symbol_count),
        rising,
        np.empty((2, MAX_LETTERS + 1)),
    )
    for t in range(size):
        if not aside[examples[t]]:
            seat(phrases, code, t, 1)
    for symbol in range(symbol_count):
        code.bits[symbol] = symbol_bits(phrases, code, symbol)
    return code


def rising_factorials(most: int) -> F64:
    """`Code.rising`, for up to that many tokens."""
    factors = np.array([[1.0], [_NEW_IN_ROLE], [_NEW_SPELLING]]) + np.arange(most)
    return np.pad(np.cumsum(np.log2(factors), axis=1), ((0, 0), (1, 0)))
