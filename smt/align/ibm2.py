"""IBM Model 2 (Brown, Della Pietra, Della Pietra and Mercer 1993), in one direction.

It is Model 1 with word order. A target word at position j picks the source position i with a
probability that is learned for each pair of sentence lengths l and m:

    p(e₁ … eₘ | f₁ … fₗ) = Πⱼ Σᵢ t(eⱼ | fᵢ) a(i | j, l, m)

    E step    p(aⱼ = i) ∝ t(eⱼ | fᵢ) a(i | j, l, m)      and add it to c(eⱼ, fᵢ) and c(i, j, l, m)
    M step    t as in Model 1, and a(i | j, l, m) = c(i, j, l, m) / Σₖ c(k, j, l, m)

EM starts from the t that Model 1 has learned, and a uniform a. Read `ibm1.py` first: the notation
is its own, and so are the table t and `viterbi`.
"""
# ruff: noqa: E741

from typing import NamedTuple, Self

import numpy as np

from smt.align import ibm1
from smt.align.data import TrainingData
from smt.align.ibm1 import Cells, TranslationTable, add_at, cell_count, entry_of, normalise, t
from smt.align.stream.shards import Shard
from smt.core.arrays import F32, F64, I32, I64, Sentences, spread, starts_of
from smt.core.hashing import EMPTY, lookup, pair_key, table_of
from smt.core.jit import inline, kernel
from smt.core.numbering import find_all, pair_keys


class AlignmentTable(NamedTuple):
    """a(i | j, l, m), for the pairs of lengths that the corpus has."""

    l: I32
    m: I32
    probability: F32
    """For each pair of lengths, its m × (l + 1) cells."""
    first_cells: I64
    """A hash table from `pair_key(l, m)` to where those start."""

    @classmethod
    def of(cls, l: I32, m: I32, probability: F32) -> Self:
        return cls(l, m, probability, table_of(pair_keys(l, m), starts_of(m * (l + 1))[:-1]))


class Model2(NamedTuple):
    t: TranslationTable
    a: AlignmentTable


@inline
def a(table: AlignmentTable, i: int, j: int, l: int, m: int) -> float:
    """a(i | j, l, m), with j from 0. It is never 0, and uniform for lengths that are new."""
    first = lookup(table.first_cells, pair_key(l, m))
    return 1 / (l + 1) if first == EMPTY else table.probability[first + j * (l + 1) + i] + 1e-30


def uniform(data: TrainingData) -> AlignmentTable:
    l, m = data.corpus.distinct_lengths()
    cells = int((m * (l + 1)).sum())
    data.options.budget.check_positions(cells)
    return maximise(l, m, np.ones(cells))


def em_pass(data: TrainingData, model: Model2) -> tuple[Model2, float]:
    """The next model, and the corpus's log-likelihood under this one."""
    t_counts, log_likelihood = ibm1.glossary_counts(data.glossary, model.t), 0.0
    a_counts = np.zeros(len(model.a.probability))
    for cells, a_entries in data.map("IBM 2", _expect_with_positions, model):
        add_at(t_counts, cells.entry, cells.posterior)
        add_at(a_counts, a_entries, cells.posterior)
        log_likelihood += cells.log_probability
    model = Model2(ibm1.maximise(model.t, t_counts), maximise(model.a.l, model.a.m, a_counts))
    return model, log_likelihood


def expect(shard: Shard, model: Model2) -> Cells:
    """The E step."""
    return _expect(model, ibm1.with_empty_word(shard.source, model.t.empty_word), shard.target)


@kernel
def _expect(model: Model2, source: Sentences, target: Sentences) -> Cells:
    size, cell, log_probability = cell_count(source, target), 0, 0.0
    entry, posterior = np.empty(size, np.int32), np.empty(size)
    for n in range(len(source.starts) - 1):
        fs = source.ids[source.starts[n] : source.starts[n + 1]]
        es = target.ids[target.starts[n] : target.starts[n + 1]]
        l, m = len(fs) - 1, len(es)
        for j, e in enumerate(es):
            for i, f in enumerate(fs):
                posterior[cell + i] = t(model.t, e, f) * a(model.a, i, j, l, m)
                entry[cell + i] = entry_of(model.t, e, f)
            log_probability += np.log(normalise(posterior, cell, cell + l + 1))
            cell += l + 1
    return Cells(entry, posterior, log_probability)


def _expect_with_positions(shard: Shard, model: Model2) -> tuple[Cells, I32]:
    """The E step, and where the table a has each cell."""
    l, m = shard.source.lengths, shard.target.lengths
    entries = spread(find_all(model.a.first_cells, pair_keys(l, m)), m * (l + 1))
    return expect(shard, model), entries.astype(np.int32)


def maximise(l: I32, m: I32, counts: F64) -> AlignmentTable:
    """The M step for a. Each j, l and m has a row of l + 1 counts."""
    widths = np.repeat(l + 1, m)
    counts /= np.repeat(np.add.reduceat(counts, starts_of(widths)[:-1]), widths)
    return AlignmentTable.of(l, m, counts.astype(np.float32))
