"""Forward-backward for the HMM of Vogel, Ney and Tillmann (1996), in either direction.

Row r of a matrix is a generated word and column c a word that may have generated it. Both count
from 1: row 0 and column 0 are the sentence's start, and one more of each is its end. A word is
either unlinked, and the position stays where it was, or linked after a jump. Each of the sixteen
nearest jumps has its own probability, and the rest share one, so a row costs one convolution.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32
from smt.core.jit import step
from smt.core.lanes import LANES, broadcast, convolution, load, store, total

FIRST_JUMP = -7
JUMPS = range(FIRST_JUMP, FIRST_JUMP + LANES)
FAR, UNLINKED = LANES, LANES + 1
MOVES = LANES + 2
"""A row of moves holds the near jumps, then any jump at all, then no link."""

_arrive = convolution(range(-JUMPS.start, -JUMPS.stop, -1))
_depart = convolution(JUMPS)
_TINY = 1e-18  # keeps every product clear of denormal floats, which are slow


class Trellis(NamedTuple):
    """Room for one sentence pair."""

    moves: F32
    """[row, move]: the weight of each way into the row. The caller fills it."""
    taken: F32
    """[row, move]: how often each is expected to be used."""
    linked: F32
    """[row, column]: the forward probability of a link here."""
    reached: F32
    """[row, column]: the same of being here, linked or not. A row sums to 1 / its scale."""
    scales: F32
    behind: F32
    """[2, column]: backward probabilities, then the same times the scores, with a margin."""


@step
def run_forward(scores: F32, rows: int, columns: int, trellis: Trellis) -> float:
    """Fill the trellis, and give the log of the sum over all alignments."""
    moves, _, linked, reached, scales, _ = trellis
    zero = broadcast(0)
    for c in range(0, columns + LANES, LANES):
        store(reached, 0, c, zero)
    reached[0, 0] = scales[0] = 1
    log_sum, product = 0.0, 1.0
    for r in range(1, rows):
        scale, far = broadcast(scales[r - 1]), broadcast(moves[r, FAR])
        stay = broadcast(moves[r, UNLINKED] * scales[r - 1])
        before, here, mass = zero, load(reached, r - 1, 0), zero
        for c in range(0, columns, LANES):
            after = load(reached, r - 1, c + LANES) if c + LANES < columns else zero
            link = (_arrive(before, here, after, moves, r) * scale + far) * load(scores, r, c)
            reach = link + here * stay + broadcast(_TINY)
            store(linked, r, c, link)
            store(reached, r, c, reach)
            before, here, mass = here, after, mass + reach
        scales[r] = np.float32(1) / total(mass)
        product *= scales[r]
        if not 1e-200 < product < 1e200:
            log_sum, product = log_sum - np.log(product), 1.0
    return log_sum - np.log(product)


@step
def run_backward(scores: F32, rows: int, columns: int, trellis: Trellis, count: bool) -> None:
    """Then replace the scores with the links' posteriors, and `count` the moves."""
    moves, taken, linked, reached, scales, behind = trellis
    zero = broadcast(0)
    for c in range(0, columns + 2 * LANES, LANES):
        store(behind, 0, c, broadcast(1))
        store(behind, 1, c, zero)
    for r in range(rows - 1, 0, -1):
        scale, mass = broadcast(scales[r]), zero
        for c in range(0, columns, LANES):
            beta = load(behind, 0, c) * scale
            onward = beta * load(scores, r, c)
            store(behind, 1, c + LANES, onward)
            store(scores, r, c, beta * load(linked, r, c))
            mass += onward
        far = moves[r, FAR] * total(mass)
        stay = broadcast(moves[r, UNLINKED] * scales[r])
        for c in range(0, columns, LANES):
            before, here = load(behind, 1, c), load(behind, 1, c + LANES)
            near = _depart(before, here, load(behind, 1, c + 2 * LANES), moves, r)
            anywhere = broadcast(far + np.float32(_TINY))
            store(behind, 0, c, near + load(behind, 0, c) * stay + anywhere)
        if count:
            near = zero
            for c in range(columns):
                near += broadcast(reached[r - 1, c]) * load(behind, 1, c + LANES + FIRST_JUMP)
            store(taken, r, 0, near * load(moves, r, 0) * broadcast(scales[r - 1]))
            taken[r, FAR] = far
