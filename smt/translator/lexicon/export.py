"""Entries as a spreadsheet, or as JSON."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from smt.corpus.output import open_output
from smt.corpus.sheets import is_sheet, suffix_of, write_sheet
from smt.translator.lexicon.entry import SIDES, Entry, Sense


def write_entries(
    entries: Iterable[Entry], path: Path | None, examples: int, inputs: Iterable[Path] = ()
) -> None:
    if path and is_sheet(path):
        write_sheet(_rows_of(entries, examples), path, inputs)
        return
    lines = (json.dumps(one.as_json(), ensure_ascii=False) for one in entries)
    with open_output(path, inputs) as file:
        if suffix_of(path) == ".json":
            file.write("[\n" + ",\n".join(lines) + "\n]\n")
        else:
            file.writelines(f"{line}\n" for line in lines)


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
