"""How likely each pair of a corpus is to be a translation. `align/pair_classifier.py` says how."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from smt.align.aligner import Aligner
from smt.align.hmm.model import HmmModel
from smt.align.job import AlignmentJob, open_job
from smt.align.pair_classifier import FEWEST_EXAMPLES
from smt.align.stream.blocks import EncodedBlock
from smt.core.arrays import F64
from smt.core.errors import InputError
from smt.corpus import CorpusLike

_DECIMALS = 4


def score(corpus: CorpusLike, **options: Any) -> F64:
    """A probability for each pair. The options are those of `open_job`, such as `model`."""
    with open_job(corpus, **options) as job:
        return np.concatenate(list(scores_of(job)))


def scores_of(job: AlignmentJob) -> Iterator[F64]:
    """The scores, a block at a time. A pair with an empty or over-long side gets 0."""
    aligner = job.aligner.scoring()
    if aligner.pair_classifier is None:
        raise InputError(
            f"Scoring needs an aligner that has learned from at least {FEWEST_EXAMPLES} different "
            "pairs. Give a larger corpus, or another model with -m."
        )
    return replace(job, aligner=aligner).map("Scoring", _score_block)


def as_lines(scores: F64) -> bytes:
    return (f"%.{_DECIMALS}f\n" * len(scores) % tuple(scores.tolist())).encode()


def _score_block(block: EncodedBlock, aligner: Aligner) -> F64:
    model, classifier = aligner.model, aligner.pair_classifier
    assert classifier and isinstance(model, HmmModel)
    scores = [classifier.probabilities(model, *forms) for forms in block.forms()]
    return np.concatenate(scores).round(_DECIMALS)
