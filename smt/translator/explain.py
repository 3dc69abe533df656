"""A translation's working, as text for a terminal."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from smt.decode.features.orientation import AFTER_PREVIOUS, BEFORE_NEXT
from smt.translator.gloss import NOTHING
from smt.translator.memory.memory import Neighbour
from smt.translator.unknown import Origin

_NOTES = {
    "copied": "copied",
    "typed": "typed",
    "example": "from a learned pair",
    "memory": "from the memory",
    "respelled": "unknown, respelled",
    "glossary": "from the glossary",
    "guessed": "guessed: unknown, and only this word fits between its neighbours",
}


class Phrase(NamedTuple):
    """One step of a translation. Its spans count tokens, and it may hold only part of one."""

    source: range
    target: range
    origin: Origin
    relatives: list[str]
    """The known words whose translations an unknown word borrowed."""
    alternatives: list[str]
    source_text: str
    target_text: str
    """These two show a piece of a word with a hyphen, as in `-ing`."""


class Doubt(NamedTuple):
    confidence: float
    confidences: Sequence[float]
    doubtful_words: Sequence[str]


def explain(
    text: str,
    phrases: Sequence[Phrase],
    inserted: Mapping[int, str],
    doubt: Doubt,
    shares: Mapping[str, float],
    score: float,
) -> str:
    """`inserted` has the target tokens that have no source, by position."""
    if not phrases:
        return text
    rows = [("source", "", "target", "confidence", "", "also considered")]
    rows += [
        (
            phrase.source_text or NOTHING,
            "→",
            phrase.target_text or NOTHING,
            " ".join(f"{doubt.confidences[j]:.2f}" for j in phrase.target),
            _note(phrase, [inserted[j] for j in phrase.target if j in inserted]),
            " | ".join(other or NOTHING for other in phrase.alternatives),
        )
        for phrase in phrases
    ]
    totals: dict[str, float] = defaultdict(float)
    for name, share in shares.items():
        is_orientation = name in AFTER_PREVIOUS + BEFORE_NEXT
        totals["reordering" if is_orientation else name.replace("_", " ")] += share
    largest_first = sorted(totals.items(), key=lambda item: -abs(item[1]))
    scores = [(name, f"{share:+7.2f}") for name, share in largest_first if abs(share) >= 0.005]
    summary = f"  confidence {doubt.confidence:.2f}"
    summary += "; doubtful: " + " ".join(doubt.doubtful_words) if doubt.doubtful_words else ""
    scores.append(("score", f"{score:+7.2f}"))
    return "\n\n".join([text, _table(rows), summary, *([_table(scores)] if scores[1:] else [])])


def explain_nearest(neighbours: Sequence[Neighbour]) -> list[str]:
    """One paragraph, or none if there are no such pairs."""
    rows = []
    for source, target, similarity, is_learned in neighbours:
        rows += [(f"{similarity:4.0%}", source + "  (learned)" * is_learned), ("   →", target)]
    lines = (f"  {label}  {text}" for label, text in rows)
    return ["\n".join(["  nearest stored pairs", *lines])] if rows else []


def _note(phrase: Phrase, inserted: Sequence[str]) -> str:
    if phrase.origin == "borrowed":
        return "unknown, read as " + " + ".join(phrase.relatives)
    return _NOTES.get(phrase.origin) or ("inserted: " + " ".join(inserted) if inserted else "")


def _table(rows: Sequence[Sequence[str]]) -> str:
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    padded = (
        (
            cell + " " * (width - cell_len(cell))
            for cell, width in zip(row, widths, strict=True)
            if width
        )
        for row in rows
    )
    return "\n".join("  " + "  ".join(row).rstrip() for row in padded)
