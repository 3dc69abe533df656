"""A link to `#a-heading` still finds that heading once its words have changed.

The heading is given its old name as an anchor. A link to its new name would break again as soon as
the draft was revised, and each site generator spells such names in its own way.
"""

import html
import re
from collections import Counter, defaultdict
from urllib.parse import unquote

from smt.documents.units import Markup, Text, units_in

_LINKED = re.compile(r"""(?:\][(:][ \t]*+<?|href=["'])#([^\s"'<>()|\\]++)""")
_NAMED = re.compile(r"""(?:\b(?:id|name)=["']?|\{:?[ ]?#)([^\s"'<>}]++)""")
_CODE_SPAN = re.compile(r"`.*`")


def _key(text: str) -> str:
    """What GitHub, pandoc and MkDocs all keep of a heading."""
    return "".join(filter(str.isalnum, text.lower()))


class Fragments:
    def __init__(self, text: str) -> None:
        self._linked: dict[str, list[str]] = defaultdict(list)
        linked = dict.fromkeys(map(unquote, _LINKED.findall(text)))
        named = set(_NAMED.findall(text)) if linked else set()
        for name in linked:
            if name not in named and name.isprintable():
                self._linked[_key(name)].append(name)
        self._seen: Counter[str] = Counter()

    def keep_at(self, heading: Markup) -> None:
        """Call it for each heading in order, since a second of the same name ends in `-1`."""
        if not (self._linked and (unit := next(units_in(heading), None))):
            return
        key = _key(
            "".join(
                piece.text if isinstance(piece, Text) else str(piece.markup)
                for piece in unit.pieces
                if isinstance(piece, Text) or _CODE_SPAN.fullmatch(str(piece.markup))
            )
        )
        names = self._linked.pop(key + str(self._seen[key] or ""), [])
        self._seen[key] += 1
        anchors = "".join(f'<a id="{html.escape(name)}"></a>' for name in names)
        write = unit.write
        unit.write = lambda parts: anchors + write(parts)
