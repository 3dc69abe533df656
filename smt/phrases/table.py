"""The phrase table: source phrases, and for each a run of options that translate it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from smt.core.arrays import F32, I8, I16, I64, Sentences, int64, starts_of
from smt.core.hashing import EMPTY, EMPTY_PHRASE, extend_key, lookup, phrase_keys, table_of
from smt.core.jit import kernel
from smt.core.store import Contents, Stored
from smt.phrases.bitext import UNLINKED
from smt.phrases.statistics import PhraseStatistics

FEATURE_UNIT = 1 / 256
LONGEST_PHRASE = 12
_LINKED_USES = 10  # what is assumed of a word before it is seen

MATCH = np.dtype([("start", "i4"), ("length", "i4"), ("phrase", "i4")])
"""A place where a table's phrase stands in a text. `start` counts from the first sentence."""


def quantize(values: NDArray[Any]) -> I16:
    return np.clip(np.rint(values / FEATURE_UNIT), -(2**15), 2**15 - 1).astype(np.int16)


@dataclass(frozen=True, eq=False)
class PhraseTable:
    source: Sentences
    option_starts: I64
    """Where each source phrase's options start."""
    target: Sentences
    links: I8
    """For each target word, the word of its source phrase that it comes from, or UNLINKED."""
    joint_count: F32
    feature_names: Sequence[str]
    features: I16
    """[option, feature], in steps of FEATURE_UNIT."""

    @classmethod
    def of(cls, statistics: PhraseStatistics, names: Sequence[str], features: I16) -> Self:
        pairs = statistics.pairs
        firsts = np.flatnonzero(np.diff(statistics.source_of, prepend=-1))
        source, starts = pairs.source.take(firsts), np.append(firsts, pairs.source.size)
        return cls(source, starts, pairs.target, pairs.links, pairs.joint_count, names, features)

    @property
    def phrase_of_option(self) -> I64:
        return np.repeat(np.arange(self.source.size), np.diff(self.option_starts))

    @cached_property
    def unlinked_shares(self) -> F32:
        """For each target word, and one past them all, the share of its uses that have no link."""
        ids, uses = self.target.ids, self.joint_count.repeat(self.target.lengths)
        unlinked = np.bincount(ids, uses * (self.links == UNLINKED))
        return np.append(unlinked / (np.bincount(ids, uses) + _LINKED_USES), 0).astype(np.float32)

    def feature(self, name: str) -> F32:
        return self.features[:, self.feature_names.index(name)] * np.float32(FEATURE_UNIT)

    def matches(self, text: Sentences) -> Any:
        """A MATCH for each span of a sentence that is a source phrase."""
        index, longest = self._index
        found = np.empty(len(text.ids) * longest, MATCH)
        return found[: _match(text, index, longest, found)]

    @cached_property
    def _index(self) -> tuple[I64, int]:
        """A hash table from a source phrase to its number, and the most words that one has."""
        index = table_of(phrase_keys(self.source), np.arange(self.source.size))
        return index, int(self.source.lengths.max(initial=1))

    def contents(self) -> Contents:
        return {
            "source": _row_contents(self.source),
            "options_per_phrase": np.diff(self.option_starts).astype(np.uint8),
            "target": _row_contents(self.target),
            "links": self.links,
            "joint_count": self.joint_count,
            "feature_names": list(self.feature_names),
            "features": self.features,
        }

    @classmethod
    def restore(cls, stored: Stored, source_words: int, target_words: int) -> Self:
        source = _restore_rows(stored.part("source"), source_words, range(1, LONGEST_PHRASE + 1))
        target = _restore_rows(stored.part("target"), target_words, range(2**8))
        sizes = stored.array("options_per_phrase", np.uint8, (source.size,), range(1, 2**8))
        starts, names = starts_of(sizes), stored.value("feature_names", list)
        stored.require(starts[-1] == target.size, "phrases and options do not match")
        links = stored.array("links", np.int8, target.ids.shape, range(UNLINKED, LONGEST_PHRASE))
        reach = np.repeat(source.lengths.astype(np.int8), np.diff(target.starts[starts]))
        stored.require((links < reach).all(), "a link leads out of its phrase")
        joint_count = stored.array("joint_count", np.float32, (target.size,))
        features = stored.array("features", np.int16, (target.size, len(names)))
        return cls(source, starts, target, links, joint_count, names, features)


@kernel
def _match(text: Sentences, index: I64, longest: int, found: Any) -> int:
    count = 0
    for sentence in range(len(text.starts) - 1):
        stop = text.starts[sentence + 1]
        for start in range(text.starts[sentence], stop):
            key = int64(EMPTY_PHRASE)
            for end in range(start + 1, min(start + longest, stop) + 1):
                key = extend_key(key, text.ids[end - 1])
                match = found[count]
                match.start, match.length, match.phrase = start, end - start, lookup(index, key)
                count += match.phrase != EMPTY
    return count


def _row_contents(rows: Sentences) -> Contents:
    return {"ids": rows.ids, "lengths": rows.lengths.astype(np.uint8)}


def _restore_rows(stored: Stored, words: int, lengths: range) -> Sentences:
    starts = starts_of(stored.array("lengths", np.uint8, within=lengths))
    return Sentences(stored.array("ids", np.int32, (int(starts[-1]),), range(words)), starts)
