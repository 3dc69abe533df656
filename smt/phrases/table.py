"""The phrase table: source phrases, and for each a run of options that translate it."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.core.arrays import F32, I8, I16, I32, I64, Sentences, starts_of
from smt.core.store import Contents, Stored
from smt.phrases.bitext import UNLINKED
from smt.phrases.count import Pairs
from smt.phrases.extract import ORIENTATIONS


class Feature(IntEnum):
    """What an option scores wherever it stands. The first four are log probabilities."""

    TARGET_GIVEN_SOURCE = 0
    SOURCE_GIVEN_TARGET = 1
    LEXICAL_TARGET = 2
    LEXICAL_SOURCE = 3
    RARE = 4
    """1 / (1 + its count)"""
    PHRASES = 5
    WORDS = 6
    LETTERS = 7
    """In units of LETTERS_IN_A_WORD."""
    INSERTED = 8
    DROPPED = 9
    """Source words with no link, as INSERTED counts target words."""
    COPIED = 10
    """This and the next three describe the options of unknown words."""
    BORROWED = 11
    UNLIKE = 12
    COMPOUND = 13
    STRETCH = 14
    """How far its length is from what the source phrase's would suggest."""


# Then come the log probabilities of each orientation, towards each neighbouring phrase.
AFTER_PREVIOUS = len(Feature)
BEFORE_NEXT = AFTER_PREVIOUS + ORIENTATIONS
FEATURES = BEFORE_NEXT + ORIENTATIONS
FEATURE_UNIT = 1 / 256
LETTERS_IN_A_WORD = 5
LONGEST_PHRASE = 12


def quantize(values: NDArray[Any]) -> I16:
    return np.clip(np.rint(values / FEATURE_UNIT), -(2**15), 2**15 - 1).astype(np.int16)


class PhraseTable(NamedTuple):
    source: Sentences
    option_starts: I64
    """Where each source phrase's options start."""
    target: Sentences
    links: I8
    """For each target word, the word of its source phrase that it comes from, or UNLINKED."""
    features: I16
    """[option, FEATURES], in steps of FEATURE_UNIT."""
    joint_count: F32

    @classmethod
    def of(cls, pairs: Pairs, source_of: I32, features: I16) -> "PhraseTable":
        """From pairs in order of the number of their source phrase."""
        firsts = np.flatnonzero(np.diff(source_of, prepend=-1))
        starts = np.append(firsts, len(source_of))
        source = pairs.source.take(firsts)
        return cls(source, starts, pairs.target, pairs.links, features, pairs.joint_count)

    @property
    def phrase_of_option(self) -> I64:
        return np.repeat(np.arange(self.source.size), np.diff(self.option_starts))

    def contents(self) -> Contents:
        return {
            "source": _row_contents(self.source),
            "target": _row_contents(self.target),
            "options": np.diff(self.option_starts).astype(np.uint8),
            "links": self.links,
            "features": self.features,
            "joint_count": self.joint_count,
        }

    @classmethod
    def restore(cls, stored: Stored, source_words: int, target_words: int) -> "PhraseTable":
        source = _restore_rows(stored.part("source"), source_words, range(1, LONGEST_PHRASE + 1))
        target = _restore_rows(stored.part("target"), target_words, range(2**8))
        starts = starts_of(stored.array("options", np.uint8, (source.size,), range(1, 2**8)))
        stored.require(starts[-1] == target.size, "phrases and options do not match")
        table = cls(
            source,
            starts,
            target,
            stored.array("links", np.int8, target.ids.shape, range(UNLINKED, LONGEST_PHRASE)),
            stored.array("features", np.int16, (target.size, FEATURES)),
            stored.array("joint_count", np.float32, (target.size,)),
        )
        reach = np.repeat(source.lengths.astype(np.int8), np.diff(target.starts[starts]))
        stored.require((table.links < reach).all(), "a link leads out of its phrase")
        return table


def _row_contents(rows: Sentences) -> Contents:
    return {"ids": rows.ids, "lengths": rows.lengths.astype(np.uint8)}


def _restore_rows(stored: Stored, words: int, lengths: range) -> Sentences:
    starts = starts_of(stored.array("lengths", np.uint8, within=lengths))
    return Sentences(stored.array("ids", np.int32, (int(starts[-1]),), range(words)), starts)
