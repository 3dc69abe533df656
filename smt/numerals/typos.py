"""Telling a slip of the pen from an irregular form.

A spelling is suspect if it occurs once, is close to the usual one, and the language is otherwise
regular at that place. A suspect never becomes a rule.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from smt.numerals.context import Case, Context

Slot = tuple[int, int]
"""A symbol in a role."""

_REGULAR = 0.8
_FUSING_BELOW = 100


class Slip(NamedTuple):
    slot: Slot
    case: Case
    expected: str
    certain: bool
    """Both its neighbours are seen with the expected spelling, so neither can be the cause."""


def kind_of(slot: Slot) -> Slot:
    """Slots of one kind tend to be equally regular: the words in one role, or one junction."""
    return min(slot[0], 0), slot[1]


def regularity(cases: Mapping[Slot, Sequence[Case]]) -> dict[Slot, tuple[float, int]]:
    """For each kind of slot, in how many numbers the others foretell its spelling, of how many."""
    tally: dict[Slot, tuple[float, int]] = {}
    for slot, seen in cases.items():
        numbers = {(context.owner, spelling) for context, spelling in seen}
        counts = Counter(spelling for _, spelling in numbers).values()
        if len(numbers) < 2:
            continue
        foretold: float = sum(count for count in counts if count > 1)
        if slot[0] >= 0 and max(numbers)[0] < _FUSING_BELOW:
            # Here variants come of fusion, which a second number that happens to agree does not explain.
            foretold = sum(count * (count - 1) for count in counts) / (len(numbers) - 1)
        before = tally.get(kind_of(slot), (0, 0))
        tally[kind_of(slot)] = before[0] + (foretold or 0.5), before[1] + len(numbers)
    return tally


def find_slips(cases: Mapping[Slot, Sequence[Case]]) -> list[Slip]:
    spellings: dict[int, Counter[str]] = {}
    for (symbol, _), seen in cases.items():
        spellings.setdefault(symbol, Counter()).update(spelling for _, spelling in seen)
    words = [counts for symbol, counts in spellings.items() if symbol >= 0]
    invariable = sum(len(counts) > 1 for counts in words) <= 1 < len(words) // 2
    tally = regularity(cases)
    slips = []
    for slot, seen in cases.items():
        shared, total = tally.get(kind_of(slot), (0, 0))
        for context, spelling in seen:
            counts = spellings[slot[0]]
            if counts[spelling] > 1 or len(counts) == 1:
                continue
            expected, times = Counter(other for _, other in seen).most_common(1)[0]
            usual = [other for other, form in seen if form == expected]
            if times > 1 and shared + 3 >= _REGULAR * total and _is_near(spelling, expected):
                if slot[0] < 0 or _is_inner(spelling, expected) or _same_place(context, usual):
                    slips.append(
                        Slip(slot, (context, spelling), expected, _unexplained(context, usual))
                    )
            elif invariable and slot[0] >= 0:
                others = [word for counts in spellings.values() for word in counts]
                expected = max(counts, key=lambda form: (counts[form], _familiarity(form, others)))
                if _is_near(spelling, expected) and _is_inner(spelling, expected):
                    slips.append(Slip(slot, (context, spelling), expected, False))
    return slips


def _is_near(spelling: str, expected: str) -> bool:
    changes = SequenceMatcher(None, spelling, expected).get_opcodes()
    letters = sum(max(i2 - i1, j2 - j1) for tag, i1, i2, j1, j2 in changes if tag != "equal")
    return 0 < letters <= min(2, len(expected) // 2) and len(expected) >= 3


def _is_inner(spelling: str, expected: str) -> bool:
    """Endings and beginnings are where real alternations happen."""
    return spelling[:1] == expected[:1] and spelling[-1:] == expected[-1:]


def _same_place(context: Context, usual: Sequence[Context]) -> bool:
    if context.is_multiplied and all(context.previous != other.previous for other in usual):
        return False
    return any(context.following_junction == other.following_junction for other in usual)


def _unexplained(context: Context, usual: Sequence[Context]) -> bool:
    left = any(context.previous == other.previous for other in usual)
    return left and any(context.following == other.following for other in usual)


def _familiarity(form: str, spellings: Iterable[str]) -> float:
    """The share of its letter triples that other spellings have too."""
    text = " ".join(spellings)
    triples = [form[k : k + 3] for k in range(len(form) - 2)]
    return sum(min(text.count(triple), 4) for triple in triples) / max(len(triples), 1)
