"""Running text with markup in it, cut into units. USFM, Markdown, HTML and docx all have it.

A unit ends at a code that has no partner, so that nothing can move across it. A paragraph's
boundary is such a code, and so is a tag that its author forgot to close.
"""

import re
from collections.abc import Callable, Sequence

from smt.documents.units import Code, Markup, Piece, Text, Unit, Writer

LINK = "link"
"""How the name of a link's codes starts."""
_SPACE = re.compile(r"[ \t\r\n\f](?:[ \t\r\n\f]++|(?<! ))")


def boundary(markup: Markup) -> Code:
    return Code("close", markup, "boundary")


def flowing(pieces: Sequence[Piece], write: Writer) -> Unit:
    """A unit in which a line break or several spaces mean one space."""
    unit = Unit(pieces, write)
    unit.segment = _SPACE.sub(" ", unit.segment)
    return unit


def segmented(pieces: Sequence[Piece], unit_of: Callable[[Sequence[Piece]], Unit]) -> list[Markup]:
    markup: list[Markup] = []
    start = 0
    for end in (*_unpartnered(pieces), len(pieces)):
        if start < end:
            for run in _links_apart(pieces[start:end]):
                if any(isinstance(piece, Text) and piece.text.strip() for piece in run):
                    markup.append(unit_of(_merged(run)))
                else:
                    markup += (piece.markup for piece in run)
        if end < len(pieces):
            markup.append(pieces[end].markup)
        start = end + 1
    return markup


def _unpartnered(pieces: Sequence[Piece]) -> list[int]:
    """The places of the codes without a partner, and of the pairs round those."""
    places: list[int] = []
    opened: list[int] = []
    names: list[str] = []
    for n, piece in enumerate(pieces):
        if isinstance(piece, Text):
            continue
        if piece.kind == "open":
            opened.append(n)
            names.append(piece.name)
        elif piece.kind == "close" and names and names[-1] == piece.name:
            del opened[-1], names[-1]
        elif piece.kind == "close":
            places += *opened, n
            opened, names = [], []
    return places + opened


def _merged(pieces: Sequence[Piece]) -> list[Piece]:
    """A pair round nothing is one anchor, and words that touch are one word."""
    merged: list[Piece] = []
    last = 0  # the place of the last piece that is seen
    for piece in pieces:
        before = merged[last] if merged else None
        kinds = isinstance(before, Code) and before.kind, isinstance(piece, Code) and piece.kind
        if kinds in (("open", "close"), ("word", "word")):
            first, *others = (part.markup for part in (*merged[last:], piece))
            markup = first if isinstance(first, list) else [first]
            markup += others  # in place, since a long row would otherwise nest as deep
            merged[last:] = [Code("anchor" if "open" in kinds else "word", markup)]
        else:
            last = len(merged) if isinstance(piece, Code) or piece.text else last
            merged.append(piece)
    return merged


def _links_apart(pieces: Sequence[Piece]) -> list[Sequence[Piece]]:
    """Links with no word between them are a menu, and no sentence."""
    runs: list[Sequence[Piece]] = []
    start = top = depth = links = 0
    has_link = False
    for n, piece in enumerate(pieces):
        if isinstance(piece, Text):
            if not links and any(map(str.isalnum, piece.text)):
                return [pieces]
        elif step := (piece.kind == "open") - (piece.kind == "close"):
            top = top if depth else n
            depth += step
            links += step * piece.name.startswith(LINK)
            has_link = has_link or links > 0
            if has_link and not depth:
                runs += pieces[start:top], pieces[top : n + 1]
                start, has_link = n + 1, False
    return [*runs, pieces[start:]] if len(runs) > 2 else [pieces]
