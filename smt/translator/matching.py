"""Links for a tiny corpus, found as one solves a puzzle: by which words come and go together.

Word order says little until there are examples to learn it from. So each pair's words are matched
one to one (Melamed 2000), and a link's weight grows with the share of both words' uses in which
they are linked. Belief propagation (Williams and Lau 2014) gives each link's probability.
"""

import numpy as np

from smt.align.links import Links
from smt.arrays import F64, I64, Sentences, spread, starts_of

_ROUNDS, _MESSAGES = 6, 8
_EAGERNESS = 30.0
_SHARPNESS = 2.0
_FROM_LINKS = 0.5
_TRUST = 1.0
_NEAR = 1.0
_DOUBT = 0.5
_MIX = 0.2


def match(source: Sentences, target: Sentences, hints: Links, faintest: float) -> Links:
    """`hints` are another aligner's links."""
    rows = np.repeat(np.arange(source.size), source.lengths)
    widths = target.lengths[rows]
    at_source = np.repeat(np.arange(len(rows)), widths)
    at_target = spread(target.starts[rows], widths)
    pair = rows[at_source]
    i, j = at_source - source.starts[pair], at_target - target.starts[pair]
    firsts = starts_of(source.lengths * target.lengths)
    hinted = np.zeros(len(pair))
    of_hint = np.repeat(np.arange(source.size), np.diff(hints.starts))
    hinted[firsts[of_hint] + hints.i * target.lengths[of_hint] + hints.j] = hints.probability

    e, f = source.ids[at_source].astype(np.int64), target.ids[at_target]
    kind = np.unique(e << 32 | f, return_inverse=True)[1]
    uses = (np.bincount(source.ids)[e] + np.bincount(target.ids)[f]) / 2 + _DOUBT
    repeats = np.maximum(_repeats(source)[at_source], _repeats(target)[at_target])
    together = np.bincount(kind, 1 / repeats)[kind] / uses
    share, near = together, np.zeros(len(pair))
    width = widths[at_source]
    for _ in range(_ROUNDS):
        weights = _EAGERNESS * share**_SHARPNESS * (1 + _TRUST * hinted) * (1 + _NEAR * near)
        linked = _matched(weights, at_source, at_target)
        share = (
            together ** (1 - _FROM_LINKS) * (np.bincount(kind, linked)[kind] / uses) ** _FROM_LINKS
        )
        near = np.zeros(len(pair))
        for down in (-1, 1):
            for right in (-1, 1):
                inside = np.flatnonzero(
                    (i + down >= 0)
                    & (i + down < source.lengths[pair])
                    & (j + right >= 0)
                    & (j + right < width)
                )
                near[inside] += linked[inside + down * width[inside] + right]
    linked = (1 - _MIX) * linked + _MIX * hinted
    kept = np.flatnonzero(linked > faintest)
    return Links(
        np.searchsorted(kept, firsts),
        i[kept].astype(np.int32),
        j[kept].astype(np.int32),
        linked[kept].astype(np.float32),
    )


def _repeats(text: Sentences) -> I64:
    """How often each token's word stands in its sentence."""
    keys = np.repeat(np.arange(text.size), text.lengths) << 32 | text.ids
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[inverse]


def _matched(weights: F64, rows: I64, columns: I64) -> F64:
    """Each cell's probability, if no row or column has two and an empty one has weight 1."""
    free = np.ones_like(weights)
    for _ in range(_MESSAGES):
        offers = weights * free
        claims = weights / (1 + np.bincount(rows, offers)[rows] - offers)
        free = 1 / (1 + np.bincount(columns, claims)[columns] - claims)
    offers = weights * free
    return offers / (1 + np.bincount(rows, offers)[rows])
