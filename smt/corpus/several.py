"""Several files of pairs, or a tree of catalogues, read as one corpus in one direction."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from smt.core.errors import InputError
from smt.corpus.blocks import LeftOut, Piece, Reading
from smt.corpus.formats import CATALOGUE_SUFFIXES, read_file
from smt.corpus.languages import (
    Choice,
    is_language,
    is_reversed,
    matching,
    standard_tag,
    without_region,
)
from smt.corpus.parallel import NoPairsError, blocks_in, no_pairs
from smt.corpus.streams import Input, without_compression

_NOT_THE_PROJECTS_OWN = re.compile(r"\..*|node_modules|__MACOSX")
_HOME_REGION = re.compile(r"(?i)^([a-z]{2})-\1$")
_SHOWN_NAMES = 3


def files_under(folder: Path, suffixes: Sequence[str] = CATALOGUE_SUFFIXES) -> list[Path]:
    """The files with these endings in a folder tree, but for hidden ones."""

    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error

    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not _NOT_THE_PROJECTS_OWN.fullmatch(name)]
        found += (Path(parent, name) for name in names if not name.startswith("."))
    return sorted(path for path in found if without_compression(path).suffix.lower() in suffixes)


def listed(names: Sequence[str]) -> str:
    more = len(names) - _SHOWN_NAMES
    return ", ".join(names[:_SHOWN_NAMES]) + (f" and {more:,} more" if more > 0 else "")


class _Part:
    """One of the files. A tree may hold a hundred languages, so it is parsed only if need be."""

    def __init__(self, file: Input, wanted: Choice) -> None:
        self.file, self.wanted = file, wanted
        folders = file.path.absolute().parent.parts
        # gettext goes by the folder, so a header that disagrees is never noticed and mended.
        self.locale = folders[-2] if folders[-1] == "LC_MESSAGES" else None

    @cached_property
    def reading(self) -> Reading:
        if self.file.suffix in CATALOGUE_SUFFIXES:
            with suppress(InputError):  # It may have more than two languages.
                return self._labelled(read_file(self.file, Choice()))
        try:
            return read_file(self.file, self.wanted)
        except NoPairsError:
            return Reading(Choice(), lambda _: iter(()))

    def _labelled(self, reading: Reading) -> Reading:
        source, target = reading.languages
        names = self.file.bare_name.stem.rpartition(".")[2], self.file.path.parent.name
        target = self.locale or target or next(filter(is_language, names), None)
        return reading._replace(languages=Choice(source, target))

    @cached_property
    def has_pairs(self) -> bool:
        return any(self.reading.pieces(LeftOut()))


def read_several(files: Sequence[Input], wanted: Choice, where: str) -> Reading:
    """`wanted` picks the files of one pair of languages. It is needed if there are others."""
    parts = [_Part(file, wanted) for file in _without_twins(files)]
    root = os.path.commonpath([file.path.absolute().parent for file in files])
    short_names = {part: str(part.file.path.absolute().relative_to(root)) for part in parts}
    usual = _usual_direction([part for part in parts if not part.locale and part.has_pairs])
    languages = {part: _languages(part, usual) for part in parts}
    is_backwards = any(is_reversed(wanted, found) for found in languages.values())
    asked = Choice(*(None if name in ("1", "2") else name for name in wanted))
    others: set[str] = set()
    chosen: list[str | None] = []
    for side in (1, 0):
        option = 1 - side if is_backwards else side
        by_language: dict[str, list[_Part]] = {}
        for part in parts:
            if name := languages[part][side]:
                by_language.setdefault(name, []).append(part)
        language = _choose(by_language, asked[option], Choice._fields[option], where)
        parts = [part for part in parts if languages[part][side] in (None, language)]
        others |= by_language.keys() - {language}
        chosen.insert(0, language)
    unnamed = {part for part in parts if not any(languages[part])}
    if others and (doubtful := {p for p in unnamed if p.file.suffix in CATALOGUE_SUFFIXES}):
        parts = [part for part in parts if part not in doubtful]
        others.add("no named language")
    found = Choice(*chosen)
    direction = Choice(*found[::-1]) if is_backwards else found

    def pieces(left_out: LeftOut) -> Iterator[Piece]:
        for part in parts:
            reading = part.reading
            if is_reversed(direction, reading.languages):
                reading = reading.reversed()
            elif part.file.suffix in CATALOGUE_SUFFIXES and asked != wanted:
                reading = reading.turned(wanted, part.file.name)
            left_out.file = short_names[part]
            yield from blocks_in(reading, left_out)

    def plural_forms() -> Iterator[tuple[str, int, str]]:
        for part in parts if asked == wanted else ():
            if not is_reversed(direction, part.reading.languages):
                yield from part.reading.plural_forms()

    if not parts:
        raise no_pairs(where)
    named = Choice(asked.source or direction.source, asked.target or direction.target)
    origin = f"{len(parts):,} file{'s' * (len(parts) > 1)}"
    origin += f" from {named.source}" if named.source else ""
    origin += f" into {named.target}" if named.target else ""
    origin += f": {listed([short_names[part] for part in parts])}"
    origin += f". Passed over those in {listed(sorted(others))}" if others else ""
    is_usual = not (others or is_backwards or asked != wanted)
    paths = tuple(file.path for file in files)
    return Reading(named, pieces, None, is_usual, origin, paths, plural_forms)


def _without_twins(files: Sequence[Input]) -> list[Input]:
    """Each file once, and no MO file beside the PO file that it was compiled from."""
    distinct = {without_compression(file.path.resolve()): file for file in files}
    return [
        file
        for path, file in distinct.items()
        if file.suffix not in (".mo", ".gmo") or path.with_suffix(".po") not in distinct
    ]


def _usual_direction(parts: list[_Part]) -> Choice:
    directions = Counter(part.reading.languages for part in parts if all(part.reading.languages))
    return max(directions, key=directions.__getitem__, default=Choice())


def _languages(part: _Part, usual: Choice) -> Choice:
    """In the usual direction and in one spelling, so that `de_DE` is the same as `de`."""
    if part.locale:
        found = Choice(None, part.locale)
    else:
        found = part.reading.languages if part.has_pairs else Choice()
    names = found[::-1] if is_reversed(usual, found) else found
    source, target = (name and _spelling(name) for name in names)
    # Whatever its region, a source is the same to translate from.
    return Choice(source and without_region(source), target)


def _spelling(language: str) -> str:
    return _HOME_REGION.sub(r"\1", standard_tag(language))


def _choose(parts: dict[str, list[_Part]], wanted: str | None, side: str, where: str) -> str | None:
    """One language among those that the files have on one side."""
    names = sorted(parts)
    if not names:
        return None
    fits = names
    if wanted:
        fits = [names[n] for n in matching(_spelling(wanted), names)]
    if len(fits) > 1:  # The source language often has catalogues too, with nothing in them.
        fits = [name for name in fits if any(part.has_pairs for part in parts[name])] or fits
    if len(fits) == 1:
        return fits[0]
    problem = f"the {side} languages" if fits else f"no {side} language {wanted}, but"
    raise InputError(
        f"{where} has {problem} {', '.join(fits or names)}. "
        f"Choose one, for example with --{side} {(fits or names)[0]}."
    )
