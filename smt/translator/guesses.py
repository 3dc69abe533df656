"""Guessing an unknown word by elimination, as one would in a puzzle.

An *orphan* is a target word that nothing translates to. A copied word is taken for an orphan when
that is the only one ever seen after its left neighbour, and the only one before its right.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import I32, Bools, Sentences
from smt.core.store import Contents, Stored
from smt.text.characters import is_word
from smt.text.vocabulary import UNKNOWN, Vocabulary
from smt.translator.drafts import Draft
from smt.translator.word import Role, Word

_NONE = -1


class Orphans(NamedTuple):
    after: I32
    """For each target word, the one orphan that has followed it, or -1."""
    before: I32

    @classmethod
    def of(cls, text: Sentences, is_orphan: Bools) -> "Orphans":
        inside = np.ones(len(text.ids) + 1, np.bool_)
        inside[text.starts] = False
        seconds = np.flatnonzero(inside)
        left, right = text.ids[seconds - 1], text.ids[seconds]
        return cls(_only(left, right, is_orphan), _only(right, left, is_orphan))

    def guess(self, draft: Draft, target: Vocabulary) -> list[Word] | None:
        """The source again, if any plain word that the draft copied can be guessed."""
        source = list(draft.source)
        for j in range(1, len(draft.pieces) - 1):
            i, copy = draft.source_of[j], draft.pieces[j].verbatim
            if not (copy and source[i].role == Role.UNKNOWN and copy == source[i].folded):
                continue
            left, right = target.ids([draft.pieces[j - 1].word, draft.pieces[j + 1].word])
            fits = UNKNOWN not in (left, right) and self.after[left] == self.before[right] != _NONE
            if fits and is_word(copy):
                orphan = target.words[self.after[left]]
                source[i] = source[i]._replace(role=Role.GUESSED, folded=orphan)
        return source if source != draft.source else None

    def contents(self) -> Contents:
        return {"after": self.after, "before": self.before}

    @classmethod
    def restore(cls, stored: Stored, words: int) -> "Orphans":
        ids = range(_NONE, words)
        return cls(*(stored.array(name, np.int32, (words,), ids) for name in ("after", "before")))


def _only(words: I32, neighbours: I32, is_orphan: Bools) -> I32:
    words, neighbours = words[is_orphan[neighbours]], neighbours[is_orphan[neighbours]]
    only = np.full(len(is_orphan), _NONE, np.int32)
    only[words] = neighbours
    only[words[only[words] != neighbours]] = _NONE
    return only
