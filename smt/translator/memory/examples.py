"""Learned pairs as the decoder uses them: *examples*, which are word ids and their links.

An `Examples` never changes. The next one writes its additions behind the ends of the same arrays
and word lists, where the last cannot see them. So learning a pair copies little, and takes no lock
from those who are translating.
"""

import math
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from smt.align.links import Links
from smt.core.arrays import F32, I64, Sentences, spread, starts_of
from smt.core.store import Contents, Stored, pack_strings
from smt.phrases.bitext import Bitext
from smt.text.numbers import fingerprint
from smt.text.segment.segmentation import letters_of
from smt.text.similarity import common_prefix
from smt.text.vocabulary import UNKNOWN
from smt.translator.memory.retrieval import NONE, Concordance
from smt.translator.word import Word, encloses, holds_code

_RAREST = 50_000
_STEM, _LONGEST_ENDING, _MOST_RELATIVES = 5, 5, 100
_TYPES: dict[str, Any] = {
    **dict.fromkeys(("source_starts", "target_starts", "link_starts"), np.int64),
    **dict.fromkeys(("source", "target", "example_at", "earlier", "i", "j"), np.int32),
    **dict.fromkeys(("probability", "weight", "frequency"), np.float32),
    **dict.fromkeys(("letters", "signature"), np.int32),
    **dict.fromkeys(("is_name", "may_name"), np.bool_),
}
_STARTS = {"source_starts": "source", "target_starts": "target", "link_starts": "i"}

Arrays = dict[str, NDArray[Any]]


class LinkedPairs(NamedTuple):
    sources: Sequence[Sequence[Word]]
    targets: Sequence[Sequence[str]]
    links: Links
    spellings: Mapping[str, str]
    """How to write those of the target's words that the translator never saw."""


class Familiarity(NamedTuple):
    """What training showed of a word."""

    frequency: float
    """As a source word."""
    may_name: bool
    """As a source word, it may be a name."""
    is_name: bool
    """As a target word, it comes from names."""


def rarity(words: Sequence[Word]) -> F32:
    """Words are numbered from the commonest down, so by Zipf's law this is their surprisal."""
    ranks = np.array([word.id for word in words], np.float32)
    ranks[ranks == UNKNOWN] = _RAREST
    return np.log(ranks + 2)


class Words:
    """Numbered as they come."""

    def __init__(self, words: Iterable[str]) -> None:
        self.spelled: list[str] = []
        self.index: dict[str, int] = {}
        self.by_stem: dict[str, list[int]] = {}
        for word in words:
            self.add(word)

    def add(self, word: str) -> int:
        if word not in self.index:
            self.spelled.append(word)
            self.index[word] = len(self.spelled) - 1
            self.by_stem.setdefault(word[:_STEM], []).append(self.index[word])
        return self.index[word]


def _no_arrays() -> Arrays:
    return {name: np.zeros(int(name in _STARTS), kind) for name, kind in _TYPES.items()}


@dataclass(frozen=True, eq=False)
class Examples:
    arrays: Arrays = field(default_factory=_no_arrays)
    """Those of a `Concordance` and of `Links`, the targets, and some with an item a word."""
    latest: NDArray[np.int32] = field(default_factory=lambda: np.zeros(0, np.int32))
    words: Words = field(default_factory=lambda: Words(()))
    """Of both languages. There may be more than `latest` has, which came later."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    _room: Arrays = field(default_factory=dict)
    """The arrays with the free space behind them, until a successor takes that."""

    def __len__(self) -> int:
        return len(self.arrays["weight"])

    @cached_property
    def concordance(self) -> Concordance:
        own = self.arrays
        source = Sentences(own["source"], own["source_starts"])
        return Concordance(source, own["example_at"], own["earlier"], self.latest, own["weight"])

    def has(self, word: str) -> bool:
        return self.words.index.get(word, math.inf) < len(self.latest)

    def relative(self, word: str) -> int:
        """The source word that differs from this one in the shortest ending, or NONE."""
        spelled, latest = self.words.spelled, self.latest
        endings = [
            (max(len(word), len(spelled[n])) - common_prefix(word, spelled[n]), n)
            for n in self.words.by_stem.get(word[:_STEM], ())[:_MOST_RELATIVES]
            if n < len(latest) and latest[n] != NONE and spelled[n].isalpha()
        ]
        letters, relative = min(endings, default=(0, NONE))
        return relative if letters <= _LONGEST_ENDING else NONE

    def bitext(self, examples: I64) -> Bitext:
        own = self.arrays
        counts = own["link_starts"][examples + 1] - own["link_starts"][examples]
        links = spread(own["link_starts"][examples], counts)
        return Bitext.of(
            self.concordance.source.take(examples),
            Sentences(own["target"], own["target_starts"]).take(examples),
            starts_of(counts),
            *(own[name][links] for name in ("i", "j", "probability")),
        )

    def extended(self, pairs: LinkedPairs, familiarity: Callable[[str], Familiarity]) -> "Examples":
        room = {**self._room}
        self._room.clear()
        words = self.words if room else Words(self.words.spelled[: len(self.latest)])
        source = Sentences.of([words.add(word.folded) for word in row] for row in pairs.sources)
        target = Sentences.of([*map(words.add, row)] for row in pairs.targets)
        new = words.spelled[len(self.latest) :]
        latest, earlier = np.append(self.latest, np.full(len(new), NONE, np.int32)), []
        for position, word in enumerate(source.ids.tolist(), len(self.arrays["source"])):
            earlier.append(latest[word])
            latest[word] = position
        known = [*map(familiarity, new)]
        more: dict[str, Any] = {
            "source": source.ids,
            "source_starts": source.starts,
            "target": target.ids,
            "target_starts": target.starts,
            "example_at": np.arange(len(self), len(self) + source.size).repeat(source.lengths),
            "earlier": earlier,
            "weight": source.totals(rarity([word for row in pairs.sources for word in row])),
            **dict(zip(("link_starts", "i", "j", "probability"), pairs.links, strict=True)),
            "letters": [len(letters_of(word)) for word in new],
            "signature": [*map(_signature, new)],
            **{name: [getattr(one, name) for one in known] for name in Familiarity._fields},
        }
        for name, items in _STARTS.items():
            more[name] = more[name][1:] + len(self.arrays[items])
        arrays = {name: _appended(own, more[name], room, name) for name, own in self.arrays.items()}
        respelled = {
            w: text for w, text in pairs.spellings.items() if self.spellings.get(w, w) != text
        }
        spellings = {**self.spellings, **respelled} if respelled else self.spellings
        return Examples(arrays, latest, words, spellings, room)

    def __reduce__(self) -> tuple[Any, ...]:
        return Examples.restore, (Stored(self.contents()),)

    def contents(self) -> Contents:
        return self.arrays | {
            "latest": self.latest,
            "words": pack_strings(self.words.spelled[: len(self.latest)]),
            "spellings": pack_strings([text for item in self.spellings.items() for text in item]),
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        own: Arrays = {name: stored.array(name, kind) for name, kind in _TYPES.items()}
        words, size, tokens = stored.strings("words"), len(own["weight"]), len(own["source"])
        for name, items in _STARTS.items():
            stored.starts(name, len(own[items]), size)
        for name in ("source", "target"):
            stored.array(name, np.int32, within=range(len(words)))
        links = np.diff(own["link_starts"])
        for name, side in (("i", "source_starts"), ("j", "target_starts")):
            ends = np.diff(own[side]).repeat(links)
            inside = (stored.array(name, np.int32, ends.shape, range(2**31)) < ends).all()
            stored.require(inside, "a link leads out of its example")
        stored.array("probability", np.float32, own["i"].shape, range(2))
        stored.array("example_at", np.int32, (tokens,), range(size))
        earlier = stored.array("earlier", np.int32, (tokens,), range(NONE, tokens))
        stored.require((earlier < np.arange(tokens)).all(), "a chain of words has no end")
        stored.require((own["weight"] >= 0).all(), "an example's weight is out of range")
        for name in ("letters", "signature", *Familiarity._fields):
            stored.array(name, _TYPES[name], (len(words),), range(2**31))
        latest = stored.array("latest", np.int32, (len(words),), range(NONE, tokens))
        spellings = stored.strings("spellings")
        stored.require(len(set(words)) == len(words), "a word stands twice")
        return cls(own, latest, Words(words), dict(zip(*[iter(spellings)] * 2, strict=True)))


def _appended(array: NDArray[Any], more: Any, room: Arrays, name: str) -> NDArray[Any]:
    size = len(array) + len(more)
    if name not in room or len(room[name]) < size:
        room[name] = np.empty(math.ceil(1.5 * size), array.dtype)
        room[name][: len(array)] = array
    room[name][len(array) : size] = more
    return room[name][:size]


def _signature(word: str) -> int:
    """Both sides of a phrase pair must sum alike, or it would lose or invent such a word."""
    if holds_code(word):
        return zlib.crc32(word.encode(errors="replace")) % 2**24
    # After a letter, a digit is part of a name, or a tone.
    return 0 if word[0].isalpha() else (fingerprint(word) + encloses(word)) % 2**24
