"""A word of the source, and the kinds of word that are carried over as they are."""

from enum import IntEnum
from typing import NamedTuple

import regex

from smt.text.characters import has_digit
from smt.text.numbers import NUMBER
from smt.text.tokenizer import VERBATIM

_CODE = regex.compile(rf"(?!&)(?:{VERBATIM})", regex.VERBOSE | regex.V1)
_ENCLOSING = regex.compile(r"[[\p{Ps}\p{Pe}\p{Pi}\p{Pf}\"]--['‘’‚]]|&quot;", regex.V1)


class Role(IntEnum):
    KNOWN = 0
    UNKNOWN = 1
    VERBATIM = 2
    """A number with its marks, a URL or a named placeholder: copied, wherever it fits."""
    MARKUP = 3
    """A tag or unnamed placeholder: copied in its place."""
    TERM = 4
    """One or more tokens that the glossary translates."""
    GUESSED = 5
    """An unknown word, whose `folded` is the target word that it is taken for."""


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


def is_code(word: str) -> bool:
    """A URL, a tag, a placeholder or the like."""
    return not word.isalpha() and bool(
        _CODE.fullmatch(word.replace("[x", "[X").replace("x]", "X]"), concurrent=False)
    )


def is_verbatim(word: str) -> bool:
    return is_code(word) or (has_digit(word) and bool(NUMBER.fullmatch(word)))


def encloses(word: str) -> bool:
    return not word.isalpha() and bool(_ENCLOSING.fullmatch(word, concurrent=False))
