"""The M step: from expected counts to a model. The smoothing is all here, once per word pair.

For a given class g and a generated class h, with c links between them and C in all for g:

    p(h | g) = (c² / (c + discount) + weight × p(h | the prefix of g)) / (C + prior)

The weight is the prior and all that the discount took from g. The textbook models have no
discount and no prior.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from smt.align.forms import LEVELS, Classes
from smt.align.hmm.cognates import likeness
from smt.align.hmm.diagonal import PositionTable
from smt.align.hmm.forward_backward import JUMPS
from smt.align.hmm.jumps import LEAVING
from smt.align.hmm.model import Language, Model
from smt.align.stream.tally import Sums, summed
from smt.core.arrays import F32, F64, I32, I64

_LEAST_LINKS = 0.01
_ALIKE = 0.55
"""Words count as cognates from this likeness up."""
_LOOKALIKE = 30.0
_LEAST_NULL = 0.04
_JUMP_PRIOR = 25.0
_FIRST_JUMPS = np.array([*(0.5 ** abs(jump - 1) for jump in JUMPS), 0.3])
_FIRST_JUMPS /= _FIRST_JUMPS.sum()
_ALMOST_NOTHING = 1e-12


class Counts(NamedTuple):
    """What a pass over the corpus finds."""

    links: Sums
    """By source word and target word."""
    positions: PositionTable
    jumps: F64
    tokens: tuple[F64, F64]


@dataclass(frozen=True)
class Smoothing:
    discount: float
    """It keeps one sentence from confirming its own links."""
    priors: tuple[float, ...]
    """By level: how many links' worth of belief a class takes from the next level."""
    cognate: float
    """The links that two words gain by being spelled the same."""
    spread: float
    """The share of jumps that keep their first, broad distribution."""
    null_per_unlinked: float = 0.9
    """The prior of having no link, over the share of words that had none."""

    @classmethod
    def for_corpus(cls, pairs: int) -> Self:
        """In a tiny corpus one link is all the evidence there is, so little is taken from it."""
        scale = min(1.0, pairs / 1000)
        priors = (20 * scale, 5 * scale, scale)
        return cls(2 * scale, priors, 3 * scale, spread=0.3 / (1 + pairs / 5000))


def estimate(
    counts: Counts,
    classes: tuple[Classes, Classes],
    smoothing: Smoothing | None,
    kind: int,
    max_length: int,
) -> Model:
    """Without `smoothing`, every probability is the textbook's plain ratio of counts."""
    links, tokens = counts.links, counts.tokens
    words = _halves(links.keys)
    unlinked = [
        np.maximum(tokens[s] - np.bincount(words[s], links.values[:, 1 - s], len(tokens[s])), 0)
        for s in (0, 1)
    ]
    if smoothing:
        links = links.take(np.flatnonzero(links.values[:, 0] >= _LEAST_LINKS))
    pairs, ratios, backoffs = _lexicon(links, tokens, classes, smoothing)
    source, target = (
        Language(
            classes[s].forms,
            _floats(backoffs[s]),
            _floats(_nulls(tokens[s], unlinked[s], smoothing)),
            _floats(tokens[s]),
        )
        for s in (0, 1)
    )
    return Model(
        source=source,
        target=target,
        pairs=pairs,
        ratios=ratios,
        counts=_floats(links.values),
        lookalike=_LOOKALIKE if smoothing else 0.0,
        kind=kind,
        tension=0.0,
        jumps=_floats(_jumps(counts.jumps, smoothing.spread if smoothing else 0)),
        position_table=counts.positions,
        max_length=max_length,
    )


def without_own_links(
    model: Model, classes: tuple[Classes, Classes], smoothing: Smoothing
) -> Model:
    """The model with one link less for each word pair, so that no sentence vouches for itself."""
    words = model.pairs[: len(model.counts)].astype(np.int64)
    links = Sums(words[:, 0] << 32 | words[:, 1], model.counts.astype(np.float64) - 1)
    links = links.take(np.flatnonzero(links.values.min(axis=1) >= _LEAST_LINKS))
    tokens = model.source.tokens.astype(np.float64), model.target.tokens.astype(np.float64)
    pairs, ratios, backoffs = _lexicon(links, tokens, classes, smoothing)
    source = replace(model.source, backoff=_floats(backoffs[0]))
    target = replace(model.target, backoff=_floats(backoffs[1]))
    counts = _floats(links.values)
    return replace(model, source=source, target=target, pairs=pairs, ratios=ratios, counts=counts)


def _floats(array: F64) -> F32:
    return np.ascontiguousarray(array, np.float32)


def _halves(keys: I64) -> tuple[I64, I64]:
    return keys >> 32, keys & (2**32 - 1)


def _levels(
    links: Sums, classes: tuple[Classes, Classes], smoothing: Smoothing
) -> tuple[list[Sums], list[I64]]:
    """The counts of each level, and for each entry its row in the next level."""
    e, f = _halves(links.keys)
    alike = likeness(classes[0].letters, classes[1].letters, e, f, links.values[:, 0])
    bonus = smoothing.cognate * np.maximum(alike - _ALIKE, 0) / (1 - _ALIKE)
    levels, parent_rows = [Sums(links.keys, links.values + bonus[:, None])], []
    for _ in range(1, LEVELS):
        e, f = _halves(levels[-1].keys)
        keys = classes[0].parents[e].astype(np.int64) << 32 | classes[1].parents[f]
        level, rows = summed(Sums(keys, levels[-1].values))
        levels.append(level)
        parent_rows.append(rows)
    return levels, parent_rows


def _lexicon(
    links: Sums,
    tokens: tuple[F64, F64],
    classes: tuple[Classes, Classes],
    smoothing: Smoothing | None,
) -> tuple[I32, F32, list[F64]]:
    """The classes and ratios of all levels' entries, and each side's back-off weights."""
    levels, parent_rows = _levels(links, classes, smoothing) if smoothing else ([links], [])
    priors = smoothing.priors if smoothing else (_ALMOST_NOTHING,) * LEVELS
    discount = smoothing.discount if smoothing else _ALMOST_NOTHING
    shares = [_shares(tokens[s], classes[s]) for s in (0, 1)]
    backoffs = [np.ones(len(side) + 1) for side in classes]
    stop = sum(len(level.keys) for level in levels)
    pairs, ratios = np.empty((stop, 2), np.int32), np.empty((stop, 2), np.float32)
    for n, level in reversed(list(enumerate(levels))):
        members, here = _halves(level.keys), slice(stop - len(level.keys), stop)
        for side in (0, 1):  # the forward direction is given the source
            given, count, size = members[side], level.values[:, side], len(backoffs[side])
            kept = count * count / (count + discount)
            mass = np.bincount(given, count, size) + priors[n]
            backoff = (np.bincount(given, count - kept, size) + priors[n]) / mass
            backoffs[side] *= backoff  # which is 1 for the classes of other levels
            inherited = ratios[stop:, side][parent_rows[n]] if n < len(parent_rows) else 1
            own = kept / (mass[given] * shares[1 - side][members[1 - side]])
            pairs[here, side], ratios[here, side] = given, own + backoff[given] * inherited
        stop = here.start
    return pairs, ratios, backoffs


def _shares(tokens: F64, classes: Classes) -> F64:
    """Each class's share of all tokens."""
    members = classes.forms[:-1, :LEVELS].reshape(-1)
    counts = np.bincount(members, np.repeat(tokens[:-1], LEVELS), len(classes))
    return np.maximum(counts, 1) / max(tokens.sum(), 1)


def _nulls(tokens: F64, unlinked: F64, smoothing: Smoothing | None) -> F64:
    """Each word's ratio given no word. The default model multiplies in the prior of that."""
    usual = max(unlinked[:-1].sum(), _ALMOST_NOTHING) / max(tokens[:-1].sum(), 1)
    prior = 1.0 if smoothing else _ALMOST_NOTHING
    ratios: F64 = (unlinked / usual + prior) / (tokens + prior)
    ratios[-1] = 1
    if smoothing:
        ratios *= max(_LEAST_NULL, smoothing.null_per_unlinked * usual)
    return ratios


def _jumps(counts: F64, spread: float) -> F64:
    """For LEAVING, p(move | word). For ENTERING, the same over p(move)."""
    usual = counts[:, [LEAVING]].sum(axis=2, keepdims=True) + _JUMP_PRIOR * _FIRST_JUMPS
    usual /= usual.sum(axis=3, keepdims=True)
    jumps: F64 = counts + _JUMP_PRIOR * usual
    jumps /= jumps.sum(axis=3, keepdims=True) * usual
    jumps[:, LEAVING] *= (1 - spread) * usual[:, 0] + spread * _FIRST_JUMPS
    return jumps
