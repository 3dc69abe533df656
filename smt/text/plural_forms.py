"""A message's other plural forms, from the one for 5 that translators are trained on.

Catalogues show how the words after a count change with it: `5 файлов`, but `2 файла`. A word
changes as it mostly did there, or else as the words with its ending did.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix
from typing import NamedTuple, Self

import regex

from smt.core.store import Contents, Stored, pack_strings
from smt.text.codes import Kind, find_codes
from smt.text.inline import blanked

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_AGREEING_WORDS = 3
_ENDING_LENGTHS = 3, 2


class PluralForm(NamedTuple):
    usual: str
    """The message's form for 5."""
    number: int
    """The smallest that this form serves."""
    text: str


class _Clue(NamedTuple):
    number: int
    follows_count: bool
    letters: str
    """A word, or a dash and its ending."""


@dataclass(frozen=True)
class PluralForms:
    examples: Sequence[PluralForm]

    @classmethod
    def of(cls, forms: Iterable[tuple[str, int, str]]) -> Self | None:
        examples = [PluralForm(_line(usual), number, _line(text)) for usual, number, text in forms]
        return cls(examples) if examples else None

    def form_for(self, number: int, usual: str) -> str:
        if stored := self._stored.get((usual.strip(), number)):
            return usual.replace(usual.strip(), stored)
        pieces, done = list[str](), 0
        for start, word, clues in _words(usual, number):
            changes = (self._changes[clue] for clue in clues if clue in self._changes)
            old, new = next(changes, ("", ""))
            if word.endswith(old):
                pieces += usual[done:start], word.removesuffix(old), new
                done = start + len(word)
        return "".join(pieces) + usual[done:]

    @cached_property
    def _stored(self) -> dict[tuple[str, int], str]:
        """A form may leave its count out, but then it does not suit every kind of format string."""
        return {
            (usual, number): text
            for usual, number, text in self.examples
            if _codes(usual) == _codes(text)
        }

    @cached_property
    def _changes(self) -> dict[_Clue, tuple[str, str]]:
        """The old ending and the new."""
        counts: dict[_Clue, Counter[tuple[str, str]]] = defaultdict(Counter)
        for usual, number, text in self.examples:
            words, others = list(_words(usual, number)), list(_words(text, number))
            if len(words) == len(others):
                for (_, word, clues), (_, other, _) in zip(words, others, strict=True):
                    stem = len(commonprefix([word, other]))  # noqa: RUF071
                    for clue in clues if stem else clues[:1]:
                        counts[clue][word[stem:], other[stem:]] += 1
        return {clue: changes.most_common(1)[0][0] for clue, changes in counts.items()}

    def contents(self) -> Contents:
        return {
            "usual": pack_strings([example.usual for example in self.examples]),
            "numbers": [example.number for example in self.examples],
            "texts": pack_strings([example.text for example in self.examples]),
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        usual, texts = stored.strings("usual"), stored.strings("texts")
        numbers = stored.value("numbers", list)
        stored.require(len(usual) == len(numbers) == len(texts), "its lists differ in length")
        stored.require(all(isinstance(n, int) for n in numbers), "a number is none")
        return cls(list(map(PluralForm, usual, numbers, texts)))


def _line(text: str) -> str:
    return text.strip().replace("\n", " ")


def _codes(text: str) -> list[str]:
    return [text[start:end] for _, start, end in find_codes(text)]


def _words(text: str, number: int) -> Iterator[tuple[int, str, list[_Clue]]]:
    """Each with its place, and what may tell how it changes, the surest first."""
    codes = find_codes(text)
    counts = [code.start for code in reversed(codes) if code.kind == Kind.PLACEHOLDER]
    left = 0
    for found in _WORD.finditer(blanked(text, codes)):
        while counts and counts[-1] < found.start():
            left, _ = _AGREEING_WORDS, counts.pop()
        word = found[0].lower()
        endings = ["-" + word[-n:] for n in _ENDING_LENGTHS if left > 0 and n < len(word)]
        yield found.start(), found[0], [_Clue(number, left > 0, x) for x in (word, *endings)]
        left -= 1
