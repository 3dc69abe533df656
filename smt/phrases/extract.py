"""Phrase pairs from uncertain links (Liu, Xia, Xiao and Liu 2009).

A pair of spans is a phrase pair if a link joins them and no link leaves them. With independent
links of probability p, it is one with probability

    (1 - prod_inside (1 - p)) * prod_leaving (1 - p)

and that is its count. Certain links give the usual extraction (Koehn, Och and Marcu 2003). The
kernel adds up -log(1 - p), a link's *strength*, in place of multiplying.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.core.arrays import F32, I8, I32, I64, Sentences, int64, spread, starts_of
from smt.core.hashing import EMPTY_PHRASE, extend_key
from smt.core.jit import inline, kernel, step
from smt.phrases.bitext import UNLINKED, Bitext

MONOTONE, SWAP, JUMP_FORWARD, JUMP_BACK = range(4)
ORIENTATIONS = 4

OCCURRENCE = np.dtype(
    [
        ("source_key", np.int64),
        ("target_key", np.int64),
        ("source_start", np.int32),
        ("target_start", np.int32),
        ("count", np.float32),
        ("source_length", np.int8),
        ("target_length", np.int8),
        ("after_previous", np.int8),
        ("before_next", np.int8),
    ],
    align=True,
)
_MOST_CERTAIN = 0.9999


class PhraseLimits(NamedTuple):
    source_length: int
    target_length: int
    least_count: float


class Strengths(NamedTuple):
    of_link: F32
    at_target: F32
    """The total of each target position's links."""

    @classmethod
    def of(cls, bitext: Bitext) -> "Strengths":
        of_link = -np.log1p(-np.minimum(bitext.link_probability, _MOST_CERTAIN))
        at_target = np.bincount(bitext.link_target, of_link, len(bitext.target.ids))
        return cls(of_link, at_target.astype(np.float32))


def extract(
    bitext: Bitext,
    strengths: Strengths,
    starts: I64,
    limits: PhraseLimits,
    lengths: I64 | None = None,
) -> NDArray[Any]:
    """The phrase pairs whose source begins at one of these positions, as OCCURRENCE records.

    `lengths` gives each position a limit of its own.
    """
    lengths = np.full(len(starts), limits.source_length) if lengths is None else lengths
    pairs = np.searchsorted(bitext.source.starts, starts, side="right") - 1
    longest = (bitext.target.starts[pairs + 1] - bitext.target.starts[pairs]).max(initial=0)
    inside = np.zeros(longest, np.float32)
    capacity = 2 * int(lengths.sum())
    while True:
        found = np.empty(capacity, OCCURRENCE)
        capacity = _extract(bitext, strengths, starts, lengths, pairs, limits, inside, found)
        if capacity <= len(found):
            return found[:capacity]


def phrases_of(bitext: Bitext, found: NDArray[Any]) -> tuple[Sentences, Sentences, I8]:
    """Both sides of some occurrences, and each target word's link within its phrase."""
    start, length, sizes = found["source_start"], found["source_length"], found["target_length"]
    at = spread(found["target_start"], sizes)
    links = bitext.target_partner[at] - start.repeat(sizes)
    links[(links < 0) | (links >= length.repeat(sizes))] = UNLINKED
    source = Sentences(bitext.source.ids[spread(start, length)], starts_of(length))
    return source, Sentences(bitext.target.ids[at], starts_of(sizes)), links.astype(np.int8)


@step
def _orientation(partners: I32, left: int, right: int, frontier: int, forward: bool) -> int:
    """How a step crosses the source words [left, right) (Galley and Manning 2008).

    It only joins two blocks if all of them were translated before the target position `frontier`.
    """
    for position in range(left, right):
        if partners[position] >= frontier:
            return JUMP_FORWARD if forward else JUMP_BACK
    return MONOTONE if forward else SWAP


@inline
def _nearest_partner(partners: I32, position: int, stop: int, direction: int, edge: int) -> int:
    while position != stop and partners[position] == UNLINKED:
        position += direction
    return edge if position == stop else partners[position]


@inline
def _orient(bitext: Bitext, pair: int, found: Any) -> None:
    start, low = int64(found.source_start), int64(found.target_start)
    end, high = start + found.source_length, low + found.target_length
    partners, sources, targets = bitext.source_partner, bitext.source.starts, bitext.target.starts
    last = _nearest_partner(
        bitext.target_partner, low - 1, targets[pair] - 1, -1, sources[pair] - 1
    )
    left, right = (last + 1, start) if last < start else (end, last)
    found.after_previous = _orientation(partners, left, right, low, last < start)
    then = _nearest_partner(bitext.target_partner, high, targets[pair + 1], 1, sources[pair + 1])
    left, right = (end, then) if then >= end else (then + 1, start)
    found.before_next = _orientation(partners, left, right, high, then >= end)


@kernel
def _extract(
    bitext: Bitext,
    strengths: Strengths,
    starts: I64,
    lengths: I64,
    pairs: I64,
    limits: PhraseLimits,
    inside: F32,
    found: Any,
) -> int:
    """Fill `found` as far as it goes, and give how many there are in all."""
    size = 0
    most_leaving = -np.log(limits.least_count)
    for n in range(len(starts)):
        start, pair = starts[n], pairs[n]
        first, stop = bitext.target.starts[pair], bitext.target.starts[pair + 1]
        lowest, highest = stop, first - 1  # the target positions that the source span links to
        source_key, at_source = EMPTY_PHRASE, 0.0
        for i in range(start, min(start + lengths[n], bitext.source.starts[pair + 1])):
            source_key = extend_key(source_key, bitext.source.ids[i])
            for link in range(bitext.link_starts[i], bitext.link_starts[i + 1]):
                j = bitext.link_target[link]
                inside[j - first] += strengths.of_link[link]
                at_source += strengths.of_link[link]
                lowest, highest = min(lowest, j), max(highest, j)

            for low in range(max(first, lowest - limits.target_length + 1), highest + 1):
                target_key, joining, leaving_target = EMPTY_PHRASE, 0.0, 0.0
                for j in range(low, min(low + limits.target_length, stop)):
                    joining += inside[j - first]
                    leaving_target += strengths.at_target[j] - inside[j - first]
                    if leaving_target > most_leaving:
                        break
                    target_key = extend_key(target_key, bitext.target.ids[j])
                    leaving = leaving_target + at_source - joining
                    if leaving > most_leaving:
                        continue
                    count = (1 - np.exp(-joining)) * np.exp(-leaving)
                    if count < limits.least_count:
                        continue
                    if size < len(found):
                        new = found[size]
                        new.source_key, new.target_key = source_key, target_key
                        new.source_start, new.source_length = start, i + 1 - start
                        new.target_start, new.target_length = low, j + 1 - low
                        new["count"] = count
                        _orient(bitext, pair, new)
                    size += 1
        for j in range(lowest, highest + 1):
            inside[j - first] = 0
    return size
