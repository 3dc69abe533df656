"""Whole numbers as people and spreadsheets write them."""

import re

# Python's own limit for turning digits into an int is a little higher.
_MAX_DIGITS = 4000
_WHOLE_NUMBER = re.compile(
    r"""(?: (?P<grouped> (?!0)\d{1,3} (?P<mark>[,.'’_ \u00a0\u2009\u202f٬，])
                         (?: (?:\d{3}(?P=mark))* | (?:\d{2}(?P=mark))+ ) \d{3} )
          | (?P<plain> \d+ ) )
        (?: (?P<point>[.,٫]) 0+ )?""",
    re.VERBOSE,
)


def whole_number(text: str) -> int | None:
    """The value of `1234`, `1,234`, `1 234`, `1,23,456` or `48.0`, in any script's digits.

    One mark before three digits groups them: `1.000` is a thousand.
    """
    text = text.strip()
    match = _WHOLE_NUMBER.fullmatch(text) if len(text) <= _MAX_DIGITS else None
    if match is None or (match["point"] and match["point"] == match["mark"]):
        return None
    return int(match["plain"] or match["grouped"].replace(match["mark"], ""))
