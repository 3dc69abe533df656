"""The last finished pass of a long run, kept in the user's cache so that the run can resume.

A checkpoint is named by a hash of all that decides the result. It holds no words, and its
numbers are not in the order of the text.
"""

import hashlib
import math
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import platformdirs

from smt.core import store
from smt.core.errors import ModelError, OutputError
from smt.core.report import log
from smt.core.store import Contents, Stored

_KIND = "checkpoint"
_LONG_RUN_SECONDS = 5.0
_LONG_RUN_CELLS = 10_000_000  # a smaller run is slow only while its kernels compile
_KEPT_SECONDS = 30 * 24 * 3600

Saved = TypeVar("Saved")


class Checkpoint:
    def __init__(self, facts: Iterable[bytes], cells: int) -> None:
        digest = hashlib.sha256()
        code = (file.read_bytes() for file in sorted(Path(__file__).parents[1].rglob("*.py")))
        for fact in (*facts, *code):
            digest.update(hashlib.sha256(fact).digest())
        self._path = platformdirs.user_cache_path("smt") / "resume" / digest.hexdigest()[:32]
        self._save_after = (
            time.monotonic() + _LONG_RUN_SECONDS if cells >= _LONG_RUN_CELLS else math.inf
        )

    def load(self, restore: Callable[[Stored], Saved]) -> tuple[int, Saved | None]:
        """How many passes an earlier run finished, and the model that they gave."""
        with suppress(ModelError, OSError), store.load(self._path, [_KIND]) as (_, stored):
            return stored.value("passes", int), restore(stored.part("model"))
        return 0, None

    def save(self, passes: int, contents: Callable[[], Contents]) -> None:
        if time.monotonic() < self._save_after:
            return
        try:
            store.save(self._path, _KIND, {"passes": passes, "model": contents()})
            for other in self._path.parent.iterdir():
                if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    shutil.rmtree(other, ignore_errors=True)
        except (OutputError, OSError) as error:
            log.warning("This run will not be able to resume. %s", error)
            self._save_after = math.inf

    def discard(self) -> None:
        shutil.rmtree(self._path, ignore_errors=True)
