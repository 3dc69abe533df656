"""XML as a tree that knows where each part is written, so that the rest can stay as it is.

lxml knows no offsets, and would write quotes, references and empty elements in its own way.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from xml.parsers import expat

from smt.core.errors import InputError
from smt.documents.document import Decoded, Original
from smt.documents.units import Text

MAX_DEPTH = 200
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")
_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")


@dataclass(slots=True, eq=False)
class Element:
    """Its offsets are into `Tree.data`. An empty element such as `<x/>` has no `end_tag`."""

    tag: str
    """As lxml writes it, and the attributes' names too: `{namespace}name`."""
    name: str
    attributes: dict[str, str]
    start: int
    start_tag: str
    content: "list[Element | Text]"
    end_tag: str = ""
    end: int = 0

    @property
    def inner_start(self) -> int:
        return self.start + len(self.start_tag.encode())

    @property
    def inner_end(self) -> int:
        return self.end - len(self.end_tag.encode())

    @property
    def text(self) -> str:
        return "".join(item.text for item in self.content)

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def children(self, *names: str) -> "Iterator[Element]":
        return (
            c for c in self.content if isinstance(c, Element) and (not names or c.name in names)
        )

    def child(self, name: str) -> "Element | None":
        for item in self.content:
            if isinstance(item, Element) and item.name == name:
                return item
        return None


class Tree:
    """A well-formed file that declares no entities. Nothing outside it is read."""

    root: Element

    def __init__(self, original: Original, unread: tuple[str, ...] = ()) -> None:
        """An element whose name ends in one of `unread` has all its content as one text."""
        self._unread, self._unread_depth = unread, 0
        declared = _DECLARED_ENCODING.match(original.data)
        self.decoded: Decoded = original.decoded(declared[1].decode() if declared else None)
        self.data = self.decoded.text.encode()
        self._name = original.name
        self._open: list[Element] = []
        self._texts: list[str] = []
        self._names: dict[str, tuple[str, str]] = {}
        self._spaces: dict[str, Text] = {}
        """The same few indentations stand between most tags."""
        self._done = 0
        parser = self._parser = expat.ParserCreate("utf-8", "}")
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._texts.append
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity
        try:
            parser.Parse(self.data, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise self._error(
                f"the XML is damaged or cut short ({cause}). Repair it, or export it again."
            ) from error
        del self._parser

    def between(self, start: int, end: int | None = None) -> str:
        return self.data[start:end].decode()

    def encode(self, text: str) -> bytes:
        return self.decoded.encode(text, "xmlcharrefreplace")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if self._unread_depth:
            self._unread_depth += 1
            return
        self._unread_depth = int(name.endswith(self._unread))
        if len(self._open) == MAX_DEPTH:
            raise self._error(f"elements are nested past the limit of {MAX_DEPTH}.")
        if name not in self._names:
            self._names[name] = _qualified(name), name.rpartition("}")[2]
        if "}" in "".join(attributes):
            attributes = {_qualified(key): value for key, value in attributes.items()}
        start = self._parser.CurrentByteIndex
        element = Element(*self._names[name], attributes, start, self._pass_tag(start), [])
        if self._open:
            self._open[-1].content.append(element)
        self._open.append(element)

    def _end(self, _: str) -> None:
        if self._unread_depth > 1:
            self._unread_depth -= 1
            return
        self._unread_depth = 0
        element = self.root = self._open[-1]
        if not element.start_tag.endswith("/>"):
            element.end_tag = self._pass_tag(self._parser.CurrentByteIndex)
        element.end = self._done
        self._open.pop()

    def _pass_tag(self, start: int) -> str:
        """What lies between two tags is one text, with any comments and CDATA in its markup."""
        if start > self._done and self._open:
            markup = self.data[self._done : start].decode()
            self._open[-1].content.append(self._spaces.get(markup) or self._text(markup))
            self._texts.clear()
        tag = _TAG.match(self.data, start)
        assert tag
        self._done = tag.end()
        return sys.intern(tag[0].decode())  # Most tags come again and again.

    def _text(self, markup: str) -> Text:
        read = "".join(self._texts)
        text = Text(markup if read == markup else read, markup)
        if markup.isspace():
            self._spaces[markup] = text
        return text

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise self._error(f"the entity &{name}; is not read. Write its text in its place.")

    def _error(self, problem: str) -> InputError:
        return InputError(f"{self._name}, line {self._parser.CurrentLineNumber}: {problem}")


def _qualified(name: str) -> str:
    return "{" + name if "}" in name else name
