"""Rows of a table that hold no translation, though they hold text.

Such a row is emptied, and keeps its place so that output lines match input rows.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from smt.corpus.blocks import Block, LeftOut, Lines, Piece

DATE, NO_VALUE = "#DATE!", "#FORMULA!"
"""What the reader of workbooks writes for these cells, in the style of Excel's own errors."""
VERSE_RANGE = "<range>"
"""eBible's mark for a verse that is translated together with the one above."""
_REASONS = {
    DATE: "with a date for text",
    NO_VALUE: "with a formula whose value was not saved",
    VERSE_RANGE: "joined to the verse above",
}
# A CSV file has them in the spreadsheet's language: #VALUE!, #WERT!, #¡VALOR!; #N/A, #N/D, #NV.
_ERROR = re.compile(r"#(?:[¡¿]?[^\W\d]{3,12}(?:/0)?[!?]|\w/\w|NV)")
_TOTAL = re.compile(r"\s*(grand )?totals?\s*:?\s*", re.IGNORECASE)
_AMOUNT = re.compile(r"\W*\d[\d\W]*")


def why_not_text(cell: str) -> str | None:
    is_error = _ERROR.fullmatch(cell) and cell.isupper()
    return _REASONS.get(cell, "with a spreadsheet's error" if is_error else None)


def without_placeholders(
    blocks: Iterable[tuple[Piece, Block | None]], first_row: int, left_out: LeftOut
) -> Iterator[Piece]:
    held = None  # a block whose last verse ends in the next
    for block, following in blocks:
        if held:
            block = _joined(held[0], block[0]), _joined(held[1], block[1])
        held = block if following and VERSE_RANGE.encode() in following else None
        if not held:
            reasons = _placeholder_rows(block) | ({} if following else _total_row(block))
            yield _mended(block, reasons, first_row, left_out)
            first_row += len(block[0].ends)


def _line(lines: Lines, n: int) -> str:
    return bytes(lines.data[lines.ends[n - 1] if n else 0 : lines.ends[n] - 1]).decode()


def _joined(first: Lines, second: Lines) -> Lines:
    return Lines.of(b"".join((first.data, second.data)))


def _placeholder_rows(block: Piece) -> dict[int, str]:
    found = {}
    for side in block:
        text = np.frombuffer(side.data, np.uint8)
        initials = np.concatenate((text[:1], text.take(side.ends[:-1])))
        for n in np.flatnonzero((initials == ord("#")) | (initials == ord("<"))).tolist():
            if reason := why_not_text(_line(side, n)):
                found[n] = reason
    return found


def _total_row(block: Piece) -> dict[int, str]:
    """The last row with any text, if it is `Total` beside a number."""
    filled = np.flatnonzero(np.diff(block[0].ends + block[1].ends, prepend=0) > 2)
    for n in filled[-1:].tolist():
        cells = [_line(side, n) for side in block]
        for label, number in (cells, cells[::-1]):
            if _TOTAL.fullmatch(label) and _AMOUNT.fullmatch(number):
                return {n: "with a total"}
    return {}


def _mended(block: Piece, reasons: dict[int, str], first_row: int, left_out: LeftOut) -> Piece:
    if not reasons:
        return block
    source, target = sides = [bytes(side.data).split(b"\n") for side in block]
    for n, reason in sorted(reasons.items()):
        left_out.add(reason, f"row {first_row + n}")
    for n in sorted(reasons, reverse=True):
        for lines in sides:
            if reasons[n] == _REASONS[VERSE_RANGE] and n and lines[n]:
                verses = [
                    verse for verse in lines[n - 1 : n + 1] if not why_not_text(verse.decode())
                ]
                lines[n - 1] = b" ".join(filter(None, verses))
            lines[n] = b""
    return Lines.of(b"\n".join(source)), Lines.of(b"\n".join(target))
