"""Word documents (ECMA-376): a zip of XML parts, in which a paragraph is a row of formatted runs.

Word cuts runs wherever someone typed or the spelling was checked, so runs that look alike are read
as one text. Text that looks other than the rest of its sentence stands in a pair of codes.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from html import escape
from itertools import accumulate
from typing import Literal

from smt.corpus.languages import language_of
from smt.documents.document import Document, Lazy, Original
from smt.documents.html import with_units
from smt.documents.packages import Package
from smt.documents.prose import LINK, boundary, flowing, segmented
from smt.documents.units import Code, Drafts, Markup, Piece, Text, Unit, render, units_in
from smt.documents.xml import Element, Tree

_TEXT_PART = re.compile(
    rb"<(?:\w+:)?(?:document|hdr|ftr|footnotes|endnotes)\s[^>]*/wordprocessingml/(?:2006/)?main"
)
_STYLES = re.compile(rb"<(?:\w+:)?styles\s")
_LANGUAGE = re.compile(rb'(<(?:\w+:)?lang\s[^<>]*?\bval=")([\w-]++)')
_PARAGRAPH = re.compile(r".*/wordprocessingml/(?:2006/)?main\}p")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_CONTAINERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "sdt", "dir", "bdo"}
_RANGE = re.compile(r"(bookmark|commentRange|perm|moveFromRange|moveToRange)(Start|End)")
_NEEDLESS = {"proofErr", "lastRenderedPageBreak", "softHyphen"}
_WORDS = {"drawing", "object", "sym", "oMath", "ruby", "fldSimple"}
_ANCHORS = {
    *("del", "moveFrom", "pict", "AlternateContent", "commentReference"),
    *("footnoteReference", "endnoteReference"),
}
_TRANSLATED_FIELD = re.compile(r"\s*(?:HYPERLINK|TOC)\b")
_CODE_STYLE = re.compile(
    r'[rp]Style [\w:]+="(?:HTML|Source|Inline)?(?:Code|Verbatim|Preformatted|\w+Tok")'
)
_UNSEEN = re.compile(r"<(?:\w+:)?(?:lang|noProof|webHidden)\b[^>]*/>|\s[\w:]*hint=\"\w+\"")
_NO_PROPERTIES = re.compile(r"<(?:\w+:)?rPr\s*(?:/>|>\s*</(?:\w+:)?rPr>)")
_STRESSED = re.compile(r"<(?:\w+:)?(?:b|i|u|rStyle|vertAlign|highlight|strike)[\s/]")
_DESCRIPTION = re.compile(r"""\s(descr|title)=("[^"]*"|'[^']*')""")
_FORMAT = "format "
_DEEPEST_FIELD = 20  # Word's own limit


def read(original: Original) -> Document:
    package = Package(original)
    parts, paragraphs = {}, 0
    for name, data in package.parts(_TEXT_PART).items():
        tree = Tree(Original(f"{original.name}, part {name}", data), unread=("Pr",))
        root = tree.root
        markup = [tree.between(0, root.start), _Reader(tree).blocks(root), tree.between(root.end)]
        parts[name] = tree.decoded, markup
        paragraphs += tree.data.count(b"</w:p>")

    def fill(drafts: Drafts) -> bytes:
        def has_changed(unit: Unit) -> bool:
            draft = drafts(unit)
            return draft is not None and draft.text != unit.segment

        changed = {
            name: decoded.encode(render(markup, drafts), "xmlcharrefreplace")
            for name, (decoded, markup) in parts.items()
            if any(map(has_changed, units_in(markup)))
        }
        if changed and (target := original.target_tag()):
            changed |= package.parts(_STYLES)
            changed = _relabelled(changed, original.languages.source, target)
        return package.with_parts(changed)

    if not parts:
        raise package.error("is a zip file, but no Word document")
    return Document(Lazy(units_in([markup for _, markup in parts.values()]), paragraphs), fill)


def _relabelled(parts: dict[str, bytes], source: str | None, target: str) -> dict[str, bytes]:
    """With the source's proofing language, Word would mark every word of a draft as misspelt."""
    default = _LANGUAGE.search(parts.get("word/styles.xml", b""))  # the author's, mostly
    sources = {language_of(name) for name in (source, default and default[2].decode()) if name}

    def relabel(found: re.Match[bytes]) -> bytes:
        is_source = language_of(found[2].decode()) in sources
        return found[1] + target.encode() if is_source else found[0]

    return {name: _LANGUAGE.sub(relabel, data) for name, data in parts.items()}


class _Run(Text):
    properties: str


@dataclass(eq=False)
class _Field:
    """One that Word writes as a row of runs: begin, instruction, separate, result, end."""

    instruction: str = ""
    shows_text: bool = False
    is_split: bool = False
    """Whether it began in an earlier paragraph."""
    held: list[Piece] = field(default_factory=list)
    """What has been read of it, until that is made one code."""

    def code(self, kind: Literal["open", "close", "word"]) -> Code:
        """It can move only if it holds no half of an element."""
        codes = (piece for piece in self.held if isinstance(piece, Code))
        ends = [code.kind == "close" for code in codes if code.name in {LINK, *_CONTAINERS}]
        depths = [0, *accumulate(-1 if is_end else 1 for is_end in ends)]
        is_whole = not (self.is_split or min(depths) or depths[-1])
        markup, self.held = [piece.markup for piece in self.held], []
        return Code(kind, markup, f"{LINK} field") if is_whole else boundary(markup)


class _Reader:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.fields: list[_Field] = []
        self.pieces: list[Piece] = []

    def blocks(self, element: Element) -> Markup:
        if element.name == "p" and _PARAGRAPH.fullmatch(element.tag):
            return self._paragraph(element)
        if element.name == "docPr":
            described = list(_DESCRIPTION.finditer(element.start_tag))
            return [with_units(element.start_tag, described), *self._content(element)]
        if element.name == "body" and element in self.tree.root.content:
            return [element.start_tag, Lazy(self._content(element))]
        return [element.start_tag, *self._content(element)]

    def _content(self, element: Element) -> Iterator[Markup]:
        for child in element.content:
            yield child.markup if isinstance(child, Text) else self.blocks(child)
        yield element.end_tag

    def _raw(self, element: Element) -> str:
        return self.tree.between(element.start, element.end)

    def _paragraph(self, paragraph: Element) -> Markup:
        outer, self.pieces = self.pieces, []  # A text box lies inside a paragraph.
        self._children(paragraph)
        for open_field in self.fields:
            self.pieces.append(boundary([piece.markup for piece in open_field.held]))
            open_field.held, open_field.is_split = [], True
        pieces, self.pieces = self.pieces, outer
        style = paragraph.child("pPr")
        if style and _CODE_STYLE.search(self._raw(style)):
            return self._raw(paragraph)
        prefix = paragraph.end_tag[2:].rstrip("> \t\r\n").removesuffix("p")
        units = segmented(pieces, partial(_unit, prefix=prefix))
        return [paragraph.start_tag, units, paragraph.end_tag]

    def _add(self, piece: Piece) -> None:
        is_held = self.fields and not self.fields[-1].shows_text
        (self.fields[-1].held if is_held else self.pieces).append(piece)

    def _children(self, element: Element) -> None:
        for child in element.content:
            if isinstance(child, Text):
                self._add(Text("", child.markup))
            elif child.name == "r":
                self._run(child)
            elif child.name in _CONTAINERS and (child.child("sdtContent") or child).content:
                self._container(child)
            elif found := _RANGE.fullmatch(child.name):
                number = _attribute(child, "id")
                markup, name = self._raw(child), found[1] + number
                self._add(Code("open" if found[2] == "Start" else "close", markup, name))
            else:
                self._add(self._code(child, "", ""))

    def _container(self, container: Element) -> None:
        inner = container.child("sdtContent") or container
        name = LINK if container.name == "hyperlink" else container.name
        self._add(Code("open", self.tree.between(container.start, inner.inner_start), name))
        self._children(inner)
        self._add(Code("close", self.tree.between(inner.inner_end, container.end), name))

    def _run(self, run: Element) -> None:
        """Each thing in it becomes a run of its own, so that any of them can be replaced."""
        children, properties = list(run.children()), ""
        if children and children[0].name == "rPr":
            properties = self._raw(children.pop(0))
        if not children:
            self._add(Text("", self._raw(run)))
        start, end = run.start_tag + properties, run.end_tag
        for child in children:
            if child.name in ("t", "noBreakHyphen"):
                markup = start + self._raw(child) + end
                self._add(_text(_text_of(child), markup, properties))
            elif child.name == "fldChar":
                self._field_mark(child, start + self._raw(child) + end)
            else:
                if child.name == "instrText" and self.fields:
                    self.fields[-1].instruction = (self.fields[-1].instruction + child.text)[:40]
                self._add(self._code(child, start, end))

    def _code(self, element: Element, start: str, end: str) -> Piece:
        name = element.name
        if name in _NEEDLESS:
            return Text("", start + self._raw(element) + end)
        if name in ("del", "moveFrom"):
            markup = self._raw(element)
            return boundary(markup) if "fldChar" in markup else Code("anchor", markup)
        fields, self.fields = self.fields, []
        inner = [start, self.blocks(element), end]
        self.fields = fields
        if name in _ANCHORS or (name == "drawing" and element.child("anchor")):
            return Code("anchor", inner)
        return Code("word", inner) if name in _WORDS else boundary(inner)

    def _field_mark(self, mark: Element, markup: str) -> None:
        """A link's text is translated. Any other field is one word, as Word works it out anew."""
        kind = _attribute(mark, "fldCharType")
        if kind == "begin" and len(self.fields) < _DEEPEST_FIELD:
            self.fields.append(_Field())
        if not self.fields:
            self._add(boundary(markup))
            return
        current = self.fields[-1]
        current.held.append(Text("", markup))
        is_inside_result = all(outer.shows_text for outer in self.fields[-2:-1])
        if kind == "separate" and is_inside_result and _TRANSLATED_FIELD.match(current.instruction):
            current.shows_text = True
            self._add(current.code("open"))
        elif kind == "end":
            self.fields.pop()
            self._add(current.code("close" if current.shows_text else "word"))


def _attribute(element: Element, name: str) -> str:
    return element.get(element.tag.removesuffix(element.name) + name)


def _text_of(element: Element) -> str:
    if element.name == "noBreakHyphen":
        return "\u2011"
    return element.text if element.get(_SPACE) == "preserve" else element.text.strip(" \t\r\n")


def _text(text: str, markup: str, properties: str) -> Piece:
    if _CODE_STYLE.search(properties):
        return Code("word", markup)
    run = _Run(text, markup)
    run.properties = properties
    return run


@lru_cache(1024)
def _look(properties: str) -> str:
    """The properties that a reader can see."""
    return _NO_PROPERTIES.sub("", _UNSEEN.sub("", properties))


def _unit(pieces: Sequence[Piece], prefix: str) -> Unit:
    lengths: Counter[str] = Counter()
    for piece in pieces:
        if isinstance(piece, _Run):
            lengths[piece.properties] += len(piece.text)
    usual = max(lengths, key=lambda p: (not _STRESSED.search(p), lengths[p]))
    return flowing(list(_with_formats(pieces, usual)), partial(_write, usual=usual, prefix=prefix))


def _with_formats(pieces: Sequence[Piece], usual: str) -> Iterator[Piece]:
    """A pair of codes round each stretch of words in another format. It crosses no other pair."""
    current = usual
    waiting: list[Piece] = []
    for piece in (*pieces, Code("close", "")):
        is_words = isinstance(piece, _Run) and piece.text.strip()
        if not (is_words or (isinstance(piece, Code) and piece.kind in ("open", "close"))):
            waiting.append(piece)
            continue
        wanted = piece.properties if isinstance(piece, _Run) else usual
        has_changed = _look(wanted) != _look(current)
        if has_changed and _look(current) != _look(usual):
            yield Code("close", "", _FORMAT + current)
        yield from waiting
        if has_changed and _look(wanted) != _look(usual):
            yield Code("open", "", _FORMAT + wanted)
        current, waiting = wanted if has_changed else current, []
        if is_words or piece.markup:
            yield piece


def _write(parts: list[str | Code], usual: str, prefix: str) -> str:
    written, formats = [], [usual]
    for part in parts:
        if isinstance(part, str):
            text = f'<{prefix}t xml:space="preserve">{escape(part, quote=False)}</{prefix}t>'
            written.append(f"<{prefix}r>{formats[-1]}{text}</{prefix}r>")
        elif not part.name.startswith(_FORMAT):
            written.append(str(part.markup))
        elif part.kind == "open":
            formats.append(part.name.removeprefix(_FORMAT))
        else:
            formats.pop()
    return "".join(written)
