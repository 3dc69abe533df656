"""Choosing what to do about an unknown word, by what would have worked for the corpus's rare ones.

A word that occurs once is much like one that never did, and its translation is at hand. So each is
treated as unknown, and its candidates earn *credit*, from 0 to 1, for the runs of letters that they
share with that translation. Logistic regression then predicts the credit from the clues.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from smt.core.arrays import F64, Sentences
from smt.core.regression import sigmoid
from smt.core.store import Contents, Stored, pack_strings
from smt.phrases.bitext import UNLINKED, Bitext
from smt.text.characters import has_letter
from smt.text.graphones import Graphone
from smt.text.segment.segmentation import letters_of
from smt.text.vocabulary import Vocabulary
from smt.translator.candidates import ODD_PREFIX, RISKS, Candidate, Case, KnownWords, case_of
from smt.translator.respelling import Respeller, Spellings, spelled_alike

_PRIOR = {
    "copied": -3.5,
    "copied capital": 4.9,
    "borrowed": 1.0,
    "borrowed capital": -1.0,
    "borrowed initial": -0.5,
    "precedents hold under 1/6": -0.5,
    ODD_PREFIX: -2.5,
}
"""With no evidence, only names are copied."""
_MOST_RARE_WORDS, _FOLDS = 1500, 3
_RESPELLING_PAYS = 0.05
"""The share of the rare words, or of the rare names, that only respelling has to get right."""
_RUN = 4
_RIDGE, _STEPS, _MOMENTUM, _LARGEST_WEIGHT = 4.0, 60, 0.85, 20

# A wrong word misleads, where a copy shows that the word is unknown. So the others need credit.
_LEAST_CREDIT = {"respelling": 0.2, "transliterated name": 0.15}
_BESIDE_USUAL = {"borrowing": -0.1, "bold borrowing": 0.25}
"""Borrowings are held to what is usual for them, which is little where translation is free."""
_ALWAYS_ENOUGH = 0.65


class _RareWord(NamedTuple):
    word: str
    case: Case
    translation: str
    """The words of its pair's target that no other source word accounts for, between spaces."""
    unique: set[str]
    """Those of them that no other pair has."""

    def credit(self, candidate: Candidate) -> float:
        runs = [
            f" {word} "[n : n + _RUN] in self.translation
            for word in candidate.text.split()
            for n in range(len(word) + 3 - _RUN)
        ]
        least = len(self.word) - 1 if candidate.origin == "respelled" else 0
        return (sum(runs) / max(len(runs), least, 1)) ** 2


@dataclass(frozen=True)
class Chooser:
    weights: Mapping[str, float]
    """Of each clue."""
    least_credit: Mapping[str, float]
    """What a candidate must promise to be offered, by its risk."""
    respeller: Respeller | None = None

    def offered(self, candidates: Sequence[Candidate]) -> list[tuple[Candidate, float]]:
        """Those that are worth trying, each with its prior probability."""
        offered, best = [], {True: 0.0, False: 0.0}
        for one in candidates:
            credit = 1 / (1 + math.exp(-sum([self.weights.get(clue, 0.0) for clue in one.clues])))
            if credit >= self.least_credit.get(one.risk, 0.0):
                offered.append((one, credit))
                best[one.origin == "borrowed"] = max(best[one.origin == "borrowed"], credit)
        # A borrowing is also scored by the relative's own features. It has what spelling leaves.
        left = max(1 - best[False], 1e-6)
        return [
            (one, credit / best[True] * left if one.origin == "borrowed" else credit)
            for one, credit in offered
        ]

    @classmethod
    def learn(cls, known: KnownWords, bitext: Bitext, capitalised: Collection[str]) -> Self:
        rare = [*_rare_words(bitext, known.source, known.target, capitalised)]
        respeller, spellings = _respelling(known, rare)
        tried = [
            (candidate, one.credit(candidate))
            for one, own in zip(rare, spellings, strict=True)
            for candidate in known.candidates(one.word, one.case, own, unseen=one.unique)
        ]
        weights = _fit([one.clues for one, _ in tried], np.array([credit for _, credit in tried]))
        firsts = [credit for one, credit in tried if "borrowed rank 0" in one.clues]
        usual = sum(firsts) / (len(firsts) + 1)
        least = {risk: min(usual + more, _ALWAYS_ENOUGH) for risk, more in _BESIDE_USUAL.items()}
        return cls(weights, _LEAST_CREDIT | least, respeller)

    def contents(self) -> Contents:
        return {
            "clues": pack_strings([*self.weights]),
            "weights": np.array([*self.weights.values()], np.float64),
            "least_credit": dict(self.least_credit),
            "respeller": self.respeller and self.respeller.contents(),
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        bounds, least = range(-_LARGEST_WEIGHT, _LARGEST_WEIGHT + 1), stored.part("least_credit")
        weights = stored.array("weights", np.float64, within=bounds).tolist()
        return cls(
            dict(zip(stored.strings("clues"), weights, strict=True)),
            {risk: least.value(risk, float) for risk in RISKS if risk in least},
            Respeller.restore(stored.part("respeller")) if "respeller" in stored else None,
        )


def _rare_words(
    bitext: Bitext, source: Vocabulary, target: Vocabulary, capitalised: Collection[str]
) -> Iterator[_RareWord]:
    src, tgt = bitext.source, bitext.target
    places = np.flatnonzero(np.bincount(src.ids)[src.ids] == 1)
    places = places[:: 1 + len(places) // _MOST_RARE_WORDS]
    is_unique = np.bincount(tgt.ids) == 1
    for i, pair in zip(places, np.searchsorted(src.starts, places, "right") - 1, strict=True):
        word = source.words[src.ids[i]]
        if has_letter(word) and word == letters_of(word):
            partners = bitext.target_partner[tgt.starts[pair] : tgt.starts[pair + 1]]
            free = tgt.row(pair)[(partners == i) | (partners == UNLINKED)].tolist()
            translation = " ".join(["", *[letters_of(target.words[e]) for e in free], ""])
            unique = {target.words[e] for e in free if is_unique[e]}
            case = case_of(word in capitalised, i == src.starts[pair])
            yield _RareWord(word, case, translation, unique)


def _respelling(
    known: KnownWords, rare: Sequence[_RareWord]
) -> tuple[Respeller | None, list[Spellings]]:
    """A respeller if one pays, and each rare word as written by one that has not learned it."""
    alike = spelled_alike((word, known.translations[word]) for word in reversed(known.ids))
    spellings = _cross_validated([one.word for one in rare], alike)
    is_mended = [
        any(text != one.word and f" {text} " in one.translation for text, _ in own[:1])
        for one, own in zip(rare, spellings, strict=True)
    ]
    of_names = [is_so for is_so, one in zip(is_mended, rare, strict=True) if one.case == "capital"]
    if any(sum(group) > 1 + _RESPELLING_PAYS * len(group) for group in (is_mended, of_names)):
        return Respeller.learn([*alike.values()]), spellings
    return None, [[] for _ in rare]


def _cross_validated(words: list[str], alike: Mapping[str, list[Graphone]]) -> list[Spellings]:
    spellings: list[Spellings] = [[] for _ in words]
    for fold in range(_FOLDS):
        held_out = set(words[fold::_FOLDS])
        if rest := [graphones for word, graphones in alike.items() if word not in held_out]:
            spellings[fold::_FOLDS] = Respeller.learn(rest).spellings(words[fold::_FOLDS])
    return spellings


def _fit(clues: Sequence[Sequence[str]], credits: F64) -> dict[str, float]:
    """Logistic regression with a ridge round the prior, by scaled gradient steps with momentum.

    Clues are many and each row has few, so Newton's method would cost far more.
    """
    repeated = (clue for clue, count in Counter(chain(*clues)).items() if count > 1)
    index = {clue: n for n, clue in enumerate(dict.fromkeys(chain(_PRIOR, repeated)))}
    rows = Sentences.of([index[clue] for clue in row if clue in index] for row in clues)
    ids, lengths = rows.ids.astype(np.int64), rows.lengths
    prior = np.array([_PRIOR.get(clue, 0.0) for clue in index])
    curvature = np.bincount(ids, lengths.repeat(lengths) / 4, len(index)) + _RIDGE
    weights, velocity = prior.copy(), np.zeros(len(index))
    for _ in range(_STEPS):
        errors = credits - sigmoid(rows.totals(weights[ids]))
        gradient = np.bincount(ids, errors.repeat(lengths), len(index)) - _RIDGE * (weights - prior)
        velocity = _MOMENTUM * velocity + 2 * gradient / curvature
        weights += velocity
    weights = weights.clip(-_LARGEST_WEIGHT, _LARGEST_WEIGHT).round(3)
    return dict(zip(index, weights.tolist(), strict=True))
