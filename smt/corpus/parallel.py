"""An opened corpus: its languages, and its pairs as strings or as blocks of bytes."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from smt.core.errors import InputError
from smt.core.report import log
from smt.corpus.blocks import Block, Pair, Reading, blocks_of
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
        """A short name, fit for a model's folder."""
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
        left_out: Counter[str] = Counter()
        is_empty = True
        for block in blocks_of(self._reading.pieces(left_out)):
            is_empty = False
            yield block
        counts = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items() if count)
        if is_empty and counts:
            raise InputError(f"{self.where} has no finished translation. Its entries: {counts}.")
        if is_empty:
            raise no_pairs(self.where)
        if counts and not self._reported:
            log.warning("%s: entries left out: %s.", self.where, counts)
            self._reported = True

    def reversed(self) -> "Corpus":
        """These pairs the other way round, without a folder's other files."""
        return Corpus(self.name, self.where, self.paths, self._reading.reversed())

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


def no_pairs(where: str) -> InputError:
    return InputError(f"{where} is empty: there are no pairs. Give a text and its translation.")
