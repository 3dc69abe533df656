"""Rows for a spreadsheet, in which text stays text and is never computed."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from smt.core.errors import OutputError, needs_extra
from smt.corpus.output import open_output
from smt.corpus.streams import StrPath, without_compression
from smt.corpus.tables import FORMULA

Row = Sequence[str | float]

_SHEETS = (".csv", ".tsv", ".xlsx")
_OTHER_SHEETS = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers")
_NEEDS_GUARD = re.compile(FORMULA)
_NOT_IN_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WORKSHEET_ROWS = 1 << 20


def suffix_of(path: StrPath | None) -> str:
    return without_compression(Path(path or "-")).suffix.lower()


def is_sheet(path: StrPath | None) -> bool:
    """Other spreadsheets are refused, since text under such a name would only seem damaged."""
    if (suffix := suffix_of(path)) in _OTHER_SHEETS:
        raise OutputError(f"{suffix} files cannot be written. Use .xlsx, .csv or .tsv.")
    return suffix in _SHEETS


def write_sheet(rows: Iterable[Row], path: StrPath, inputs: Iterable[StrPath] = ()) -> None:
    """As .csv, .tsv or .xlsx. The first row is the header."""
    suffix = suffix_of(path)
    with open_output(path, inputs, binary=suffix == ".xlsx") as file:
        if suffix == ".xlsx":
            _write_workbook(file, rows)
        else:
            file.write("\ufeff")  # Without it, Excel reads the system's code page.
            write_quoted(file, rows, "," if suffix == ".csv" else "\t")


def write_quoted(file: IO[Any], rows: Iterable[Row], separator: str) -> None:
    writer = csv.writer(
        file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n"
    )
    writer.writerows(
        [f"'{c}" if isinstance(c, str) and _NEEDS_GUARD.match(c) else c for c in row]
        for row in rows
    )


def _write_workbook(file: IO[Any], rows: Iterable[Row]) -> None:
    with needs_extra("xlsx", "Writing an Excel workbook"):
        import openpyxl
        from openpyxl.cell import WriteOnlyCell
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"

    def cell_of(text: str) -> Any:
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", text))
        cell.data_type = "s"  # openpyxl takes `=1+1` for a formula, and `#N/A` for an error
        return cell

    for n, row in enumerate(rows):
        if n == _WORKSHEET_ROWS:
            raise OutputError(f"A worksheet holds only {n:,} rows. Write .csv or .tsv.")
        sheet.append([(cell_of(c) if c else None) if isinstance(c, str) else c for c in row])
    book.save(file)
