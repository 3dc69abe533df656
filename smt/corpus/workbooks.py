"""Excel workbooks (xlsx). The first visible sheet that has two columns is the table."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

from smt.core.errors import InputError, SmtError, needs_extra
from smt.core.report import log
from smt.corpus.blocks import Reading
from smt.corpus.columns import SAMPLE_ROWS, NumberedRows, read_rows
from smt.corpus.languages import Choice
from smt.corpus.streams import Input

MAX_UNPACKED_BYTES = 1 << 30
MAX_ROWS = 1 << 20  # Excel's own limit.


def read_workbook(file: Input, wanted: Choice) -> Reading:
    with needs_extra("xlsx", "Reading an Excel workbook"):
        import openpyxl
    data = io.BytesIO(file.whole(file.raw_chunks()))
    with _parsing(file), warnings.catch_warnings(action="ignore"):
        _check_archive(zipfile.ZipFile(data), file)
        book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        sheets = [sheet for sheet in visible if _has_pairs(sheet, file)]
    if not sheets:
        raise InputError(f"{file.name} has no pairs. Put them in two columns of a visible sheet.")
    if len(sheets) > 1:
        others = ", ".join(repr(sheet.title) for sheet in sheets[1:])
        log.warning("%s: reading the sheet %r, and not %s.", file.name, sheets[0].title, others)
    width = max(len(row) for _, row in islice(_rows(sheets[0], file, 0), SAMPLE_ROWS))
    return read_rows(partial(_rows, sheets[0], file, width), file.name, wanted, "cell border")


def _check_archive(archive: zipfile.ZipFile, file: Input) -> None:
    if not any(name.startswith("xl/") for name in archive.namelist()):
        raise InputError(
            f"{file.name} is a zip archive or office document, but not an Excel workbook. "
            "Unpack it, or save it as .xlsx or .csv."
        )
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{file.name} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB. "
            "Save it as CSV, which has no limit."
        )


@contextmanager
def _parsing(file: Input) -> Iterator[None]:
    try:
        yield
    except SmtError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML libraries raise.
        raise InputError(
            f"{file.name} is not a whole workbook ({error}). Save it again."
        ) from error


def _rows(sheet: Any, file: Input, width: int) -> NumberedRows:
    """The rows down to the last with any text, each with at least `width` cells."""
    done = 0
    with _parsing(file):
        sheet.reset_dimensions()  # Some programs declare a wrong size.
        for n, values in enumerate(islice(sheet.iter_rows(values_only=True), MAX_ROWS), 1):
            if any(row := [_cell(value) for value in values]):
                yield from ((empty, [""] * width) for empty in range(done + 1, n))
                yield n, row + [""] * (width - len(row))
                done = n


def _has_pairs(sheet: Any, file: Input) -> bool:
    return any(sum(map(bool, row)) > 1 for _, row in islice(_rows(sheet, file, 0), SAMPLE_ROWS))


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).replace("_x000D_", "\r")
