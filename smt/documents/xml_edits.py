"""Changes to a `Tree`, each of which leaves the rest of the file, and its layout, as it is."""

import html
import re
from collections.abc import Mapping
from functools import lru_cache

from smt.documents.document import Edit
from smt.documents.units import Text
from smt.documents.xml import Element

_ATTRIBUTE = re.compile(r"""(?<=\s)([^\s=]++)\s*+=\s*+(?:"[^"]*+"|'[^']*+')""")
_NAME = re.compile(r"[\s/>]")
_PREFIX = re.compile(r"<([^\s/>:]++:)")

Attributes = Mapping[str, str]


def new_element(kin: Element, name: str, inner: str, attributes: Attributes | None = None) -> str:
    """An element in the namespace of `kin`, to stand inside it."""
    name = prefix[1] + name if (prefix := _PREFIX.match(kin.start_tag)) else name
    return f"{_with(f'<{name}>', attributes)}{inner}</{name}>"


def retagged(element: Element, attributes: Attributes) -> Edit:
    return Edit(element.start, element.inner_start, _with(element.start_tag, attributes))


def refilled(element: Element, inner: str, attributes: Attributes | None = None) -> Edit:
    start_tag, end_tag = _with(element.start_tag, attributes), element.end_tag
    if not end_tag:
        start_tag, end_tag = start_tag[:-2].rstrip() + ">", f"</{_written_name(element)}>"
    return Edit(element.start, element.end, start_tag + inner + end_tag)


def added(parent: Element, after: Element, elements: list[str]) -> Edit:
    space = space_before(parent, after)
    return Edit(after.end, after.end, space.join(["", *elements]))


def removed(parent: Element, element: Element) -> Edit:
    return Edit(element.start - len(space_before(parent, element)), element.end, "")


def space_before(parent: Element, element: Element) -> str:
    """The line break and the indentation, if it has a line of its own."""
    place = parent.content.index(element)
    before = parent.content[place - 1] if place else None
    text = before.markup if isinstance(before, Text) else ""
    return text[len(text.rstrip(" \t\r\n")) :]


def _written_name(element: Element) -> str:
    return _NAME.split(element.start_tag, 1)[0][1:]


def _with(start_tag: str, attributes: Attributes | None) -> str:
    return _tag_with(start_tag, *attributes.items()) if attributes else start_tag


@lru_cache(256)  # Most tags come again and again.
def _tag_with(start_tag: str, *attributes: tuple[str, str]) -> str:
    new = {name: f'{name}="{html.escape(value)}"' for name, value in attributes}
    tag = _ATTRIBUTE.sub(lambda old: new.pop(old[1], old[0]), start_tag)
    end = len(tag.rstrip("/>").rstrip())
    return " ".join([tag[:end], *new.values()]) + tag[end:]
