"""`smt suggest`"""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TextIO, cast

import click

from smt.cli import options


@click.command()
@click.argument("pool", type=options.PATH, required=False)
@options.model
@click.option(
    "-n", "count", type=options.POSITIVE, default=10, show_default=True, help="How many to choose."
)
@click.option("-o", "--output", type=options.PATH, help="[default: stdout]")
@options.as_json
@options.encoding
@options.max_length
@options.quiet
def command(
    pool: Path | None,
    model_path: Path | None,
    count: int,
    output: Path | None,
    as_json: bool,
    encoding: str | None,
    max_length: int,
) -> None:
    """Choose what to have translated next, and say why.

    POOL, or stdin, has untranslated sentences, one on each line. Each suggestion is followed by a
    tab and its reason. A numeral model needs no pool: it chooses among all numbers.
    """
    from smt import api
    from smt.cli import numerals
    from smt.corpus import open_output, read_lines

    model_path = options.chosen_model(model_path, api.DECODING_KINDS)
    model = api.load_for_decoding(model_path)
    with open_output(output, options.files_of(pool, model_path)) as opened:
        file = cast(TextIO, opened)
        if not api.is_translator(model):
            options.refuse("a numeral model", "as_json")
            options.ignore("a numeral model", "max_length")
            with redirect_stdout(file):
                numerals.suggest(model, count, read_lines(pool, encoding) if pool else None)
            return
        if pool is None and sys.stdin.isatty():
            raise click.UsageError("Name a POOL: a file of untranslated sentences.")

        from smt.suggest import suggest

        for one in suggest(model, pool or "-", count, encoding=encoding, max_length=max_length):
            plain = one.text.replace("\t", " ") + "\t" + one.reason
            file.write((json.dumps(one._asdict(), ensure_ascii=False) if as_json else plain) + "\n")
