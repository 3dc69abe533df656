"""From a line of text to the words that the decoder covers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise

import regex

from smt.text.cache import Cache
from smt.text.characters import has_digit, has_letter, visible
from smt.text.codes import CLASS_TOKEN, Code, Kind, is_code, is_unnumbered
from smt.text.inline import Segment, rewritten
from smt.text.numbers import NUMBER, split_compound
from smt.text.segment.segmentation import Morph, Segmentation, letters_of
from smt.text.sentences import SENTENCE_END, split_sentences
from smt.text.tokenizer import CHUNK, Span, Tokenizer, fold
from smt.text.vocabulary import UNKNOWN
from smt.translator.glossary import Glossary
from smt.translator.word import Role, Word, encloses

_SHORTEST_UNKNOWN = 4
_HYPHEN = re.compile("[-‐]")
_RELATIVE_PATH = re.compile(r"(?<![\w/-])[a-z][\w-]*+(?:/[\w-]++){2,}", re.ASCII)
_OPENS_QUOTE = re.compile(r"(?<![^\s(\[:=])[‘`]")
_CLOSES_QUOTE = re.compile(r"['’](?![\w'])")
_ENDS_SENTENCE = regex.compile(SENTENCE_END)
_ROLES = {
    Kind.PLACEHOLDER: Role.PLACEHOLDER,
    Kind.TAG: Role.MARKUP,
    Kind.FIXED: Role.MARKUP,
    Kind.BREAK: Role.BREAK,
    Kind.SYNTAX: Role.BREAK,
}


class SourceReader:
    def __init__(
        self, tokenizer: Tokenizer, segmentation: Segmentation, translatable: Mapping[str, int]
    ) -> None:
        self._tokenizer, self._segmentation = tokenizer, segmentation
        self._translatable = translatable
        self._chunks = Cache(self._cut, item_bytes=250, limit=64 << 20)

    def words(self, line: str | Segment, glossary: Glossary) -> list[Word]:
        """Those of the plain text: paired tags are not among them."""
        segment = Segment.of(line) if isinstance(line, str) else line
        text, codes = segment.plain, segment.codes
        words = glossary.with_terms(self._with_codes(text, codes) if codes else self._prose(text))
        if codes:
            words = self._with_class_tokens(words)
        # A bullet, an arrow or an emoji at an edge stays there.
        if words and words[0].role == Role.UNKNOWN and not has_letter(words[0].text):
            words[0] = words[0]._replace(is_wall=True)
        if words and words[-1].role == Role.UNKNOWN and not has_letter(words[-1].text):
            words[-1] = words[-1]._replace(is_wall=True)
        if not has_digit(text):
            return words
        return [part for word in _with_numbers(text, words) for part in self._freed(word, glossary)]

    def sentences(self, line: str | Segment, glossary: Glossary) -> list[list[Word]]:
        """The line's sentences. Codes and terms are found first, so no end falls inside one."""
        segment = Segment.of(line) if isinstance(line, str) else line
        words = self.words(segment, glossary)
        if not segment.codes:
            return self._split(segment.plain, segment.plain, words)
        prose = rewritten(segment.plain, segment.codes, _blank)
        sentences = self._split(segment.plain, prose, words)
        return [part for sentence in sentences for part in _split_at_breaks(sentence)]

    def _split(self, line: str, prose: str, words: list[Word]) -> list[list[Word]]:
        spans = split_sentences(prose, self._tokenizer)
        if len(spans) < 2:
            return [words] if words else []
        sentences: list[list[Word]] = [[]]
        ends = iter([end for _, end in spans[:-1]])
        end = next(ends)
        places = spans_of(line, [word.text for word in words])
        for word, (_, offset) in zip(words, places, strict=True):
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

    def _prose(self, text: str) -> list[Word]:
        return [*chain(*map(self._chunks.__getitem__, CHUNK.findall(text)))]

    def _with_codes(self, text: str, codes: Sequence[Code]) -> list[Word]:
        words, at = [], 0
        for kind, start, end in [*codes, Code(Kind.FIXED, len(text), len(text))]:
            # Few corpora teach these quotes, whose ends would pass for apostrophes.
            is_quoted = start > at and _OPENS_QUOTE.match(text, start - 1)
            if is_quoted and kind == Kind.PLACEHOLDER and _CLOSES_QUOTE.match(text, end):
                start, end = start - 1, end + 1
            code = text[start:end]
            # Tokenised text spells its marks with entities, so there they are part of words.
            if self._tokenizer.tokenized and code.startswith("&"):
                continue
            prose = self._prose(text[at:start])
            if prose and at and not visible(text[at:start])[0].isspace():
                prose[0] = prose[0]._replace(is_attached=True)
            words += prose
            if code:
                is_attached = bool(words) and not visible(text[at:start])[-1:].isspace()
                role, folded = _ROLES[kind], self._tokenizer.fold(code)
                words.append(
                    Word(code, folded, UNKNOWN, role, role != Role.PLACEHOLDER, is_attached)
                )
            at = end
        return words

    def _with_class_tokens(self, words: list[Word]) -> list[Word]:
        """Unnumbered placeholders keep their order, because each after the first is a wall."""
        word_id, unnumbered = self._translatable.get(CLASS_TOKEN, UNKNOWN), 0
        for n, word in enumerate(words):
            if word.role == Role.PLACEHOLDER:
                unnumbered += (is_ordered := is_unnumbered(word.text))
                folded = word.folded if word_id == UNKNOWN else CLASS_TOKEN
                words[n] = word._replace(
                    folded=folded, id=word_id, is_wall=is_ordered and unnumbered > 1
                )
        return words

    def _cut(self, chunk: str) -> list[Word]:
        words, last_end = [], -1
        for start, end in self._with_path(chunk, self._tokenizer.cut(chunk)):
            words.append(self._word(chunk[start:end], start == last_end))
            last_end = end
        return words

    def _with_path(self, chunk: str, spans: list[Span]) -> list[Span]:
        """Only its words tell `src/lib/core` from `he/she/it`: a path has an unknown one."""
        path = "/" in chunk and _RELATIVE_PATH.search(chunk)
        if not path or all(name in self._translatable for name in fold(path[0]).split("/")):
            return spans
        outside = [span for span in spans if span[1] <= path.start() or span[0] >= path.end()]
        is_aligned = {path.start(), path.end()} <= {*chain(*spans)}
        return sorted([*outside, path.span()]) if is_aligned else spans

    def _word(self, text: str, is_attached: bool) -> Word:
        folded, plain = self._tokenizer.fold(text), visible(text)
        word_id = self._translatable.get(folded, UNKNOWN)
        if word_id != UNKNOWN:
            role = Role.KNOWN
        else:
            is_literal = has_digit(plain) or is_code(plain) or _RELATIVE_PATH.match(plain)
            role = Role.VERBATIM if is_literal else Role.UNKNOWN
        # A bar parts a title from its site, and a message's plural forms in Vue and Symfony.
        return Word(text, folded, word_id, role, encloses(plain) or plain == "|", is_attached)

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


def _blank(kind: Kind, code: str) -> str:
    """A code as it bears on where sentences end: like a name, or like space."""
    return ("X" if kind == Kind.PLACEHOLDER else " ") * len(code)


def _split_at_breaks(words: list[Word]) -> Iterator[list[Word]]:
    """A break stands by itself, unless it only wraps a sentence that runs on."""
    start = 0
    for n, word in enumerate(words):
        if word.role != Role.BREAK:
            continue
        runs_on = start < n < len(words) - 1 and words[n + 1].text[0].islower()
        if word.text[-1] in "{}]" or not runs_on or _ENDS_SENTENCE.match(words[n - 1].text):
            yield from filter(None, (words[start:n], [word]))
            start = n + 1
    if start < len(words):
        yield words[start:]


def _with_numbers(text: str, words: list[Word]) -> Iterator[Word]:
    """Make one word of each number and its marks, so that nothing can come between them."""
    spans = spans_of(text, [word.text for word in words])
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    continues = [False] * len(words)
    for match in NUMBER.finditer(text, concurrent=False):
        first, stop = bisect_right(ends, match.start()), bisect_left(starts, match.end())
        for n in range(first + 1, stop):
            continues[n] = max(words[n - 1].role, words[n].role) <= Role.VERBATIM
    firsts = [n for n in range(len(words)) if not continues[n]]
    for first, stop in pairwise([*firsts, len(words)]):
        word = words[first]
        if stop > first + 1:
            # The language model sees the numeral alone, which it may know.
            numeral = next((w for w in words[first:stop] if has_digit(w.folded)), word).folded
            typed = text[starts[first] : ends[stop - 1]]
            word = Word(typed, numeral, UNKNOWN, Role.VERBATIM, False, word.is_attached)
        yield word


def spans_of(line: str, words: Sequence[str]) -> list[Span]:
    """Where each of the line's words stands in it."""
    spans, end = [], 0
    for word in words:
        first, *others = word.split() or [word]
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
