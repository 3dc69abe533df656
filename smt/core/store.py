"""Models on disk: a JSON manifest and `.npy` arrays, which are mapped and never unpickled.

    MODEL/model.json           format version, kind, settings and each array's checksum
    MODEL/arrays-DIGEST/*.npy

A new model's arrays go beside the old ones, and one rename of the manifest switches over. Writers
take turns under a lock. Readers need none, so they may be in a place that they cannot write to.
"""

import filecmp
import hashlib
import json
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from smt.core.arrays import I64, U8, Sentences
from smt.core.errors import ModelError, OutputError
from smt.core.migrations import migrated

FORMAT_VERSION = 2
KINDS = ("translator", "aligner", "numerals")
MANIFEST = "model.json"
LEARNED = "learned.jsonl"
"""A translator's file of learned pairs, which no save removes."""
MODELS_FOLDER = Path("models")
_ARRAY_FOLDER = re.compile(r"arrays-[0-9a-f]{16}")
_ARRAY_NAME = re.compile(r"\w+(\.\w+)*")
_DRAFT_PREFIX = ".smt-draft-"
_LOCK = ".smt-lock"
_DAMAGE = (
    *(OSError, EOFError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError),
    *(SyntaxError, TokenError),  # numpy reads an array's header as a Python literal
)

Contents = dict[str, Any]
"""What a model saves: arrays, JSON values, and the `Contents` of its parts, by name."""

Scalar = TypeVar("Scalar", bound=np.generic)
Value = TypeVar("Value")


def pack_strings(strings: Sequence[str]) -> U8:
    """Strings without line feeds as one array, for lists too long to keep in the manifest."""
    text = "".join(f"{string}\n" for string in strings)
    return np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)


@dataclass(frozen=True)
class Stored:
    """A loaded part of a model. Kernels check no bounds, so everything is checked as it is read."""

    contents: Contents

    def __contains__(self, name: str) -> bool:
        return self.contents.get(name) is not None

    def require(self, condition: object, what: str) -> None:
        if not condition:
            raise ValueError(what)

    def value(self, name: str, kind: type[Value]) -> Value:
        value = self.contents.get(name)
        if not isinstance(value, kind):
            raise ValueError(f"{name} is missing or of the wrong type")
        return value

    def part(self, name: str) -> "Stored":
        return Stored(self.value(name, dict))

    def array(
        self,
        name: str,
        dtype: type[Scalar],
        shape: tuple[int | None, ...] = (None,),
        within: range | None = None,
    ) -> NDArray[Scalar]:
        """An array of that type and shape (None is any length), finite and `within` the range."""
        array = self.value(name, np.ndarray)
        fits = array.ndim == len(shape) and all(
            wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
        )
        self.require(fits and array.dtype == dtype, f"{name} has the wrong type or shape")
        self.require(array.flags.c_contiguous, f"{name} is not in row order")
        if array.dtype.kind == "f":
            self.require(np.isfinite(array).all(), f"{name} is not finite")
        if within is not None and array.size:
            inside = within.start <= array.min() and array.max() < within.stop
            self.require(inside, f"{name} is out of range")
        return array

    def records(self, name: str, dtype: np.dtype[Any], **within: range) -> Any:
        """An array of records of that type, with each named field within its range."""
        records = self.array(name, cast(Any, dtype))
        for field, bounds in within.items():
            values = records[field]
            inside = not len(values) or bounds.start <= values.min() <= values.max() < bounds.stop
            self.require(inside, f"{field} of {name} is out of range")
        return records

    def starts(self, name: str, total: int, rows: int | None = None) -> I64:
        """The row starts of a ragged array of `total` items."""
        starts = self.array(name, np.int64, (None if rows is None else rows + 1,))
        spans_all = len(starts) > 0 and starts[0] == 0 and starts[-1] == total
        self.require(spans_all and (starts[1:] >= starts[:-1]).all(), f"{name} is out of order")
        return starts

    def sentences(self, name: str, words: int) -> Sentences:
        ids = self.part(name).array("ids", np.int32, within=range(words))
        return Sentences(ids, self.part(name).starts("starts", len(ids)))

    def strings(self, name: str) -> list[str]:
        return (
            self.array(name, np.uint8).tobytes().decode("utf-8", "surrogatepass").split("\n")[:-1]
        )


def check_destination(path: str | os.PathLike[str]) -> None:
    """Refuse a place that holds anything but an earlier model. Call it before long work."""
    if str(path) == "-":
        raise OutputError("A model is a folder, and cannot go to stdout. Give it a name.")
    place = Path(os.path.realpath(path))
    if place.exists() and not (place.is_dir() and _is_replaceable(place)):
        raise OutputError(f"{path} exists and is not a model. Choose another name for the model.")
    nearest = next(folder for folder in (place, *place.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise OutputError(
            f"Cannot save the model to {path}: {nearest} is not a folder that you can write to. "
            "Choose another place."
        )


def _is_replaceable(folder: Path) -> bool:
    """A model, a damaged one, or no more than what an interrupted save leaves."""
    names = {entry.name for entry in folder.iterdir()}
    has_arrays = any(map(_ARRAY_FOLDER.fullmatch, names))
    return bool(kind_of(folder)) or has_arrays or all(map(_is_ours, names - {_LOCK, LEARNED}))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, and wait to be its only writer. The system frees a killed writer's lock."""
    from filelock import FileLock

    lock = FileLock(folder / _LOCK)
    try:
        while not lock.is_locked:
            folder.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):  # a first save that fails takes its folder away
                lock.acquire()
        yield
    finally:
        if lock.is_locked:
            with suppress(OSError):  # Safe while it is held: a waiter will not lock a deleted file.
                (folder / _LOCK).unlink()
            lock.release()


@contextmanager
def writing_to(path: str | os.PathLike[str]) -> Iterator[None]:
    """Hold the model's lock, and explain whatever the system refuses."""
    try:
        with locked(Path(os.path.realpath(path))):
            yield
    except OSError as error:
        raise OutputError(f"Cannot save the model to {path}: {error.strerror or error}.") from error


def replace_file(path: Path, content: bytes) -> None:
    """Write one file of a locked model. It is whole at all times, and on disk once this returns."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # Windows cannot open a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def save(path: str | os.PathLike[str], kind: str, contents: Contents) -> None:
    """Write a model. Whatever interrupts this, an earlier model at `path` stays whole."""
    check_destination(path)
    place = Path(os.path.realpath(path))
    is_new = not place.exists()
    try:
        with writing_to(path):
            try:
                with tempfile.TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=place) as draft:
                    _switch_to(Path(draft), _write_draft(Path(draft), kind, contents))
            finally:
                with suppress(*_DAMAGE):
                    _remove_unused(place)
    finally:
        if is_new:
            with suppress(OSError):
                place.rmdir()  # only if nothing was saved


def _switch_to(draft: Path, folder: str) -> None:
    arrays = draft.with_name(folder)
    arrays.mkdir(exist_ok=True)
    for file in list(draft.glob("*.npy")):
        # The same arrays may be here and mapped, and Windows lets nothing replace a mapped file.
        old = arrays / file.name
        if not (old.exists() and filecmp.cmp(file, old, shallow=False)):
            file.replace(old)
    (draft / MANIFEST).replace(draft.with_name(MANIFEST))


def _remove_unused(place: Path) -> None:
    """Remove old arrays and drafts, and nothing that a user has put among them."""
    manifest = place / MANIFEST
    in_use = json.loads(manifest.read_bytes())["folder"] if manifest.exists() else None
    for entry in place.iterdir():
        if _is_ours(entry.name) and entry.name != in_use and not entry.is_symlink():
            with suppress(OSError):  # On Windows, arrays that are mapped stay until a later save.
                for file in [*entry.glob("*.npy"), entry / MANIFEST]:
                    file.unlink(missing_ok=True)
                entry.rmdir()


@contextmanager
def load(path: str | os.PathLike[str], kinds: Collection[str]) -> Iterator[tuple[str, Stored]]:
    """Give a model's kind and contents. A check that fails in the block becomes a ModelError."""
    path = Path(path)
    if not (path / MANIFEST).is_file():
        raise ModelError(f"There is no model at {path}. Check the path, or run `smt train`.")
    with checking(path):
        while True:
            edition = _edition(path)
            try:
                found = _read(path, kinds)
                break
            except FileNotFoundError:
                if _edition(path) == edition:  # or else a save has just removed the old arrays
                    raise
        yield found


def _edition(path: Path) -> tuple[int, int]:
    """What changes with each save, even of the same bytes."""
    status = (path / MANIFEST).stat()
    return status.st_ino, status.st_mtime_ns


def _read(path: Path, kinds: Collection[str]) -> tuple[str, Stored]:
    manifest = Stored(dict(json.loads((path / MANIFEST).read_bytes())))
    if (version := manifest.value("format", int)) > FORMAT_VERSION:
        raise ModelError(f"{path} has the newer model format {version}. Upgrade smt.")
    if (kind := manifest.value("kind", str)) not in kinds:
        wanted = " or ".join(kinds)
        raise ModelError(f"{path} is a model of the kind {kind}; this needs one of {wanted}.")
    return kind, Stored(migrated(kind, version, _read_contents(path, manifest)))


@contextmanager
def checking(path: Path) -> Iterator[None]:
    """Turn whatever a damaged model raises while it is read into a ModelError."""
    try:
        yield
    except _DAMAGE as error:
        raise ModelError(
            f"The model at {path} is damaged ({error}). Restore it from a copy, or train it again."
        ) from error


def newest_model(kinds: Collection[str]) -> Path:
    """The most recently saved model of one of these kinds in `models/`."""
    found = [path for path in sorted(MODELS_FOLDER.glob("*")) if kind_of(path) in kinds]
    if not found:
        raise ModelError(
            f"There is no suitable model in {MODELS_FOLDER}/. Run `smt train`, or name one with -m."
        )
    return max(found, key=lambda path: (path / MANIFEST).stat().st_mtime_ns)


def _is_ours(name: str) -> bool:
    return bool(_ARRAY_FOLDER.fullmatch(name)) or name.startswith(_DRAFT_PREFIX)


def kind_of(path: Path) -> str | None:
    """The kind of model at `path`, or None if it is not one of ours."""
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        return str(manifest["kind"]) if _ARRAY_FOLDER.fullmatch(manifest["folder"]) else None
    except (OSError, ValueError, TypeError, LookupError, RecursionError):
        return None


def _separate(contents: Contents, prefix: str, arrays: dict[str, NDArray[Any]]) -> Contents:
    """Move the arrays to `arrays`, under dotted names, and give what is left."""
    settings = {}
    for name, value in contents.items():
        if isinstance(value, np.ndarray):
            arrays[prefix + name] = np.ascontiguousarray(value)
        elif isinstance(value, Mapping):
            settings[name] = _separate(dict(value), f"{prefix}{name}.", arrays)
        else:
            settings[name] = value
    return settings


def _write_draft(draft: Path, kind: str, contents: Contents) -> str:
    """Write the arrays and the manifest, and give the name of the arrays' folder."""
    arrays: dict[str, NDArray[Any]] = {}
    settings = _separate(contents, "", arrays)
    checksums = {name: zlib.crc32(array.data) for name, array in arrays.items()}
    layouts = [(array.dtype.str, array.shape) for array in arrays.values()]
    folder = "arrays-" + hashlib.sha256(json.dumps([checksums, layouts]).encode()).hexdigest()[:16]
    manifest = {"format": FORMAT_VERSION, "kind": kind, "settings": settings}
    manifest |= {"folder": folder, "checksums": checksums}
    for name, array in arrays.items():
        with (draft / f"{name}.npy").open("wb") as file:
            np.save(file, array, allow_pickle=False)
            file.flush()
            os.fsync(file)
    with (draft / MANIFEST).open("wb") as file:
        text = json.dumps(manifest, indent=1, ensure_ascii=False)
        file.write(text.encode(errors="backslashreplace"))  # JSON's own escape for a surrogate
        file.flush()
        os.fsync(file)
    return folder


def _read_contents(path: Path, manifest: Stored) -> Contents:
    contents = manifest.part("settings").contents
    folder = manifest.value("folder", str)
    manifest.require(_ARRAY_FOLDER.fullmatch(folder), "the arrays' folder is misnamed")
    for name, checksum in manifest.part("checksums").contents.items():
        manifest.require(_ARRAY_NAME.fullmatch(name), "an array is misnamed")
        # Copy-on-write, because numba would compile every kernel again for a read-only array.
        array = np.asarray(np.lib.format.open_memmap(path / folder / f"{name}.npy", mode="c"))
        manifest.require(zlib.crc32(array.data) == checksum, f"{name}.npy has changed")
        *parents, leaf = name.split(".")
        part = contents
        for parent in parents:
            part = part[parent]
        part[leaf] = array
    return contents
