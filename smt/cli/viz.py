"""`smt viz`"""

import re
from pathlib import Path
from typing import Any

import click

from smt.cli import options


def _line_range(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> tuple[int, int | None] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d{1,12})(-(\d{1,12})?)?", text.replace(" ", ""))):
        raise click.BadParameter("give a line or a range, counting from 1: 7, 7-12 or 7-.")
    first, dash, last = match.groups()
    return int(first), int(last) if last else None if dash else int(first)


@click.command()
@options.corpus
@click.option(
    "-o", "--output", type=options.PATH, required=True, help="An .html, .svg, .png or .pdf file."
)
@options.model
@click.option("--view", type=click.Choice(["links", "matrix"]), default="links", show_default=True)
@click.option(
    "--lines",
    metavar="A-B",
    callback=_line_range,
    help="The pairs to draw, from 1.  [default: all on a page, the first in an image]",
)
@click.option("--links", type=options.PATH, help="Draw another aligner's Pharaoh output.")
@click.option("--gold", type=options.PATH, help="Mark right, wrong and missed links.")
@options.gold_one_based
@options.gold_reversed
@options.aligner
@options.passes
@options.glossary
@options.source
@options.target
@options.encoding
@options.tokenized
@options.max_length
@options.threads
@options.quiet
def command(
    corpus: tuple[Path, ...], output: Path, model_path: Path | None, view: Any, **settings: Any
) -> None:
    """Draw alignments, or a numeral model's arithmetic, as a page or an image.

    Links are learned from CORPUS, unless -m or --links gives them. With no CORPUS, it draws the
    pairs that a translator remembers; `-` reads stdin.
    """
    from smt.core.report import log
    from smt.core.store import KINDS
    from smt.illustrate import illustrate, output_format

    is_image = output_format(output) != "html"
    if not corpus and not settings["links"]:
        model_path = options.chosen_model(model_path, KINDS)
    if model_path or settings["links"]:
        options.ignore("links that are not learned here", "aligner", "passes")
    illustration = illustrate(corpus or None, model=model_path, brief=is_image, **settings)
    illustration.save(output, view)
    if illustration.figures:
        log.info("%s.", ", ".join(map(" ".join, illustration.figures.items())))
    log.info("Wrote %s.", output)
