"""Word alignment by EM: IBM Models 1 and 2, and an HMM trained in both directions at once.

Throughout, `i` is a source position and `j` a target position. The forward model generates the
target from the source, and the reverse model the source from the target. Logs are natural.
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
