"""Spelling a word in a role that no example shows, after the words that do show it.

If `ma` as a multiplier is `maria` when it stands free, then `ki` gives `kiria`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from smt.numerals.grammar.parse import Parse
from smt.numerals.grammar.tree import FREE, TIMES, junction_above, operation_of
from smt.numerals.letters import fold
from smt.text.similarity import common_prefix

# With no model to go by, a word is more likely to stay as it is between roles that are alike.
COUNTING, HEADING, MULTIPLIED = range(3)
_UNCHANGED = ((0.6, 0.5, 0.35), (0.5, 0.6, 0.45), (0.35, 0.45, 0.6))
_UNCHANGED_IF_EQUALLY_BOUND = 0.09
_SAME_LENGTH_DROPPED = 0.75
_GRAPHEME = re.compile(".[\u0300-\u036f]*")

_Graphemes = tuple[str, ...]


class Habit(NamedTuple):
    """What the words in one role usually do."""

    work: int = COUNTING
    is_bound: bool = False
    """They run straight on into the next word."""


class Paradigms(NamedTuple):
    forms: Mapping[int, Mapping[int, str]]
    """Each symbol's usual spelling in each of its roles."""
    habits: Mapping[int, Habit]

    def infer(self, symbol: int, role: int) -> tuple[str, float]:
        """The likeliest spelling, and its share of the evidence."""
        guesses = [self._guess(symbol, source, role) for source in self.forms[symbol]]
        spellings = [form for form, _, _ in guesses]
        form, share, models = max(guesses, key=lambda guess: (guess[1], spellings.count(guess[0])))
        if not models and FREE not in self.forms[symbol]:
            share /= len(set(spellings))  # known only in forms that differ, it will differ again
        return form, share

    def _guess(self, symbol: int, source: int, role: int) -> tuple[str, float, int]:
        known = self.forms[symbol][source]
        models = self._models(source, role, self.forms[symbol].get(FREE, known) == known)
        votes: defaultdict[str, float] = defaultdict(float)
        old, new = self.habits.get(source, Habit()), self.habits.get(role, Habit())
        votes[known] = _UNCHANGED[old.work][new.work]
        votes[known] += _UNCHANGED_IF_EQUALLY_BOUND * (old.is_bound == new.is_bound)
        for before, after in models:
            for form, weight in _after_the_model(known, before, after).items():
                votes[form] += weight
        form = max(votes, key=votes.__getitem__)
        return form, min(1.0, votes[form] / (len(models) + 1)), len(models)

    def _models(self, source: int, role: int, like_free: bool) -> list[tuple[str, str]]:
        """Other words before and after the change. A free form stands in for a missing source."""
        counts = like_free and self.habits.get(source, Habit()).work == COUNTING and role != FREE
        pairs = (
            (forms.get(source, forms.get(FREE) if counts else None), forms[role])
            for symbol, forms in self.forms.items()
            if symbol >= 0 and role in forms
        )
        return [(before, after) for before, after in pairs if before is not None]


def habits(parses: Iterable[Parse]) -> dict[int, Habit]:
    seen: defaultdict[int, Counter[Habit]] = defaultdict(Counter)
    for _, nodes, pieces, _ in parses:
        for k in range(0, len(nodes), 2):
            value, role, owner, _ = nodes[k]
            if role == FREE:
                work = COUNTING
            elif operation_of(junction_above(role)) == TIMES:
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
    letters = [tuple(_GRAPHEME.findall(text)) for text in (word, before, after)]
    mirrored = _changed_at_end(*(text[::-1] for text in letters))
    forms = {form[::-1]: weight for form, weight in mirrored.items()} | _changed_at_end(*letters)
    return {"".join(form): weight for form, weight in forms.items()}


def _changed_at_end(
    word: _Graphemes, before: _Graphemes, after: _Graphemes
) -> dict[_Graphemes, float]:
    stem = common_prefix(before, after)
    dropped, added = before[stem:], after[stem:]
    kept = len(word) - len(dropped)
    if stem == 0 or kept < 1:
        return {}
    if word[kept:] == dropped:
        return {word[:kept] + added: 1.0}
    return {} if added else {word[:kept]: _SAME_LENGTH_DROPPED}
