"""The formats. Each is a module with one function: `read(original: Original) -> Document`."""

from pathlib import PurePath
from typing import NamedTuple


class Format(NamedTuple):
    module: str
    suffixes: tuple[str, ...]


FORMATS = {
    "text": Format("text", (".txt",)),
    "po": Format("po", (".po", ".pot")),
    "xliff": Format("xliff", (".xlf", ".xliff", ".sdlxliff", ".mqxliff")),
    "srt": Format("subtitles", (".srt",)),
    "vtt": Format("subtitles", (".vtt",)),
    "json": Format("messages", (".json", ".arb")),
    "usfm": Format("usfm", (".usfm", ".sfm", ".ptx")),
    "markdown": Format("markdown", (".md", ".markdown")),
    "html": Format("html", (".html", ".htm", ".xhtml")),
    "docx": Format("docx", (".docx", ".dotx", ".docm")),
}
UNREAD_SUFFIXES = {
    *(".yml", ".yaml", ".properties", ".strings", ".xcstrings", ".resx", ".ts", ".xml", ".tmx"),
    *(".mo", ".doc", ".odt", ".rtf", ".pdf", ".epub", ".pptx", ".xlsx", ".usx", ".ass"),
    *(".ftl", ".stringsdict", ".resw", ".mxliff", ".mdx", ".ssa", ".ttml", ".xls", ".ppt"),
}
"""Formats that are not read here, and whose syntax a translation of their lines would wreck."""


def format_of(name: str) -> str | None:
    """The format that a file's name tells."""
    suffix = PurePath(name).suffix.lower()
    return next((name for name, format in FORMATS.items() if suffix in format.suffixes), None)
