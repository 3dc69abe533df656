"""Which source words a hypothesis has translated.

It covers every word before its first `gap`, and those after it whose bit is set in `covered`
(bit 0 is the gap). A phrase that skips the gap must end within the distortion limit of it, so one
integer serves a sentence of any length.
"""

from smt.core.jit import inline
from smt.core.lanes import lowest_bit

MAX_DISTORTION_LIMIT = 30


@inline
def cover(gap: int, covered: int, start: int, length: int) -> tuple[int, int]:
    """The gap and the bits after covering one more span."""
    after = covered | (1 << length) - 1 << start - gap
    filled = lowest_bit(~after)
    return gap + filled, after >> filled


@inline
def count_covered(gap: int, covered: int) -> int:
    """Counted from position 0."""
    while covered != 0:
        gap, covered = gap + 1, covered & covered - 1
    return gap


@inline
def all_covered(gap: int, covered: int, left: int, right: int) -> bool:
    return ~covered & (1 << right - gap) - (1 << max(left - gap, 0)) == 0
