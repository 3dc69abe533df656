"""Gettext's PO and POT: empty entries are filled and marked fuzzy, and a template gets its header.

A draft's note is a translator's comment, which replaces that of any earlier draft.
"""

import re
from collections.abc import Iterator
from copy import copy
from functools import cached_property, partial
from typing import NamedTuple

from smt.corpus.catalogs import Entry, declared_charset, header_fields, po_entries
from smt.corpus.languages import Choice
from smt.documents.document import Document, Edit, Original, edited
from smt.documents.plurals import Plurals, plurals_of
from smt.documents.units import Draft, Drafts, Text, Unit, escaping, rewritten

_NOTE = "# smt: "
_WIDTH = 79
_WRITE = escaping(str)
_ESCAPES = dict(zip('\a\b\f\n\r\t\v"\\', [f"\\{c}" for c in 'abfnrtv"\\'], strict=True))
_escaped = partial(re.compile(r'[\a-\r"\\]').sub, lambda found: _ESCAPES[found[0]])
_WRAPPED_LINE = re.compile(rf".{{1,{_WIDTH - 2}}}$|.{{0,{_WIDTH - 3}}} |[^ ]+ ?")
_LINE = re.compile(r".*\n|.+")
_FLAGS = re.compile(r"\s*#,")


class _Gap(NamedTuple):
    """An empty entry, and the unit that fills each of its forms."""

    entry: Entry
    forms: list[Unit]


def read(original: Original) -> Document:
    catalog = _Catalog(original)
    return Document(
        [unit for gap in catalog.gaps for unit in dict.fromkeys(gap.forms)],
        catalog.fill,
        Choice(catalog.fields.get("X-Source-Language"), catalog.fields.get("Language")),
        lambda: catalog.kept,
        takes_notes=True,
        numbers=catalog.numbers,
    )


class _Catalog:
    def __init__(self, original: Original) -> None:
        charset = declared_charset(original.data)
        self.original, self.decoded = original, original.decoded(charset)
        self.text, self.line_end = self.decoded.text, self.decoded.line_end.rstrip("\r") or "\n"
        entries = [e for e in po_entries(self.text, charset, original.name) if e.sources]
        self.header = next((entry for entry in entries if entry.sources == [""]), None)
        self.fields = header_fields(entries)
        self.language = self.fields.get("Language") or original.target_tag().replace("-", "_")
        messages = [entry for entry in entries if entry.sources[0]]
        self.numbers: dict[Unit, int] = {}
        self.gaps = [self._gap(entry) for entry in messages if not any(entry.forms)]
        self.kept = len(messages) - len(self.gaps)

    @cached_property
    def plurals(self) -> Plurals:
        return plurals_of(self.fields.get("Plural-Forms", ""), self.language, self.original.name)

    def _gap(self, entry: Entry) -> _Gap:
        sources = entry.sources
        if len(sources) == 2:
            is_python = "python-format" in self.text[entry.comments : entry.start]
            sources = self.plurals.sources(sources[0], sources[1], is_python)
        units = {text: Unit([Text(text, text)], _WRITE, has_own_tags=True) for text in sources}
        forms = [units[text] for text in sources]
        for form, number in self.plurals.others.items() if len(sources) > 1 else ():
            forms[form] = copy(forms[form])
            self.numbers[forms[form]] = number
        return _Gap(entry, forms)

    def fill(self, drafts: Drafts) -> bytes:
        edits: list[Edit] = []
        has_plurals = False
        for gap in self.gaps:
            if any(forms := [*map(drafts, gap.forms)]):
                edits += self._edits(gap, forms)
                has_plurals |= len(gap.entry.sources) == 2
        if not edits:
            return self.original.data
        added = "".join(edit.text for edit in edits)
        fields, decoded = {}, self.decoded
        if self.language and "Language" not in self.fields:
            fields["Language"] = self.language
        if has_plurals:
            fields["Plural-Forms"] = self.plurals.header
        is_declared = re.search("charset=(?!CHARSET)", self.fields.get("Content-Type", ""))
        if not (is_declared and decoded.can_hold(added)):
            fields["Content-Type"] = "text/plain; charset=UTF-8"
            decoded = decoded.as_utf8()
        if self.header or "Plural-Forms" in fields or not added.isascii():
            edits[:0] = self._header_edits(fields)
        return decoded.encode(edited(self.text, edits))

    def _edits(self, gap: _Gap, drafts: list[Draft | None]) -> Iterator[Edit]:
        entry = gap.entry
        notes = dict.fromkeys([draft.note for draft in drafts if draft])
        comments = self._comments(entry, [" ".join(note.split()) for note in notes if note])
        yield Edit(entry.comments, entry.start, comments)
        # A catalogue that was saved with --no-wrap stays so.
        head = self.text[entry.start : entry.forms_start]
        wraps = len(head) <= _WIDTH or max(map(len, head.splitlines())) <= _WIDTH
        forms = [
            self._field(
                "msgstr" if len(entry.sources) == 1 else f"msgstr[{n}]",
                rewritten(unit, draft) if draft else "",
                wraps,
            )
            for n, (unit, draft) in enumerate(zip(gap.forms, drafts, strict=True))
        ]
        yield Edit(entry.forms_start, entry.end, self.line_end.join(forms))

    def _comments(self, entry: Entry, notes: list[str]) -> str:
        """In gettext's order: people's comments, the program's, the flags, and the old msgid."""
        lines = _LINE.findall(self.text, entry.comments, entry.start)
        indent = lines.pop() if lines and not lines[-1].endswith("\n") else ""
        lines = [line for line in lines if not line.startswith(_NOTE)]

        def place_before(*marks: str) -> int:
            return next((n for n, line in enumerate(lines) if line.startswith(marks)), len(lines))

        if entry.flaw != "fuzzy":
            # Of several lines of flags, gettext heeds only the last.
            if flags := [n for n, line in enumerate(lines) if _FLAGS.match(line)]:
                lines[flags[-1]] = lines[flags[-1]].replace("#,", "#, fuzzy,", 1)
            else:
                lines.insert(place_before("#|"), "#, fuzzy" + self.line_end)
        place = place_before("#.", "#:", "#,", "#|")
        lines[place:place] = [_NOTE + note + self.line_end for note in notes]
        return "".join(lines) + indent

    def _header_edits(self, fields: dict[str, str]) -> Iterator[Edit]:
        if not (fields := {name: v for name, v in fields.items() if v != self.fields.get(name)}):
            return
        text = self.header.forms[0] if self.header else ""
        lines = [line + "\n" for line in text.split("\n") if line]
        for name, value in fields.items():
            place = next((n for n, x in enumerate(lines) if x.startswith(name + ":")), len(lines))
            lines[place : place + 1] = [f"{name}: {value}\n"]
        written = self._quoted("msgstr", ["", *map(_escaped, lines)])
        if self.header:
            yield Edit(self.header.forms_start, self.header.end, written)
        else:
            yield Edit(0, 0, f'msgid ""{self.line_end}{written}{self.line_end * 2}')

    def _field(self, keyword: str, text: str, wraps: bool) -> str:
        lines = [*map(_escaped, _LINE.findall(text))] or [""]
        if len(lines) > 1 or (wraps and len(keyword) + len(lines[0]) + 3 > _WIDTH):
            pieces = (_WRAPPED_LINE.findall(line) if wraps else [line] for line in lines)
            lines = ["", *(piece for line in pieces for piece in line)]
        return self._quoted(keyword, lines)

    def _quoted(self, keyword: str, lines: list[str]) -> str:
        return f"{keyword} " + self.line_end.join(f'"{line}"' for line in lines)
