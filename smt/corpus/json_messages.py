"""JSON message files, as i18next, Flutter (ARB) and browser extensions keep them.

Each string is found with its place in the file, so that it can be replaced and the rest kept.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from smt.core.errors import InputError

SUFFIXES = (".json", ".arb")
Key = tuple[str | int, ...]

_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[][{},]')
_MAX_DEPTH = 100
# A browser extension, or FormatJS, puts notes for the translator beside each message.
_MESSAGE_FIELDS = {"message", "defaultMessage"}
_NOTE_FIELDS = {"description", "placeholders", "id"}


class Message(NamedTuple):
    key: Key
    """The names and indices that lead to it."""
    text: str
    start: int
    end: int
    """The span of its literal, quote marks included."""


def messages_in(text: str, where: str) -> Iterator[Message]:
    """The strings that users will see, in order. Keys and metadata are no messages."""
    tree = _parsed(text, where)
    is_annotated = isinstance(tree, dict) and all(map(_is_annotated, tree.values()))
    path: list[str | int] = []
    for token in _TOKEN.finditer(text):
        if literal := token[1]:
            string = json.loads(literal) if "\\" in literal else literal[1:-1]
            if token[2]:
                path[-1] = string
            elif not _is_metadata(path, is_annotated):
                yield Message(tuple(path), string, *token.span())
        elif token[0] in "[{":
            path.append(0 if token[0] == "[" else "")
            if len(path) > _MAX_DEPTH:
                raise _too_deep(where)
        elif token[0] in "]}":
            path.pop()
        elif isinstance(path[-1], int):
            path[-1] += 1


def _parsed(text: str, where: str) -> object:
    try:
        return json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        problem = f"this is not JSON ({error.msg}, column {error.colno})."
        raise InputError(f"{where}, line {error.lineno}: {problem}") from error
    except RecursionError as error:
        raise _too_deep(where) from error


def _too_deep(where: str) -> InputError:
    return InputError(f"{where} is nested more deeply than the limit of {_MAX_DEPTH} levels.")


def _is_annotated(value: object) -> bool:
    return isinstance(value, dict) and len(value.keys() - _NOTE_FIELDS) == 1 == len(
        value.keys() & _MESSAGE_FIELDS
    )


def _is_metadata(path: list[str | int], is_annotated: bool) -> bool:
    if is_annotated:
        return path[1] in _NOTE_FIELDS
    return bool(path) and (str(path[0]).startswith("@") or path[0] == "$schema")
