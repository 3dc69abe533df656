"""The features of each phrase pair.

A pair's relative frequency is smoothed towards its lexical weight (Foster, Kuhn and Johnson 2006):

    p(e | f) = (c(f, e) - D min(c(f, e), 1) + (D n(f) + A) lex(e | f)) / (c(f) + A)

where n(f) is the number of f's translations. p(f | e) is the same the other way round.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, F64, I32, I64, Bools
from smt.core.numbering import Numbering, pair_keys
from smt.core.workers import Workers
from smt.phrases import single_words
from smt.phrases.bitext import UNLINKED, Bitext
from smt.phrases.count import Marginal, Pairs, count_pairs
from smt.phrases.extract import ORIENTATIONS, phrase_keys
from smt.phrases.lexical import Lexicon
from smt.phrases.table import (
    AFTER_PREVIOUS,
    FEATURES,
    LETTERS_IN_A_WORD,
    Feature,
    PhraseTable,
    quantize,
)

_DISCOUNT, _ADDED = 0.6, 0.5
_ORIENTATION_PRIOR = 3.0
_UNSEEN_ORIENTATIONS = 50  # of each kind, so that a tiny corpus leaves word order to the n-grams

_Columns = Iterator[tuple[int, F32 | F64 | I64]]


class Words(NamedTuple):
    """What scoring needs to know of one language's words."""

    letters: I32
    verbatim: Bools
    """Tags, source numerals and the like are copied by the decoder, so no phrase may hold one."""
    encloses: Bools
    """Both sides of a pair have equally many brackets and quotes, so none is lost or invented."""
    numbers: I64
    """Fingerprints of the digits and unit marks in each word. Both sides of a pair sum alike."""
    spelled: I64
    """That of the number which a source word spells, and which its translation may add."""


class _Totals(NamedTuple):
    """For each pair, its phrase's count on one side, and how many partners that phrase has."""

    counts: F32
    partners: F32


def learn_phrases(bitext: Bitext, source: Words, target: Words, workers: Workers) -> PhraseTable:
    lexicon = Lexicon.of(bitext, len(source.letters), len(target.letters))
    pairs, source_counts, target_counts = _candidates(bitext, lexicon, workers)
    sources, targets = Numbering(), Numbering()
    source_of, _ = sources.add(phrase_keys(pairs.source))
    target_of, _ = targets.add(phrase_keys(pairs.target))
    rows = Numbering().add(pair_keys(source_of, target_of))[1]
    rows = rows[_is_faithful(pairs, source, target)[rows]]
    rows = rows[np.lexsort((-pairs.joint_count[rows], source_of[rows]))]
    pairs, source_of = pairs.take(rows), source_of[rows]
    totals = _sum(source_counts, sources, source_of), _sum(target_counts, targets, target_of[rows])
    del sources, targets, source_counts, target_counts

    features = np.zeros((len(rows), FEATURES), np.int16)
    for feature, values in chain(
        _translation_features(pairs, lexicon, *totals),
        _length_features(pairs, bitext, source, target),
        _orientation_features(pairs, source_of),
    ):
        features[:, feature] = quantize(values)
    return PhraseTable.of(pairs, source_of, features)


def _candidates(
    bitext: Bitext, lexicon: Lexicon, workers: Workers
) -> tuple[Pairs, list[Marginal], list[Marginal]]:
    """Pairs, of which the first copy counts, and the counts of their source and target phrases."""
    parts, source_counts, target_counts = count_pairs(bitext, workers)
    dropped = single_words.deletions(lexicon)
    once = np.ones_like(dropped.joint_count)
    source_counts.append(Marginal(phrase_keys(dropped.source), dropped.joint_count, once))
    target_counts.append(Marginal(phrase_keys(dropped.target), dropped.joint_count, once))
    uncounted = single_words.lexicon_entries(lexicon), single_words.insertions(lexicon, bitext)
    return Pairs.join([*parts, dropped, *uncounted]), source_counts, target_counts


def _is_faithful(pairs: Pairs, source: Words, target: Words) -> Bools:
    sides = (pairs.source, source), (pairs.target, target)
    verbatim = sum(rows.totals(words.verbatim[rows.ids]) for rows, words in sides)
    enclosing = [rows.totals(words.encloses[rows.ids]) for rows, words in sides]
    had, has = (rows.totals(words.numbers[rows.ids]) for rows, words in sides)
    spelled = pairs.source.totals(source.spelled[pairs.source.ids])
    keeps_numbers = (has == had) | (has == had + spelled)
    return (verbatim == 0) & (enclosing[0] == enclosing[1]) & keeps_numbers


def _translation_features(
    pairs: Pairs, lexicon: Lexicon, of_source: _Totals, of_target: _Totals
) -> _Columns:
    forward, backward = lexicon.log_weights(pairs.source, pairs.target)
    yield Feature.TARGET_GIVEN_SOURCE, _smooth(pairs.joint_count, of_source, forward)
    yield Feature.SOURCE_GIVEN_TARGET, _smooth(pairs.joint_count, of_target, backward)
    yield Feature.LEXICAL_TARGET, forward
    yield Feature.LEXICAL_SOURCE, backward
    yield Feature.RARE, 1 / (1 + pairs.joint_count)


def _length_features(pairs: Pairs, bitext: Bitext, source: Words, target: Words) -> _Columns:
    letters = pairs.target.totals(target.letters[pairs.target.ids]) / LETTERS_IN_A_WORD
    ratio = target.letters[bitext.target.ids].sum() / source.letters[bitext.source.ids].sum()
    expected = ratio * pairs.source.totals(source.letters[pairs.source.ids]) / LETTERS_IN_A_WORD
    yield Feature.PHRASES, np.ones_like(pairs.joint_count)
    yield Feature.WORDS, pairs.target.lengths
    yield Feature.LETTERS, letters
    yield Feature.STRETCH, (letters - expected) ** 2 / (expected + 2)
    yield Feature.INSERTED, pairs.target.totals(pairs.links == UNLINKED)
    yield Feature.DROPPED, pairs.source.totals(_unlinked_source_words(pairs))


def _orientation_features(pairs: Pairs, source_of: I32) -> _Columns:
    for first in (0, ORIENTATIONS):
        logs = _orientation_logs(pairs.orientations[:, first : first + ORIENTATIONS], source_of)
        yield from enumerate(logs.T, AFTER_PREVIOUS + first)


def _sum(marginals: list[Marginal], phrases: Numbering, wanted: I32) -> _Totals:
    totals = np.zeros((2, phrases.size + 1), np.float32)  # the last place takes pruned phrases
    for keys, counts, partners in marginals:
        numbers = phrases.find(keys)
        np.add.at(totals[0], numbers, counts)
        np.add.at(totals[1], numbers, partners)
    return _Totals(*totals[:, wanted])


def _smooth(count: F32, totals: _Totals, log_lexical: F32) -> F32:
    kept = count - _DISCOUNT * np.minimum(count, 1)
    shared = (_DISCOUNT * totals.partners + _ADDED) * np.exp(np.maximum(log_lexical, -60))
    return np.log(np.minimum((kept + shared) / (totals.counts + _ADDED), 1))


def _unlinked_source_words(pairs: Pairs) -> Bools:
    linked = np.repeat(pairs.source.starts[:-1], pairs.target.lengths) + pairs.links
    unlinked = np.ones(len(pairs.source.ids), np.bool_)
    unlinked[linked[pairs.links != UNLINKED]] = False
    return unlinked


def _orientation_logs(counts: F32, source_of: I32) -> F32:
    """log p(orientation | pair), backed off to the source phrase and then to the whole corpus."""
    overall = counts.sum(axis=0, dtype=np.float64) + _UNSEEN_ORIENTATIONS
    overall /= overall.sum()
    by_source = np.column_stack([np.bincount(source_of, column) for column in counts.T])
    by_source = (by_source + _ORIENTATION_PRIOR * overall) / (
        by_source.sum(axis=1, keepdims=True) + _ORIENTATION_PRIOR
    )
    smoothed = counts + _ORIENTATION_PRIOR * by_source.astype(np.float32)[source_of]
    return np.log(smoothed / smoothed.sum(axis=1, keepdims=True))
