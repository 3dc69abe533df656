"""Telling a slip of the pen from an irregular form.

A spelling is suspect if it occurs once, is close to the usual one, and the language is otherwise
regular at that place. A suspect never becomes a rule.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from smt.numerals.grammar.tree import Slot
from smt.numerals.spell.environment import Environment, Occurrence
from smt.numerals.spell.regularity import Regularity
from smt.text.similarity import letters_changed

_REGULAR = 0.8


class Slip(NamedTuple):
    expected: str
    certain: bool
    """Both its neighbours are seen with the expected spelling, so neither can be the cause."""


class Proofreader:
    def __init__(
        self, cases: Mapping[Slot, Sequence[Occurrence]], spellings: Mapping[int, Counter[str]]
    ) -> None:
        self.cases, self.spellings, self.regularity = cases, spellings, Regularity(cases)
        words = [counts for symbol, counts in spellings.items() if symbol >= 0]
        self.words = [form for counts in words for form in counts]
        self.common_words = {form for counts in words for form, n in counts.items() if n > 1}
        self.words_never_vary = sum(len(counts) > 1 for counts in words) <= 1 < len(words) // 2

    def slips(self) -> dict[tuple[Slot, str], Slip]:
        """By the slot and the spelling that is suspect in it."""
        return {
            (slot, case.spelling): slip
            for slot, seen in self.cases.items()
            for case in seen
            if self.spellings[slot[0]][case.spelling] == 1 < len(self.spellings[slot[0]])
            and (slip := self._beside_the_usual(slot, case) or self._in_a_fixed_word(slot, case))
        }

    def _beside_the_usual(self, slot: Slot, case: Occurrence) -> Slip | None:
        around, spelling = case
        peers = [peer for peer in self.cases[slot] if peer.environment.is_teen == around.is_teen]
        expected, times = Counter(form for _, form in peers).most_common(1)[0]
        usual = [other for other, form in peers if form == expected]
        foretold, total = self.regularity.tally(slot, around.is_teen)
        if times == 1 or foretold + 3 < _REGULAR * total:
            return None
        if slot[0] >= 0 and spelling in self.common_words:  # the right word for another number
            return Slip(expected, certain=True)
        if not _is_near(spelling, expected):
            return None
        if _unexplained(around, usual):
            return Slip(expected, certain=True)
        if _is_inner(spelling, expected) or (self.words_never_vary and _same_place(around, usual)):
            return Slip(expected, certain=False)
        return None

    def _in_a_fixed_word(self, slot: Slot, case: Occurrence) -> Slip | None:
        if slot[0] < 0 or not self.words_never_vary:
            return None
        counts = self.spellings[slot[0]]
        expected = max(counts, key=lambda form: (counts[form], _familiarity(form, self.words)))
        if _is_near(case.spelling, expected) and _is_inner(case.spelling, expected):
            return Slip(expected, certain=False)
        return None


def _is_near(spelling: str, expected: str) -> bool:
    letters = letters_changed(spelling, expected)
    return 0 < letters <= min(2, len(expected) // 2) and len(expected) >= 3


def _is_inner(spelling: str, expected: str) -> bool:
    """Endings and beginnings are where real alternations happen."""
    return spelling[:1] == expected[:1] and spelling[-1:] == expected[-1:]


def _same_place(around: Environment, usual: Sequence[Environment]) -> bool:
    if around.is_multiplied and all(around.previous != other.previous for other in usual):
        return False
    return any(around.following_junction == other.following_junction for other in usual)


def _unexplained(around: Environment, usual: Sequence[Environment]) -> bool:
    left = any(around.previous == other.previous for other in usual)
    return left and any(around.following == other.following for other in usual)


def _familiarity(form: str, spellings: Iterable[str]) -> float:
    """The share of its letter triples that other spellings have too."""
    text = " ".join(spellings)
    triples = [form[k : k + 3] for k in range(len(form) - 2)]
    return sum(min(text.count(triple), 4) for triple in triples) / max(len(triples), 1)
