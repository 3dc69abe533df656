"""Reading a phrase with one grammar: parse it, then weigh each reading by how it would be written.

A piece that differs from every known spelling is accepted only where the examples leave room for
one. So a stem may change in a role not yet seen, but `billion` is never taken for `million`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from smt.core.arrays import I64
from smt.numerals.grammar.parse import Parse
from smt.numerals.letters import code_points, fold, without_marks
from smt.numerals.read.chart import BEGIN, EDITS, END, LEFT, NO_ITEM, RIGHT, VALUE, fill_chart
from smt.numerals.spell.speller import Speller

_SLACK_BITS = 20
_EDGE_LETTERS = 10
_PLAUSIBLE_BITS = 10.0
_MOST_READINGS = 12
_FUSED_BELOW = 1000
_MOST_STRAIN, _NEW_JUNCTION_STRAIN = 24.0, 6.0
_IRREGULAR = 0.85


class NearReading(NamedTuple):
    bits: float
    parse: Parse
    usual: Parse
    """How the grammar would write that number."""
    new_spellings: bool


def _items(
    speller: Speller, text: str, slack: I64 | None = None, whole: bool = True
) -> tuple[I64, list[int]]:
    """The chart, and which of its rows are numbers."""
    slack = np.zeros(len(text) + 1, np.int64) if slack is None else slack
    items = fill_chart(speller.rules, speller.terminals, code_points(text[::-1]), slack, whole)
    return items, np.flatnonzero(items[:, VALUE] >= 0).tolist()


def stretches(speller: Speller, text: str) -> list[tuple[int, int, int]]:
    """The begin, end and value of each part of a folded text that has only known spellings."""
    items, numbers = _items(speller, text, whole=False)
    return list(map(tuple, items[numbers, : VALUE + 1].tolist()))


def exact_readings(speller: Speller, phrase: str) -> list[Parse]:
    """The numbers that the grammar would write as just this folded phrase, smallest first."""
    items, numbers = _items(speller, phrase)
    spelled = map(speller.spell, sorted(items[numbers, VALUE].tolist()))
    return [parse for parse in spelled if parse and fold(parse.phrase) == phrase]


def near_readings(speller: Speller, phrase: str) -> list[NearReading]:
    """Readings that need a spelling out of its usual place, or else a new one."""
    readings = list(_readings(speller, phrase, None))
    if any(reading.bits < _PLAUSIBLE_BITS + len(reading.usual.nodes) / 2 for reading in readings):
        return readings
    # A new spelling is not looked for deep inside a stretch that reads well as it is.
    slack = np.full(len(phrase) + 1, _SLACK_BITS, np.int64)
    for begin, end, _ in stretches(speller, phrase):
        slack[begin + _EDGE_LETTERS : max(end - _EDGE_LETTERS // 2, 0)] = 0
    return readings + list(_readings(speller, phrase, slack))


def _readings(speller: Speller, phrase: str, slack: I64 | None) -> Iterator[NearReading]:
    items, numbers = _items(speller, phrase, slack)
    for item in sorted(numbers, key=lambda item: items[item, EDITS])[:_MOST_READINGS]:
        usual = speller.spell(int(items[item, VALUE]))
        if usual and (reading := _weigh(speller, phrase, usual, list(_pieces(items, item)))):
            yield reading


def unknown_words(speller: Speller, phrase: str) -> list[str]:
    """The words of a folded phrase that cannot be put together from known spellings."""
    forms = (form for morpheme in speller.morphemes.values() for form in morpheme.spellings)
    parts = {part for form in forms for part in fold(form).split()}
    unknown = []
    for word in phrase.split():
        ends = {0}
        for begin in range(len(word)):
            if begin in ends:
                ends |= {begin + len(part) for part in parts if word.startswith(part, begin)}
        if len(word) not in ends:
            unknown.append(word)
    return unknown


def _pieces(items: I64, item: int) -> Iterator[tuple[int, int, int]]:
    """The begin, end and edit bits of each node under an item."""
    left, right = items[item, LEFT], items[item, RIGHT]
    if left == NO_ITEM:
        yield items[item, BEGIN], items[item, END], items[item, EDITS]
        return
    yield from _pieces(items, left)
    edits = items[item, EDITS] - items[left, EDITS] - items[right, EDITS]
    yield items[left, END], items[right, BEGIN], edits
    yield from _pieces(items, right)


def _weigh(
    speller: Speller, phrase: str, usual: Parse, spans: list[tuple[int, int, int]]
) -> NearReading | None:
    """The bits of the pieces, unless one is new where none may be, or all are too strained."""
    bits = strain = 0.0
    for k, (node, (begin, end, edits)) in enumerate(zip(usual.nodes, spans, strict=True)):
        piece, expected = phrase[begin:end], fold(usual.pieces[k])
        surprise = speller.bits(node, piece, expected, float(edits))
        bits += surprise
        if not edits or without_marks(piece) == without_marks(expected):
            continue
        if piece.count(" ") != expected.count(" ") or not _may_be_new(speller, usual, k):
            return None
        strain += surprise if node.symbol >= 0 else _NEW_JUNCTION_STRAIN
    parse = usual._replace(pieces=[phrase[begin:end] for begin, end, _ in spans])
    return NearReading(bits, parse, usual, strain > 0) if strain <= _MOST_STRAIN else None


def _may_be_new(speller: Speller, usual: Parse, k: int) -> bool:
    node = usual.nodes[k]
    if node.symbol < 0:
        return fold(usual.pieces[k]) != " "
    beside = "".join(usual.pieces[:k])[-1:] + "".join(usual.pieces[k + 1 :])[:1]
    may_have_fused = bool(fold(beside).strip()) and node.owner < _FUSED_BELOW
    return not speller.shows(node) and (may_have_fused or speller.chance(node) < _IRREGULAR)
