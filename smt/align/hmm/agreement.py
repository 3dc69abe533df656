"""What one shard adds to the counts of a pass.

The default trains both directions in agreement (Liang, Taskar and Klein 2006): a link counts as
much as both believe in it. Only links with some weight are counted, so the lexicon holds a small
part of the word pairs that meet in a sentence. The textbook models count every link, each
direction by itself.
"""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.align.hmm.diagonal import PositionTable, first_cells, shape_keys
from smt.align.hmm.model import Model
from smt.align.hmm.posteriors import DIAGONAL, HMM, TABLE, Cells
from smt.align.settings import Budget
from smt.align.stream.shards import Bitext, Shard
from smt.align.stream.tally import NO_SUMS, Sums, summed
from smt.core.arrays import F64, I32, I64

_LEAST_WEIGHT = 1e-3
_GLOSSARY_WEIGHT = 5.0


class Found(NamedTuple):
    links: Sums
    positions: Sums
    jumps: F64
    log_ratio: float
    cells: int


def count(shard: Shard, model: Model, shapes: I32 | None = None, jumps_every: int = 0) -> Found:
    texts = shard.texts(model.source.forms, model.target.forms)
    cells, log_ratios, jumps = model.expect(*texts, count_every=jumps_every)
    weights = np.empty((len(cells.pair), 2))
    e = shard.source.ids[shard.source.starts[cells.pair] + cells.i]
    f = shard.target.ids[shard.target.starts[cells.pair] + cells.j]
    keep = (e >= 0) & (f >= 0)
    if model.kind == TABLE:
        weights[:, 0], weights[:, 1] = cells.forward, cells.reverse
    else:
        # The early models are so unsure that the plain product would leave nearly nothing.
        both = cells.forward * cells.reverse
        weights[:, 0] = weights[:, 1] = both if model.kind == HMM else np.sqrt(both)
        keep &= weights[:, 0] >= _LEAST_WEIGHT
    links = Sums(e.astype(np.int64) << 32 | f, weights).take(np.flatnonzero(keep))
    if model.kind != DIAGONAL:  # whose word pairs repeat too seldom for this to pay
        links = summed(links)[0]
    positions = NO_SUMS if shapes is None else _position_counts(shard, cells, weights, shapes)
    return Found(links, positions, jumps, log_ratios[:, 0].sum(), int(shard.cells().sum()))


def _shapes_of(shard: Shard) -> I64:
    return shape_keys(np.stack([shard.source.lengths, shard.target.lengths], axis=1))


def _position_counts(shard: Shard, cells: Cells, weights: F64, shapes: I32) -> Sums:
    firsts = first_cells(shapes)[np.searchsorted(shape_keys(shapes), _shapes_of(shard))]
    places = cells.i * shard.target.lengths[cells.pair] + cells.j
    rows = (firsts[cells.pair] + places).astype(np.int64)
    return summed(Sums(rows, weights))[0]


class PositionCounts:
    """The counts of the textbook's Model 2, for one pass."""

    def __init__(self, text: Bitext, budget: Budget) -> None:
        pairs: Counter[int] = Counter()
        for shard in text.shards(small=False):
            pairs.update(_shapes_of(shard).tolist())
        self.shapes = np.array([divmod(key, 1 << 32) for key in sorted(pairs)], np.int32)
        sizes = np.diff(first_cells(self.shapes))
        budget.check_positions(sizes.sum())
        self._pairs = np.repeat(np.array([pairs[key] for key in sorted(pairs)], np.float32), sizes)
        self._links = np.zeros((sizes.sum(), 2))

    def add(self, more: Sums) -> None:
        self._links[more.keys] += more.values

    def table(self) -> PositionTable:
        """a(i | j, l, m) is the count of the link over that of pairs of those lengths."""
        return PositionTable(self.shapes, self._links.astype(np.float32) / self._pairs[:, None])


def glossary_counts(glossary: Shard, model: Model) -> Sums:
    """Each entry counts as several sentence pairs in which every word has a link."""
    source, target = (replace(side, nulls=0 * side.nulls) for side in (model.source, model.target))
    links = count(glossary, model.with_positions(source=source, target=target)).links
    return Sums(links.keys, links.values * _GLOSSARY_WEIGHT)
