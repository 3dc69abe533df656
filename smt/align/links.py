"""From the posteriors of both directions to one set of links, whatever the model."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

import numpy as np

from smt.align.forms import Forms
from smt.align.symmetrize import METHODS, symmetrize
from smt.core.arrays import F32, I32, I64, Bools, starts_of
from smt.core.errors import InputError


class Posteriors(NamedTuple):
    """How probable each direction finds some links, or *cells*, in order of pair, i and j."""

    pair: I32
    i: I32
    j: I32
    forward: F32
    reverse: F32


class Linker(Protocol):
    """A model of both directions. It gives no cells to a pair with an empty or over-long side."""

    def posteriors(self, source: Forms, target: Forms, faintest: float) -> Posteriors:
        """At least the cells whose mean posterior is `faintest` or more."""

    def best_links(self, cells: Posteriors, source: Forms, target: Forms) -> tuple[Bools, Bools]:
        """Which cells are a target word's best choice, and which a source word's."""


class Links(NamedTuple):
    """Pair n's links are `starts[n] : starts[n + 1]` of each array, sorted by i and then j."""

    starts: I64
    i: I32
    j: I32
    probability: F32

    @classmethod
    def join(cls, parts: Sequence["Links"]) -> Self:
        starts = starts_of(np.concatenate([np.diff(part.starts) for part in parts]))
        return cls(starts, *map(np.concatenate, zip(*(part[1:] for part in parts), strict=True)))

    def row(self, n: int) -> list[tuple[int, int, float]]:
        here = slice(self.starts[n], self.starts[n + 1])
        return list(zip(*(column[here].tolist() for column in self[1:]), strict=True))


def find_links(
    model: Linker, source: Forms, target: Forms, method: str, threshold: float = 0.5
) -> Links:
    if method != "posterior" and method not in METHODS:
        raise InputError(f"There is no method {method!r}. Use posterior, {', '.join(METHODS)}.")
    cells = model.posteriors(source, target, threshold)
    probability = np.minimum((cells.forward + cells.reverse) / 2, 1)
    if method == "posterior":
        chosen = probability > threshold
    else:
        forward, reverse = model.best_links(cells, source, target)
        chosen = symmetrize(cells.pair, cells.i, cells.j, forward, reverse, method)
    rows = np.flatnonzero(chosen)
    starts = np.searchsorted(cells.pair[rows], np.arange(len(source.starts), dtype=np.int32))
    return Links(starts, cells.i[rows], cells.j[rows], probability[rows])
