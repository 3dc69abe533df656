r"""USFM 3, the markup of Bible translations (docs.usfm.bible), as blocks of text and markers.

A block runs from one paragraph, cell, chapter or verse marker to the next. Notes and figures have
blocks of their own. Nothing is lost: all the `markup`, joined in order, is the file.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from smt.core.errors import InputError

SUFFIXES = (".usfm", ".sfm", ".ptx")
Role = Literal["verse", "aside", "data"]
"""An aside is a heading, an introduction, a note or a caption. Data is not for translating."""

_NUMBER = r"\d{1,9}+(?:[a-z](?![^\W\d]))?[\u200e\u200f]*+"
_SPACE = r"(?:\r\n|[ \t\r\n])?"
_MARKER = re.compile(
    rf"""\\(?:
      (?P<counter>[cv])\s*+(?P<number>{_NUMBER}(?:[-–,]\u200f?{_NUMBER})*+){_SPACE}
    | (?P<name>id)\s++(?P<book>\w++)
    | (?P<milestone>[a-z][\w-]*+\s*+(?:\|[^\\]*+)?\\\*)
    | \+?(?P<style>[a-z][a-z\d_-]*+)(?:(?P<end>\*)|{_SPACE})
    | [\\~/|*]?
    ) | (?<!:)//""",
    re.VERBOSE | re.IGNORECASE,
)


def _names(names: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(names.split())})(?:\d+(?:-\d+)?)?")


_VERSE_PARAGRAPH = _names(
    "p m po pr cls pmo pm pmc pmr pi pc mi nb q qc qr qm b lh li lf lim ph phi ps psi pb "
    "tr th thc thr tc tcc tcr esbe"
)
_ASIDE_PARAGRAPH = _names(
    "h toc toca mt mte ms s sp sd d qa qd cl cd lit esb "
    "imt imte is iot io ip ipi ipc ipq ipr im imi imq ili ib iq iex ie"
)
_DATA_PARAGRAPH = _names("id usfm ide rem sts restore cp r mr sr periph")
_NOTE = _names("f fe ef x ex fig")
_NOTE_TEXT = _names("ft fq fqa fk fl fp xq xk xta")
_NOTE_DATA = _names("fr fw xo xop xt xot xnt xdc")
_KEPT = _names("va vp ca cat fm fv pro rq ndx xt ref ior")
_CALLER = re.compile(r"\s*+[^\s\\]*+\s*+")
_DEFAULT_ATTRIBUTE = _names(r"w rb jmp tl wl k z\w*")
_ATTRIBUTE = re.compile(r"\s*[\w-]+\s*=")
_OLD_FIGURE = re.compile(r"(?:[^|\\]*+\|){5}(?=[^|]*+\|)")


class Span(NamedTuple):
    kind: Literal["text", "open", "close", "kept", "note"]
    """What is kept has no words to translate: a milestone, a reference, another verse number."""
    name: str
    markup: str
    blocks: "tuple[Block, ...]" = ()
    """A note's, which hold all of its markup."""


class Block(NamedTuple):
    name: str
    markup: str
    role: Role
    spans: list[Span]
    number: str = ""
    r"""Of `\c` and `\v`, and the book's code for `\id`."""


def parse(text: str, where: str) -> list[Block]:
    return _Parser(text, where).blocks()


def read_text(markup: str) -> str:
    return markup.replace("~", "\xa0")


class _Parser:
    def __init__(self, text: str, where: str) -> None:
        self.text, self.where, self.position = text, where, 0
        self.styles = set(re.findall(r"\\\+?([\w-]++)\*", text))
        """The markers that are ever closed, which is all that tells a project's own apart."""

    def blocks(self) -> list[Block]:
        blocks = [Block("", "", "data", [])]
        in_verse = in_sidebar = False
        for marker, name in self._markers(blocks):
            role = self._paragraph_role(marker, name)
            if role is None:
                self._add_span(marker, name, blocks[-1].spans)
                continue
            if name in ("c", "v") and not marker["number"]:
                raise self._error(marker, rf"\{name} has no number. Add it.")
            in_verse = name == "v" or (in_verse and name not in ("c", "id"))
            in_sidebar = name == "esb" or (in_sidebar and name not in ("esbe", "c", "v"))
            if role == "verse" and (in_sidebar or not in_verse):
                role = "aside"
            blocks.append(
                Block(name, marker[0], role, [], marker["number"] or marker["book"] or "")
            )
        if len(blocks) == 1 and self.text.strip():
            raise InputError(rf"{self.where} is not USFM: it has no marker such as \id, \p or \v.")
        return blocks

    def _markers(self, blocks: list[Block]) -> Iterator[tuple[re.Match[str], str]]:
        """Each with its name. The text before it goes to the last block."""
        while True:
            marker = _MARKER.search(self.text, self.position)
            if text := self.text[self.position : marker.start() if marker else None]:
                blocks[-1].spans.append(Span("text", "", text))
            if not marker:
                return
            self.position = marker.end()
            yield marker, _name_of(marker)

    def _paragraph_role(self, marker: re.Match[str], name: str) -> Role | None:
        if marker["end"] or not name:
            return None
        if name == "v" or _VERSE_PARAGRAPH.fullmatch(name):
            return "verse"
        if _DATA_PARAGRAPH.fullmatch(name):
            return "data"
        is_own = name[0] == "z" and name not in self.styles
        is_own = is_own and self.text[marker.start() - 1] in "\r\n"
        return "aside" if name == "c" or is_own or _ASIDE_PARAGRAPH.fullmatch(name) else None

    def _add_span(self, marker: re.Match[str], name: str, spans: list[Span]) -> None:
        if not name:
            spans.append(Span("kept", "", marker[0]))
        elif marker["end"]:
            spans.append(Span("close", name, _take_attributes(name, spans) + marker[0]))
        elif _NOTE.fullmatch(name):
            spans.append(Span("note", name, "", self._note(marker, name)))
        elif _KEPT.fullmatch(name):
            spans.append(Span("kept", name, self._kept(marker, name)))
        else:
            spans.append(Span("open", name, marker[0]))

    def _note(self, opening: re.Match[str], note: str) -> tuple[Block, ...]:
        # The caption of a figure comes first in USFM 3, and sixth in USFM 2.
        if head := (_OLD_FIGURE if note == "fig" else _CALLER).match(self.text, self.position):
            self.position = head.end()
        blocks = [Block(note, self.text[opening.start() : self.position], "aside", [])]
        for marker, name in self._markers(blocks):
            is_nested = marker[0].startswith("\\+")
            if name == note and marker["end"]:
                end = _take_attributes(name, blocks[-1].spans) + marker[0]
                return *blocks, Block(name, end, "data", [])
            if _NOTE.fullmatch(name) or self._paragraph_role(marker, name):
                break
            if not is_nested and (_NOTE_TEXT.fullmatch(name) or _NOTE_DATA.fullmatch(name)):
                is_data = _NOTE_DATA.fullmatch(name) and not marker["end"]
                blocks.append(Block(name, marker[0], "data" if is_data else "aside", []))
            else:
                self._add_span(marker, name, blocks[-1].spans)
        raise self._error(opening, rf"\{note} is not closed. Put \{note}* where it ends.")

    def _kept(self, opening: re.Match[str], kept: str) -> str:
        """Up to its end marker, or else to the next marker that is not nested in it."""
        for marker in _MARKER.finditer(self.text, self.position):
            if marker["end"] and _name_of(marker) == kept:
                self.position = marker.end()
                break
            if _name_of(marker) and not marker[0].startswith("\\+"):
                self.position = marker.start()
                break
        else:
            self.position = len(self.text)
        return self.text[opening.start() : self.position]

    def _error(self, marker: re.Match[str], problem: str) -> InputError:
        line = self.text.count("\n", 0, marker.start()) + 1
        return InputError(f"{self.where}, line {line}: {problem}")


def _name_of(marker: re.Match[str]) -> str:
    return (marker["counter"] or marker["name"] or marker["style"] or "").lower()


def _take_attributes(name: str, spans: list[Span]) -> str:
    """What follows a bar before an end marker. Elsewhere it is text, such as a danda."""
    if not spans or spans[-1].kind != "text":
        return ""
    text, bar, attributes = spans[-1].markup.partition("|")
    if not (name == "fig" or _DEFAULT_ATTRIBUTE.fullmatch(name) or _ATTRIBUTE.match(attributes)):
        return ""
    spans[-1] = Span("text", "", text)
    return bar + attributes
