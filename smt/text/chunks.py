"""Lines of bytes to their space-separated chunks, numbered without a Python object for each.

Chunks are told apart by a 63-bit hash, so only the distinct ones are ever decoded.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import I64, U8, Sentences
from smt.core.hashing import intern, new_table
from smt.core.jit import kernel

_TAB, _LINE_FEED, _SPACE = b"\t\n "
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_FIRST_ROOM = 1 << 15


class Chunks(NamedTuple):
    spellings: U8
    """The distinct chunks in order of first use, each followed by LF."""
    lines: Sentences
    """Each line as numbers of those."""

    def distinct(self) -> list[str]:
        return str(self.spellings.data, "utf-8", "surrogatepass").split("\n")[:-1]


def scan(block: bytes) -> Chunks:
    """Cut UTF-8 text, with LF after every line, at spaces and tabs."""
    text = np.frombuffer(block, np.uint8)
    spellings = np.empty(len(text), np.uint8)
    starts = np.zeros(np.count_nonzero(text == _LINE_FEED) + 1, np.int64)
    lines = Sentences(np.empty(len(text) // 2, np.int32), starts)
    room = min(len(lines.ids) + 1, _FIRST_ROOM)
    while (size := _scan(text, new_table(room), room, spellings, lines)) < 0:
        room *= 4
    return Chunks(spellings[:size], Sentences(lines.ids[: starts[-1]], starts))


@kernel
def _scan(text: U8, table: I64, room: int, spellings: U8, lines: Sentences) -> int:
    """Give the size of the spellings, or -1 if there is not room for the distinct chunks."""
    distinct = size = chunks = line = start = 0
    digest = _MULTIPLIER
    for at in range(len(text)):
        byte = text[at]
        if byte > _SPACE or (byte != _SPACE and byte != _LINE_FEED and byte != _TAB):
            digest = (digest ^ np.uint64(byte)) * _MULTIPLIER
            continue
        if at > start:
            number = lines.ids[chunks] = intern(table, np.int64(digest >> np.uint64(1)), distinct)  # type: ignore[arg-type]
            chunks += 1
            if number == distinct:
                distinct += 1
                if distinct > room:
                    return -1
                for letter in range(start, at):
                    spellings[size + letter - start] = text[letter]
                size += at - start + 1
                spellings[size - 1] = _LINE_FEED
        start, digest = at + 1, _MULTIPLIER
        if byte == _LINE_FEED:
            line += 1
            lines.starts[line] = chunks
    return size
