"""Options that several commands share, so that each is named and explained once."""

import glob
import os
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from smt.core.report import log, show_messages

_SHELL_EXPANDS = os.name != "nt"


def _expanded(path: str) -> list[str]:
    """Windows' shells leave `~`, `%VAR%` and `*` to the program."""
    if _SHELL_EXPANDS or os.path.lexists(path):
        return [path]
    path = os.path.expandvars(os.path.expanduser(path))  # noqa: PTH111
    return sorted(glob.glob(path, recursive=True)) or [path]  # noqa: PTH207


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        first, *others = _expanded(os.fspath(value))
        if others:
            self.fail(f"{value} matches {1 + len(others)} files. Name one.", param, ctx)
        return Path(first)


PATH = _Path()
POSITIVE = click.IntRange(min=1)

corpus = click.argument(
    "corpus",
    nargs=-1,
    type=click.Path(readable=False),
    callback=lambda _context, _argument, given: tuple(
        Path(path) for pattern in given for path in _expanded(pattern)
    ),
)
source = click.option("--source", metavar="NAME", help="The source language or column.")
target = click.option("--target", metavar="NAME", help="The target language or column.")
encoding = click.option("--encoding", metavar="NAME", help="The input's encoding, if not UTF-8.")
tokenized = click.option(
    "--tokenized", is_flag=True, help="Tokens are already separated by spaces."
)
max_length = click.option(
    "--max-length",
    type=click.IntRange(1, 10_000),
    default=250,
    show_default=True,
    metavar="N",
    help="The most tokens that a sentence may have.",
)
model = click.option("-m", "--model", "model_path", type=PATH, help="A saved model.")
glossary = click.option("--glossary", type=PATH, help="A file of known term pairs.")
aligner = click.option(
    "--aligner",
    type=click.Choice(["ibm1", "ibm2", "hmm"]),
    default="hmm",
    show_default=True,
    help="ibm1 and ibm2 are the textbook models.",
)
passes = click.option(
    "--passes", type=POSITIVE, metavar="N", help="EM passes of each textbook model, or of the HMM."
)
gold_one_based = click.option("--gold-one-based", is_flag=True, help="The gold links count from 1.")
gold_reversed = click.option(
    "--gold-reversed", is_flag=True, help="The gold links put the target first."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Write one JSON object a line.")
threads = click.option(
    "--threads", type=click.IntRange(1, 1024), metavar="N", help="[default: all cores]"
)
cluster = click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")
quiet = click.option(
    "-q",
    "--quiet",
    is_flag=True,
    expose_value=False,
    callback=lambda _context, _option, quiet: show_messages(quiet=quiet),
    help="Show only warnings and errors on stderr.",
)


def refuse(what: str, *names: str) -> None:
    """Stop if the user gave any of these options, whose result they would wrongly rely on."""
    if given := _given(names):
        raise click.UsageError(f"Leave out {given}, which cannot apply to {what}.")


def ignore(what: str, *names: str) -> None:
    """Say so if the user gave any of these options, which make no difference to `what`."""
    if given := _given(names):
        log.warning("Ignoring %s, which cannot apply to %s.", given, what)


def _given(names: Collection[str]) -> str:
    context = click.get_current_context()
    return " and ".join(
        max(option.opts, key=len)
        for option in context.command.params
        if option.name in names
        and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE
    )


def require_corpus(paths: tuple[Path, ...]) -> None:
    """With no CORPUS a command reads stdin, but nobody types a corpus at a terminal."""
    if not paths and sys.stdin.isatty():
        raise click.UsageError(
            "Name a CORPUS: a folder, files of pairs, or a file for each language."
        )


def files_of(*paths: Path | None) -> list[Path]:
    """The files that a command reads, a model's included, so that its output can spare them."""
    given = [path for path in paths if path]
    return [*given, *(file for path in given if path.is_dir() for file in path.rglob("*"))]


def chosen_model(path: Path | None, kinds: Collection[str]) -> Path:
    """The model that -m names, or else the newest suitable one in `models/`."""
    from smt.core.store import newest_model

    if path is None:
        path = newest_model(kinds)
        log.info("Using the model %s.", path)
    return path
