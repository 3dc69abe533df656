"""Every phrase pair that the table will have, with the counts that its features are made from."""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, I64, Bools
from smt.core.hashing import phrase_keys
from smt.core.numbering import Numbering, pair_keys
from smt.core.workers import Workers
from smt.phrases import single_words
from smt.phrases.bitext import UNLINKED, Bitext
from smt.phrases.count import Marginal, PhrasePairs, count_pairs
from smt.phrases.lexical import LexicalTable
from smt.phrases.sources import Names, invents


class WordFacts(NamedTuple):
    """What phrases need to know of one language's words."""

    letters: I32
    verbatim: Bools
    """Tags, source numerals and the like are copied by the decoder, so no phrase may hold one."""
    is_placeholder: Bools
    """A phrase may hold one class token, if the other side has one that comes from it."""
    encloses: Bools
    """Both sides of a pair have equally many brackets and quotes, so none is lost or invented."""
    numbers: I64
    """Fingerprints of the digits and unit marks in each word. Both sides of a pair sum alike."""
    spelled: I64
    """That of the number which a source word spells, and which its translation may add."""
    may_be_content: Bools
    may_be_name: Bools
    """It mostly has a capital, or its script has none."""


class PhraseTotals(NamedTuple):
    """For each pair, its phrase's count on one side, and how many partners that phrase has."""

    counts: F32
    partners: F32


class PhraseStatistics(NamedTuple):
    pairs: PhrasePairs
    """In order of source phrase, and then from the commonest down."""
    source_of: I32
    """For each pair, the number of its source phrase."""
    source_totals: PhraseTotals
    target_totals: PhraseTotals
    source_words: WordFacts
    target_words: WordFacts
    lexical: LexicalTable
    bitext: Bitext


def collect_phrases(
    bitext: Bitext,
    source: WordFacts,
    target: WordFacts,
    phrase_length: int,
    pruning: float,
    workers: Workers,
) -> PhraseStatistics:
    lexical = LexicalTable.of(bitext, len(source.letters), len(target.letters))
    parts, source_counts, target_counts = count_pairs(bitext, phrase_length, pruning, workers)
    dropped = single_words.deletions(lexical, bitext)
    once = np.ones_like(dropped.joint_count)
    source_counts.append(Marginal(phrase_keys(dropped.source), dropped.joint_count, once))
    target_counts.append(Marginal(phrase_keys(dropped.target), dropped.joint_count, once))
    uncounted = single_words.lexicon_entries(lexical), single_words.insertions(lexical, bitext)
    pairs = PhrasePairs.join([*parts, dropped, *uncounted])
    del parts

    sources, targets = Numbering(), Numbering()
    source_of, _ = sources.add(phrase_keys(pairs.source))
    target_of, _ = targets.add(phrase_keys(pairs.target))
    _, rows = Numbering().add(pair_keys(source_of, target_of))  # the first copy of a pair counts
    names = Names(source.may_be_name, target.may_be_name)
    is_inventive = invents(pairs, bitext, lexical, names, target.may_be_content)
    rows = rows[(_is_faithful(pairs, source, target) & ~is_inventive)[rows]]
    rows = rows[np.lexsort((-pairs.joint_count[rows], source_of[rows]))]
    pairs, source_of, target_of = pairs.take(rows), source_of[rows], target_of[rows]
    totals = _sum(source_counts, sources, source_of), _sum(target_counts, targets, target_of)
    return PhraseStatistics(pairs, source_of, *totals, source, target, lexical, bitext)


def _is_faithful(pairs: PhrasePairs, source: WordFacts, target: WordFacts) -> Bools:
    sides = (pairs.source, source), (pairs.target, target)
    verbatim = sum(rows.totals(words.verbatim[rows.ids]) for rows, words in sides)
    enclosing = [rows.totals(words.encloses[rows.ids]) for rows, words in sides]
    had, has = (rows.totals(words.numbers[rows.ids]) for rows, words in sides)
    spelled = pairs.source.totals(source.spelled[pairs.source.ids])
    keeps_numbers = (has == had) | (has == had + spelled)
    return (
        (verbatim == 0)
        & _keeps_placeholder(pairs, source, target)
        & (enclosing[0] == enclosing[1])
        & keeps_numbers
    )


def _keeps_placeholder(pairs: PhrasePairs, source: WordFacts, target: WordFacts) -> Bools:
    had = pairs.source.totals(source.is_placeholder[pairs.source.ids])
    at = np.flatnonzero(target.is_placeholder[pairs.target.ids])
    pair = np.searchsorted(pairs.target.starts, at, "right") - 1
    origin = pairs.source.ids[pairs.source.starts[pair] + pairs.links[at]]
    is_linked = (pairs.links[at] != UNLINKED) & source.is_placeholder[origin]
    has, linked = (np.bincount(rows, minlength=len(had)) for rows in (pair, pair[is_linked]))
    keeps: Bools = (had <= 1) & (has == had) & (linked == had)
    return keeps


def _sum(marginals: list[Marginal], phrases: Numbering, wanted: I32) -> PhraseTotals:
    totals = np.zeros((2, phrases.size + 1), np.float32)  # the last place takes pruned phrases
    for keys, counts, partners in marginals:
        numbers = phrases.find(keys)
        np.add.at(totals[0], numbers, counts)
        np.add.at(totals[1], numbers, partners)
    return PhraseTotals(*totals[:, wanted])
