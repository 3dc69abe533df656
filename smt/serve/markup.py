"""HTML, translated around its tags.

Block tags cut the text into runs. Inside a run, each inline tag travels through the translator as
a plain stand-in, so that the sentence stays whole. Tags come back as they were and in their order.
"""

import html
import re
from collections.abc import Callable, Iterator
from itertools import count, groupby
from typing import Literal

_MARKUP = re.compile(
    r"""
      <!--.*?(?:-->|\Z) | <[!?][^<>]*+>
    | <(?P<raw>script|style)\b.*?(?:</(?P=raw)\s*>|\Z)
    | <(?P<closing>/?)(?P<name>[A-Za-z][^\s/<>]*+) (?:="[^"]*"|='[^']*'|[^<>])*+ >
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_INLINE = re.compile(
    "a|abbr|b|bd[io]|cite|code|data|del|dfn|em|font|i|img|ins|kbd|mark|q|s|samp|small|span|strong"
    "|su[bp]|time|u|var|wbr"
)
_CODE = re.compile("code|kbd|pre|samp|textarea|var")
_EMPTY = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_NO_TRANSLATION = re.compile(r"""\stranslate=["']?no\b|\bnotranslate\b""", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\r\n]+")
_DECIMAL_REFERENCE = re.compile(r"&#0*([0-9]{1,8})[0-9]*")

Kind = Literal["text", "inline", "block"]


def translate_html(document: str, translate: Callable[[str], str]) -> str:
    return "".join(
        "".join(piece for _, piece in run) if is_block else _translate_run(list(run), translate)
        for is_block, run in groupby(_pieces(document), lambda piece: piece[0] == "block")
    )


def _pieces(document: str) -> Iterator[tuple[Kind, str]]:
    """Text and tags. An element that must not be translated is one piece, like a tag."""
    start, kept_name, depth = 0, "", 0
    for match in _MARKUP.finditer(document):
        name = (match["name"] or "").lower()
        opens = name and not (match["closing"] or match[0].endswith("/>") or _EMPTY.fullmatch(name))
        if depth:
            depth += name == kept_name and (1 if opens else -bool(match["closing"]))
        else:
            yield "text", document[start : match.start()]
            start, kept_name = match.start(), name
            depth = bool(opens and (_CODE.fullmatch(name) or _NO_TRANSLATION.search(match[0])))
        if not depth:
            yield (
                "inline" if _INLINE.fullmatch(kept_name) else "block",
                document[start : match.end()],
            )
            start = match.end()
    yield "block" if depth else "text", document[start:]


def _translate_run(run: list[tuple[Kind, str]], translate: Callable[[str], str]) -> str:
    pieces = [piece for _, piece in run]
    worded = [n for n, (kind, piece) in enumerate(run) if kind == "text" and piece.strip()]
    if not worded:
        return "".join(pieces)
    before, after = pieces[: worded[0]], pieces[worded[-1] + 1 :]
    inside = run[worded[0] : worded[-1] + 1]
    plain = _unescape("".join(piece for kind, piece in inside if kind == "text"))
    placeholder = next(f"<x{n}>" for n in count() if f"<x{n}>" not in plain.lower())
    text = "".join(_unescape(piece) if kind == "text" else placeholder for kind, piece in inside)
    parts = translate(_SPACE.sub(" ", text)).split(placeholder)
    tags = (piece for kind, piece in inside if kind == "inline")
    translated = [html.escape(part, quote=False) + next(tags, "") for part in parts]
    return "".join([*before, *translated, *tags, *after])


def _unescape(text: str) -> str:
    """Python refuses to read thousands of digits, and eight are already past the last character."""
    return html.unescape(_DECIMAL_REFERENCE.sub(r"&#\1", text))
