"""An opened corpus: its languages, and its pairs as strings or as blocks of bytes."""

import copy
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

from smt.core.errors import InputError
from smt.core.report import log
from smt.corpus.blocks import Block, LeftOut, Pair, Piece, Reading, blocks_of
from smt.corpus.languages import Choice
from smt.corpus.placeholders import without_placeholders
from smt.corpus.streams import lines_of


class Siblings(Protocol):
    """The other files of a corpus folder."""

    def split(self, name: str) -> "Corpus | None": ...

    def text(self, name: str, language: str | None) -> Path | None: ...


class Corpus:
    """Parallel text, made by `open_corpus`.

    `pairs` and `blocks` can be called any number of times, and left unfinished. That holds for a
    pipe too: what has come through it is kept in a temporary file.
    """

    def __init__(self, name: str, where: str, paths: tuple[Path, ...], reading: Reading) -> None:
        self.name = name
        """A short name for a model's folder, which tells directions and language pairs apart."""
        self.where = where
        """What messages call the corpus."""
        self.paths = paths
        """The files that the pairs come from."""
        self.source_language, self.target_language = reading.languages
        self.siblings: Siblings | None = None
        self._reading = reading
        self._reported = False

    def __repr__(self) -> str:
        return f"<Corpus {self.where}>"

    def pairs(self) -> Iterator[Pair]:
        """One pair for each in the input, in order. Empty sides and empty rows are kept."""
        for source, target in self.blocks():
            yield from zip(lines_of(source), lines_of(target), strict=True)

    def blocks(self) -> Iterator[Block]:
        """The pairs as valid UTF-8, about 4 MB at a time, with LF after every line.

        Both sides have equally many lines. The cuts depend only on the text.
        """
        left_out, total = LeftOut(), 0
        for source, target in blocks_in(self._reading, left_out):
            total += len(source.ends)
            yield bytes(source.data), bytes(target.data)
        counts = str(left_out)
        if not total and counts:
            raise InputError(f"{self.where} has no finished translation. Its entries: {counts}.")
        if not total:
            raise no_pairs(self.where)
        if self._reading.origin and not self._reported:
            log.info("Read %s pairs in %s.", f"{total:,}", self._reading.origin)
        if counts and not self._reported:
            log.warning("%s: entries left out: %s.", self.where, counts)
        self._reported = True

    def plural_forms(self) -> Iterable[tuple[str, int, str]]:
        """A catalogue's forms that are in no pair: each with that for 5, and a number it serves."""
        return self._reading.plural_forms()

    def place(self, n: int) -> str:
        """What a message calls the pair at index `n`: its row, where it has one."""
        first_row = self._reading.first_row
        return f"row {first_row + n}" if first_row else f"pair {n + 1}"

    def reversed(self) -> "Corpus":
        """These pairs the other way round, without a folder's other files."""
        turned = copy.copy(self)
        turned.source_language, turned.target_language = self.target_language, self.source_language
        turned.siblings, turned._reading = None, self._reading.reversed()
        return turned

    def split(self, name: str) -> "Corpus | None":
        """A folder's `dev` or `test` pairs, if it has both of their sides."""
        return self.siblings.split(name) if self.siblings else None

    def source_text(self, name: str) -> Path | None:
        """A folder's `test.<source>`, say, whether or not it has a translation."""
        return self.siblings.text(name, self.source_language) if self.siblings else None

    def monolingual(self) -> list[Path]:
        """A folder's `mono.<target>`."""
        path = self.siblings.text("mono", self.target_language) if self.siblings else None
        return [path] if path else []


def blocks_in(reading: Reading, left_out: LeftOut) -> Iterator[Piece]:
    cut = blocks_of(reading.pieces(left_out))
    if reading.first_row:
        return without_placeholders(cut, reading.first_row, left_out)
    return (block for block, _ in cut)


def with_direction(name: str, reading: Reading, wanted: Choice) -> str:
    """`memory` as it is read without options, and else such as `memory.fr-en`."""
    if reading.is_usual:
        return name
    source, target = (
        wanted.source or reading.languages.source,
        wanted.target or reading.languages.target,
    )
    direction = f"{source}-{target}" if source and target else target or f"from-{source}"
    return name + "." + re.sub(r"[^\w-]+", "_", direction)[:80]


class NoPairsError(InputError):
    """A file is empty. That is no fault in one of many."""


def no_pairs(where: str) -> InputError:
    return NoPairsError(f"{where} is empty: there are no pairs. Give a text and its translation.")
