"""How likely each word of a translation is to stand in a person's translation too.

It is a logistic regression on the decoder's evidence and on the kind of word. The weights start
from ones that suit most corpora, and held-out pairs move them as far as their number warrants.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from operator import mul
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from smt.core.arrays import F64
from smt.core.regression import logistic_regression
from smt.core.store import Contents, Stored
from smt.decode.derivations import Derivations
from smt.decode.evidence import word_evidence
from smt.phrases.bitext import UNLINKED
from smt.translator.drafts import Draft
from smt.translator.word import CODES, Role

DOUBTFUL_BELOW = 0.5
"""A doubtful word is likelier to be wrong than right."""

_OF_DECODER = {
    "posterior": 0.08,
    "near_ties": -0.48,
    "all_phrases": 0.46,
    "surest_phrase": 0.45,
    "rare_source": -1.1,
    "rare_sentence": -1.66,
    "frequency": -0.14,
    "common": 0.6,
    "fits_left": 0.08,
    "fits_right": 0.06,
    "first": 0.54,
    "last": 0.76,
}
_OF_TOKEN = {
    "bias": 0.9,
    "letters": -0.57,
    "morphs": -2.25,
    "as_source": 0.6,
    "name": 0.77,
    "number": 1.3,
}
USUAL_WEIGHTS = _OF_DECODER | _OF_TOKEN
"""As `bench/confidence.py` fits them to the dev sets of corpora of all sizes."""
_RIDGE, _RIDGE_OF_BIAS = 10.0, 1.0
_LARGEST_WEIGHT, _SUREST = 1000, 50.0
_BY_ROLE = {Role.TERM: 1.0, Role.GUESSED: 0.4} | dict.fromkeys(CODES, 1.0)
"""The model has no say in a code or a glossary term. Guesses are too rare to calibrate."""

# A batch's evidence is weighed when the first of its translations is asked, and serves them all.
_weighed: WeakKeyDictionary[Derivations, list[float]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Calibration:
    weights: Mapping[str, float] = field(default_factory=USUAL_WEIGHTS.copy)
    """By name. A feature that has none is off."""

    @classmethod
    def learn(cls, tried: Sequence[tuple[Draft, Collection[str]]]) -> Self:
        """From drafts of unseen sentences, each with the words of its reference."""
        if not tried:
            return cls()
        features, is_right = examples(tried)
        ridge = np.where(np.array([*USUAL_WEIGHTS]) == "bias", _RIDGE_OF_BIAS, _RIDGE)
        prior = np.array([*USUAL_WEIGHTS.values()])
        weights = logistic_regression(features.T, is_right, np.ones(len(is_right)), ridge, prior)
        return cls(dict(zip(USUAL_WEIGHTS, weights.round(4).tolist(), strict=True)))

    def confidences(self, draft: Draft) -> list[float]:
        """One for each of its tokens."""
        found, (of_decoder, of_token) = draft.derivations, self._vectors
        if found not in _weighed:
            _weighed[found] = (_evidence(found) * of_decoder).sum(axis=1).tolist()
        return [
            fixed or 1 / (1 + math.exp(min(-mean - sum(map(mul, kind, of_token)), _SUREST)))
            for fixed, mean, kind in _tokens(draft, _weighed[found])
        ]

    @cached_property
    def _vectors(self) -> list[list[float]]:
        return [[self.weights.get(name, 0.0) for name in own] for own in (_OF_DECODER, _OF_TOKEN)]

    def contents(self) -> Contents:
        return dict(self.weights)

    @classmethod
    def restore(cls, model: Stored) -> Self:
        """A model that was never calibrated gets the usual weights."""
        if "confidence" not in model:
            return cls()
        stored = model.part("confidence")
        weights = {name: stored.value(name, float) for name in USUAL_WEIGHTS if name in stored}
        in_range = all(abs(weight) < _LARGEST_WEIGHT for weight in weights.values())
        stored.require(in_range, "a weight is out of range")
        return cls(weights)


def examples(tried: Sequence[tuple[Draft, Collection[str]]]) -> tuple[F64, F64]:
    """[token, feature] for the tokens that the model chose, and whether each is right."""
    evidence, features, is_right = cache(_evidence), [], []
    for draft, reference in tried:
        own = _tokens(draft, evidence(draft.derivations))
        for token, (fixed, means, kind) in zip(draft.tokens, own, strict=True):
            if not fixed:
                features.append([*means.tolist(), *kind])
                is_right.append(token.word in reference)
    return np.reshape(features, (-1, len(USUAL_WEIGHTS))), np.array(is_right, np.float64)


def _evidence(found: Derivations) -> F64:
    by_name = word_evidence(found)
    return np.column_stack([by_name[name] for name in _OF_DECODER])


def _tokens(draft: Draft, of_pieces: Any) -> Iterator[tuple[float | None, Any, Sequence[float]]]:
    """For each token: the confidence that it has whatever the evidence, if any; the mean over its
    morphs of what is known of the batch's pieces; and its features in the order of `_OF_TOKEN`.
    """
    first, pieces = int(draft.derivations.words.starts[draft.row]), defaultdict(list)
    for n, j in enumerate(draft.token_of, first):
        pieces[j].append(n)
    for j, token in enumerate(draft.tokens):
        if not (own := pieces[j]):  # a code that the search left out
            yield 1.0, None, ()
            continue
        mean = sum([of_pieces[n] for n in own]) / len(own) if own[1:] else of_pieces[own[0]]
        size = 1.0, math.log(len(token.word) or 1), math.log(len(own))
        if (i := draft.source_of[own[0] - first]) == UNLINKED:
            yield None, mean, (*size, False, False, False)
            continue
        text, folded, _, role, *_ = draft.source[i]
        is_name = role is Role.UNKNOWN and i > 0 and text[0].isupper()
        yield (
            _BY_ROLE.get(role),
            mean,
            (*size, folded == token.word, is_name, role is Role.VERBATIM),
        )
