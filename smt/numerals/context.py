"""Choosing among the spellings of one symbol by what stands around it.

A decision tree is grown until it explains every example. Of the questions that do equally well it
asks the one that languages most often care about, and the number itself only as a last resort.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from smt.numerals.arithmetic import TIMES, operation_of

NOBODY = -1
# Multipliers, such as 1, 7, 21 and 25.
ONE, SIMPLE, ENDS_IN_ONE, COMPOUND = range(1, 5)


class Context(NamedTuple):
    previous: int
    """The nearest word on the left, or NOBODY."""
    following: int
    previous_junction: int
    following_junction: int
    previous_role: int
    following_role: int
    previous_letter: str
    following_letter: str
    remainder_level: int
    """How many bases do not exceed the remainder: a skipped place is often marked."""
    more_sums: bool
    """"And" often comes before the last term only."""
    is_teen: bool
    """The number is just above the first base, where forms are oldest and most worn."""
    counted: int
    """The largest base that this is part of a multiplier of, or 0. Multipliers agree with it."""
    multiplier_size: int
    """For a base and the junctions beside it, the kind of its multiplier; or else 0."""
    role: int
    owner: int

    @property
    def is_multiplied(self) -> bool:
        return operation_of(self.previous_junction) == TIMES


_QUESTION_BITS = (1.0, 1.0, 1.5, 0.6, 1.2, 1.2, 1.4, 1.4, 0.8, 0.7, 0.4, 0.9, 0.5, 0.7, 2.5)
_OWNER = Context._fields.index("owner")


class _Question(NamedTuple):
    feature: int
    value: object

    def holds(self, context: Context) -> bool:
        return context[self.feature] == self.value


class Branch(NamedTuple):
    question: _Question
    yes: "Choice"
    no: "Choice"
    seen: frozenset[object]
    """The values that the examples here have for the feature asked about."""
    asks: frozenset[str]
    """The features asked about here or below."""


Choice = Branch | str
Case = tuple[Context, str]


def choose(choice: Choice, context: Context) -> str:
    while isinstance(choice, Branch):
        choice = choice.yes if choice.question.holds(context) else choice.no
    return choice


def is_untried(choice: Choice, context: Context) -> bool:
    """Whether the spelling hangs on a neighbour that no example has in this place."""
    while isinstance(choice, Branch):
        feature = choice.question.feature
        if feature != _OWNER and context[feature] not in choice.seen:
            return True
        choice = choice.yes if choice.question.holds(context) else choice.no
    return False


def grow(cases: Sequence[Case], plain: str, depth: int = 0) -> Choice:
    """`plain` is the spelling that contexts unlike any of these should get, if possible."""
    spellings = Counter(spelling for _, spelling in cases)
    usual = spellings.most_common(1)[0][0]
    if len(spellings) == 1 or depth > 50:
        return usual
    questions = [
        (
            _entropy(yes)
            + _entropy(spellings - yes)
            + _QUESTION_BITS[question.feature]
            + _tie(yes, plain, usual),
            question,
        )
        for question, yes in _questions(cases)
        if 0 < yes.total() < len(cases)
    ]
    if not questions:
        return usual
    question = min(questions, key=lambda scored: scored[0])[1]
    yes, no = (
        [case for case in cases if question.holds(case[0]) == side] for side in (True, False)
    )
    seen = frozenset(context[question.feature] for context, _ in cases)
    sides = grow(yes, plain, depth + 1), grow(no, plain, depth + 1)
    below = (side.asks for side in sides if isinstance(side, Branch))
    return Branch(
        question, *sides, seen, frozenset([Context._fields[question.feature]]).union(*below)
    )


def _questions(cases: Sequence[Case]) -> Iterable[tuple[_Question, Counter[str]]]:
    """Each question that could be asked, with the spellings for which it holds."""
    holding: defaultdict[_Question, Counter[str]] = defaultdict(Counter)
    for context, spelling in cases:
        for feature, value in enumerate(context):
            holding[_Question(feature, value)][spelling] += 1
    return holding.items()


def _tie(yes: Counter[str], plain: str, usual: str) -> float:
    return 0.5 * (plain in yes) + 0.01 * (usual in yes)


def _entropy(counts: Counter[str]) -> float:
    total = counts.total()
    return sum(count * math.log2(total / count) for count in counts.values())
