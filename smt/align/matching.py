"""Links for a tiny corpus, found as one solves a puzzle: by which words come and go together.

Word order says little until there are examples to learn it from. So each pair's words are matched
one to one, and a link's weight grows with the share of both words' uses in which they meet and are
linked. Belief propagation gives each link's probability.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from smt.align.links import Links
from smt.core.arrays import F64, I64, Sentences, spread, starts_of
from smt.core.numbering import pair_keys
from smt.text.encode import Encoded
from smt.text.spacing import is_mark

_ROUNDS, _MESSAGES = 6, 8
_EAGERNESS = 60.0
"""The odds on a link between two words that never part, against leaving both alone."""
_UNSEEN_USES = 0.5


class _Grid(NamedTuple):
    """A cell for each source and target token of each pair, row after row."""

    starts: I64
    source_at: I64
    target_at: I64
    i: I64
    j: I64
    height: I64
    width: I64

    @classmethod
    def of(cls, source: Sentences, target: Sentences) -> "_Grid":
        sizes = source.lengths * target.lengths
        pair = np.repeat(np.arange(source.size), sizes)
        height, width = source.lengths[pair], target.lengths[pair]
        i, j = np.divmod(spread(np.zeros_like(sizes), sizes), width)
        at = source.starts[pair] + i, target.starts[pair] + j
        return cls(starts_of(sizes), *at, i, j, height, width)

    def filled(self, links: Links) -> F64:
        values = np.zeros(len(self.i))
        firsts = np.repeat(self.starts[:-1], np.diff(links.starts))
        values[firsts + links.i * self.width[firsts] + links.j] = links.probability
        return values

    def links(self, values: F64, faintest: float) -> Links:
        kept = np.flatnonzero(values > faintest)
        i, j = self.i[kept].astype(np.int32), self.j[kept].astype(np.int32)
        return Links(np.searchsorted(kept, self.starts), i, j, values[kept].astype(np.float32))

    def diagonal_sums(self, values: F64) -> F64:
        """For each cell, the sum of the four that touch its corners."""
        sums = np.zeros_like(values)
        for down, right in product((-1, 1), repeat=2):
            i, j = self.i + down, self.j + right
            cells = np.flatnonzero((i >= 0) & (i < self.height) & (j >= 0) & (j < self.width))
            sums[cells] += values[cells + down * self.width[cells] + right]
        return sums


def match(source: Encoded, target: Encoded, hints: Links, share: float, faintest: float) -> Links:
    """`hints` are the links of an aligner that heeds word order and spelling. They give all but
    `share` of each probability.
    """
    src, tgt = source.sentences, target.sentences
    grid = _Grid.of(src, tgt)
    f, e = src.ids[grid.source_at], tgt.ids[grid.target_at]
    marks = [np.array([*map(is_mark, side.vocabulary.words)]) for side in (source, target)]
    may_link = marks[0][f] == marks[1][e]
    hinted = grid.filled(hints) * may_link

    word_pair = np.unique(pair_keys(f, e), return_inverse=True)[1]
    uses = (np.bincount(src.ids)[f] + np.bincount(tgt.ids)[e]) / 2 + _UNSEEN_USES
    repeats = np.maximum(_repeats(src)[grid.source_at], _repeats(tgt)[grid.target_at])
    meeting = np.bincount(word_pair, may_link / repeats)[word_pair] / uses
    linking, linked = meeting, np.zeros_like(meeting)
    for _ in range(_ROUNDS):
        weights = _EAGERNESS * meeting * linking * (1 + hinted) * (1 + grid.diagonal_sums(linked))
        linked = matched(weights, grid.source_at, grid.target_at)
        linking = np.bincount(word_pair, linked)[word_pair] / uses
    return grid.links(share * linked + (1 - share) * hinted, faintest)


def _repeats(text: Sentences) -> I64:
    """How often each token's word stands in its sentence."""
    keys = np.repeat(np.arange(text.size), text.lengths) << 32 | text.ids
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[inverse]


def matched(weights: F64, rows: I64, columns: I64) -> F64:
    """Each cell's probability, if no row or column has two and an empty one has weight 1."""
    offers = weights
    for _ in range(_MESSAGES):
        claims = weights / (1 + np.bincount(rows, offers)[rows] - offers)
        offers = weights / (1 + np.bincount(columns, claims)[columns] - claims)
    probabilities: F64 = offers / (1 + np.bincount(rows, offers)[rows])
    return probabilities
