"""The M step: from expected counts to a model. The smoothing is all here, once per word pair."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smt.align.hmm import JUMPS
from smt.align.ibm import position_keys
from smt.align.model import Language, Model
from smt.align.posteriors import ENTERING
from smt.align.spelling import LEVELS, LOOK, Classes
from smt.align.tally import Sums, summed
from smt.arrays import F32, F64, I64

_LOW_HALF = 2**32 - 1


class Counts(NamedTuple):
    """What a pass over the corpus finds."""

    links: Sums
    """By source word and target word."""
    positions: Sums
    jumps: F64
    source_tokens: F64
    target_tokens: F64


@dataclass(frozen=True)
class Smoothing:
    discount: float = 2.0
    """A count c becomes c² / (c + discount), so that one sentence cannot confirm itself."""
    backoff: float = 20.0
    """How many links' worth of belief a word takes from its prefix."""
    stem_backoff: float = 5.0
    root_backoff: float = 1.0
    cognate: float = 1.0
    lookalike: float = 30.0
    null: float = 0.18
    null_prior: float = 0.01
    jump_prior: float = 50.0
    least: float = 0.01


def estimate(
    counts: Counts,
    classes: tuple[Classes, Classes],
    smoothing: Smoothing | None,
    kind: int,
    tension: float,
    max_length: int,
) -> Model:
    """Without `smoothing`, every probability is the textbook's plain ratio of counts."""
    tokens = counts.source_tokens, counts.target_tokens
    links = counts.links
    words = _halves(links.keys)
    linked = [np.bincount(words[s], links.values[:, 1 - s], len(tokens[s])) for s in (0, 1)]
    if smoothing:
        links = links.take(np.flatnonzero(links.values[:, 0] >= smoothing.least))
    pairs, ratios, backoffs = _lexicon(links, tokens, classes, smoothing)
    source, target = (
        Language(
            classes[s].forms,
            _floats(backoffs[s]),
            _floats(_nulls(tokens[s], linked[s], smoothing)),
            _floats(tokens[s]),
        )
        for s in (0, 1)
    )
    return Model(
        source,
        target,
        np.stack(_halves(pairs), axis=1).astype(np.int32),
        _floats(ratios),
        _floats(links.values),
        smoothing.lookalike if smoothing else 0.0,
        kind,
        tension,
        _floats(_jumps(counts.jumps, smoothing or Smoothing())),
        *_position_table(counts.positions),
        max_length,
    )


def _floats(array: F64) -> F32:
    return np.ascontiguousarray(array, np.float32)


def _halves(keys: I64) -> tuple[I64, I64]:
    return keys >> 32, keys & _LOW_HALF


def _lexicon(
    links: Sums,
    tokens: tuple[F64, F64],
    classes: tuple[Classes, Classes],
    smoothing: Smoothing | None,
) -> tuple[I64, F64, list[F64]]:
    """Keys and ratios of the entries of all levels, and each side's back-off weights."""
    levels, parent_rows = [links], []
    if smoothing:
        e, f = _halves(links.keys)
        alike = classes[0].forms[e, LOOK] == classes[1].forms[f, LOOK]
        levels = [Sums(links.keys, links.values + smoothing.cognate * alike[:, None])]
        for _ in range(1, LEVELS):
            e, f = _halves(levels[-1].keys)
            keys = classes[0].parents[e].astype(np.int64) << 32 | classes[1].parents[f]
            level, rows = summed(Sums(keys, levels[-1].values))
            levels.append(level)
            parent_rows.append(rows)
    keys, values = (np.concatenate(arrays) for arrays in zip(*levels, strict=True))
    members = _halves(keys)
    starts = np.cumsum([0] + [len(level.keys) for level in levels])
    ratios, backoffs = np.empty((len(keys), 2)), []
    for side in (0, 1):  # the forward direction is given the source, and so on
        given, generated, count = members[side], members[1 - side], values[:, side]
        weight = _backoff_weights(classes[side], smoothing)
        mass = np.bincount(given, count, len(weight)) + weight
        backoffs.append(weight / mass)
        if smoothing:
            count = count * count / (count + smoothing.discount)
        ratio = count / (mass[given] * _shares(tokens[1 - side], classes[1 - side])[generated])
        inherited = backoffs[side][given]
        for level in reversed(range(len(levels))):
            here = slice(starts[level], starts[level + 1])
            if level < len(parent_rows):
                inherited[here] *= ratio[starts[level + 1] :][parent_rows[level]]
            ratio[here] += inherited[here]
        ratios[:, side] = ratio
    return keys, ratios, backoffs


def _backoff_weights(classes: Classes, smoothing: Smoothing | None) -> F64:
    weights = [1e-12] * LEVELS
    if smoothing:
        weights = (
            [smoothing.backoff] + [smoothing.stem_backoff] * (LEVELS - 2) + [smoothing.root_backoff]
        )
    return np.repeat([*weights, 1.0], [*map(len, classes.levels), 1])


def _shares(tokens: F64, classes: Classes) -> F64:
    """Each class's share of all tokens."""
    members = classes.forms[:-1, :LEVELS].reshape(-1)
    counts = np.bincount(members, np.repeat(tokens[:-1], LEVELS), len(classes))
    return np.maximum(counts, 1) / max(tokens.sum(), 1)  # type: ignore[no-any-return]


def _nulls(tokens: F64, linked: F64, smoothing: Smoothing | None) -> F64:
    unlinked = np.maximum(tokens - linked, 0)
    usual = max(unlinked[:-1].sum(), 1e-9) / max(tokens[:-1].sum(), 1)
    prior = smoothing.null_prior if smoothing else 1e-9
    ratios = (unlinked / usual + prior) / (tokens + prior)
    ratios[-1] = 1
    return ratios * (smoothing.null if smoothing else 1)  # type: ignore[no-any-return]


def _jumps(counts: F64, smoothing: Smoothing) -> F64:
    """For LEAVING, p(move | word). For ENTERING, the same over p(move)."""
    start = np.array([*(0.5 ** abs(jump - 1) for jump in JUMPS), 0.3])
    usual = counts[:, :1].sum(axis=2, keepdims=True) + smoothing.jump_prior * start / start.sum()
    usual /= usual.sum(axis=3, keepdims=True)
    jumps = counts + smoothing.jump_prior * usual
    jumps /= jumps.sum(axis=3, keepdims=True)
    jumps[:, ENTERING] /= usual[:, 0]
    return jumps  # type: ignore[no-any-return]


def _position_table(counts: Sums) -> tuple[I64, F32]:
    """a(i | j, l, m) is the count of the link over that of pairs of those lengths."""
    lengths = counts.keys & position_keys(np.array(-1), np.array(-1), 0, 0)
    is_total = lengths == counts.keys
    totals, rows = summed(Sums(lengths, counts.values * is_total[:, None]))
    return counts.keys[~is_total], _floats((counts.values / totals.values[rows])[~is_total])
