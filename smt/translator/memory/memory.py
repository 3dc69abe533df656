"""A translation memory: the pairs that a translator was trained on and has learned, as typed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, reduce
from itertools import chain
from typing import Literal, NamedTuple, Self

import numpy as np

from smt.core.arrays import F64
from smt.core.store import Contents, Stored
from smt.corpus.blocks import Pair
from smt.text.characters import composed
from smt.text.encode import Encoded, encode
from smt.text.pairs import PackedPairs
from smt.text.tokenizer import Tokenizer
from smt.translator.memory.index import Index, keys_of

Side = Literal["source", "target"]
Tokenizers = tuple[Tokenizer, Tokenizer]

_SIDES = "source", "target"
_SHORTLIST = 20
"""So many pairs that share the rarest words are compared word by word."""


class Neighbour(NamedTuple):
    source: str
    target: str
    similarity: float
    """The share of both sources' words that match, in order."""
    is_learned: bool


def normalized(line: str) -> str:
    """The same for lines that differ only in their spaces, or in how accents are encoded."""
    return " ".join(composed(line).split())


@dataclass(frozen=True, eq=False)
class IndexedPairs:
    pairs: PackedPairs
    by_source: Index
    by_word: tuple[Index, Index]

    @classmethod
    def of(cls, pairs: Sequence[Pair], source: Encoded, target: Encoded) -> Self:
        keys = keys_of(normalized(line) for line, _ in pairs)
        by_word = Index.of_words(source), Index.of_words(target)
        return cls(PackedPairs.of(pairs), Index.of(keys, np.arange(len(pairs))), by_word)

    @classmethod
    def read(cls, pairs: Sequence[Pair], tokenizers: Tokenizers) -> Self:
        sides = (encode([pair[n] for pair in pairs], tokenizer=tokenizers[n]) for n in (0, 1))
        return cls.of(pairs, *sides)

    def sharing_most(self, words: Sequence[str], count: int) -> list[int]:
        """By Dice's coefficient, with each word weighted by how rare it is."""
        found = self.by_word[0].find(set(words))
        shared = np.zeros(len(self.pairs))
        weights = self._rarity(np.array([*map(len, found)]))
        for pairs, weight in zip(found, weights, strict=True):
            shared[pairs] += weight
        some = np.flatnonzero(shared)[::-1]
        dice = shared[some] / (self._weights[some] + weights.sum())
        best: list[int] = some[np.argsort(-dice.round(9), kind="stable")[:count]].tolist()
        return best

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
    learned: Sequence[Pair] = ()
    """Oldest first."""

    def __len__(self) -> int:
        return len(self.trained.pairs) + len(self.learned)

    def __iter__(self) -> Iterator[Pair]:
        return chain(self.trained.pairs, self.learned)

    def translations(self, source: str) -> list[str]:
        """Those stored for this very source: learned ones, newest first, then the commonest."""
        trained, learned = (self._exact(part, normalized(source)) for part in self._parts)
        commonest = (target for target, _ in Counter(trained).most_common())
        return [*dict.fromkeys(chain(reversed(learned), commonest))]

    def nearest(self, source: str, count: int = 3) -> list[Neighbour]:
        """The distinct pairs whose sources are most like this one, the nearest first."""
        words_of, found = self.tokenizers[0].words, dict[Pair, Neighbour]()
        matcher = SequenceMatcher(b=words_of(source))
        for part in reversed(self._parts):
            for n in part.sharing_most(words_of(source), count + _SHORTLIST):
                pair = part.pairs[n]
                matcher.set_seq1(words_of(pair[0]))
                found.setdefault(pair, Neighbour(*pair, matcher.ratio(), part is not self.trained))
        return sorted(found.values(), key=lambda one: -one.similarity)[:count]

    def holding(self, phrase: str, side: Side = "source") -> Iterator[Pair]:
        """The pairs with these words in a row on that side, in any case. Learned ones are first."""
        n = _SIDES.index(side)
        words_of = self.tokenizers[n].words
        if not (words := words_of(phrase)):
            return
        wanted = "\n".join(["", *words, ""])
        for part in reversed(self._parts):
            for number in reduce(np.intersect1d, part.by_word[n].find(words)).tolist():
                pair = part.pairs[number]
                if wanted in "\n".join(["", *words_of(pair[n]), ""]):
                    yield pair

    @cached_property
    def _parts(self) -> tuple[IndexedPairs, IndexedPairs]:
        return self.trained, IndexedPairs.read(self.learned, self.tokenizers)

    @staticmethod
    def _exact(part: IndexedPairs, source: str) -> list[str]:
        pairs = map(part.pairs.__getitem__, part.by_source.find([source])[0].tolist())
        return [target for stored, target in pairs if normalized(stored) == source]
