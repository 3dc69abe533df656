"""Arrays that wait on disk between passes."""

import io
import tempfile
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smt.core.errors import OutputError

_KEPT_IN_MEMORY = 8 << 20


class Spool:
    """Records of integer arrays, in a temporary file that has no name and outlives no crash."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115
        self._layouts: list[list[tuple[int, np.dtype[Any], np.dtype[Any]]]] = []
        weakref.finalize(self, self._file.close)

    def append(self, *arrays: NDArray[Any]) -> None:
        narrow = list(map(_narrowed, arrays))
        try:
            self._file.seek(0, io.SEEK_END)
            for array in narrow:
                self._file.write(array.data)
            self._file.flush()
        except OSError as error:
            raise OutputError(
                f"Cannot keep the corpus's word ids in {tempfile.gettempdir()}: {error.strerror}. "
                "Set TMPDIR to a folder with room for twice the text."
            ) from error
        pairs = zip(narrow, arrays, strict=True)
        self._layouts.append([(len(kept), kept.dtype, given.dtype) for kept, given in pairs])

    def __iter__(self) -> Iterator[list[NDArray[Any]]]:
        position = 0
        for layout in self._layouts:
            arrays = [np.empty(size, dtype) for size, dtype, _ in layout]
            self._file.seek(position)
            position += sum(self._file.readinto(array.data) for array in arrays)
            yield [
                kept.astype(row[2], copy=False) for kept, row in zip(arrays, layout, strict=True)
            ]


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    """Most blocks have so few distinct words that two bytes hold an id."""
    fits = array.itemsize > 2 and array.min(initial=0) >= 0 and array.max(initial=0) < 1 << 16
    return np.ascontiguousarray(array, np.uint16 if fits else None)
