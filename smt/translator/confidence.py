"""How likely each word of a translation is to stand in a person's translation too.

It is a logistic regression on the decoder's evidence and on the kind of word. The weights start
from ones that suit most corpora, and held-out pairs move them as far as their number warrants.
What comes from unknown words is calibrated apart, for success with known ones says nothing of it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from smt.core.arrays import F64, I64, starts_of
from smt.core.regression import logistic_regression, sigmoid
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
    "near_ties": -0.17,
    "all_phrases": 0.5,
    "surest_phrase": 0.44,
    "rare_source": -1.09,
    "rare_sentence": -2.08,
    "frequency": 0.02,
    "common": 0.48,
    "fits_left": 0.07,
    "fits_right": 0.06,
    "rare_example": 2.2,
    "first": 0.41,
    "last": 0.56,
}
_OF_TOKEN = {
    "bias": 0.49,
    "letters": -0.3,
    "morphs": -2.77,
    "as_source": 0.57,
    "name": 0.65,
    "number": -1.37,
    "unknown": 0.29,
}
USUAL_WEIGHTS = _OF_DECODER | _OF_TOKEN
"""As `bench/confidence.py --fit` gives them, from corpora of all sizes."""
_RIDGE, _RIDGE_OF_BIAS = 10.0, 1.0
TRUSTED_WORDS = 4000
"""Fewer move the weights only part way, for they tell more of their text than of the model."""
_LARGEST_WEIGHT = 1000
_BY_ROLE = {Role.TERM: 1.0, Role.GUESSED: 0.4} | dict.fromkeys(CODES, 1.0)
"""The model has no say in a code or a glossary term. Guesses are too rare to calibrate."""
_OF_STORED = 0.84
"""People who translate a line again keep over 90% of its words, or 70% in another project."""
_GROUPS = "known", "unknown"
_NO_WORD = Word("", "", 0, Role.KNOWN, is_wall=False, is_attached=False)
"""The source of an inserted token."""

Tried = Sequence[tuple[Draft, Collection[str]]]
"""Drafts of unseen sentences, each with the words of its reference."""

# A batch's evidence is weighed when the first of its translations is asked, and serves them all.
_weighed: WeakKeyDictionary[Derivations, list[F64]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Calibration:
    weights: tuple[Mapping[str, float], ...] = (USUAL_WEIGHTS, USUAL_WEIGHTS)
    """For each of `_GROUPS`, by name. A feature that has none is off."""

    @classmethod
    def learn(cls, tried: Tried) -> Self:
        features, is_right = examples(tried)
        names, prior = np.array([*USUAL_WEIGHTS]), np.array([*USUAL_WEIGHTS.values()])
        ridge, groups = np.where(names == "bias", _RIDGE_OF_BIAS, _RIDGE), []
        trust = min(len(is_right) / TRUSTED_WORDS, 1) ** 2
        for own in features[:, -1] == 0, features[:, -1] == 1:
            alike = np.ones(own.sum())
            weights = logistic_regression(features[own].T, is_right[own], alike, ridge, prior)
            weights = prior + trust * (weights - prior)
            groups.append(dict(zip(USUAL_WEIGHTS, weights.round(4).tolist(), strict=True)))
        return cls(tuple(groups))

    def confidences(self, drafts: Sequence[Draft]) -> list[float]:
        """One for each of their tokens. Many drafts take hardly longer than one."""
        if not drafts:
            return []
        features, fixed = _features(drafts)
        log_odds = np.einsum("tf,tf->t", features, self._vectors[features[:, -1].astype(int)])
        confidences: list[float] = np.where(fixed, fixed, sigmoid(log_odds)).tolist()
        return confidences

    @cached_property
    def _vectors(self) -> F64:
        return np.array([[own.get(name, 0.0) for name in USUAL_WEIGHTS] for own in self.weights])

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
    if not tried:
        return np.zeros((0, len(USUAL_WEIGHTS))), np.zeros(0)
    features, fixed = _features([draft for draft, _ in tried])
    is_right = [token.word in reference for draft, reference in tried for token in draft.tokens]
    return features[fixed == 0], np.array(is_right, np.float64)[fixed == 0]


def _features(drafts: Sequence[Draft]) -> tuple[F64, F64]:
    """[token, feature], and each token's confidence if that is fixed, or else 0.

    A token has the mean evidence of its pieces, and the source word of the first.
    """
    tokens = [token.word for draft in drafts for token in draft.tokens]
    token_of = _run_on([d.token_of for d in drafts], [len(d.tokens) for d in drafts])
    pieces = np.flatnonzero(token_of != UNLINKED)
    morphs = np.bincount(token_of[pieces], minlength=len(tokens))
    evidence = np.concatenate([_evidence(draft.derivations)[draft.row] for draft in drafts])
    sums = (np.bincount(token_of[pieces], own[pieces], len(tokens)) for own in evidence.T)
    means = [total / np.maximum(morphs, 1) for total in sums]

    sizes = [len(draft.source) for draft in drafts]
    source_of = np.full(len(tokens), UNLINKED)
    having, firsts = np.unique(token_of[pieces], return_index=True)
    source_of[having] = _run_on([draft.source_of for draft in drafts], sizes)[pieces[firsts]]
    words = [*chain.from_iterable(draft.source for draft in drafts), _NO_WORD]
    sources = [words[i] for i in source_of.tolist()]
    roles = np.frombuffer(bytes([word.role for word in sources]), np.uint8)
    is_name = (roles == Role.UNKNOWN) & ~np.isin(source_of, starts_of(sizes))
    is_name[is_name] = [sources[j].text[0].isupper() for j in np.flatnonzero(is_name).tolist()]
    of_token = {
        "bias": np.ones(len(tokens)),
        "letters": np.log(np.fromiter(map(len, tokens), float).clip(1)),
        "morphs": np.log(morphs.clip(1)),
        "as_source": np.array([f.folded == e for f, e in zip(sources, tokens, strict=True)], bool),
        "name": is_name,
        "number": roles == Role.VERBATIM,
        "unknown": roles == Role.UNKNOWN,
    }
    fixed = np.array([_BY_ROLE.get(role, 0.0) for role in Role])[roles]
    fixed[morphs == 0] = 1.0  # a code that a completion's search left out
    return np.array([*means, *map(of_token.__getitem__, _OF_TOKEN)], np.float64).T, fixed


def _evidence(found: Derivations) -> list[F64]:
    """For each row, [piece, feature]."""
    if (rows := _weighed.get(found)) is None:
        by_name = word_evidence(found)
        table = np.column_stack([by_name[name] for name in _OF_DECODER])
        rows = _weighed[found] = [table[a:b] for a, b in pairwise(found.words.starts.tolist())]
    return rows


def _run_on(rows: Sequence[Sequence[int]], sizes: Sequence[int]) -> I64:
    """Places in texts of those sizes, as places in all the texts end to end."""
    places = np.fromiter(chain.from_iterable(rows), np.int64)
    shifts = starts_of(sizes)[:-1].repeat([*map(len, rows)])
    return np.where(places == UNLINKED, UNLINKED, places + shifts)
