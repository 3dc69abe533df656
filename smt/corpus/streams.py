"""Files and pipes, compressed or not, as lines of checked UTF-8. Only a line feed ends a line."""

import codecs
import io
import os
import select
import sys
import tempfile
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from smt.core.errors import InputError
from smt.core.report import log

StrPath = str | os.PathLike[str]

MAX_LINE_BYTES = 4 << 20
MAX_WHOLE_BYTES = 256 << 20
READ_BYTES = 1 << 19
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_PIPE_BYTES_IN_MEMORY = 16 << 20
_BULK_BYTES, _REFILL_SECONDS = 4096, 0.005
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
        encoding = encoding or self.encoding
        try:
            yield from _whole_lines(self.raw_chunks(), self.name, encoding, numbered=False)
        except InputError:
            # Counting lines takes a tenth of the time, so it waits for a fault that needs a place.
            deque(_whole_lines(self.raw_chunks(), self.name, encoding), maxlen=0)
            raise

    def utf8_bytes(self) -> Iterator[bytes]:
        """For the formats that have no limit on the length of a line."""
        return (piece for _, piece in as_utf8(self.raw_chunks(), self.name, self.encoding))

    def whole(self, chunks: Iterator[bytes]) -> bytes:
        """For the formats that cannot be streamed."""
        data = bytearray()
        for chunk in chunks:
            data += chunk
            if len(data) > MAX_WHOLE_BYTES:
                raise InputError(
                    f"{self.name} is larger than the limit of {MAX_WHOLE_BYTES >> 20} MB for its "
                    "format. Save it as TSV, JSON Lines or TMX, which have no limit."
                )
        return bytes(data)

    def text(self) -> str:
        return self.whole(self.utf8_bytes()).decode("utf-8-sig")

    def lines(self) -> Iterator[str]:
        for chunk in self.chunks():
            yield from lines_of(chunk)

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")

    def cr_error(self) -> InputError:
        return self.error(1, "the lines end in CR alone. Save the file with Unix or Windows lines.")


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, or of stdin for `-`. A pipe's lines are given as they arrive."""
    for run in read_runs(path, encoding):
        yield from run


def read_runs(path: StrPath, encoding: str | None = None) -> Iterator[list[str]]:
    """The lines that have arrived so far, again and again: half a megabyte of them, or just one."""
    name = _name_of(Path(path))
    with _reading(name), ExitStack() as stack:
        raw = _open_once(Path(path), stack)
        file = stack.enter_context(_decompressed(raw))
        if file is raw:
            pieces = _arrivals(cast(io.BufferedIOBase, file))
        else:
            pieces = iter(partial(_guarded(file.read, name), READ_BYTES), b"")
        yield from map(lines_of, _whole_lines(_noting_cr(pieces, name), name, encoding))


def _noting_cr(pieces: Iterator[bytes], name: str) -> Iterator[bytes]:
    """A CR is a character like any other, but a text with no LF at all was meant otherwise."""
    has_lf = has_cr = False
    for piece in pieces:
        has_lf = has_lf or b"\n" in piece
        has_cr = has_cr or b"\r" in piece[:-1]
        yield piece
    if has_cr and not has_lf:
        log.warning(
            "%s is read as one line, because its lines end in CR alone. "
            "Save it with Unix or Windows lines.",
            name,
        )


def _arrivals(file: io.BufferedIOBase) -> Iterator[bytes]:
    """A pipe holds little at a time, so its pieces are joined while they keep coming."""
    gathered = b""
    while piece := file.read1(READ_BYTES):
        gathered += piece
        if len(gathered) >= READ_BYTES or len(piece) < _BULK_BYTES or not _has_more(file):
            yield gathered
            gathered = b""
    if gathered:
        yield gathered


def _has_more(file: io.BufferedIOBase) -> bool:
    try:
        return bool(select.select([file], [], [], _REFILL_SECONDS)[0])
    except (OSError, ValueError):  # Windows can ask this only of a socket.
        return False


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

    # xopen does not know that zstd may begin with a skippable frame, as pzstd's files do.
    is_zstd = isinstance(file, io.BufferedReader) and file.peek(4).startswith(b"P*M\x18")
    opened = xopen(cast(Any, file), "rb", threads=0, format="zst" if is_zstd else None)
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


def _whole_lines(
    pieces: Iterator[bytes], name: str, encoding: str | None, numbered: bool = True
) -> Iterator[bytes]:
    rest, is_first = b"", True

    def finished(chunk: bytes) -> bytes:
        if is_first:
            _refuse_nuls(chunk, name)
            chunk = chunk.removeprefix(codecs.BOM_UTF8)
        return chunk.replace(b"\r\n", b"\n") if b"\r" in chunk else chunk

    for line, piece in as_utf8(pieces, name, encoding, numbered):
        end = piece.rfind(b"\n") + 1
        if len(rest) + (piece.find(b"\n") if end else len(piece)) > MAX_LINE_BYTES:
            raise InputError(
                f"{name}, line {line}: the line is longer than the limit of "
                f"{MAX_LINE_BYTES >> 20} MB. Put each sentence or paragraph on its own line."
            )
        if end:
            yield finished(b"".join((rest, memoryview(piece)[:end])))
            rest, is_first = b"", False
        rest += piece[end:]
    if rest and not (is_first and rest == codecs.BOM_UTF8):
        yield finished(rest + b"\n")


def as_utf8(
    pieces: Iterator[bytes], name: str, encoding: str | None, numbered: bool = True
) -> Iterator[tuple[int, bytes]]:
    """Each piece as checked UTF-8, with the line that it starts on if they are `numbered`."""
    codec = encoding or "utf-8"
    try:
        "a".encode(codec)  # Unlike codecs.lookup, this refuses codecs such as zip.
    except (LookupError, ValueError) as error:
        raise InputError(f"{name}: there is no encoding {codec}. {_ENCODING_REMEDY}") from error
    decoder = codecs.getincrementaldecoder(codec)()
    is_utf8 = codecs.lookup(codec).name == "utf-8"
    line = 1
    try:
        for piece in chain(pieces, [b""]):
            text = decoder.decode(piece, final=not piece)
            piece = piece if is_utf8 else text.encode()
            yield line, piece
            if numbered:
                line += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(codec, "replace").count("\n")
        problem = f"the text is not {encoding or 'UTF-8'}. {_ENCODING_REMEDY}"
        raise InputError(f"{name}, line {line}: {problem}") from error


def _refuse_nuls(first_chunk: bytes, name: str) -> None:
    """UTF-16 without a byte-order mark can pass for UTF-8 with a NUL beside each letter."""
    start = first_chunk[:64]
    if start.count(0) >= 2 + len(start) // 3:
        raise InputError(f"{name}, line 1: the text is full of NUL bytes. {_ENCODING_REMEDY}")
