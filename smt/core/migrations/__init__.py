"""The one place that knows earlier model formats. All other code reads only today's.

A migration rearranges plain arrays and values, and uses none of the engine, so later changes to
the engine cannot break it. Its result is checked as any other model is, by `restore`.
"""

from typing import Any

from smt.core.migrations import aligner, numerals, translator


def migrated(kind: str, version: int, contents: dict[str, Any]) -> dict[str, Any]:
    """The contents of a model of any released format, as today's format has them."""
    if version == 1:
        if kind == "numerals":
            return numerals.from_format_1(contents)
        own = translator.from_format_1(contents) if kind == "translator" else {}
        return own | {
            "aligner": aligner.from_format_1(contents["aligner"]),
            "pairs": aligner.pairs_from_format_1(contents["aligner"]),
        }
    return contents
