"""Which numbers to ask a speaker for next.

Each number would settle some open questions: an unknown word, a word in a new role, a point on
which the best grammars differ. A question is worth the share of all numbers that hang on it, and
numbers are chosen greedily, so that no two are asked for the same reason.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from smt.numerals.grammar.tree import MAX_NUMBER, Node, Slot, expand
from smt.numerals.spell.environment import NOBODY
from smt.numerals.spell.speller import Speller

_EVERYDAY = 1000
_RIVAL_RISK, _TEEN_RISK, _VARIANT_RISK = 0.5, 0.4, 0.12
_LONE_WORD_RISK, _NEW_NEIGHBOUR_RISK = 0.06, 0.05


class SuggestedNumber(NamedTuple):
    number: int
    reason: str


class _Question(NamedTuple):
    reason: str
    subject: object
    risk: float
    """The chance of a mistake in a number that hangs on it."""


def suggest(
    spellers: Sequence[Speller], known: Collection[int], count: int, pool: Iterable[int] | None
) -> list[SuggestedNumber]:
    survey = _Survey(spellers, max(known))
    numbers = _default_pool(spellers[0], max(known)) if pool is None else pool
    questions = {
        number: survey.questions(number)
        for number in sorted(set(numbers))
        if number not in known and 0 <= number <= MAX_NUMBER
    }
    hanging = Counter(question for asked in questions.values() for question in asked)
    worth = {question: question.risk * times for question, times in hanging.items()}
    suggestions: list[SuggestedNumber] = []
    while questions and len(suggestions) < count:
        number = max(questions, key=lambda n: sum(map(worth.__getitem__, questions[n])))
        asked = sorted(questions.pop(number), key=worth.__getitem__, reverse=True)
        reason = asked[0].reason if asked and worth[asked[0]] else "it would check the rules"
        suggestions.append(SuggestedNumber(number, reason))
        worth |= dict.fromkeys(asked, 0.0)
    return suggestions


def _default_pool(speller: Speller, largest: int) -> Iterator[int]:
    """The everyday numbers, a few of each greater size, and the first beyond the examples."""
    reach = max(speller.reach, largest + 1) if speller.bases else 2 * largest + 10
    yield from range(1, min(reach, _EVERYDAY))
    size = _EVERYDAY
    while size < reach:
        yield from (n for k in range(1, 10) for n in (k * size, k * size + k) if n < reach)
        size *= 10
    yield reach


class _Survey:
    """Lists the open questions that each number would settle."""

    def __init__(self, spellers: Sequence[Speller], largest: int) -> None:
        self.best, *self.rivals = spellers
        self.reach = max(self.best.reach, largest + 1)
        self.sides = {side for parse in self.best.parses for side in self._sides(parse.nodes)}
        self.neighbours = {pair for parse in self.best.parses for pair in _neighbours(parse.nodes)}

    def questions(self, number: int) -> list[_Question]:
        if number >= self.reach:
            return [_Question("it is beyond the examples, and may need a new word", None, 1.0)]
        nodes = expand(self.best.rules, number)
        found = [question for node in nodes for question in self._of_node(node)]
        for pair in _neighbours(nodes):
            if pair not in self.neighbours:
                found.append(_Question(_apart(*pair), pair, _NEW_NEIGHBOUR_RISK))
        for side in self._sides(nodes):
            if side not in self.sides:
                what = symbol if (symbol := side[0][0]) >= 0 else "a junction"
                reason = f"it may show what decides the spelling of {what}"
                found.append(_Question(reason, side, _VARIANT_RISK))
        usual = self.best.spell(number)
        for rank, rival in enumerate(self.rivals):
            other = rival.spell(number)
            if usual and other and usual.phrase != other.phrase:
                found.append(_Question("the best grammars disagree on it", rank, _RIVAL_RISK))
        return list(dict.fromkeys(found))

    def _sides(self, nodes: Sequence[Node]) -> Iterator[tuple[Slot, str, int, int]]:
        """The word and junction on each side of every node that has several spellings."""
        for k, node in enumerate(nodes):
            if len(self.best.attested.get(node[:2], ())) > 1:
                around = self.best.environments.at(nodes, k, asked=())
                yield node[:2], "left", around.previous, around.previous_junction
                yield node[:2], "right", around.following, around.following_junction

    def _of_node(self, node: Node) -> Iterator[_Question]:
        symbol, role, owner, _ = node
        slot = symbol, role
        times = self.best.attested[slot].total() if slot in self.best.attested else 0
        if symbol < 0 and not times:
            yield _Question("no example is put together in this way", slot, 1.0)
        elif symbol not in self.best.morphemes:
            yield _Question(f"no example has the word for {symbol}", symbol, 1.0)
        elif not times:
            risk = 1 - self.best.chance(node)
            yield _Question(f"no example has {symbol} in this role", slot, risk)
        elif symbol >= 0 and times == 1:
            yield _Question(f"only one example has {symbol} in this role", slot, _LONE_WORD_RISK)
        if symbol < 0 and times and not self.best.shows(node):
            risk = _TEEN_RISK if owner in self.best.teens else (1 - self.best.chance(node)) / 4
            yield _Question(f"{abs(owner)} may be irregular", owner, risk)


def _neighbours(nodes: Sequence[Node]) -> list[tuple[int, int]]:
    return list(pairwise([NOBODY, *(node.symbol for node in nodes[::2]), NOBODY]))


def _apart(left: int, right: int) -> str:
    if left == NOBODY:
        return f"no example begins with {right}"
    if right == NOBODY:
        return f"no example ends in {left}"
    return f"no example has {right} after {left}"
