"""A reversible tokeniser for any script.

A line is cut at spaces and tabs into *chunks*, and each chunk is cut into tokens without regard
to its neighbours, so a corpus needs this Unicode logic only once for each distinct chunk. Tokens
are spans of the line: nothing is escaped or reserved, and the text between them is white space.
Invisible characters, such as soft hyphens, go with the token before them and never affect it.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import regex

from smt.core.store import Contents, Stored
from smt.text.cache import Cache
from smt.text.characters import INVISIBLE, UNSPACED_SCRIPT, composed, visible
from smt.text.codes import find_codes

Span = tuple[int, int]

CHUNK = re.compile(r"[^ \t\n]+")

_LETTER = rf"[[\p{{L}}\p{{N}}_]--{UNSPACED_SCRIPT}]"
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}\p{{Cf}}]*"
_WORD = rf"{_RUN}(?:(?:[-‐'’.:·]|(?<=\d)[,/](?=\d)){_RUN})*"
# Flags are paired here because \X counts back through a whole run of them for each one.
_REST = r"\.{2,}|-{2,}|\p{Regional_Indicator}{1,2}|(?=\S)\X"
_FLAGS = regex.VERBOSE | regex.V1
_TOKEN = regex.compile(f"{_WORD}|{_REST}", _FLAGS)
_TOKEN_WITH_FINAL_APOSTROPHE = regex.compile(f"{_WORD}['’]?|{_REST}", _FLAGS)
_ABBREVIATED = regex.compile(
    r"""  \p{Cased}\p{M}* | \d{1,2}                          # an initial or an ordinal
        | (?:\w{1,2}\.-?)+ \p{L}{1,2}                        # e.g, U.S, Ph.D
        | [[A-Za-z]--[AEIOUYaeiouy]] [[a-z]--[aeiouy]]{1,3}  # no vowel: Mr, vs, bzw
    """,
    regex.VERBOSE | regex.V1,
)
_APOSTROPHE = re.compile("['’]")
_VISIBLE = re.compile(f"[^{INVISIBLE}]")
_OPENS_QUOTE = regex.compile(r"^\p{P}*['‘]\p{L}")
_ENDS_IN_APOSTROPHE = regex.compile(r"[\p{L}\p{M}]['’]\p{P}*$")

# An affix at an apostrophe is a word of its own once it leans on this many free-standing words.
_CLITIC_HOSTS = 5
_LONGEST_CLITIC = 40
_DOTLESS_SHARE = 0.03


class Token(NamedTuple):
    word: str
    """The token as models know it: see `fold`."""
    start: int
    end: int
    chunk: int
    """Which of the line's own space-separated tokens it is part of."""


def fold(text: str) -> str:
    """One form for a word, whatever its case, accent encoding, apostrophes or invisible hints."""
    if text.isascii():
        return text.lower()
    small = visible(text).lower().replace("i\u0307", "i")  # İ leaves its dot behind
    return unicodedata.normalize("NFC", small).replace("’", "'")


def _fold_dotless(text: str) -> str:
    return fold(composed(text).replace("I", "ı"))


@dataclass(frozen=True)
class Tokenizer:
    tokenized: bool = False
    """The text comes tokenised, so each chunk is one token."""
    clitics: frozenset[str] = frozenset()
    """Affixes that are cut off at their apostrophe, such as `l'` or `'s`."""
    final_apostrophe: bool = False
    """An apostrophe that ends a word is a letter of it, and not a closing quote."""
    dotless_i: bool = False
    """The capital of `i` is `İ`, and `I` is that of `ı`."""
    abbreviations: frozenset[str] = frozenset()
    """The words whose full stop ends no sentence."""

    @classmethod
    def learn(cls, chunks: Collection[str], *, tokenized: bool = False) -> Self:
        """Learn what apostrophes and capitals do, from the distinct chunks of a text."""
        plain = cls(tokenized, dotless_i=_has_dotless_i(chunks))
        if tokenized:
            return plain
        folded = set(map(plain.fold, chunks))
        marked = [chunk for chunk in folded if "'" in chunk or "‘" in chunk]
        opening = sum(bool(_OPENS_QUOTE.search(chunk)) for chunk in marked)
        closing = sum(bool(_ENDS_IN_APOSTROPHE.search(chunk)) for chunk in marked)
        words = {word for chunk in marked for word in _TOKEN.findall(chunk)}
        is_letter = closing > 4 * opening + _CLITIC_HOSTS and closing > len(folded) / 200
        return cls(False, _find_clitics(words, folded), is_letter, plain.dotless_i)

    @cached_property
    def fold(self) -> Callable[[str], str]:
        """`fold`, by this language's rules of case."""
        return _fold_dotless if self.dotless_i else fold

    def upper(self, text: str) -> str:
        return (text.replace("i", "İ") if self.dotless_i else text).upper()

    def is_abbreviation(self, word: str) -> bool:
        """Whether a full stop after this word probably belongs to it."""
        has_the_shape = _ABBREVIATED.fullmatch(word, concurrent=False)
        return bool(has_the_shape) or self.fold(word) in self.abbreviations

    def cut(self, chunk: str) -> list[Span]:
        """The spans of one chunk's tokens."""
        if chunk.isascii():
            if self.tokenized or chunk.isalnum():
                return [(0, len(chunk))]
        elif (plain := visible(chunk)) != chunk:
            places = [*(match.start() for match in _VISIBLE.finditer(chunk)), len(chunk)]
            return [(places[start], places[end]) for start, end in self.cut(plain) if plain]
        elif self.tokenized:
            return [(0, len(chunk))]
        spans, at = [], 0
        for _, start, end in find_codes(chunk):
            spans += [*self._cut_prose(chunk, at, start), (start, end)]
            at = end
        return spans + self._cut_prose(chunk, at, len(chunk))

    def _cut_prose(self, chunk: str, start: int, end: int) -> list[Span]:
        pattern = _TOKEN_WITH_FINAL_APOSTROPHE if self.final_apostrophe else _TOKEN
        spans = [match.span() for match in pattern.finditer(chunk, start, end, concurrent=False)]
        if self.clitics and _APOSTROPHE.search(chunk, start, end):
            return [part for span in spans for part in self._cut_clitics(chunk, *span)]
        return spans

    def tokens(self, line: str) -> list[Token]:
        tokens, known, offset = [], self._chunks, 0
        for n, chunk in enumerate(CHUNK.findall(line)):
            offset = line.index(chunk, offset)
            for word, start, end in known[chunk]:
                tokens.append(Token(word, offset + start, offset + end, n))
            offset += len(chunk)
        return tokens

    def words(self, line: str) -> list[str]:
        known = self._chunks
        return [word for chunk in CHUNK.findall(line) for word, _, _ in known[chunk]]

    @cached_property
    def _chunks(self) -> Cache[str, list[tuple[str, int, int]]]:
        return Cache(self._words_of, item_bytes=200, limit=16 << 20)

    def _words_of(self, chunk: str) -> list[tuple[str, int, int]]:
        return [(self.fold(chunk[start:end]), start, end) for start, end in self.cut(chunk)]

    def _cut_clitics(self, chunk: str, start: int, end: int) -> list[Span]:
        spans = []
        for match in _APOSTROPHE.finditer(chunk, start + 1, max(start + 1, end - 1)):
            if self._is_clitic(chunk, start, match.end()):
                spans.append((start, match.end()))
            elif start < match.start() and self._is_clitic(chunk, match.start(), end):
                spans.append((start, match.start()))
            start = spans[-1][1] if spans else start
        return [*spans, (start, end)]

    def _is_clitic(self, chunk: str, start: int, end: int) -> bool:
        return end - start <= _LONGEST_CLITIC and self.fold(chunk[start:end]) in self.clitics

    def contents(self) -> Contents:
        return {
            "tokenized": self.tokenized,
            "clitics": sorted(self.clitics),
            "final_apostrophe": self.final_apostrophe,
            "dotless_i": self.dotless_i,
            "abbreviations": sorted(self.abbreviations),
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        return cls(
            stored.value("tokenized", bool),
            frozenset(map(str, stored.value("clitics", list))),
            stored.value("final_apostrophe", bool),
            stored.value("dotless_i", bool),
            frozenset(map(str, stored.value("abbreviations", list))),
        )


def _has_dotless_i(chunks: Collection[str]) -> bool:
    """Many words have `ı` or `İ`, and those with a capital `I` are not mostly seen with `i`."""
    marked = sum("ı" in chunk or "İ" in chunk or "I\u0307" in chunk for chunk in chunks)
    if marked < max(2, _DOTLESS_SHARE * len(chunks)):
        return False
    seen = set(map(composed, chunks))
    capitals = Counter(
        capital + chunk[0]
        for chunk in seen
        if chunk[:1] in ("i", "ı")
        for capital in "Iİ"
        if capital + chunk[1:] in seen
    )
    return capitals["İi"] + capitals["Iı"] >= capitals["Ii"]


def _find_clitics(words: set[str], free: set[str]) -> frozenset[str]:
    """Affixes whose hosts mostly stand alone too. Where the apostrophe is a letter, few do."""
    hosts: Counter[str] = Counter()
    free_hosts: Counter[str] = Counter()
    for word in words:
        left, _, right = word.partition("'")
        if left and right:
            for affix, host in ((left + "'", right), ("'" + right, left)):
                hosts[affix] += 1
                free_hosts[affix] += host in free and len(host) >= len(affix) - 1
    return frozenset(
        affix for affix, n in free_hosts.items() if n >= _CLITIC_HOSTS and 2 * n > hosts[affix]
    )
