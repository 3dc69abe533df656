"""From a path or bytes to a document."""

from dataclasses import replace
from importlib import import_module

from smt.core.errors import InputError
from smt.corpus.languages import Choice
from smt.corpus.streams import Input, StrPath
from smt.documents.document import MAX_DOCUMENT_BYTES, Document, Original
from smt.documents.formats import FORMATS, format_of


def open_document(
    file: StrPath | bytes,
    format: str | None = None,
    *,
    name: str = "The document",
    encoding: str | None = None,
    source: str | None = None,
    target: str | None = None,
    limit: int = MAX_DOCUMENT_BYTES,
    lazily: bool = False,
) -> Document:
    """Read a file, stdin for `-`, or the bytes of a file called `name`, in the format of its name.

    `source` and `target` are the languages that it is to be translated from and into. The file is
    checked at once, but `lazily` its units may be made only as they are asked for.
    """
    if isinstance(file, bytes):
        data, format = file, format or format_of(name)
    else:
        opened = Input(file)
        name, format = opened.name, format or format_of(opened.bare_name.name)
        data = opened.start(limit + 1)
    if format not in FORMATS:
        problem = f"There is no format {format}" if format else f"{name} is of no known format"
        raise InputError(f"{problem}. Name one of: {', '.join(FORMATS)}.")
    if len(data) > limit:
        raise InputError(
            f"{name} is larger than the limit of {limit >> 20} MB for a document. "
            "Split it into smaller files."
        )
    module = import_module(f"smt.documents.{FORMATS[format].module}")
    document: Document = module.read(Original(name, data, encoding, Choice(source, target), limit))
    return document if lazily else replace(document, units=[*document.units])
