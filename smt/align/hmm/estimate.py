"""The M step: from expected counts to a model. The smoothing is all here, once per word pair.

For a given class g and a generated class h, with c links between them and C in all for g:

    p(h | g) = (c² / (c + discount) + weight × p(h | the prefix of g)) / (C + prior)

The weight is the prior and all that the discount took from g.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from smt.align.forms import LEVELS, PrefixClasses
from smt.align.hmm.cognates import likeness
from smt.align.hmm.forward_backward import JUMPS
from smt.align.hmm.jumps import LEAVING
from smt.align.hmm.model import HmmModel, SideParameters
from smt.align.side import Sides
from smt.align.stream.tally import Sums, summed
from smt.core.arrays import F32, F64, I32, I64
from smt.core.numbering import pair_keys

_LEAST_LINKS = 0.01
_ALIKE = 0.55
"""Words count as cognates from this likeness up."""
_LOOKALIKE = 30.0
_LEAST_NULL = 0.04
_JUMP_PRIOR = 25.0
_FIRST_JUMPS = np.array([*(0.5 ** abs(jump - 1) for jump in JUMPS), 0.3])
_FIRST_JUMPS /= _FIRST_JUMPS.sum()
_ALMOST_NOTHING = 1e-12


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
    links: Sums,
    jumps: F64,
    tokens: tuple[F64, F64],
    sides: Sides,
    smoothing: Smoothing,
    max_length: int,
) -> HmmModel:
    """From the counts of links by word pair, of jumps, and of each side's words."""
    unlinked = [
        np.maximum(seen - np.bincount(words, links.values, len(seen)), 0)
        for words, seen in zip(links.words(), tokens, strict=True)
    ]
    links = links.take(np.flatnonzero(links.values >= _LEAST_LINKS))
    pairs, ratios, backoffs = _ratios(links, tokens, sides, smoothing)
    source, target = (
        SideParameters(
            sides[s].classes.forms,
            _floats(backoffs[s]),
            _floats(_nulls(tokens[s], unlinked[s], smoothing)),
            _floats(tokens[s]),
        )
        for s in (0, 1)
    )
    counts, weights = _floats(links.values), _floats(_jumps(jumps, smoothing.spread))
    return HmmModel(source, target, pairs, ratios, counts, _LOOKALIKE, weights, max_length)


def without_own_links(model: HmmModel, sides: Sides, smoothing: Smoothing) -> HmmModel:
    """The model with one link less for each word pair, so that no sentence vouches for itself."""
    links = Sums(pair_keys(*model.pairs[: len(model.counts)].T), model.counts.astype(float) - 1)
    links = links.take(np.flatnonzero(links.values >= _LEAST_LINKS))
    tokens = model.source.tokens.astype(np.float64), model.target.tokens.astype(np.float64)
    pairs, ratios, backoffs = _ratios(links, tokens, sides, smoothing)
    source = replace(model.source, backoff=_floats(backoffs[0]))
    target = replace(model.target, backoff=_floats(backoffs[1]))
    counts = _floats(links.values)
    return replace(model, source=source, target=target, pairs=pairs, ratios=ratios, counts=counts)


def _floats(array: F64) -> F32:
    return np.ascontiguousarray(array, np.float32)


def _levels(links: Sums, sides: Sides, smoothing: Smoothing) -> tuple[list[Sums], list[I64]]:
    """The counts of each level, and for each entry its row in the next level."""
    source, target = (side.classes for side in sides)
    alike = likeness(source.letters, target.letters, *links.words(), links.values)
    bonus = smoothing.cognate * np.maximum(alike - _ALIKE, 0) / (1 - _ALIKE)
    levels, parent_rows = [Sums(links.keys, links.values + bonus)], []
    for _ in range(1, LEVELS):
        f, e = levels[-1].words()
        keys = pair_keys(source.parents[f], target.parents[e])
        level, rows = summed(Sums(keys, levels[-1].values))
        levels.append(level)
        parent_rows.append(rows)
    return levels, parent_rows


def _ratios(
    links: Sums, tokens: tuple[F64, F64], sides: Sides, smoothing: Smoothing
) -> tuple[I32, F32, list[F64]]:
    """The classes and ratios of all levels' entries, and each side's back-off weights."""
    levels, parent_rows = _levels(links, sides, smoothing)
    shares = [_shares(tokens[s], sides[s].classes) for s in (0, 1)]
    backoffs = [np.ones(len(side.classes) + 1) for side in sides]
    stop = sum(len(level.keys) for level in levels)
    pairs, ratios = np.empty((stop, 2), np.int32), np.empty((stop, 2), np.float32)
    for n, level in reversed(list(enumerate(levels))):
        members, here = level.words(), slice(stop - len(level.keys), stop)
        count, prior = level.values, smoothing.priors[n]
        kept = count * count / (count + smoothing.discount)
        for side in (0, 1):  # the forward direction is given the source
            given, size = members[side], len(backoffs[side])
            mass = np.bincount(given, count, size) + prior
            backoff = (np.bincount(given, count - kept, size) + prior) / mass
            backoffs[side] *= backoff  # which is 1 for the classes of other levels
            inherited = ratios[stop:, side][parent_rows[n]] if n < len(parent_rows) else 1
            own = kept / (mass[given] * shares[1 - side][members[1 - side]])
            pairs[here, side], ratios[here, side] = given, own + backoff[given] * inherited
        stop = here.start
    return pairs, ratios, backoffs


def _shares(tokens: F64, classes: PrefixClasses) -> F64:
    """Each class's share of all tokens."""
    members = classes.forms[:-1, :LEVELS].reshape(-1)
    counts = np.bincount(members, np.repeat(tokens[:-1], LEVELS), len(classes))
    return np.maximum(counts, 1) / max(tokens.sum(), 1)


def _nulls(tokens: F64, unlinked: F64, smoothing: Smoothing) -> F64:
    """Each word's ratio given no word, times the prior of having no link."""
    usual = max(unlinked[:-1].sum(), _ALMOST_NOTHING) / max(tokens[:-1].sum(), 1)
    ratios: F64 = (unlinked / usual + 1) / (tokens + 1)
    ratios[-1] = 1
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
