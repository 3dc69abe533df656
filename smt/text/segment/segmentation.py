"""Words as runs of morphs: a stem, with prefixes before it and suffixes after.

An affix carries a joiner on the side that faces its stem, as in `re￭ read ￭ing`, so a translation's
morphs show how to put them together. A language that writes no spaces has only stems.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple, Self

import regex

from smt.core.store import Contents, Stored, pack_strings
from smt.text.characters import has_digit, has_letter, is_word

JOINER = "￭"
STEM_LETTERS = 4
"""The letters that it takes for the start of a word to recur by more than chance."""

_LONGEST_WORD, _LONGEST_MORPH = 100, 30
_SHORTEST_KNOWN_STEM = STEM_LETTERS - 1
_MORPH_COST, _RANK_COST, _ODD_PLACE_COST, _STRAY_COST = 1.0, 0.1, 0.8, 1.3
_MOST_STRAY = 0.4
_GRAPHEME = regex.compile(r"\X[\p{Lm}'ː:]*|.", regex.DOTALL)


class Morph(NamedTuple):
    form: str
    end: int
    """Where it ends in its word."""


def letters_of(form: str) -> str:
    return form.strip(JOINER) or form


def shown(form: str) -> str:
    """As a grammar would print it."""
    return form if form == letters_of(form) else form.replace(JOINER, "-")


def is_prefix(form: str) -> bool:
    return len(form) > 1 and form.endswith(JOINER)


def is_suffix(form: str) -> bool:
    return len(form) > 1 and form.startswith(JOINER)


def may_be_segmented(word: str) -> bool:
    """A word with digits stays whole, so that its number is carried over."""
    return len(word) <= _LONGEST_WORD and is_word(word[0]) and not has_digit(word)


def boundaries(word: str) -> Sequence[int]:
    """Where a morph may start or end. Accents and marks of length stay with their letters."""
    return [0, *accumulate(map(len, _GRAPHEME.findall(word, concurrent=False)))]


@dataclass(frozen=True)
class Segmentation:
    morphs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The morphs of each training word that has several."""
    unspaced: bool = False

    def __bool__(self) -> bool:
        return bool(self.morphs)

    def segment(self, word: str, known: Mapping[str, int]) -> list[Morph]:
        """A word as morphs, if it is mostly made of `known` ones, which are ranked by frequency."""
        if forms := self.morphs.get(word):
            ends = accumulate(len(letters_of(form)) for form in forms)
            return [*map(Morph, forms, ends)]
        whole = [Morph(word, len(word))]
        if word in known or not may_be_segmented(word):
            return whole
        morphs = self._viterbi(word, known)
        found = [form for form, _ in morphs if form in known]
        stray = 1 - sum(len(letters_of(form)) for form in found) / len(word)
        stem = max((len(form) for form in found if JOINER not in form), default=0)
        return whole if stem < _SHORTEST_KNOWN_STEM or stray > _MOST_STRAY else morphs

    def _viterbi(self, word: str, known: Mapping[str, int]) -> list[Morph]:
        """The cheapest segmentation. Letters that no morph covers come out as unknown morphs."""
        places = boundaries(word)
        # For each place, and whether a stem has come yet: the cost, and the morphs so far.
        best: dict[tuple[int, bool], tuple[float, tuple[Morph, ...]]] = {(0, False): (0.0, ())}
        for n, start in enumerate(places[:-1]):
            for has_stem in (False, True):
                if (start, has_stem) not in best:
                    continue
                cost, morphs = best[start, has_stem]
                steps = [(_STRAY_COST, Morph("", places[n + 1]), has_stem)]
                for end in places[n + 1 : n + _LONGEST_MORPH]:
                    for more, form in self._readings(word[start:end], has_stem, known):
                        steps.append((more, Morph(form, end), has_stem or JOINER not in form))
                for more, morph, then in steps:
                    if cost + more < best.get((morph.end, then), (math.inf,))[0]:
                        best[morph.end, then] = cost + more, (*morphs, morph)
        _, morphs = best.get((len(word), True)) or best[len(word), False]
        return _with_strays(word, morphs)

    def _readings(
        self, text: str, has_stem: bool, known: Mapping[str, int]
    ) -> Iterator[tuple[float, str]]:
        affix = JOINER + text if has_stem else text + JOINER
        if affix in known:
            yield _MORPH_COST + _RANK_COST * math.log1p(known[affix]), affix
        if text in known and (self.unspaced or len(text) >= _SHORTEST_KNOWN_STEM):
            odd = _ODD_PLACE_COST * (has_stem and not self.unspaced)
            yield _MORPH_COST + _RANK_COST * math.log1p(known[text]) + odd, text

    def joins(self, left: str, right: str) -> bool:
        """Whether two neighbouring morphs are of one word."""
        is_bound = self.unspaced or is_prefix(left) or is_suffix(right)
        return is_bound and has_letter(left) and has_letter(right)

    def contents(self) -> Contents:
        morphs = pack_strings([" ".join(forms) for forms in self.morphs.values()])
        return {"morphs": morphs, "unspaced": self.unspaced}

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        rows = [row.split(" ") for row in stored.strings("morphs")]
        stored.require(all(map(all, rows)), "a morph is empty")
        morphs = {"".join(map(letters_of, forms)): forms for forms in rows}
        return cls(morphs, stored.value("unspaced", bool))


def _with_strays(word: str, morphs: Sequence[Morph]) -> list[Morph]:
    joined: list[Morph] = []
    for n, (form, end) in enumerate(morphs):
        if form or n + 1 == len(morphs) or morphs[n + 1].form:
            joined.append(Morph(form or word[joined[-1].end if joined else 0 : end], end))
    return joined
