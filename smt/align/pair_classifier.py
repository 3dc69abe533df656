"""How likely each pair is to be a translation, with no labels.

The aligner says how well each side explains the other. A linear classifier turns that into a
probability: it learns to tell a sample of the corpus's pairs from spoiled versions of them.
Some of those pairs may be bad already, so it learns again from the ones that it believes in.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from smt.align.forms import LOOK, Forms
from smt.align.hmm.estimate import Smoothing, estimate, without_own_links
from smt.align.hmm.jumps import JUMPS_SHAPE
from smt.align.hmm.model import HmmModel
from smt.align.side import Sides
from smt.align.stream.shards import usable
from smt.align.stream.tally import Sums
from smt.align.training import AlignmentModel
from smt.core.arrays import F64, starts_of
from smt.core.numbering import pair_keys
from smt.core.regression import logistic_regression
from smt.core.store import Contents, Stored
from smt.text.tokenizer import Token

_TokenPairs = list[tuple[list[Token], list[Token]]]

FEWEST_EXAMPLES = 10
_SHORTEST_TO_HALVE = 4
_ROUNDS = 5
_RIDGE = 0.3
_TRAINING_ODDS = 0.5  # high, so that the bad pairs among the real ones are outvoted
_SUREST = 50.0
_FEATURES = (
    *("bias", "forward_evidence", "reverse_evidence", "forward_strength", "reverse_strength"),
    *("source_linked", "target_linked", "length_ratio", "length", "copied", "ends_linked"),
)


@dataclass(frozen=True)
class PairClassifier:
    weights: F64
    """[kind of noise, feature]: each row gives the log of that kind's odds against a good pair."""
    examples: int
    """How many pairs it learned from."""

    @classmethod
    def learn(
        cls, model: HmmModel, sides: Sides, examples: Sequence[tuple[str, str]]
    ) -> Self | None:
        """None if too few of the examples are distinct and usable. `model` is `held_out`."""

        def features_of(pairs: _TokenPairs) -> F64:
            return _features(model, *(sides[s].forms([pair[s] for pair in pairs]) for s in (0, 1)))

        scrambled = sorted(set(examples), key=lambda pair: (zlib.crc32(ascii(pair).encode()), pair))
        source, target = (side.tokenizer for side in sides)
        pairs = [(source.tokens(pair[0]), target.tokens(pair[1])) for pair in scrambled]
        pairs = [pair for pair in pairs if all(0 < len(side) <= model.max_length for side in pair)]
        if len(pairs) < FEWEST_EXAMPLES:
            return None
        real, belief = features_of(pairs), np.ones(len(pairs))
        spoiled = [features_of(spoil(pairs)) for spoil, _ in _NOISE.values()]
        for _ in range(_ROUNDS):
            weights = np.array([_regression(real, belief, features) for features in spoiled])
            belief = _probability(real, weights)
        weights[:, 0] += np.log([odds / _TRAINING_ODDS for _, odds in _NOISE.values()])
        return cls(weights, len(examples))

    def probabilities(self, model: HmmModel, source: Forms, target: Forms) -> F64:
        """A pair with an empty or over-long side gets 0."""
        is_usable = usable(source.lengths, target.lengths, model.max_length)
        return _probability(_features(model, source, target), self.weights) * is_usable

    def contents(self) -> Contents:
        rows = [dict(zip(_FEATURES, row, strict=True)) for row in self.weights.tolist()]
        return {"weights": dict(zip(_NOISE, rows, strict=True)), "examples": self.examples}

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        """A feature that is absent is off, and so is a kind of noise."""
        kinds, examples = stored.part("weights"), stored.value("examples", int)
        rows = [
            kinds.part(kind) if kind in kinds else Stored({"bias": -_SUREST}) for kind in _NOISE
        ]
        weights = [[row.value(n, float) if n in row else 0.0 for n in _FEATURES] for row in rows]
        sound = examples > 0 and all(abs(weight) < 1e9 for row in weights for weight in row)
        stored.require(sound, "the pair classifier is out of range")
        return cls(np.array(weights), examples)


def held_out(model: AlignmentModel, sides: Sides, examples: int) -> HmmModel:
    """The model by which pairs are judged, to which its own corpus is as good as new."""
    smoothing = Smoothing.for_corpus(2 * max(examples, 1))
    if not isinstance(model, HmmModel):  # which has no smoothing to fall back on
        f, e, forward, reverse, _ = model.link_counts()
        links = Sums(pair_keys(f, e), np.minimum(forward, reverse, dtype=np.float64))
        tokens = model.tokens[0].astype(np.float64), model.tokens[1].astype(np.float64)
        model = estimate(links, np.zeros(JUMPS_SHAPE), tokens, sides, smoothing, model.max_length)
    return without_own_links(model, sides, smoothing)


def _features(model: HmmModel, source: Forms, target: Forms) -> F64:
    """[feature, pair], in the order of `_FEATURES`."""
    cells, log_ratios, _ = model.expect(source, target)
    pairs = len(log_ratios)
    lengths = np.maximum([source.lengths, target.lengths], 1)
    agreed = cells.forward * cells.reverse
    links = np.bincount(cells.pair, agreed, pairs)
    is_last = (cells.i == lengths[0, cells.pair] - 1) & (cells.j == lengths[1, cells.pair] - 1)
    evidence = log_ratios.T / lengths[::-1]
    ratio = np.log((lengths[0] + 1) / (lengths[1] + 1))
    return np.stack(
        [
            np.ones(pairs),
            *evidence,
            *evidence * np.sqrt(lengths[::-1]),
            *links / lengths,
            ratio,
            np.log(lengths[0] + lengths[1]),
            _copied(source, target) / lengths.max(axis=0),
            np.bincount(cells.pair, agreed * is_last, pairs),
        ]
    )


def _copied(source: Forms, target: Forms) -> F64:
    """For each pair, at how many places the two sides have words that begin alike."""
    shared = np.minimum(source.lengths, target.lengths)
    pair = np.repeat(np.arange(len(shared)), shared)
    place = np.arange(len(pair)) - starts_of(shared)[pair]
    looks = [text.rows[text.starts[pair] + place, LOOK] for text in (source, target)]
    return np.bincount(pair, looks[0] == looks[1], len(shared)).astype(np.float64)


def _probability(features: F64, weights: F64) -> F64:
    # Not a matrix product, whose rounding would depend on the pair's place in its batch.
    log_odds = sum(np.outer(*both) for both in zip(weights.T, features, strict=True))
    return 1 / sum(np.exp(np.minimum(log_odds, _SUREST)), np.ones(features.shape[1]))


def _regression(real: F64, belief: F64, spoiled: F64) -> F64:
    """The log odds of being spoiled. A real pair counts as much as it is believed."""
    features = np.hstack([real, spoiled])
    is_spoiled = np.repeat([0.0, 1.0], [len(belief), spoiled.shape[1]])
    each_spoiled = _TRAINING_ODDS * belief.sum() / max(spoiled.shape[1], 1)
    importance = np.concatenate([belief, np.full(spoiled.shape[1], each_spoiled)])
    ridge = _RIDGE * np.array([0.01] + [1] * (len(features) - 1))
    return logistic_regression(features, is_spoiled, importance, ridge, np.zeros(len(features)))


def _swapped(pairs: _TokenPairs) -> _TokenPairs:
    """Each source with the target of any other pair, and with one of about the right length."""
    orders = pairs, sorted(pairs, key=lambda pair: len(pair[1]))
    return [(order[n][0], order[n - 1][1]) for order in orders for n in range(len(pairs))]


def _untranslated(pairs: _TokenPairs) -> _TokenPairs:
    return [(pair[n % 2], pair[n % 2]) for n, pair in enumerate(pairs)]


def _half(tokens: list[Token], n: int) -> list[Token]:
    """Every other one keeps its last token, so that a full stop proves nothing."""
    return tokens[: len(tokens) // 2] + tokens[-1:] * (n % 2)


def _half_source(pairs: _TokenPairs) -> _TokenPairs:
    return [(_half(s, n), t) for n, (s, t) in enumerate(pairs) if len(s) >= _SHORTEST_TO_HALVE]


def _half_target(pairs: _TokenPairs) -> _TokenPairs:
    return [pair[::-1] for pair in _half_source([pair[::-1] for pair in pairs])]


_NOISE = {
    "mismatched": (_swapped, 0.12),
    "untranslated": (_untranslated, 0.05),
    "source_cut_short": (_half_source, 0.04),
    "target_cut_short": (_half_target, 0.04),
}
"""Each way to spoil pairs, and its odds against a good pair in a corpus that needs cleaning."""
