"""IBM Model 1 (Brown, Della Pietra, Della Pietra and Mercer 1993), in one direction.

The source words f₁ … fₗ generate the target words e₁ … eₘ. (Koehn's textbook has it this way too,
and calls the lengths l_f and l_e. The paper generates f from e.) Each target word picks a source
position, all equally likely, and is drawn from that word's row of the table t. Position 0 holds the
*empty word*, or NULL, which generates the words that translate nothing.

    p(e₁ … eₘ | f₁ … fₗ) = Πⱼ Σᵢ t(eⱼ | fᵢ) / (l + 1)

EM learns t from sentence pairs alone, by repeating two steps:

    E step    p(aⱼ = i) = t(eⱼ | fᵢ) / Σₖ t(eⱼ | fₖ)      and add it to the count c(eⱼ, fᵢ)
    M step    t(e | f) = c(e, f) / c(f)                  where c(f) sums c(e, f) over all e

Words are numbers, and the corpus comes in *shards* of some sentence pairs each. A *cell* is one
choice of j and i. Arrays of cells run through i, then j, then the pairs. In the code j counts from
0, and `kernel` and `inline` only mean that numba compiles the function.
"""
# ruff: noqa: E741

from typing import NamedTuple, Self

import numpy as np

from smt.align.data import GLOSSARY_WEIGHT, TrainingData
from smt.align.stream.shards import Shard
from smt.align.stream.tally import Sums, Tally, summed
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
    """A hash table from a key to its place in those two arrays."""
    totals: F32
    """c(f) of each source word, then of the empty word, and last of any unknown word."""
    unigram: F64
    """p(e) of each target word, and last of any unknown word."""

    @classmethod
    def of(cls, keys: I64, probability: F32, totals: F32, target_tokens: F32) -> Self:
        unigram = np.maximum(target_tokens, 1, dtype=np.float64) / target_tokens.sum(dtype=float)
        return cls(keys, probability, table_of(keys, np.arange(len(keys))), totals, unigram)

    @property
    def empty_word(self) -> int:
        return len(self.totals) - 2


class Cells(NamedTuple):
    """What the E step finds in some sentence pairs."""

    entry: I32
    """For each cell, where the table has its two words, or EMPTY."""
    posterior: F64
    """For each cell, p(aⱼ = i)."""
    log_probability: float
    """Of the pairs."""


@inline
def entry_of(table: TranslationTable, e: int, f: int) -> int:
    return lookup(table.entries, pair_key(f, e))


@inline
def t(table: TranslationTable, e: int, f: int) -> float:
    """t(e | f), also for new text: a word with no row of its own prefers no e to another."""
    # In training every pair has an entry, so only its probability matters there.
    entry, is_empty_word = entry_of(table, e, f), f == len(table.totals) - 2
    least = 0.0 if is_empty_word else _NEVER_SEEN * table.unigram[e]
    if entry != EMPTY:
        return table.probability[entry] + least
    return table.unigram[e] if is_empty_word or table.totals[f] == 0 else least


def uniform(data: TrainingData) -> TranslationTable:
    """Where EM starts: every target word is equally likely. If memory is short, rare pairs go."""
    source_tokens, target_tokens = data.corpus.tokens
    # Only words that meet in a sentence pair can ever get a count, so only they get an entry.
    meetings = Tally(data.options.budget.entries)
    for more in data.map("Pairing words", _meetings, len(source_tokens) - 1):
        meetings.add(more)
    terms = _word_pairs(*data.glossary)
    meetings.add(Sums(terms, np.full(len(terms), GLOSSARY_WEIGHT)))
    keys = np.sort(meetings.sums.keys)
    probability = np.full(len(keys), 1 / np.count_nonzero(target_tokens), np.float32)
    totals = np.zeros(len(source_tokens) + 1, np.float32)
    return TranslationTable.of(keys, probability, totals, target_tokens.astype(np.float32))


def em_pass(data: TrainingData, table: TranslationTable) -> tuple[TranslationTable, float]:
    """The next table, and the corpus's log-likelihood under this one."""
    counts, log_likelihood = glossary_counts(data.glossary, table), 0.0
    for cells in data.map("IBM 1", expect, table):
        add_at(counts, cells.entry, cells.posterior)
        log_likelihood += cells.log_probability
    return maximise(table, counts), log_likelihood


def expect(shard: Shard, table: TranslationTable) -> Cells:
    """The E step."""
    return _expect(table, with_empty_word(shard.source, table.empty_word), shard.target)


@kernel
def _expect(table: TranslationTable, source: Sentences, target: Sentences) -> Cells:
    size, cell, log_probability = cell_count(source, target), 0, 0.0
    entry, posterior = np.empty(size, np.int32), np.empty(size)
    for n in range(len(source.starts) - 1):
        fs = source.ids[source.starts[n] : source.starts[n + 1]]
        es = target.ids[target.starts[n] : target.starts[n + 1]]
        for e in es:
            for i, f in enumerate(fs):
                posterior[cell + i] = t(table, e, f) / len(fs)
                entry[cell + i] = entry_of(table, e, f)
            log_probability += np.log(normalise(posterior, cell, cell + len(fs)))
            cell += len(fs)
    return Cells(entry, posterior, log_probability)


def maximise(table: TranslationTable, counts: F64) -> TranslationTable:
    """The M step, from c(e, f) of each entry."""
    f = table.keys >> 32
    totals = np.bincount(f, counts, len(table.totals))
    probability = counts / np.maximum(totals[f], 1e-300)  # the empty word may starve
    return table._replace(
        probability=probability.astype(np.float32), totals=totals.astype(np.float32)
    )


@kernel
def viterbi(posterior: F64, source_lengths: I64, target_lengths: I64) -> I32:
    """The most probable alignment. Each target word chooses alone, so aⱼ = argmaxᵢ p(aⱼ = i)."""
    alignment, word, cell = np.zeros(target_lengths.sum(), np.int32), 0, 0
    for n in range(len(source_lengths)):
        l, m = source_lengths[n], target_lengths[n]
        for j in range(m):
            best = 0.0
            for i in range(l + 1):
                score = posterior[cell + i] * _tie_breaker(i, j, l, m)
                if score > best:
                    best, alignment[word] = score, i
            word, cell = word + 1, cell + l + 1
    return alignment


@inline
def _tie_breaker(i: int, j: int, l: int, m: int) -> float:
    """Words that always occur together are exactly as likely. Prefer the one nearest the diagonal.

    Without this the first would win, and the two directions would agree on wrong links.
    """
    distance = abs((i - 0.5) / l - (j + 0.5) / m) if i else 1.0
    return 1 - 1e-5 * distance


def with_empty_word(source: Sentences, empty_word: int) -> Sentences:
    ids = np.insert(source.ids, source.starts[:-1], empty_word)
    return Sentences(ids, source.starts + np.arange(len(source.starts)))


def glossary_counts(glossary: Shard, table: TranslationTable) -> F64:
    """What c(e, f) starts from: a term counts as several sentence pairs with no empty word."""
    counts, cells = np.zeros(len(table.keys)), _expect(table, *glossary)
    add_at(counts, cells.entry, GLOSSARY_WEIGHT * cells.posterior)
    return counts


def _meetings(shard: Shard, empty_word: int) -> Sums:
    """How many cells each pair of words has. A cell with an unknown word has a negative key."""
    keys = _word_pairs(with_empty_word(shard.source, empty_word), shard.target)
    return summed(Sums(keys[keys >= 0], np.ones(np.count_nonzero(keys >= 0))))[0]


@kernel
def add_at(counts: F64, entries: I32, amounts: F64) -> None:
    for cell, entry in enumerate(entries):
        if entry != EMPTY:
            counts[entry] += amounts[cell]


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
