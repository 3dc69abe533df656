"""What `smt decode` asks of its options when its input is a document."""

import sys
from pathlib import Path

import click

from smt.cli import options
from smt.documents.formats import FORMATS, UNREAD_SUFFIXES, format_of

format_option = click.option(
    "--format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    metavar="NAME",
    help=f"{', '.join(FORMATS)}.  [default: as the file's name says, or text]",
)
no_notes = click.option(
    "--no-notes", is_flag=True, help="Leave confidence out of PO and XLIFF drafts, which is faster."
)
target = click.option(
    "--target", metavar="LANGUAGE", help="A document's target language.  [default: the model's]"
)
OF_LINES = "nbest", "explain", "gloss", "as_json", "prefix"


def format_meant(
    named: str | None, source: Path | None, output: Path | None, has_text: bool, shows_more: bool
) -> str | None:
    """The document's format, or None for plain lines. Stdin goes by the output's name."""
    from smt.corpus.streams import without_compression

    is_stdin = str(source or "-") == "-"
    path = (None if has_text or shows_more else output) if is_stdin else source
    format = named or (path and format_of(without_compression(path).name))
    if source and not format and without_compression(source).suffix.lower() in UNREAD_SUFFIXES:
        raise click.UsageError(
            f"{source} is in a format that smt cannot draft. Convert it, for example to PO, XLIFF "
            "or docx. To translate its bare lines, syntax and all, add --format text."
        )
    if format in (None, "text"):
        options.ignore("plain lines", "target")
        return None
    if has_text:
        raise click.UsageError("Give a document with -i or on stdin, and not as arguments.")
    options.refuse("a document. To translate its bare lines, add --format text", *OF_LINES)
    if format == "docx" and str(output or "-") == "-" and sys.stdout.isatty():
        raise click.UsageError("A docx file cannot be shown on a terminal. Name one with -o.")
    written = output and format_of(without_compression(output).name)
    if not named and written not in (None, "text", format):
        raise click.UsageError(
            f"{output} is named as another format than {source}, and a document keeps its own. "
            "Give the output the same ending."
        )
    return str(format)
