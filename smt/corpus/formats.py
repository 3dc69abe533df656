"""Which reader a file needs."""

from collections.abc import Sequence
from pathlib import Path

from smt.corpus.blocks import Reading
from smt.corpus.languages import Choice
from smt.corpus.separated import two_files
from smt.corpus.streams import Input
from smt.corpus.tables import read_table
from smt.errors import InputError

PAIR_SUFFIXES = frozenset(
    ".tsv .tab .csv .txt .xlsx .jsonl .ndjson .json .tmx .xlf .xliff .sdlxliff .po .mo".split()  # noqa: SIM905
)
"""Endings that name a format, where others name a language."""


def read_files(paths: Sequence[Path], wanted: Choice, encoding: str | None) -> Reading:
    if len(paths) > 2:
        raise InputError(
            f"A corpus is a folder, one file of pairs or two line-aligned files, "
            f"but {len(paths)} paths were given."
        )
    if len(paths) == 2 and str(paths[0]) == str(paths[1]) == "-":
        raise InputError("Only one of the two files can be stdin.")
    files = [Input(path, encoding) for path in paths]
    return _read_two(*files, wanted=wanted) if len(files) == 2 else _read_one(files[0], wanted)


def _read_two(source: Input, target: Input, *, wanted: Choice) -> Reading:
    reading = Reading(_languages_in_names(source, target), lambda _: two_files(source, target))
    if wanted.source == "2" or wanted.target == "1":
        reading = reading.reversed()
    return reading.turned(Choice(*(None if name in ("1", "2") else name for name in wanted)))


def _languages_in_names(source: Input, target: Input) -> Choice:
    """The last part in which the names differ, as in `train.de` and `train.en`, or `de.txt`."""
    parts = (reversed(file.bare_name.name.split(".")) for file in (source, target))
    for names in zip(*parts, strict=False):
        if names[0] != names[1]:
            are_names = all(n[:1].isalpha() and f".{n}" not in PAIR_SUFFIXES for n in names)
            return Choice(*names) if are_names else Choice()
    return Choice()


def _read_one(file: Input, wanted: Choice) -> Reading:
    return read_table(file, wanted)
