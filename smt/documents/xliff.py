"""XLIFF 1.2 and 2: empty targets are filled, with their inline elements, and marked for review.

Element order and states follow OASIS's XLIFF 1.2 and 2.0. A draft's note replaces that of any
earlier draft of the same segment.
"""

import html
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from smt.core.errors import InputError
from smt.corpus.languages import Choice, language_of
from smt.corpus.memories import MEMOQ, TRADOS, declared_languages, is_deleted, is_po_header
from smt.documents.document import Document, Edit, Lazy, Original, edited
from smt.documents.units import Code, Draft, Drafts, Piece, Text, Unit, escaping, rewritten
from smt.documents.xml import Element, Tree
from smt.documents.xml_edits import added, new_element, refilled, removed, retagged, space_before
from smt.text.codes import is_unnumbered

_AUTHOR = "smt"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_CONTAINERS = ("file", "body", "group", "bin-unit", "trans-unit", "unit")
_STARTS, _ENDS = ("bpt", "bx", "sc", "sm"), ("ept", "ex", "ec", "em")
_ANGULAR_TAG = re.compile(r"(START|CLOSE)_(.*?)(?:_\d+)?")
_ORDERED = "ordered"
_INDENTED_BREAK = re.compile(r"\n[ \t]\s*+")
_WRITE = escaping(lambda text: html.escape(text, quote=False).replace("\r", "&#13;"))


class _Gap(NamedTuple):
    """A segment with no translation."""

    segment: Element
    """A `segment`, or in version 1.2 the whole `trans-unit`."""
    source: Element
    """A `source`, or in version 1.2 a `mrk` of `seg-source`."""
    unit: Unit
    label: str
    """What its note begins with, if its entry has other segments too."""


def read(original: Original) -> Document:
    xliff = _Xliff(original)
    gaps = (gap for _, own in xliff.gaps for gap in own)
    units = Lazy((gap.unit for gap in gaps), xliff.tree.data.count(b"source>") // 2)
    return Document(units, xliff.fill, xliff.languages, lambda: xliff.kept, takes_notes=True)


class _Xliff:
    def __init__(self, original: Original) -> None:
        self.tree, self.target_tag = Tree(original), original.target_tag()
        root = self.tree.root
        if root.name != "xliff":
            raise InputError(
                f"{original.name} is XML, but not XLIFF: it begins with <{root.name}>."
            )
        self.is_v2 = "srcLang" in root.attributes or root.get("version").startswith("2")
        self.kept = 0
        # Version 1.2 may hold files in several languages, of which the model's are meant.
        files = {
            f: declared_languages(root.attributes | f.attributes) for f in root.children("file")
        }
        wanted = "", language_of(self.target_tag)
        fitting = [f for f in files if language_of(files[f].target or "") in wanted]
        self.files = fitting or list(files)
        self.languages = files[self.files[0]] if files else Choice()
        self.gaps = Lazy(found for f in self.files for found in self._find_gaps(f, root.attributes))

    def _find_gaps(
        self, element: Element, inherited: dict[str, str]
    ) -> Iterator[tuple[Element, list[_Gap]]]:
        settings = inherited | element.attributes
        if element.name not in ("trans-unit", "unit"):
            for child in element.children(*_CONTAINERS):
                yield from self._find_gaps(child, settings)
        elif settings.get("translate") != "no" and not is_po_header(element):
            segments, gaps = list(_segments(element)), []
            for n, (segment, source, target) in enumerate(segments, 1):
                if not _is_empty(target):
                    self.kept += 1
                elif not _is_empty(source) and not _is_locked(segment, source):
                    keeps_space = (source.get(_SPACE) or settings.get(_SPACE)) == "preserve"
                    unit = _unit([*self._pieces(source, element, keeps_space)])
                    label = f"Segment {n}: " if len(segments) > 1 else ""
                    gaps.append(_Gap(segment, source, unit, label))
            if gaps:
                yield element, gaps

    def _pieces(self, element: Element, entry: Element, keeps_space: bool) -> Iterator[Piece]:
        content = iter(element.content)
        for item in content:
            if isinstance(item, Text):
                is_kept = keeps_space or "\n" not in item.text
                yield item if is_kept else Text(_INDENTED_BREAK.sub(" ", item.text), item.markup)
            elif item.get("translate") == "no" or item.get("mtype") == "protected":
                others = (x for x in content if isinstance(x, Element))
                ends = (x.end for x in others if x.get("startRef") == item.get("id"))
                end = next(ends, element.inner_end) if item.name == "sm" else item.end
                yield Code("word", self.tree.between(item.start, end))
            elif item.name in ("g", "pc", "mrk") and item.content and not is_deleted(item):
                yield Code("open", item.start_tag)
                yield from self._pieces(item, entry, keeps_space)
                yield Code("close", item.end_tag)
            else:
                yield _code(item, entry, self.tree.between(item.start, item.end))

    def fill(self, drafts: Drafts) -> bytes:
        edits: list[Edit] = []
        for entry, all_gaps in self.gaps:
            if gaps := {gap: draft for gap in all_gaps if (draft := drafts(gap.unit))}:
                edits_of = self._v2_edits if entry.name == "unit" else self._v1_edits
                edits += edits_of(entry, gaps)
        if edits and self.is_v2 and not self.tree.root.get("trgLang"):
            edits.append(retagged(self.tree.root, {"trgLang": self.target_tag or "und"}))
        elif edits and not self.is_v2 and self.target_tag:
            unnamed = (file for file in self.files if not file.get("target-language"))
            edits += (retagged(file, {"target-language": self.target_tag}) for file in unnamed)
        return self.tree.encode(edited(self.tree.data, edits))

    def _v2_edits(self, entry: Element, gaps: dict[_Gap, Draft]) -> Iterator[Edit]:
        for gap, draft in gaps.items():
            yield retagged(gap.segment, {"state": "initial", "subState": "smt:needs-review"})
            yield self._target(gap.segment, gap.source, rewritten(gap.unit, draft), {})
        notes, holder = _notes(entry, gaps, "category"), entry.child("notes")
        if holder is None:
            first = next(entry.children("originalData", "segment", "ignorable"))
            if notes:
                written = new_element(entry, "notes", "".join(notes)) + space_before(entry, first)
                yield Edit(first.start, first.start, written)
        elif (stale := _stale_notes(holder, gaps, "category")) == list(holder.children()):
            yield refilled(holder, "".join(notes)) if notes else removed(entry, holder)
        else:
            yield from (removed(holder, note) for note in stale)
            yield added(holder, list(holder.children())[-1], notes)

    def _v1_edits(self, entry: Element, gaps: dict[_Gap, Draft]) -> Iterator[Edit]:
        state = {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}
        texts = {gap.source: rewritten(gap.unit, draft) for gap, draft in gaps.items()}
        source, target = list(entry.children("source", "seg-source"))[-1], entry.child("target")
        if (first := next(iter(texts))).name == "source":
            yield self._target(entry, source, texts[first], state)
        elif target and (marks := _marks(target)):
            yield retagged(target, state)
            yield from (refilled(marks[mark.get("mid")], text) for mark, text in texts.items())
        else:
            refills = [refilled(mark, texts.get(mark, "")) for mark in _marks(source).values()]
            text = edited(self.tree.data, refills, source.inner_start, source.inner_end)
            yield self._target(entry, source, text, state)
        yield added(entry, target or source, _notes(entry, gaps, "from"))
        yield from (removed(entry, note) for note in _stale_notes(entry, gaps, "from"))
        # Trados and memoQ go by states of their own.
        for level in filter(None, (_trados_level(entry, gap.source) for gap in gaps)):
            yield retagged(level, {"conf": "Draft", "origin": "mt"})
        if status := entry.get(MEMOQ + "status") and re.search(r"\S+:status", entry.start_tag):
            yield retagged(entry, {status[0]: "MachineTranslated"})

    def _target(self, parent: Element, source: Element, text: str, state: dict[str, str]) -> Edit:
        if target := parent.child("target"):
            return refilled(target, text, state)
        space = {"xml:space": source.get(_SPACE)} if source.get(_SPACE) else {}
        return added(parent, source, [new_element(parent, "target", text, space | state)])


def _segments(entry: Element) -> Iterator[tuple[Element, Element, Element | None]]:
    """Each segment, with its source and its target."""
    for segment in entry.children("segment") if entry.name == "unit" else [entry]:
        source, target = segment.child("source"), segment.child("target")
        sources, targets = _marks(segment.child("seg-source")), _marks(target)
        if sources and targets:
            yield from ((segment, sources[n], targets[n]) for n in sources if n in targets)
        elif sources and _is_empty(target):
            yield from ((segment, mark, None) for mark in sources.values())
        elif source:
            yield segment, source, target


def _marks(element: Element | None) -> dict[str, Element]:
    """The sentences that version 1.2 marks in a text, by their ids."""
    marks: dict[str, Element] = {}
    for child in element.children() if element else ():
        marks |= {child.get("mid"): child} if child.get("mtype") == "seg" else _marks(child)
    return marks


def _is_empty(element: Element | None) -> bool:
    for item in element.content if element else ():
        if isinstance(item, Element) or item.text.strip():
            return False
    return True


def _is_locked(segment: Element, source: Element) -> bool:
    level, target = _trados_level(segment, source), segment.child("target")
    return (
        (segment.get("state") or (target and target.get("state"))) in ("final", "signed-off")
        or segment.get("approved") == "yes"
        or segment.get(MEMOQ + "locked") == "locked"
        or bool(level and level.get("locked") == "true")
    )


def _trados_level(entry: Element, mark: Element) -> Element | None:
    if not (levels := entry.child("seg-defs")) or not levels.tag.startswith(TRADOS):
        return None
    number = mark.get("mid").replace("_x0020_", " ")
    return next((level for level in levels.children() if level.get("id") == number), None)


def _unit(pieces: list[Piece]) -> Unit:
    """Codes that are filled in by their order keep it, wherever their tags have gone."""
    ordered = [piece for piece in pieces if isinstance(piece, Code) and piece.name == _ORDERED]
    return Unit(pieces, partial(_in_order, ordered) if ordered else _WRITE, has_own_tags=True)


def _in_order(ordered: list[Code], parts: list[str | Code]) -> str:
    codes = iter(ordered)
    return _WRITE([next(codes) if isinstance(p, Code) and p.name == _ORDERED else p for p in parts])


def _is_ordered(code: Element, entry: Element) -> bool:
    shown = [code.text, code.get("equiv-text"), code.get("equiv"), code.get("disp")]
    if data := code.get("dataRef") and entry.child("originalData"):
        shown += (one.text for one in data.children() if one.get("id") == code.get("dataRef"))
    return code.get("canReorder") in ("no", "firstNo") or is_unnumbered(" ".join(shown))


def _code(element: Element, entry: Element, markup: str) -> Code:
    name = element.get("startRef") or element.get("rid") or element.get("id")
    if element.name in _STARTS + _ENDS:
        return Code("open" if element.name in _STARTS else "close", markup, f"id {name}")
    if angular := _ANGULAR_TAG.fullmatch(element.get("equiv") or name):
        return Code("open" if angular[1] == "START" else "close", markup, angular[2])
    if element.name in ("x", "ph", "cp"):
        return Code("word", markup, _ORDERED if _is_ordered(element, entry) else "")
    return Code("anchor", markup)


def _notes(entry: Element, gaps: dict[_Gap, Draft], author: str) -> list[str]:
    notes = [gap.label + draft.note for gap, draft in gaps.items() if draft.note]
    return [new_element(entry, "note", _WRITE([note]), {author: _AUTHOR}) for note in notes]


def _stale_notes(holder: Element, gaps: Iterable[_Gap], author: str) -> list[Element]:
    labels = tuple(gap.label for gap in gaps)
    notes = (note for note in holder.children("note") if note.get(author) == _AUTHOR)
    return [note for note in notes if note.text.startswith(labels)]
