"""How alike two words are spelled, also across scripts.

Likeness is the longest common subsequence as a share of the longer word. A target letter matches
itself, and the source letter that it most often faces at the start of linked words.
"""

import numpy as np

from smt.align.forms import Letters
from smt.align.stream.tally import Sums, summed
from smt.core.arrays import F64, I64
from smt.core.jit import kernel
from smt.text.similarity import common_subsequence

_LINKED = 0.3
_FACING_LETTERS = 4
_MOST_EXAMPLES = 10_000
_DEVIATIONS = 5
_SHORTEST = 4
_LETTER_CODES = 1 << 16


def likeness(source: Letters, target: Letters, f: I64, e: I64, links: F64) -> F64:
    """From 0 to 1, for each pair of words `f` and `e` with that many links."""
    linked = np.flatnonzero(links > _LINKED)
    linked = linked[:: 1 + len(linked) // _MOST_EXAMPLES]
    twins = _twins(source[f[linked], :_FACING_LETTERS], target[e[linked], :_FACING_LETTERS])
    lengths = np.count_nonzero(source, axis=1), np.count_nonzero(target, axis=1)
    shares = np.zeros(len(f))
    _common_shares(source, target, *lengths, twins, f, e, shares)
    return shares


def _twins(source: Letters, target: Letters) -> I64:
    """For each target letter, the source letter that it faces far more often than by chance."""
    both = (source > 0) & (target > 0)
    a, b = source[both].astype(np.int64), target[both].astype(np.int64)
    faced = summed(Sums(a * _LETTER_CODES + b, np.ones(len(a))))[0]
    count, (letter, other) = faced.values, np.divmod(faced.keys, _LETTER_CODES)
    chance = np.bincount(a)[letter] * np.bincount(b)[other] / max(len(a), 1)
    surprise = (count - chance) / np.sqrt(chance + 1)
    order = np.argsort(-surprise, kind="stable")
    order = order[((surprise > _DEVIATIONS) & (count > 2 * chance))[order]]
    others, best = np.unique(other[order], return_index=True)
    twins = np.zeros(_LETTER_CODES, np.int64)
    twins[others] = letter[order[best]]
    return twins


@kernel
def _common_shares(
    source: Letters,
    target: Letters,
    source_lengths: I64,
    target_lengths: I64,
    twins: I64,
    f: I64,
    e: I64,
    shares: F64,
) -> None:
    for n in range(len(f)):
        a, b = source_lengths[f[n]], target_lengths[e[n]]
        longer = max(a, b, _SHORTEST)
        if 2 * min(a, b) <= longer:
            continue
        shared = common_subsequence(source[f[n], :a], target[e[n], :b], twins)
        shares[n] = shared / longer
