"""From whatever names a corpus or glossary to its pairs."""

import operator
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from numbers import Number
from pathlib import Path
from typing import Any, Protocol, cast

from smt.core.errors import InputError
from smt.core.report import log
from smt.corpus.blocks import LeftOut, Pair, Reading, pieces_of
from smt.corpus.folders import bundled_corpus, open_folder, sides_in
from smt.corpus.languages import (
    Choice,
    are_other_languages,
    is_reversed,
    matching,
)
from smt.corpus.parallel import Corpus, with_direction
from smt.corpus.paths import described, read_files
from smt.corpus.records import cell_text, is_frame, read_frame
from smt.corpus.streams import StrPath, without_compression


class Frame(Protocol):
    """A data frame of pandas or polars, or a table of pyarrow."""

    @property
    def columns(self) -> Any: ...


CorpusLike = StrPath | Sequence[StrPath] | Iterable[tuple[str, str]] | Frame | Corpus

_SPLITS = ("train", "dev", "test")
_SAMPLE_PAIRS, _SAMPLE_CHARACTERS = 100, 200
_FEWEST_TELLING_WORDS = 3


def open_corpus(
    corpus: CorpusLike,
    *,
    split: str = "train",
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> Corpus:
    """Open a folder, a bundled corpus by name, files of pairs, two sides, pairs or a frame.

    `-` and the empty tuple of paths are stdin. `split` picks a folder's files. `source` and
    `target` choose languages or columns, by name or by number from 1.
    """
    if isinstance(corpus, Corpus):
        return corpus
    wanted = Choice(source, target)
    if is_frame(corpus):
        return Corpus("corpus", "The data frame", (), read_frame(corpus, "The data frame", wanted))
    if isinstance(corpus, tuple) and not corpus:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("Name a corpus: a folder, a file of pairs or two line-aligned files.")
        corpus = "-"
    if isinstance(corpus, str | os.PathLike):
        corpus = [corpus]
    items = list(_items(corpus))
    if items and all(isinstance(item, str | os.PathLike) for item in items):
        return _open_paths([_located(Path(item)) for item in items], split, wanted, encoding)
    pairs = [_as_pair(item, n) for n, item in enumerate(items, 1)]
    where = "The list of pairs"
    return Corpus("corpus", where, (), Reading(wanted, lambda _: pieces_of(pairs, where)))


def as_pairs(pairs: CorpusLike, owner: object = None) -> Iterator[Pair]:
    """Pairs one by one, as they are. A frame, a path or a corpus is read as by `open_for`."""
    if is_frame(pairs) and not len(cast(Any, pairs)):
        return iter(())
    if is_frame(pairs) or isinstance(pairs, str | os.PathLike | Corpus):
        return open_for(owner, pairs).pairs()
    return (_as_pair(item, n) for n, item in enumerate(_items(pairs), 1))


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

    The names of the languages tell the direction, and so do the words that a model knows. A corpus
    that runs the other way is turned round, or refused if `source` or `target` asked for that way.
    """
    own = _languages(owner)
    if source or target or not any(own) or isinstance(corpus, Corpus):
        opened = open_corpus(corpus, split=split, source=source, target=target, encoding=encoding)
    else:
        opened = _open_in(own, corpus, split, encoding)
    found = _languages(opened)
    is_backwards = _words_say_backwards(owner, opened)
    if is_backwards is None:
        is_backwards = is_reversed(own, found)
    if is_backwards and (source or target):
        direction = f", from {own.source} to {own.target}" if all(own) else ""
        raise InputError(
            f"--source and --target read {opened.where} against the model's direction{direction}. "
            "Leave them out, or use a model of the other direction."
        )
    if is_backwards:
        if not is_reversed(own, found):
            log.warning(
                "%s: its words run against the model, so its sides are swapped.", opened.where
            )
        opened = opened.reversed()
        found = _languages(opened)
    if not any(found) or is_reversed(own, found):
        opened.source_language, opened.target_language = own
    elif not isinstance(corpus, Corpus) and are_other_languages(own, found):
        log.warning("%s goes from %s to %s, and not from %s to %s.", opened.where, *found, *own)
    return opened


def _languages(owner: object) -> Choice:
    return Choice(*(getattr(owner, f"{side}_language", None) for side in Choice._fields))


def _open_in(own: Choice, corpus: CorpusLike, split: str, encoding: str | None) -> Corpus:
    """As it comes, unless it has these languages among others or in an unnoticed header."""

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
    found = _languages(opened)
    if any(found):
        is_settled = _are_alike(own, found) or (
            _are_alike(own, found[::-1]) and not opened.siblings
        )
    else:
        # A header of little-known languages passes for a pair, until they are asked for by name.
        first = next(opened.pairs())
        is_settled = not (_are_alike(own, first) or _are_alike(own, first[::-1]))
    return (None if is_settled else by_name()) or opened


def _words_say_backwards(owner: object, corpus: Corpus) -> bool | None:
    """Whether a model knows far more of the words with the sides swapped. None if it is close."""
    count_known = getattr(getattr(owner, "aligner", owner), "count_known", None)
    if count_known is None:
        return None
    start = islice(filter(any, corpus.pairs()), _SAMPLE_PAIRS)
    sample = [[text[:_SAMPLE_CHARACTERS] for text in pair] for pair in start]
    sources, targets = (" ".join(pair[side] for pair in sample) for side in (0, 1))
    forwards = count_known(sources, ""), count_known("", targets)
    backwards = count_known("", sources), count_known(targets, "")
    fewer, more = sorted((sum(forwards), sum(backwards)))
    if more < 2 * fewer + _FEWEST_TELLING_WORDS:
        return None
    if sum(forwards) == more:
        return False
    # One side is not enough: a glossary's terms may be borrowed from the target language.
    return all(map(operator.gt, backwards, forwards)) or None


def _are_alike(own: Choice, found: Sequence[str | None]) -> bool:
    sides = [(mine, other) for mine, other in zip(own, found, strict=True) if mine and other]
    return bool(sides) and all(matching(mine, [other]) for mine, other in sides)


def _can_be_read_again(corpus: CorpusLike) -> bool:
    """Pipes and iterators cannot, and pairs in memory name no languages."""
    if is_frame(corpus):
        return True
    items: Sequence[Any] = corpus if isinstance(corpus, list | tuple) else [corpus]
    paths = [_located(Path(item)) for item in items if isinstance(item, str | os.PathLike)]
    return bool(paths) and all(path.is_file() or path.is_dir() for path in paths)


def read_glossary(
    glossary: CorpusLike | Mapping[str, str] | None,
    *,
    owner: object = None,
    encoding: str | None = None,
) -> list[Pair]:
    """The distinct term pairs of a glossary in any corpus format, in order and trimmed.

    It is read in the direction of `owner`, as by `open_for`.
    """
    if glossary is None or (isinstance(glossary, Mapping | list) and not glossary):
        return []
    terms = list(glossary.items()) if isinstance(glossary, Mapping) else glossary
    corpus = open_for(owner, terms, encoding=encoding)
    pairs = [(term.strip(), translation.strip()) for term, translation in corpus.pairs()]
    left_out = LeftOut()
    for n, pair in enumerate(pairs):
        if any(pair) and not all(pair):
            left_out.add("with an empty side", corpus.place(n))
    if left_out.counts:
        log.warning("%s: entries left out: %s.", corpus.where, left_out)
    return list(dict.fromkeys(filter(all, pairs)))


def _located(path: Path) -> Path:
    return path if os.path.lexists(path) else bundled_corpus(path) or path


def _open_paths(paths: list[Path], split: str, wanted: Choice, encoding: str | None) -> Corpus:
    if len(paths) == 1 and str(paths[0]) != "-" and os.path.isdir(paths[0]):  # noqa: PTH112
        if not (sides := sides_in(paths[0], wanted)):
            return open_folder(paths[0], split, wanted, encoding)
        paths, wanted = [*sides.values()], Choice(*sides)
    reading = read_files(paths, wanted, encoding)
    names = ["stdin" if str(path) == "-" else str(path) for path in paths]
    files = reading.files or tuple(path for path in paths if str(path) != "-")
    name = _name_of([without_compression(Path(name)) for name in names], reading, wanted)
    return Corpus(name, described(paths), files, reading)


def _name_of(paths: list[Path], reading: Reading, wanted: Choice) -> str:
    name, language = paths[0].stem, reading.languages.target
    if name in _SPLITS and paths[0].parent.name not in ("", ".."):
        name = f"{paths[0].parent.name}-{name}"
    if reading.files and not all(path.stem in reading.languages for path in paths):
        name = f"{paths[0].absolute().stem}+{paths[1].stem if len(paths) == 2 else len(paths) - 1}"
    elif len(paths) == 2 and paths[0].name == paths[1].name:  # de/text.txt and en/text.txt
        folders = zip(*(reversed(path.absolute().parts) for path in paths), strict=False)
        name = paths[0].stem + next((f".{a}-{b}" for a, b in folders if a != b), "")
    elif len(paths) == 2 and not all(reading.languages):
        name = f"{name}{paths[0].suffix}-{paths[1].name}"
    elif len(paths) == 2 and name in reading.languages:  # de.txt and en.txt
        return "{}-{}".format(*reading.languages)
    elif paths[0].suffix in (".po", ".mo") and language and not matching(name, [language]):
        # Each language's catalogue has the same name, in a folder of its own.
        reading = reading._replace(is_usual=False)
    return with_direction(name, reading, wanted) if any((*wanted, *reading.languages)) else name


def _items(pairs: Any) -> Iterable[Any]:
    return pairs.items() if isinstance(pairs, Mapping) else pairs


def _as_pair(item: Any, n: int) -> Pair:
    if type(item) is tuple and len(item) == 2 and type(item[0]) is type(item[1]) is str:
        return item
    sides = list(item) if isinstance(item, Iterable) and not isinstance(item, str | Mapping) else []
    if len(sides) != 2 or not all(map(_is_cell, sides)):
        raise InputError(f"Pair {n} is not a (source, target) pair of strings: {item!r:.80}")
    return cell_text(sides[0]), cell_text(sides[1])


def _is_cell(side: object) -> bool:
    return isinstance(side, str | Number | None) or type(side).__name__ == "NAType"  # from pandas
