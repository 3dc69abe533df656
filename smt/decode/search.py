"""Stack search with cube pruning (Koehn 2004; Huang and Chiang 2007).

Stack k holds partial translations, *hypotheses*, of k source words. To fill it, each earlier
hypothesis proposes every span that would bring it to k words, at an estimate that asks no stateful
feature. The best proposal is scored in full, and then stands again with its span's next option,
until the pop limit is reached. Hypotheses with the same future are recombined: only the best goes
on, and it keeps the others for the n-best list.
"""

from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import I32, I64, int64
from smt.core.hashing import extend_key
from smt.core.jit import inline, step
from smt.core.lanes import lowest_bit
from smt.decode.chart import NONE, Chart, future_cost
from smt.decode.coverage import cover
from smt.decode.features import DISTORTION, STATEFUL_FEATURES
from smt.decode.features.distortion import distortion, future_distortion
from smt.decode.features.orientation import orientation_of
from smt.decode.heap import best_item, entry, push, replace_best
from smt.decode.scoring import Scorer, extend_stateful
from smt.phrases.extract import MONOTONE, ORIENTATIONS

_STATEFUL = len(STATEFUL_FEATURES)

HYPOTHESIS = np.dtype(
    [
        ("parent", "i4"),
        ("recombined", "i4"),  # the next best hypothesis with the same future, or NONE
        ("gap", "i4"),
        ("covered", "i4"),
        ("start", "i4"),  # these four describe its last phrase
        ("end", "i4"),
        ("option", "i4"),
        ("orientation", "i4"),
        ("score", "f4"),
        ("with_future", "f4"),  # the score plus the future cost
        ("before_next", "f4", ORIENTATIONS),  # the score of each way to go on
        ("values", "f4", _STATEFUL),  # of the stateful features, for its last phrase
        ("states", "i8", _STATEFUL),
    ],
    align=True,
)

PROPOSAL = np.dtype(
    [
        ("parent", "i4"),
        ("start", "i4"),
        ("length", "i4"),
        ("orientation", "i4"),
        ("rank", "i4"),  # its current option, and the end of its options, in `Scorer.ranked`
        ("stop", "i4"),
        ("score", "f4"),  # these two hold all but what the option itself will add
        ("with_future", "f4"),
    ]
)


class SearchLimits(NamedTuple):
    pop_limit: int = 50
    """The most hypotheses that are scored for each stack."""
    distortion_limit: int = 7
    beam_threshold: float = 3.0
    """Nothing is kept that is this far below the best in its stack."""


class Stacks(NamedTuple):
    hypotheses: Any
    alive: I32
    """[stack, place]: the hypotheses that won their recombination."""
    sizes: I32
    signatures: I64
    """For each place of the stack being filled, a hash of all that its future depends on."""
    proposals: Any
    heap: I64

    @classmethod
    def sized(cls, words: int, lengths: int, tables: int, limits: SearchLimits) -> "Stacks":
        """For sentences of that many words, and phrases of that many different lengths."""
        spans = min(words, lengths) * min(words, limits.distortion_limit + 1)
        return cls(
            np.empty(words * limits.pop_limit + 1, HYPOTHESIS),
            np.empty((words + 1, limits.pop_limit), np.int32),
            np.empty(words + 1, np.int32),
            np.empty(limits.pop_limit, np.int64),
            np.empty(limits.pop_limit * spans * tables, PROPOSAL),
            np.empty(limits.pop_limit * spans * tables, np.int64),
        )


@step
def search(
    stacks: Stacks, chart: Chart, first: int, stop: int, scorer: Scorer, limits: SearchLimits
) -> int:
    """The best complete hypothesis. The other complete ones are recombined with it."""
    words = stop - first
    _begin(stacks, first, scorer)
    for stack in range(1, words + 1):
        waiting = _propose(stacks, chart, stack, scorer, limits.beam_threshold)
        stacks.sizes[stack] = 0
        best = -np.inf
        for number in range(1 + (stack - 1) * limits.pop_limit, 1 + stack * limits.pop_limit):
            if waiting == 0:
                break
            item = best_item(stacks.heap)
            proposal, new = stacks.proposals[item], stacks.hypotheses[number]
            if _estimate(proposal, scorer) < best - limits.beam_threshold:
                break
            _extend(new, stacks.hypotheses[proposal.parent], proposal, scorer, stack == words)
            best = max(best, new.with_future)
            _recombine(stacks, stack, number, _signature(new) if stack < words else 0)

            proposal.rank += 1
            if proposal.rank < proposal.stop:
                again = entry(_estimate(proposal, scorer), item)
            else:
                waiting -= 1
                again = stacks.heap[waiting]
            replace_best(stacks.heap, waiting, again)
        _prune(stacks, stack, best - limits.beam_threshold)
    return stacks.alive[words, 0]


@inline
def _begin(stacks: Stacks, first: int, scorer: Scorer) -> None:
    empty = stacks.hypotheses[0]
    empty.parent = empty.recombined = NONE
    empty.gap = empty.start = empty.end = first
    empty.covered, empty.score = 0, 0.0
    for orientation in range(ORIENTATIONS):
        empty.before_next[orientation] = 0.0
    for feature in range(_STATEFUL):
        empty.states[feature] = scorer.start_states[feature]
    stacks.alive[0, 0], stacks.sizes[0] = 0, 1


@inline
def _propose(stacks: Stacks, chart: Chart, stack: int, scorer: Scorer, threshold: float) -> int:
    """Put every way to reach this stack on the heap, and give how many there are."""
    waiting, best = int64(0), -np.inf
    options, distortion_weight = scorer.options, scorer.weights[DISTORTION]
    for length in range(1, min(chart.reachable.shape[1], stack + 1)):
        for place in range(stacks.sizes[stack - length]):
            parent = stacks.alive[stack - length, place]
            last = stacks.hypotheses[np.uint64(parent)]
            starts = chart.reachable[np.uint64(last.gap), length]
            while starts != 0:
                offset = lowest_bit(starts)
                starts &= starts - 1
                if last.covered >> offset & (1 << length) - 1:
                    continue
                start, end = last.gap + offset, last.gap + offset + length
                gap, covered = cover(last.gap, last.covered, start, length)
                orientation = orientation_of(last, start, end)
                score = last.score + last.before_next[np.uint64(orientation)]
                score += distortion_weight * distortion(last.end, start)
                with_future = score + future_cost(chart, gap, covered)
                with_future += distortion_weight * future_distortion(gap, end)

                match = chart.first_match[np.uint64(start), length]
                while match != NONE:
                    phrase = np.uint64(options.matches[np.uint64(match)].phrase)
                    new = stacks.proposals[np.uint64(waiting)]
                    new.parent, new.start, new.length = parent, start, length
                    new.rank, new.stop = (
                        options.starts[phrase],
                        options.starts[phrase + np.uint64(1)],
                    )
                    new.orientation, new.score, new.with_future = orientation, score, with_future
                    estimate = _estimate(new, scorer)
                    if estimate >= best - threshold:
                        push(stacks.heap, waiting, entry(estimate, waiting))
                        waiting, best = waiting + 1, max(best, estimate)
                    match = chart.next_match[np.uint64(match)]
    return waiting


@inline
def _estimate(proposal: Any, scorer: Scorer) -> float:
    """The score with future cost that the proposal's current option is expected to reach."""
    ranked = scorer.ranked[np.uint64(proposal.rank)]
    arrival = ranked.after_previous[np.uint64(proposal.orientation)]
    return proposal.with_future + ranked.estimate + arrival


@inline
def _extend(new: Any, last: Any, proposal: Any, scorer: Scorer, is_complete: bool) -> None:
    """Score `last` followed by the proposal's current option, into `new`."""
    ranked = scorer.ranked[np.uint64(proposal.rank)]
    new.parent, new.recombined = proposal.parent, NONE
    new.option, new.orientation = ranked.option, proposal.orientation
    new.start, new.end = proposal.start, proposal.start + proposal.length
    new.gap, new.covered = cover(last.gap, last.covered, proposal.start, proposal.length)
    for way in range(ORIENTATIONS):
        new.before_next[way] = ranked.before_next[way]
    gain = ranked.score + ranked.after_previous[np.uint64(new.orientation)]
    gain += extend_stateful(scorer, last, new, is_complete)
    if is_complete:
        gain += new.before_next[MONOTONE]
    new.score, new.with_future = proposal.score + gain, proposal.with_future + gain


@inline
def _signature(hypothesis: Any) -> int:
    signature = extend_key(hypothesis.gap << 32 | hypothesis.covered, 0)
    signature = extend_key(signature, hypothesis.option << 32 | hypothesis.end)
    for feature in range(_STATEFUL):
        signature = extend_key(signature, hypothesis.states[feature])
    return signature


@inline
def _recombine(stacks: Stacks, stack: int, number: int, signature: int) -> None:
    """Add a hypothesis to the stack, or to the chain of those like it, which runs best first."""
    hypotheses, size = stacks.hypotheses, stacks.sizes[stack]
    stacks.signatures[size] = signature
    place = 0
    while stacks.signatures[np.uint64(place)] != signature:
        place += 1
    if place == size:
        stacks.alive[stack, place], stacks.sizes[stack] = number, size + 1
        return
    better, worse = NONE, stacks.alive[stack, place]
    while worse != NONE and hypotheses[worse].score >= hypotheses[number].score:
        better, worse = worse, hypotheses[worse].recombined
    hypotheses[number].recombined = worse
    if better == NONE:
        stacks.alive[stack, place] = number
    else:
        hypotheses[better].recombined = number


@inline
def _prune(stacks: Stacks, stack: int, least: float) -> None:
    kept = 0
    for place in range(stacks.sizes[stack]):
        number = stacks.alive[stack, place]
        stacks.alive[stack, kept] = number
        kept += stacks.hypotheses[np.uint64(number)].with_future >= least
    stacks.sizes[stack] = max(kept, 1)
