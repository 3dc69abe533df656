"""Whole texts to word ids, a block at a time. Python sees each distinct chunk only once."""

import math
import struct
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from smt.core.arrays import I32, I64, Sentences, starts_of
from smt.core.jit import kernel
from smt.text.abbreviations import learn_abbreviations
from smt.text.cache import Cache
from smt.text.characters import composed
from smt.text.chunks import Chunks, scan
from smt.text.tokenizer import Tokenizer
from smt.text.vocabulary import Vocabulary

_COUNTER_BYTES = 16 << 20


@dataclass(frozen=True)
class Encoded:
    """One language's text as ids, with what it takes to encode more of it."""

    tokenizer: Tokenizer
    vocabulary: Vocabulary
    """Numbered from the commonest word down."""
    sentences: Sentences
    spellings: Mapping[str, float] = field(default_factory=dict)
    """How words were written where folding changed them, as shares of each word's uses."""

    def take(self, rows: I64) -> "Encoded":
        return replace(self, sentences=self.sentences.take(rows))

    def capitalised(self) -> set[str]:
        """The words that mostly have a capital, wherever they stand."""
        usual = (text for text, share in self.spellings.items() if share > 0.5)
        return {self.tokenizer.fold(text) for text in usual if text[0].isupper()}


def learn_tokenizer(lines: Sequence[str], *, tokenized: bool = False) -> Tokenizer:
    return _learn_tokenizer(scan(block_of(lines)), tokenized)


def _learn_tokenizer(chunks: Chunks, tokenized: bool) -> Tokenizer:
    tokenizer = Tokenizer.learn(chunks.distinct(), tokenized=tokenized)
    return replace(tokenizer, abbreviations=learn_abbreviations(chunks, tokenizer.fold))


def encode(
    lines: Sequence[str], *, tokenized: bool = False, tokenizer: Tokenizer | None = None
) -> Encoded:
    """One sentence for each line. It learns a vocabulary, and a tokeniser if none is given."""
    chunks = scan(block_of(lines))
    tokenizer = tokenizer or _learn_tokenizer(chunks, tokenized)
    # Words are numbered as they come, and again once they have been counted.
    index: defaultdict[str, bytes] = defaultdict(lambda: struct.pack("i", len(index)))
    ids, starts = Encoder(tokenizer, index.__getitem__, width=1, limit=0).encode(chunks).words()
    uses = np.bincount(ids)
    order = np.argsort(-uses, kind="stable")
    words = list(index)
    vocabulary = Vocabulary([words[n] for n in order.tolist()])
    sentences = Sentences(np.argsort(order).astype(np.int32)[ids], starts)
    counted = zip(chunks.distinct(), np.bincount(chunks.lines.ids).tolist(), strict=True)
    shares = _shares(_spellings(tokenizer, counted), dict(zip(words, uses.tolist(), strict=True)))
    return Encoded(tokenizer, vocabulary, sentences, shares)


def _spellings(tokenizer: Tokenizer, chunks: Iterable[tuple[str, int]]) -> Counter[tuple[str, str]]:
    """How often each word is written in each way but its own, in chunks with those counts."""
    found: Counter[tuple[str, str]] = Counter()
    for chunk, count in chunks:
        for start, end in tokenizer.cut(chunk) if tokenizer.fold(chunk) != chunk else ():
            word, text = tokenizer.fold(chunk[start:end]), composed(chunk[start:end])
            if text != word:
                found[word, text] += count
    return found


def _shares(spellings: Counter[tuple[str, str]], uses: Mapping[str, int]) -> dict[str, float]:
    return {text: count / uses[word] for (word, text), count in spellings.items()}


def block_of(lines: Sequence[str]) -> bytes:
    text = "\n".join([*(line.replace("\n", " ") for line in lines), ""])
    return text.encode("utf-8", "surrogatepass")


def _words(tokenizer: Tokenizer, chunk: str) -> list[str]:
    return [tokenizer.fold(chunk[start:end]) for start, end in tokenizer.cut(chunk)]


class WordCounter:
    """Learns a tokeniser and a vocabulary from blocks, holding about `limit` strings of each kind.

    The tokeniser learns from the first `limit` distinct chunks. Whenever there are more words than
    that, the rarer half is forgotten.
    """

    def __init__(self, tokenized: bool, limit: float = math.inf) -> None:
        self._tokenized, self._limit = tokenized, limit
        self._tokenizer: Tokenizer | None = None
        self._chunks: dict[str, int] = {}
        self._words: Counter[str] = Counter()
        self._spellings: Counter[tuple[str, str]] = Counter()
        self.cuts: Mapping[str, list[str]] = {}
        """The words of recent chunks, which an `Encoder` need not cut again."""

    def add(self, chunks: Chunks) -> None:
        if len(self._chunks) > self._limit:
            self._cut_chunks()
            if len(self._words) > self._limit:
                self._words = Counter(dict(self._words.most_common(int(self._limit) // 2)))
            kept = self._spellings.most_common(int(self._limit) // 4)
            self._spellings = Counter({key: n for key, n in kept if key[0] in self._words})
        seen, counts = self._chunks, np.bincount(chunks.lines.ids).tolist()
        for chunk, count in zip(chunks.distinct(), counts, strict=True):
            seen[chunk] = seen.get(chunk, 0) + count

    def finish(self) -> tuple[Tokenizer, Vocabulary, dict[str, float]]:
        """The last are the spellings, as `Encoded` has them."""
        tokenizer = self._cut_chunks()
        words = sorted(self._words, key=self._words.__getitem__, reverse=True)
        shares = _shares(self._spellings, self._words)
        self._words.clear()
        self._spellings.clear()
        return tokenizer, Vocabulary(words[: int(min(self._limit, len(words)))]), shares

    def _cut_chunks(self) -> Tokenizer:
        if self._tokenizer is None:
            self._tokenizer = Tokenizer.learn(self._chunks, tokenized=self._tokenized)
            self.cuts = Cache(
                partial(_words, self._tokenizer), item_bytes=120, limit=_COUNTER_BYTES
            )
        words, cuts = self._words, self.cuts
        for chunk, count in self._chunks.items():
            for word in cuts[chunk]:
                words[word] = words.get(word, 0) + count
        self._spellings.update(_spellings(self._tokenizer, self._chunks.items()))
        self._chunks.clear()
        return self._tokenizer


class Tokens(NamedTuple):
    """A block's tokens."""

    records: I32
    """[distinct token, field]. The first field is the word's id."""
    sentences: Sentences
    """Each line as rows of `records`."""
    chunks: I32
    """For each token, which of its line's chunks it is part of."""

    def words(self) -> Sentences:
        return Sentences(self.records[:, 0].take(self.sentences.ids), self.sentences.starts)


class Encoder:
    """Turns each token into the `width` 32-bit numbers that `describe` packs for its word.

    Threads may share one. It remembers chunks in about `limit` bytes, and then starts afresh.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        describe: Callable[[str], bytes],
        width: int,
        limit: float = math.inf,
    ) -> None:
        self._describe, self._width = describe, width
        self._known = Cache(partial(_packed, tokenizer, describe), item_bytes=1, limit=limit)

    def encode(self, chunks: Chunks) -> Tokens:
        packed = [*map(self._known.__getitem__, chunks.distinct())]
        records = np.frombuffer(b"".join(packed), np.int32).reshape(-1, self._width)
        sizes = np.fromiter(map(len, packed), np.int64, len(packed)) // (4 * self._width)
        rows, places = np.empty((2, sizes.take(chunks.lines.ids).sum()), np.int32)
        sentences = Sentences(rows, np.zeros_like(chunks.lines.starts))
        _expand(chunks.lines, starts_of(sizes), sentences, places)
        return Tokens(records, sentences, places)

    def remember(self, cuts: Mapping[str, list[str]]) -> None:
        for chunk, words in cuts.items():
            self._known.keep(chunk, b"".join(map(self._describe, words)))


def _packed(tokenizer: Tokenizer, describe: Callable[[str], bytes], chunk: str) -> bytes:
    return b"".join(map(describe, _words(tokenizer, chunk)))


@kernel
def _expand(lines: Sentences, first_rows: I64, sentences: Sentences, places: I32) -> None:
    token = 0
    for n in range(len(lines.starts) - 1):
        for at in range(lines.starts[n], lines.starts[n + 1]):
            for row in range(first_rows[lines.ids[at]], first_rows[lines.ids[at] + 1]):
                sentences.ids[token], places[token] = row, at - lines.starts[n]
                token += 1
        sentences.starts[n + 1] = token
