"""Guessing an unknown word by elimination, as one would in a puzzle.

An *orphan* is a target word that nothing translates to. A copied word is taken for an orphan when
that is the only one ever seen after its left neighbour, and the only one before its right.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import I32, Bools, Sentences
from smt.core.store import Stored

NO_GUESS = -1


class Orphans(NamedTuple):
    after: I32
    """For each target word, the one orphan that has followed it, or NO_GUESS."""
    before: I32

    @classmethod
    def of(cls, text: Sentences, is_orphan: Bools) -> "Orphans":
        inside = np.ones(len(text.ids) + 1, np.bool_)
        inside[text.starts] = False
        seconds = np.flatnonzero(inside)
        left, right = text.ids[seconds - 1], text.ids[seconds]
        return cls(_only(left, right, is_orphan), _only(right, left, is_orphan))

    def between(self, left: int, right: int) -> int:
        if self.after[left] != self.before[right]:
            return NO_GUESS
        return int(self.after[left])

    @classmethod
    def restore(cls, stored: Stored, words: int) -> "Orphans":
        ids = range(NO_GUESS, words)
        return cls(*(stored.array(name, np.int32, (words,), ids) for name in cls._fields))


def _only(words: I32, neighbours: I32, is_orphan: Bools) -> I32:
    words, neighbours = words[is_orphan[neighbours]], neighbours[is_orphan[neighbours]]
    only = np.full(len(is_orphan), NO_GUESS, np.int32)
    only[words] = neighbours
    only[words[only[words] != neighbours]] = NO_GUESS
    return only
