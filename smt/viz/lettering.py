"""How wide a word is and which way it runs, without opening a font.

An SVG file is set in its reader's fonts, so its widths are estimates that err on the wide side.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby

Measure = Callable[[str], float]
"""The width of a text, in ems."""

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_CONTROL_PICTURES = 0x2400

_NARROW, _SLIM = "iljI.,:;'’‘!| ", 'ftrJ-()[]/"“”'
_BROAD = "mwMW@%&—…æœÆŒжшщюыфмЖШЩЮЫФМ" + "سشصض"
# The usual letter of a script, by the first word of its Unicode names.
_LETTER_EMS = {
    **dict.fromkeys(["LATIN", "GREEK", "CYRILLIC", "HEBREW", "DIGIT", "THAI"], 0.62),
    **dict.fromkeys(["ARABIC", "ARMENIAN", "DEVANAGARI", "GUJARATI", "GURMUKHI", "LAO"], 0.68),
    **dict.fromkeys(["MALAYALAM", "TAMIL", "MYANMAR", "JAVANESE", "BALINESE"], 1.1),
}
_OTHER_EMS = 0.85


def printable(text: str) -> str:
    """The text with a visible stand-in for each character that XML or a font cannot hold."""

    def stand_in(match: re.Match[str]) -> str:
        return chr(_CONTROL_PICTURES + ord(match[0])) if match[0] < " " else "\ufffd"

    return _UNPRINTABLE.sub(stand_in, text)


@lru_cache(maxsize=1 << 16)
def estimate_width(text: str) -> float:
    return sum(map(_character_width, text))


@lru_cache(maxsize=1 << 14)
def _character_width(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.3 if category == "So" else 1
    base = unicodedata.normalize("NFD", character)[0]
    for letters, ems in ((_NARROW, 0.3), (_SLIM, 0.42), (_BROAD, 0.95)):
        if base in letters:
            return ems
    ems = _LETTER_EMS.get(unicodedata.name(base, "").partition(" ")[0], _OTHER_EMS)
    return ems * {"Lu": 1.2, "Mc": 0.75}.get(category, 1)


@lru_cache(maxsize=1 << 16)
def _direction(word: str) -> int:
    """1 if the word runs left to right, -1 if right to left, 0 if its neighbours decide."""
    for character in word:
        if (kind := unicodedata.bidirectional(character)) in ("L", "R", "AL"):
            return 1 if kind == "L" else -1
    return 0


def runs_right_to_left(words: Sequence[str]) -> bool:
    return sum(map(_direction, words)) < 0


def word_runs_right_to_left(word: str, sentence_does: bool) -> bool:
    return _direction(word) < 0 or (sentence_does and _direction(word) == 0)


def backward_words(words: Sequence[str]) -> list[int]:
    """The indices of the words that run right to left in this sentence."""
    backwards = runs_right_to_left(words)
    return [n for n, word in enumerate(words) if word_runs_right_to_left(word, backwards)]


def visual_order(words: Sequence[str]) -> list[int]:
    """The words' indices from left to right. A quotation in another script keeps its own way."""
    backwards, order = runs_right_to_left(words), []
    for run_backwards, run in groupby(range(len(words)), set(backward_words(words)).__contains__):
        order += list(run)[:: 1 if run_backwards == backwards else -1]
    return order[::-1] if backwards else order
