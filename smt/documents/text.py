"""Plain text, a line for a line."""

import re

from smt.documents.document import Document, Original, spliced
from smt.documents.units import Text, Unit, escaping

_WRITE = escaping(str)


def read(original: Original) -> Document:
    decoded = original.decoded()
    pieces = re.split(r"([\r\n]+)", decoded.text)
    return spliced(
        decoded, [p if n % 2 else Unit([Text(p, p)], _WRITE) for n, p in enumerate(pieces)]
    )
