"""Align arithmetic to letters by EM: each node of a number emits the next piece of its phrase.

    P(piece | symbol) = (count(symbol, piece) + α · P0(piece)) / (count(symbol) + α)

The counts leave out the example being aligned, or it would only confirm itself. P0 is a product
over letters, so the sum over all new pieces is a running total, and a pass is nearly linear in
the phrase: only pieces that other examples have used need a look-up.
"""

import math
from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, F64, I32, I64
from smt.core.jit import inline, kernel, step
from smt.numerals.grammar.tree import MAX_NODES, Forest
from smt.numerals.induce.index import EMPTY_JUNCTION, LONE_SPACE, UNSHARED, PhraseIndex
from smt.numerals.letters import MAX_LETTERS, SPACE

_HARD_PASSES = 2
_LEAST_COUNT = 3e-3
_NOTES_PER_NODE = 96


class Schedule(NamedTuple):
    """EM finds only a local optimum, and which one depends on these."""

    alpha: float
    soft_passes: int
    wordy_junctions: float
    """A factor on the chance that a new junction has letters."""


class Cuts(NamedTuple):
    begins: I32
    ends: I32
    """Each node's piece, as positions in `PhraseIndex`."""
    surprise: F64
    """The bits of each example given the others; infinite if its nodes cannot spell it."""


class _EmState(NamedTuple):
    starts: I64  # each example's first node
    table: F32  # (rows, substrings) counts; symbols that only one example has share the empty row 0
    reach: I32  # (rows, alphabet) no counted piece with this initial is longer
    rows: I32  # (nodes,)
    weights: F64  # (nodes,) 1 / (count(symbol) + α)
    # What each example has added to the table: row, position and length, and how much.
    notes: I32
    amounts: F32
    noted: I32
    schedule: Schedule


@inline
def _opening(phrases: PhraseIndex, em: _EmState, kind: int, p: int) -> float:
    factor = em.schedule.wordy_junctions if kind else 1.0
    return em.schedule.alpha * factor * phrases.opens[kind, np.uint64(p)]


@inline
def _lone_space(phrases: PhraseIndex, em: _EmState, kind: int, p: int) -> float:
    if not kind or phrases.letters[np.uint64(p)] != SPACE:
        return 0.0
    scale = phrases.spacing[1, p] / phrases.scaled_letters[1, p]
    return em.schedule.alpha * LONE_SPACE * scale


@inline
def _old_piece(phrases: PhraseIndex, em: _EmState, row: int, begin: int, length: int) -> float:
    span = np.uint32(phrases.spans[np.uint64(begin), np.uint64(length)])
    return max(em.table[np.uint64(row), span], 0.0) * phrases.scales[span]


@inline
def _piece(
    phrases: PhraseIndex, em: _EmState, kind: int, row: int, p: int, n: int, letters: float
) -> float:
    """count + α · P0 for the n letters from p, whose own chances multiply to `letters`."""
    chance = em.schedule.alpha * EMPTY_JUNCTION * kind
    if n:
        chance = _opening(phrases, em, kind, p) * letters * phrases.closes[kind, p + n]
    if n == 1:
        chance += _lone_space(phrases, em, kind, p)
    return chance + (_old_piece(phrases, em, row, p, n) if n <= phrases.longest[p] else 0.0)


@inline
def _either(a: float, b: float, hard: bool) -> float:
    return max(a, b) if hard else a + b


@step
def _backward(phrases: PhraseIndex, em: _EmState, ex: int, hard: bool, chart: F64) -> None:
    """chart[k, i]: the chance that nodes from k on spell the phrase from letter i on."""
    first, size = em.starts[ex], em.starts[ex + 1] - em.starts[ex]
    start, length = phrases.starts[ex], phrases.starts[ex + 1] - 1 - phrases.starts[ex]
    for i in range(length + 1):
        chart[size, i] = i == length
    for k in range(size - 1, -1, -1):
        kind, row, weight = k & 1, em.rows[first + k], em.weights[first + k]
        after, here = chart[k + 1], chart[k]
        empty = _piece(phrases, em, kind, row, start, 0, 1.0)
        here[length] = new = 0.0
        for i in range(length - 1, -1, -1):
            p, at = np.uint64(start + i), np.uint64(i)
            closed = phrases.closes[kind, np.uint64(start + i + 1)] * after[np.uint64(i + 1)]
            new = _either(new, closed, hard) * phrases.scaled_letters[kind, p]
            total = _either(_opening(phrases, em, kind, start + i) * new, empty * after[at], hard)
            space = _lone_space(phrases, em, kind, start + i)
            total = _either(total, space * after[np.uint64(i + 1)], hard)
            reach = em.reach[row, np.uint32(phrases.initials[p])]
            for n in range(1, min(reach, phrases.longest[p]) + 1):
                old = _old_piece(phrases, em, row, start + i, n)
                total = _either(total, old * after[np.uint64(i + n)], hard)
            here[at] = total * weight * phrases.closes[1, p]  # 0 where no cut may fall


@inline
def _note(em: _EmState, ex: int, k: int, begin: int, n: int, amount: float) -> None:
    first = em.starts[ex]
    if em.rows[first + k] and em.noted[ex] < _NOTES_PER_NODE * (k + 1):
        note = first * _NOTES_PER_NODE + em.noted[ex]
        em.notes[note, 0], em.notes[note, 1] = em.rows[first + k], begin
        em.notes[note, 2], em.amounts[note] = n, amount
        em.noted[ex] += 1


@step
def _note_expected(phrases: PhraseIndex, em: _EmState, ex: int, chart: F64, flow: F64) -> None:
    """Push probability forward through the chart, and note each likely piece on the way."""
    first, size = em.starts[ex], em.starts[ex + 1] - em.starts[ex]
    start, length = phrases.starts[ex], phrases.starts[ex + 1] - 1 - phrases.starts[ex]
    for i in range(length + 1):
        flow[0, i] = i == 0
    for k in range(size):
        kind, row, arriving, leaving = k & 1, em.rows[first + k], flow[k & 1], flow[~k & 1]
        for i in range(length + 1):
            leaving[i] = 0.0
        for i in range(length):
            if arriving[i] < _LEAST_COUNT:
                continue
            share = arriving[i] / chart[k, i] * em.weights[first + k]
            p, letters, left = start + i, 1.0, arriving[i]
            for n in range(length - i + 1):
                chance = _piece(phrases, em, kind, row, p, n, letters)
                amount = share * chance * chart[k + 1, i + n]
                leaving[i + n] += amount
                if amount > _LEAST_COUNT and n <= phrases.longest[p]:
                    _note(em, ex, k, p, n, amount)
                left -= amount
                if left < _LEAST_COUNT:
                    break
                letters *= phrases.scaled_letters[kind, p + n]


@step
def _note_best(phrases: PhraseIndex, em: _EmState, ex: int, chart: F64, cuts: Cuts) -> None:
    first, start, p = em.starts[ex], phrases.starts[ex], phrases.starts[ex]
    for k in range(em.starts[ex + 1] - first):
        best, best_length, letters = -1.0, 0, 1.0
        for n in range(phrases.starts[ex + 1] - p):
            chance = _piece(phrases, em, k & 1, em.rows[first + k], p, n, letters)
            if chance * chart[k + 1, p + n - start] > best:
                best, best_length = chance * chart[k + 1, p + n - start], n
            letters *= phrases.scaled_letters[k & 1, p + n]
        if best_length <= phrases.longest[p]:
            _note(em, ex, k, p, best_length, 1.0)
        cuts.begins[first + k], cuts.ends[first + k] = p, p + best_length
        p += best_length
    scale_bits = 0.0
    for p in range(start, phrases.starts[ex + 1]):
        scale_bits += phrases.letter_bits[p] / 2
    cuts.surprise[ex] = scale_bits - math.log2(chart[0, 0])


@step
def _count(phrases: PhraseIndex, em: _EmState, ex: int, sign: float) -> None:
    """Add an example's notes to the table, or take them out. Either way they set `reach`."""
    first = em.starts[ex] * _NOTES_PER_NODE
    for note in range(first, first + em.noted[ex]):
        row, p, n = em.notes[note, 0], em.notes[note, 1], em.notes[note, 2]
        em.table[row, phrases.spans[p, n]] += sign * em.amounts[note]
        em.reach[row, phrases.initials[p]] = max(em.reach[row, phrases.initials[p]], n)


@step
def _assign_rows(forest: Forest, alpha: float, tally: I32, rows: I32, weights: F64) -> int:
    """Give each node its symbol's row and weight, and count the rows."""
    totals, in_example, row_of = tally[0], tally[1], tally[2]
    for symbol in forest.symbols:
        totals[symbol] += 1
    count = 1
    for ex in range(len(forest.starts) - 1):
        own = forest.symbols[forest.starts[ex] : forest.starts[ex + 1]]
        for symbol in own:
            in_example[symbol] += 1
        for k, symbol in enumerate(own):
            others = totals[symbol] - in_example[symbol]
            if others and not row_of[symbol]:
                row_of[symbol], count = count, count + 1
            rows[forest.starts[ex] + k] = row_of[symbol]
            weights[forest.starts[ex] + k] = 1 / (others + alpha)
        for symbol in own:
            in_example[symbol] = 0
    return count


@kernel
def align(phrases: PhraseIndex, forest: Forest, schedule: Schedule) -> Cuts:
    """Soft passes sum over all ways to cut a phrase, and the last, hard ones take the best."""
    size, examples = len(forest.symbols), len(phrases.numbers)
    rows, weights = np.empty(size, np.int32), np.empty(size, np.float64)
    row_count = _assign_rows(forest, schedule.alpha, np.zeros((3, size), np.int32), rows, weights)
    alphabet = UNSHARED
    for initial in phrases.initials:
        alphabet = max(alphabet, initial + 1)
    em = _EmState(
        forest.starts,
        np.zeros((row_count, len(phrases.scales)), np.float32),
        np.zeros((row_count, alphabet), np.int32),
        rows,
        weights,
        np.empty((size * _NOTES_PER_NODE, 3), np.int32),
        np.empty(size * _NOTES_PER_NODE, np.float32),
        np.zeros(examples, np.int32),
        schedule,
    )
    cuts = Cuts(np.zeros(size, np.int32), np.zeros(size, np.int32), np.empty(examples))
    chart, flow = np.empty((MAX_NODES + 1, MAX_LETTERS + 1)), np.empty((2, MAX_LETTERS + 1))
    for turn in range(schedule.soft_passes + _HARD_PASSES):
        hard = turn >= schedule.soft_passes
        for ex in range(examples):
            _count(phrases, em, ex, -1.0)
            em.noted[ex], cuts.surprise[ex] = 0, np.inf
            _backward(phrases, em, ex, hard, chart)
            if not 0 < chart[0, 0] < np.inf:
                continue
            if hard:
                _note_best(phrases, em, ex, chart, cuts)
            else:
                _note_expected(phrases, em, ex, chart, flow)
            if turn:  # in the first pass no example may lead the others
                _count(phrases, em, ex, 1.0)
        em.reach.fill(0)
        for ex in range(examples):
            _count(phrases, em, ex, 0.0 if turn else 1.0)
    return cuts
