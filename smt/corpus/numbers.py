"""Whole numbers as people and spreadsheets write them."""

import re
from collections.abc import Iterable

# Python's own limit for turning digits into an int is a little higher.
_MAX_DIGITS = 4000
_WHOLE_NUMBER = re.compile(
    r"""(?: (?P<grouped> (?!0)\d{1,3} (?P<mark>[,.'’_ \u00a0\u2009\u202f٬，])
                         (?: (?:\d{3}(?P=mark))* | (?:\d{2}(?P=mark))+ ) \d{3} )
          | (?P<plain> \d+ ) )
        (?: (?P<point>[.,٫]) 0+ )?""",
    re.VERBOSE,
)
_SCIENTIFIC = re.compile(r"([1-9])[.,]([0-9]+)[eE]\+?([0-9]{1,3})")


def whole_number(text: str) -> int | None:
    """The value of `1234`, `1,234`, `1 234`, `1,23,456` or `48.0`, in any script's digits.

    One mark before three digits groups them: `1.000` is a thousand. `1.5E+01` is 15, but
    `1.23457E+11` is no number, because the spreadsheet that wrote it dropped digits.
    """
    text = text.strip()
    if len(text) > _MAX_DIGITS:
        return None
    if match := _SCIENTIFIC.fullmatch(text):
        digits, length = match[1] + match[2], int(match[3]) + 1
        return int(digits[:length]) if len(digits.rstrip("0")) <= length <= len(digits) else None
    match = _WHOLE_NUMBER.fullmatch(text)
    if match is None or (match["point"] and match["point"] == match["mark"]):
        return None
    return int(match["plain"] or match["grouped"].replace(match["mark"], ""))


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Whether most cells that have text are whole numbers. A list may have a few stray ones."""
    are_numbers = [whole_number(cell) is not None for cell in cells if cell.strip()]
    return 2 * sum(are_numbers) > len(are_numbers)
