"""The description length of the examples: the bits that it takes to spell their pieces.

Each symbol is a two-level Chinese restaurant. A node repeats a spelling that its symbol has had
in the same role, or else borrows one from another role, or else makes one up: letter by letter, or
as an edit of a longer one. A few examples may be set aside as mistakes, at a price.
"""

import math
from typing import NamedTuple

import numpy as np

from smt.core.arrays import F64, I32, I64, Bools
from smt.core.jit import inline, kernel, step
from smt.numerals.grammar.tree import Forest
from smt.numerals.induce.em import Cuts
from smt.numerals.induce.index import EMPTY_JUNCTION, LONE_SPACE, PhraseIndex, spelling_id
from smt.numerals.letters import MAX_LETTERS, SPACE
from smt.text.similarity import edit_bits

_NEW_IN_ROLE, _NEW_SPELLING = 0.5, 0.15
_EDIT_SOURCES = 6
_IMPOSSIBLE_BITS = 1e4
_UNSPELLED_BITS = 30.0
_REUSE_BITS = 2.0
_FEWEST_TO_DOUBT, _EXAMPLES_PER_MISTAKE = 8, 25

# A table is one spelling of one symbol in one role.
_ROLE, _SPELLING, _BEGIN, _END, _COUNT = range(5)


class Seating(NamedTuple):
    """An alignment with its tables, which change together. T nodes, S symbols."""

    phrases: PhraseIndex
    forest: Forest
    cuts: Cuts
    examples: I32  # (T,)
    aside: Bools  # (examples,)
    offsets: I32  # (S + 1,) each symbol's rows of `members` and `tables`
    members: I32  # (T,) nodes, by symbol
    tables: I64  # (T, 5)
    used: I32  # (S,) how many tables each symbol has
    kinds: I32  # (S,) 1 for a junction
    bits: F64  # (S,)
    rising: F64  # (3, T + 1) log2 of x(x + 1)...(x + n − 1), for x = 1 and each concentration
    scratch: F64


@inline
def spelling_of(seating: Seating, t: int) -> int:
    return spelling_id(seating.phrases.spans, seating.cuts.begins[t], seating.cuts.ends[t])


@inline
def seat(seating: Seating, t: int, change: int) -> None:
    """Add node t to its table (+1) or take it away (−1). `bits` is left for the caller."""
    symbol, role = seating.forest.symbols[t], seating.forest.roles[t]
    tables, spelling = seating.tables, spelling_of(seating, t)
    row, last = seating.offsets[symbol], seating.offsets[symbol] + seating.used[symbol]
    while row < last and (tables[row, _SPELLING] != spelling or tables[row, _ROLE] != role):
        row += 1
    if row == last:
        seating.used[symbol] += 1
        tables[row, _ROLE], tables[row, _SPELLING], tables[row, _COUNT] = role, spelling, 0
        tables[row, _BEGIN], tables[row, _END] = seating.cuts.begins[t], seating.cuts.ends[t]
    tables[row, _COUNT] += change
    if tables[row, _COUNT] == 0:
        seating.used[symbol] -= 1
        for column in range(5):
            tables[row, column] = tables[last - 1, column]


@inline
def _spelled_bits(phrases: PhraseIndex, kind: int, begin: int, end: int) -> float:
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
def _is_one_word(phrases: PhraseIndex, begin: int, end: int) -> bool:
    spaces = 0
    for p in range(begin, end):
        spaces += phrases.letters[p] == SPACE
    return spaces == 0 and phrases.closes[0, end] > 0


@inline
def _invention_bits(seating: Seating, kind: int, tables: I64, row: int) -> float:
    phrases, begin, end = seating.phrases, tables[row, _BEGIN], tables[row, _END]
    bits = _spelled_bits(phrases, kind, begin, end)
    if end - begin < 2 or not (kind or _is_one_word(phrases, begin, end)):
        return bits
    new, new_bits = phrases.letters[begin:end], phrases.letter_bits[begin:end]
    for other in range(min(len(tables), _EDIT_SOURCES)):
        longer = tables[other, _END] - tables[other, _BEGIN] - (end - begin)
        if longer > 0 or (longer == 0 and tables[other, _SPELLING] > tables[row, _SPELLING]):
            old = phrases.letters[tables[other, _BEGIN] : tables[other, _END]]
            edit_bits(old, new, new_bits, seating.scratch)
            bits = min(bits, seating.scratch[0, end - begin])
    return bits


@step
def symbol_bits(seating: Seating, symbol: int) -> float:
    first = seating.offsets[symbol]
    tables = seating.tables[first : first + seating.used[symbol]]
    bits = seating.rising[2, len(tables)]
    for row in range(len(tables)):
        bits -= seating.rising[0, tables[row, _COUNT] - 1] + math.log2(_NEW_IN_ROLE)
        in_role = same_spelling = 0
        for other in range(row):
            in_role += tables[other, _COUNT] * (tables[other, _ROLE] == tables[row, _ROLE])
            same_spelling += tables[other, _SPELLING] == tables[row, _SPELLING]
        bits += seating.rising[1, in_role + tables[row, _COUNT]] - seating.rising[1, in_role]
        if same_spelling:
            bits -= math.log2(same_spelling)
        else:
            bits += _invention_bits(seating, seating.kinds[symbol], tables, row)
            bits -= math.log2(_NEW_SPELLING)
    return bits


@step
def _toggle(seating: Seating, ex: int) -> float:
    """Set an example aside, or take it back. Gives the change in bits."""
    seating.aside[ex] = not seating.aside[ex]
    sign = -1 if seating.aside[ex] else 1
    change = -sign * seating.phrases.aside_bits[ex]
    first, last = seating.forest.starts[ex], seating.forest.starts[ex + 1]
    for t in range(first, last):
        seat(seating, t, sign)
    for symbol in seating.forest.symbols[first:last]:
        change -= seating.bits[symbol]
        seating.bits[symbol] = symbol_bits(seating, symbol)
        change += seating.bits[symbol]
    return change


@step
def _reuse_bits(seating: Seating) -> float:
    """What is saved when sums, or products, share a junction: one "and" often serves for all."""
    saved = 0.0
    for symbol in range(len(seating.bits)):
        usual = _usual_junction(seating, symbol)
        for other in range(symbol if usual else 0):
            if _usual_junction(seating, other) == usual:
                table = seating.tables[_fullest_table(seating, symbol)]
                bits = _spelled_bits(seating.phrases, 1, table[_BEGIN], table[_END])
                saved += max(0.0, bits - _REUSE_BITS)
                break
    return saved


@inline
def _usual_junction(seating: Seating, symbol: int) -> int:
    """One number for a junction's usual spelling and whether it multiplies; 0 for a word."""
    if not (seating.kinds[symbol] and seating.used[symbol]):
        return 0
    multiplies = seating.forest.multiplies[seating.members[seating.offsets[symbol]]]
    return 2 * seating.tables[_fullest_table(seating, symbol), _SPELLING] + multiplies


@inline
def _fullest_table(seating: Seating, symbol: int) -> int:
    fullest = first = seating.offsets[symbol]
    for row in range(first, first + seating.used[symbol]):
        fullest = row if seating.tables[row, _COUNT] > seating.tables[fullest, _COUNT] else fullest
    return fullest


@kernel
def settle(seating: Seating) -> float:
    """Choose afresh which examples to set aside, and give the bits of all."""
    phrases, surprise = seating.phrases, seating.cuts.surprise
    suspicion, bits = np.empty(len(seating.aside)), 0.0
    for ex in range(len(seating.aside)):
        suspicion[ex] = surprise[ex] - phrases.aside_bits[ex]
        if surprise[ex] == np.inf:
            suspicion[ex] = 0.0
            bits += _UNSPELLED_BITS
            bits += _spelled_bits(phrases, 1, phrases.starts[ex], phrases.starts[ex + 1] - 1)
        elif seating.aside[ex]:
            _toggle(seating, ex)
    for _ in range(1 + (len(seating.aside) - _FEWEST_TO_DOUBT) // _EXAMPLES_PER_MISTAKE):
        worst = 0
        for ex in range(len(suspicion)):
            worst = ex if suspicion[ex] > suspicion[worst] else worst
        if suspicion[worst] <= 0:
            break
        suspicion[worst] = 0.0
        if _toggle(seating, worst) < 0:
            bits += phrases.aside_bits[worst]
        else:
            _toggle(seating, worst)
    for symbol in range(len(seating.bits)):
        bits += seating.bits[symbol]
    return bits - _reuse_bits(seating)


@kernel
def tabulate(phrases: PhraseIndex, forest: Forest, cuts: Cuts, rising: F64) -> Seating:
    """Seat the nodes of every example that could be aligned."""
    size, symbol_count = len(forest.symbols), 0
    offsets = np.zeros(size + 2, np.int32)
    for symbol in forest.symbols:
        symbol_count = max(symbol_count, symbol + 1)
        offsets[symbol + 2] += 1
    for symbol in range(symbol_count):
        offsets[symbol + 2] += offsets[symbol + 1]
    examples, members = np.empty(size, np.int32), np.empty(size, np.int32)
    kinds, aside = np.zeros(symbol_count, np.int32), np.empty(len(phrases.numbers), np.bool_)
    for ex in range(len(aside)):
        aside[ex] = cuts.surprise[ex] == np.inf
        for t in range(forest.starts[ex], forest.starts[ex + 1]):
            symbol = forest.symbols[t]
            examples[t], kinds[symbol] = ex, (t - forest.starts[ex]) & 1
            members[offsets[symbol + 1]] = t
            offsets[symbol + 1] += 1
    seating = Seating(
        phrases,
        forest,
        cuts,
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
            seat(seating, t, 1)
    for symbol in range(symbol_count):
        seating.bits[symbol] = symbol_bits(seating, symbol)
    return seating


@kernel
def description_length(phrases: PhraseIndex, forest: Forest, cuts: Cuts, rising: F64) -> float:
    return settle(tabulate(phrases, forest, cuts, rising))


def rising_factorials(most: int) -> F64:
    """`Seating.rising`, for up to that many nodes."""
    factors = np.array([[1.0], [_NEW_IN_ROLE], [_NEW_SPELLING]]) + np.arange(most)
    return np.pad(np.cumsum(np.log2(factors), axis=1), ((0, 0), (1, 0)))
