"""Word alignment by EM.

    aligner.py, job.py     what callers use: one pair at a time, or a whole corpus as a stream
    data.py, training.py   what EM reads, and the one loop that runs the passes of any model
    ibm1.py, ibm2.py       the textbook models, each whole; textbook.py joins two directions
    hmm/                   the default model
    matching.py            no model: it sharpens any model's links for a tiny corpus's translator
    forms.py, side.py      a language's words as the models read them
    links.py               from any model's posteriors to links; symmetrize.py has the heuristics
    dictionary.py          from any model's counts to word translations
    pair_classifier.py     whether a pair is a translation at all
    renumber.py            what keeps the corpus out of a saved aligner
    stream/, formats/      bounded memory; other tools' files

Throughout, `f` is a source word at position `i`, and `e` a target word at position `j`. The forward
direction generates the target from the source, and the reverse one the source from the target.
Logs are natural.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smt.align.aligner import Aligner
    from smt.align.alignment import Alignment

__all__ = ["Aligner", "Alignment"]


def __getattr__(name: str) -> Any:
    # Imported on demand, so that `smt.align.formats.gold` does not wait for numba.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{name.lower()}"), name)
