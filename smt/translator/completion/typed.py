"""The start of a translation as it was typed: its words, and which of the source's codes it has.

Half a tag or half an ICU message has no shape to be known by, so codes are found by their text.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from smt.text.inline import OUTERMOST, Pair, Segment
from smt.text.tokenizer import Span, Tokenizer
from smt.translator.word import CODES, Role, Word

_SIGILS = tuple("<{}%$&\\_[")
"""A code that starts with one of these may touch a word."""


def is_read_whole(word: Word) -> bool:
    """A code, or a number with a mark such as `$5`, which the tokeniser would cut up."""
    has_mark = not (word.text[0].isalnum() and word.text[-1].isalnum())
    return word.role in CODES or (word.role == Role.VERBATIM and has_mark)


class TypedToken(NamedTuple):
    word: str
    """Folded."""
    text: str
    span: Span
    is_code: bool = False


class Typed(NamedTuple):
    text: str
    """As typed, with the rest of a code that it ends in."""
    tokens: list[TypedToken]
    ends_in_space: bool
    """Tags aside."""
    codes_left: list[Word]
    left: Segment
    """The source, with only the tags and the accelerator that are still to be written."""

    @classmethod
    def read(
        cls, text: str, source: Segment, codes: Sequence[Word], tokenizer: Tokenizer
    ) -> "Typed":
        """`codes` are those of the source's words that are read whole."""
        ledger = _Ledger(source, codes)
        text += ledger.read(text)
        cuts, accelerator = ledger.tags, source.accelerator
        if accelerator:
            marks = re.compile(rf"{accelerator.mark}(?![\W\d])").finditer(text)
            free = (mark.span() for mark in marks if not ledger.holds(mark.start()))
            if mark := next(free, None):
                cuts, accelerator = [*cuts, mark], None
        left = source._replace(pairs=ledger.pairs_left(), accelerator=accelerator)

        hidden = {at for span in cuts for at in range(*span)}
        tokens, start = [], 0
        for first, stop in [*ledger.words, (len(text), len(text))]:
            places = [at for at in range(start, first) if at not in hidden]
            plain = "".join([text[at] for at in places])
            for word, a, b, _ in tokenizer.tokens(plain):
                tokens.append(TypedToken(word, plain[a:b], (places[a], places[b - 1] + 1)))
            if code := text[first:stop]:
                tokens.append(TypedToken(tokenizer.fold(code), code, (first, stop), is_code=True))
            start = stop
        codes_left = [word for word in ledger.codes if word.role in CODES]
        return cls(text, tokens, plain[-1:].isspace(), codes_left, left)

    @property
    def is_open(self) -> bool:
        """The last word may be unfinished."""
        last = self.tokens[-1:]
        return any(token.span[1] == len(self.text) and not token.is_code for token in last)


class _Ledger:
    """Ticks off the source's codes as they are met."""

    def __init__(self, source: Segment, codes: Sequence[Word]) -> None:
        self._pairs = source.pairs
        self._unopened = list(range(len(source.pairs)))
        self._open: list[int] = []
        self.codes = list(codes)
        self.tags: list[Span] = []
        self.words: list[Span] = []
        """Where the codes stand that are no paired tags."""

    def read(self, text: str) -> str:
        """Gives the rest of a code that the text ends in."""
        if not (expected := self._expected()):
            return ""
        longest_first = sorted(set(expected), key=len, reverse=True)
        patterns = (
            re.escape(code) if code.startswith(_SIGILS) else rf"(?<!\w){re.escape(code)}(?!\w)"
            for code in longest_first
        )
        done = 0
        for match in re.finditer("|".join(patterns), text):
            if self._tick(match[0], match.span()):
                done = match.end()
        for start in range(max(done, len(text) - len(longest_first[0])), len(text)):
            begun, before = text[start:], text[start - 1 : start]
            may_touch = begun.startswith(_SIGILS) and not (begun == "%" and before.isdigit())
            if begun.isalnum() or (before.isalnum() and not may_touch):
                continue
            if code := next((code for code in self._expected() if code.startswith(begun)), None):
                self._tick(code, (start, start + len(code)))
                return code[len(begun) :]
        return ""

    def holds(self, at: int) -> bool:
        return any(start <= at < end for start, end in self.tags + self.words)

    def pairs_left(self) -> list[Pair]:
        """The open ones, nested as they were typed, and those that were not begun."""
        number = {n: place for place, n in enumerate(self._open + self._unopened)}
        pairs = [
            self._pairs[n]._replace(opening="", parent=place - 1 if place else OUTERMOST)
            for place, n in enumerate(self._open)
        ]
        for n in self._unopened:
            parent = self._pairs[n].parent
            while parent != OUTERMOST and parent not in number:
                parent = self._pairs[parent].parent
            pairs.append(self._pairs[n]._replace(parent=number.get(parent, OUTERMOST)))
        return pairs

    def _expected(self) -> list[str]:
        closing = [self._pairs[n].closing for n in reversed(self._open)]
        tags = [tag for n in self._unopened for tag in self._pairs[n][:2]]
        return [*closing, *tags, *(word.text for word in self.codes)]

    def _tick(self, code: str, span: Span) -> bool:
        """Whether the code was still to come."""
        closed = [n for n in self._open if self._pairs[n].closing == code]
        opened = [n for n in self._unopened if self._pairs[n].opening == code]
        alone = [word for word in self.codes if word.text == code]
        never_opened = [n for n in self._unopened if self._pairs[n].closing == code]
        if closed:
            self._open.remove(closed[-1])
        elif opened:
            self._unopened.remove(opened[0])
            self._open.append(opened[0])
        elif alone:
            self.codes.remove(alone[0])
            self.words.append(span)
            return True
        elif never_opened:
            self._unopened.remove(never_opened[0])
        else:
            return False
        self.tags.append(span)
        return True
