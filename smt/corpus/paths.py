"""What some paths are to each other: the two sides of one corpus, or each a part of it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import smt.corpus.json_messages as json_messages
import smt.corpus.usfm as usfm
from smt.core.errors import InputError
from smt.corpus.blocks import LeftOut, Pair, Reading, pieces_of
from smt.corpus.formats import CATALOGUE_SUFFIXES, PAIR_SUFFIXES, format_of, is_document, read_file
from smt.corpus.keyed import pairs_by_key, pairs_by_verse
from smt.corpus.languages import Choice, is_language
from smt.corpus.separated import two_files
from smt.corpus.several import files_under, listed, read_several
from smt.corpus.streams import Input, without_compression
from smt.corpus.tables import paired_rows

_SIDE_NAMES = {"src", "source", "tgt", "trg", "target"}
_KEY = re.compile(r"\s*\S+\s*")
_KINDS = {"usfm": "a USFM book", "messages": "a JSON message file"}


def described(paths: Sequence[Path]) -> str:
    """What messages call them."""
    names = ["stdin" if str(path) == "-" else str(path) for path in paths]
    return " and ".join(names) if len(names) < 3 else listed(names)


def read_files(paths: Sequence[Path], wanted: Choice, encoding: str | None) -> Reading:
    if sum(str(path) == "-" for path in paths) > 1:
        raise InputError("Only one of the files can be stdin.")
    if len(paths) == 1:
        return read_file(Input(paths[0], encoding), wanted)
    where = described(paths)
    groups = [[Input(file, encoding) for file in _files_meant(path)] for path in paths]
    files = [file for group in groups for file in group]
    for file in filter(is_document, files):
        raise InputError(
            f"{file.name} is a document, whose lines need not match those of its translation. "
            "Put the text of each in a plain file, with a sentence and its translation on the "
            "same line of each."
        )
    kinds = {format_of(group[0]) for group in groups}
    if "usfm" in kinds or (kinds == {"messages"} and [file.path for file in files] != [*paths][:2]):
        if len(paths) > 2:  # as from `en/*.SFM es/*.SFM`
            paths = list(dict.fromkeys(file.path.parent for file in files))
            groups = [[file for file in files if file.path.parent == path] for path in paths]
        read = _read_books if "usfm" in kinds else _read_messages
        return read(groups, paths).turned(wanted, where)
    if len(paths) == len(files) == 2 and _are_sides(*files):
        return read_sides(*files).turned(wanted, where)
    for file in files:
        if not _holds_pairs(file) and file.start(1):
            raise InputError(
                f"{file.name} holds no pairs of its own. Name either files that each hold pairs, "
                "or just two files with one language in each."
            )
    return read_several(files, wanted, where)


def read_sides(source: Input, target: Input) -> Reading:
    kinds, paths = {format_of(source), format_of(target)}, [source.path, target.path]
    if "usfm" in kinds:
        return _read_books([[source], [target]], paths)
    if "messages" in kinds:
        _require("messages", [source, target])
        return _keyed(partial(pairs_by_key, {"": source}, {"": target}), paths, "key")
    languages = _languages_in_names(source, target)
    # The order of the files is itself a choice, so neither order is the usual one.
    return Reading(languages, lambda _: two_files(source, target), 1, is_usual=False)


def _read_books(sides: list[list[Input]], paths: Sequence[Path]) -> Reading:
    files = [file for side in sides for file in side]
    _require("usfm", [file for file in files if file.start(1)])
    if len(sides) != 2:
        raise InputError("Name two USFM books, or two folders of them: one for each language.")
    reading = _keyed(partial(pairs_by_verse, sides[0], sides[1]), paths, "verse")
    return reading._replace(files=tuple(file.path for file in files))


def _read_messages(sides: list[list[Input]], folders: Sequence[Path]) -> Reading:
    if len(sides) != 2 or not all(map(Path.is_dir, folders)):
        raise InputError("Name two JSON message files, or two folders of them: one a language.")
    sources, targets = (
        {str(file.path.relative_to(folder)): file for file in files}
        for files, folder in zip(sides, folders, strict=True)
    )
    if not sources.keys() & targets.keys():
        raise InputError(f"{described(folders)} have no file of the same name, to pair by key.")
    reading = _keyed(partial(pairs_by_key, sources, targets), folders, "file and key")
    return reading._replace(files=tuple(file.path for files in sides for file in files))


def _require(kind: str, files: list[Input]) -> None:
    for file in files:
        if format_of(file) != kind:
            raise InputError(f"{file.name} is not {_KINDS[kind]}, so it cannot be paired with one.")


def _keyed(pairs: Callable[[LeftOut], Iterator[Pair]], paths: Sequence[Path], key: str) -> Reading:
    where = described(paths)
    return Reading(
        _languages_in_paths(paths),
        lambda left_out: pieces_of(pairs(left_out), where),
        is_usual=False,
        origin=f"{where}, matched by {key}",
    )


def _files_meant(path: Path) -> list[Path]:
    """A folder with no books, catalogues or messages is left for `Input` to refuse."""
    if str(path) == "-" or not path.is_dir():
        return [path]
    kinds = usfm.SUFFIXES, CATALOGUE_SUFFIXES, json_messages.SUFFIXES
    return next(filter(None, (files_under(path, suffixes) for suffixes in kinds)), [path])


def _holds_pairs(file: Input) -> bool:
    kind = format_of(file)
    return bool(paired_rows(file)) if kind == "table" else kind not in _KINDS


def _are_sides(first: Input, second: Input) -> bool:
    files = first, second
    endings = {file.suffix[1:] for file in files}
    are_languages = all(name in _SIDE_NAMES or is_language(name) for name in endings)
    if (len(endings) == 2 and are_languages) or "messages" in map(format_of, files):
        return True
    with_pairs = [file for file in files if _holds_pairs(file)]
    if len(with_pairs) < 2:
        # Sentences may have tabs, or look like JSON, unless the name says that they are more.
        return all(file.suffix not in PAIR_SUFFIXES - {".txt", ".csv"} for file in with_pairs)
    if all(format_of(file) == "table" for file in files):
        _refuse_shared_keys(first, second)
    return False


def _refuse_shared_keys(first: Input, second: Input) -> None:
    rows, other_rows = paired_rows(first), paired_rows(second)
    keys = [row[0] for row in rows]
    are_shared = len(keys) > 1 and keys == [row[0] for row in other_rows] and rows != other_rows
    if are_shared and all(map(_KEY.fullmatch, keys)):
        raise InputError(
            f"The lines of {first.name} and {second.name} begin with the same keys, such as "
            f"{keys[-1].strip()!r:.40}, so they could be two sides or two lists of pairs. "
            "Join them into one table, or remove the keys."
        )


def _languages_in_names(source: Input, target: Input) -> Choice:
    """The last part in which the names differ, as in `train.de` and `train.en`, or `de.txt`."""
    parts = (reversed(file.bare_name.name.split(".")) for file in (source, target))
    for names in zip(*parts, strict=False):
        if names[0] != names[1]:
            are_names = all(n[:1].isalpha() and f".{n}" not in PAIR_SUFFIXES for n in names)
            return Choice(*names) if are_names else Choice()
    return Choice()


def _languages_in_paths(paths: Sequence[Path]) -> Choice:
    """As in `en/messages.json` or `app_en.arb`. Books have names that are no languages."""

    def last_language(path: Path) -> str | None:
        parts = [path.parent.name, *without_compression(path).name.split(".")][::-1]
        names = (name for part in parts for name in (part, part.partition("_")[2]))
        return next(filter(is_language, names), None)

    source, target = map(last_language, paths)
    return Choice(source, target) if source != target else Choice()
