"""Earlier formats of numeral models."""

from typing import Any


def from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    return old
