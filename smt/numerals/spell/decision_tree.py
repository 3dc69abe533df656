"""Choosing among the spellings of one symbol by its environment.

A decision tree is grown until it explains every example. Of the questions that do equally well it
asks the one that languages most often care about, and the number itself only as a last resort.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from smt.numerals.spell.environment import Environment, Occurrence

# What it costs to ask about each feature of an Environment, in order.
_QUESTION_BITS = (1.0, 1.0, 1.5, 0.6, 1.2, 1.2, 1.4, 1.4, 0.8, 0.7, 0.4, 0.9, 0.5, 0.7, 2.5)
_DEEPEST = 50


class Branch:
    """Asks whether a feature has a value. `seen` has the values that the examples here give it."""

    def __init__(
        self, feature: str, value: object, seen: Collection[object], yes: "Decision", no: "Decision"
    ) -> None:
        self.feature, self.value, self.seen, self.yes, self.no = feature, value, seen, yes, no
        below = (side.asks for side in (yes, no) if isinstance(side, Branch))
        self.asks: frozenset[str] = frozenset([feature]).union(*below)

    def follow(self, environment: Environment) -> "Decision":
        return self.yes if getattr(environment, self.feature) == self.value else self.no


Decision = Branch | str
"""A tree, whose leaves are spellings."""


def choose(tree: Decision, environment: Environment) -> str:
    while isinstance(tree, Branch):
        tree = tree.follow(environment)
    return tree


def is_untried(tree: Decision, environment: Environment) -> bool:
    """Whether the spelling hangs on a neighbour that no example has in this place."""
    while isinstance(tree, Branch):
        if tree.feature != "owner" and getattr(environment, tree.feature) not in tree.seen:
            return True
        tree = tree.follow(environment)
    return False


def grow(cases: Sequence[Occurrence], plain: str, depth: int = 0) -> Decision:
    """`plain` is the spelling that environments unlike any of these should get, if possible."""
    spellings = Counter(spelling for _, spelling in cases)
    usual = spellings.most_common(1)[0][0]
    questions = dict(_questions(cases)) if len(spellings) > 1 and depth <= _DEEPEST else {}
    if not questions:
        return usual

    def bits(question: tuple[int, object]) -> float:
        yes = questions[question]
        tie = 0.5 * (plain in yes) + 0.01 * (usual in yes)
        no = [count - yes.get(spelling, 0) for spelling, count in spellings.items()]
        return _entropy(yes.values()) + _entropy(no) + _QUESTION_BITS[question[0]] + tie

    feature, value = min(questions, key=bits)
    yes = grow([case for case in cases if case.environment[feature] == value], plain, depth + 1)
    no = grow([case for case in cases if case.environment[feature] != value], plain, depth + 1)
    seen = sorted({environment[feature] for environment, _ in cases})
    return Branch(Environment._fields[feature], value, seen, yes, no)


def _questions(cases: Sequence[Occurrence]) -> Iterator[tuple[tuple[int, object], dict[str, int]]]:
    """Each feature and value that would split the cases, with the spellings for which it holds."""
    holding: dict[tuple[int, object], dict[str, int]] = {}
    for environment, spelling in cases:
        for question in enumerate(environment):
            yes = holding.setdefault(question, {})
            yes[spelling] = yes.get(spelling, 0) + 1
    return (item for item in holding.items() if sum(item[1].values()) < len(cases))


def _entropy(counts: Collection[int]) -> float:
    total = sum(counts)
    return sum(count * math.log2(total / count) for count in counts if count)
