"""Output files that never replace an input, and appear whole or not at all."""

import io
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from smt.core.errors import OutputError
from smt.corpus.streams import COMPRESSED, StrPath

_MAX_LINKS = 40


@contextmanager
def open_output(
    path: StrPath | None, inputs: Iterable[StrPath] = (), binary: bool = False
) -> Iterator[IO[Any]]:
    """Open a file for UTF-8 text with LF, or for bytes. None and `-` are stdout.

    The file is written aside and renamed when the block ends without an error. A name that ends
    in .gz, .bz2, .xz or .zst is compressed.
    """
    if path is None or str(path) == "-":
        sys.stdout.flush()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        yield sys.stdout.buffer if binary else sys.stdout
        sys.stdout.flush()
        return
    path = Path(path)
    try:
        refuse_inputs(path, inputs)
        with ExitStack() as stack:
            file = stack.enter_context(_destination(path))
            if path.suffix in COMPRESSED:
                from xopen import xopen

                packed = xopen(cast(Any, file), "wb", threads=0, format=path.suffix[1:])
                file = stack.enter_context(packed)
            yield (
                file if binary else stack.enter_context(io.TextIOWrapper(file, "utf-8", newline=""))
            )
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from error


def refuse_inputs(path: Path, inputs: Iterable[StrPath]) -> None:
    place = Path(os.path.realpath(path))  # where `absent/../name` will lead, too
    if not place.is_file():
        return
    found = [Path(name).stat() for name in inputs if Path(name).exists()]
    with suppress(OSError, ValueError, AttributeError):  # There may be no real stdin.
        found.append(os.fstat(sys.stdin.fileno()))
    if any(os.path.samestat(place.stat(), other) for other in found):
        raise OutputError(f"{path} is also an input. Choose another name for the output.")


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as `/dev/stdout` or `/dev/fd/3` stands for."""
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name) if path.exists() else None
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


@contextmanager
def _destination(path: Path) -> Iterator[IO[bytes]]:
    if (descriptor := _descriptor(path)) is not None:
        # Opening it again by name would erase a file that the shell has opened for appending.
        with open(descriptor, "wb", closefd=False) as file:
            yield file
        return
    if path.exists() and not stat.S_ISREG(path.stat().st_mode):
        with path.open("wb") as file:  # A pipe or device must not be replaced.
            yield file
        return
    path = path.resolve()
    if path.exists() and not os.access(path, os.W_OK):
        raise OutputError(f"{path} is read-only. Choose another name for the output.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".smt-draft-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
