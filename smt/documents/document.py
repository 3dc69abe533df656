"""What every format is given, and what it gives back."""

import codecs
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from smt.core.errors import InputError
from smt.core.report import log
from smt.corpus.languages import Choice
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


class Decoded(NamedTuple):
    """A file's text with its own line ends, and the way back to its bytes."""

    text: str
    encoding: str
    byte_order_mark: bytes

    @property
    def line_end(self) -> str:
        return found[0] if (found := _LINE_END.search(self.text)) else "\n"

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

    def error(self, text: str, position: int, problem: str) -> InputError:
        line = len(_LINE_END.findall(text, 0, position)) + 1
        return InputError(f"{self.name}, line {line}: {problem}")


@dataclass(frozen=True, repr=False)
class Document:
    """A file's segments, and the same file with translations in their place."""

    units: list[Unit]
    fill: Callable[[Drafts], bytes]
    languages: Choice = field(default_factory=Choice)
    """Those that the file declares."""
    kept: int = 0
    """How many entries have a translation already."""
    takes_notes: bool = False

    @property
    def segments(self) -> list[str]:
        return [unit.segment for unit in self.units]

    def write(self, translations: Sequence[str | Draft | None]) -> bytes:
        """The file, given a translation of each segment, or None to leave it as it is."""
        if len(translations) != len(self.units):
            raise InputError(
                f"The document has {len(self.units):,} segments, and {len(translations):,} "
                "translations were given. Give None for a segment that is to stay."
            )
        return self.fill(
            {
                unit: Draft(draft) if isinstance(draft, str) else draft
                for unit, draft in zip(self.units, translations, strict=True)
                if draft is not None
            }
        )


def spliced(decoded: Decoded, markup: Markup, errors: str = "strict") -> Document:
    """The document of a format whose translations take the place of its text."""
    return Document(
        list(units_in(markup)), lambda drafts: decoded.encode(render(markup, drafts), errors)
    )
