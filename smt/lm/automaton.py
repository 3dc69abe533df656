"""A back-off model as an automaton: state in, word in, score and state out.

A state is the longest part of the history that the model can still use, so histories with equal
states have equal futures. State 0 is the empty history. Logs are natural and fixed-point.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, F64, I32, I64, Sentences, starts_of
from smt.core.hashing import EMPTY, VALUE, intern, is_sound, lookup, new_table, pair_key
from smt.core.jit import inline, kernel
from smt.core.store import Stored
from smt.lm.ngrams import END, MARKERS, START, UNKNOWN, Level

LOG_UNIT = 2.0**-20
SHORTER, BACKOFF, FOLLOWERS = 0, 1, 2
_LOWEST_LOG = -1000.0
_LOAD = 0.75


class Automaton(NamedTuple):
    unigrams: I64
    """The arc from state 0 for each word. An arc is a next state above a 32-bit log probability."""
    arcs: I64
    """A hash table from (state, word) to the arc."""
    states: I32
    """[state, 3]: the state one word shorter, the log back-off, and a 32-bit filter of the words
    that have arcs, which spares most searches that would fail."""
    order_starts: I64
    """Where the states of 0, 1, 2... words start."""

    @property
    def order(self) -> int:
        return len(self.order_starts) - 1

    @property
    def words(self) -> int:
        return len(self.unigrams) - MARKERS


@inline
def advance(lm: Automaton, state: int, word: int) -> tuple[float, int]:
    """log p(word | state), and the state after the word."""
    backoff = 0
    arc = EMPTY
    while state != 0:
        row = np.uint64(state)
        if lm.states[row, FOLLOWERS] >> (word & 31) & 1:
            arc = lookup(lm.arcs, pair_key(state, word))
            if arc != EMPTY:
                break
        backoff += lm.states[row, BACKOFF]
        state = lm.states[row, SHORTER]
    if arc == EMPTY:
        arc = lm.unigrams[np.uint64(word)]
    return (backoff + (arc << 32 >> 32)) * LOG_UNIT, arc >> 32


@inline
def start_state(lm: Automaton) -> int:
    return lm.unigrams[START] >> 32


@inline
def end_score(lm: Automaton, state: int) -> float:
    return advance(lm, state, len(lm.unigrams) + END)[0]


@inline
def known_or_unknown(lm: Automaton, word: int) -> int:
    return word if word >= 0 else len(lm.unigrams) + UNKNOWN


@kernel
def score_rows(lm: Automaton, rows: Sentences, whole_sentences: bool) -> F64:
    """The log probability of each row, as a sentence or as a phrase with no history."""
    scores = np.empty(len(rows.starts) - 1, np.float64)
    for n in range(len(scores)):
        state = start_state(lm) if whole_sentences else 0
        total = 0.0
        for position in range(rows.starts[n], rows.starts[n + 1]):
            score, state = advance(lm, state, known_or_unknown(lm, rows.ids[position]))
            total += score
        scores[n] = total + (end_score(lm, state) if whole_sentences else 0.0)
    return scores


@kernel
def _add_arcs(table: I64, states: I32, origins: I32, words: I32, arcs: I64) -> None:
    for n in range(len(arcs)):
        intern(table, pair_key(origins[n], words[n]), arcs[n])
        states[origins[n], FOLLOWERS] |= 1 << (words[n] & 31)


def _fixed_point(logs: F32) -> I32:
    return np.rint(np.clip(logs, _LOWEST_LOG, -_LOWEST_LOG) / LOG_UNIT).astype(np.int32)


def build(levels: list[Level]) -> Automaton:
    # An n-gram needs a state if a longer one continues it, or if leaving it has a cost.
    needs_state = [level.log_backoff != 0 for level in levels]
    needs_state[-1][:] = False
    for needs, longer in zip(needs_state, levels[1:], strict=False):
        needs[longer.ngrams.context] = True
    order_starts = starts_of([1, *(int(needs.sum()) for needs in needs_state[:-1])])
    states = np.zeros((order_starts[-1], 3), np.int32)
    table = new_table(sum(len(level.log_backoff) for level in levels[1:]), _LOAD)

    state_below = np.zeros(1, np.int32)
    for n, (level, needs) in enumerate(zip(levels, needs_state, strict=True)):
        state_after = state_below[level.ngrams.suffix]
        own = np.flatnonzero(needs)
        numbers = slice(order_starts[n + 1], order_starts[n + 1] + len(own))
        states[numbers, SHORTER] = state_after[own]
        states[numbers, BACKOFF] = _fixed_point(level.log_backoff[own])
        state_after[own] = np.arange(numbers.start, numbers.stop)
        log_bits = _fixed_point(level.log_probability).view(np.uint32)
        arcs = state_after.astype(np.int64) << 32 | log_bits
        if n == 0:
            unigrams = arcs
        else:
            _add_arcs(table, states, state_below[level.ngrams.context], level.ngrams.word, arcs)
        state_below = state_after
    return Automaton(unigrams, table, states, order_starts)


def restore(stored: Stored) -> Automaton:
    states = stored.array("states", np.int32, (None, 3))
    unigrams = stored.array("unigrams", np.int64, within=range(len(states) << 32))
    arcs = stored.array("arcs", np.int64, (None, 2))
    stored.require(len(unigrams) >= MARKERS and is_sound(arcs), "an n-gram table is unsound")
    values, shorter = arcs[:, VALUE], states[1:, SHORTER]
    stored.require(values.min() >= EMPTY and values.max() >> 32 < len(states), "an arc leads out")
    shrinks = (shorter >= 0) & (shorter <= np.arange(len(shorter), dtype=np.int32))
    stored.require(shrinks.all(), "a back-off leads to no shorter state")
    return Automaton(unigrams, arcs, states, stored.starts("order_starts", len(states)))
