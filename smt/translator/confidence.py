"""How likely each word of a translation is to stand in a person's translation too.

It is a logistic regression on the decoder's evidence and on the kind of word. The weights start
from ones that suit most corpora, and held-out pairs move them as far as their number warrants.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from smt.core.arrays import F64
from smt.core.regression import logistic_regression, sigmoid
from smt.core.store import Contents, Stored
from smt.decode.derivations import Derivations
from smt.decode.evidence import word_evidence
from smt.phrases.bitext import UNLINKED
from smt.text.codes import is_code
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
_LARGEST_WEIGHT = 1000
_BY_ROLE = {Role.TERM: 1.0, Role.GUESSED: 0.4} | dict.fromkeys(CODES, 1.0)
"""The model has no say in a code or a glossary term. Guesses are too rare to calibrate."""

# A batch's evidence is worked out when the first of its translations is asked, and serves them all.
_evidence: WeakKeyDictionary[Derivations, F64] = WeakKeyDictionary()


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
        weights = [self.weights.get(name, 0.0) for name in USUAL_WEIGHTS]
        estimates = sigmoid((_features(draft) * weights).sum(axis=1)).tolist()
        return [fixed or p for fixed, p in zip(_fixed(draft), estimates, strict=True)]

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
    """The features of the tokens that the model chose, and whether the references have them."""
    chosen = np.array([not fixed for draft, _ in tried for fixed in _fixed(draft)], np.bool_)
    is_right = [token.word in reference for draft, reference in tried for token in draft.tokens]
    features = np.concatenate([_features(draft) for draft, _ in tried])
    return features[chosen], np.array(is_right, np.float64)[chosen]


def _features(draft: Draft) -> F64:
    """[token, feature]. A word of several morphs has the mean of their evidence."""
    found = draft.derivations
    if found not in _evidence:
        by_name = word_evidence(found)
        _evidence[found] = np.column_stack([by_name[name] for name in _OF_DECODER])
    of_pieces = _evidence[found][found.words.starts[draft.row] : found.words.starts[draft.row + 1]]
    totals = np.zeros((len(draft.tokens) + 1, len(_OF_DECODER)))  # the last is for UNLINKED
    np.add.at(totals, np.array(draft.token_of, np.int64), of_pieces)
    pieces = _pieces_of_tokens(draft)
    means = totals[:-1] / np.array([max(len(own), 1) for own in pieces]).reshape(-1, 1)
    kinds = [_kind(draft, j, own) for j, own in enumerate(pieces)]
    return np.hstack([means, np.reshape(kinds, (-1, len(_OF_TOKEN)))])


def _kind(draft: Draft, j: int, pieces: Sequence[int]) -> list[float]:
    """In the order of `_OF_TOKEN`."""
    word, i = draft.tokens[j].word, draft.source_of[pieces[0]] if pieces else UNLINKED
    size = [1.0, math.log(len(word) or 1), math.log(len(pieces) or 1)]
    if i == UNLINKED:
        return [*size, False, False, False]
    source = draft.source[i]
    is_name = source.role == Role.UNKNOWN and i > 0 and source.text[0].isupper()
    return [*size, source.folded == word, is_name, source.role == Role.VERBATIM]


def _fixed(draft: Draft) -> list[float | None]:
    """For each token, the confidence that it has whatever the evidence, if any."""
    fixed = [1.0 if is_code(token.word) else None for token in draft.tokens]
    for i, j in zip(draft.source_of, draft.token_of, strict=True):
        if UNLINKED not in (i, j):
            fixed[j] = fixed[j] or _BY_ROLE.get(draft.source[i].role)
    return fixed


def _pieces_of_tokens(draft: Draft) -> list[list[int]]:
    pieces: list[list[int]] = [[] for _ in draft.tokens]
    for n, j in enumerate(draft.token_of):
        if j != UNLINKED:
            pieces[j].append(n)
    return pieces
