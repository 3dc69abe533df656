"""Two sides that are paired by what names each text: USFM by verse, JSON messages by key."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import smt.corpus.usfm as usfm
from smt.core.errors import InputError
from smt.corpus.blocks import LeftOut, Pair
from smt.corpus.json_messages import messages_in
from smt.corpus.streams import Input

_ONE_SIDED = "on one side only"
_SPACE = re.compile(r"[ \t\r\n]+")
_LONGEST_RANGE = 200


class _Verse(NamedTuple):
    chapter: int
    first: int
    last: int
    label: str
    """Such as `4`, `4a` or `4-6`."""
    side: int
    texts: list[str]


_Books = dict[str, list[_Verse]]


def pairs_by_key(
    source: Mapping[str, Input], target: Mapping[str, Input], left_out: LeftOut
) -> Iterator[Pair]:
    """Each side has its files by name, and a file goes with that of the same name."""
    sources, targets = (
        {
            (name, *message.key): message.text
            for name, file in files.items()
            for message in messages_in(file.text(), file.name)
        }
        for files in (source, target)
    )
    for key in sources | targets:
        if sources.get(key) and targets.get(key):
            yield sources[key], targets[key]
        else:
            left_out.add(_ONE_SIDED, f"{key[0]} {'.'.join(map(str, key[1:]))}".strip()[:60])


def pairs_by_verse(
    source: Sequence[Input], target: Sequence[Input], left_out: LeftOut
) -> Iterator[Pair]:
    """A range such as 4-6 on either side makes one pair of those verses."""
    sources, targets = _books(source, 0), _books(target, 1)
    if not sources.keys() & targets.keys():
        first, second = (", ".join(books) or "none" for books in (sources, targets))
        raise InputError(
            rf"The two sides have no book in common: the \id lines name {first} "
            f"in one, and {second} in the other."
        )
    for book in sources | targets:
        if book not in sources or book not in targets:
            left_out.add(f"books {_ONE_SIDED}", book)
            continue
        for group in _overlapping([*sources[book], *targets[book]]):
            sides = [[verse for verse in group if verse.side == side] for side in (0, 1)]
            place = f"{book} {group[0].chapter}:{group[0].label}"
            if any(len({verse.label for verse in side}) < len(side) for side in sides):
                left_out.add("numbered twice", place)
            elif _covered(sides[0]) != _covered(sides[1]):
                left_out.add(_ONE_SIDED, place)
            else:
                yield _text_of(sides[0]), _text_of(sides[1])


def _books(files: Sequence[Input], side: int) -> _Books:
    books: _Books = {}
    homes: dict[str, str] = {}
    for file in files:
        verses, chapter = None, 1
        for block in usfm.parse(file.text(), file.name):
            if block.name == "id":
                book, chapter = block.number.upper(), 1
                if book in books:
                    raise InputError(f"{homes[book]} and {file.name} both hold {book}. Remove one.")
                verses, homes[book] = books.setdefault(book, []), file.name
            elif block.name in ("c", "v"):
                if verses is None:
                    raise InputError(rf"{file.name} names no book. Begin it like this: \id MAT")
                numbers = [int(number) for number in re.findall(r"\d+", block.number)]
                if block.name == "c":
                    chapter = numbers[0]
                else:
                    last = min(max(numbers), min(numbers) + _LONGEST_RANGE)
                    verses.append(_Verse(chapter, min(numbers), last, block.number, side, []))
            if block.role == "verse" and verses:
                verses[-1].texts.append("".join(map(_words, block.spans)))
    return books


def _words(span: usfm.Span) -> str:
    return usfm.read_text(span.markup) if span.kind == "text" else " " * (span.markup == "//")


def _overlapping(verses: list[_Verse]) -> Iterator[list[_Verse]]:
    """Verses that have text, in groups that share no number."""
    verses = sorted((v for v in verses if "".join(v.texts).strip()), key=lambda v: v[:2])
    for _, chapter in groupby(verses, attrgetter("chapter")):
        group, last = list[_Verse](), -1
        for verse in chapter:
            if group and verse.first > last:
                yield group
                group = []
            group.append(verse)
            last = max(last, verse.last)
        yield group


def _covered(verses: list[_Verse]) -> set[int]:
    return {number for verse in verses for number in range(verse.first, verse.last + 1)}


def _text_of(verses: list[_Verse]) -> str:
    return _SPACE.sub(" ", " ".join(text for verse in verses for text in verse.texts)).strip()
