"""From a line of text to the words that the decoder covers."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import chain, pairwise
from typing import NamedTuple

import regex

from smt.text.sentences import split_sentences
from smt.text.subwords import Part, Subwords, letters_of
from smt.text.tokenizer import CHUNK, VERBATIM, Tokenizer, fold
from smt.text.vocabulary import UNKNOWN

_REMEMBERED_CHUNKS, _LONGEST_REMEMBERED = 200_000, 60
_SHORTEST_UNKNOWN = 4
_VERBATIM = regex.compile(rf"(?!&)(?:{VERBATIM})|\d+(?:[.,:/-]\d+)*", regex.VERBOSE | regex.V1)
_ORDERED = regex.compile(r"<|%(?!\(|\d+\$|\{)|\{\}|\[X")
_ENCLOSING = regex.compile(r"[[\p{Ps}\p{Pe}\p{Pi}\p{Pf}\"]--['‘’‚]]|&quot;", regex.V1)
_CHUNK_WITH_MARKUP = regex.compile(
    r"(?:</?[A-Za-z][^<>\n]{0,600}>|\{\{[^{}\n]{1,100}\}\}|[^ \t\n])+"
)


class Role(IntEnum):
    KNOWN = 0
    UNKNOWN = 1
    VERBATIM = 2
    """A number, URL or named placeholder: copied, wherever it fits."""
    MARKUP = 3
    """A tag or unnamed placeholder: copied in its place."""
    TERM = 4
    """One or more tokens that the glossary translates."""
    GUESSED = 5
    """An unknown word, whose `folded` is the target word that it is taken for."""


class Word(NamedTuple):
    text: str
    folded: str
    id: int
    """UNKNOWN unless the phrase table may translate it."""
    role: Role
    is_wall: bool
    is_attached: bool
    """No space stands before it."""
    continues: bool = False
    """It is a piece of a word, and not the first."""


Glossary = Mapping[str, Mapping[tuple[str, ...], Sequence[str]]]
"""By first word, and longest first: each term's words and its translations."""


def is_verbatim(word: str) -> bool:
    return not word.isalpha() and bool(
        _VERBATIM.fullmatch(word.replace("[x", "[X").replace("x]", "X]"))
    )


def encloses(word: str) -> bool:
    return not word.isalpha() and bool(_ENCLOSING.fullmatch(word))


def index_glossary(terms: Iterable[tuple[str, str]], tokenizer: Tokenizer) -> Glossary:
    glossary: dict[str, dict[tuple[str, ...], list[str]]] = {}
    entries = [(tuple(tokenizer.words(term)), translation) for term, translation in terms]
    for words, translation in sorted(entries, key=lambda entry: -len(entry[0])):
        if words and translation.strip():
            glossary.setdefault(words[0], {}).setdefault(words, []).append(translation)
    return glossary


class SourceReader:
    def __init__(
        self, tokenizer: Tokenizer, subwords: Subwords, translatable: Mapping[str, int]
    ) -> None:
        self._tokenizer, self._subwords, self._translatable = tokenizer, subwords, translatable
        self._chunks: dict[str, list[Word]] = {}

    def words(self, text: str, glossary: Glossary) -> list[Word]:
        pattern = _CHUNK_WITH_MARKUP if "<" in text or "{{" in text else CHUNK
        known = self._chunks
        words = [*chain(*[known.get(chunk) or self._cut(chunk) for chunk in pattern.findall(text)])]
        return list(_with_terms(words, glossary)) if glossary else words

    def sentences(self, line: str, glossary: Glossary) -> list[list[Word]]:
        """The line's sentences. Markup and terms are found first, so no end falls inside one."""
        words = self.words(line, glossary)
        spans = split_sentences(line)
        if len(spans) < 2:
            return [words] if words else []
        sentences: list[list[Word]] = [[]]
        offset, ends = 0, iter([end for _, end in spans[:-1]])
        end = next(ends)
        for word in words:
            for part in word.text.split():
                offset = line.index(part, offset) + len(part)
            sentences[-1].append(word)
            if offset == end:
                sentences.append([])
            while end <= offset:
                end = next(ends, len(line) + 1)
        return [sentence for sentence in sentences if sentence]

    def pieces(self, sentence: Sequence[Word]) -> Sequence[Word]:
        """The sentence with its unknown words cut into known pieces, where they can be."""
        if not self._subwords:
            return sentence
        return [
            piece
            for n, word in enumerate(sentence)
            for piece in (self._divide(word, n == 0) if word.role == Role.UNKNOWN else [word])
        ]

    def _divide(self, word: Word, is_first: bool) -> list[Word]:
        known, may_be_name = self._translatable, word.text[0].isupper() and not is_first
        if may_be_name and word.folded not in self._subwords.cuts:
            return [word]
        parts = self._subwords.divide(word.folded, known)
        # Letters that nothing translates go with a neighbour, unless they may be a word.
        kept: list[Part] = []
        for part in parts:
            may_be_word = self._subwords.unspaced and len(part.piece) >= _SHORTEST_UNKNOWN
            if part.piece in known or may_be_word:
                kept.append(part)
            elif kept:
                kept[-1] = kept[-1]._replace(end=part.end)
        if len(parts) == 1 or all(letters_of(piece) != piece for piece, _ in kept):
            return [word]
        ends = [_typed_offset(word, part.end) for part in kept[:-1]] + [len(word.text)]
        return [
            Word(
                word.text[start:end],
                piece,
                known.get(piece, UNKNOWN),
                Role.KNOWN if piece in known else Role.UNKNOWN,
                is_wall=False,
                is_attached=word.is_attached or n > 0,
                continues=n > 0,
            )
            for n, ((piece, _), (start, end)) in enumerate(
                zip(kept, pairwise([0, *ends]), strict=True)
            )
        ]

    def _cut(self, chunk: str) -> list[Word]:
        words, last_end = [], -1
        for start, end in self._tokenizer.cut(chunk):
            words.append(self._word(chunk[start:end], start == last_end))
            last_end = end
        if len(chunk) <= _LONGEST_REMEMBERED and len(self._chunks) < _REMEMBERED_CHUNKS:
            self._chunks[chunk] = words
        return words

    def _word(self, text: str, is_attached: bool) -> Word:
        folded = fold(text)
        number = self._translatable.get(folded, UNKNOWN)
        if number != UNKNOWN:
            role = Role.KNOWN
        elif is_verbatim(text):
            role = Role.MARKUP if _ORDERED.match(text) else Role.VERBATIM
        else:
            role = Role.UNKNOWN
        return Word(text, folded, number, role, role == Role.MARKUP or encloses(text), is_attached)


def _typed_offset(word: Word, offset: int) -> int:
    """Folding composes accents, so a place in the folded word may lie later in the typed one."""
    places = range(len(word.text) + 1)
    return bisect_right(places, offset, key=lambda end: len(fold(word.text[:end]))) - 1


def _with_terms(words: list[Word], glossary: Glossary) -> Iterator[Word]:
    folded, start = [word.folded for word in words], 0
    while start < len(words):
        word, length = words[start], 1
        for term in glossary.get(word.folded, ()):
            if tuple(folded[start : start + len(term)]) == term:
                length = len(term)
                rest = words[start + 1 : start + length]
                text = word.text + "".join(
                    " " * (not more.is_attached) + more.text for more in rest
                )
                word = Word(text, "\n".join(term), UNKNOWN, Role.TERM, False, word.is_attached)
                break
        yield word
        start += length


def translations_of(term: Word, glossary: Glossary) -> Sequence[str]:
    words = tuple(term.folded.split("\n"))
    return glossary[words[0]][words]
