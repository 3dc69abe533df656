"""IBM Model 1 (Brown, Della Pietra, Della Pietra and Mercer 1993), in one direction.

The source words f₁ … fₗ generate the target words e₁ … eₘ. (The paper generates f from e.) Each
target word picks a source position, all equally likely, and is drawn from that word's row of the
table t. Position 0 holds the *empty word*, which generates the words that translate nothing.

    p(e₁ … eₘ | f₁ … fₗ) = Πⱼ Σᵢ t(eⱼ | fᵢ) / (l + 1)

EM learns t from sentence pairs alone, by repeating two steps:

    E step    p(aⱼ = i) = t(eⱼ | fᵢ) / Σₖ t(eⱼ | fₖ)      and add it to the count c(eⱼ, fᵢ)
    M step    t(e | f) = c(e, f) / c(f)                  where c(f) sums c(e, f) over all e

A *cell* is one choice of j and i. Arrays of cells run through i, then j, then the sentence pairs.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from smt.align.data import GLOSSARY_WEIGHT, TrainingData
from smt.align.stream.shards import Shard
from smt.align.stream.tally import NO_SUMS, Sums, Tally, summed
from smt.core.arrays import F32, F64, I32, I64, Sentences
from smt.core.hashing import EMPTY, lookup, pair_key, table_of
from smt.core.jit import inline, kernel

_NEVER_SEEN = 1e-7
"""How much less likely than usual e is, given a word that it never stood with."""


class TranslationTable(NamedTuple):
    """t(e | f), for the pairs of words that have stood in one sentence pair."""

    keys: I64
    """`pair_key(f, e)` of each entry."""
    probability: F32
    entries: I64
    """A hash table from a key to its entry."""
    totals: F32
    """c(f) of each source word, then of the empty word, and last of UNKNOWN."""
    unigram: F64
    """p(e) of each target word, and last of UNKNOWN."""

    @classmethod
    def of(cls, keys: I64, probability: F32, totals: F32, target_tokens: F32) -> Self:
        unigram = np.maximum(target_tokens, 1, dtype=np.float64) / target_tokens.sum(dtype=float)
        return cls(keys, probability, table_of(keys, np.arange(len(keys))), totals, unigram)

    @property
    def empty_word(self) -> int:
        return len(self.totals) - 2


@inline
def t(table: TranslationTable, e: int, f: int) -> float:
    """t(e | f), also for new text: a word with no row of its own prefers no e to another."""
    entry, is_empty_word = lookup(table.entries, pair_key(f, e)), f == len(table.totals) - 2
    least = 0.0 if is_empty_word else _NEVER_SEEN * table.unigram[e]
    if entry != EMPTY:
        return table.probability[entry] + least
    return table.unigram[e] if is_empty_word or table.totals[f] == 0 else least


def train(data: TrainingData, table: TranslationTable) -> Iterator[tuple[TranslationTable, float]]:
    """EM without end. Each pass gives its table, and the log-likelihood under the one before."""
    while True:
        counts, log_likelihood = Tally(data.options.budget.entries), 0.0
        for links, log_probability in data.map("IBM 1", expect, table):
            counts.add(links)
            log_likelihood += log_probability
        counts.add(count_glossary(data.glossary, table))
        table = maximise(counts.sums, data)
        yield table, log_likelihood


def uniform(data: TrainingData) -> TranslationTable:
    """Where EM starts: with no entries, and every target word equally likely."""
    table = maximise(NO_SUMS, data)
    table.unigram[:] = 1 / np.count_nonzero(data.corpus.tokens[1])
    return table


def expect(shard: Shard, table: TranslationTable) -> tuple[Sums, float]:
    """The E step: c(e, f) in some of the sentence pairs, and the log of their probability."""
    source = with_empty_word(shard.source, table)
    posterior, log_probability = posteriors(table, source, shard.target)
    return count_links(source, shard.target, posterior), log_probability


def maximise(counts: Sums, data: TrainingData) -> TranslationTable:
    """The M step."""
    source_tokens, target_tokens = data.corpus.tokens
    f, _ = counts.words()
    totals = np.bincount(f, counts.values, len(source_tokens) + 1)
    probability = counts.values / np.maximum(totals[f], 1e-300)  # the empty word may starve
    floats = (array.astype(np.float32) for array in (probability, totals, target_tokens))
    return TranslationTable.of(counts.keys, *floats)


@kernel
def posteriors(table: TranslationTable, source: Sentences, target: Sentences) -> tuple[F64, float]:
    """p(aⱼ = i) of each cell, and the log of the pairs' probability."""
    posterior, cell, log_probability = np.empty(cell_count(source, target)), 0, 0.0
    for n in range(len(source.starts) - 1):
        fs = source.ids[source.starts[n] : source.starts[n + 1]]
        es = target.ids[target.starts[n] : target.starts[n + 1]]
        for e in es:
            for i, f in enumerate(fs):
                posterior[cell + i] = t(table, e, f) / len(fs)
            log_probability += np.log(normalise(posterior, cell, cell + len(fs)))
            cell += len(fs)
    return posterior, log_probability


@kernel
def viterbi(table: TranslationTable, source: Sentences, target: Sentences) -> I32:
    """The most probable alignment: for each target word, aⱼ = argmaxᵢ t(eⱼ | fᵢ)."""
    alignment = np.zeros(len(target.ids), np.int32)
    for n in range(len(source.starts) - 1):
        fs = source.ids[source.starts[n] : source.starts[n + 1]]
        es = target.ids[target.starts[n] : target.starts[n + 1]]
        for j, e in enumerate(es):
            best = 0.0
            for i, f in enumerate(fs):
                score = t(table, e, f) * tie_breaker(i, j, len(fs) - 1, len(es))
                if score > best:
                    best, alignment[target.starts[n] + j] = score, i
    return alignment


@inline
def tie_breaker(i: int, j: int, source_length: int, target_length: int) -> float:
    """Words that always occur together are exactly as likely. Prefer the one nearest the diagonal.

    Without this the first would win, and the two directions would agree on wrong links.
    """
    distance = abs((i - 0.5) / source_length - (j + 0.5) / target_length) if i else 1.0
    return 1 - 1e-5 * distance


def with_empty_word(source: Sentences, table: TranslationTable) -> Sentences:
    ids = np.insert(source.ids, source.starts[:-1], table.empty_word)
    return Sentences(ids, source.starts + np.arange(len(source.starts)))


def count_links(source: Sentences, target: Sentences, posterior: F64) -> Sums:
    """Add up the cells by their two words. Cells with an UNKNOWN word have negative keys."""
    keys = _word_pairs(source, target)
    return summed(Sums(keys, posterior).take(np.flatnonzero(keys >= 0)))[0]


def count_glossary(glossary: Shard, table: TranslationTable) -> Sums:
    """A term counts as several sentence pairs that have no empty word."""
    return count_links(*glossary, GLOSSARY_WEIGHT * posteriors(table, *glossary)[0])


@kernel
def _word_pairs(source: Sentences, target: Sentences) -> I64:
    keys, cell = np.empty(cell_count(source, target), np.int64), 0
    for n in range(len(source.starts) - 1):
        for e in target.ids[target.starts[n] : target.starts[n + 1]]:
            for f in source.ids[source.starts[n] : source.starts[n + 1]]:
                keys[cell] = pair_key(f, e)
                cell += 1
    return keys


@inline
def normalise(values: F64, start: int, stop: int) -> float:
    """Divide those values by their sum, and give it."""
    total = 0.0
    for at in range(start, stop):
        total += values[at]
    for at in range(start, stop):
        values[at] /= total
    return total


@inline
def cell_count(source: Sentences, target: Sentences) -> int:
    cells = 0
    for n in range(len(source.starts) - 1):
        cells += (source.starts[n + 1] - source.starts[n]) * (
            target.starts[n + 1] - target.starts[n]
        )
    return cells
