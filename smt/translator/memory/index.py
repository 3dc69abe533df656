"""Inverted indexes: which pairs have a word, or a whole source.

Keys are checksums of text, so an index needs no vocabulary, and what it finds must be checked.
"""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from smt.core.arrays import I32, I64
from smt.core.store import Contents, Stored
from smt.text.encode import Encoded


def keys_of(texts: Iterable[str]) -> I32:
    checksums = (zlib.crc32(text.encode("utf-8", "surrogatepass")) >> 1 for text in texts)
    return np.fromiter(checksums, np.int32)


class Index(NamedTuple):
    keys: I32
    """Sorted."""
    starts: I64
    pairs: I32
    """The numbers of the pairs that have each key, in order."""

    @classmethod
    def of(cls, keys: I32, pairs: I64) -> "Index":
        entries = np.sort(keys.astype(np.int64) << 32 | pairs)
        entries = entries[np.diff(entries, prepend=-1) > 0]
        firsts = np.flatnonzero(np.diff(entries >> 32, prepend=-1))
        distinct = (entries[firsts] >> 32).astype(np.int32)
        return cls(distinct, np.append(firsts, len(entries)), entries.astype(np.int32))

    @classmethod
    def of_words(cls, text: Encoded) -> "Index":
        sentences = text.sentences
        pairs = np.arange(sentences.size).repeat(sentences.lengths)
        return cls.of(keys_of(text.vocabulary.words)[sentences.ids], pairs)

    def find(self, texts: Iterable[str]) -> list[I32]:
        """For each text, the pairs that may have it."""
        keys = keys_of(texts)
        firsts, stops = (
            self.starts[self.keys.searchsorted(keys, side)].tolist() for side in ("left", "right")
        )
        return [self.pairs[first:stop] for first, stop in zip(firsts, stops, strict=True)]

    def contents(self) -> Contents:
        return {"keys": self.keys, "starts": self.starts, "pairs": self.pairs}

    @classmethod
    def restore(cls, stored: Stored, size: int) -> "Index":
        keys = stored.array("keys", np.int32)
        pairs = stored.array("pairs", np.int32, within=range(size))
        return cls(keys, stored.starts("starts", len(pairs), len(keys)), pairs)
