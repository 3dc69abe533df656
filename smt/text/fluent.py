"""The syntax of Fluent's select expressions: `{ $n -> [one] a book *[other] { $n } books }`.

Each variant has a line of its own, so the space before its key is syntax too (projectfluent.org).
"""

import re

_KEY = r"\s*+\*?\[[ ]*+[\w.-]++[ ]*+\]"
_PART = re.compile(
    rf"""(?P<opening> \{{\s*+[\w$-][^{{}}]{{0,200}}?->{_KEY} ) | (?P<placeable> \{{[^{{}}]*+\}} )
    | (?<!\s) (?: (?P<closing> \s*+\}} ) | (?=\s){_KEY} )""",
    re.VERBOSE,
)


def syntax(text: str) -> list[tuple[int, int]]:
    """Where it opens, divides and closes its variants. Nowhere, unless each is whole."""
    if "->" not in text:
        return []
    spans, depth = [], 0
    for part in _PART.finditer(text):
        depth += part.lastgroup == "opening"
        if depth and part.lastgroup != "placeable":
            spans.append(part.span())
            depth -= part.lastgroup == "closing"
    return [] if depth else spans
