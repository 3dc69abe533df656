"""A stretch of text and markup becomes a segment, and its translation becomes markup again.

A segment is one plain string, in which the markup stands as numbered tags: `<1>red</1>` for a pair,
`<2/>` for a code that acts as a word, and `<3></3>` for an anchor, which clings to its neighbour.
A translation may have been typed, so its tags are checked and mended, and its text is escaped.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

TAG = re.compile(r"(</?\d+/?>)")
_CONTROL = re.compile("[\0-\x1f\x7f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]")

Markup: TypeAlias = "str | Unit | Iterable[Markup]"
"""A stretch of the file as it is written, with the units that stand in it. It is read twice."""


class Text(NamedTuple):
    text: str
    """As it is read: unescaped, and with a space for a line break that only wraps it."""
    markup: str
    """As it is written."""


class Code(NamedTuple):
    kind: Literal["open", "close", "word", "anchor"]
    markup: Markup
    """It may hold units of its own, as a footnote or an image with a description does."""
    name: str = ""
    """A "close" ends the last "open" of its name. One that has no partner acts as an anchor."""


Piece = Text | Code
Writer = Callable[[list[str | Code]], str]
"""Writes a translation: bare text that is still to be escaped, and codes whose markup is a str."""


class Draft(NamedTuple):
    text: str
    note: str = ""
    """For the reviser, in the formats that have a place for it."""


Drafts = Callable[["Unit"], Draft | None]
"""Gives the draft of one of a document's units, and may have to wait for it. Ask in their order."""


def escaping(escape: Callable[[str], str]) -> Writer:
    """The usual writer, which escapes each text by itself."""
    return lambda parts: "".join(escape(p) if isinstance(p, str) else str(p.markup) for p in parts)


class Unit:
    """What is translated as one. Space, anchors and pairs round all of it stay out of `segment`."""

    __slots__ = ("_after", "_before", "_codes", "_ends", "pieces", "segment", "write")

    def __init__(self, pieces: Iterable[Piece], write: Writer, has_own_tags: bool = False) -> None:
        """Messages for i18next and Lingui have numbered tags of their own, which must pair up."""
        self.pieces, self.write = list(pieces), write
        self._before: Sequence[str | Code] = ()
        self._after: Sequence[str | Code] = ()
        self._codes: dict[str, Code] = {}
        self._ends: dict[str, range] = {}
        """For each opening tag, the numbers of the codes that it encloses."""
        parts = _parts(self.pieces, write, has_own_tags)
        is_bare = len(parts) == 1 and isinstance(parts[0], str) and not parts[0].isspace()
        self.segment = str(parts[0]) if is_bare else self._numbered(parts)

    def _numbered(self, parts: list[str | Code]) -> str:
        partners = _partners(parts)
        first, last = _inside(parts, partners)
        self._before, self._after = tuple(parts[:first]), tuple(parts[last:])
        numbers: dict[int, int] = {}
        shown = []
        for n, part in enumerate(parts[first:last], first):
            if isinstance(part, str):
                shown.append(part)
            elif part.kind == "close" and n in partners:
                number = numbers[partners[n]]
                self._codes[f"</{number}>"] = part
                self._ends[f"<{number}>"] = range(number + 1, len(numbers) + 1)
                shown.append(f"</{number}>")
            else:
                number = numbers[n] = len(numbers) + 1
                tag = f"<{number}/>" if part.kind == "word" else f"<{number}>"
                self._codes[tag] = part
                shown.append(tag if part.kind == "word" or n in partners else f"{tag}</{number}>")
        return "".join(shown)

    @property
    def has_words(self) -> bool:
        return self.segment[:1].isalnum() or any(map(str.isalnum, TAG.sub("", self.segment)))

    def mended(self, translation: str) -> list[str | Code]:
        """Texts and codes by turns: each code once, and a pair only inside what enclosed it."""
        translation = self._printable(translation).strip()
        if not self._codes:
            return _joined([*self._before, translation, *self._after])
        parts: list[str | Code] = [*self._before]
        unused, opened = dict(self._codes), dict[str, range]()

        def close() -> None:
            parts.append(unused.pop("</" + opened.popitem()[0][1:]))

        def place(tag: str) -> None:
            if tag in self._ends:
                while opened and int(tag[1:-1]) not in next(reversed(opened.values())):
                    close()
                opened[tag] = self._ends[tag]
            parts.append(unused.pop(tag))

        for n, piece in enumerate(TAG.split(translation)):
            bare = piece.replace("/", "")
            if n % 2 == 0 or not (bare in self._codes or bare[:-1] + "/>" in self._codes):
                parts.append(piece)
            elif piece.startswith("</"):
                while bare in opened:
                    close()
            elif tag := next((tag for tag in (bare, bare[:-1] + "/>") if tag in unused), None):
                place(tag)
        while opened:
            close()
        parts += unused.values()  # They are in the source's order, and so properly nested.
        return _joined([*parts, *self._after])

    def _printable(self, text: str) -> str:
        """A control character that the source lacks could end a line, or spoil the file."""
        if text.isprintable():
            return text
        return _CONTROL.sub(lambda found: found[0] if found[0] in self.segment else " ", text)


def render(markup: Markup, drafts: Drafts) -> str:
    """The markup with the drafts of `units_in` it. An unchanged unit is written as it was."""
    if isinstance(markup, str):
        return markup
    if not isinstance(markup, Unit):
        return "".join([p if isinstance(p, str) else render(p, drafts) for p in markup])
    return rewritten(markup, drafts(markup) if markup.has_words else None, drafts)


def rewritten(unit: Unit, draft: Draft | None, drafts: Drafts = lambda _: None) -> str:
    """`drafts` has those of the units inside its codes."""
    if draft is None or draft.text == unit.segment:
        return render([piece.markup for piece in unit.pieces], drafts)
    parts = unit.mended(draft.text)
    for n, part in enumerate(parts):
        if isinstance(part, Code) and not isinstance(part.markup, str):
            parts[n] = part._replace(markup=render(part.markup, drafts))
    return unit.write(parts)


def units_in(markup: Markup) -> Iterator[Unit]:
    """Those with something to translate, each before the units inside its codes."""
    if isinstance(markup, Unit):
        if markup.has_words:
            yield markup
        markup = [piece.markup for piece in markup.pieces]
    if not isinstance(markup, str):
        for part in markup:
            if not isinstance(part, str):
                yield from units_in(part)


def _joined(parts: Iterable[str | Piece]) -> list[str | Code]:
    """With one text at most between two codes."""
    joined: list[str | Code] = []
    texts: list[str] = []
    for part in parts:
        if isinstance(part, Code):
            joined += "".join(texts), part
            texts = []
        else:
            texts.append(part if isinstance(part, str) else part.text)
    joined.append("".join(texts))
    return [*filter(None, joined)]


def _parts(pieces: list[Piece], write: Writer, has_own_tags: bool) -> list[str | Code]:
    """Text that looks like a numbered tag becomes a code, so that it cannot be taken for one."""
    parts: list[str | Code] = []
    for part in _joined(pieces):
        if isinstance(part, Code):
            parts.append(part)
            continue
        for n, text in enumerate(TAG.split(part)):
            if n % 2 and has_own_tags and not text.endswith("/>"):
                name = text.replace("/", "")
                parts.append(Code("close" if "/" in text else "open", write([text]), name))
            elif n % 2:
                parts.append(Code("word", write([text])))
            else:  # The space at its edges stands apart, as it may be left out of the segment.
                parts += filter(None, text.partition(text.strip() or "-"))
    return parts


def _partners(parts: list[str | Code]) -> dict[int, int]:
    """The places of the codes that pair up and nest properly, both ways."""
    partners = {}
    opened: list[tuple[int, str]] = []
    waiting: dict[str, int] = {}
    for n, part in enumerate(parts):
        if isinstance(part, str):
            continue
        if part.kind == "open":
            opened.append((n, part.name))
            waiting[part.name] = waiting.get(part.name, 0) + 1
        while part.kind == "close" and waiting.get(part.name) and n not in partners:
            start, name = opened.pop()
            waiting[name] -= 1
            if name == part.name:
                partners[start], partners[n] = n, start
    return partners


def _inside(parts: list[str | Code], partners: dict[int, int]) -> tuple[int, int]:
    """Where the parts start and end that a translator needs to see."""

    def is_idle(n: int) -> bool:
        part = parts[n]
        return (
            part.isspace() if isinstance(part, str) else part.kind != "word" and n not in partners
        )

    first, last = 0, len(parts)
    while first < last:
        if is_idle(first):
            first += 1
        elif is_idle(last - 1):
            last -= 1
        elif partners.get(first) == last - 1:
            first, last = first + 1, last - 1
        else:
            break
    return first, last
