"""Reasons to doubt a phrase that the rules give with confidence.

Regular examples say little about the places where languages are most often irregular.
"""

from collections.abc import Sequence

from smt.numerals.analysis import Token
from smt.numerals.arithmetic import FREE, OWNER
from smt.numerals.context import is_untried
from smt.numerals.lexicon import Lexicon

_FINGERS_AND_TOES, _ROUND_AND_WORN_BELOW = 20, 1000


def caution(lexicon: Lexicon, tokens: Sequence[Token]) -> str | None:
    """What the examples leave open in a number that the lexicon can spell, if anything."""
    for junction in tokens[1::2]:
        number = abs(junction[OWNER])
        if number not in lexicon.compounds and _is_worn(lexicon, number):
            return f"no example has {number}, which may be irregular"
    for k, token in enumerate(tokens):
        symbol, role, owner, _ = token
        never_free = symbol >= 0 and role == FREE and (symbol, role) not in lexicon.cases
        if never_free or (len(tokens) == 1 and len(lexicon.spellings[symbol]) > 1):
            return f"no example has the word for {symbol} by itself"
        choice = lexicon.choice_at(tokens, k)
        varies = not isinstance(choice, str) and not lexicon.shows(token)
        if varies and is_untried(choice, lexicon.context(tokens, k)):
            return f"a part of {abs(owner)} varies, and no example has it in just this place"
    return None


def _is_worn(lexicon: Lexicon, number: int) -> bool:
    """Teens, bases and small round numbers are said so often that they keep forms of their own."""
    on_fingers_and_toes = number < _FINGERS_AND_TOES and lexicon.bases[0] % 5 == 0
    if on_fingers_and_toes or number in lexicon.teens or number in lexicon.bases:
        return True
    return number < _ROUND_AND_WORN_BELOW and any(
        number % base == 0 and number < base * lexicon.bases[0] for base in lexicon.bases
    )
