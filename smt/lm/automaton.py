"""A back-off model as an automaton: state in, word in, score and state out.

A state is the longest part of the history that the model can still use, so histories with equal
states have equal futures. Each n-gram is an arc, from the state of its first words, for its last
word. State 0 is the empty history, and has an arc for every word. Logs are natural.
"""

from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, F64, I32, I64, Sentences, int64, starts_of
from smt.core.jit import inline, kernel
from smt.core.numbering import pair_keys
from smt.core.store import Contents, Stored
from smt.lm.ngrams import END, MARKERS, START, UNKNOWN, Level

ARC = np.dtype([("word", "<i4"), ("next_state", "<i4"), ("log_probability", "<f4")])
STATE = np.dtype(
    [("first_arc", "<i4"), ("shorter", "<i4"), ("log_backoff", "<f4"), ("word_filter", "<i4")]
)
"""`shorter` is the state without its first word. `word_filter` has the bit `word % 32` of each of
its arcs, which spares most searches that would fail."""

_LARGEST_LOG = 1000


class Automaton(NamedTuple):
    arcs: Any
    """ARC records, in order of their state and then of their word."""
    states: Any
    """STATE records. One more at the end marks where the arcs stop."""
    order_starts: I64
    """Where the states of 0, 1, 2... words start."""

    @property
    def order(self) -> int:
        return len(self.order_starts) - 1

    @property
    def words(self) -> int:
        return int(self.states["first_arc"][1]) - MARKERS

    @property
    def start_state(self) -> int:
        return int(self.arcs["next_state"][self.words + MARKERS + START])

    def contents(self) -> Contents:
        return {"arcs": self.arcs, "states": self.states, "order_starts": self.order_starts}

    @classmethod
    def restore(cls, stored: Stored) -> "Automaton":
        logs = range(-_LARGEST_LOG, _LARGEST_LOG + 1)
        states = stored.records("states", STATE, log_backoff=logs)
        arcs = stored.records("arcs", ARC, next_state=range(len(states) - 1), log_probability=logs)
        firsts, shorter = states["first_arc"], states["shorter"][1:-1]
        stored.require(firsts[0] == 0 and firsts[1] >= MARKERS, "the unigrams are missing")
        in_order = firsts[-1] == len(arcs) and (firsts[1:] >= firsts[:-1]).all()
        stored.require(in_order, "the arcs are out of order")
        shrinks = (shorter >= 0) & (shorter <= np.arange(len(shorter), dtype=np.int32))
        stored.require(shrinks.all(), "a back-off leads to no shorter state")
        return cls(arcs, states, stored.starts("order_starts", len(states) - 1))


@inline
def advance(lm: Automaton, state: int, word: int) -> tuple[float, int]:
    """log p(word | state), and the state after the word."""
    backoff, arc = 0.0, lm.arcs[np.uint64(word)]
    while state != 0:
        history = lm.states[np.uint64(state)]
        if history.word_filter >> (word & 31) & 1:
            nearest = lm.arcs[np.uint64(_nearest_arc(lm, state, word))]
            if nearest.word == word:
                arc = nearest
                break
        backoff, state = backoff + history.log_backoff, int64(history.shorter)
    return backoff + arc.log_probability, int64(arc.next_state)


@inline
def _nearest_arc(lm: Automaton, state: int, word: int) -> int:
    """By binary search. No more than `word` arcs can stand before that word's."""
    first = int64(lm.states[np.uint64(state)].first_arc)
    size = min(lm.states[np.uint64(state + 1)].first_arc - first, word + 1)
    while size > 1:
        half = size >> 1
        first += half * (lm.arcs[np.uint64(first + half)].word <= word)
        size -= half
    return min(first, len(lm.arcs) - 1)


@inline
def marker(lm: Automaton, which: int) -> int:
    """The id of UNKNOWN, START or END."""
    return lm.states[1].first_arc + which


@kernel
def score_rows(lm: Automaton, rows: Sentences, whole_sentences: bool) -> F64:
    """The log probability of each row, as a sentence or as a phrase with no history."""
    scores = np.empty(len(rows.starts) - 1, np.float64)
    for n in range(len(scores)):
        state = int64(lm.arcs[marker(lm, START)].next_state if whole_sentences else 0)
        total = 0.0
        for position in range(rows.starts[n], rows.starts[n + 1]):
            word = rows.ids[position]
            score, state = advance(lm, state, word if word >= 0 else marker(lm, UNKNOWN))
            total += score
        scores[n] = total + (advance(lm, state, marker(lm, END))[0] if whole_sentences else 0.0)
    return scores


def build(levels: list[Level]) -> Automaton:
    # An n-gram needs a state if a longer one continues it, or if leaving it has a cost.
    needs_state = [level.log_backoff != 0 for level in levels]
    needs_state[-1][:] = False
    for needs, longer in zip(needs_state, levels[1:], strict=False):
        needs[longer.ngrams.context] = True
    order_starts = starts_of([1, *(int(needs.sum()) for needs in needs_state[:-1])])
    arc_starts = starts_of([len(level.log_backoff) for level in levels])
    lm = Automaton(
        np.empty(arc_starts[-1], ARC), np.zeros(order_starts[-1] + 1, STATE), order_starts
    )

    state_below = np.zeros(1, np.int32)
    for n, (level, needs) in enumerate(zip(levels, needs_state, strict=True)):
        context, word, suffix = level.ngrams
        state_after, own = state_below[suffix], np.flatnonzero(needs)
        new = lm.states[order_starts[n + 1] :][: len(own)]
        new["shorter"], new["log_backoff"] = state_after[own], _bounded(level.log_backoff[own])
        state_after[own] = order_starts[n + 1] + np.arange(len(own))
        origin, logs = state_below[context], _bounded(level.log_probability)
        in_order = np.argsort(pair_keys(origin, word))
        _add_arcs(lm, arc_starts[n], in_order, origin, word, state_after, logs)
        state_below = state_after
    lm.states["first_arc"] = np.cumsum(lm.states["first_arc"], dtype=np.int32)
    return lm


def _bounded(logs: F32) -> F32:
    return np.clip(logs, -_LARGEST_LOG, _LARGEST_LOG)


@kernel
def _add_arcs(
    lm: Automaton, first: int, in_order: I64, origin: I32, word: I32, next_state: I32, logs: F32
) -> None:
    """Each state's arcs are counted in the next one's `first_arc`, to be summed later."""
    for place, n in enumerate(in_order):
        arc = lm.arcs[first + place]
        arc.word, arc.next_state, arc.log_probability = word[n], next_state[n], logs[n]
        lm.states[origin[n] + 1].first_arc += 1
        lm.states[origin[n]].word_filter |= 1 << (word[n] & 31)
