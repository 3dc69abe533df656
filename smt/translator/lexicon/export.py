"""Entries as a spreadsheet, or as JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from smt.corpus.output import open_output
from smt.corpus.sheets import SHEET_SUFFIXES, suffix_of, write_sheet
from smt.translator.lexicon.entry import SIDES, Entry, Sense


def write_entries(
    entries: Iterable[Entry], path: Path | None, examples: int, inputs: Iterable[Path] = ()
) -> None:
    if path and suffix_of(path) in SHEET_SUFFIXES:
        write_sheet(_rows_of(entries, examples), path, inputs)
        return
    with open_output(path, inputs) as file:
        file.writelines(json.dumps(one.as_json(), ensure_ascii=False) + "\n" for one in entries)


def _rows_of(entries: Iterable[Entry], examples: int) -> Iterator[list[str | float]]:
    """A header, and a row for each translation, with two columns for each of its examples."""
    numbered = [f"{side} example {n + 1}" for n in range(examples) for side in SIDES]
    yield ["headword", "side", "occurrences", "translation", "probability", *numbered]
    for headword, side, occurrences, _, translations, others in entries:
        rest = [Sense("", 0.0, others)] if others or not translations else []
        for text, probability, shown in translations + rest:
            cells = [line for example in shown for line in example]
            cells += [""] * (len(numbered) - len(cells))
            yield [headword, side, occurrences, text, round(probability, 4) if text else "", *cells]
