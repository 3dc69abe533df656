"""Which numbers to ask a speaker for next.

Each number would settle some open questions: an unknown word, a word in a new role, a point on
which the best grammars differ. A question is worth the share of all numbers that hang on it, and
numbers are chosen greedily, so that no two are asked for the same reason.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from smt.numerals.arithmetic import MAX_NUMBER
from smt.numerals.lexicon import Lexicon

_EVERYDAY = 1000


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
    numbers = _default_pool(lexicons[0], max(known)) if pool is None else pool
    questions = {
        number: list(dict.fromkeys(_questions(lexicons, number, max(known))))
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


def _questions(lexicons: Sequence[Lexicon], number: int, largest: int) -> Iterator[_Question]:
    best, *rivals = lexicons
    if number >= max(best.reach, largest + 1):
        yield _Question("it is beyond the examples, and may need a new word", None, 1.0)
        return
    tokens = best.tokens(number)
    for token in tokens:
        symbol, role, owner, _ = token
        if symbol not in best.spellings:
            what = f"the word for {symbol}" if symbol >= 0 else "a number put together like it"
            yield _Question(f"no example has {what}", symbol, 1.0)
        elif (symbol, role) not in best.cases:
            risk = 1 - best.choice((symbol, role))[1]
            yield _Question(f"no example has {symbol} in this role", (symbol, role), risk)
        elif symbol < 0 and not best.shows(token):
            # The smaller a number, the likelier it is to be irregular.
            risk = min(1.0, 1 - best.regularity((symbol, role)) + 40 / owner**2)
            yield _Question(f"{abs(owner)} may be irregular", owner, risk)
    usual = best.spell(number)
    for rank, rival in enumerate(rivals):
        other = rival.spell(number)
        if usual and other and usual.phrase != other.phrase:
            yield _Question("the best grammars disagree on it", rank, 0.5)
