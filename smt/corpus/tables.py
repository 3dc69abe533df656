"""One text file of pairs: work out what separates its sides and whether cells are quoted."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from smt.corpus.blocks import Reading
from smt.corpus.columns import SAMPLE_ROWS, NumberedRows, Row, find_layout, read_rows
from smt.corpus.languages import Choice
from smt.corpus.numbers import whole_number
from smt.corpus.parallel import NoPairsError, no_pairs
from smt.corpus.separated import bar_separated, tab_separated
from smt.corpus.streams import MAX_LINE_BYTES, Input

FORMULA = r"'*[=+\-@\t\r]"
"""How a cell starts if a spreadsheet would compute it. An apostrophe in front keeps it text."""

_NAMES = {"\t": "tab", ";": "semicolon", ",": "comma", "=": "sign such as ="}
_GUARDED_FORMULA = re.compile(f"'{FORMULA}")
_WEBLATE_FORMULA = re.compile(r"'((?:[=+\-@%]|\\\|).*)'", re.DOTALL)
_QUOTED_CELL = re.compile(r'"(?<![^\t\n]")((?:[^"]++|"")*+)"(?=[\t\n])')
_UNFINISHED_CELL = re.compile(r'"(?<![^\t\n]")(?:[^"\t]++|"")*+\Z')
_DIGITS = r"\d(?:[\d,.'’ \u00a0\u2009\u202f]{0,60}\d)?"
_SIGN = r"(?:\s?(?:[:→]|->)\s?|\s[-–—]\s|[.)]?\s)"
_NUMBER_FIRST = re.compile(rf"({_DIGITS}){_SIGN}(\D+)")
_NUMBER_LAST = re.compile(rf"(\D+?){_SIGN}({_DIGITS})")
# The csv module ends a row at a lone CR, so it is shown a character that no valid text has.
_HIDDEN_CR = "\ud800"


def read_table(file: Input, wanted: Choice) -> Reading:
    sample = _sample(file)
    separator = _separator(sample, file)
    if separator == "|||":
        return Reading(Choice(), lambda _: bar_separated(file), 1).turned(wanted, file.name)
    rows: Callable[[], NumberedRows]
    is_weblate = any({"target", "fuzzy"} <= {*re.split(r"\W", line.lower())} for line in sample)
    if separator == "=":
        rows = partial(_split_rows, file, _typed_cells)
    elif separator != "\t" or _has_quoted_cells(file):
        rows = partial(_csv_rows, file, separator, _weblate_text if is_weblate else _cell_text)
    elif is_weblate:
        rows = partial(_split_rows, file, lambda line: line.split("\t"))
    else:
        layout = find_layout([line.split("\t") for line in sample], file.name, wanted)
        return layout.reading(lambda _: tab_separated(file, layout))
    return read_rows(rows, file.name, wanted, _NAMES[separator])


def paired_rows(file: Input) -> list[Row]:
    """The first rows, if the file is plainly a table and not sentences that have some commas."""
    try:
        lines = [line for line in _sample(file) if line.strip()]
    except NoPairsError:
        return []
    for mark, share in ("|||", 0.5), ("\t", 0.5), ("=", 0.9):
        if sum(mark in line.strip() for line in lines) > share * len(lines):
            return [line.split(mark) for line in lines]
    for mark in ";," if file.suffix == ".csv" else "":
        if _even_share(lines, mark) > 0.7:
            return list(_csv_reader(lines, mark, strict=False))
    return []


def _sample(file: Input) -> list[str]:
    """The first lines, up to a number of them that have text."""
    sample: list[str] = []
    filled = size = 0
    for line in file.lines():
        sample.append(line)
        filled += bool(line.strip())
        size += len(line) + 1
        if filled == SAMPLE_ROWS or size > MAX_LINE_BYTES:
            break
    if not filled:
        raise no_pairs(file.name)
    if len(sample) == 1 and sample[0].count("\r") > 1:
        raise file.cr_error()
    return sample


def _separator(sample: list[str], file: Input) -> str:
    """The separator that the most lines bear out. Of equals, the one rarest in sentences."""
    lines = [line for line in sample if line.strip()]
    shares = {mark: sum(mark in line for line in lines) / len(lines) for mark in ("|||", "\t")}
    shares["="] = sum(len(_typed_cells(line)) == 2 for line in lines) / len(lines)
    shares |= {mark: _even_share(lines, mark) for mark in ";,"}
    if file.suffix in (".tsv", ".tab") and shares["\t"]:
        return "\t"
    if file.suffix == ".csv" and (shares[mark := max("\t;,", key=shares.__getitem__)] >= 0.5):
        return mark
    for marks in (("|||", "\t"), shares):
        if shares[mark := max(marks, key=shares.__getitem__)] >= 0.5:
            return mark
    if file.suffix == ".csv" and shares[mark := max(";,", key=shares.__getitem__)]:
        return mark
    line = next(n for n, text in enumerate(sample, 1) if text.strip() and "\t" not in text)
    raise file.error(
        line,
        "nothing separates a source from its target. Put a tab or ||| between them, "
        "or name two files with one language in each.",
    )


def _even_share(lines: list[str], mark: str) -> float:
    """The share of rows that have the commonest number of cells, if that is two or more."""
    widths = Counter(map(len, _csv_reader(lines, mark, strict=False)))
    return max((n for width, n in widths.items() if width > 1), default=0) / widths.total()


def _has_quoted_cells(file: Input) -> bool:
    """Judge by the first stretch of the file that has a quote mark."""
    chunks = file.chunks()
    first = next((chunk for chunk in chunks if b'"' in chunk), b"")
    return _looks_quoted(first.decode(), is_whole=not next(chunks, b""))


def _looks_quoted(text: str, *, is_whole: bool) -> bool:
    """Whether the quote marks in TSV were put there by a spreadsheet, and are not the text's."""
    cells = _QUOTED_CELL.findall(text)
    bare = _QUOTED_CELL.sub("", text)
    if not is_whole:
        bare = _UNFINISHED_CELL.sub("", bare)
    if not cells or '"' in bare or any(map(_swallows_lines, cells)):
        return False
    if any("\n" in cell or "\t" in cell for cell in cells):
        return len({row.count("\t") for row in bare.split("\n") if "\t" in row}) == 1
    is_all_quoted = not any(map(str.isalpha, bare))
    # Excel quotes the cells that have a comma.
    are_commas_quoted = "," not in bare and all("," in cell for cell in cells)
    return is_all_quoted or are_commas_quoted or any('""' in cell for cell in cells)


def _swallows_lines(cell: str) -> bool:
    return "\t" in cell and "\n" in cell


def _csv_reader(lines: Iterable[str], separator: str, *, strict: bool) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE_BYTES + 2))
    ended = (line.replace("\r", _HIDDEN_CR) + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)


def _csv_rows(file: Input, separator: str, text_of: Callable[[str], str]) -> NumberedRows:
    line = 1
    try:
        for row in _csv_reader(file.lines(), separator, strict=True):
            breaks = sum(cell.count("\n") for cell in row)
            if breaks and separator == "\t" and any(map(_swallows_lines, row)):
                raise csv.Error
            yield line, list(map(text_of, row))
            line += 1 + breaks
    except csv.Error as error:
        raise file.error(
            line,
            "a quote mark opens a cell but does not close it at the cell's end. "
            'Put the whole cell in quotes and double those inside: "She said ""no""."',
        ) from error


def _cell_text(cell: str) -> str:
    cell = cell.replace(_HIDDEN_CR, "\r")
    return cell[1:] if cell.startswith("'") and _GUARDED_FORMULA.match(cell) else cell


def _weblate_text(cell: str) -> str:
    """Weblate guards a formula with an apostrophe at each end, and escapes its bars."""
    guarded = _WEBLATE_FORMULA.fullmatch(cell)
    return _cell_text(guarded[1].replace("\\|", "|") if guarded else cell)


def _split_rows(file: Input, cells_of: Callable[[str], Row]) -> NumberedRows:
    return enumerate(map(cells_of, file.lines()), 1)


def _typed_cells(line: str) -> Row:
    """A line as people type a list: `term = term`, `phrase: 48`, `48 phrase`."""
    if "=" in line:
        return [cell.strip() for cell in line.split(" = " if " = " in line else "=")]
    line = " ".join(filter(None, line.strip().split(" ")))
    for pattern, number in ((_NUMBER_FIRST, 1), (_NUMBER_LAST, 2)):
        match = pattern.fullmatch(line)
        if match and whole_number(match[number]) is not None:
            cells = [cell.strip() for cell in match.groups()]
            if cells[2 - number].strip(",;") == cells[2 - number]:
                return cells
    return [line]
