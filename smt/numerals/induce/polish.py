"""Move the same letters across the same boundary in all examples at once, while that saves bits.

EM changes one example at a time, so it never splits `alapunga` into `alapu` and `nga` if two
examples agree on the whole.
"""

import numpy as np

from smt.core.arrays import F64, I32
from smt.core.jit import inline, kernel, step
from smt.numerals.induce.description_length import Seating, seat, spelling_of, symbol_bits
from smt.numerals.induce.index import spelling_id

_ROUNDS = 4
_FARTHEST = 6


@inline
def _has_partner(seating: Seating, t: int, gap: int) -> bool:
    """Whether node t borders on node t + gap. Words border across an empty junction."""
    examples, cuts = seating.examples, seating.cuts
    if not 0 <= t + gap < len(examples) or examples[t + gap] != examples[t]:
        return False
    left, right = min(t, t + gap), max(t, t + gap)
    return cuts.ends[left] == cuts.begins[right] and not seating.aside[examples[t]]


@inline
def _moved_letters(seating: Seating, t: int, gap: int, shift: int) -> int:
    """The spelling that would cross the boundary, or 0 if no cut can fall there."""
    cuts, left, right = seating.cuts, min(t, t + gap), max(t, t + gap)
    old, new = cuts.ends[left], cuts.ends[left] + shift
    if not (cuts.begins[left] <= new <= cuts.ends[right] and seating.phrases.closes[1, new]):
        return 0
    return spelling_id(seating.phrases.spans, min(old, new), max(old, new))


@inline
def _gather(seating: Seating, t: int, gap: int, shift: int, strict: bool, group: I32) -> int:
    """The nodes that would move with t: those spelled like it, if `strict` with a like partner.

    Gives their count, or 0 unless t is the first of them, so that each group is tried once.
    """
    letters, spelling = _moved_letters(seating, t, gap, shift), spelling_of(seating, t)
    if not letters:
        return 0
    symbols, count = seating.forest.symbols, 0
    for u in seating.members[seating.offsets[symbols[t]] : seating.offsets[symbols[t] + 1]]:
        if spelling_of(seating, u) != spelling or not _has_partner(seating, u, gap):
            continue
        if strict and (
            symbols[u + gap] != symbols[t + gap]
            or spelling_of(seating, u + gap) != spelling_of(seating, t + gap)
        ):
            continue
        if _moved_letters(seating, u, gap, shift) == letters:
            if u < t:
                return 0
            if count == 0 or u - group[count - 1] > abs(gap):  # no node gives twice
                group[count], count = u, count + 1
    return count


@step
def _move(seating: Seating, group: I32, gap: int, shift: int) -> None:
    for t in group:
        left, right = min(t, t + gap), max(t, t + gap)
        seat(seating, left, -1)
        seat(seating, right, -1)
        for u in range(left, right):
            seating.cuts.ends[u] += shift
            seating.cuts.begins[u + 1] += shift
        seat(seating, left, 1)
        seat(seating, right, 1)


@step
def _try_move(seating: Seating, group: I32, gap: int, shift: int, trial: F64) -> bool:
    """Keep the move if it saves bits. `trial` holds symbols' new bits, and −1 between calls."""
    _move(seating, group, gap, shift)
    symbols, change = seating.forest.symbols, 0.0
    for t in group:
        for symbol in (symbols[t], symbols[t + gap]):
            if trial[symbol] < 0:
                trial[symbol] = symbol_bits(seating, symbol)
                change += trial[symbol] - seating.bits[symbol]
    saves = change < -1e-6
    for t in group:
        for symbol in (symbols[t], symbols[t + gap]):
            if saves and trial[symbol] >= 0:
                seating.bits[symbol] = trial[symbol]
            trial[symbol] = -1.0
    if not saves:
        _move(seating, group, gap, -shift)
    return saves


@step
def _improve(seating: Seating, t: int, gap: int, group: I32, trial: F64) -> bool:
    for attempt in range(2 * _FARTHEST):
        shift = (attempt // 2 + 1) * (1 if attempt & 1 else -1)
        tried = 0
        for strict in range(2 if gap > 0 else 1):
            count = _gather(seating, t, gap, shift, strict == 1, group)
            if count not in (0, tried) and _try_move(seating, group[:count], gap, shift, trial):
                return True
            tried = count
    return False


@kernel
def polish(seating: Seating) -> None:
    group, trial = np.empty(len(seating.examples), np.int32), np.empty(len(seating.bits))
    trial.fill(-1.0)
    for _ in range(_ROUNDS):
        improved = False
        for t in range(len(seating.examples)):
            farthest = 2 - seating.kinds[seating.forest.symbols[t]]
            for gap in range(-farthest, farthest + 1):
                if gap and _has_partner(seating, t, gap):
                    improved |= _improve(seating, t, gap, group, trial)
        if not improved:
            break
