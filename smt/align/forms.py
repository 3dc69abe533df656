"""What a word's letters say about it when its own counts say little.

A word belongs to one *class* at each level: itself, then ever shorter prefixes without accents.
Its *form* is the row of those classes, and last a hash that words of both languages share when
they begin alike.
"""

import struct
import unicodedata
import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import regex
from numpy.typing import NDArray

from smt.core.arrays import I32, I64, Sentences
from smt.core.store import Contents, Stored, pack_strings
from smt.text.vocabulary import UNKNOWN, Vocabulary

PREFIXES = (5, 3)
LEVELS = 1 + len(PREFIXES)
LOOK = LEVELS
FORM_WIDTH = LEVELS + 1
_LEVEL_NAMES = "words", "long_prefixes", "short_prefixes"
_FORM = struct.Struct(f"{FORM_WIDTH}i")
_LOOK_LETTERS = 4
_KEPT_LETTERS = 12
_ACCENTS = regex.compile(r"\p{Block=Combining_Diacritical_Marks}+")

Letters = NDArray[np.uint16]
"""[word, position]: the low bits of each word's first code points, then zeros."""


class Forms(NamedTuple):
    """Sentences as the models read them."""

    rows: I32
    """[token, level]"""
    starts: I64

    @property
    def lengths(self) -> I64:
        return np.diff(self.starts)

    def words(self) -> Sentences:
        return Sentences(self.rows[:, 0].copy(), self.starts)


def plain(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))


def _look(letters: str) -> int:
    return zlib.crc32(letters[:_LOOK_LETTERS].encode("utf-8", "surrogatepass")) >> 1


class PrefixClasses:
    """One language's classes, numbered level after level, so that a word's id is its class."""

    def __init__(self, levels: Sequence[Vocabulary], forms: I32) -> None:
        self.levels = levels
        self.forms = forms
        """[word, level]. One more row, the last, stands for UNKNOWN."""

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Self:
        letters = [plain(word) for word in vocabulary.words]
        forms = np.full((len(letters) + 1, FORM_WIDTH), UNKNOWN, np.int32)
        forms[:-1, 0] = np.arange(len(letters))
        forms[:-1, LOOK] = [_look(word) for word in letters]
        levels = [vocabulary]
        for level, length in enumerate(PREFIXES, 1):
            index: dict[str, int] = {}
            forms[:-1, level] = [index.setdefault(word[:length], len(index)) for word in letters]
            forms[:-1, level] += sum(map(len, levels))
            levels.append(Vocabulary(list(index)))
        return cls(levels, forms)

    def __len__(self) -> int:
        return sum(map(len, self.levels))

    @cached_property
    def parents(self) -> I32:
        """Each class's class at the next level."""
        parents = np.full(len(self), UNKNOWN, np.int32)
        parents[self.forms[:-1, : LEVELS - 1]] = self.forms[:-1, 1:LEVELS]
        return parents

    @cached_property
    def letters(self) -> Letters:
        words = np.array([plain(word) for word in self.levels[0].words], f"U{_KEPT_LETTERS}")
        return words.view(np.uint32).reshape(-1, _KEPT_LETTERS).astype(np.uint16)

    def form(self, word: str) -> bytes:
        """The packed form of any word, with UNKNOWN for the classes that training never saw."""
        if (known := self.levels[0].index.get(word)) is not None:
            return self.forms[known].tobytes()
        letters, form, first = plain(word), [UNKNOWN], len(self.levels[0])
        for length, level in zip(PREFIXES, self.levels[1:], strict=True):
            found = level.index.get(letters[:length])
            form.append(UNKNOWN if found is None else first + found)
            first += len(level)
        return _FORM.pack(*form, _look(letters))

    def contents(self) -> Contents:
        levels = zip(_LEVEL_NAMES, self.levels, strict=True)
        return {name: pack_strings(level.words) for name, level in levels} | {"forms": self.forms}

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        levels = [Vocabulary(stored.strings(name)) for name in _LEVEL_NAMES]
        forms = stored.array("forms", np.int32, (len(levels[0]) + 1, FORM_WIDTH))
        classes = forms[:, :LEVELS]
        inside = classes.min() >= UNKNOWN and classes.max() < sum(map(len, levels))
        stored.require(inside and forms[:, 0].max() < len(levels[0]), "a class is out of range")
        return cls(levels, forms)
