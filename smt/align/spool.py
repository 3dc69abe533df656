"""Arrays that wait on disk between passes."""

import io
import tempfile
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smt.errors import OutputError

_KEPT_IN_MEMORY = 8 << 20


class Spool:
    """Records of flat arrays, in a temporary file that has no name and so outlives no crash."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115
        self._layouts: list[list[tuple[int, np.dtype[Any]]]] = []
        weakref.finalize(self, self._file.close)

    def append(self, *arrays: NDArray[Any]) -> None:
        try:
            self._file.seek(0, io.SEEK_END)
            for array in arrays:
                self._file.write(np.ascontiguousarray(array).data)
            self._file.flush()
        except OSError as error:
            raise OutputError(
                f"Cannot keep the corpus's word ids in {tempfile.gettempdir()}: {error.strerror}. "
                "Set TMPDIR to a folder with room for twice the text."
            ) from error
        self._layouts.append([(len(array), array.dtype) for array in arrays])

    def __iter__(self) -> Iterator[list[NDArray[Any]]]:
        position = 0
        for layout in self._layouts:
            arrays = [np.empty(size, dtype) for size, dtype in layout]
            self._file.seek(position)
            position += sum(self._file.readinto(array.data) for array in arrays)
            yield arrays
