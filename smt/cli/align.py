"""`smt align`"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from smt.cli import options

if TYPE_CHECKING:
    from smt.align.aligner import Aligner
    from smt.corpus import Corpus

METHODS = (
    *("posterior", "forward", "reverse", "intersect", "union"),
    *("grow-diag", "grow-diag-final", "grow-diag-final-and"),
)
_JOB_OPTIONS = (
    options.corpus,
    options.model,
    options.glossary,
    options.source,
    options.target,
    options.encoding,
    options.tokenized,
    options.max_length,
    click.option(
        "--memory",
        default="2G",
        show_default=True,
        metavar="SIZE",
        help="The most memory to use. Rare word pairs are dropped to fit.",
    ),
    options.threads,
    options.cluster,
    options.quiet,
)


def job_options(function: Callable[..., None]) -> Callable[..., None]:
    """The options of `smt.align.job.open_job`, which `smt score` has too."""
    for option in reversed(_JOB_OPTIONS):
        function = option(function)
    return function


def chosen(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings that the user gave, so that a saved model keeps its own for the rest."""
    origin = click.get_current_context().get_parameter_source
    return {k: v for k, v in settings.items() if origin(k) is not ParameterSource.DEFAULT}


@click.command("align")
@click.option("-o", "--output", type=options.PATH, help="Write the links here, not to stdout.")
@click.option("--save", type=options.PATH, help="Save the learned aligner here.")
@click.option(
    "--method",
    type=click.Choice(METHODS),
    default="posterior",
    show_default=True,
    help="How the two directions become one set of links.",
)
@options.as_json
@options.aligner
@options.passes
@job_options
def command(
    corpus: tuple[Path, ...],
    model_path: Path | None,
    output: Path | None,
    save: Path | None,
    method: str,
    as_json: bool,
    **settings: Any,
) -> None:
    """Link the words of each sentence pair.

    CORPUS is a folder, files of pairs, a file or folder for each language, or stdin. Each pair gets
    one line of links such as `0-0 1-2`, which count from 0, source first. The aligner learns from
    CORPUS, unless -m names a saved one.
    """
    from smt.align.job import open_job
    from smt.core.store import check_destination
    from smt.corpus import open_output

    if save and model_path:
        raise click.UsageError("--save keeps what is learned, and with -m nothing is. Give one.")
    if save:
        check_destination(save)
    model, opened, inputs = open_inputs(corpus, model_path, settings)
    with (
        open_output(output, inputs, binary=True) as file,
        open_job(opened, model=model, **chosen(settings)) as job,
    ):
        if save:
            job.aligner.save(save)
        file.writelines(job.json_lines(method) if as_json else job.pharaoh(method))


def open_inputs(
    paths: tuple[Path, ...], model_path: Path | None, settings: dict[str, Any]
) -> tuple["Aligner | None", "Corpus", list[Path]]:
    """The saved model, the corpus in that model's direction, and every file that is read."""
    from smt.align.aligner import Aligner
    from smt.corpus import open_for

    options.require_corpus(paths)
    model = Aligner.load(model_path) if model_path else None
    corpus = open_for(model, paths, **{k: settings[k] for k in ("source", "target", "encoding")})
    return model, corpus, options.files_of(*corpus.paths, settings["glossary"], model_path)
