"""The E step: how probable each link is, in both directions. Training and aligning share it."""

from typing import NamedTuple

import numpy as np

from smt.align.forms import Forms
from smt.align.hmm.diagonal import apply_diagonal, normalise
from smt.align.hmm.forward_backward import MOVES, Trellis, run_backward, run_forward
from smt.align.hmm.jumps import count_jumps, set_moves
from smt.align.hmm.ratios import RatioTable, score_pair
from smt.align.links import Posteriors
from smt.align.stream.shards import usable
from smt.core.arrays import F32, F64, I32, I64
from smt.core.jit import inline, kernel, step
from smt.core.lanes import (
    LANES,
    at_least,
    broadcast,
    load,
    lowest_bit,
    matrices,
    store,
    transpose,
)


class PositionModel(NamedTuple):
    """Everything in the model but the ratios of word pairs."""

    uses_jumps: bool
    tension: float
    """Of the diagonal, if it uses no jumps."""
    jumps: F32
    source_nulls: F32
    """The ratio of each word given no word, times the prior of that; the last is for UNKNOWN."""
    target_nulls: F32


class Expectations(NamedTuple):
    cells: Posteriors
    """Those that either direction finds at all probable."""
    log_ratios: F64
    """[pair, direction]: the log of the pair's probability over that of its words alone."""
    jumps: F64
    """The expected counts of `PositionModel.jumps`."""


def expect(
    ratios: RatioTable,
    positions: PositionModel,
    source: Forms,
    target: Forms,
    max_length: int,
    cutoff: float,
    count_every: int = 0,
) -> Expectations:
    """Keep cells whose two posteriors sum to `cutoff`, and count jumps in every so many pairs."""
    lengths = source.lengths, target.lengths
    pairs = np.flatnonzero(usable(*lengths, max_length))
    rows, columns = lengths[0][pairs], lengths[1][pairs]
    most = (rows * columns).sum()
    size = int(np.maximum(rows, columns).max(initial=0)) + 2
    forward, reverse, linked, reached = matrices(4, size + LANES, size + LANES)
    moves, taken = np.zeros((2, size, MOVES), np.float32)
    (behind,) = matrices(1, 2, size + 3 * LANES)
    trellis = Trellis(moves, taken, linked, reached, np.zeros(size, np.float32), behind)
    found = Expectations(
        Posteriors(*np.empty((3, most), np.int32), *np.empty((2, most), np.float32)),
        np.zeros((len(source.starts) - 1, 2)),
        np.zeros(positions.jumps.shape),
    )
    kept = _expect(
        ratios,
        positions,
        source,
        target,
        pairs,
        cutoff,
        count_every,
        forward,
        reverse,
        trellis,
        found,
    )
    return found._replace(cells=Posteriors._make(column[:kept] for column in found.cells))


@kernel
def _expect(
    ratios: RatioTable,
    positions: PositionModel,
    source: Forms,
    target: Forms,
    pairs: I64,
    cutoff: float,
    count_every: int,
    forward: F32,
    reverse: F32,
    trellis: Trellis,
    found: Expectations,
) -> int:
    kept = 0
    for n in pairs:
        fs = source.rows[source.starts[n] : source.starts[n + 1]]
        es = target.rows[target.starts[n] : target.starts[n + 1]]
        count = count_every > 0 and n % count_every == 0
        score_pair(ratios, fs, es, forward, reverse)
        for direction in range(2):
            scores, words, given = (reverse, fs, es) if direction else (forward, es, fs)
            found.log_ratios[n, direction] = _posteriors(
                positions, direction, scores, words, len(given), trellis, count
            )
            if count and positions.uses_jumps:
                count_jumps(found.jumps, direction, words, trellis.taken)
        kept = _keep(
            found.cells, kept, n, (forward, reverse, trellis.linked), len(fs), len(es), cutoff
        )
    return kept


@step
def _posteriors(
    positions: PositionModel,
    direction: int,
    scores: F32,
    words: I32,
    columns: int,
    trellis: Trellis,
    count: bool,
) -> float:
    """Turn one direction's ratios into posteriors. `words` are those that it generates."""
    rows, nulls = len(words), trellis.scales
    null_of = positions.source_nulls if direction else positions.target_nulls
    for r in range(rows):
        nulls[r + 1] = null_of[words[r, 0]]
        scores[r + 1, 0] = 0  # no word links outside the sentence
        store(scores, r + 1, columns + 1, broadcast(0))
    if positions.uses_jumps:
        _set_ends(scores, rows, columns)
        set_moves(trellis.moves, positions.jumps[direction], words, nulls, columns)
        log_ratio = run_forward(scores, rows + 2, columns + 2, trellis)
        run_backward(scores, rows + 2, columns + 2, trellis, count)
        return log_ratio
    apply_diagonal(scores, rows, columns, positions.tension, trellis.behind)
    return normalise(scores, rows, columns, nulls)


@inline
def _set_ends(scores: F32, rows: int, columns: int) -> None:
    """The end of one sentence links to the end of the other."""
    for c in range(0, columns + 2, LANES):
        store(scores, rows + 1, c, broadcast(0))
    scores[rows + 1, columns + 1] = 1


@step
def _keep(
    cells: Posteriors,
    kept: int,
    n: int,
    both: tuple[F32, F32, F32],
    rows: int,
    columns: int,
    cutoff: float,
) -> int:
    """Add pair n's probable cells after the first `kept`, and give their new number."""
    forward, reverse, flipped = both
    for r in range(0, rows + 1, LANES):
        for c in range(0, columns + 1, LANES):
            transpose(forward, c, r, flipped)
    for r in range(1, rows + 1):
        for c in range(1, columns + 1, LANES):
            bits = at_least(load(flipped, r, c) + load(reverse, r, c), cutoff)
            bits &= (1 << min(columns + 1 - c, LANES)) - 1
            while bits:
                at, column = np.uint64(kept), c + lowest_bit(bits)
                cells.pair[at], cells.i[at], cells.j[at] = n, r - 1, column - 1
                cells.forward[at], cells.reverse[at] = flipped[r, column], reverse[r, column]
                kept, bits = kept + 1, bits & (bits - 1)
    return kept
