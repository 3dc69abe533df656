"""From the posteriors of both directions to one set of links."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from smt.align.hmm.model import Model
from smt.align.hmm.posteriors import Text
from smt.align.symmetrize import METHODS, symmetrize
from smt.core.arrays import F32, I32, I64, Bools, starts_of
from smt.core.errors import InputError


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
    model: Model, source: Text, target: Text, method: str, threshold: float = 0.5
) -> Links:
    if method != "posterior" and method not in METHODS:
        raise InputError(f"There is no method {method!r}. Use posterior, {', '.join(METHODS)}.")
    cells = model.expect(source, target, faintest=threshold).cells
    probability = np.minimum((cells.forward + cells.reverse) / 2, 1)
    if method == "posterior":
        chosen = probability > threshold
    else:
        forward = _best(target.starts[cells.pair] + cells.j, cells.forward)
        reverse = _best(source.starts[cells.pair] + cells.i, cells.reverse)
        chosen = symmetrize(cells.pair, cells.i, cells.j, forward, reverse, method)
    rows = np.flatnonzero(chosen)
    starts = np.searchsorted(cells.pair[rows], np.arange(len(source.starts), dtype=np.int32))
    return Links(starts, cells.i[rows], cells.j[rows], probability[rows])


def _best(tokens: I64, posteriors: F32) -> Bools:
    """Each token's first most probable link, unless having none is more probable."""
    size = tokens.max(initial=-1) + 1
    best = np.zeros(size, np.float32)
    np.maximum.at(best, tokens, posteriors)
    unlinked = 1 - np.bincount(tokens, posteriors, size)
    rows = np.flatnonzero((posteriors == best[tokens]) & (best + 1e-6 >= unlinked)[tokens])
    first = np.full(size, len(tokens))
    np.minimum.at(first, tokens[rows], rows)
    return first[tokens] == np.arange(len(tokens))
