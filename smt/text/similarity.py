"""How alike two spellings are. Each measure answers its own question.

    common_prefix       Are they forms of one stem?
    common_subsequence  Are they cognates, which may differ anywhere?
    letters_changed     Is one a slip of the pen for the other?
    edit_bits           What does it cost to describe one, given the other?

`common_subsequence` and `edit_bits` are steps of kernels, and take arrays of letters.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np
from numpy.typing import NDArray

from smt.core.arrays import F64, I32, I64
from smt.core.jit import inline, step

_GAP_BITS = 3.0
_DELETE_BITS = 1.0
_MARK_BITS = 2.0
_NEVER = 1e9


def common_prefix(a: Sequence[str], b: Sequence[str]) -> int:
    """For how many letters the two begin alike."""
    shared, most = 0, min(len(a), len(b))
    while shared < most and a[shared] == b[shared]:
        shared += 1
    return shared


@inline
def common_subsequence(a: NDArray[np.integer], b: NDArray[np.integer], twins: I64) -> int:
    """The length of the longest one, where a letter of `b` matches itself and `twins[letter]`.

    This is the bit-parallel method of Allison and Dix (1986), so `a` may have up to 63 letters.
    """
    unmatched = -1  # each 0 bit is a matched letter of `a`
    for letter in b:
        twin, matches = twins[letter], 0
        for k in range(len(a)):
            matches |= ((a[k] == letter) | (a[k] == twin)) << k
        unmatched = (unmatched + (unmatched & matches)) | (unmatched & ~matches)
    length = 0
    for k in range(len(a)):
        length += ~unmatched >> k & 1
    return length


def letters_changed(a: str, b: str) -> int:
    """How many letters are added, dropped or replaced between the stretches that the two share."""
    changes = SequenceMatcher(None, a, b).get_opcodes()
    return sum(max(a2 - a1, b2 - b1) for tag, a1, a2, b1, b2 in changes if tag != "equal")


@inline
def _is_mark(letter: int) -> bool:
    return 0x300 <= letter < 0x370


@step
def edit_bits(old: I32, new: I32, letter_bits: F64, rows: F64) -> None:
    """Set `rows[0, j]` to the bits that turn `old` into `new[:j]`. `rows[1]` is scratch.

    An edit distance with affine gaps: each run of changes pays once for its place, and then for
    the letters it adds or drops. Accents and tones are cheap, so in NFD `tàt` is close to `tāt`.
    """
    best, in_gap = rows[0], rows[1]
    for i in range(len(old) + 1):
        drop = _MARK_BITS if i and _is_mark(old[i - 1]) else _DELETE_BITS
        diagonal = _NEVER
        for j in range(len(new) + 1):
            kept, gap = (0.0 if i + j == 0 else _NEVER), _NEVER
            if i:
                gap = min(in_gap[j], best[j] + _GAP_BITS) + drop
                if _is_mark(old[i - 1]):
                    kept = best[j] + drop
                if j and old[i - 1] == new[j - 1]:
                    kept = min(kept, diagonal)
                diagonal = best[j]
            if j:
                gap = min(gap, min(in_gap[j - 1], best[j - 1] + _GAP_BITS) + letter_bits[j - 1])
                if _is_mark(new[j - 1]):
                    kept = min(kept, best[j - 1] + _MARK_BITS)
            best[j], in_gap[j] = min(kept, gap), gap
