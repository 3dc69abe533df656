"""An entry of the dictionary, and its forms as JSON and as rows of a spreadsheet."""

from collections.abc import Iterable, Iterator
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


def rows_of(entries: Iterable[Entry], examples: int) -> Iterator[list[str | float]]:
    """A header, and a row for each translation, with two columns for each of its examples."""
    numbered = [f"{side} example {n + 1}" for n in range(examples) for side in SIDES]
    yield ["headword", "side", "occurrences", "translation", "probability", *numbered]
    for headword, side, occurrences, _, translations, others in entries:
        rest = [Sense("", 0.0, others)] if others or not translations else []
        for text, probability, shown in translations + rest:
            cells = [line for example in shown for line in example]
            cells += [""] * (len(numbered) - len(cells))
            yield [headword, side, occurrences, text, round(probability, 4) if text else "", *cells]
