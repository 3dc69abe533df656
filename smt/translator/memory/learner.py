"""What a translator has learned since it was trained.

All of it is in one `Knowledge`, which never changes. Learning makes the next one and swaps it in,
so a thread that is translating sees all of a pair or none of it.
"""

import os
import re
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from smt.core.errors import InputError
from smt.core.report import log
from smt.core.store import Contents, Stored
from smt.corpus.blocks import Pair
from smt.corpus.streams import StrPath
from smt.text.codes import split_lines
from smt.translator.engine import Engine
from smt.translator.memory.adaptation import (
    MOST_PAIRS,
    USER_LEVELS,
    Setting,
    fitted,
    last_checkpoint,
)
from smt.translator.memory.changes import Change, after_all, write_changes
from smt.translator.memory.examples import Examples
from smt.translator.memory.lending import Trust
from smt.translator.memory.linking import Linker
from smt.translator.memory.memory import IndexedPairs, Memory
from smt.translator.memory.offers import Offers

_BATCH = 200
_SURROGATE = re.compile("[\ud800-\udfff]")


class Lessons(NamedTuple):
    """Examples, and the setting that the latest of them gave."""

    examples: Examples
    setting: Setting

    def contents(self) -> Contents:
        trust, longer = self.setting
        return {"examples": self.examples.contents(), "trust": trust, "longer": longer}

    @classmethod
    def restore(cls, stored: Stored) -> "Lessons":
        setting = Setting(stored.value("trust", float), stored.value("longer", float))
        in_range = 0 <= setting.trust < 10 and abs(setting.longer) < 10
        stored.require(in_range, "trust or length is out of range")
        return cls(Examples.restore(stored.part("examples")), setting)


def no_lessons() -> Lessons:
    return Lessons(Examples(), Setting(0.0))


class Knowledge(NamedTuple):
    memory: Memory
    lessons: Lessons
    """They may lag behind the memory, until something is to be translated."""


class Learner:
    def __init__(self, memory: Memory, dev: Lessons, taught: Sequence[Pair] = ()) -> None:
        self.dev = dev
        self._knowledge = Knowledge(memory.taught_also(taught), dev)
        self._changes = [*map(Change, taught)]
        self._saved: dict[str, int] = {}
        """How many of the changes each model folder has had."""
        self._lock = threading.RLock()

    @property
    def memory(self) -> Memory:
        return self._knowledge.memory

    def untaught(self) -> "Learner":
        return Learner(self.memory.untaught(), self.dev)

    def knowledge(self, linker: Linker) -> Knowledge:
        known = self._knowledge
        if len(known.lessons.examples) < len(self.dev.examples) + len(known.memory.taught):
            with self._lock:
                known = self._knowledge = self._caught_up(linker, self.memory)
        return known

    def current(self, linker: Linker) -> tuple[Memory, Engine]:
        """The memory, and the linker's engine with all that has been learned."""
        memory, (examples, setting) = self.knowledge(linker)
        if not len(examples):
            return memory, linker.engine
        return memory, linker.engine.having(self._offers(examples, setting), setting.longer)

    def learn(self, linker: Linker, pairs: Sequence[Pair], keep_in: StrPath | None) -> None:
        with self._lock:
            changes = [*map(Change, pairs)]
            if keep_in is not None:
                write_changes(Path(keep_in), changes)
            memory = self.memory
            if not all(map(memory.has_just_learned, pairs)):
                memory = memory.taught_also(pairs)
            self._knowledge = self._caught_up(linker, memory)
            # A later save must not write them again, for they may have been forgotten by then.
            folder = "" if keep_in is None else os.path.realpath(keep_in)
            if folder and self._saved.get(folder, 0) == len(self._changes):
                self._saved[folder] = len(self._changes) + len(changes)
            self._changes += changes

    def forget(self, pairs: Sequence[Pair]) -> int:
        """Give how many of them it had."""
        with self._lock:
            changes = [Change(pair, is_forgotten=True) for pair in pairs]
            had, kept = after_all(self._changes), after_all([*self._changes, *changes])
            self._changes += changes
            if len(kept) < len(had):
                self._knowledge = Knowledge(self.memory.untaught().taught_also(kept), self.dev)
            return len(had) - len(kept)

    def save(self, model: Path, is_new: bool = False) -> None:
        """Bring that model's file up to date, and keep what others have put there."""
        with self._lock:
            had = 0 if is_new else self._saved.get(os.path.realpath(model), 0)
            if changes := self._changes[had:]:
                write_changes(model, changes)
            self._saved[os.path.realpath(model)] = len(self._changes)

    def resume(self, model: Path, lessons: Lessons) -> None:
        """Its pairs came from that model, which had the lessons of the first ones."""
        self._saved[os.path.realpath(model)] = len(self._changes)
        self._knowledge = Knowledge(self.memory, lessons)

    def _caught_up(self, linker: Linker, memory: Memory) -> Knowledge:
        examples, setting = self._knowledge.lessons
        first, taught = len(self.dev.examples), memory.taught
        before = len(examples) - first
        examples = _extended(examples, linker, taught[before:])
        if taught and not before:
            setting = Setting(USER_LEVELS[0], self.dev.setting.longer)
        if (due := last_checkpoint(len(taught))) > before:
            latest = linker.linked(taught[max(due - MOST_PAIRS, 0) : due])
            setting = fitted(linker.engine, self._offers(examples, setting), latest, first + due)
        return Knowledge(memory, Lessons(examples, setting))

    def _offers(self, examples: Examples, setting: Setting) -> Offers:
        trust = Trust(len(self.dev.examples), self.dev.setting.trust, setting.trust)
        return Offers(examples, trust, self.memory.trained.expansion)

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return vars(self) | {"_lock": None, "_changes": [*self._changes]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())


def with_dev(linker: Linker, memory: Memory, pairs: Sequence[Pair]) -> Learner:
    """A learner that starts from these pairs, which are saved with the model."""

    def lessons_by(linker: Linker) -> Lessons:
        examples, latest = _extended(Examples(), linker, pairs), linker.linked(pairs[-MOST_PAIRS:])
        offers = Offers(examples, Trust(len(pairs), 0.0, 0.0), memory.trained.expansion)
        return Lessons(examples, fitted(linker.engine, offers, latest, len(pairs)))

    lessons = lessons_by(linker)
    if lessons.setting.trust and len(pairs) >= MOST_PAIRS:  # They are of another kind, and many.
        lessons = lessons_by(linker.having_seen(pairs))
    log.info("Learned %s pairs of dev.* as well.", f"{len(pairs):,}")
    memory = replace(memory, dev=IndexedPairs.read(pairs, memory.tokenizers))
    return Learner(memory, lessons)


def _extended(examples: Examples, linker: Linker, pairs: Sequence[Pair]) -> Examples:
    for start in range(0, len(pairs), _BATCH):
        examples = examples.extended(
            linker.linked(pairs[start : start + _BATCH]), linker.familiarity
        )
    return examples


def lines_of(source: str, target: str) -> list[Pair]:
    """Text is translated a line at a time, so it is learned that way where the lines match."""
    if not (isinstance(source, str) and isinstance(target, str)):
        raise InputError("A pair to learn is two strings: a source and its translation.")
    if _SURROGATE.search(source + target):
        raise InputError("A pair to learn has half of a surrogate pair, which is not text.")
    sources, targets = (
        [*filter(None, map(str.strip, split_lines(text)))] for text in (source, target)
    )
    if not (sources and targets):
        raise InputError("A pair to learn needs text on both sides.")
    if len(sources) == len(targets):
        return [*zip(sources, targets, strict=True)]
    return [(" ".join(sources), " ".join(targets))]
