"""From whatever names a corpus or glossary to its pairs."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

from smt.corpus.blocks import Pair, Reading, pieces_of
from smt.corpus.folders import bundled_corpus, open_folder
from smt.corpus.formats import read_files
from smt.corpus.languages import Choice
from smt.corpus.parallel import Corpus
from smt.corpus.streams import StrPath, without_compression
from smt.errors import InputError
from smt.report import log

CorpusLike = StrPath | Sequence[StrPath] | Iterable[tuple[str, str]] | Corpus


def open_corpus(
    corpus: CorpusLike,
    *,
    split: str = "train",
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> Corpus:
    """Open a folder, a bundled corpus by name, one file of pairs, two files, or pairs in memory.

    `-` and the empty tuple of paths are stdin. `split` picks a folder's files. `source` and
    `target` choose languages or columns, by name or by number from 1.
    """
    if isinstance(corpus, Corpus):
        return corpus
    wanted = Choice(source, target)
    if isinstance(corpus, tuple) and not corpus:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("Name a corpus: a folder, a file of pairs or two line-aligned files.")
        corpus = "-"
    if isinstance(corpus, str | os.PathLike):
        corpus = [corpus]
    items: list[Any] = list(corpus.items() if isinstance(corpus, Mapping) else corpus)
    if items and all(isinstance(item, str | os.PathLike) for item in items):
        return _open_paths([_located(Path(item)) for item in items], split, wanted, encoding)
    pairs = [_as_pair(item, n) for n, item in enumerate(items, 1)]
    where = "The list of pairs"
    return Corpus("corpus", where, (), Reading(wanted, lambda _: pieces_of(pairs, where)))


def read_glossary(
    glossary: CorpusLike | Mapping[str, str],
    *,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> list[Pair]:
    """The distinct term pairs of a glossary in any corpus format, in order and trimmed."""
    if isinstance(glossary, Mapping | list) and not glossary:
        return []
    terms = list(glossary.items()) if isinstance(glossary, Mapping) else glossary
    corpus = open_corpus(terms, source=source, target=target, encoding=encoding)
    pairs = [(term.strip(), translation.strip()) for term, translation in corpus.pairs()]
    if halves := sum(any(pair) and not all(pair) for pair in pairs):
        log.warning("%s: entries left out: %d with an empty side.", corpus.where, halves)
    return list(dict.fromkeys(filter(all, pairs)))


def _located(path: Path) -> Path:
    return path if os.path.lexists(path) else bundled_corpus(path) or path


def _open_paths(paths: list[Path], split: str, wanted: Choice, encoding: str | None) -> Corpus:
    if len(paths) == 1 and str(paths[0]) != "-" and os.path.isdir(paths[0]):  # noqa: PTH112
        return open_folder(paths[0], split, wanted, encoding)
    reading = read_files(paths, wanted, encoding)
    names = ["stdin" if str(path) == "-" else str(path) for path in paths]
    name = without_compression(Path(names[0])).stem
    files = tuple(path for path in paths if str(path) != "-")
    return Corpus(name, " and ".join(names), files, reading)


def _as_pair(item: Any, n: int) -> Pair:
    sides = list(item) if isinstance(item, Iterable) and not isinstance(item, str | Mapping) else []
    if len(sides) != 2 or not all(isinstance(side, str | Real | None) for side in sides):
        raise InputError(f"Pair {n} is not a (source, target) pair of strings: {item!r:.80}")
    # None and NaN are how data frames mark an empty cell.
    source, target = ("" if side is None or side != side else str(side) for side in sides)
    return source, target
