"""Write chosen pairs so that the reader gives them back, and a spreadsheet runs none of them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress, islice
from pathlib import Path
from typing import IO, Any

from smt.core.arrays import Bools
from smt.core.errors import OutputError
from smt.core.report import log
from smt.corpus.blocks import Pair
from smt.corpus.columns import SAMPLE_ROWS, rows_above_pairs
from smt.corpus.formats import PAIR_SUFFIXES, guess_format
from smt.corpus.languages import Choice, is_language
from smt.corpus.output import open_output, refuse_inputs
from smt.corpus.parallel import Corpus
from smt.corpus.sheets import suffix_of, write_quoted
from smt.corpus.streams import StrPath
from smt.corpus.tmx import write_tmx

_WRITABLE = (".tsv", ".tab", ".txt", ".csv", ".jsonl", ".ndjson", ".tmx")
_UNDETERMINED = "und"  # BCP 47's tag, here for the source of a catalogue
# A dash that opens a line of dialogue computes nothing, and is too common to quote a file for.
_NEEDS_QUOTES = re.compile(
    r"""\t | \r$ | ^\ufeff | ^=[^=] | ^[-+@].*(?:\w\(|\|) | ^".*"".*"$""", re.VERBOSE
)


def check_pairs_destination(path: StrPath | None, inputs: Iterable[StrPath] = ()) -> None:
    """Refuse an input's name, or a format that cannot be written. Call it before long work."""
    if path is not None:
        refuse_inputs(Path(path), inputs)
    if (suffix := suffix_of(path)) in PAIR_SUFFIXES and suffix not in _WRITABLE:
        raise OutputError(f"Pairs cannot be written as {suffix}. Use .tsv, .csv, .jsonl or .tmx.")


def write_pairs(
    corpus: Corpus,
    keep: Sequence[bool] | Bools,
    path: StrPath | None,
    inputs: Iterable[StrPath] = (),
) -> None:
    """Write the pairs whose `keep` is true, as CSV, JSON Lines or TMX by the name, else TSV.

    Neither the corpus's own files nor the other `inputs` can be overwritten.
    """
    check_pairs_destination(path)

    def pairs() -> Iterator[Pair]:
        return compress(corpus.pairs(), keep)

    names = corpus.source_language or "", corpus.target_language or ""
    if not all(map(is_language, names)) or names[0].lower() == names[1].lower():
        names = "source", "target"
    with open_output(path, [*corpus.paths, *inputs]) as file:
        if suffix_of(path) in (".jsonl", ".ndjson"):
            records = (dict(zip(names, pair, strict=True)) for pair in pairs())
            file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        elif suffix_of(path) == ".tmx":
            source, target = corpus.source_language, corpus.target_language
            named = source or _UNDETERMINED, target or _UNDETERMINED
            write_tmx(file, pairs(), named if source or target else names)
        elif suffix_of(path) == ".csv":
            file.write("\ufeff")  # Without it, Excel reads the system's code page.
            write_quoted(file, chain([names], pairs()), ",")
        else:
            _write_tsv(file, pairs, names)


def _write_tsv(file: IO[Any], pairs: Callable[[], Iterator[Pair]], names: Pair) -> None:
    """Bare lines, as other tools expect, unless those would be read back as something else."""
    start = list(islice(pairs(), SAMPLE_ROWS))
    header = [names] if start and _needs_header(start) else []
    if _is_plain(pairs()):
        file.writelines(f"{source}\t{target}\n" for source, target in chain(header, pairs()))
    else:
        log.warning("Every cell is quoted, because some text has a tab or looks like a formula.")
        write_quoted(file, chain(header, pairs()), "\t")


def _needs_header(start: list[Pair]) -> bool:
    """Whether the first pairs would be taken for a header, or for another format."""
    lines = ["\t".join(pair) for pair in start]
    return (
        rows_above_pairs([[side.strip() for side in pair] for pair in start], Choice())[0] > 0
        or guess_format("\n".join(lines).encode(), "") != "table"
        or all("|||" in line or "\r" in line for line in lines)
    )


def _is_plain(pairs: Iterable[Pair]) -> bool:
    """The reader takes quotes for a spreadsheet's if the first it meets enclose whole cells."""
    seen_quote = False
    for cell in chain.from_iterable(pairs):
        if _NEEDS_QUOTES.search(cell):
            return False
        if not seen_quote and '"' in cell:
            seen_quote = True
            if cell.startswith('"') and cell.count('"') == 1 + cell[1:].endswith('"'):
                return False
    return True
