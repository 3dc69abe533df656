"""Which numbers each word stands for, so that no phrase drops, invents or doubles one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.core.arrays import F64, I64, Bools, Sentences
from smt.core.numbering import Numbering, pair_keys
from smt.phrases.bitext import UNLINKED, Bitext
from smt.text.characters import has_digit, has_letter
from smt.text.numbers import fingerprint, is_one_number, split_compound

_FEWEST_WORDS_WITH_DIGITS, _SHARE_WITH_DIGITS = 10, 0.05
_LINKED_SHARE = 0.75


class Numbers(NamedTuple):
    """The fingerprint of each word."""

    source: I64
    target: I64
    spelled: I64
    """For a source word such as `zwölf` or `percent`, that of the `12` or `%` that it gives."""

    @classmethod
    def of(
        cls, bitext: Bitext, source_words: Sequence[str], target_words: Sequence[str]
    ) -> "Numbers":
        sides = (source_words, bitext.source), (target_words, bitext.target)
        prints = [np.array([*map(fingerprint, words)], np.int64) for words, _ in sides]
        differs = _totals(bitext.source, prints[0]) != _totals(bitext.target, prints[1])
        for (words, text), side in zip(sides, prints, strict=True):
            side[_spelled_with_digits(words, text, side, differs)] = 0
        source, target = prints
        return cls(source, target, _spelled_numbers(bitext, source, target, target_words))


def _totals(text: Sentences, prints: I64) -> F64:
    return text.totals(prints[text.ids])


def _spelled_with_digits(
    words: Sequence[str], text: Sentences, prints: I64, differs: Bools
) -> Bools:
    """Some languages write tones or sounds as digits: words are full of them, and lose them."""
    is_mixed = np.zeros(len(words), np.bool_)
    for n in np.flatnonzero(prints).tolist():
        is_mixed[n] = has_letter(words[n]) and has_digit(words[n]) and not split_compound(words[n])
    uses = text.totals(is_mixed[text.ids])
    is_common = is_mixed.sum() >= _FEWEST_WORDS_WITH_DIGITS
    is_common &= uses.sum() > _SHARE_WITH_DIGITS * len(text.ids)
    return is_mixed & (is_common and 2 * uses[differs].sum() > uses.sum())


def _spelled_numbers(bitext: Bitext, source: I64, target: I64, target_words: Sequence[str]) -> I64:
    """A word spells a number if it gives it most times, in pairs that have no other source for it.

    A misaligned pair links rare words to anything. So digits take two pairs, or one in which the
    word's link is the only one that the rest of the corpus does not bear out.
    """
    spelled = np.zeros_like(source)
    is_number, is_mark = np.zeros((2, len(target)), np.bool_)
    for n in np.flatnonzero(target).tolist():
        is_number[n], is_mark[n] = is_one_number(target_words[n]), not has_digit(target_words[n])
    j = np.flatnonzero(bitext.target_partner != UNLINKED)
    j = j[bitext.source_partner[bitext.target_partner[j]] == j]
    f, e = bitext.source.ids[bitext.target_partner[j]], bitext.target.ids[j]
    pair = np.searchsorted(bitext.target.starts, j, "right") - 1
    had = _totals(bitext.source, source)[pair]
    surplus = _totals(bitext.target, target)[pair] - had
    is_witness = (source[f] == 0) & (is_number | is_mark)[e] & ((had == 0) | (surplus == target[e]))
    if not is_witness.any():
        return spelled

    word_pair = Numbering().add(pair_keys(f, e))[0]
    is_new = np.bincount(word_pair)[word_pair] == 1
    is_plain = np.bincount(pair, is_new)[pair] == 1
    shortest = np.minimum(bitext.source.lengths, bitext.target.lengths)[pair]
    is_plain &= np.bincount(pair)[pair] >= _LINKED_SHARE * shortest
    witnesses = np.bincount(word_pair, is_witness)[word_pair]
    is_usual = 2 * witnesses > np.bincount(bitext.source.ids)[f]
    is_taught = is_usual & ((witnesses > 1) | is_plain | is_mark[e])
    spelled[f[is_taught]] = target[e[is_taught]]
    return spelled
