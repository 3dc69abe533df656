"""The syntax of ICU messages with branches: `{n, plural, one {# book} other {# books}}`.

The grammar and the quoting are those of ICU's MessagePattern in its default mode: an apostrophe
quotes only before a character of syntax, and two apostrophes are always one.
"""

import re
from typing import Literal

Part = tuple[Literal["syntax", "argument", "quoted"], int, int]

_SELECTOR = r"\s*+(?:=-?[\d.]++|[\w-]++)\s*+\{"
_OPENING = re.compile(
    rf"\{{\s*+[\w.]++\s*+,\s*+(plural|selectordinal|select)\s*+,(?:\s*+offset:\s*+\d++)?{_SELECTOR}"
)
_NEXT_BRANCH = re.compile(rf"\}}{_SELECTOR}")
_CLOSING = re.compile(r"\}\s*+\}")
_ARGUMENT = re.compile(r"\{[^{}]*+\}")
_QUOTED = re.compile(r"'(?:[^']|'')*+'?")
_SPECIAL = re.compile(r"''|'?[{}#]")


def parts(text: str) -> list[Part]:
    """All that is not the message's own words. Nothing, unless it is whole and has branches."""
    if not _OPENING.search(text):
        return []
    found: list[Part] = []
    counts: list[bool] = []  # for each open argument, whether `#` stands for a number in it
    at = 0
    while special := _SPECIAL.search(text, at):
        start, at = special.span()
        if special[0] == "''" or (special[0][-1] == "#" and not (counts and counts[-1])):
            continue
        if special[0] == "#":
            found.append(("argument", start, at))
            continue
        if match := _QUOTED.match(text, start):
            found.append(("quoted", *match.span()))
        elif match := _OPENING.match(text, start):
            counts.append(match[1] != "select" or counts[-1:] == [True])
            found.append(("syntax", *match.span()))
        elif match := _ARGUMENT.match(text, start):
            found.append(("argument", *match.span()))
        elif counts and (match := _NEXT_BRANCH.match(text, start) or _CLOSING.match(text, start)):
            if match.re is _CLOSING:
                counts.pop()
            found.append(("syntax", *match.span()))
        else:
            return []
        at = match.end()
    return [] if counts else found
