"""A word of the source, and the kinds of word that are carried over as they are."""

from enum import IntEnum
from typing import NamedTuple

import regex

from smt.text.characters import has_digit
from smt.text.codes import is_code
from smt.text.numbers import NUMBER

_ENCLOSING = regex.compile(r"[[\p{Ps}\p{Pe}\p{Pi}\p{Pf}\"]--['‘’‚]]|&quot;", regex.V1)


class Role(IntEnum):
    KNOWN = 0
    UNKNOWN = 1
    VERBATIM = 2
    """A number with its marks: copied, wherever it fits."""
    MARKUP = 3
    """A code that is no word: copied in its place, with the spaces that were typed."""
    TERM = 4
    """One or more tokens that the glossary translates."""
    GUESSED = 5
    """An unknown word, whose `folded` is the target word that it is taken for."""
    PLACEHOLDER = 6
    """A code that acts as a word. Phrases translate the class token in its stead."""
    BREAK = 7
    """Markup at which a sentence may end."""


CODES = Role.MARKUP, Role.PLACEHOLDER, Role.BREAK


class Word(NamedTuple):
    text: str
    folded: str
    id: int
    """UNKNOWN unless the phrase table may translate it."""
    role: Role
    is_wall: bool
    is_attached: bool
    """No space stands before it."""
    continues: bool = False
    """It is a piece of a word, and not the first."""


def holds_code(word: str) -> bool:
    """For a folded word of masked text, where `you.sg` can only be prose, such as `You.SG`."""
    return is_code(word) and not word.replace(".", "").isalnum()


def is_verbatim(word: str) -> bool:
    return holds_code(word) or (has_digit(word) and bool(NUMBER.fullmatch(word)))


def encloses(word: str) -> bool:
    return not word.isalpha() and bool(_ENCLOSING.fullmatch(word, concurrent=False))
