"""Jumps that depend on the words at both of their ends.

After an article the position tends to advance by one, say, and a verb may be reached from afar.
The weight of a jump is the product of two tables, normalised.
"""

import numpy as np

from smt.align.hmm.forward_backward import FAR, UNLINKED
from smt.core.arrays import F32, F64, I32
from smt.core.jit import inline, step
from smt.core.lanes import broadcast, load, store, total

LEAVING, ENTERING = 0, 1
JUMP_WORDS = 126
"""So many of the commonest words have jumps of their own. Then come the rest, and the ends."""
JUMPS_SHAPE = (2, 2, JUMP_WORDS + 2, FAR + 1)
"""[direction, LEAVING or ENTERING, class of the generated word, move]"""


@inline
def _jump_class(words: I32, row: int) -> int:
    if not 0 < row <= len(words):
        return JUMP_WORDS + 1
    return min(np.uint32(words[row - 1, 0]), JUMP_WORDS)  # type: ignore[return-value]


@inline
def set_moves(moves: F32, jumps: F32, words: I32, nulls: F32, columns: int) -> None:
    """Fill the trellis's moves for the generated `words`, from one direction's `jumps`."""
    leaving, entering = jumps[LEAVING], jumps[ENTERING]
    for r in range(1, len(words) + 2):
        a, b = _jump_class(words, r - 1), _jump_class(words, r)
        near, far = load(leaving, a, 0) * load(entering, b, 0), leaving[a, FAR] * entering[b, FAR]
        scale = np.float32(1) / (total(near) + far)
        store(moves, r, 0, near * broadcast(scale))
        moves[r, FAR] = far * scale / np.float32(columns + 1)
        moves[r, UNLINKED] = nulls[r] if r <= len(words) else 0


@step
def count_jumps(counts: F64, direction: int, words: I32, taken: F32) -> None:
    for r in range(1, len(words) + 2):
        for move in range(FAR + 1):
            counts[direction, LEAVING, _jump_class(words, r - 1), move] += taken[r, move]
            counts[direction, ENTERING, _jump_class(words, r), move] += taken[r, move]
