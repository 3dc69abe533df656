"""JSON messages: the values are translated, however deep they lie, and the keys stay."""

import json
import re
from functools import partial

from smt.corpus.json_messages import messages_in
from smt.documents.document import Document, Original, spliced
from smt.documents.units import Markup, Text, Unit, escaping

_SURROGATE = re.compile("[\ud800-\udfff]")
_LOCALE = re.compile(r'("@@locale"\s*+:\s*+")[\w-]*+(?=")')
_WRITE = escaping(lambda text: json.dumps(text, ensure_ascii=False)[1:-1])


def read(original: Original) -> Document:
    decoded = original.decoded()
    text = decoded.text
    markup: list[Markup] = []
    done = 0
    for message in messages_in(text, original.name):
        start, end = message.start + 1, message.end - 1
        if _SURROGATE.search(message.text):
            raise original.error(text, start, "the text has half of a surrogate pair. Remove it.")
        unit = Unit([Text(message.text, text[start:end])], _WRITE, has_own_tags=True)
        markup += text[done:start], unit
        done = end
    # Flutter refuses a file whose locale is not that of its name.
    locale = original.target_tag().replace("-", "_")
    relabel = partial(_LOCALE.sub, rf"\g<1>{locale}", count=1) if locale else str
    return spliced(decoded, [*markup, text[done:]], relabel=relabel)
