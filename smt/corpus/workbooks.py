"""Excel workbooks (xlsx). The first visible sheet that has two columns is the table."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice
from typing import Any

from smt.core.errors import InputError, SmtError, needs_extra
from smt.core.report import log
from smt.corpus.blocks import Reading
from smt.corpus.columns import SAMPLE_ROWS, NumberedRows, read_rows
from smt.corpus.languages import Choice
from smt.corpus.placeholders import DATE, NO_VALUE
from smt.corpus.records import cell_text
from smt.corpus.streams import Input

MAX_UNPACKED_BYTES = 1 << 30
MAX_ROWS = 1 << 20  # Excel's own limit.
_CONTROL = re.compile("_x00([01][0-9A-F]|5F)_", re.IGNORECASE)
_CONTROLS = {"09": "\t", "0D": "\r", "5F": "_"}
Values = Iterator[tuple[Any, ...]]


def read_workbook(file: Input, wanted: Choice) -> Reading:
    with needs_extra("xlsx", "Reading an Excel workbook"):
        import openpyxl
    data = io.BytesIO(file.whole(file.raw_chunks()))

    @cache
    def book(*, saved_values: bool) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return openpyxl.load_workbook(
                data, read_only=True, data_only=saved_values, keep_links=False
            )

    def values(title: str, saved_values: bool) -> Values:
        sheet = book(saved_values=saved_values)[title]
        sheet.reset_dimensions()  # Some programs declare a wrong size.
        yield from islice(sheet.iter_rows(values_only=True), MAX_ROWS)

    def rows(title: str, width: int = 0) -> NumberedRows:
        with _parsing(file):
            yield from _rows(_computed(values(title, False), values(title, True)), width)

    with _parsing(file), warnings.catch_warnings(action="ignore"):
        _check_archive(zipfile.ZipFile(data), file)
        sheets = book(saved_values=False).worksheets
        visible = [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]
        titles = [title for title in visible if _has_pairs(rows(title))]
    if not titles:
        raise InputError(f"{file.name} has no pairs. Put them in two columns of a visible sheet.")
    if len(titles) > 1:
        others = ", ".join(map(repr, titles[1:]))
        log.warning("%s: reading the sheet %r, and not %s.", file.name, titles[0], others)
    width = max(len(row) for _, row in islice(rows(titles[0]), SAMPLE_ROWS))
    return read_rows(partial(rows, titles[0], width), file.name, wanted, "cell border")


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


def _computed(typed: Values, saved: Values) -> Values:
    """Formulas give way to their saved values, which are read only as far as they are needed."""
    numbered = enumerate(saved)
    for n, row in enumerate(typed):
        if any(map(_is_formula, row)):
            values = next(values for m, values in numbered if m == n)
            row = tuple(
                NO_VALUE if value is None and _is_formula(cell) else value
                for cell, value in zip(row, values, strict=True)
            )
        yield row


def _is_formula(cell: object) -> bool:
    return cell.startswith("=") if isinstance(cell, str) else hasattr(cell, "ref")


def _rows(sheet: Values, width: int) -> NumberedRows:
    """The rows down to the last with any text, each with at least `width` cells."""
    done = 0
    for n, values in enumerate(sheet, 1):
        if any(row := [_cell(value) for value in values]):
            yield from ((empty, [""] * width) for empty in range(done + 1, n))
            yield n, row + [""] * (width - len(row))
            done = n


def _has_pairs(rows: NumberedRows) -> bool:
    return any(sum(map(bool, row)) > 1 for _, row in islice(rows, SAMPLE_ROWS))


def _cell(value: object) -> str:
    if isinstance(value, str):
        # XML has no control characters, so Excel spells them out. Most are breaks of some kind.
        return _CONTROL.sub(lambda code: _CONTROLS.get(code[1].upper(), "\n"), value)
    is_date = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    return DATE if is_date else cell_text(value)
