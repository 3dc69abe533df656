"""Sentence pairs as they were typed, in two arrays, so that a saved corpus opens at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from smt.core.arrays import I64, U8, starts_of
from smt.core.store import Contents, Stored

_LINE_FEED = ord("\n")

Pair = tuple[str, str]


@dataclass(frozen=True, eq=False)
class PackedPairs:
    text: U8
    """UTF-8: each source and then its target, with a line feed after each. They may hold more."""
    starts: I64

    @classmethod
    def of(cls, pairs: Iterable[Pair]) -> Self:
        lines = [f"{line}\n".encode("utf-8", "surrogatepass") for pair in pairs for line in pair]
        return cls(np.frombuffer(b"".join(lines), np.uint8), starts_of([*map(len, lines)]))

    def __len__(self) -> int:
        return len(self.starts) // 2

    def __getitem__(self, n: int) -> Pair:
        first, second, stop = self.starts[2 * n : 2 * n + 3].tolist()
        return self._line(first, second), self._line(second, stop)

    def __iter__(self) -> Iterator[Pair]:
        return map(self.__getitem__, range(len(self)))

    def _line(self, start: int, stop: int) -> str:
        return str(self.text.data[start : stop - 1], "utf-8", "surrogatepass")

    def contents(self) -> Contents:
        return {"text": self.text, "starts": self.starts}

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        text = stored.array("text", np.uint8)
        starts = stored.starts("starts", len(text))
        is_whole = len(starts) % 2 and (text[starts[1:] - 1] == _LINE_FEED).all()
        stored.require(is_whole, "a pair is cut short")
        return cls(text, starts)
