"""Earlier formats of aligners, alone or inside a translator."""

from typing import Any


def from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    return old
