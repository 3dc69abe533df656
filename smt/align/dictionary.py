"""The learned word pairs: as arrays for programs, as a dictionary for people, and for Marian."""

from collections.abc import Iterator
from typing import NamedTuple, TextIO

import numpy as np

from smt.align.hmm.model import Model
from smt.core.arrays import F32, I32
from smt.text.vocabulary import Vocabulary

# A dictionary lists a translation that has both this many links and this share of the word's.
_LEAST_COUNT, _LEAST_SHARE = 0.3, 0.03
_MOSTLY = 0.7
_LEAST_EXPORTED = 1e-5


class WordTable(NamedTuple):
    """One entry per word pair, by source word and then from the likeliest translation down."""

    source: I32
    target: I32
    links: F32
    """The expected number of links."""
    forward: F32
    """p(target | source). It sums to 1 over a source word's entries."""
    reverse: F32
    """p(source | target)"""
    source_unlinked: F32
    """By source word: the expected share of its tokens that have no link. 0 if it never occurs."""
    target_unlinked: F32
    source_tokens: F32
    """By source word: how often training saw it."""
    target_tokens: F32


class Translation(NamedTuple):
    word: str
    probability: float
    links: float


class Entry(NamedTuple):
    word: str
    occurrences: int
    unlinked: float
    """The share of its occurrences that have no link."""
    translations: list[Translation]


def word_table(model: Model) -> WordTable:
    order = np.lexsort((-model.counts[:, 0], model.pairs[: len(model.counts), 0]))
    words, counts = model.pairs[order].T.copy(), model.counts[order].T
    tokens = model.source.tokens[:-1], model.target.tokens[:-1]
    given = [np.bincount(words[s], counts[s], len(tokens[s]))[words[s]] for s in (0, 1)]
    linked = [np.bincount(words[s], counts[1 - s], len(tokens[s])) for s in (0, 1)]
    floats = [
        counts.mean(axis=0),
        *(counts[s] / np.maximum(given[s], 1e-30) for s in (0, 1)),
        *(np.maximum(tokens[s] - linked[s], 0) / np.maximum(tokens[s], 1) for s in (0, 1)),
        *tokens,
    ]
    return WordTable(words[0], words[1], *(array.astype(np.float32) for array in floats))


class Dictionary:
    def __init__(self, table: WordTable, source: Vocabulary, target: Vocabulary) -> None:
        self._table, self._source, self._target = table, source, target
        self._starts = np.searchsorted(table.source, np.arange(len(source) + 1))

    def __iter__(self) -> Iterator[Entry]:
        """The source words that training saw, commonest first."""
        tokens = self._table.source_tokens
        return map(self._entry, np.argsort(-tokens, kind="stable")[: np.count_nonzero(tokens)])

    def get(self, word: str) -> Entry | None:
        """The entry of a word as the tokeniser folds it."""
        return self._entry(self._source.index[word]) if word in self._source else None

    def sourceless(self) -> list[Entry]:
        """The target words that nothing translates to, commonest first."""
        table = self._table
        words = np.flatnonzero(table.target_unlinked > _MOSTLY)
        return [
            Entry(
                self._target.words[f],
                int(table.target_tokens[f]),
                float(table.target_unlinked[f]),
                [],
            )
            for f in words[np.argsort(-table.target_tokens[words], kind="stable")]
        ]

    def _entry(self, e: int) -> Entry:
        table = self._table
        translations = [
            Translation(
                self._target.words[table.target[n]], float(table.forward[n]), float(table.links[n])
            )
            for n in range(self._starts[e], self._starts[e + 1])
            if table.links[n] >= _LEAST_COUNT and table.forward[n] >= _LEAST_SHARE
        ]
        occurrences, unlinked = int(table.source_tokens[e]), float(table.source_unlinked[e])
        return Entry(self._source.words[e], occurrences, unlinked, translations)

    def write_marian(self, stream: TextIO) -> None:
        """Write `target source p(target|source)` lines, as `lex.s2t` has them."""
        # Marian stops reading, silently, at a word with white space in it.
        sources, targets = (
            [word if word.split() == [word] else None for word in side.words]
            for side in (self._source, self._target)
        )
        table = self._table
        rows = zip(
            table.source.tolist(), table.target.tolist(), table.forward.tolist(), strict=True
        )
        stream.writelines(
            f"{targets[f]} {sources[e]} {p:.7f}\n"
            for e, f, p in rows
            if p >= _LEAST_EXPORTED and sources[e] and targets[f]
        )
