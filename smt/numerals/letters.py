"""Phrases as letters, and the bits it takes to say how one spelling differs from another.

Accents and tones are letters of their own, and cheap to change, so `tàt` is close to `tāt`.
"""

import unicodedata

import numpy as np

from smt.core.arrays import F64, I32
from smt.core.jit import inline, step

MAX_LETTERS = 300
SPACE = ord(" ")

_GAP_BITS = 3.0
_DELETE_BITS = 1.0
_MARK_BITS = 2.0
_NEVER = 1e9
_ALIKE = str.maketrans("-‐‑’ʼ", "   ''")


def surface(phrase: str) -> str:
    """The phrase as it was written, but with one spacing and one encoding of accents."""
    return unicodedata.normalize("NFD", " ".join(phrase.split()))


def fold(written: str) -> str:
    """A `surface` form with case and hyphens levelled. Each letter keeps its place."""
    return written.lower().translate(_ALIKE).replace("ς", "σ")


def composed(written: str) -> str:
    return unicodedata.normalize("NFC", written)


def without_marks(written: str) -> str:
    return "".join(letter for letter in written if not unicodedata.combining(letter))


def code_points(text: str) -> I32:
    return np.frombuffer(bytearray(text.encode("utf-32-le", "surrogatepass")), np.int32)


@inline
def is_mark(letter: int) -> bool:
    return 0x300 <= letter < 0x370


@step
def edit_bits(old: I32, new: I32, letter_bits: F64, rows: F64) -> None:
    """Set `rows[0, j]` to the bits that turn `old` into `new[:j]`. `rows[1]` is scratch.

    Each run of changes pays once for its place, and then for the letters it adds or drops.
    """
    best, in_gap = rows[0], rows[1]
    for i in range(len(old) + 1):
        drop = _MARK_BITS if i and is_mark(old[i - 1]) else _DELETE_BITS
        diagonal = _NEVER
        for j in range(len(new) + 1):
            kept, gap = (0.0 if i + j == 0 else _NEVER), _NEVER
            if i:
                gap = min(in_gap[j], best[j] + _GAP_BITS) + drop
                if is_mark(old[i - 1]):
                    kept = best[j] + drop
                if j and old[i - 1] == new[j - 1]:
                    kept = min(kept, diagonal)
                diagonal = best[j]
            if j:
                gap = min(gap, min(in_gap[j - 1], best[j - 1] + _GAP_BITS) + letter_bits[j - 1])
                if is_mark(new[j - 1]):
                    kept = min(kept, best[j - 1] + _MARK_BITS)
            best[j], in_gap[j] = min(kept, gap), gap
