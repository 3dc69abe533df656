"""From whatever names a corpus or glossary to its pairs."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

from smt.core.errors import InputError
from smt.core.report import log
from smt.corpus.blocks import Pair, Reading, pieces_of
from smt.corpus.folders import bundled_corpus, open_folder
from smt.corpus.formats import read_files
from smt.corpus.languages import Choice, is_language, matching
from smt.corpus.parallel import Corpus
from smt.corpus.streams import StrPath, without_compression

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


def open_for(
    owner: object,
    corpus: CorpusLike,
    *,
    split: str = "train",
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> Corpus:
    """Open a corpus in the direction of `owner`, a model or another corpus.

    That takes an owner with a `source_language` and a `target_language`, and a corpus that names
    them too. `source` and `target` overrule it.
    """
    own = Choice(*(getattr(owner, f"{side}_language", None) for side in Choice._fields))
    if source or target or not all(own) or isinstance(corpus, Corpus):
        return open_corpus(corpus, split=split, source=source, target=target, encoding=encoding)

    def by_name() -> Corpus | None:
        if _can_be_read_again(corpus):
            with suppress(InputError):
                return open_corpus(corpus, split=split, encoding=encoding, **own._asdict())
        return None

    try:
        opened = open_corpus(corpus, split=split, encoding=encoding)
    except InputError:  # It may have more than two languages.
        if named := by_name():
            return named
        raise
    found = Choice(opened.source_language, opened.target_language)
    if not any(found):
        # A header of little-known languages passes for a pair, until they are asked for by name.
        first = Choice(*next(opened.pairs()))
        has_header = _are_alike(own, first) or _are_alike(own, Choice(*first[::-1]))
        opened.source_language, opened.target_language = own
        return (by_name() if has_header else None) or opened
    if _are_alike(own, found):
        return opened
    if _are_alike(own, Choice(*found[::-1])) and not opened.siblings:
        return opened.reversed()
    if named := by_name():
        return named
    if all(name and is_language(name) for name in (*own, *found)):
        log.warning("%s goes from %s to %s, and not from %s to %s.", opened.where, *found, *own)
    return opened


def _are_alike(own: Choice, found: Choice) -> bool:
    sides = [(mine, other) for mine, other in zip(own, found, strict=True) if mine and other]
    return bool(sides) and all(matching(mine, [other]) for mine, other in sides)


def _can_be_read_again(corpus: CorpusLike) -> bool:
    """Pipes and iterators cannot, and pairs in memory name no languages."""
    items: Sequence[Any] = corpus if isinstance(corpus, list | tuple) else [corpus]
    paths = [_located(Path(item)) for item in items if isinstance(item, str | os.PathLike)]
    return bool(paths) and all(path.is_file() or path.is_dir() for path in paths)


def read_glossary(
    glossary: CorpusLike | Mapping[str, str] | None,
    *,
    owner: object = None,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> list[Pair]:
    """The distinct term pairs of a glossary in any corpus format, in order and trimmed.

    If it names its languages, it is read in the direction of `owner`, as by `open_for`.
    """
    if glossary is None or (isinstance(glossary, Mapping | list) and not glossary):
        return []
    terms = list(glossary.items()) if isinstance(glossary, Mapping) else glossary
    corpus = open_for(owner, terms, source=source, target=target, encoding=encoding)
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
