"""What a letter, a digit, a word and punctuation are, in any script.

Python's `isalpha` is no guide: it refuses the vowel signs, viramas and joiners that many scripts
spell with.

Calls that run for every line pass `concurrent=False`. Otherwise `regex` hands the GIL to another
thread for each match, which costs far more than the match.
"""

import re
import unicodedata

import regex

UNSPACED_SCRIPT = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}ー]"
DIGIT = r"[\p{N}--\p{Han}]"
"""Of any script, and fractions and superscripts too. Han numerals are words."""
INVISIBLE = "\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
"""Hints on line breaks and direction. The zero-width joiner and non-joiner are part of spelling."""

# A variation selector or a keycap is a combining mark too, but of an emoji.
_LETTER = r"[\p{L}\p{Mc}\p{Mn}--\p{Variation_Selector}]"
_ANY_LETTER = regex.compile(_LETTER, regex.V1)
_ANY_DIGIT = regex.compile(DIGIT, regex.V1)
_LETTER_OR_DIGIT = regex.compile(rf"[{_LETTER}\p{{N}}]", regex.V1)
_WORD = regex.compile(rf"['’]?{_LETTER}[\p{{L}}\p{{M}}\u200c\u200d'’]*", regex.V1)
_INVISIBLE = re.compile(f"[{INVISIBLE}]")


def is_word(text: str) -> bool:
    """Letters alone, with their combining marks, joiners and apostrophes."""
    return text.isalpha() or bool(_WORD.fullmatch(text, concurrent=False))


def has_letter(text: str) -> bool:
    return text[:1].isalpha() or bool(_ANY_LETTER.search(text, concurrent=False))


def has_digit(text: str) -> bool:
    return not text.isalpha() and bool(_ANY_DIGIT.search(text, concurrent=False))


def is_punctuation(text: str) -> bool:
    """It has neither letter nor digit, so symbols count."""
    return not (text[:1].isalnum() or _LETTER_OR_DIGIT.search(text, concurrent=False))


def composed(text: str) -> str:
    """One form for texts that look the same."""
    return text if text.isascii() else unicodedata.normalize("NFC", visible(text))


def visible(text: str) -> str:
    return text if text.isprintable() else _INVISIBLE.sub("", text)
