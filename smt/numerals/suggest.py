"""Which numbers to ask a speaker for next.

Each number would settle some open questions: an unknown word, a word in a new role, a point on
which the best grammars differ. A question is worth the share of all numbers that hang on it, and
numbers are chosen greedily, so that no two are asked for the same reason.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from smt.numerals.analysis import Token
from smt.numerals.arithmetic import MAX_NUMBER, SYMBOL
from smt.numerals.context import NOBODY, Context
from smt.numerals.lexicon import Lexicon

_EVERYDAY = 1000
_RIVAL_RISK, _TEEN_RISK, _VARIANT_RISK = 0.5, 0.4, 0.12
_LONE_WORD_RISK, _NEW_NEIGHBOUR_RISK = 0.06, 0.05


class Suggestion(NamedTuple):
    number: int
    reason: str


class _Question(NamedTuple):
    reason: str
    subject: object
    risk: float
    """The chance of a mistake in a number that hangs on it."""


def suggest(
    lexicons: Sequence[Lexicon], known: Collection[int], count: int, pool: Iterable[int] | None
) -> list[Suggestion]:
    survey = _Survey(lexicons, max(known))
    numbers = _default_pool(lexicons[0], max(known)) if pool is None else pool
    questions = {
        number: survey.questions(number)
        for number in sorted(set(numbers))
        if number not in known and 0 <= number <= MAX_NUMBER
    }
    hanging = Counter(question for asked in questions.values() for question in asked)
    worth = {question: question.risk * times for question, times in hanging.items()}
    suggestions: list[Suggestion] = []
    while questions and len(suggestions) < count:
        number = max(questions, key=lambda n: sum(map(worth.__getitem__, questions[n])))
        asked = sorted(questions.pop(number), key=worth.__getitem__, reverse=True)
        reason = asked[0].reason if asked and worth[asked[0]] else "it would check the rules"
        suggestions.append(Suggestion(number, reason))
        worth |= dict.fromkeys(asked, 0.0)
    return suggestions


def _default_pool(lexicon: Lexicon, largest: int) -> Iterator[int]:
    """The everyday numbers, a few of each greater size, and the first beyond the examples."""
    reach = max(lexicon.reach, largest + 1) if lexicon.bases else 2 * largest + 10
    yield from range(1, min(reach, _EVERYDAY))
    size = _EVERYDAY
    while size < reach:
        yield from (n for k in range(1, 10) for n in (k * size, k * size + k) if n < reach)
        size *= 10
    yield reach


class _Survey:
    """Lists the open questions that each number would settle."""

    def __init__(self, lexicons: Sequence[Lexicon], largest: int) -> None:
        self.best, *self.rivals = lexicons
        self.reach = max(self.best.reach, largest + 1)
        self.varying = {
            slot: {side for context, _ in cases for side in _sides(context)}
            for slot, cases in self.best.cases.items()
            if len({spelling for _, spelling in cases}) > 1
        }
        self.neighbours = {pair for a in self.best.analyses for pair in _neighbours(a.tokens)}

    def questions(self, number: int) -> list[_Question]:
        if number >= self.reach:
            return [_Question("it is beyond the examples, and may need a new word", None, 1.0)]
        tokens = self.best.tokens(number)
        found = [question for token in tokens for question in self._of_token(token)]
        for pair in _neighbours(tokens):
            if pair not in self.neighbours:
                found.append(_Question(_apart(*pair), pair, _NEW_NEIGHBOUR_RISK))
        found += self._of_variants(tokens)
        usual = self.best.spell(number)
        for rank, rival in enumerate(self.rivals):
            other = rival.spell(number)
            if usual and other and usual.phrase != other.phrase:
                found.append(_Question("the best grammars disagree on it", rank, _RIVAL_RISK))
        return list(dict.fromkeys(found))

    def _of_variants(self, tokens: Sequence[Token]) -> Iterator[_Question]:
        """Where a symbol has several spellings, each new neighbour may show what decides."""
        for k, (symbol, role, _, _) in enumerate(tokens):
            if (symbol, role) not in self.varying:
                continue
            context = self.best.context(tokens, k)
            for side in _sides(context):
                if side not in self.varying[symbol, role]:
                    what = symbol if symbol >= 0 else "a junction"
                    reason = f"it may show what decides the spelling of {what}"
                    yield _Question(reason, (symbol, role, side), _VARIANT_RISK)

    def _of_token(self, token: Token) -> Iterator[_Question]:
        symbol, role, owner, _ = token
        slot = symbol, role
        times = len(self.best.cases.get(slot, ()))
        if symbol < 0 and not times:
            yield _Question("no example is put together in this way", slot, 1.0)
        elif symbol not in self.best.spellings:
            yield _Question(f"no example has the word for {symbol}", symbol, 1.0)
        elif not times:
            risk = 1 - self.best.chance(token)
            yield _Question(f"no example has {symbol} in this role", slot, risk)
        elif symbol >= 0 and times == 1:
            yield _Question(f"only one example has {symbol} in this role", slot, _LONE_WORD_RISK)
        if symbol < 0 and times and not self.best.shows(token):
            risk = _TEEN_RISK if owner in self.best.teens else (1 - self.best.chance(token)) / 4
            yield _Question(f"{abs(owner)} may be irregular", owner, risk)


def _sides(context: Context) -> list[tuple[str, int, int]]:
    return [
        ("left", context.previous, context.previous_junction),
        ("right", context.following, context.following_junction),
    ]


def _neighbours(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    return list(pairwise([NOBODY, *(token[SYMBOL] for token in tokens[::2]), NOBODY]))


def _apart(left: int, right: int) -> str:
    if left == NOBODY:
        return f"no example begins with {right}"
    return (
        f"no example ends in {left}" if right == NOBODY else f"no example has {right} after {left}"
    )
