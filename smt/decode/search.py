"""Stack search with cube pruning (Koehn 2004; Huang and Chiang 2007).

Stack k holds partial translations, *hypotheses*, of k source words. To fill it, each earlier
hypothesis proposes every span that would bring it to k words, at an estimate that asks no stateful
feature. The best proposal is scored in full, and then stands again with its span's next option,
until the pop limit is reached. Hypotheses with the same future are recombined: only the best goes
on, and it keeps the others for the n-best list.

Where the translation must begin with a prefix, more stacks come first: one for each number of its
words that are done. The hypotheses of the last of them then start in the stacks of source words.
"""

from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import I32, I64, int64
from smt.core.hashing import extend_key
from smt.core.jit import inline, step
from smt.core.lanes import lowest_bit
from smt.decode.chart import NONE, Chart, future_cost
from smt.decode.coverage import MAX_DISTORTION_LIMIT, count_covered, cover
from smt.decode.features import DISTORTION, STATEFUL_FEATURES
from smt.decode.features.distortion import distortion, future_distortion
from smt.decode.features.orientation import orientation_of
from smt.decode.heap import best_item, entry, push, replace_best
from smt.decode.prefix import ANYWHERE, Placements
from smt.decode.scoring import Scorer, extend_stateful
from smt.phrases.bitext import UNLINKED
from smt.phrases.extract import MONOTONE, ORIENTATIONS

_STATEFUL = len(STATEFUL_FEATURES)
_AHEAD = 7
"""How far past the last phrase an unexplained word of a prefix may find its source."""
_PLACEMENTS_TRIED = 100
"""Room for that many proposals from each hypothesis within a prefix."""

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
        ("end", "i4"),
        ("gap", "i4"),  # these two are the coverage after it
        ("covered", "i4"),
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
    def sized(
        cls, words: int, typed: int, lengths: int, tables: int, limits: SearchLimits
    ) -> "Stacks":
        """For a sentence and a prefix of that many words, and phrases of that many lengths."""
        spans = min(words, lengths) * min(words, limits.distortion_limit + 1)
        stacks = typed + 1 + words + 1
        proposals = limits.pop_limit * max(spans * tables, _PLACEMENTS_TRIED * (typed > 0))
        return cls(
            np.empty(stacks * limits.pop_limit, HYPOTHESIS),
            np.empty((stacks, limits.pop_limit), np.int32),
            np.empty(stacks, np.int32),
            np.empty(limits.pop_limit, np.int64),
            np.empty(proposals, PROPOSAL),
            np.empty(proposals, np.int64),
        )


@step
def search(
    stacks: Stacks,
    chart: Chart,
    first: int,
    stop: int,
    placements: Placements,
    scorer: Scorer,
    limits: SearchLimits,
) -> int:
    """The best complete hypothesis. The other complete ones are recombined with it."""
    typed, threshold = len(placements.starts) - 1, limits.beam_threshold
    last_stack = typed + 1 + stop - first
    _begin(stacks, first, scorer)
    for stack in range(1, last_stack + 1):
        stacks.sizes[stack], words = 0, stack - typed - 1
        if stack <= typed:
            best = -np.inf
            waiting = _propose_typed(stacks, chart, stack, placements, scorer, threshold)
        else:
            best = _carry_over(stacks, typed, stack, first + words, stop)
            waiting = _propose(stacks, chart, stack, words, scorer, threshold)
        room = stack * limits.pop_limit
        for number in range(room + stacks.sizes[stack], room + limits.pop_limit):
            if waiting == 0:
                break
            item = best_item(stacks.heap)
            proposal, new = stacks.proposals[item], stacks.hypotheses[number]
            if _estimate(proposal, scorer) < best - threshold:
                break
            is_complete = proposal.gap == stop and stack >= typed
            _extend(new, stacks.hypotheses[proposal.parent], proposal, scorer, is_complete)
            best = max(best, new.with_future)
            _recombine(stacks, stack, number, 0 if is_complete else _signature(new))

            proposal.rank += 1
            if proposal.rank < proposal.stop:
                again = entry(_estimate(proposal, scorer), item)
            else:
                waiting -= 1
                again = stacks.heap[waiting]
            replace_best(stacks.heap, waiting, again)
        _prune(stacks, stack, best - threshold)
    return stacks.alive[last_stack, 0]


@inline
def _begin(stacks: Stacks, first: int, scorer: Scorer) -> None:
    empty = stacks.hypotheses[0]
    empty.parent = empty.recombined = NONE
    empty.gap = empty.start = empty.end = first
    empty.covered, empty.option, empty.score, empty.with_future = 0, 0, 0.0, 0.0
    for orientation in range(ORIENTATIONS):
        empty.before_next[orientation] = 0.0
    for feature in range(_STATEFUL):
        empty.states[feature] = scorer.start_states[feature]
    stacks.alive[0, 0], stacks.sizes[0] = 0, 1


@inline
def _carry_over(stacks: Stacks, origin: int, stack: int, covered: int, stop: int) -> float:
    """Enter the prefix's hypotheses that cover that many words, and give their best score."""
    best = -np.inf
    for place in range(stacks.sizes[origin]):
        number, size = stacks.alive[origin, place], stacks.sizes[stack]
        old = stacks.hypotheses[np.uint64(number)]
        if count_covered(int64(old.gap), int64(old.covered)) == covered:
            stacks.alive[stack, size], stacks.sizes[stack] = number, size + 1
            stacks.signatures[size] = 0 if old.gap == stop else _signature(old)
            best = max(best, old.with_future)
    return best


@inline
def _propose(
    stacks: Stacks, chart: Chart, stack: int, words: int, scorer: Scorer, threshold: float
) -> int:
    """Put every way to cover that many source words on the heap, and give how many there are."""
    waiting, best, options = int64(0), -np.inf, scorer.options
    for length in range(1, min(chart.reachable.shape[1], words + 1)):
        for place in range(stacks.sizes[stack - length]):
            parent = stacks.alive[stack - length, place]
            last = stacks.hypotheses[np.uint64(parent)]
            starts = chart.reachable[np.uint64(last.gap), length]
            while starts != 0:
                offset = lowest_bit(starts)
                starts &= starts - 1
                if last.covered >> offset & (1 << length) - 1:
                    continue
                start = last.gap + offset
                gap, covered = cover(int64(last.gap), int64(last.covered), start, length)
                match = chart.first_match[np.uint64(start), length]
                while match != NONE:
                    phrase = np.uint64(options.matches[np.uint64(match)].phrase)
                    new = stacks.proposals[np.uint64(waiting)]
                    new.parent, new.gap, new.covered = parent, gap, covered
                    new.rank, new.stop = (
                        options.starts[phrase],
                        options.starts[phrase + np.uint64(1)],
                    )
                    _jump(new, last, start, start + length, 0.0, chart, scorer)
                    waiting, best = _offer(stacks, waiting, best, scorer, threshold)
                    match = chart.next_match[np.uint64(match)]
    return waiting


@step
def _propose_typed(
    stacks: Stacks,
    chart: Chart,
    stack: int,
    placements: Placements,
    scorer: Scorer,
    threshold: float,
) -> int:
    """The same for that many words of the prefix. Gaps may be passed over, from the left."""
    waiting, best = int64(0), -np.inf
    for n in range(placements.starts[stack - 1], placements.starts[stack]):
        item = placements.items[n]
        length, is_own = int64(item.length), item.start == ANYWHERE
        for place in range(stacks.sizes[item.before]):
            parent = stacks.alive[item.before, place]
            last = stacks.hypotheses[parent]
            lowest = highest = int64(item.start) if length else int64(max(last.end, last.gap))
            if is_own and length:
                lowest, highest = int64(last.gap), min(last.end + _AHEAD, len(chart.reachable) - 1)
            for start in range(lowest, highest + 1):
                gap, covered = int64(last.gap), int64(last.covered)
                bonus = placements.affinity[stack - 1, start if length else UNLINKED] * is_own
                while gap <= start and waiting < len(stacks.proposals):
                    if not length or _may_come_next(chart, gap, covered, start, length):
                        new = stacks.proposals[waiting]
                        new.parent, new.rank, new.stop = parent, item.rank, item.rank + 1
                        new.gap, new.covered = cover(gap, covered, start, length)
                        _jump(new, last, start, start + length, bonus, chart, scorer)
                        waiting, best = _offer(stacks, waiting, best, scorer, threshold)
                    if not length or start - last.end > MAX_DISTORTION_LIMIT:
                        break
                    bonus += placements.passing_over[gap]
                    gap, covered = cover(gap, covered, gap, int64(1))
    return waiting


@inline
def _may_come_next(chart: Chart, gap: int, covered: int, start: int, length: int) -> bool:
    offset = min(start - gap, MAX_DISTORTION_LIMIT)
    is_free = covered >> offset & (1 << length) - 1 == 0
    return is_free and chart.reachable[gap, length] >> offset & 1 == 1


@inline
def _jump(
    new: Any, last: Any, start: int, end: int, bonus: float, chart: Chart, scorer: Scorer
) -> None:
    """Give a proposal its span, and the score of going there."""
    weight = scorer.weights[DISTORTION]
    new.start, new.end, new.orientation = start, end, orientation_of(last, start, end)
    score = last.score + last.before_next[np.uint64(new.orientation)]
    score += weight * distortion(last.end, start) + bonus
    with_future = score + future_cost(chart, int64(new.gap), int64(new.covered))
    new.score, new.with_future = score, with_future + weight * future_distortion(new.gap, end)


@inline
def _offer(
    stacks: Stacks, waiting: int, best: float, scorer: Scorer, threshold: float
) -> tuple[int, float]:
    """Put the next proposal on the heap if it may be needed. Give the heap's size and best."""
    estimate = _estimate(stacks.proposals[np.uint64(waiting)], scorer)
    if estimate < best - threshold:
        return waiting, best
    push(stacks.heap, waiting, entry(estimate, waiting))
    return waiting + 1, max(best, estimate)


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
    new.start, new.end = proposal.start, proposal.end
    new.gap, new.covered = proposal.gap, proposal.covered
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
    stacks.sizes[stack] = max(kept, min(stacks.sizes[stack], 1))
