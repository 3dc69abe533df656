"""Align arithmetic to letters by EM: each token of a number emits the next piece of its phrase.

    P(piece | symbol) = (count(symbol, piece) + α · P0(piece)) / (count(symbol) + α)

The counts leave out the example being aligned, or it would only confirm itself. P0 is a product
over letters, so the sum over all new pieces is a running total, and a pass is nearly linear in
the phrase: only pieces that other examples have used need a look-up.
"""

import math
from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, F64, I32
from smt.core.jit import inline, kernel, step
from smt.numerals.arithmetic import MAX_TOKENS, Expansions
from smt.numerals.letters import MAX_LETTERS, SPACE
from smt.numerals.phrases import EMPTY_JUNCTION, LONE_SPACE, UNSHARED, Phrases

_HARD_PASSES = 2
_LEAST_COUNT = 3e-3
_NOTES_PER_TOKEN = 96


class Schedule(NamedTuple):
    """EM finds only a local optimum, and which one depends on these."""

    alpha: float
    soft_passes: int
    wordy_junctions: float
    """A factor on the chance that a new junction has letters."""


class Alignment(NamedTuple):
    begins: I32
    ends: I32
    """Each token's piece, as positions in `Phrases`."""
    surprise: F64
    """The bits of each example given the others; infinite if its tokens cannot spell it."""


class _Counts(NamedTuple):
    table: F32  # (rows, W); symbols that only one example has share the empty row 0
    reach: I32  # (rows, alphabet) no counted piece with this initial is longer
    rows: I32  # (tokens,)
    weights: F64  # (tokens,) 1 / (count(symbol) + α)
    # What each example has added to the table: row, position and length, and how much.
    notes: I32
    amounts: F32
    noted: I32
    schedule: Schedule


@inline
def _opening(phrases: Phrases, counts: _Counts, kind: int, p: int) -> float:
    factor = counts.schedule.wordy_junctions if kind else 1.0
    return counts.schedule.alpha * factor * phrases.opens[kind, np.uint64(p)]


@inline
def _lone_space(phrases: Phrases, counts: _Counts, kind: int, p: int) -> float:
    if not kind or phrases.letters[np.uint64(p)] != SPACE:
        return 0.0
    scale = phrases.spacing[1, p] / phrases.scaled_letters[1, p]
    return counts.schedule.alpha * LONE_SPACE * scale


@inline
def _old_piece(phrases: Phrases, counts: _Counts, row: int, begin: int, length: int) -> float:
    span = np.uint32(phrases.spans[np.uint64(begin), np.uint64(length)])
    return max(counts.table[np.uint64(row), span], 0.0) * phrases.scales[span]


@inline
def _piece(
    phrases: Phrases, counts: _Counts, kind: int, row: int, p: int, n: int, letters: float
) -> float:
    """count + α · P0 for the n letters from p, whose own chances multiply to `letters`."""
    chance = counts.schedule.alpha * EMPTY_JUNCTION * kind
    if n:
        chance = _opening(phrases, counts, kind, p) * letters * phrases.closes[kind, p + n]
    if n == 1:
        chance += _lone_space(phrases, counts, kind, p)
    return chance + (_old_piece(phrases, counts, row, p, n) if n <= phrases.longest[p] else 0.0)


@inline
def _either(a: float, b: float, hard: bool) -> float:
    return max(a, b) if hard else a + b


@step
def _backward(
    phrases: Phrases, counts: _Counts, e: int, first: int, size: int, hard: bool, chart: F64
) -> None:
    """chart[k, i]: the chance that tokens from k on spell the phrase from letter i on."""
    start = phrases.starts[e]
    length = phrases.starts[e + 1] - 1 - start
    for i in range(length + 1):
        chart[size, i] = i == length
    for k in range(size - 1, -1, -1):
        kind, row, weight = k & 1, counts.rows[first + k], counts.weights[first + k]
        after, here = chart[k + 1], chart[k]
        empty = _piece(phrases, counts, kind, row, start, 0, 1.0)
        here[length] = new = 0.0
        for i in range(length - 1, -1, -1):
            p, at = np.uint64(start + i), np.uint64(i)
            closed = phrases.closes[kind, np.uint64(start + i + 1)] * after[np.uint64(i + 1)]
            new = _either(new, closed, hard) * phrases.scaled_letters[kind, p]
            total = _either(
                _opening(phrases, counts, kind, start + i) * new, empty * after[at], hard
            )
            space = _lone_space(phrases, counts, kind, start + i)
            total = _either(total, space * after[np.uint64(i + 1)], hard)
            reach = counts.reach[row, np.uint32(phrases.initials[p])]
            for n in range(1, min(reach, phrases.longest[p]) + 1):
                old = _old_piece(phrases, counts, row, start + i, n)
                total = _either(total, old * after[np.uint64(i + n)], hard)
            here[at] = total * weight * phrases.closes[1, p]  # 0 where no cut may fall


@inline
def _note(counts: _Counts, e: int, first: int, k: int, begin: int, n: int, amount: float) -> None:
    if counts.rows[first + k] and counts.noted[e] < _NOTES_PER_TOKEN * (k + 1):
        note = first * _NOTES_PER_TOKEN + counts.noted[e]
        counts.notes[note, 0], counts.notes[note, 1] = counts.rows[first + k], begin
        counts.notes[note, 2], counts.amounts[note] = n, amount
        counts.noted[e] += 1


@step
def _note_expected(
    phrases: Phrases, counts: _Counts, e: int, first: int, size: int, chart: F64, flow: F64
) -> None:
    """Push probability forward through the chart, and note each likely piece on the way."""
    start = phrases.starts[e]
    length = phrases.starts[e + 1] - 1 - start
    for i in range(length + 1):
        flow[0, i] = i == 0
    for k in range(size):
        kind, row, arriving, leaving = k & 1, counts.rows[first + k], flow[k & 1], flow[~k & 1]
        for i in range(length + 1):
            leaving[i] = 0.0
        for i in range(length):
            if arriving[i] < _LEAST_COUNT:
                continue
            share = arriving[i] / chart[k, i] * counts.weights[first + k]
            p, letters, left = start + i, 1.0, arriving[i]
            for n in range(length - i + 1):
                chance = _piece(phrases, counts, kind, row, p, n, letters)
                amount = share * chance * chart[k + 1, i + n]
                leaving[i + n] += amount
                if amount > _LEAST_COUNT and n <= phrases.longest[p]:
                    _note(counts, e, first, k, p, n, amount)
                left -= amount
                if left < _LEAST_COUNT:
                    break
                letters *= phrases.scaled_letters[kind, p + n]


@step
def _note_best(
    phrases: Phrases, counts: _Counts, e: int, first: int, size: int, chart: F64, out: Alignment
) -> None:
    start = p = phrases.starts[e]
    for k in range(size):
        best, best_length, letters = -1.0, 0, 1.0
        for n in range(phrases.starts[e + 1] - p):
            chance = _piece(phrases, counts, k & 1, counts.rows[first + k], p, n, letters)
            if chance * chart[k + 1, p + n - start] > best:
                best, best_length = chance * chart[k + 1, p + n - start], n
            letters *= phrases.scaled_letters[k & 1, p + n]
        if best_length <= phrases.longest[p]:
            _note(counts, e, first, k, p, best_length, 1.0)
        out.begins[first + k], out.ends[first + k] = p, p + best_length
        p += best_length
    scale_bits = 0.0
    for p in range(start, phrases.starts[e + 1]):
        scale_bits += phrases.letter_bits[p] / 2
    out.surprise[e] = scale_bits - math.log2(chart[0, 0])


@step
def _count(phrases: Phrases, counts: _Counts, e: int, first: int, sign: float) -> None:
    """Add an example's notes to the table, or take them out. Either way they set `reach`."""
    for note in range(first * _NOTES_PER_TOKEN, first * _NOTES_PER_TOKEN + counts.noted[e]):
        row, p, n = counts.notes[note, 0], counts.notes[note, 1], counts.notes[note, 2]
        counts.table[row, phrases.spans[p, n]] += sign * counts.amounts[note]
        counts.reach[row, phrases.initials[p]] = max(counts.reach[row, phrases.initials[p]], n)


@step
def _assign_rows(tokens: Expansions, alpha: float, tally: I32, rows: I32, weights: F64) -> int:
    totals, in_example, row_of = tally[0], tally[1], tally[2]
    for symbol in tokens.symbols:
        totals[symbol] += 1
    count = 1
    for e in range(len(tokens.starts) - 1):
        own = tokens.symbols[tokens.starts[e] : tokens.starts[e + 1]]
        for symbol in own:
            in_example[symbol] += 1
        for k, symbol in enumerate(own):
            others = totals[symbol] - in_example[symbol]
            if others and not row_of[symbol]:
                row_of[symbol], count = count, count + 1
            rows[tokens.starts[e] + k] = row_of[symbol]
            weights[tokens.starts[e] + k] = 1 / (others + alpha)
        for symbol in own:
            in_example[symbol] = 0
    return count


@kernel
def align(phrases: Phrases, tokens: Expansions, schedule: Schedule) -> Alignment:
    size, examples = len(tokens.symbols), len(phrases.numbers)
    rows, weights = np.empty(size, np.int32), np.empty(size, np.float64)
    row_count = _assign_rows(tokens, schedule.alpha, np.zeros((3, size), np.int32), rows, weights)
    alphabet = UNSHARED
    for initial in phrases.initials:
        alphabet = max(alphabet, initial + 1)
    counts = _Counts(
        np.zeros((row_count, len(phrases.scales)), np.float32),
        np.zeros((row_count, alphabet), np.int32),
        rows,
        weights,
        np.empty((size * _NOTES_PER_TOKEN, 3), np.int32),
        np.empty(size * _NOTES_PER_TOKEN, np.float32),
        np.zeros(examples, np.int32),
        schedule,
    )
    out = Alignment(np.zeros(size, np.int32), np.zeros(size, np.int32), np.empty(examples))
    chart, flow = np.empty((MAX_TOKENS + 1, MAX_LETTERS + 1)), np.empty((2, MAX_LETTERS + 1))
    for turn in range(schedule.soft_passes + _HARD_PASSES):
        hard = turn >= schedule.soft_passes
        for e in range(examples):
            first, count = tokens.starts[e], tokens.starts[e + 1] - tokens.starts[e]
            _count(phrases, counts, e, first, -1.0)
            counts.noted[e], out.surprise[e] = 0, np.inf
            _backward(phrases, counts, e, first, count, hard, chart)
            if not 0 < chart[0, 0] < np.inf:
                continue
            if hard:
                _note_best(phrases, counts, e, first, count, chart, out)
            else:
                _note_expected(phrases, counts, e, first, count, chart, flow)
            if turn:  # in the first pass no example may lead the others
                _count(phrases, counts, e, first, 1.0)
        counts.reach.fill(0)
        for e in range(examples):
            _count(phrases, counts, e, tokens.starts[e], 0.0 if turn else 1.0)
    return out
