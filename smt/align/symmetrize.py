"""The classic ways to merge two directions (Koehn, Och and Marcu 2003), as atools has them."""

import numpy as np

from smt.core.arrays import I32, Bools
from smt.core.jit import inline, kernel, step

_GROWING = ("grow-diag", "grow-diag-final", "grow-diag-final-and")
METHODS = ("forward", "reverse", "intersect", "union", *_GROWING)


def symmetrize(pair: I32, i: I32, j: I32, forward: Bools, reverse: Bools, method: str) -> Bools:
    """Choose among links sorted by pair, i and j, given which of them each direction has."""
    both, either = forward & reverse, forward | reverse
    if method not in _GROWING:
        return {"forward": forward, "reverse": reverse, "intersect": both, "union": either}[method]
    size = max(i.max(initial=0), j.max(initial=0)) + 3
    grid, linked = np.zeros((size, size), np.bool_), np.zeros((2, size), np.bool_)
    _grow(pair, i, j, forward, reverse, _GROWING.index(method), both, grid, linked)
    return both


@inline
def _mark(grid: Bools, linked: Bools, i: int, j: int, value: bool) -> None:
    grid[i + 1, j + 1] = linked[0, i] = linked[1, j] = value


@inline
def _free_words(linked: Bools, i: int, j: int) -> int:
    return int(not linked[0, i]) + int(not linked[1, j])


@step
def _has_neighbour(grid: Bools, i: int, j: int) -> bool:
    found = False
    for row in range(i, i + 3):
        found |= grid[row, j] | grid[row, j + 1] | grid[row, j + 2]
    return found


@kernel
def _grow(
    pair: I32,
    i: I32,
    j: I32,
    forward: Bools,
    reverse: Bools,
    final: int,
    chosen: Bools,
    grid: Bools,
    linked: Bools,
) -> None:
    """Add to `chosen`. The last step takes links with `final` free words or more, if not 0."""
    start = stop = 0
    while start < len(pair):
        while stop < len(pair) and pair[stop] == pair[start]:
            if chosen[stop]:
                _mark(grid, linked, i[stop], j[stop], True)
            stop += 1
        grew = True
        while grew:
            grew = False
            for n in range(start, stop):
                wanted = (forward[n] or reverse[n]) and _free_words(linked, i[n], j[n]) > 0
                if wanted and _has_neighbour(grid, i[n], j[n]):
                    chosen[n] = grew = True
                    _mark(grid, linked, i[n], j[n], True)
        for direction in (forward, reverse):
            for n in range(start, stop):
                if direction[n] and 0 < final <= _free_words(linked, i[n], j[n]):
                    chosen[n] = True
                    _mark(grid, linked, i[n], j[n], True)
        for n in range(start, stop):
            _mark(grid, linked, i[n], j[n], False)
        start = stop
