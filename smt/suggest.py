"""What to have translated next: the sentences of a pool that would teach a model most per word.

A word or short phrase is worth how often the rest of the pool needs it, and less for each time
that the model has met it (feature decay, Biçici and Yuret 2011):

    worth(g) = (pool(g) - D) weight(length of g) / (1 + met(g))^2

Sentences are chosen greedily, by the worth of their n-grams over their length, and a chosen one
counts as met. Worth can only fall, so an old figure is an upper bound, and only the sentence with
the highest bound is ever valued again (Minoux 1978).
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from smt.api import StrPath, is_translator, load_for_decoding
from smt.core.arrays import F64, I32, I64, Bools, Sentences
from smt.core.errors import InputError
from smt.core.hashing import phrase_keys
from smt.core.jit import inline, kernel
from smt.core.numbering import Numbering, pair_keys
from smt.core.report import log, progress
from smt.corpus import read_lines
from smt.text.chunks import scan
from smt.text.encode import Encoder, block_of
from smt.translator.word import is_verbatim

if TYPE_CHECKING:
    from smt.translator.model import Translator

_WEIGHTS = (1.0, 0.3, 0.15)
"""Of words, bigrams and trigrams."""
_DISCOUNT = 0.9
_DECAY = 2
_OVERHEAD = 4
"""Tokens added to each sentence's length. Very short ones teach less than they seem to."""
_NOTHING = 0
"""The number of every word and n-gram that teaches nothing."""
_BLOCK_LINES = 20_000
_SHOWN = 3


class Suggestion(NamedTuple):
    text: str
    reason: str
    line: int
    """In the pool, from 1."""
    gain: float
    """What it teaches per token, after the suggestions before it."""


def suggest(
    model: "StrPath | Translator",
    pool: StrPath | Iterable[str],
    count: int = 10,
    *,
    encoding: str | None = None,
    max_length: int = 250,
) -> list[Suggestion]:
    """Up to `count` sentences of the pool, a file or a list of lines, the most useful first.

    A numeral model has its own `suggest`, which chooses numbers.
    """
    loaded = load_for_decoding(model) if isinstance(model, str | os.PathLike) else model
    if not is_translator(loaded):
        raise InputError("This chooses sentences for a translator. For numbers: model.suggest().")
    if count < 1:
        raise InputError(f"Ask for one suggestion or more, not {count}.")
    lines = list(read_lines(pool, encoding) if isinstance(pool, str | os.PathLike) else pool)
    chosen = list(islice(_ranked(loaded, lines, max_length), count))
    if len(chosen) < count:
        log.warning("Only %d of the pool's lines would teach the model anything.", len(chosen))
    return chosen


class _Pool(NamedTuple):
    starts: I64
    ngrams: I32
    """[token, length - 1]: the number of the n-gram that ends at the token."""
    worth: F64
    """By n-gram, while the model has never met it."""
    met: F64


def _ranked(model: "Translator", lines: Sequence[str], max_length: int) -> Iterator[Suggestion]:
    words = _Words(model)
    sentences = words.encode(lines)
    if not len(sentences.ids):
        raise InputError("The pool has no words. Give untranslated sentences, one on each line.")
    later = words.encode([source for source, _ in model.memory.learned])
    sample = words.encode([source for source, _ in model.aligner.examples])
    learned = Sentences.join([sample, later])
    is_open = _is_new(sentences, learned) & (sentences.lengths > 0)
    for start in range(0, len(lines), _BLOCK_LINES):
        stored = model.memory.matches(lines[start : start + _BLOCK_LINES])
        is_open[[start + n for n, matches in stored.items() if matches]] = False
    if long := np.count_nonzero(sentences.lengths > max_length):
        log.warning("Lines left out of the pool: %d over --max-length %d.", long, max_length)
    pool, frequency = _survey(model, words, sentences, learned, later)

    # A tournament: node k holds the best of nodes 2k and 2k + 1, and the lines are the leaves.
    bounds = np.where(is_open & (sentences.lengths <= max_length), np.inf, 0.0)
    winners = np.tile(np.arange(len(lines)), 2)
    _open_tournament(pool, bounds, winners)
    while bounds[n := _take_best(pool, bounds, winners)] > 0:
        reason = _reason(model, lines[n], pool, n, frequency)
        yield Suggestion(lines[n].strip(), reason, n + 1, float(bounds[n]))
        np.add.at(pool.met, pool.ngrams[pool.starts[n] : pool.starts[n + 1]], 1)
        pool.ngrams[pool.starts[n] : pool.starts[n + 1]] = _NOTHING


class _Words:
    """Numbers words as the model's engine does, and then the pool's others as they come."""

    def __init__(self, model: "Translator") -> None:
        source = model.engine.source
        self.words, self.index = list(source.vocabulary.words), dict(source.vocabulary.index)
        self._encoder = Encoder(source.tokenizer, self._packed, width=1)

    def _packed(self, word: str) -> bytes:
        if word not in self.index:
            self.index[word] = len(self.words)
            self.words.append(word)
        return np.int32(self.index[word]).tobytes()

    def encode(self, lines: Sequence[str]) -> Sentences:
        parts = [Sentences.of([])]
        with progress("Reading the pool", len(lines)) as advance:
            for start in range(0, len(lines), _BLOCK_LINES):
                block = block_of(lines[start : start + _BLOCK_LINES])
                parts.append(self._encoder.encode(scan(block)).words())
                advance(parts[-1].size)
        return Sentences.join(parts)


def _is_new(sentences: Sentences, learned: Sentences) -> Bools:
    """Whether each sentence stands for the first time, whatever its case and spacing."""
    numbering, is_new = Numbering(), np.zeros(sentences.size, np.bool_)
    numbering.add(phrase_keys(learned))
    is_new[numbering.add(phrase_keys(sentences))[1]] = True
    return is_new


def _survey(
    model: "Translator", words: _Words, sentences: Sentences, learned: Sentences, later: Sentences
) -> tuple[_Pool, I64]:
    """Number the pool's n-grams, and count each in the pool and in what the model has learned."""
    terms = {model.engine.source.tokenizer.fold(term) for term, _ in model.terms}
    teaches = np.array([not (is_verbatim(word) or word in terms) for word in words.words])
    number_of = np.where(teaches, np.arange(1, len(teaches) + 1), _NOTHING).astype(np.int32)
    table = model.engine.decoder.table
    known = Sentences.join([learned, table.source])
    ngrams, known_ngrams, frequencies = _number_ngrams(sentences, known, number_of)
    worth = np.concatenate(
        [
            weight * (times - _DISCOUNT) * (times > (column > 0))  # a phrase has to recur
            for column, (weight, times) in enumerate(zip(_WEIGHTS, frequencies, strict=True))
        ]
    )
    worth[_NOTHING] = 0

    # Only a sample of a large corpus is counted, and the phrase table stands for the rest.
    in_sample, in_table = np.split(known_ngrams[:, 1:], [len(learned.ids)])
    met = np.bincount(in_sample.ravel(), minlength=len(worth)).astype(np.float64)
    times = np.bincount(table.phrase_of_option, table.joint_count, table.source.size)
    np.maximum.at(met, in_table, np.repeat(times, table.source.lengths)[:, None])
    ids = np.array([words.index.get(word, -1) for word in model.aligner.source.vocabulary.words])
    met[number_of[ids[ids >= 0]]] = model.aligner.model.tokens[0][:-1][ids >= 0]
    np.add.at(met, number_of[later.ids], 1)
    return _Pool(sentences.starts, ngrams, worth, met), np.concatenate(frequencies)


def _number_ngrams(pool: Sentences, other: Sentences, number_of: I32) -> tuple[I32, I32, list[I64]]:
    """The n-grams of both texts by their numbers in the pool, and each length's counts there."""
    ngrams, others = (np.zeros((len(text.ids), len(_WEIGHTS)), np.int32) for text in (pool, other))
    ngrams[:, 0], others[:, 0] = number_of[pool.ids], number_of[other.ids]
    frequencies = [np.bincount(ngrams[:, 0], minlength=len(number_of) + 1)]
    with progress("Counting phrases", (len(_WEIGHTS) - 1) * pool.size) as advance:
        for column in range(1, len(_WEIGHTS)):
            recurs = np.concatenate(frequencies) > 1
            recurs[_NOTHING] = False
            numbering, first = Numbering(), len(recurs)
            for line in range(0, pool.size, _BLOCK_LINES):
                starts = pool.starts[line : line + _BLOCK_LINES + 1]
                ends, keys = _longer(ngrams[:, column - 1], starts, recurs)
                ngrams[ends, column] = first + numbering.add(keys)[0]
                advance(len(starts) - 1)
            ends, keys = _longer(others[:, column - 1], other.starts, recurs)
            found = numbering.find(keys)
            others[ends, column] = np.where(found < 0, _NOTHING, first + found)
            frequencies.append(np.bincount(ngrams[:, column])[first:])
    return ngrams, others, frequencies


def _longer(shorter: I32, starts: I64, recurs: Bools) -> tuple[I64, I64]:
    """Where two recurring n-grams overlap in a longer one, and its key. No other can recur."""
    here = shorter[starts[0] : starts[-1]]
    is_useful = recurs[here]
    continues = np.zeros(len(here) + 1, np.bool_)
    continues[1:-1] = is_useful[:-1] & is_useful[1:]
    continues[starts - starts[0]] = False
    ends = np.flatnonzero(continues)
    return starts[0] + ends, pair_keys(here[ends - 1], here[ends])


@inline
def _gain(pool: _Pool, n: int) -> float:
    """What sentence n would teach per token. An n-gram that it repeats is worth less each time."""
    start, end = pool.starts[n], pool.starts[n + 1]
    total = 0.0
    for token in range(start, end):
        for column in range(pool.ngrams.shape[1]):
            ngram = pool.ngrams[token, column]
            total += pool.worth[ngram] / (1 + pool.met[ngram]) ** _DECAY
            pool.met[ngram] += 1
    for token in range(start, end):
        for column in range(pool.ngrams.shape[1]):
            pool.met[pool.ngrams[token, column]] -= 1
    return total / (end - start + _OVERHEAD)


@inline
def _play(bounds: F64, winners: I64, node: int) -> None:
    one, other = winners[2 * node], winners[2 * node + 1]
    wins = bounds[one] > bounds[other] or (bounds[one] == bounds[other] and one < other)
    winners[node] = one if wins else other


@kernel
def _open_tournament(pool: _Pool, bounds: F64, winners: I64) -> None:
    for n in range(len(bounds)):
        if bounds[n] > 0:
            bounds[n] = _gain(pool, n)
    for node in range(len(bounds) - 1, 0, -1):
        _play(bounds, winners, node)


@kernel
def _take_best(pool: _Pool, bounds: F64, winners: I64) -> int:
    """Value the leader again until its bound turns out to be its gain."""
    while bounds[winners[1]] > 0:
        n = winners[1]
        gain = _gain(pool, n)
        if gain >= bounds[n]:
            break
        bounds[n] = gain
        node = (len(bounds) + n) // 2
        while node:
            _play(bounds, winners, node)
            node //= 2
    return winners[1]


def _reason(model: "Translator", line: str, pool: _Pool, n: int, frequency: I64) -> str:
    """The few words and phrases that count most, each with its frequency in the pool."""
    tokens = model.engine.source.tokenizer.tokens(line)
    ngrams = pool.ngrams[pool.starts[n] : pool.starts[n + 1]]
    gains = pool.worth[ngrams] / (1 + pool.met[ngrams]) ** _DECAY
    shown: dict[int, str] = {}
    covered: set[int] = set()
    for place in np.argsort(-gains, axis=None, kind="stable").tolist():
        last, more = divmod(place, len(_WEIGHTS))
        if len(shown) == _SHOWN or gains[last, more] <= gains.max() / 20:
            break
        ngram, span = ngrams[last, more], range(last - more, last + 1)
        if ngram not in shown and covered.isdisjoint(span):
            text = " ".join(line[tokens[span[0]].start : tokens[last].end].split())
            times = round(pool.met[ngram])
            status = f"met {times}×" if times else "new phrase" if more else "new word"
            shown[ngram] = f"{status} “{text}” ({frequency[ngram]:,} in the pool)"
            covered.update(span)
    return "; ".join(shown.values())
