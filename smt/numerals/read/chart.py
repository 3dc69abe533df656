"""A chart parser: find every stretch of a text that a grammar can read, bottom-up.

An item is a stretch and its value. Two items and the junction between them make a new item if
`split` would take that value apart in just that way, so the parser has no rules of its own.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F64, I32, I64
from smt.core.jit import inline, kernel, step
from smt.numerals.grammar import tree
from smt.numerals.grammar.rules import Rules
from smt.numerals.grammar.tree import MAX_NUMBER, WORD, base_side, split
from smt.text.similarity import edit_bits

# Columns of an item. A word has no LEFT or RIGHT item. EDITS is in bits.
BEGIN, END, VALUE, EDITS, LEFT, RIGHT = range(6)
NO_ITEM = -1

_LETTER_BITS = 5.0
_MOST_GROWTH = 4
_ITEMS_PER_LETTER = 200


class Terminals(NamedTuple):
    """Spellings, each backwards, as a ragged array, and the symbol of each."""

    letters: I32
    starts: I64
    symbols: I64


class _Items(NamedTuple):
    """Rows of `items` or `junctions` that end at letter j are those before `ends[j + 1]`."""

    rows: I64
    ends: I64


@inline
def _add(
    chart: _Items, begin: int, end: int, value: int, edits: int, left: int, right: int
) -> None:
    rows, row, count = chart.rows, chart.ends[end], chart.ends[end + 1]
    while row < count and not (
        rows[row, BEGIN] == begin
        and rows[row, VALUE] == value
        and (rows[row, LEFT] == NO_ITEM) == (left == NO_ITEM)
    ):
        row += 1
    if row == count and count - chart.ends[end] < _ITEMS_PER_LETTER and count < len(rows):
        chart.ends[end + 1] += 1
    elif row == count or rows[row, EDITS] <= edits:
        return
    rows[row, BEGIN], rows[row, END], rows[row, VALUE] = begin, end, value
    rows[row, EDITS], rows[row, LEFT], rows[row, RIGHT] = edits, left, right


@step
def _match(
    terminals: Terminals,
    backwards: I32,
    end: int,
    slack: int,
    charts: tuple[_Items, _Items],
    scratch: F64,
) -> None:
    """Add the words and junctions that end here. The text comes backwards."""
    before = backwards[len(backwards) - end :]
    for s in range(len(terminals.symbols)):
        symbol = terminals.symbols[s]
        chart = charts[np.int64(symbol < 0)]
        spelling = terminals.letters[terminals.starts[s] : terminals.starts[s + 1]]
        same = 0
        while same < min(len(spelling), end) and spelling[same] == before[same]:
            same += 1
        if same == len(spelling):
            _add(chart, end - same, end, symbol, 0, NO_ITEM, NO_ITEM)
        if slack == 0:
            continue
        longest = min(end, len(spelling) + _MOST_GROWTH)
        edit_bits(spelling, before[:longest], scratch[2], scratch)
        for length in range(symbol >= 0, longest + 1):
            # A variant must keep some of the spelling: it is cheaper than letter by letter.
            edits = int(scratch[0, length])
            if edits <= slack and edits <= _LETTER_BITS * length + (3 if symbol < 0 else -2):
                _add(chart, end - length, end, symbol, edits, NO_ITEM, NO_ITEM)


@inline
def _joined(rules: Rules, junction: int, left: int, right: int) -> int:
    """The number whose parts these are, or 0."""
    operation, value = tree.jit_operation_of(junction), left + right
    if operation == tree.TIMES:
        value = left * right if 0 < float(left) * right <= MAX_NUMBER else 0
    elif operation in (tree.MINUS, tree.HALF):
        value = abs(left - right)
    elif operation == tree.TOWARDS:
        value -= rules[tree.jit_rule_of(junction)].base
    elif operation == tree.BESIDE:
        value = -right
    if not 0 < value <= MAX_NUMBER:
        return 0
    if split(rules, value) == (junction, left, right):
        return value
    beside = operation == tree.TOWARDS and split(rules, -value) == (junction, left, right)
    return -value if beside else 0


@inline
def _fits(rules: Rules, items: I64, item: int, is_base: bool) -> bool:
    """A base is one word. Anywhere else, one word will do only if the rules leave it whole."""
    if items[item, LEFT] != NO_ITEM:
        return not is_base
    return is_base or split(rules, items[item, VALUE])[0] == WORD


@step
def _extend(rules: Rules, items: _Items, junctions: _Items, right: int, budget: int) -> None:
    """Join an item to each that comes before it."""
    rows = items.rows
    cut, end = rows[right, BEGIN], rows[right, END]
    for j in range(junctions.ends[cut], junctions.ends[cut + 1]):
        junction, gap = junctions.rows[j, VALUE], junctions.rows[j, BEGIN]
        side = base_side(rules, junction)
        for left in range(items.ends[gap], items.ends[gap + 1]):
            edits = rows[left, EDITS] + junctions.rows[j, EDITS] + rows[right, EDITS]
            if edits > budget:
                continue
            value = _joined(rules, junction, rows[left, VALUE], rows[right, VALUE])
            if (
                value
                and _fits(rules, rows, left, side == 0)
                and _fits(rules, rows, right, side == 1)
            ):
                _add(items, rows[left, BEGIN], end, value, edits, left, right)


@kernel
def fill_chart(rules: Rules, terminals: Terminals, backwards: I32, slack: I64, whole: bool) -> I64:
    """All items, with those that are not numbers by themselves given the value −1.

    `slack[j]` is the most bits by which a piece that ends at j may differ from a known spelling.
    With `whole`, only items that span the text count as numbers.
    """
    size, budget = len(backwards), 0
    for bits in slack:
        budget = max(budget, 2 * bits)
    room = (size + 1) * _ITEMS_PER_LETTER
    items = _Items(np.empty((room, 6), np.int64), np.zeros(size + 2, np.int64))
    junctions = _Items(np.empty((room, 6), np.int64), np.zeros(size + 2, np.int64))
    scratch = np.empty((3, size + 1))
    scratch.fill(_LETTER_BITS)
    for end in range(1, size + 1):
        items.ends[end + 1], junctions.ends[end + 1] = items.ends[end], junctions.ends[end]
        _match(terminals, backwards, end, slack[end], (items, junctions), scratch)
        # Shortest first, so that an item has its best cost before anything is built on it.
        begin = end
        while begin > 0:
            following = 0
            for item in range(items.ends[end], items.ends[end + 1]):
                if items.rows[item, BEGIN] < begin:
                    following = max(following, items.rows[item, BEGIN])
            begin = following
            for item in range(items.ends[end], items.ends[end + 1]):
                if items.rows[item, BEGIN] == begin:
                    _extend(rules, items, junctions, item, budget)
    rows = items.rows[: items.ends[size + 1]]
    for item in range(len(rows)):
        partial = whole and rows[item, END] - rows[item, BEGIN] < size
        if partial or not _fits(rules, rows, item, False):
            rows[item, VALUE] = -1
    return rows
