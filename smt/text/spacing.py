"""What a language puts between two tokens, learned for each pair of *kinds* of token.

A punctuation mark or clitic is a kind of its own. All other tokens are words, numbers, or letters
of a script that has no spaces.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

import regex

from smt.text.characters import UNSPACED_SCRIPT, has_digit, is_punctuation
from smt.text.codes import is_markup

WORD, NUMBER, UNSPACED = "word", "number", "unspaced"
STRAIGHT_QUOTES = ('"', "'")
QUOTES = (*STRAIGHT_QUOTES, "‘")
"""Folding straightens the mark that closes `‘`."""
CLOSING = "closing"
"""Goes before a straight quote mark to name the kind of every second one."""

_UNSPACED = regex.compile(UNSPACED_SCRIPT)
_MIN_COUNT = 2


def kind_of(word: str, clitics: frozenset[str]) -> str:
    if word in clitics or is_punctuation(word):
        return word
    if has_digit(word[0]) and has_digit(word[-1]):
        return NUMBER
    return UNSPACED if _UNSPACED.match(word, concurrent=False) else WORD


def is_mark(word: str) -> bool:
    """Punctuation and markup, which a sentence's first capital passes over."""
    return is_punctuation(word) or is_markup(word)


def quote_kind(mark: str, open_quotes: str, is_trailing: bool) -> tuple[str, str]:
    """The kind of one of QUOTES, and those that are open after it. A trailing one opens nothing."""
    if mark not in STRAIGHT_QUOTES:
        return mark, open_quotes.replace("'", "") + "'"
    if mark in open_quotes or is_trailing:
        return CLOSING + mark, open_quotes.replace(mark, "")
    return mark, open_quotes + mark


def learn_gaps(seen: Iterable[tuple[str, str, str]]) -> dict[str, str]:
    """From (left kind, right kind, text between), the usual text for each "left right"."""
    gaps: dict[str, str] = {}
    for (left, right, gap), count in Counter(seen).most_common():
        if count >= _MIN_COUNT and len(gap) <= 1 and gap != "\t":
            gaps.setdefault(f"{left} {right}", gap)
    return gaps


def gap_between(left: str, right: str, gaps: Mapping[str, str]) -> str:
    """A pair that was not seen is joined if either kind is joined to words."""
    if left == right and left in (WORD, UNSPACED):
        return " " if left == WORD else ""
    if (gap := gaps.get(f"{left} {right}")) is not None:
        return gap
    if UNSPACED in (left, right) and not {left, right} & {WORD, NUMBER}:
        return ""
    after = " " if left in (WORD, NUMBER, UNSPACED) else gaps.get(f"{left} {WORD}", _after(left))
    before = (
        " " if right in (WORD, NUMBER, UNSPACED) else gaps.get(f"{WORD} {right}", _before(right))
    )
    return after if before == " " or not after else before


def _after(kind: str) -> str:
    if kind.startswith(CLOSING):
        return " "
    opens = unicodedata.category(kind[-1:] or " ") in ("Ps", "Pi") or kind in ("¿", "¡", "#", "$")
    return "" if opens or kind.endswith(STRAIGHT_QUOTES) or _is_joiner(kind) else " "


def _before(kind: str) -> str:
    if kind in (*STRAIGHT_QUOTES, "¿", "¡", "#", "&", "*", "§", "•", "·", "@"):
        return " "
    closes = unicodedata.category(kind[:1] or " ") in ("Pe", "Pf", "Po")
    return "" if closes or kind.startswith(CLOSING) or _is_joiner(kind) else " "


def _is_joiner(kind: str) -> bool:
    """A slash, or a full-width mark, which has its white space built in."""
    is_mark = len(kind) == 1 and unicodedata.category(kind).startswith("P")
    return kind == "/" or (is_mark and unicodedata.east_asian_width(kind) in "FW")
