"""Known words that an unknown one is akin to: another inflection, or a compound's parts."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property
from sys import maxunicode
from typing import NamedTuple

from smt.text.segment.segmentation import STEM_LETTERS
from smt.text.similarity import common_prefix

_LONGEST_WORD = 60
_NEIGHBOURS = 4
_KEPT, _MOST_TRIED = 4, 60
_MOST_UNLIKE = 0.45


class Kinship(NamedTuple):
    unlike: float
    """The share of letters, in the unknown word and the known ones, that the other lacks."""
    parts: tuple[int, ...]


class Relatives:
    def __init__(self, known: Mapping[str, int]) -> None:
        self._known, self._spellings = known, sorted(known)

    def analyses(self, word: str) -> list[Kinship]:
        """The likeliest readings first. Word ids fall with frequency, and break ties.

        A known word is not its own relative, so it can stand in for an unknown one.
        """
        if not STEM_LETTERS <= len(word) <= _LONGEST_WORD:
            return []
        found: list[tuple[int, int, tuple[int, ...]]]
        found = [(odd, shared, (stem,)) for odd, shared, stem in self._same_stem(word, word)]
        for cut in range(1, len(word) - STEM_LETTERS + 1):
            head = self._known.get(word[cut:])
            if head is None:
                continue
            found.append((cut, len(word) - cut, (head,)))
            for odd, shared, modifier in self._same_stem(word[:cut])[:1]:
                found.append((odd, shared + len(word) - cut, (modifier, head)))
        analyses = [Kinship(odd / (odd + 2 * shared), parts) for odd, shared, parts in found]
        return sorted(analysis for analysis in analyses if analysis.unlike < _MOST_UNLIKE)[:_KEPT]

    def differing_by(self, own: str, other: str, at_start: bool) -> Iterator[tuple[str, str]]:
        """Some pairs of known words that are the same but for these endings, or beginnings."""
        way, spellings = (1, self._spellings) if at_start else (-1, self._backwards)
        shorter, longer = sorted((own[::way], other[::way]), key=len)
        first, stop = (bisect_left(spellings, longer + end) for end in ("", chr(maxunicode)))
        for word in spellings[first : stop : 1 + (stop - first) // _MOST_TRIED]:
            twin = (shorter + word[len(longer) :])[::way]
            if len(word) - len(longer) >= STEM_LETTERS and twin in self._known:
                yield word[::way], twin

    @cached_property
    def _backwards(self) -> list[str]:
        return sorted([word[::-1] for word in self._known])

    def _same_stem(self, word: str, itself: str = "") -> list[tuple[int, int, int]]:
        """Known words that begin as this does: the letters that differ and agree, and the id."""
        place = bisect_left(self._spellings, word)
        beside = self._spellings[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]
        stem = word[:STEM_LETTERS]
        near = {other for other in beside if other.startswith(stem)} if len(word) > 2 else set()
        near.update(word[:n] for n in range(STEM_LETTERS, len(word)) if word[:n] in self._known)
        shared = [(common_prefix(word, other), other) for other in near - {itself}]
        return sorted(
            (len(word) + len(other) - 2 * n, n, self._known[other]) for n, other in shared
        )
