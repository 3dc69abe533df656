"""Move the same letters across the same boundary in all examples at once, while the code shrinks.

EM changes one example at a time, so it never splits `alapunga` into `alapu` and `nga` if two
examples agree on the whole.
"""

import numpy as np

from smt.core.arrays import F64, I32
from smt.core.jit import inline, kernel, step
from smt.numerals.code import Code, seat, symbol_bits
from smt.numerals.phrases import Phrases, spelling_id

_ROUNDS = 4
_FARTHEST = 6


@inline
def _spelling(phrases: Phrases, code: Code, t: int) -> int:
    return spelling_id(phrases.spans, code.begins[t], code.ends[t])


@inline
def _has_partner(code: Code, t: int, gap: int) -> bool:
    """Whether token t borders on token t + gap. Words border across an empty junction."""
    if not 0 <= t + gap < len(code.symbols) or code.examples[t + gap] != code.examples[t]:
        return False
    left, right = min(t, t + gap), max(t, t + gap)
    return code.ends[left] == code.begins[right] and not code.aside[code.examples[t]]


@inline
def _moved_letters(phrases: Phrases, code: Code, t: int, gap: int, shift: int) -> int:
    """The spelling that would cross the boundary, or 0 if no cut can fall there."""
    left, right = min(t, t + gap), max(t, t + gap)
    cut = code.ends[left]
    if (
        not code.begins[left] <= cut + shift <= code.ends[right]
        or not phrases.closes[1, cut + shift]
    ):
        return 0
    return spelling_id(phrases.spans, min(cut, cut + shift), max(cut, cut + shift))


@step
def _gather(
    phrases: Phrases, code: Code, t: int, gap: int, shift: int, strict: bool, group: I32
) -> int:
    """The tokens that would move with t: those spelled like it, if `strict` with a like partner.

    Gives their count, or 0 unless t is the first of them, so that each group is tried once.
    """
    letters, spelling = _moved_letters(phrases, code, t, gap, shift), _spelling(phrases, code, t)
    if not letters:
        return 0
    symbol, count = code.symbols[t], 0
    for u in code.members[code.offsets[symbol] : code.offsets[symbol + 1]]:
        if _spelling(phrases, code, u) != spelling or not _has_partner(code, u, gap):
            continue
        if strict and (
            code.symbols[u + gap] != code.symbols[t + gap]
            or _spelling(phrases, code, u + gap) != _spelling(phrases, code, t + gap)
        ):
            continue
        if _moved_letters(phrases, code, u, gap, shift) == letters:
            if u < t:
                return 0
            if count == 0 or u - group[count - 1] > abs(gap):  # no token gives twice
                group[count], count = u, count + 1
    return count


@step
def _move(phrases: Phrases, code: Code, group: I32, gap: int, shift: int) -> None:
    for t in group:
        left, right = min(t, t + gap), max(t, t + gap)
        seat(phrases, code, left, -1)
        seat(phrases, code, right, -1)
        for u in range(left, right):
            code.ends[u] += shift
            code.begins[u + 1] += shift
        seat(phrases, code, left, 1)
        seat(phrases, code, right, 1)


@step
def _try_move(phrases: Phrases, code: Code, group: I32, gap: int, shift: int, trial: F64) -> bool:
    """Keep the move if it saves bits. `trial` holds symbols' new bits, and −1 between calls."""
    _move(phrases, code, group, gap, shift)
    change = 0.0
    for t in group:
        for symbol in (code.symbols[t], code.symbols[t + gap]):
            if trial[symbol] < 0:
                trial[symbol] = symbol_bits(phrases, code, symbol)
                change += trial[symbol] - code.bits[symbol]
    saves = change < -1e-6
    for t in group:
        for symbol in (code.symbols[t], code.symbols[t + gap]):
            if saves and trial[symbol] >= 0:
                code.bits[symbol] = trial[symbol]
            trial[symbol] = -1.0
    if not saves:
        _move(phrases, code, group, gap, -shift)
    return saves


@step
def _improve(phrases: Phrases, code: Code, t: int, gap: int, group: I32, trial: F64) -> bool:
    for attempt in range(2 * _FARTHEST):
        shift = (attempt // 2 + 1) * (1 if attempt & 1 else -1)
        tried = 0
        for strict in range(2 if gap > 0 else 1):
            count = _gather(phrases, code, t, gap, shift, strict == 1, group)
            if count not in (0, tried) and _try_move(
                phrases, code, group[:count], gap, shift, trial
            ):
                return True
            tried = count
    return False


@kernel
def polish(phrases: Phrases, code: Code) -> None:
    group, trial = np.empty(len(code.symbols), np.int32), np.empty(len(code.bits))
    trial.fill(-1.0)
    for _ in range(_ROUNDS):
        improved = False
        for t in range(len(code.symbols)):
            farthest = 2 - code.kinds[code.symbols[t]]
            for gap in range(-farthest, farthest + 1):
                if gap and _has_partner(code, t, gap):
                    improved |= _improve(phrases, code, t, gap, group, trial)
        if not improved:
            break
