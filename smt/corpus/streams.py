"""Files and pipes, compressed or not, as lines of checked UTF-8. Only a line feed ends a line."""

import codecs
import io
import os
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from smt.errors import InputError

StrPath = str | os.PathLike[str]

MAX_LINE_BYTES = 4 << 20
READ_BYTES = 1 << 18
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_PIPE_BYTES_IN_MEMORY = 16 << 20
_ENCODING_REMEDY = (
    "Name its encoding with --encoding: Windows programs save utf-16 (“Unicode text”) "
    "or a code page such as cp1252."
)


class Input:
    """A file or pipe that can be read from its start any number of times. `-` is stdin."""

    def __init__(self, path: StrPath, encoding: str | None = None) -> None:
        self.path = Path(path)
        self.encoding = encoding
        self.name = _name_of(self.path)
        self.bare_name = without_compression(self.path)
        self.suffix = self.bare_name.suffix.lower()
        self._recording: _Recording | None = None
        with _reading(self.name):
            if _is_stdin(self.path) or not self.path.is_file():
                self._recording = _Recording(self.path)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, decompressed."""
        with _reading(self.name), ExitStack() as stack:
            raw = _Replay(self._recording) if self._recording else io.FileIO(self.path)
            file = stack.enter_context(io.BufferedReader(raw))
            yield stack.enter_context(_decompressed(file))

    def start(self, size: int) -> bytes:
        with self.open() as file:
            return _guarded(file.read, self.name)(size)

    def raw_chunks(self) -> Iterator[bytes]:
        with self.open() as file:
            read = _guarded(file.read, self.name)
            while data := read(READ_BYTES):
                yield data

    def chunks(self, encoding: str | None = None) -> Iterator[bytes]:
        """Runs of whole lines in UTF-8, each line ending in LF."""
        return _whole_lines(self.raw_chunks(), self.name, encoding or self.encoding)

    def lines(self) -> Iterator[str]:
        for chunk in self.chunks():
            yield from lines_of(chunk)

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, or of stdin for `-`. A pipe's lines are given as they arrive."""
    name = _name_of(Path(path))
    with _reading(name), ExitStack() as stack:
        file = stack.enter_context(_decompressed(_open_once(Path(path), stack)))
        read = _guarded(cast(io.BufferedIOBase, file).read1, name)
        for chunk in _whole_lines(iter(lambda: read(READ_BYTES), b""), name, encoding):
            yield from lines_of(chunk)


def lines_of(chunk: bytes) -> list[str]:
    return chunk.decode().split("\n")[:-1]


def without_compression(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED else path


def _is_stdin(path: Path) -> bool:
    return str(path) == "-"


def _name_of(path: Path) -> str:
    return "stdin" if _is_stdin(path) else str(path)


def _open_once(path: Path, stack: ExitStack) -> IO[bytes]:
    return sys.stdin.buffer if _is_stdin(path) else stack.enter_context(path.open("rb"))


@contextmanager
def _decompressed(file: IO[bytes]) -> Iterator[IO[bytes]]:
    from xopen import xopen

    opened = xopen(cast(Any, file), "rb", threads=0)
    try:
        yield opened
    finally:
        if opened is not file:
            opened.close()


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"There is no file or folder {name}. Check the path.") from error
    except IsADirectoryError as error:
        raise InputError(f"{name} is a folder. Name a file in it.") from error
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror or error}.") from error


def _guarded(read: Callable[[int], bytes], name: str) -> Callable[[int], bytes]:
    def guarded_read(size: int) -> bytes:
        try:
            return read(size)
        except Exception as error:  # Each decompressor has exceptions of its own.
            raise InputError(
                f"Cannot read {name}: it is damaged or cut short ({error}). Get a whole copy."
            ) from error

    return guarded_read


class _Recording:
    """A pipe can be read only once, so what has come through it is kept."""

    def __init__(self, path: Path) -> None:
        stack = ExitStack()
        weakref.finalize(self, stack.close)
        self.pipe = _open_once(path, stack)
        self.kept = stack.enter_context(tempfile.SpooledTemporaryFile(_PIPE_BYTES_IN_MEMORY))  # noqa: SIM115
        self.ended = False

    def read(self, position: int, size: int) -> bytes:
        while not self.ended and self.kept.seek(0, os.SEEK_END) < position + size:
            self.ended = self.kept.write(self.pipe.read(READ_BYTES)) < READ_BYTES
        self.kept.seek(position)
        return self.kept.read(size)


class _Replay(io.RawIOBase):
    def __init__(self, recording: _Recording) -> None:
        self.recording = recording
        self.position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.recording.read(self.position, len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


def _whole_lines(pieces: Iterator[bytes], name: str, encoding: str | None) -> Iterator[bytes]:
    import numpy as np

    line, rest = 1, b""
    try:
        for piece in _as_utf8(pieces, encoding or "utf-8"):
            end = piece.rfind(b"\n") + 1
            if len(rest) + (piece.find(b"\n") if end else len(piece)) > MAX_LINE_BYTES:
                raise InputError(
                    f"{name}, line {line}: the line is longer than the limit of "
                    f"{MAX_LINE_BYTES >> 20} MB. Put each sentence or paragraph on its own line."
                )
            if not end:
                rest += piece
                continue
            chunk, rest = b"".join((rest, memoryview(piece)[:end])), piece[end:]
            yield _tidy(chunk, name) if line == 1 else _without_cr(chunk)
            line += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
        problem = f"the text is not {encoding or 'UTF-8'}. {_ENCODING_REMEDY}"
        raise InputError(f"{name}, line {line}: {problem}") from error
    if rest and (line > 1 or rest != codecs.BOM_UTF8):
        yield _tidy(rest + b"\n", name) if line == 1 else _without_cr(rest + b"\n")


def _as_utf8(pieces: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    try:
        "".encode(encoding)  # Unlike codecs.lookup, this refuses codecs such as zip.
    except (LookupError, ValueError) as error:
        raise InputError(f"There is no encoding {encoding}. {_ENCODING_REMEDY}") from error
    decoder = codecs.getincrementaldecoder(encoding)()
    is_utf8 = codecs.lookup(encoding).name == "utf-8"
    for piece in pieces:
        text = decoder.decode(piece)
        yield piece if is_utf8 else text.encode()
    yield decoder.decode(b"", final=True).encode()


def _tidy(first_chunk: bytes, name: str) -> bytes:
    # UTF-16 without a byte-order mark can pass for UTF-8 with a NUL beside each letter.
    start = first_chunk[:64]
    if start.count(0) > 2 + len(start) // 3:
        raise InputError(f"{name}, line 1: the text is full of NUL bytes. {_ENCODING_REMEDY}")
    return _without_cr(first_chunk.removeprefix(codecs.BOM_UTF8))


def _without_cr(chunk: bytes) -> bytes:
    return chunk.replace(b"\r\n", b"\n") if b"\r" in chunk else chunk
