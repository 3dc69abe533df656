"""How a limit on memory is shared out."""

import re
from dataclasses import dataclass
from typing import Self

from smt.core.errors import InputError

DEFAULT_MEMORY = "2G"

_MEGABYTE = 1 << 20
_SIZE = re.compile(r"\s*(\d{1,15}(?:\.\d+)?)\s*([KMGT]?)(?:I?B)?\s*", re.IGNORECASE)
_LEAST_MEMORY = 400 * _MEGABYTE

# Peak costs, as `bench/scale.py` finds them.
_PROGRAM_BYTES = 250 * _MEGABYTE
_THREAD_BYTES = 40 * _MEGABYTE
_WORD_BYTES = 400
_ENTRY_BYTES = 450
_CELL_BYTES = 24
_POSITION_BYTES = 48


@dataclass(frozen=True)
class MemoryBudget:
    """Limits that follow from the memory allowed, and never from the memory that is free."""

    size: int

    @classmethod
    def of(cls, memory: str | int) -> Self:
        """From a number of bytes, or a size such as `500M` or `1.5G`."""
        if not (match := _SIZE.fullmatch(str(memory))):
            raise InputError(f"{memory!r} is not a size of memory. Write it as 500M or 2G.")
        size = int(float(match[1]) * 1024 ** " KMGT".index(match[2].upper() or " "))
        if size < _LEAST_MEMORY:
            raise InputError(f"{memory} is too little memory. Allow 400M or more.")
        return cls(size)

    def _share(self, part: float, cost: int) -> int:
        return max(1, int((self.size - _PROGRAM_BYTES) * part / cost))

    @property
    def threads(self) -> int:
        return self._share(0.3, _THREAD_BYTES)

    @property
    def words(self) -> int:
        """Of each language."""
        return self._share(0.15, _WORD_BYTES)

    @property
    def entries(self) -> int:
        """Word pairs in the model."""
        return self._share(0.4, _ENTRY_BYTES)

    def check_positions(self, entries: int) -> None:
        if entries > self._share(0.3, _POSITION_BYTES):
            raise InputError(
                "IBM 2's table of positions needs more memory than is allowed. "
                "Lower --max-length, raise --memory, or use the default aligner."
            )

    def check_length(self, tokens: int) -> None:
        if tokens**2 > self._share(0.5, _CELL_BYTES):
            raise InputError(
                f"A sentence of {tokens:,} tokens needs more memory than is allowed. "
                "Lower --max-length to skip it, or raise --memory."
            )
