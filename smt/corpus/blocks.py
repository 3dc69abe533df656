"""Blocks: many pairs as two byte strings, one line a pair. Every format is read into these."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from smt.core.arrays import I64
from smt.core.errors import InputError
from smt.corpus.languages import Choice, is_language, is_reversed, matching
from smt.corpus.streams import MAX_LINE_BYTES, READ_BYTES
from smt.text.pairs import Pair as Pair

Block = tuple[bytes, bytes]

BLOCK_BYTES = 4 << 20
_SHOWN_PLACES = 3


class Lines(NamedTuple):
    """Whole lines of one side."""

    data: bytes | memoryview
    ends: I64
    """Where each line ends, after its line feed."""

    @classmethod
    def of(cls, data: bytes) -> "Lines":
        return cls(data, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1)


Piece = tuple[Lines, Lines]
"""More lines for each side, not always equally many."""
NO_LINES = Lines.of(b"")


class LeftOut:
    """How many entries were left out for each reason, and where the first of them are."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.places: dict[str, list[str]] = {}
        self.file: str | None = None
        """The one that is being read, if there are several."""

    def add(self, reason: str, place: str | None) -> None:
        place = f"{self.file} {place}" if self.file and place else place
        self.counts[reason] += 1
        places = self.places.setdefault(reason, [])
        if place and len(places) <= _SHOWN_PLACES and place not in places:
            places.append(place if len(places) < _SHOWN_PLACES else "…")

    def __str__(self) -> str:
        return "; ".join(
            f"{self.counts[reason]:,} {reason}" + (f" ({', '.join(places)})" if places else "")
            for reason, places in self.places.items()
        )


class Reading(NamedTuple):
    """What opening a file gives, whatever its format."""

    languages: Choice
    pieces: Callable[[LeftOut], Iterator[Piece]]
    """Reads from the start, and notes what it leaves out."""
    first_row: int | None = None
    """The row of the first pair, in the formats where each row is a pair."""
    is_usual: bool = True
    """Whether the same pairs are read, in the same direction, without any option."""
    origin: str | None = None
    """What the pairs come from, if the user could not tell by the names that were given."""
    files: tuple[Path, ...] = ()
    """Those that are read, if they are several files of pairs or were found in folders."""
    plural_forms: Callable[[], Iterable[tuple[str, int, str]]] = tuple
    """See `Corpus.plural_forms`."""

    def reversed(self) -> "Reading":
        return self._replace(
            languages=Choice(self.languages.target, self.languages.source),
            pieces=lambda left_out: ((target, source) for source, target in self.pieces(left_out)),
            is_usual=False,
            plural_forms=tuple,
        )

    def turned(self, wanted: Choice, where: str, *, is_declared: bool = False) -> "Reading":
        """In the direction that the options ask for. They also name languages that had no name.

        A file's ending declares nothing, so only two known languages can contradict each other.
        """
        by_number = wanted.source == "2" or wanted.target == "1"
        wanted = Choice(*(None if name in ("1", "2") else name for name in wanted))
        reading = self.reversed() if by_number or is_reversed(wanted, self.languages) else self
        for side, name, found in zip(Choice._fields, wanted, reading.languages, strict=True):
            if not name or not found or matching(name, [found]):
                continue
            if is_declared or (is_language(name) and is_language(found)):
                raise InputError(
                    f"The {side} language of {where} is {found}, and not {name}. "
                    f"Pass --{side} {found}, or name another file."
                )
        source, target = reading.languages
        return reading._replace(languages=Choice(wanted.source or source, wanted.target or target))


def pieces_of(pairs: Iterable[Pair], where: str) -> Iterator[Piece]:
    """Pack pairs. A line break inside a side becomes a space."""
    sources: list[str] = []
    targets: list[str] = []
    size = done = 0
    for source, target in pairs:
        sources.append(source)
        targets.append(target)
        size += len(source) + len(target) + 2
        if size > READ_BYTES:
            yield _pack(sources, where, done), _pack(targets, where, done)
            sources, targets, size, done = [], [], 0, done + len(sources)
    if sources:
        yield _pack(sources, where, done), _pack(targets, where, done)


def _pack(texts: list[str], where: str, done: int) -> Lines:
    text = "\n".join([text.replace("\r\n", " ").replace("\n", " ") for text in texts]) + "\n"
    try:
        lines = Lines.of(text.encode())
    except UnicodeEncodeError as error:
        pair = done + text.count("\n", 0, error.start) + 1
        raise InputError(
            f"{where}, pair {pair}: the text has half of a surrogate pair. Remove it."
        ) from error
    lengths = np.diff(lines.ends, prepend=0) - 1
    if lengths.max() > MAX_LINE_BYTES:
        raise InputError(
            f"{where}, pair {done + lengths.argmax() + 1}: the text is longer than the limit of "
            f"{MAX_LINE_BYTES >> 20} MB. Split it into sentences or paragraphs."
        )
    return lines


class _Queue:
    """One side's lines that are not yet in a block."""

    def __init__(self) -> None:
        self.parts: list[memoryview] = []
        self.ends = [NO_LINES.ends]
        self.size = 0

    def add(self, lines: Lines) -> None:
        self.parts.append(memoryview(lines.data))
        self.ends.append(lines.ends + self.size)
        self.size += len(lines.data)

    def line_ends(self) -> I64:
        if len(self.ends) > 1:
            self.ends = [np.concatenate(self.ends)]
        return self.ends[0]

    def first_line(self) -> bytes:
        return bytes(next(filter(None, self.parts))[: self.line_ends()[0] - 1])

    def take(self, count: int) -> Lines:
        ends = self.line_ends()
        wanted = missing = int(ends[count - 1])
        taken = []
        while missing:
            part = self.parts.pop(0)
            if len(part) > missing:
                self.parts.insert(0, part[missing:])
            taken.append(part[:missing])
            missing -= len(taken[-1])
        self.ends, self.size = [ends[count:] - wanted], self.size - wanted
        return Lines(b"".join(taken), ends[:count])


def blocks_of(pieces: Iterable[Piece]) -> Iterator[tuple[Piece, Block | None]]:
    """Cut after each pair that fills a block, so that the cuts depend on the text alone.

    Each block comes with the pair that follows it, or with None if it is the last.
    """
    source, target = _Queue(), _Queue()
    for piece in pieces:
        source.add(piece[0])
        target.add(piece[1])
        while source.size + target.size >= BLOCK_BYTES:
            count = min(len(source.line_ends()), len(target.line_ends()))
            sizes = source.line_ends()[:count] + target.line_ends()[:count]
            last = int(np.searchsorted(sizes, BLOCK_BYTES))
            if last + 1 >= count:
                break
            block = source.take(last + 1), target.take(last + 1)
            yield block, (source.first_line(), target.first_line())
    if count := len(source.line_ends()):
        yield (source.take(count), target.take(count)), None
