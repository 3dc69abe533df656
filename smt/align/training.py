"""The one way in which an aligner learns: its model's passes of EM, which can be resumed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from smt.align import textbook
from smt.align.data import TrainingData
from smt.align.hmm import agreement
from smt.align.hmm.model import HmmModel
from smt.align.side import Sides
from smt.align.stream.checkpoint import Checkpoint
from smt.align.textbook import TextbookModel
from smt.core.report import log
from smt.core.store import Stored

AlignmentModel = HmmModel | TextbookModel


@contextmanager
def learn(
    data: TrainingData, on_pass: Callable[[str, float, AlignmentModel], None]
) -> Iterator[AlignmentModel]:
    """Give the last pass's model. Until the block has succeeded, another run can resume from it."""
    family: Any = agreement if data.options.aligner == "hmm" else textbook
    names, checkpoint = family.pass_names(data), Checkpoint(_facts(data), data.corpus.cells)
    done, model = checkpoint.load(partial(restore_model, sides=data.sides))
    if done:
        log.info("Resuming an interrupted run after pass %d of %d.", done, len(names))
    passes = family.train(data, done, model)
    for n, name in enumerate(names[done:], done + 1):
        del model  # its tables are as large as the next model's
        model, likelihood = next(passes)
        message = "Pass %d of %d, %s: log-likelihood %.4f per target word"
        log.info(message, n, len(names), name, likelihood)
        checkpoint.save(n, model.contents)
        on_pass(name, float(likelihood), model)
    passes.close()
    assert model
    yield model
    checkpoint.discard()


def restore_model(stored: Stored, sides: Sides) -> AlignmentModel:
    name = stored.value("name", str)
    stored.require(name in ("hmm", "ibm1", "ibm2"), "the aligner is of an unknown kind")
    return (HmmModel if name == "hmm" else TextbookModel).restore(stored, sides)


def _facts(data: TrainingData) -> Iterator[bytes]:
    """All that decides the result."""
    yield from (data.corpus.digest.digest(), repr(data.options).encode())
    for side, terms in zip(data.sides, data.glossary, strict=True):
        yield from (array.tobytes() for array in (side.classes.forms, side.classes.letters, *terms))
