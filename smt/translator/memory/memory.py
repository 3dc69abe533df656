"""A translation memory: the pairs that a translator was trained on and has learned, as typed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property, reduce
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from smt.core.arrays import F64, I32
from smt.core.store import Contents, Stored
from smt.text.characters import composed
from smt.text.encode import Encoded, encode
from smt.text.inline import Segment, masked_pair
from smt.text.pairs import PackedPairs, Pair
from smt.text.templates import refilled, skeleton
from smt.text.tokenizer import Tokenizer
from smt.translator.memory.index import Index, keys_of

Tokenizers = tuple[Tokenizer, Tokenizer]

_STRIDES = 30
_MOST_CANDIDATES = 1000
_SPARE, _REPEATS = 3, 10
"""So many more pairs than were asked for are compared word by word. Each may be stored often."""
_MOST_MATCHES, _MOST_COUNTED = 10, 200


class Neighbour(NamedTuple):
    source: str
    target: str
    similarity: float
    """The share of both sources' words that match, in order."""
    is_learned: bool

    def as_json(self) -> dict[str, Any]:
        pair = {"source": self.source, "target": self.target}
        return pair | {"similarity": round(self.similarity, 3), "learned": self.is_learned}


class Match(NamedTuple):
    target: str
    """With the numbers and codes of the line that was asked for."""
    is_taught: bool


def normalized(line: str) -> str:
    """The same for lines that differ only in their spaces, or in how accents are encoded."""
    return " ".join(composed(line).split())


def _keys_of_line(line: str) -> tuple[str, ...]:
    """The line, and its skeleton if it has numbers or codes. No line starts with a space."""
    line = normalized(line)
    return (line,) if (bare := skeleton(line)) == line and "0" not in line else (line, f" {bare}")


@dataclass(frozen=True, eq=False)
class IndexedPairs:
    pairs: PackedPairs
    by_source: Index
    by_word: tuple[Index, Index]

    @classmethod
    def of(cls, pairs: Sequence[Pair], source: Encoded, target: Encoded) -> Self:
        keys = [_keys_of_line(line) for line, _ in pairs]
        by_source = Index.of(
            keys_of(chain.from_iterable(keys)), np.arange(len(keys)).repeat([*map(len, keys)])
        )
        by_word = Index.of_words(source), Index.of_words(target)
        return cls(PackedPairs.of(pairs), by_source, by_word)

    @classmethod
    def read(cls, pairs: Sequence[Pair], tokenizers: Tokenizers) -> Self:
        masked = [masked_pair(*pair) for pair in pairs]
        sides = (encode([pair[n] for pair in masked], tokenizer=tokenizers[n]) for n in (0, 1))
        return cls.of(pairs, *sides)

    @cached_property
    def expansion(self) -> float:
        """The ratio of the targets' length to the sources', in a sample."""
        sample = [self.pairs[n] for n in range(0, len(self.pairs), 1 + len(self.pairs) // 200)]
        sources, targets = (1 + sum(len(pair[side]) for pair in sample) for side in (0, 1))
        return targets / sources

    def sharing_most(self, words: Sequence[str], count: int) -> list[tuple[float, int]]:
        """Dice's coefficient, with each word weighted by its rarity, and the pair's number."""
        found = sorted(self.by_word[0].find(sorted(set(words))), key=len)
        weights = self._rarity(np.array([*map(len, found)]))
        if not (led_to := [pairs for pairs in found if len(pairs)]):
            return []
        # Only the rarest words lead to pairs, but all of them count.
        enough = int(np.searchsorted(np.cumsum([*map(len, led_to)]), _MOST_CANDIDATES))
        some = np.unique(np.concatenate(led_to[: max(enough, 1)]))[: -10 * _MOST_CANDIDATES : -1]
        shared = sum(
            weight * (pairs.take(pairs.searchsorted(some), mode="clip") == some)
            for pairs, weight in zip(led_to, weights[-len(led_to) :], strict=True)
        )
        dice = shared / (self._weights[some] + weights.sum())
        best = np.argsort(-dice, kind="stable")[:count]
        return [*zip(dice[best].tolist(), some[best].tolist(), strict=True)]

    def _rarity(self, pairs_with_word: F64) -> F64:
        return np.log((len(self.pairs) + 2) / (pairs_with_word + 1))

    @cached_property
    def _weights(self) -> F64:
        index = self.by_word[0]
        sizes = np.diff(index.starts)
        weights = self._rarity(sizes.astype(float)).repeat(sizes)
        return np.bincount(index.pairs, weights, len(self.pairs)).astype(float)

    def contents(self) -> Contents:
        by_source_word, by_target_word = self.by_word
        index = {
            "sources": self.by_source.contents(),
            "source_words": by_source_word.contents(),
            "target_words": by_target_word.contents(),
        }
        return {"pairs": self.pairs.contents(), "pair_index": index}

    @classmethod
    def restore(cls, stored: Stored, tokenizers: Tokenizers) -> Self:
        pairs = PackedPairs.restore(stored.part("pairs"))
        if "pair_index" not in stored:
            return cls.read([*pairs], tokenizers)
        by_source, by_source_word, by_target_word = (
            Index.restore(stored.part("pair_index").part(name), len(pairs))
            for name in ("sources", "source_words", "target_words")
        )
        return cls(pairs, by_source, (by_source_word, by_target_word))


@dataclass(frozen=True, eq=False)
class Memory:
    """It never changes: a translator that learns takes a new one."""

    tokenizers: Tokenizers
    trained: IndexedPairs
    dev: IndexedPairs | None = None
    taught: tuple[Pair, ...] = ()
    """What a person has taught it, oldest first."""
    _taught_by_key: dict[str, list[int]] = field(default_factory=dict)
    """Later memories add to it, so what it finds must be checked."""

    def __len__(self) -> int:
        return sum(len(part.pairs) for part in self._stored) + len(self.taught)

    def __iter__(self) -> Iterator[Pair]:
        return chain(*(part.pairs for part in self._stored), self.taught)

    @property
    def learned(self) -> list[Pair]:
        """The pairs that came after training."""
        return [*(self.dev.pairs if self.dev else ()), *self.taught]

    def taught_also(self, pairs: Sequence[Pair]) -> "Memory":
        by_key = self._taught_by_key if self.taught else {}
        for n, (source, _) in enumerate(pairs, len(self.taught)):
            for key in _keys_of_line(source):
                by_key.setdefault(key, []).append(n)
        return replace(self, taught=(*self.taught, *pairs), _taught_by_key=by_key)

    def has_just_learned(self, pair: Pair) -> bool:
        """Whether it is the newest pair that was taught for its source."""
        latest = self._taught_by_key.get(normalized(pair[0]), [len(self.taught)])[-1]
        return self.taught[latest : latest + 1] == (pair,)

    def untaught(self) -> "Memory":
        return replace(self, taught=(), _taught_by_key={})

    def translations(self, source: str) -> list[str]:
        return [*dict.fromkeys(match.target for match in self.matches([source]).get(0, ()))]

    def matches(self, lines: Sequence[str]) -> dict[int, list[Match]]:
        """By their numbers, the lines that are stored, or would be but for their numbers and codes.

        The very line comes before one like it. Then the newest taught pair is first, and after
        the taught ones the commonest.
        """
        keys = [(n, key) for n, line in enumerate(lines) for key in _keys_of_line(line)]
        stored = [part.by_source.find(key for _, key in keys) for part in self._stored]
        found: dict[int, list[Match]] = {}
        for (n, key), *numbers in zip(keys, *stored, strict=True):
            if key in self._taught_by_key or any(map(len, numbers)):
                matches = self._matches(normalized(lines[n]), key, numbers)
                found.setdefault(n, []).extend(matches)
        return found

    def _matches(self, line: str, key: str, numbers: Sequence[I32]) -> Iterator[Match]:
        latest = self._taught_by_key.get(key, [])[: -_MOST_MATCHES - 1 : -1]
        taught = [self.taught[n] for n in latest if n < len(self.taught)]
        stored = Counter(
            part.pairs[n]
            for part, some in reversed([*zip(self._stored, numbers, strict=True)])
            for n in some[:: -1 - len(some) // _MOST_COUNTED].tolist()
        )
        commonest = [pair for pair, _ in stored.most_common(_MOST_MATCHES)]
        for n, (source, target) in enumerate([*taught, *commonest]):
            source, text = normalized(source), target.strip()
            if source == line == key:
                yield Match(text, is_taught=n < len(taught))
            elif source != line != key and (new := refilled(source, text, line)):
                yield Match(new, is_taught=n < len(taught))

    def nearest(self, source: str, count: int = 3) -> list[Neighbour]:
        """The distinct pairs whose sources are most like this one, the nearest first."""
        words, found = self._words(source, 0), dict[Pair, Neighbour]()
        matcher = SequenceMatcher(b=words)
        shortlist = [
            (dice, n, part)
            for part in self._newest_first
            for dice, n in part.sharing_most(words, _REPEATS * (count + _SPARE))
        ]
        for _, n, part in sorted(shortlist, key=lambda entry: -entry[0]):
            if len(found) == count + _SPARE:
                break
            if (pair := part.pairs[n]) not in found:
                matcher.set_seq1(self._words(pair[0], 0))
                found[pair] = Neighbour(*pair, matcher.ratio(), part is not self.trained)
        return sorted(found.values(), key=lambda one: -one.similarity)[:count]

    def may_hold(self, words: Sequence[str], side: int) -> Iterator[Pair]:
        """The pairs whose side 0 or 1 the index has for all these words. Learned ones are first.

        They come a stride at a time, so that the first few are from all over the corpus.
        """
        for part in self._newest_first if words else ():
            numbers = reduce(np.intersect1d, part.by_word[side].find(words)).tolist()
            stride = 1 + len(numbers) // _STRIDES
            for first in range(stride):
                yield from map(part.pairs.__getitem__, numbers[first::stride])

    def _words(self, line: str, side: int) -> list[str]:
        return self.tokenizers[side].words(Segment.of(line).masked)

    @property
    def _stored(self) -> list[IndexedPairs]:
        return [self.trained, self.dev] if self.dev else [self.trained]

    @cached_property
    def _newest_first(self) -> list[IndexedPairs]:
        taught = [IndexedPairs.read(self.taught, self.tokenizers)] if self.taught else []
        return [*taught, *reversed(self._stored)]

    def contents(self) -> Contents:
        """What was taught is not among them, but in a file of its own."""
        return self.trained.contents() | {"dev": self.dev and self.dev.contents()}

    @classmethod
    def restore(cls, stored: Stored, tokenizers: Tokenizers) -> Self:
        dev = IndexedPairs.restore(stored.part("dev"), tokenizers) if "dev" in stored else None
        return cls(tokenizers, IndexedPairs.restore(stored, tokenizers), dev)
