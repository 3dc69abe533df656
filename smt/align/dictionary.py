"""The word pairs that an aligner has learned, as a dictionary for people."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, TextIO

import numpy as np

from smt.align.formats.marian import write_shortlist
from smt.align.side import Sides
from smt.core.arrays import F32, F64, I32, I64, Bools

# A dictionary lists a translation that has both this many links and this share of the word's.
_LEAST_COUNT, _LEAST_SHARE = 0.3, 0.03
_MOSTLY = 0.7
_SOURCE, _TARGET = 0, 1


class LinkCounts(NamedTuple):
    """What any model expects of its corpus. Arrays by word have a last row for UNKNOWN."""

    f: I32 | I64
    e: I32 | I64
    forward: F32 | F64
    """For each pair of words, the links that the forward direction expects."""
    reverse: F32 | F64
    unlinked: tuple[F64, F64]
    """By side and word: how often it is expected to have no link."""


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

    def __init__(self, counts: LinkCounts, tokens: tuple[F32, F32], sides: Sides) -> None:
        self.tokens = tokens
        """By side and word: how often it occurs."""
        self._sides, self._unlinked = sides, counts.unlinked
        self._words, self._counts = (counts.f, counts.e), (counts.forward, counts.reverse)
        self._links = (counts.forward + counts.reverse) / 2
        self._given = _shares(counts.f, counts.forward), _shares(counts.e, counts.reverse)
        """p(target | source), and p(source | target)."""
        self._is_listed = (self._links >= _LEAST_COUNT) & (self._given[_SOURCE] >= _LEAST_SHARE)

    def __iter__(self) -> Iterator[DictionaryEntry]:
        """The source words that training saw, commonest first."""
        return map(self._source_entry, _commonest(self.tokens[_SOURCE]))

    def words(self, side: int) -> list[str]:
        """Those that training saw on side 0 or 1, commonest first."""
        words = self._sides[side].vocabulary.words
        return [words[n] for n in _commonest(self.tokens[side]).tolist()]

    def get(self, word: str) -> DictionaryEntry | None:
        """A source word, with its translations."""
        f = self._sides[_SOURCE].id_of(word)
        return None if f is None else self._source_entry(f)

    def get_target(self, word: str) -> DictionaryEntry | None:
        """A target word, with the source words that give it and p(source | target) of each."""
        e = self._sides[_TARGET].id_of(word)
        return None if e is None else self._target_entry(e)

    def sourceless(self) -> list[DictionaryEntry]:
        """The target words that nothing translates to, commonest first."""
        return [*map(self._target_entry, _commonest(self.tokens[_TARGET] * self._is_sourceless))]

    def rows(self) -> Iterator[tuple[str | None, str, float]]:
        """The whole table: f, e and t(e | f), however small. First comes the empty word, None."""
        sources, targets = (side.vocabulary.words for side in self._sides)
        unlinked = self._unlinked[_TARGET][:-1]
        from_empty = (unlinked / max(unlinked.sum(), 1e-300)).astype(np.float32)
        for e in np.argsort(-from_empty, kind="stable"):
            if self.tokens[_TARGET][e]:
                yield None, targets[e], float(from_empty[e])
        for f, e, probability in zip(*self._table(), strict=True):
            yield sources[f], targets[e], float(probability)

    def write_marian(self, stream: TextIO) -> None:
        write_shortlist(stream, *self._table(), self._sides)

    def _table(self) -> tuple[I32 | I64, I32 | I64, F32]:
        """f, e and t(e | f), by source word and then from the likeliest translation down."""
        f, e = self._words
        order = np.lexsort((e, -self._counts[_SOURCE], f))
        return f[order], e[order], self._given[_SOURCE][order]

    @cached_property
    def _by_source(self) -> "_Groups":
        return _Groups.of(self._words[_SOURCE], self._is_listed)

    @cached_property
    def _by_target(self) -> "_Groups":
        is_likely = (self._links >= _LEAST_COUNT) & (self._given[_TARGET] >= _LEAST_SHARE)
        return _Groups.of(self._words[_TARGET], self._is_listed | is_likely)

    @cached_property
    def _is_sourceless(self) -> Bools:
        sourceless = self._unlinked[_TARGET] > _MOSTLY * self.tokens[_TARGET]
        sourceless[self._words[_TARGET][self._is_listed]] = False
        return sourceless

    def _source_entry(self, f: int) -> DictionaryEntry:
        return self._entry(_SOURCE, f, self._by_source.rows_of(f))

    def _target_entry(self, e: int) -> DictionaryEntry:
        return self._entry(_TARGET, e, [] if self._is_sourceless[e] else self._by_target.rows_of(e))

    def _entry(self, side: int, word: int, rows: list[int]) -> DictionaryEntry:
        ids, names = self._words[1 - side], self._sides[1 - side].vocabulary.words
        translations = [
            WordTranslation(names[ids[n]], float(self._given[side][n]), float(self._links[n]))
            for n in sorted(rows, key=lambda n: (-self._counts[side][n], ids[n]))
        ]
        seen = int(self.tokens[side][word])
        unlinked = float(self._unlinked[side][word] / max(seen, 1))
        return DictionaryEntry(
            self._sides[side].vocabulary.words[word], seen, unlinked, translations
        )


class _Groups(NamedTuple):
    """Some word pairs in order of one side's word. Few are listed, so sorting those is quick."""

    words: I64
    rows: I64

    @classmethod
    def of(cls, words: I32 | I64, is_kept: Bools) -> "_Groups":
        rows = np.flatnonzero(is_kept)
        rows = rows[np.argsort(words[rows])]
        return cls(words[rows].astype(np.int64), rows)

    def rows_of(self, word: int) -> list[int]:
        first, stop = self.words.searchsorted([word, word + 1])
        return list(self.rows[first:stop].tolist())


def _shares(words: I32 | I64, counts: F32 | F64) -> F32:
    return (counts / np.maximum(np.bincount(words, counts)[words], 1e-30)).astype(np.float32)


def _commonest(tokens: F32) -> I64:
    return np.argsort(-tokens[:-1], kind="stable")[: np.count_nonzero(tokens[:-1])]
