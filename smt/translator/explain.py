"""A translation's working, as text for a terminal."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

if TYPE_CHECKING:
    from smt.translator.translation import Phrase, Translation

_NOTHING = "∅"
_NOTES = {
    "copied": "copied",
    "glossary": "from the glossary",
    "guessed": "guessed: unknown, and only this word fits between its neighbours",
}


def explain(translation: "Translation") -> str:
    if not translation.phrases:
        return translation.text
    target = translation.target
    linked = {j for _, j in translation.links}
    rows = [("source", "", "target", "", "also considered")]
    for phrase in translation.phrases:
        rows.append(
            (
                phrase.source_text,
                "→",
                phrase.target_text or _NOTHING,
                _note(phrase, [target[j] for j in phrase.target if j not in linked]),
                " | ".join(text or _NOTHING for text in phrase.alternatives),
            )
        )
    shares: dict[str, float] = defaultdict(float)
    for name, share in translation.shares.items():
        is_orientation = name.startswith(("previous_", "next_"))
        shares["reordering" if is_orientation else name.replace("_", " ")] += share
    largest_first = sorted(shares.items(), key=lambda item: -abs(item[1]))
    scores = [(name, f"{share:+7.2f}") for name, share in largest_first if abs(share) >= 0.005]
    scores.append(("score", f"{translation.score:+7.2f}"))
    return "\n\n".join([translation.text, _table(rows), _table(scores)])


def _note(phrase: "Phrase", inserted: Sequence[str]) -> str:
    if phrase.origin == "borrowed":
        return "unknown, read as " + " + ".join(phrase.relatives)
    return _NOTES.get(phrase.origin) or ("inserted: " + " ".join(inserted) if inserted else "")


def _table(rows: Sequence[Sequence[str]]) -> str:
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
