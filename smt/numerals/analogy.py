"""Spelling a word in a role that no example shows, after the words that do show it.

If `ma` as a multiplier is `maria` when it stands free, then `ki` gives `kiria`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from os.path import commonprefix
from typing import NamedTuple

from smt.numerals.analysis import Analysis
from smt.numerals.arithmetic import FREE, TIMES, operation_of
from smt.numerals.letters import fold

# With no model to go by, a word is more likely to stay as it is between roles that are alike.
COUNTING, HEADING, MULTIPLIED = range(3)
_UNCHANGED = ((0.6, 0.5, 0.35), (0.5, 0.6, 0.45), (0.35, 0.45, 0.6))
_UNCHANGED_IF_EQUALLY_BOUND = 0.09
_CUT_TO_LENGTH = 0.6


class Habit(NamedTuple):
    """What the words in one role usually do."""

    work: int = COUNTING
    is_bound: bool = False
    """They run straight on into the next word."""


class Paradigms(NamedTuple):
    forms: Mapping[int, Mapping[int, str]]
    """Each symbol's usual spelling in each of its roles."""
    roles: Mapping[int, Habit]

    def infer(self, symbol: int, role: int) -> tuple[str, float]:
        """The likeliest spelling, and the share of the evidence that is for it."""
        guesses = [self._guess(known, source, role) for source, known in self.forms[symbol].items()]
        spellings = [form for form, _, _ in guesses]
        form, share, models = max(guesses, key=lambda guess: (guess[1], spellings.count(guess[0])))
        # A word that changes from role to role, as no other does, will change again.
        return form, share if models else share / len(set(spellings))

    def _guess(self, known: str, source: int, role: int) -> tuple[str, float, int]:
        models = self._models(source, role) or self._models(FREE, role)
        votes: defaultdict[str, float] = defaultdict(float)
        old, new = self.roles.get(source, Habit()), self.roles.get(role, Habit())
        votes[known] = _UNCHANGED[old.work][new.work]
        votes[known] += _UNCHANGED_IF_EQUALLY_BOUND * (old.is_bound == new.is_bound)
        for before, after in models:
            for form, weight in _after_the_model(known, before, after).items():
                votes[form] += weight
        form = max(votes, key=votes.__getitem__)
        return form, min(1.0, votes[form] / (len(models) + 1)), len(models)

    def _models(self, source: int, role: int) -> list[tuple[str, str]]:
        words = (forms for symbol, forms in self.forms.items() if symbol >= 0)
        return [
            (forms[source], forms[role]) for forms in words if source in forms and role in forms
        ]


def habits(analyses: Iterable[Analysis]) -> dict[int, Habit]:
    seen: defaultdict[int, Counter[Habit]] = defaultdict(Counter)
    for _, tokens, pieces, _ in analyses:
        for k in range(0, len(tokens), 2):
            value, role, owner, _ = tokens[k]
            if role == FREE:
                work = COUNTING
            elif operation_of(-(-role // 2)) == TIMES:
                work = MULTIPLIED if value * value >= owner else COUNTING
            else:
                work = HEADING if 2 * value > abs(owner) else COUNTING
            runs_on = fold("".join(pieces[k + 1 : k + 3]))[:1].strip()
            seen[role][Habit(work, bool(runs_on))] += 1
    return {role: counts.most_common(1)[0][0] for role, counts in seen.items()}


def _after_the_model(word: str, before: str, after: str) -> dict[str, float]:
    """What `word` would become, changed at one end as `before` is changed to `after`."""
    if before == after:
        return {word: 1.0}
    mirrored = _changed_at_end(word[::-1], before[::-1], after[::-1])
    forms = {form[::-1]: weight for form, weight in mirrored.items()}
    return forms | _changed_at_end(word, before, after)


def _changed_at_end(word: str, before: str, after: str) -> dict[str, float]:
    stem = len(commonprefix([before, after]))  # noqa: RUF071 (letters, not a path)
    dropped, added = before[stem:], after[stem:]
    if stem == 0:
        return {}
    if len(word) > len(dropped) and word.endswith(dropped):
        return {word.removesuffix(dropped) + added: 1.0}
    if added or len(word) <= stem:
        return {}
    return {word[:stem]: _CUT_TO_LENGTH}
