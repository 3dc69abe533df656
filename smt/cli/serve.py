"""`smt serve`"""

import os
import re
from pathlib import Path

import click

from smt.cli import options

_NAMED = re.compile(r"([\w-]+):([\w-]+)=(.+)")


@click.command()
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="[FROM:TO=]PATH",
    help="A saved model, and the language codes to serve it as. Repeat for more models.",
)
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS")
@click.option("--port", type=click.IntRange(0, 65535), default=5000, show_default=True, metavar="N")
@options.quiet
def command(models: tuple[str, ...], host: str, port: int) -> None:
    """Serve models to a browser, Weblate, OmegaT and LibreTranslate clients.

    On any address but loopback, clients must send the key that is in SMT_API_KEY.
    """
    from smt.serve import Served, serve

    served = [
        Served(Path(named[3]).expanduser(), named[1], named[2])
        if (named := _NAMED.fullmatch(model))
        else Served(Path(model))
        for model in models
    ] or [Served(options.chosen_model(None, ("translator", "numerals", "aligner")))]
    serve(served, host, port, api_key=os.environ.get("SMT_API_KEY", "").strip())
