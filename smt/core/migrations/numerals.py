"""Earlier formats of numeral models."""

from typing import Any


def from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 lacks the spelling rules. A model of examples alone is learned as it is loaded."""
    return {"examples": [{"phrase": phrase, "number": n} for phrase, n in old["examples"]]}
