"""From a line of text to the words that the decoder covers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise

from smt.text.cache import Cache
from smt.text.characters import has_digit, visible
from smt.text.numbers import NUMBER, split_compound
from smt.text.segment.segmentation import Morph, Segmentation, letters_of
from smt.text.sentences import split_sentences
from smt.text.tokenizer import CHUNK, Span, Tokenizer, fold
from smt.text.vocabulary import UNKNOWN
from smt.translator.glossary import Glossary
from smt.translator.word import Role, Word, encloses, is_code

_SHORTEST_UNKNOWN = 4
_HYPHEN = re.compile("[-‐]")
_ORDERED = re.compile(r"<|%(?!\(|\d+\$|\{)|\{\}|\[X")
_CHUNK_WITH_MARKUP = re.compile(r"(?:</?[A-Za-z][^<>\n]{0,600}>|\{\{[^{}\n]{1,100}\}\}|[^ \t\n])+")


class SourceReader:
    def __init__(
        self, tokenizer: Tokenizer, segmentation: Segmentation, translatable: Mapping[str, int]
    ) -> None:
        self._tokenizer, self._segmentation = tokenizer, segmentation
        self._translatable = translatable
        self._chunks = Cache(self._cut, item_bytes=250, limit=64 << 20)

    def words(self, text: str, glossary: Glossary) -> list[Word]:
        pattern = _CHUNK_WITH_MARKUP if "<" in text or "{{" in text else CHUNK
        words = [*chain(*map(self._chunks.__getitem__, pattern.findall(text)))]
        words = glossary.with_terms(words)
        if not has_digit(text):
            return words
        return [part for word in _with_numbers(text, words) for part in self._freed(word, glossary)]

    def sentences(self, line: str, glossary: Glossary) -> list[list[Word]]:
        """The line's sentences. Markup and terms are found first, so no end falls inside one."""
        words = self.words(line, glossary)
        spans = split_sentences(line, self._tokenizer)
        if len(spans) < 2:
            return [words] if words else []
        sentences: list[list[Word]] = [[]]
        ends = iter([end for _, end in spans[:-1]])
        end = next(ends)
        for word, (_, offset) in zip(words, _spans(line, words), strict=True):
            sentences[-1].append(word)
            if offset == end:
                sentences.append([])
            while end <= offset:
                end = next(ends, len(line) + 1)
        return [sentence for sentence in sentences if sentence]

    def pieces(self, sentence: Sequence[Word]) -> Sequence[Word]:
        """The sentence with its unknown words cut into known pieces, where they can be."""
        if not self._segmentation:
            return sentence
        return [
            piece
            for n, word in enumerate(sentence)
            for piece in (self._segment(word, n == 0) if word.role == Role.UNKNOWN else [word])
        ]

    def _segment(self, word: Word, is_first: bool) -> list[Word]:
        known, may_be_name = self._translatable, word.text[0].isupper() and not is_first
        if may_be_name and word.folded not in self._segmentation.morphs:
            return [word]
        parts = self._segmentation.segment(word.folded, known)
        # Letters that nothing translates go with a neighbour, unless they may be a word.
        kept: list[Morph] = []
        for part in parts:
            may_be_word = self._segmentation.unspaced and len(part.form) >= _SHORTEST_UNKNOWN
            if part.form in known or may_be_word:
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
        return words

    def _word(self, text: str, is_attached: bool) -> Word:
        folded, plain = self._tokenizer.fold(text), visible(text)
        word_id = self._translatable.get(folded, UNKNOWN)
        if word_id != UNKNOWN:
            role = Role.KNOWN
        elif is_code(plain):
            role = Role.MARKUP if _ORDERED.match(plain) else Role.VERBATIM
        else:
            role = Role.VERBATIM if has_digit(plain) else Role.UNKNOWN
        return Word(
            text, folded, word_id, role, role == Role.MARKUP or encloses(plain), is_attached
        )

    def _freed(self, word: Word, glossary: Glossary) -> list[Word]:
        """Free the words in `45-minute` to be translated, unless they may be a name."""
        if word.role != Role.VERBATIM or not (compound := split_compound(word.text)):
            return [word]
        number, rest = compound
        texts = filter(visible, _HYPHEN.split(rest))
        parts = glossary.with_terms([self._word(text, is_attached=False) for text in texts])
        is_ordinary = parts[0].text.islower() and len(rest) >= _SHORTEST_UNKNOWN
        if is_ordinary or parts[0].role in (Role.KNOWN, Role.TERM):
            return [word._replace(text=number, folded=fold(number)), *parts]
        return [word]


def _with_numbers(text: str, words: list[Word]) -> Iterator[Word]:
    """Make one word of each number and its marks, so that nothing can come between them."""
    spans = _spans(text, words)
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    continues = [False] * len(words)
    for match in NUMBER.finditer(text, concurrent=False):
        first, stop = bisect_right(ends, match.start()), bisect_left(starts, match.end())
        for n in range(first + 1, stop):
            continues[n] = _may_be_in_number(words[n - 1]) and _may_be_in_number(words[n])
    firsts = [n for n in range(len(words)) if not continues[n]]
    for first, stop in pairwise([*firsts, len(words)]):
        word = words[first]
        if stop > first + 1:
            # The language model sees the numeral alone, which it may know.
            numeral = next((w for w in words[first:stop] if has_digit(w.folded)), word).folded
            typed = text[starts[first] : ends[stop - 1]]
            word = Word(typed, numeral, UNKNOWN, Role.VERBATIM, False, word.is_attached)
        yield word


def _may_be_in_number(word: Word) -> bool:
    """Turkish writes a percentage as a placeholder would be: `%20`."""
    return word.role < Role.MARKUP or (word.role == Role.MARKUP and word.folded[1:].isdecimal())


def _spans(line: str, words: Sequence[Word]) -> list[Span]:
    spans, end = [], 0
    for word in words:
        first, *others = word.text.split() or [word.text]
        start = line.index(first, end)
        end = start + len(first)
        for part in others:
            end = line.index(part, end) + len(part)
        spans.append((start, end))
    return spans


def _typed_offset(word: Word, offset: int) -> int:
    """Folding composes accents, so a place in the folded word may lie later in the typed one."""
    places = range(len(word.text) + 1)
    return bisect_right(places, offset, key=lambda end: len(fold(word.text[:end]))) - 1
