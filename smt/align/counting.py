"""What one shard adds to the counts of a pass.

The default trains both directions in agreement (Liang, Taskar and Klein 2006): a link counts as
much as both believe in it. Only links with some weight are counted, so the lexicon holds a small
part of the word pairs that meet in a sentence. The textbook models count every link, each
direction by itself.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.align.ibm import position_keys
from smt.align.model import Model
from smt.align.posteriors import DIAGONAL, HMM, TABLE, Cells
from smt.align.shards import Shard
from smt.align.tally import NO_SUMS, Sums, summed
from smt.arrays import F64

_LEAST_WEIGHT = 1e-3
_GLOSSARY_WEIGHT = 5.0


class Found(NamedTuple):
    links: Sums
    positions: Sums
    jumps: F64
    log_ratio: float
    cells: int


def count(shard: Shard, model: Model, with_positions: bool = False, jumps_every: int = 0) -> Found:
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
    positions = _position_counts(shard, cells, weights) if with_positions else NO_SUMS
    return Found(links, positions, jumps, log_ratios[:, 0].sum(), int(shard.cells().sum()))


def _position_counts(shard: Shard, cells: Cells, weights: F64) -> Sums:
    source, target = shard.source.lengths, shard.target.lengths
    links = position_keys(source[cells.pair], target[cells.pair], cells.i + 1, cells.j + 1)
    keys = np.concatenate([links, position_keys(source, target, 0, 0)])
    return summed(Sums(keys, np.concatenate([weights, np.ones((len(source), 2))])))[0]


def glossary_counts(glossary: Shard, model: Model) -> Sums:
    """Each entry counts as several sentence pairs in which every word has a link."""
    source, target = (replace(side, nulls=0 * side.nulls) for side in (model.source, model.target))
    links = count(glossary, model.with_positions(source=source, target=target)).links
    return Sums(links.keys, links.values * _GLOSSARY_WEIGHT)
