"""How likely each word of a translation is to stand in a person's translation too.

It is a logistic regression on the decoder's evidence and on the kind of word. The weights start
from ones that suit most corpora, and held-out pairs move them as far as their number warrants.
What comes from unknown words is calibrated apart, for success with known ones says nothing of it.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from operator import mul
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from smt.core.arrays import F64
from smt.core.regression import logistic_regression
from smt.core.store import Contents, Stored
from smt.decode.derivations import Derivations
from smt.decode.evidence import word_evidence
from smt.phrases.bitext import UNLINKED
from smt.text.inline import Segment
from smt.text.tokenizer import Tokenizer
from smt.translator.drafts import Draft
from smt.translator.word import CODES, Role, Word

DOUBTFUL_BELOW = 0.5
"""A doubtful word is likelier to be wrong than right."""

_OF_DECODER = {
    "posterior": 0.02,
    "near_ties": -0.35,
    "all_phrases": 0.48,
    "surest_phrase": 0.45,
    "rare_source": -0.89,
    "rare_sentence": -1.64,
    "frequency": -0.04,
    "common": 0.47,
    "fits_left": 0.06,
    "fits_right": 0.06,
    "example": 0.67,
    "first": 0.49,
    "last": 0.79,
}
_OF_TOKEN = {
    "bias": 0.69,
    "letters": -0.4,
    "morphs": -2.65,
    "as_source": 0.32,
    "name": 0.72,
    "number": -0.64,
    "unknown": 0.13,
}
USUAL_WEIGHTS = _OF_DECODER | _OF_TOKEN
"""As `bench/confidence.py --fit` gives them, from corpora of all sizes."""
_RIDGE, _RIDGE_OF_BIAS = 10.0, 1.0
TRUSTED_WORDS = 4000
"""Fewer move the weights only part way, for they tell more of their text than of the model."""
_LARGEST_WEIGHT, _SUREST = 1000, 50.0
_BY_ROLE = {Role.TERM: 1.0, Role.GUESSED: 0.4} | dict.fromkeys(CODES, 1.0)
"""The model has no say in a code or a glossary term. Guesses are too rare to calibrate."""
_OF_STORED = 0.84
"""People who translate a line again keep over 90% of its words, or 70% in another project."""
_GROUPS = "known", "unknown"

Tried = Sequence[tuple[Draft, Collection[str]]]
"""Drafts of unseen sentences, each with the words of its reference."""

# A batch's evidence is weighed when the first of its translations is asked, and serves them all.
_weighed: WeakKeyDictionary[Derivations, F64] = WeakKeyDictionary()


@dataclass(frozen=True)
class Calibration:
    weights: tuple[Mapping[str, float], ...] = (USUAL_WEIGHTS, USUAL_WEIGHTS)
    """For each of `_GROUPS`, by name. A feature that has none is off."""

    @classmethod
    def learn(cls, tried: Tried) -> Self:
        features, is_right = examples(tried)
        names, prior = np.array([*USUAL_WEIGHTS]), np.array([*USUAL_WEIGHTS.values()])
        ridge, groups = np.where(names == "bias", _RIDGE_OF_BIAS, _RIDGE), []
        for own in features[:, -1] == 0, features[:, -1] == 1:
            alike = np.ones(own.sum())
            weights = logistic_regression(features[own].T, is_right[own], alike, ridge, prior)
            weights = prior + min(len(is_right) / TRUSTED_WORDS, 1) * (weights - prior)
            groups.append(dict(zip(USUAL_WEIGHTS, weights.round(4).tolist(), strict=True)))
        return cls(tuple(groups))

    def confidences(self, draft: Draft) -> list[float]:
        """One for each of its tokens."""
        found, (of_decoder, of_token) = draft.derivations, self._vectors
        if found not in _weighed:
            _weighed[found] = np.einsum("pf,gf->pg", _evidence(found), of_decoder)
        confidences = []
        for fixed, weighed, kind in _tokens(draft, _weighed[found]):
            if not fixed:
                group = int(kind[-1])
                log_odds = weighed[group] + sum(map(mul, kind, of_token[group]))
            confidences.append(fixed or 1 / (1 + math.exp(min(-log_odds, _SUREST))))
        return confidences

    @cached_property
    def _vectors(self) -> list[list[list[float]]]:
        return [
            [[weights.get(name, 0.0) for name in names] for weights in self.weights]
            for names in (_OF_DECODER, _OF_TOKEN)
        ]

    def contents(self) -> Contents:
        return {group: dict(own) for group, own in zip(_GROUPS, self.weights, strict=True)}

    @classmethod
    def restore(cls, model: Stored) -> Self:
        """A model that was never calibrated gets the usual weights."""
        if "confidence" not in model:
            return cls()
        groups = []
        for stored in map(model.part("confidence").part, _GROUPS):
            weights = {name: stored.value(name, float) for name in USUAL_WEIGHTS if name in stored}
            in_range = all(abs(weight) < _LARGEST_WEIGHT for weight in weights.values())
            stored.require(in_range, "a weight is out of range")
            groups.append(weights)
        return cls(tuple(groups))


def of_stored(words: Sequence[Word], stored: Sequence[str], tokenizer: Tokenizer) -> list[float]:
    """Those of a translation from the memory. It has a second vote among the `stored` ones."""
    others = [tokenizer.fold(Segment.of(text).plain) for text in stored]
    return [
        _OF_STORED
        * (1 + sum(tokenizer.fold(word.text) in other for other in others))
        / (1 + len(others))
        if others and word.role not in CODES
        else 1.0
        for word in words
    ]


def examples(tried: Tried) -> tuple[F64, F64]:
    """[token, feature] for the tokens that the model chose, and whether each is right."""
    evidence, features, is_right = cache(_evidence), [], []
    for draft, reference in tried:
        own = _tokens(draft, evidence(draft.derivations))
        for token, (fixed, means, kind) in zip(draft.tokens, own, strict=True):
            if not fixed:
                features.append([*means, *kind])
                is_right.append(token.word in reference)
    return np.reshape(features, (-1, len(USUAL_WEIGHTS))), np.array(is_right, np.float64)


def _evidence(found: Derivations) -> F64:
    by_name = word_evidence(found)
    return np.column_stack([by_name[name] for name in _OF_DECODER])


def _tokens(
    draft: Draft, of_pieces: F64
) -> Iterator[tuple[float | None, Sequence[float], Sequence[float]]]:
    """For each token: its confidence if that is fixed, the mean of its pieces' rows, and its kind.

    `of_pieces` has a row for each piece of the batch. A kind is in the order of `_OF_TOKEN`.
    """
    first, pieces = draft.derivations.words.starts[draft.row], defaultdict(list)
    rows = of_pieces[first : first + len(draft.pieces)].tolist()
    for n, j in enumerate(draft.token_of):
        pieces[j].append(n)
    for j, token in enumerate(draft.tokens):
        if not (own := pieces[j]):  # a code that a completion's search left out
            yield 1.0, (), ()
            continue
        mean = np.mean([rows[n] for n in own], axis=0).tolist() if own[1:] else rows[own[0]]
        size = 1.0, math.log(len(token.word) or 1), math.log(len(own))
        if (i := draft.source_of[own[0]]) == UNLINKED:
            yield None, mean, (*size, False, False, False, False)
            continue
        source = draft.source[i]
        is_unknown = source.role is Role.UNKNOWN
        is_name = is_unknown and i > 0 and source.text[0].isupper()
        kind = source.folded == token.word, is_name, source.role is Role.VERBATIM, is_unknown
        yield _BY_ROLE.get(source.role), mean, (*size, *kind)
