"""Spelling a word in a role that no example shows, after the words that do show it.

If `ma` as a multiplier is `maria` when it stands free, then `ki` gives `kiria`.
"""

from collections import Counter
from collections.abc import Mapping
from os.path import commonprefix

Paradigms = Mapping[int, Mapping[int, str]]
"""Each word's usual spelling in each of its roles."""

_UNCHANGED_VOTE = 0.7


def infer(paradigms: Paradigms, symbol: int, role: int) -> tuple[str, float]:
    """The likeliest spelling, and the share of the evidence that is for it."""
    guesses: list[tuple[float, str]] = []
    for known_role, known in paradigms[symbol].items():
        models = [
            (forms[known_role], forms[role])
            for forms in paradigms.values()
            if known_role in forms and role in forms
        ]
        votes: Counter[str] = Counter()
        for before, after in models:
            for form, weight in _after_the_model(known, before, after).items():
                votes[form] += weight  # type: ignore[assignment]
        votes[known] += _UNCHANGED_VOTE  # type: ignore[assignment]
        form, support = votes.most_common(1)[0]
        guesses.append((support / (len(models) + 1), form))
    # Sources that agree lend each other a little, which settles ties.
    share, form = max(
        guesses, key=lambda guess: sum(s**4 for s, f in guesses if f == guess[1]) + guess[0] * 1e-6
    )
    return form, share


def _after_the_model(word: str, before: str, after: str) -> dict[str, float]:
    """What `word` would become, changed at one end as `before` is changed to `after`."""
    if before == after:
        return {word: 1.0}
    forms = _changed_at_end(word, before, after)
    mirrored = _changed_at_end(word[::-1], before[::-1], after[::-1])
    return {form[::-1]: weight for form, weight in mirrored.items()} | forms


def _changed_at_end(word: str, before: str, after: str) -> dict[str, float]:
    stem = len(commonprefix([before, after]))  # noqa: RUF071 (letters, not a path)
    dropped, added = before[stem:], after[stem:]
    kept = len(word) - len(dropped)
    if stem == 0 or kept < 1:
        return {}
    if word.endswith(dropped):
        return {word[:kept] + added: 1.0}
    return {} if added else {word[:kept]: 0.6}  # stems are often cut to a length
