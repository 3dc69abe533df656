"""Spelling a word in a role that no example shows, after the words that do show it.

If `ma` as a multiplier is `maria` when it stands free, then `ki` gives `kiria`.
"""

from collections import defaultdict
from collections.abc import Mapping, Set
from os.path import commonprefix
from typing import NamedTuple

from smt.numerals.arithmetic import FREE

# With no model to go by, a word is more likely to stay as it is between roles that are alike.
_UNCHANGED_IF_ALIKE, _UNCHANGED_OTHERWISE = 0.75, 0.55
_CUT_TO_LENGTH = 0.6


class Paradigms(NamedTuple):
    forms: Mapping[int, Mapping[int, str]]
    """Each symbol's usual spelling in each of its roles."""
    bound_roles: Set[int]
    """The roles in which a word runs straight on into the next."""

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
        alike = (source in self.bound_roles) == (role in self.bound_roles)
        votes[known] = _UNCHANGED_IF_ALIKE if alike else _UNCHANGED_OTHERWISE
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
