"""What every format is given, and what it gives back."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import tee
from typing import Generic, NamedTuple, TypeVar

from smt.core.errors import InputError
from smt.core.report import log
from smt.corpus.languages import Choice, standard_tag
from smt.corpus.streams import as_utf8
from smt.documents.units import Draft, Drafts, Markup, Unit, render, units_in

MAX_DOCUMENT_BYTES = 64 << 20
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",  # before UTF-16's, which it starts with
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINE_END = re.compile(r"\r\n?|\n")

Item = TypeVar("Item")


class Decoded(NamedTuple):
    """A file's text with its own line ends, and the way back to its bytes."""

    text: str
    encoding: str
    byte_order_mark: bytes

    @property
    def line_end(self) -> str:
        return found[0] if (found := _LINE_END.search(self.text)) else "\n"

    def can_hold(self, text: str) -> bool:
        return text.encode(self.encoding, "ignore") == text.encode(self.encoding, "replace")

    def as_utf8(self) -> "Decoded":
        return self if self.encoding == "utf-8" else Decoded(self.text, "utf-8", b"")

    def encode(self, text: str, errors: str = "strict") -> bytes:
        """XML and HTML can hold any letter in any encoding, with `xmlcharrefreplace`."""
        try:
            return self.byte_order_mark + text.encode(self.encoding, errors)
        except UnicodeEncodeError:
            log.warning("The translation is in UTF-8, as %s lacks its letters.", self.encoding)
            return text.encode()


class Original(NamedTuple):
    """A file to be translated."""

    name: str
    data: bytes
    encoding: str | None = None
    """The one that the user named."""
    languages: Choice = Choice()
    """The model's."""
    limit: int = MAX_DOCUMENT_BYTES
    """The most bytes that it may have. What a zip may unpack to follows from it."""

    def decoded(self, declared: str | None = None) -> Decoded:
        """A byte-order mark decides, then the user, then what the file declares."""
        mark = next((mark for mark in _BYTE_ORDER_MARKS if self.data.startswith(mark)), b"")
        encoding = _BYTE_ORDER_MARKS.get(mark) or self.encoding or declared
        pieces = as_utf8(iter([self.data[len(mark) :]]), self.name, encoding)
        decoded = Decoded(
            b"".join(piece for _, piece in pieces).decode(), encoding or "utf-8", mark
        )
        if "\0" in decoded.text:
            problem = "the text has NUL bytes. If it is UTF-16, say --encoding utf-16-le."
            raise self.error(decoded.text, decoded.text.index("\0"), problem)
        return decoded

    def target_tag(self) -> str:
        """The model's target language as BCP 47 writes it, or "" if its name is no such tag."""
        tag = standard_tag(self.languages.target or "")
        return tag if re.fullmatch(r"[a-z]{2,3}(-\w+)*", tag) else ""

    def error(self, text: str, position: int, problem: str) -> InputError:
        line = len(_LINE_END.findall(text, 0, position)) + 1
        return InputError(f"{self.name}, line {line}: {problem}")


@dataclass(frozen=True, repr=False)
class Document:
    """A file's segments, and the same file with translations in their place."""

    units: "list[Unit] | Lazy[Unit]"
    fill: Callable[[Drafts], bytes]
    languages: Choice = field(default_factory=Choice)
    """Those that the file declares."""
    count_kept: Callable[[], int] = lambda: 0
    takes_notes: bool = False
    numbers: Mapping[Unit, int] = field(default_factory=dict)
    """A number that it serves, for each plural form that is neither that for 1 nor that for 5."""

    @property
    def kept(self) -> int:
        """How many entries have a translation already. Ask once all the units have been read."""
        return self.count_kept()

    @property
    def segments(self) -> list[str]:
        return [unit.segment for unit in self.units]

    def write(self, translations: Sequence[str | Draft | None]) -> bytes:
        """The file, with a translation of each segment. None, or a blank, leaves one as it is."""
        if len(translations) != len(units := [*self.units]):
            raise InputError(
                f"The document has {len(units):,} segments, and {len(translations):,} "
                "translations were given. Give None for a segment that is to stay."
            )
        drafts = (Draft(x) if isinstance(x, str) else x for x in translations)
        return self.drafted(dict(zip(units, drafts, strict=True)).get)

    def drafted(self, drafts: Drafts) -> bytes:
        """The same, with drafts that are asked for as the file is written."""

        def unless_blank(unit: Unit) -> Draft | None:
            draft = drafts(unit)
            return draft if draft and (draft.text.strip() or not unit.segment) else None

        return self.fill(unless_blank)


class Lazy(Generic[Item]):
    """Items that are made when first reached, and kept: a file is read while it is translated."""

    def __init__(self, items: Iterable[Item], expected: int = 0) -> None:
        self._items, self.expected = iter(items), expected
        """About how many units are to come, for a progress bar."""

    def __iter__(self) -> Iterator[Item]:
        self._items, items = tee(self._items)
        return items


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(data: str | bytes, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """A text, or its UTF-8, with edits that do not overlap. Those at one place keep their order."""
    pieces: list[str | bytes] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        pieces += data[start : edit.start], edit.text
        start = edit.end
    pieces.append(data[start:end])
    return "".join([piece if isinstance(piece, str) else piece.decode() for piece in pieces])


def spliced(
    decoded: Decoded, markup: Markup, errors: str = "strict", relabel: Callable[[str], str] = str
) -> Document:
    """The document of a format whose translations take the place of its text.

    `relabel` names the target language in a file whose text has changed.
    """

    def fill(drafts: Drafts) -> bytes:
        text = render(markup, drafts)
        return decoded.encode(text if text == decoded.text else relabel(text), errors)

    units = units_in(markup)
    return Document(Lazy(units, markup.expected) if isinstance(markup, Lazy) else [*units], fill)
