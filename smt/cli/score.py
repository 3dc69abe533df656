"""`smt score`"""

from pathlib import Path
from typing import Any

import click

from smt.cli import options
from smt.cli.align import chosen, job_options, open_inputs
from smt.core.report import log


@click.command("score")
@click.option(
    "--keep",
    type=click.FloatRange(0, 1),
    metavar="P",
    help="Write the pairs that score P or more, in place of the scores.",
)
@click.option("-o", "--output", type=options.PATH, help="Write here, not to stdout.")
@job_options
def command(
    corpus: tuple[Path, ...],
    model_path: Path | None,
    keep: float | None,
    output: Path | None,
    **settings: Any,
) -> None:
    """Say how likely each pair is to be a translation.

    Each pair gets one line with a number from 0 to 1, and 0.5 is a sensible threshold. No labels
    are needed: the aligner learns from CORPUS, unless -m names a saved one.
    """
    import numpy as np

    from smt.align.job import open_job
    from smt.corpus import check_pairs_destination, open_output, write_pairs
    from smt.score import as_lines, scores_of

    model, opened, inputs = open_inputs(corpus, model_path, settings)
    job = open_job(opened, model=model, **chosen(settings))
    if keep is None:
        with open_output(output, inputs, binary=True) as file, job as started:
            file.writelines(map(as_lines, scores_of(started)))
        return
    check_pairs_destination(output, inputs)
    with job as started:
        passes = np.concatenate([scores >= keep for scores in scores_of(started)])
        write_pairs(opened, passes, output, inputs)
    log.info("Kept %s of %s pairs.", f"{passes.sum():,}", f"{len(passes):,}")
