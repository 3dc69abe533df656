"""Marks for a person at a terminal, which no file or pipe ever gets."""

import os
from collections.abc import Iterable
from typing import TextIO

import click


def takes_marks(file: TextIO) -> bool:
    return file.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def marked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Underlined as well as coloured, for those who cannot tell the colour."""
    parts, done = [], 0
    for start, end in spans:
        parts += [text[done:start], click.style(text[start:end], fg="yellow", underline=True)]
        done = end
    return "".join(parts) + text[done:]
