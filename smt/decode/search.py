"""Stack search with cube pruning (Koehn 2004; Huang and Chiang 2007).

Stack k holds partial translations, *hypotheses*, of k source words. To fill it, each earlier
hypothesis proposes every span that would bring it to k words, at an estimate that asks no n-gram
model. The best proposal is scored in full, and then stands again with its span's next option,
until `beam` have been scored. Hypotheses with the same future are recombined: only the best goes
on, and keeps the others as its rivals for the n-best list.
"""

from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, I16, I32, I64, int64
from smt.core.jit import inline, step
from smt.core.lanes import lowest_bit
from smt.decode.chart import LEARNED, Chart, all_covered, cover, future_score
from smt.decode.context import EDGE_ROW, anchor, suitability
from smt.decode.heap import best_item, entry, push, replace_best
from smt.decode.models import CLASS, CONTEXT, WORD, Models
from smt.decode.options import Options, token_row, weighted
from smt.decode.weights import CLASS_MODEL, CONTEXT_MODEL, DISTORTION, WORD_MODEL
from smt.lm.automaton import advance, end_score, start_state
from smt.phrases.extract import JUMP_BACK, JUMP_FORWARD, MONOTONE, ORIENTATIONS, SWAP, extend_key
from smt.phrases.table import AFTER_PREVIOUS, BEFORE_NEXT

NONE = -1


def _record(integers: str, floats: str, *more: Any) -> np.dtype[Any]:
    fields = [(name, "i4") for name in integers.split()] + [(name, "f4") for name in floats.split()]
    return np.dtype([*fields, *more], align=True)


HYPOTHESIS = _record(
    "parent rival gap covered start end table option orientation "
    "word_state class_state last second_last",
    "score outlook word_score class_score context_score",
    ("onward", "f4", ORIENTATIONS),  # the weighted score of each way to leave its last phrase
)
"""`outlook` is the score plus an estimate of the rest. The models' scores are this step's alone."""

PROPOSAL = _record("parent start length table rank stop orientation", "score outlook")
"""`score` and `outlook` hold all but what the option itself will add."""


class Settings(NamedTuple):
    beam: int = 50
    window: int = 7
    margin: float = 3.0
    """Nothing is kept whose outlook is this far below the best in its stack."""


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
    def sized(cls, words: int, longest_span: int, settings: Settings) -> "Stacks":
        proposals = 2 * settings.beam * min(words, longest_span) * min(words, settings.window + 1)
        return cls(
            np.empty(words * settings.beam + 1, HYPOTHESIS),
            np.empty((words + 1, settings.beam), np.int32),
            np.empty(words + 1, np.int32),
            np.empty(settings.beam, np.int64),
            np.empty(proposals, PROPOSAL),
            np.empty(proposals, np.int64),
        )


class Scorer(NamedTuple):
    learned: Options
    extra: Options
    models: Models
    weights: F32
    source_sums: I16
    """What the context model makes of each word of the sentence in hand."""


@step
def search(
    stacks: Stacks, chart: Chart, words: int, longest: int, scorer: Scorer, settings: Settings
) -> int:
    """The best complete hypothesis. The other complete ones are its rivals."""
    _begin(stacks, scorer.models)
    for stack in range(1, words + 1):
        waiting = _propose(stacks, chart, stack, longest, scorer, settings.margin)
        stacks.sizes[stack] = 0
        best = -np.inf
        first = 1 + (stack - 1) * settings.beam
        for number in range(first, first + settings.beam):
            if waiting == 0:
                break
            item = best_item(stacks.heap)
            proposal, new = stacks.proposals[item], stacks.hypotheses[number]
            options = scorer.learned if proposal.table == LEARNED else scorer.extra
            if _promise(proposal, options, scorer.weights) < best - settings.margin:
                break
            _extend(new, stacks.hypotheses[proposal.parent], proposal, options, scorer, words)
            best = max(best, new.outlook)
            _recombine(stacks, stack, number, _signature(new) if stack < words else 0)

            proposal.rank += 1
            if proposal.rank < proposal.stop:
                again = entry(_promise(proposal, options, scorer.weights), item)
            else:
                waiting -= 1
                again = stacks.heap[waiting]
            replace_best(stacks.heap, waiting, again)
        _prune(stacks, stack, best - settings.margin)
    return stacks.alive[words, 0]


@inline
def _begin(stacks: Stacks, models: Models) -> None:
    empty = stacks.hypotheses[0]
    empty.parent = empty.rival = NONE
    empty.gap = empty.covered = empty.start = empty.end = 0
    empty.score = 0.0
    empty.word_state = start_state(models.words)
    empty.class_state = start_state(models.classes)
    empty.last = empty.second_last = len(models.context.target) + EDGE_ROW
    for orientation in range(ORIENTATIONS):
        empty.onward[orientation] = 0.0
    stacks.alive[0, 0], stacks.sizes[0] = 0, 1


@inline
def _orientation(last: Any, start: int, end: int) -> int:
    forward = start >= last.end
    left, right = (int64(last.end), start) if forward else (end, int64(last.start))
    if all_covered(last.gap, last.covered, left, right):
        return MONOTONE if forward else SWAP
    return JUMP_FORWARD if forward else JUMP_BACK


@inline
def _propose(
    stacks: Stacks, chart: Chart, stack: int, longest: int, scorer: Scorer, margin: float
) -> int:
    """Put every way to reach this stack on the heap, and give how many there are."""
    waiting, best = int64(0), -np.inf
    per_word_jumped = scorer.weights[DISTORTION]
    for length in range(1, min(longest, stack) + 1):
        for table in range(2):
            options = scorer.learned if table == LEARNED else scorer.extra
            for place in range(stacks.sizes[stack - length]):
                parent = stacks.alive[stack - length, place]
                last = stacks.hypotheses[np.uint64(parent)]
                starts = chart.reachable[np.uint64(last.gap), length, table]
                while starts != 0:
                    offset = lowest_bit(starts)
                    starts &= starts - 1
                    if last.covered >> offset & (1 << length) - 1:
                        continue
                    start, end = last.gap + offset, last.gap + offset + length
                    gap, covered = cover(last.gap, last.covered, start, length)
                    orientation = _orientation(last, start, end)
                    score = last.score + last.onward[np.uint64(orientation)]
                    score -= per_word_jumped * abs(start - last.end)
                    # Jumping back to the gap, and out again, is certain (Moore and Quirk 2007).
                    outlook = score + future_score(chart, gap, covered)
                    outlook -= 2 * per_word_jumped * max(end - gap, 0)
                    phrase = np.uint64(chart.phrases[np.uint64(start), length, table])
                    new = stacks.proposals[np.uint64(waiting)]
                    new.parent, new.start, new.length, new.table = parent, start, length, table
                    new.rank = options.option_starts[phrase]
                    new.stop = options.option_starts[phrase + np.uint64(1)]
                    new.orientation, new.score, new.outlook = orientation, score, outlook
                    promise = _promise(new, options, scorer.weights)
                    if promise >= best - margin:
                        push(stacks.heap, waiting, entry(promise, waiting))
                        waiting, best = waiting + 1, max(best, promise)
    return waiting


@inline
def _promise(proposal: Any, options: Options, weights: F32) -> float:
    """The outlook that the proposal's current option is expected to have."""
    ranked = options.ranked[np.uint64(proposal.rank)]
    arrival = weighted(options, ranked.option, AFTER_PREVIOUS + proposal.orientation, weights)
    return proposal.outlook + ranked.estimate + arrival


@inline
def _extend(
    new: Any, last: Any, proposal: Any, options: Options, scorer: Scorer, words: int
) -> None:
    """Score `last` followed by the proposal's current option, into `new`."""
    models, weights = scorer.models, scorer.weights
    ranked = options.ranked[np.uint64(proposal.rank)]
    new.parent, new.rival = proposal.parent, NONE
    new.table, new.option, new.orientation = proposal.table, ranked.option, proposal.orientation
    new.start, new.end = proposal.start, proposal.start + proposal.length
    new.gap, new.covered = cover(last.gap, last.covered, proposal.start, proposal.length)
    _read_words(new, last, options, scorer)

    gain = ranked.score + weighted(options, new.option, AFTER_PREVIOUS + new.orientation, weights)
    for way in range(ORIENTATIONS):
        new.onward[way] = weighted(options, new.option, BEFORE_NEXT + way, weights)
    if new.gap == words:
        new.word_score += end_score(models.words, int64(new.word_state))
        new.class_score += end_score(models.classes, int64(new.class_state))
        gain += new.onward[MONOTONE]
    gain += weights[WORD_MODEL] * new.word_score + weights[CLASS_MODEL] * new.class_score
    gain += weights[CONTEXT_MODEL] * new.context_score
    new.score, new.outlook = proposal.score + gain, proposal.outlook + gain


@inline
def _read_words(new: Any, last: Any, options: Options, scorer: Scorer) -> None:
    """Take each model from its state in `last` through the words of the new option."""
    models = scorer.models
    word_state, class_state = int64(last.word_state), int64(last.class_state)
    second_last, previous = int64(last.second_last), int64(last.last)
    word_score = class_score = context_score = 0.0
    first = options.target.starts[np.uint64(new.option)]
    stop = options.target.starts[np.uint64(new.option + 1)]
    for position in range(first, stop):
        row = token_row(options, position, models)
        by_word, word_state = advance(models.words, word_state, models.tokens[row, WORD])
        by_class, class_state = advance(models.classes, class_state, models.tokens[row, CLASS])
        word_score, class_score = word_score + by_word, class_score + by_class
        i = min(new.start + anchor(options.links, position, first, stop, int64(0)), new.end - 1)
        source_sum, token = scorer.source_sums[np.uint64(i)], int64(models.tokens[row, CONTEXT])
        context_score += suitability(models.context, source_sum, second_last, previous, token)
        second_last, previous = previous, token
    new.word_state, new.class_state = word_state, class_state
    new.second_last, new.last = second_last, previous
    new.word_score, new.class_score, new.context_score = word_score, class_score, context_score


@inline
def _signature(hypothesis: Any) -> int:
    signature = extend_key(hypothesis.word_state << 32 | hypothesis.class_state, 0)
    signature = extend_key(signature, hypothesis.covered)
    signature = extend_key(signature, hypothesis.second_last << 32 | hypothesis.last)
    signature = extend_key(signature, hypothesis.gap << 32 | hypothesis.end)
    return extend_key(signature, 2 * hypothesis.option + hypothesis.table)


@inline
def _recombine(stacks: Stacks, stack: int, number: int, signature: int) -> None:
    """Add a hypothesis to the stack, or to the chain of its rivals, which runs best first."""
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
        better, worse = worse, hypotheses[worse].rival
    hypotheses[number].rival = worse
    if better == NONE:
        stacks.alive[stack, place] = number
    else:
        hypotheses[better].rival = number


@inline
def _prune(stacks: Stacks, stack: int, least_outlook: float) -> None:
    kept = 0
    for place in range(stacks.sizes[stack]):
        number = stacks.alive[stack, place]
        stacks.alive[stack, kept] = number
        kept += stacks.hypotheses[np.uint64(number)].outlook >= least_outlook
    stacks.sizes[stack] = max(kept, 1)
