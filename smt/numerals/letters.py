"""The forms of a phrase. Accents and tones are letters of their own, as in Unicode's NFD."""

import unicodedata

import numpy as np

from smt.core.arrays import I32

MAX_LETTERS = 300
SPACE = ord(" ")

_ALIKE = str.maketrans("-‐‑’ʼ", "   ''")


def surface(phrase: str) -> str:
    """The phrase as it was written, but with one spacing and one encoding of accents."""
    return unicodedata.normalize("NFD", " ".join(phrase.split()))


def fold(written: str) -> str:
    """A `surface` form with case and hyphens levelled. Each letter keeps its place."""
    return written.lower().translate(_ALIKE).replace("ς", "σ")


def to_nfc(written: str) -> str:
    return unicodedata.normalize("NFC", written)


def is_capitalized(phrase: str) -> bool:
    return phrase[:1].istitle() and not phrase.isupper()


def as_learned(phrase: str) -> str:
    """An example's `surface` form, without a capital that only begins it."""
    written = surface(phrase)
    return written[0].lower() + written[1:] if is_capitalized(written) else written


def without_marks(written: str) -> str:
    return "".join(letter for letter in written if not unicodedata.combining(letter))


def code_points(text: str) -> I32:
    return np.frombuffer(bytearray(text.encode("utf-32-le", "surrogatepass")), np.int32)
