"""An entry of the dictionary."""

from typing import Any, Literal, NamedTuple

Side = Literal["source", "target"]
SIDES: tuple[Side, Side] = "source", "target"


class Example(NamedTuple):
    source: str
    target: str


class Sense(NamedTuple):
    text: str
    probability: float
    examples: list[Example]


class Entry(NamedTuple):
    headword: str
    side: Side
    """The headword's language. Its translations are of the other."""
    occurrences: int
    unlinked: float
    """The share of its occurrences that the aligner links to nothing."""
    translations: list[Sense]
    examples: list[Example]
    """Those that show none of the translations."""

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "unlinked": round(self.unlinked, 4),
            "translations": [
                {"text": text, "probability": round(p, 4), "examples": _as_json(examples)}
                for text, p, examples in self.translations
            ],
            "examples": _as_json(self.examples),
        }


def _as_json(examples: list[Example]) -> list[dict[str, str]]:
    return [example._asdict() for example in examples]
