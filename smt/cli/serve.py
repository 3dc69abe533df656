"""`smt serve`"""

import os
import re

import click

from smt.cli import options

_NAMED = re.compile(r"([\w@-]+):([\w@-]+)=(.+)")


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
@click.option("--learn", is_flag=True, help="Learn the corrections sent to POST /suggest.")
@options.quiet
def command(models: tuple[str, ...], host: str, port: int, learn: bool) -> None:
    """Serve models to a browser, Weblate, OmegaT and LibreTranslate clients.

    On any address but loopback, clients must send the key that is in SMT_API_KEY.
    """
    from smt.core.store import KINDS
    from smt.serve import Served, serve

    def parsed(model: str) -> Served:
        named = _NAMED.fullmatch(model)
        source, target, path = named.groups() if named else (None, None, model)
        path = os.path.expanduser(path)  # noqa: PTH111  # no shell does this after `de:en=`
        return Served(options.PATH.convert(path, None, None), source, target)

    served = [*map(parsed, models)] or [Served(options.chosen_model(None, KINDS))]
    serve(served, host, port, api_key=os.environ.get("SMT_API_KEY", "").strip(), learn=learn)
