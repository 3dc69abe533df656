"""Which runs of words a sentence shares with the examples that are most like it.

Each word leads to its latest uses in the examples, which gives a rough ranking. The best are then
compared in full, and lend their runs until each span of the sentence has enough of them.
"""

from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, I64, Bools, Sentences, int64
from smt.core.jit import inline, kernel, step
from smt.decode.heap import best_item, entry, push, replace_best
from smt.phrases.table import LONGEST_PHRASE

NONE = -1
RUN = np.dtype(
    [("start", "i8"), ("length", "i8"), ("example", "i8"), ("offset", "i8"), ("similarity", "f8")]
)
"""It stands at `start` among all the sentences, and at `offset` in its example."""

RUNS_OF_A_SPAN = 6
CLOSE = 0.5
_MOST_USES, _MOST_DISTRUSTED_USES = 128, 12
_MOST_COMPARED = 12
"""So many examples, and one more for each word."""


class Concordance(NamedTuple):
    """The examples' sources, with a chain through the uses of each word, newest first."""

    source: Sentences
    example_at: I32
    earlier: I32
    """For each position, the one before it that has the same word, or NONE."""
    latest: I32
    """For each word, its last position."""
    weight: F32
    """For each example, the sum of the rarity of its words."""


class Query(NamedTuple):
    source: Sentences
    """A word that no example has is NONE."""
    rarity: F32
    """For each position."""
    is_new: Bools
    """For each position, whether nothing else can translate its word."""
    seen: I64
    """For each sentence, how many of the examples it may use."""
    distrusted: int
    """So many of the oldest examples lend only new words, unless they are CLOSE."""


class _Workspace(NamedTuple):
    shared: F32
    """For each example. It is 0 between sentences."""
    touched: I32
    heap: I64
    lent: I32
    """[position, length - 1]: how many runs the span has."""


def find_runs(concordance: Concordance, query: Query) -> Any:
    examples, words = concordance.source.size, len(query.source.ids)
    capacity = 2 * RUNS_OF_A_SPAN * words
    while True:
        work = _Workspace(
            np.zeros(examples, np.float32),
            np.empty(examples + 1, np.int32),
            np.empty(examples, np.int64),
            np.zeros((words, LONGEST_PHRASE), np.int32),
        )
        runs = np.empty(capacity, RUN)
        capacity = _find_runs(concordance, query, work, runs)
        if capacity <= len(runs):
            return runs[:capacity]


@kernel
def _find_runs(known: Concordance, query: Query, work: _Workspace, runs: Any) -> int:
    """Fill `runs` as far as it goes, and give how many there are in all."""
    size = int64(0)
    for n in range(len(query.seen)):
        first, stop = query.source.starts[n], query.source.starts[n + 1]
        weight = 0.0
        for i in range(first, stop):
            weight += query.rarity[i]
        waiting = _rank(known, query, n, weight, work)
        for _ in range(min(waiting, _MOST_COMPARED + stop - first)):
            example = best_item(work.heap)
            waiting -= 1
            replace_best(work.heap, waiting, work.heap[waiting])
            shared = _shared(known.source, example, query, first, stop)
            similarity = min(2 * shared / (weight + known.weight[example]), 1.0)
            for i in range(first, stop):
                if example < query.distrusted and similarity < CLOSE and not query.is_new[i]:
                    continue
                at, length = _longest_run(known.source, example, query.source.ids, i, stop)
                if length and work.lent[i, length - 1] < RUNS_OF_A_SPAN:
                    for shorter in range(length):
                        work.lent[i, shorter] += 1
                    if size < len(runs):
                        run = runs[size]
                        run.start, run.length, run.similarity = i, length, similarity
                        run.example, run.offset = example, at - known.source.starts[example]
                    size += 1
    return size


@step
def _rank(known: Concordance, query: Query, n: int, weight: float, work: _Workspace) -> int:
    """Put the examples on the heap. Each word's newest comes first, for it may be a correction."""
    touched = waiting = int64(0)
    for i in range(query.source.starts[n], query.source.starts[n + 1]):
        word, uses, last = query.source.ids[i], 0, NONE
        at = known.latest[word] if word != NONE else NONE
        while at != NONE and uses < _MOST_USES:
            example = known.example_at[at]
            is_trusted = example >= query.distrusted
            if not is_trusted and uses >= _MOST_DISTRUSTED_USES:
                break
            if example < query.seen[n] and example != last:
                work.touched[touched] = example
                touched += work.shared[example] == 0
                work.shared[example] += query.rarity[i]
                if uses == 0 and (is_trusted or query.is_new[i]):
                    work.shared[example] += weight + known.weight[example]
                uses, last = uses + 1, example
            at = known.earlier[at]
    for example in work.touched[:touched]:
        rough = 2 * work.shared[example] / (weight + known.weight[example])
        work.shared[example] = 0
        if example >= query.distrusted or rough >= CLOSE:
            push(work.heap, waiting, entry(rough, example))
            waiting += 1
    return waiting


@step
def _shared(source: Sentences, example: int, query: Query, first: int, stop: int) -> float:
    """The rarity of the words that both have. Each neighbour that differs takes a quarter off."""
    total, ids = 0.0, query.source.ids
    low, high = source.starts[example], source.starts[example + 1]
    for i in range(first, stop):
        best = 0
        for at in range(low, high):
            if source.ids[at] == ids[i]:
                best = max(
                    best, 2 + _same_neighbours(source.ids, at, low, high, ids, i, first, stop)
                )
        total += query.rarity[i] * best / 4
    return total


@inline
def _same_neighbours(
    stored: I32, at: int, low: int, high: int, ids: I32, i: int, first: int, stop: int
) -> int:
    before = stored[at - 1] == ids[i - 1] if at > low and i > first else at - low == i - first
    is_inside = at + 1 < high and i + 1 < stop
    after = stored[at + 1] == ids[i + 1] if is_inside else high - at == stop - i
    return int64(before) + int64(after)


@inline
def _longest_run(source: Sentences, example: int, ids: I32, i: int, stop: int) -> tuple[int, int]:
    """Where the example has most of the words from i on, and how many."""
    best, longest, high = 0, 0, source.starts[example + 1]
    for at in range(source.starts[example], high):
        length, most = 0, min(high - at, stop - i, LONGEST_PHRASE)
        while length < most and source.ids[at + length] == ids[i + length]:
            length += 1
        if length > longest:
            best, longest = at, length
    return best, longest
