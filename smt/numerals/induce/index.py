"""The examples as arrays, with all that does not depend on the grammar worked out once.

A spelling never seen before costs its letters, plus a price for where it opens and closes.
Words shun spaces, and junctions like them. Arrays of two rows are by *kind*: 0 for a word and
1 for a junction, which is the parity of a node's place.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.core.arrays import F64, I32, I64, starts_of
from smt.core.jit import inline
from smt.numerals.letters import SPACE, code_points, fold

MAX_SPAN = 28
UNSHARED, NOTHING = 0, 1
EMPTY_JUNCTION, LONE_SPACE = 0.35, 0.3

_ANY_SPACE, _ANY_LETTER = 0.02, 0.8
_OPENING = np.array([[0.25], [0.04]])
_SPACE_FACTOR = np.array([[0.2], [25.0]])
_EDGE_SPACE_FACTOR = np.array([[1e-3], [1.0]])
_ASIDE_BITS = 11.0


class PhraseIndex(NamedTuple):
    """Phrases end to end, each followed by one spare position. P positions, W substrings."""

    numbers: I64
    starts: I64
    letters: I32  # (P,) code points
    initials: I32  # (P,) the same, numbered from 0
    spans: I32  # (P, MAX_SPAN + 1) the id of each substring that occurs twice, or UNSHARED
    longest: I32  # (P,) the longest such substring from here
    letter_bits: F64  # (P,)
    spacing: F64  # (2, P) a factor on the chance of each letter
    opens: F64  # (2, P)
    closes: F64  # (2, P)
    # Charts multiply each letter by 1/√p, so that neither known nor new phrases leave float range.
    scaled_letters: F64  # (2, P)
    scales: F64  # (W,)
    aside_bits: F64
    """The cost of each example if it is set aside as a mistake."""


@inline
def spelling_id(spans: I32, begin: int, end: int) -> int:
    """Equal for equal substrings, and only for them."""
    span = spans[begin, end - begin] if end - begin <= MAX_SPAN else UNSHARED
    return span if span != UNSHARED else -(begin << 16) - (end - begin)


def index_phrases(examples: Sequence[tuple[str, int]]) -> PhraseIndex:
    """The phrases come in their `surface` form."""
    texts = [fold(phrase) for phrase, _ in examples]
    starts = starts_of([len(text) + 1 for text in texts])
    letters = code_points("".join(f"{text}\n" for text in texts))
    alphabet, initials = np.unique(letters, return_inverse=True)
    chances = _letter_chances(texts)
    letter_bits = -np.log2([chances[chr(letter)] for letter in alphabet])[initials]
    spans, span_bits = _number_substrings(initials, starts, letter_bits)
    longest = (spans[:, 1:] != UNSHARED).sum(axis=1, dtype=np.int32)
    # No cut falls before an accent, or inside a Hangul syllable.
    bound = ((letters >= 0x300) & (letters < 0x370)) | ((letters >= 0x1160) & (letters < 0x1200))
    bound[starts[:-1]] = False
    edges = np.where(letters == SPACE, _EDGE_SPACE_FACTOR, 1.0)
    spacing = np.where(letters == SPACE, _SPACE_FACTOR, 1.0)
    return PhraseIndex(
        np.array([number for _, number in examples], np.int64),
        starts,
        letters,
        initials.astype(np.int32),
        spans,
        longest,
        letter_bits,
        spacing,
        _OPENING * edges,
        np.roll(edges, 1, axis=1) * ~bound,
        np.exp2(-letter_bits / 2) * spacing,
        np.exp2(span_bits / 2),
        _aside_bits(starts, longest, letter_bits),
    )


def _letter_chances(texts: Sequence[str]) -> dict[str, float]:
    counts = Counter("".join({word for text in texts for word in text.split()}))
    total = counts.total() + len(counts)
    chances = {letter: _ANY_LETTER * (count + 1) / total for letter, count in counts.items()}
    return chances | {" ": _ANY_SPACE, "\n": 1.0}


def _number_substrings(initials: I64, starts: I64, letter_bits: F64) -> tuple[I32, F64]:
    """Give each repeated substring an id, one length after another, and the bits of each."""
    spans = np.zeros((len(initials), MAX_SPAN + 1), np.int32)
    spans[:, 0] = NOTHING
    room = np.repeat(starts[1:] - 1, np.diff(starts)) - np.arange(len(initials))
    bits_before = np.concatenate([[0.0], np.cumsum(letter_bits)])
    span_bits, count = [np.zeros(2)], 2
    for length in range(1, MAX_SPAN + 1):
        begins = np.flatnonzero((spans[:, length - 1] != UNSHARED) & (room >= length))
        keys = spans[begins, length - 1] * np.int64(len(initials)) + initials[begins + length - 1]
        _, first, kinds, times = np.unique(keys, True, True, True)
        ids = np.where(times > 1, count - 1 + np.cumsum(times > 1), UNSHARED)
        spans[begins, length] = ids[kinds]
        repeated = begins[first[times > 1]]
        span_bits.append(bits_before[repeated + length] - bits_before[repeated])
        count += len(repeated)
    return spans, np.concatenate(span_bits)


def _aside_bits(starts: I64, longest: I32, letter_bits: F64) -> F64:
    """A mistake is still made of the language's words, so it may copy from the other phrases."""
    copy_bits = math.log2(len(longest)) + 2
    to_end = [0.0] * len(longest)
    reach, spelled = longest.tolist(), letter_bits.tolist()
    for p in reversed(range(len(longest))):
        if spelled[p]:
            copied = copy_bits + to_end[p + reach[p]] if reach[p] else math.inf
            to_end[p] = min(copied, spelled[p] + to_end[p + 1])
    # A long list survives a mistake that stays in, and has more rare forms that must.
    penalty = _ASIDE_BITS + math.log2(len(starts)) + min(len(starts), 100) / 3
    return np.array([to_end[p] + penalty for p in starts[:-1]])
