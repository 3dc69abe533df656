"""JSON messages: the values are translated, however deep they lie, and the keys stay."""

import json
import re

from smt.documents.document import Document, Original, spliced
from smt.documents.units import Markup, Text, Unit, escaping

_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*+:)?')
_WRITE = escaping(lambda text: json.dumps(text, ensure_ascii=False)[1:-1])


def read(original: Original) -> Document:
    decoded = original.decoded()
    text = decoded.text
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        raise original.error(text, error.pos, f"this is not valid JSON ({error.msg}).") from error
    markup: list[Markup] = []
    done = 0
    for string in _STRING.finditer(text):
        if not string[2]:
            unit = Unit([Text(json.loads(string[0]), string[1])], _WRITE)
            markup += text[done : string.start(1)], unit
            done = string.end(1)
    return spliced(decoded, [*markup, text[done:]])
