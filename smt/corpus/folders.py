"""Corpus folders: `train.L`, `dev.L`, `test.L` and `mono.L` for each language L."""

import os
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import smt.corpus.json_messages as json_messages
import smt.corpus.usfm as usfm
from smt.core.errors import InputError
from smt.corpus.formats import PAIR_SUFFIXES
from smt.corpus.languages import Choice, choose, is_language
from smt.corpus.numbers import mostly_numbers
from smt.corpus.parallel import Corpus, with_direction
from smt.corpus.paths import read_files, read_sides
from smt.corpus.several import files_under, read_several
from smt.corpus.streams import Input, read_lines, without_compression

_PACKAGE = Path(__file__).parent.parent
_NOT_LANGUAGES = {"gold", "links", "align", "bak", "orig", "log", "out", "md"}


def bundled_corpus(path: Path) -> Path | None:
    """The bundled corpus that `arcturan` or `corpora/arcturan` names."""
    root = _PACKAGE / "corpora" if (_PACKAGE / "corpora").is_dir() else _PACKAGE.parent / "corpora"
    parts = path.parts[1:] if path.parts[:1] == ("corpora",) else path.parts
    if not parts or path.is_absolute() or ".." in parts:
        return None
    found = root.joinpath(*parts)
    return found if os.path.lexists(found) else None


def sides_in(path: Path, wanted: Choice) -> dict[str, Path]:
    """The source's and the target's, if each language has its USFM books or JSON messages here."""
    if any(file for split in ("train", "test") for file in path.glob(f"{split}.*")):
        return {}
    books = files_under(path, usfm.SUFFIXES)
    if any(book.parent == path for book in books):
        raise InputError(f"{path} holds USFM books. Name it and the folder of their translation.")
    messages = [] if books or files_under(path) else files_under(path, json_messages.SUFFIXES)
    tops = sorted({path / file.relative_to(path).parts[0] for file in books or messages})
    sides = {top.name if books else top.stem: top for top in tops if books or is_language(top.stem)}
    chosen = choose(str(path), [*sides], wanted, _declared_languages(path)) if sides else ()
    return {language: sides[language] for language in chosen}


def open_folder(path: Path, split: str, wanted: Choice, encoding: str | None) -> Corpus:
    declared = _declared_languages(path)
    folder = _Folder(path, wanted, declared, encoding)
    languages = folder.languages("train") or folder.languages(split)
    if len(languages) > 1 or (languages and not folder.table(split)):
        hints = declared if any(declared) else folder.likely_direction(languages)
        chosen = Choice(*choose(str(path), languages, wanted, hints))
        is_usual = False
        with suppress(InputError):
            is_usual = chosen == choose(str(path), languages, Choice(), hints)
        folder = _Folder(path, chosen, chosen, encoding, is_usual)
    if corpus := folder.split(split):
        return corpus
    needed = " and ".join(f"{split}.{name or 'LANGUAGE'}" for name in folder.wanted)
    found = ", ".join(sorted(entry.name for entry in path.iterdir())[:12]) or "nothing"
    catalogues = ", and no PO, MO, TMX or XLIFF file" if split == "train" else ""
    raise InputError(
        f"{path} has neither {needed} nor {split}.tsv{catalogues}. It holds {found}. "
        "Add those files, or name the files to read in place of the folder."
    )


@dataclass(frozen=True)
class _Folder:
    path: Path
    wanted: Choice
    declared: Choice
    encoding: str | None
    is_usual: bool = True
    """Whether `wanted` is what the folder gives without options."""

    def files(self, name: str) -> dict[str, Path]:
        """The files `name.ENDING` by their ending. A plain one hides a compressed one."""
        found = sorted(self.path.glob(f"{name}.*"), reverse=True)
        bare = {without_compression(path): path for path in found if not path.is_dir()}
        return {plain.suffix[1:]: path for plain, path in bare.items() if plain.stem == name}

    def languages(self, name: str) -> list[str]:
        return sorted(
            ending
            for ending in self.files(name)
            if ending[-1:].isalnum()
            and ending not in _NOT_LANGUAGES
            and f".{ending.lower()}" not in PAIR_SUFFIXES
        )

    def text(self, name: str, language: str | None) -> Path | None:
        return self.files(name).get(language or "")

    def table(self, name: str) -> Path | None:
        files = self.files(name).items()
        tables = sorted(path for ending, path in files if f".{ending.lower()}" in PAIR_SUFFIXES)
        if len(tables) > 1:
            raise InputError(f"Both {tables[0]} and {tables[1]} could be meant. Remove one.")
        return tables[0] if tables else None

    def split(self, name: str) -> Corpus | None:
        source, target = (self.text(name, language) for language in self.wanted)
        paths: tuple[Path, ...]
        if source and target:
            paths = source, target
            reading = read_sides(Input(source, self.encoding), Input(target, self.encoding))
            reading = reading._replace(languages=self.wanted, is_usual=True)
        elif table := self.table(name):
            paths = (table,)
            # corpus.toml names the columns in their order, so the options may turn them round.
            if all(self.declared) and set(self.wanted) <= {None, *self.declared}:
                reading = read_files(paths, self.declared, self.encoding)._replace(is_usual=True)
                reading = reading.turned(self.wanted, str(table))
            else:
                reading = read_files(paths, self.wanted, self.encoding)
        elif name == "train" and (paths := self.catalogues()):
            wanted = self.wanted if any(self.wanted) else self.declared
            files = [Input(path, self.encoding) for path in paths]
            reading = read_several(files, wanted, str(self.path))
        else:
            return None
        reading = reading._replace(is_usual=reading.is_usual and self.is_usual)
        label = with_direction(self.path.resolve().name, reading, self.wanted)
        where = str(self.path) if reading.origin else " and ".join(map(str, paths))
        corpus = Corpus(label, where, paths, reading)
        corpus.siblings = self
        return corpus

    def catalogues(self) -> tuple[Path, ...]:
        """Those anywhere in the tree, which stand for `train.*` if there is none."""
        held_out = {*self.files("dev").values(), *self.files("test").values()}
        found = [] if self.languages("train") else files_under(self.path)
        return tuple(path for path in found if path not in held_out)

    def likely_direction(self, languages: list[str]) -> Choice:
        """What the folder shows without a corpus.toml. Only a choice of two can be settled."""
        if len(languages) != 2:
            return Choice()
        if languages in (["source", "target"], ["src", "tgt"], ["src", "trg"]):
            return Choice(*languages)
        if len(monolingual := self.languages("mono")) == 1:
            return Choice(target=monolingual[0])
        if len(untranslated := self.languages("test")) == 1:
            return Choice(source=untranslated[0])
        for source, target in (languages, languages[::-1]):
            if self.path.resolve().name in (f"{source}-{target}", f"{source}_{target}"):
                return Choice(source, target)
            if (path := self.text("train", target)) and self._holds_numbers(path):
                return Choice(source, target)
        return Choice()

    def _holds_numbers(self, path: Path) -> bool:
        return mostly_numbers(islice(read_lines(path, self.encoding), 100))


def _declared_languages(folder: Path) -> Choice:
    path = folder / "corpus.toml"
    if not path.exists():
        return Choice()
    remedy = 'It needs lines such as source = "de" and target = "en".'
    try:
        settings = tomllib.loads("\n".join(read_lines(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. {remedy}") from error
    declared = Choice(settings.get("source"), settings.get("target"))
    if not all(isinstance(name, str | None) for name in declared):
        raise InputError(f"{path} has a language that is not text. {remedy}")
    return declared
