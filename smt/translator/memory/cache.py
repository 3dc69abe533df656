"""The lessons of a model's learned pairs, kept beside them so that it opens quickly.

They are only a cache. They serve while the model is the same and its file still starts with the
pairs that they came from. Otherwise, or if they are deleted or damaged, they are worked out again.
"""

import hashlib
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from smt.core import store
from smt.core.errors import ModelError, OutputError
from smt.corpus.blocks import Pair
from smt.translator.memory.adaptation import FEWEST_PAIRS
from smt.translator.memory.learner import Lessons

_FOLDER, _KIND = "learned-cache", "lessons"


def cached_lessons(model: Path, taught: Sequence[Pair], dev: Lessons) -> Lessons:
    """Those of the dev pairs and of as many of the taught ones as the cache has."""
    with suppress(ModelError), store.load(model / _FOLDER, [_KIND]) as (_, stored):
        lessons = Lessons.restore(stored)
        pairs = len(lessons.examples) - len(dev.examples)
        if 0 < pairs <= len(taught) and stored.value("of", str) == _digest(model, taught[:pairs]):
            return lessons
    return dev


def cache_lessons(model: Path, taught: Sequence[Pair], lessons: Lessons) -> None:
    if len(taught) < FEWEST_PAIRS:
        shutil.rmtree(model / _FOLDER, ignore_errors=True)
        return
    with suppress(OutputError):
        store.save(model / _FOLDER, _KIND, {"of": _digest(model, taught), **lessons.contents()})


def _digest(model: Path, pairs: Sequence[Pair]) -> str:
    text = "\n".join(line for pair in pairs for line in pair).encode(errors="surrogatepass")
    return hashlib.sha256((model / store.MANIFEST).read_bytes() + text).hexdigest()
