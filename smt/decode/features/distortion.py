"""Distance-based reordering: minus the source words that are jumped over between phrases.

It depends on spans alone, so the search adds it before it has chosen an option.
"""

from smt.core.jit import inline

WEIGHT = 0.04


@inline
def distortion(last_end: int, start: int) -> int:
    return -abs(start - last_end)


@inline
def future_distortion(gap: int, end: int) -> int:
    """Jumping back to a gap, and out again, is certain (Moore and Quirk 2007)."""
    return -2 * max(end - gap, 0)
