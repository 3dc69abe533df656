"""USFM: a verse is translated whole across its lines of poetry, a heading or note by itself."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from smt.corpus.usfm import Block, Span, parse, read_text
from smt.documents.document import Document, Original, spliced
from smt.documents.prose import boundary, flowing, segmented
from smt.documents.units import Code, Markup, Piece, Text

_POETRY = re.compile(r"(?:q|qm|qr|qc|b)\d?")
_KEPT_WORDS = {"xt", "ref", "ior"}
_LINE = "line of poetry "
# Before version 3.1 USFM has no escapes, so text gets a look-alike of what would be markup.
# A no-break space is the one character that has markup of its own.
_RESERVED = re.compile(r"[\\~\xa0]|(?<!:)/(?=/)")
_LOOK_ALIKES = {"\\": "\u29f5", "~": "\u223c", "/": "\u2215", "|": "\u2223", "\xa0": "~"}
_CLINGING = re.compile(r"[^\w\s]+")


def read(original: Original) -> Document:
    decoded = original.decoded()
    blocks = parse(decoded.text, original.name)
    return spliced(decoded, _markup(blocks, decoded.line_end, in_note=False))


def _markup(blocks: Iterable[Block], line_end: str, *, in_note: bool) -> list[Markup]:
    write = partial(_write, line_end=line_end, in_note=in_note)
    return segmented(list(_pieces(blocks, line_end)), partial(flowing, write=write))


def _pieces(blocks: Iterable[Block], line_end: str) -> Iterator[Piece]:
    empty_lines, runs_on = "", False
    for n, block in enumerate(blocks):
        is_line = runs_on and block.role == "verse" and _POETRY.fullmatch(block.name)
        if is_line and all(span.markup.isspace() for span in block.spans):
            empty_lines += block.markup + "".join(span.markup for span in block.spans)
            continue
        markup, empty_lines = empty_lines + block.markup, ""
        yield Code("anchor", markup, f"{_LINE}{n}") if is_line else boundary(markup)
        if not (is_line or markup[-1:].isspace() or markup.endswith(("*", "|"))):
            yield Text(" ", "")  # A translation must not join the marker.
        pieces = [_piece(span, line_end) for span in block.spans]
        yield from [boundary([p.markup for p in pieces])] if block.role == "data" else pieces
        kinds = [span.kind for span in block.spans]
        runs_on = block.role == "verse" and kinds.count("open") == kinds.count("close")
    yield boundary(empty_lines)


def _piece(span: Span, line_end: str) -> Piece:
    if span.kind == "text" or span.markup == "\\":
        return Text(read_text(span.markup), span.markup)
    if span.kind == "note":
        return Code("anchor", _markup(span.blocks, line_end, in_note=True))
    if span.kind == "kept":
        is_escape = not span.name and len(span.markup) == 2 and span.markup != "//"
        is_word = is_escape or span.name in _KEPT_WORDS
        return Code("word" if is_word else "anchor", span.markup, span.name)
    return Code(span.kind, span.markup, span.name)


def _write(parts: list[str | Code], line_end: str, in_note: bool) -> str:
    written: list[str] = []
    depth = 0
    for part in _with_whole_lines(parts):
        if isinstance(part, str):
            text = _RESERVED.sub(lambda found: _LOOK_ALIKES[found[0]], part)
            written.append(text.replace("|", _LOOK_ALIKES["|"]) if depth or in_note else text)
        elif part.name.startswith(_LINE):
            written[-1:] = [text.rstrip(" \r\n") for text in written[-1:]]
            marker = str(part.markup)
            written.append(line_end + marker + " " * (not marker[-1].isspace()))
        elif part.markup == "//" and written and " " in written[-1].strip():
            # It clings to no word, and after a colon it would look like an address.
            written[-1:] = written[-1].rstrip(" "), " //"
        else:
            depth -= part.kind == "close"
            written.append(str(part.markup) if in_note else _nested(part, depth))
            if part.kind == "open" and not written[-1][-1].isspace():
                written.append(" ")
            depth += part.kind == "open"
    return "".join(written)


def _with_whole_lines(parts: list[str | Code]) -> Iterator[str | Code]:
    """Lines begin in their old order, outside character styles, and after any punctuation."""
    lines = [part for part in parts if isinstance(part, Code) and part.name.startswith(_LINE)]
    lines.sort(key=lambda line: -int(line.name.removeprefix(_LINE)))
    depth = due = 0
    is_after_word = False
    for part in parts:
        if isinstance(part, Code) and part.name.startswith(_LINE):
            due += 1
            continue
        if due and not depth:
            if isinstance(part, str):
                if is_after_word and (stop := _CLINGING.match(part)):
                    yield stop[0]
                    part = part[stop.end() :]
                part = part.lstrip(" ")
            yield from (lines.pop() for _ in range(due))
            due = 0
        yield part
        if isinstance(part, Code):
            depth += (part.kind == "open") - (part.kind == "close")
        is_after_word = isinstance(part, Code) or not part[-1:].isspace()
    yield from reversed(lines)


def _nested(code: Code, depth: int) -> str:
    """A marker has a plus sign just when it stands inside a character style."""
    markup = str(code.markup)
    if not code.name:
        return markup
    if depth and code.kind in ("word", "anchor"):
        return markup.replace(f"\\{code.name}", f"\\+{code.name}")
    return markup if depth else markup.replace(f"\\+{code.name}", f"\\{code.name}")
