"""A translation as Markdown, in which text stays text and emphasis stays emphasis."""

import re
from collections.abc import Callable

from markdown_it.token import Token

from smt.documents.prose import LINK
from smt.documents.units import Code

EMPHASIS = "emphasis "
"""With `em`, `strong` or `s` after it, the name of those codes."""

_ENTITY = r"&(?=[#]?\w+;)"
# A pattern is searched quickly if each of its branches begins with one character.
_RESERVED = re.compile(
    rf"""\\ | ` | \* | \[ | \] | ~ | \| | <(?!\s) | {_ENTITY} | \{{(?=[{{%#:]) | \$(?=[^$]*+\$)
    | _(?<![^\W_]_) | _(?![^\W_])""",
    re.VERBOSE,
)
_RESERVED_IN_TITLE = re.compile(rf"""[\\"'|]|{_ENTITY}""")
_BLOCK_MARK = re.compile(r"\A\s*+(?:\d{1,9}(?=[.)](?:\s|\Z))|(?=[-#>+=:]|!!!|\?\?\?))")
_CLOSING_HASHES = re.compile(r"#(?<!\S#)#*+\s*+\Z")


def _backslashed(found: re.Match[str]) -> str:
    return "\\" + found[0]


def escaped_title(text: str) -> str:
    return _RESERVED_IN_TITLE.sub(_backslashed, text)


def write_above_dashes(parts: list[str | Code], parse: Callable[[str], list[Token]]) -> str:
    """Some parsers take an underlined heading for a table, even if its bar is escaped."""
    return write(parts, parse).replace("\\|", "&#124;")


def write(parts: list[str | Code], parse: Callable[[str], list[Token]]) -> str:
    """Whether `*` and `_` count depends on their neighbours, so the parser is asked."""
    wanted = [(p.name, p.kind == "open") for p in parts if isinstance(p, Code) and _is_emphasis(p)]
    if not wanted:
        return _written(parts)
    parts = _tightened(parts)
    for spelled in parts, _respelled(parts, _with_stars):
        written = _written(spelled)
        marks = (token for token in parse(written) if token.tag in ("em", "strong", "s"))
        if [(EMPHASIS + token.tag, token.nesting > 0) for token in marks] == wanted:
            return written
    return _written(_respelled(parts, _as_html))


def _is_emphasis(code: Code) -> bool:
    return code.name.startswith(EMPHASIS)


def _respelled(parts: list[str | Code], spell: Callable[[Code], str]) -> list[str | Code]:
    return [
        part._replace(markup=spell(part)) if isinstance(part, Code) and _is_emphasis(part) else part
        for part in parts
    ]


def _with_stars(code: Code) -> str:
    return str(code.markup).replace("_", "*")


def _as_html(code: Code) -> str:
    return f"<{'/' * (code.kind == 'close')}{code.name.removeprefix(EMPHASIS)}>"


def _tightened(parts: list[str | Code]) -> list[str | Code]:
    """Space goes outside the marks."""
    for kind, strip in ("open", str.lstrip), ("close", str.rstrip):
        moved: list[str | Code] = []
        marks: list[str | Code] = []
        for part in parts:
            if isinstance(part, Code) and _is_emphasis(part) and part.kind == kind:
                marks.append(part)
                continue
            if marks and isinstance(part, str) and strip(part) != part:
                moved.append(" ")
                part = strip(part)
            if part:
                moved += *marks, part
                marks = []
        parts = [*moved, *marks][::-1]  # The second pass runs backwards, and turns them back.
    return parts


def _written(parts: list[str | Code]) -> str:
    written = [""]
    for part in parts:
        before = written[-1]
        if isinstance(part, str):
            text = _RESERVED.sub(_backslashed, part).replace("\xa0", "&nbsp;")
            if before.endswith("]") and text.startswith(("(", ":")):
                text = "\\" + text
            elif not before.strip() and len(written) < 3 and (mark := _BLOCK_MARK.match(text)):
                text = f"{mark[0]}\\{text[mark.end() :]}"
        else:
            text = str(part.markup)
            if part.kind == "close" and part.name.startswith(LINK) and text in ("]", "][]"):
                text = f"][{part.name.removeprefix(LINK)}]"  # The old text was its label too.
            if before.endswith("!") and text.startswith("["):
                written[-1] = before[:-1] + "\\!"
            elif before[-1:] == text[:1] == "`":
                text = " " + text
        written.append(text)
    if parts and isinstance(parts[-1], str):
        written[-1] = _CLOSING_HASHES.sub(_backslashed, written[-1])
    return "".join(written)
