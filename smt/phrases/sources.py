"""A name or other content word needs a source, so no phrase pair may invent one.

A free translation names the person where its original says "he", and extraction sweeps such words
into the phrases beside them. A source word *brings* a target word if the two are usual partners,
or if that word is in many of its translations, and in far more than of other words'. Links alone
would not do: they are mostly one to one, and leave out the `officer` of `Polizist`.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, F64, I32, I64, Bools, Sentences, spread
from smt.core.hashing import EMPTY, lookup, pair_key
from smt.core.jit import kernel
from smt.core.numbering import Numbering, pair_keys
from smt.phrases.bitext import UNLINKED, Bitext
from smt.phrases.count import PhrasePairs
from smt.phrases.lexical import LexicalTable

_OFTEN, _MOSTLY, _LIFT = 0.3, 0.5, 4
_USUAL_TRANSLATION, _MAIN_SOURCE = 0.15, 0.4
_COMMON, _SELDOM_UNLINKED, _SURE_COUNT = 0.003, 0.1, 20


class Names(NamedTuple):
    """The words of each side that may be names, by how they are written."""

    source: Bools
    target: Bools


def invents(
    pairs: PhrasePairs, bitext: Bitext, lexical: LexicalTable, names: Names, may_be_content: Bools
) -> Bools:
    """Whether each pair has a content word that none of its source words brings.

    A link inside the pair is source enough, except for a name.
    """
    is_name, is_content = (kind & may_be_content for kind in _names_and_content(lexical, names))
    source, target = pairs.source, pairs.target
    at = np.flatnonzero(is_name[target.ids] | is_content[target.ids] & (pairs.links == UNLINKED))
    pair = np.searchsorted(target.starts, at, "right") - 1
    sizes = source.lengths[pair]
    f, e = source.ids[spread(source.starts[pair], sizes)], target.ids[at].repeat(sizes)
    brings = _brings(f, e, bitext, lexical, is_name)
    has_source = np.bincount(np.arange(len(at)).repeat(sizes), brings, len(at)) > 0
    return np.bincount(pair[~has_source], minlength=source.size) > 0


def _names_and_content(lexical: LexicalTable, names: Names) -> tuple[Bools, Bools]:
    """A name comes from names. Other content words have a main source, or seldom lack one."""
    f, e, target = lexical.source.word, lexical.target.word, lexical.target
    share, words = _shares_of_links(lexical), len(target.frequency)
    is_name = names.target & (np.bincount(e, share * names.source[f], words) > _MOSTLY)
    has_main = np.bincount(e, (share > _MAIN_SOURCE) & (target.given_other > _OFTEN), words) > 0
    is_rare = target.frequency < _COMMON * target.frequency.sum()
    is_linked = (
        target.unlinked + _SELDOM_UNLINKED * _SURE_COUNT < _SELDOM_UNLINKED * target.frequency
    )
    return is_name, is_name | has_main & is_rare | is_linked


def _shares_of_links(lexical: LexicalTable) -> F64:
    """For each word pair, its share of the target word's links."""
    given, e = lexical.source.given_other, lexical.target.word
    return given / np.bincount(e, given)[e]


def _brings(f: I32, e: I32, bitext: Bitext, lexical: LexicalTable, is_name: Bools) -> Bools:
    asked = Numbering()
    number, firsts = asked.add(pair_keys(f, e))
    f, e, together = f[firsts], e[firsts], np.zeros(len(firsts), np.float32)
    is_asked = np.bincount(e, minlength=len(is_name)) > 0
    _count_together(bitext.source, bitext.target, is_asked, asked.table, together)
    rate, anywhere = together / lexical.source.frequency[f], lexical.target.frequency[e]
    is_telling = ~is_name[e] & (rate > _OFTEN) & (rate > _LIFT * anywhere / bitext.target.size)
    brings = is_telling | (rate > _MOSTLY)

    linked = asked.find(pair_keys(lexical.source.word, lexical.target.word))
    is_usual = lexical.target.given_other > _USUAL_TRANSLATION
    brings[linked[(linked != EMPTY) & (is_usual | (_shares_of_links(lexical) > _MAIN_SOURCE))]] = (
        True
    )
    return brings[number]


@kernel
def _count_together(
    source: Sentences, target: Sentences, is_asked: Bools, numbers: I64, counts: F32
) -> None:
    """For some pairs of words, how many of f's tokens have e in their translation."""
    last_seen = np.full(len(is_asked), -1, np.int64)
    for n in range(len(source.starts) - 1):
        for j in range(target.starts[n], target.starts[n + 1]):
            e = target.ids[j]
            if is_asked[e] and last_seen[e] != n:
                last_seen[e] = n
                for i in range(source.starts[n], source.starts[n + 1]):
                    number = lookup(numbers, pair_key(source.ids[i], e))
                    if number != EMPTY:
                        counts[number] += 1
