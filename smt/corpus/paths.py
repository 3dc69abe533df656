"""What some paths are to each other: the two sides of one corpus, or each a part of it."""

import re
from collections.abc import Sequence
from pathlib import Path

from smt.core.errors import InputError
from smt.corpus.blocks import Reading
from smt.corpus.formats import PAIR_SUFFIXES, format_of, read_file
from smt.corpus.languages import Choice, is_language
from smt.corpus.separated import two_files
from smt.corpus.several import files_under, listed, read_several
from smt.corpus.streams import Input
from smt.corpus.tables import paired_rows

_SIDE_NAMES = {"src", "source", "tgt", "trg", "target"}
_KEY = re.compile(r"\s*\S+\s*")


def described(paths: Sequence[Path]) -> str:
    """What messages call them."""
    names = ["stdin" if str(path) == "-" else str(path) for path in paths]
    return " and ".join(names) if len(names) < 3 else listed(names)


def read_files(paths: Sequence[Path], wanted: Choice, encoding: str | None) -> Reading:
    if sum(str(path) == "-" for path in paths) > 1:
        raise InputError("Only one of the files can be stdin.")
    if len(paths) == 1:
        return read_file(Input(paths[0], encoding), wanted)
    files = [Input(file, encoding) for path in paths for file in _files_meant(path)]
    if len(paths) == len(files) == 2 and _are_sides(*files):
        return read_sides(*files).turned(wanted, described(paths))
    for file in files:
        if not _holds_pairs(file) and file.start(1):
            raise InputError(
                f"{file.name} holds no pairs of its own. Name either files that each hold pairs, "
                "or just two files with one language in each."
            )
    return read_several(files, wanted, described(paths))


def read_sides(source: Input, target: Input) -> Reading:
    languages = _languages_in_names(source, target)
    # The order of the files is itself a choice, so neither order is the usual one.
    return Reading(languages, lambda _: two_files(source, target), 1, is_usual=False)


def _files_meant(path: Path) -> list[Path]:
    # A folder with no catalogue is left for `Input` to refuse.
    return (files_under(path) if str(path) != "-" and path.is_dir() else []) or [path]


def _holds_pairs(file: Input) -> bool:
    return format_of(file) != "table" or bool(paired_rows(file))


def _are_sides(first: Input, second: Input) -> bool:
    files = first, second
    endings = {file.suffix[1:] for file in files}
    if len(endings) == 2 and all(name in _SIDE_NAMES or is_language(name) for name in endings):
        return True
    is_text = [format_of(file) == "table" for file in files]
    if not all(is_text):
        # A sentence may look like JSON or XML, but hardly the first of both files.
        return any(is_text) and not any(
            file.suffix in PAIR_SUFFIXES or paired_rows(file)
            if text
            else file.suffix in PAIR_SUFFIXES
            for file, text in zip(files, is_text, strict=True)
        )
    rows = [paired_rows(file) for file in files]
    if not all(rows):
        return not any(r and f.suffix in (".tsv", ".tab") for f, r in zip(files, rows, strict=True))
    keys, other_keys = ([row[0] for row in table] for table in rows)
    if (
        keys == other_keys
        and rows[0] != rows[1]
        and len(keys) > 1
        and all(map(_KEY.fullmatch, keys))
    ):
        raise InputError(
            f"The lines of {first.name} and {second.name} begin with the same keys, such as "
            f"{keys[-1].strip()!r:.40}, so they could be two sides or two lists of pairs. "
            "Join them into one table, or remove the keys."
        )
    return False


def _languages_in_names(source: Input, target: Input) -> Choice:
    """The last part in which the names differ, as in `train.de` and `train.en`, or `de.txt`."""
    parts = (reversed(file.bare_name.name.split(".")) for file in (source, target))
    for names in zip(*parts, strict=False):
        if names[0] != names[1]:
            are_names = all(n[:1].isalpha() and f".{n}" not in PAIR_SUFFIXES for n in names)
            return Choice(*names) if are_names else Choice()
    return Choice()
