"""The learned word pairs: as arrays for programs, and as a dictionary for people."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, Self, TextIO

import numpy as np

from smt.align.formats.marian import write_shortlist
from smt.align.side import Sides
from smt.core.arrays import F32, F64, I32, I64, Bools

# A dictionary lists a translation that has both this many links and this share of the word's.
_LEAST_COUNT, _LEAST_SHARE = 0.3, 0.03
_MOSTLY = 0.7


class LinkCounts(NamedTuple):
    """What any model expects of its corpus. Arrays by word have a last row for UNKNOWN."""

    f: I32 | I64
    e: I32 | I64
    forward: F32 | F64
    """For each pair of words, the links that the forward direction expects."""
    reverse: F32 | F64
    unlinked: tuple[F64, F64]
    """By side and word: how often it is expected to have no link."""
    tokens: tuple[F32, F32]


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

    @classmethod
    def of(cls, counts: LinkCounts) -> Self:
        order = np.lexsort((-counts.forward, counts.f))
        f, e = counts.f[order], counts.e[order]
        forward, reverse = counts.forward[order], counts.reverse[order]
        floats = [
            (forward + reverse) / 2,
            forward / np.maximum(np.bincount(f, forward)[f], 1e-30),
            reverse / np.maximum(np.bincount(e, reverse)[e], 1e-30),
            *((counts.unlinked[s] / np.maximum(counts.tokens[s], 1))[:-1] for s in (0, 1)),
            *(tokens[:-1] for tokens in counts.tokens),
        ]
        return cls(f.astype(np.int32), e.astype(np.int32), *(a.astype(np.float32) for a in floats))


class WordTranslation(NamedTuple):
    word: str
    probability: float
    links: float


class DictionaryEntry(NamedTuple):
    word: str
    occurrences: int
    unlinked: float
    """The share of its occurrences that have no link."""
    translations: list[WordTranslation]


class Dictionary:
    """It gives words as the tokeniser folds them, and looks them up in any case."""

    def __init__(self, table: WordTable, sides: Sides) -> None:
        self._table, self._sides = table, sides
        self._source, self._target = (side.vocabulary for side in sides)
        self._starts = np.searchsorted(table.source, np.arange(len(self._source) + 1))
        self._is_listed = (table.links >= _LEAST_COUNT) & (table.forward >= _LEAST_SHARE)

    def __iter__(self) -> Iterator[DictionaryEntry]:
        """The source words that training saw, commonest first."""
        return map(self._entry, _commonest(self._table.source_tokens))

    def get(self, word: str) -> DictionaryEntry | None:
        """A source word, with its translations."""
        f = self._source.index.get(self._sides[0].tokenizer.fold(word))
        return None if f is None else self._entry(f)

    def get_target(self, word: str) -> DictionaryEntry | None:
        """A target word, with the source words that give it and p(source | target) of each."""
        e = self._target.index.get(self._sides[1].tokenizer.fold(word))
        return None if e is None else self._target_entry(e)

    def sourceless(self) -> list[DictionaryEntry]:
        """The target words that nothing translates to, commonest first."""
        words = _commonest(self._table.target_tokens * self._is_sourceless)
        return [*map(self._target_entry, words)]

    def rows(self) -> Iterator[tuple[str | None, str, float]]:
        """The whole table: f, e and t(e | f), however small. First comes the empty word, None."""
        table, sources, targets = self._table, self._source.words, self._target.words
        unlinked = table.target_unlinked * table.target_tokens.astype(np.float64)
        unlinked /= max(unlinked.sum(), 1e-300)
        for e in np.argsort(-unlinked, kind="stable"):
            if table.target_tokens[e]:
                yield None, targets[e], float(unlinked[e])
        for f, e, probability in zip(table.source, table.target, table.forward, strict=True):
            yield sources[f], targets[e], float(probability)

    def write_marian(self, stream: TextIO) -> None:
        table = self._table
        write_shortlist(stream, table.source, table.target, table.forward, self._sides)

    @cached_property
    def _is_sourceless(self) -> Bools:
        sourceless = self._table.target_unlinked > _MOSTLY
        sourceless[self._table.target[self._is_listed]] = False
        return sourceless

    def _entry(self, f: int) -> DictionaryEntry:
        table, words = self._table, self._target.words
        translations = [
            WordTranslation(words[table.target[n]], float(table.forward[n]), float(table.links[n]))
            for n in range(self._starts[f], self._starts[f + 1])
            if self._is_listed[n]
        ]
        occurrences, unlinked = int(table.source_tokens[f]), float(table.source_unlinked[f])
        return DictionaryEntry(self._source.words[f], occurrences, unlinked, translations)

    def _target_entry(self, e: int) -> DictionaryEntry:
        table, words = self._table, self._source.words
        rows = [] if self._is_sourceless[e] else np.flatnonzero(table.target == e).tolist()
        sources = [
            WordTranslation(words[table.source[n]], float(table.reverse[n]), float(table.links[n]))
            for n in sorted(rows, key=lambda n: -table.reverse[n])
            if self._is_listed[n]
            or (table.links[n] >= _LEAST_COUNT and table.reverse[n] >= _LEAST_SHARE)
        ]
        occurrences, unlinked = int(table.target_tokens[e]), float(table.target_unlinked[e])
        return DictionaryEntry(self._target.words[e], occurrences, unlinked, sources)


def _commonest(counts: F32 | F64) -> I64:
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
