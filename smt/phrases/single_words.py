"""Translations of single words that extraction alone would miss."""

import numpy as np

from smt.core.arrays import F32, I32, I64, Sentences, rank_in_group
from smt.core.numbering import Numbering, pair_keys
from smt.phrases.bitext import UNLINKED, Bitext
from smt.phrases.count import PhrasePairs
from smt.phrases.extract import ORIENTATIONS
from smt.phrases.lexical import LexicalTable

_DELETABLE_SHARE, _DELETABLE_COUNTS = 0.5, (1.0, 3.0)
_COMMON_SHARE = 0.001
_LEXICON_ENTRIES = 4
_LIKELY_ENTRY = 0.3
_INSERTABLE_WORDS = 8


def _pairs(source: I32, target: I32, links: list[int], count: F32 | None = None) -> PhrasePairs:
    """One source word and a row of `target` for each pair, all linked alike."""
    rows = np.arange(len(source) + 1)
    return PhrasePairs(
        Sentences(source.astype(np.int32), rows),
        Sentences(target.ravel().astype(np.int32), rows * len(links)),
        np.tile(np.array(links, np.int8), len(source)),
        np.zeros(len(source), np.float32) if count is None else count,
        np.zeros((len(source), 2 * ORIENTATIONS), np.float32),
    )


def lexicon_entries(lexicon: LexicalTable) -> PhrasePairs:
    """Each word's likeliest translations, even if its links never made a phrase of them."""
    best = rank_in_group(lexicon.source.word, lexicon.target.given_other) < _LEXICON_ENTRIES
    return _pairs(lexicon.source.word[best], lexicon.target.word[best], [0])


def deletions(lexicon: LexicalTable, bitext: Bitext) -> PhrasePairs:
    """Nothing, as the translation of words that mostly have no link."""
    side = lexicon.source
    common = side.frequency.sum() * _COMMON_SHARE
    least = np.clip(common, *_DELETABLE_COUNTS)
    is_deletable = (side.unlinked > _DELETABLE_SHARE * side.frequency) & (side.unlinked > least)
    if common < 1:  # a word that occurs once may yet be a common one
        is_deletable |= _times_left_over(bitext, len(is_deletable)) == np.maximum(side.frequency, 1)
    words = np.flatnonzero(is_deletable).astype(np.int32)
    return _pairs(words, np.empty(0, np.int32), [], side.unlinked[words])


def _times_left_over(bitext: Bitext, words: int) -> I64:
    """How often each source word has no link in a pair whose target is wholly accounted for.

    A link accounts for nothing if its source word has other uses, and none of them has that link.
    """
    source, target, partner = bitext.source, bitext.target, bitext.target_partner
    word, is_linked = source.ids[partner], partner != UNLINKED
    link, _ = Numbering().add(pair_keys(word, target.ids))
    is_credible = (np.bincount(link, is_linked)[link] > 1) | (np.bincount(source.ids)[word] == 1)
    is_accounted_for = target.totals(~(is_linked & is_credible)) == 0
    is_left_over = is_accounted_for.repeat(source.lengths) & (np.diff(bitext.link_starts) == 0)
    return np.bincount(source.ids[is_left_over], minlength=words)


def insertions(lexicon: LexicalTable, bitext: Bitext) -> PhrasePairs:
    """A word that mostly has no source, before translations that it has been seen before."""
    side, text = lexicon.target, bitext.target.ids
    sourceless = np.where(2 * side.unlinked > side.frequency, side.unlinked, 0)
    commonest = np.argsort(-sourceless, kind="stable")[:_INSERTABLE_WORDS]
    insertable = commonest[sourceless[commonest] > 0]
    at = np.flatnonzero(np.isin(text[:-1], insertable))
    seen = Numbering()
    seen.add(pair_keys(text[at], text[at + 1]))

    likely = np.flatnonzero(side.given_other > _LIKELY_ENTRY)
    entry, inserted = np.repeat(likely, len(insertable)), np.tile(insertable, len(likely))
    fits = seen.find(pair_keys(inserted, side.word[entry])) >= 0
    target = np.column_stack([inserted[fits], side.word[entry[fits]]])
    return _pairs(lexicon.source.word[entry[fits]], target, [UNLINKED, 0])
