"""What the top of a table says: which rows are a title or header, and which columns are the pair.

Rows are lists of cells. Columns count from 0 here, and from 1 in options and messages.
"""

import re
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from smt.core.errors import InputError
from smt.core.report import log
from smt.corpus.blocks import LeftOut, Pair, Piece, Reading, pieces_of
from smt.corpus.languages import Choice, is_language, matching
from smt.corpus.numbers import mostly_numbers, whole_number
from smt.corpus.parallel import no_pairs
from smt.corpus.placeholders import why_not_text

Row = list[str]
NumberedRows = Iterator[tuple[int, Row]]

SAMPLE_ROWS = 200
MAX_COLUMNS = 2000
_TITLE_ROWS = 10
_ROLES = {
    "source": "source src original msgid",
    "target": "target tgt trg translation msgstr",
    "phrase": "phrase numeral word words term text sentence expression name",
    "number": "number value digits num",
    "other": "id # nr index key note notes comment comments remarks context score gloss meaning",
}
_ROLE_OF = {word: role for role, words in _ROLES.items() for word in words.split()}
_PAIRS_OF_ROLES = ({"source", "target"}, {"phrase", "number"})
_FIGURE = re.compile(r"[-+\d\s.,:/%]*\d[-+\d\s.,:/%eETZ]*|(?i:true|false)")
_FILLER = re.compile(r"[ _](text|segment|sentence|term|string|language)$", re.IGNORECASE)
_NAME = re.compile(r"[^\s.,;:!?]+(?: [^\s.,;:!?]+){0,2}")
_SIDES_OF_FIELD_NOTES = {"vernacular", "gloss", "translation", "free translation"}
_FUZZY = {"true", "1", "x", "yes", "fuzzy"}


class Layout(NamedTuple):
    skip: int
    """Rows above the first pair."""
    source: int
    target: int
    width: int | None
    """Text in a later column means that a sentence has been cut. None allows any."""
    languages: Choice
    fuzzy: int | None
    """The column in which Weblate marks unfinished rows."""
    is_usual: bool

    def reading(self, pieces: Callable[[LeftOut], Iterator[Piece]]) -> Reading:
        return Reading(self.languages, pieces, self.skip + 1, self.is_usual)

    def pairs(
        self, rows: NumberedRows, where: str, separator: str, left_out: LeftOut
    ) -> Iterator[Pair]:
        """The pair in each numbered row."""
        needed, fuzzy = max(self.source, self.target) + 1, self.fuzzy
        for n, (line, row) in enumerate(rows):
            if n < self.skip:
                continue
            if len(row) < needed:
                if any(map(str.strip, row)):
                    raise self.too_few(where, line, len(row), separator)
                row = [""] * needed
            if self.width and len(row) > self.width and any(map(str.strip, row[self.width :])):
                raise self.too_many(where, line, separator)
            if fuzzy is not None and fuzzy < len(row) and row[fuzzy].strip().lower() in _FUZZY:
                left_out.add("fuzzy", f"row {n + 1}")
                row = [""] * needed
            yield row[self.source], row[self.target]

    def too_few(self, where: str, line: int, cells: int, separator: str) -> InputError:
        needed = max(self.source, self.target) + 1
        found = f"there is no {separator}" if cells == 1 else f"there is no column {needed}"
        return InputError(
            f"{where}, line {line}: {found}. Put each pair on one line, "
            f"with a {separator} between its columns."
        )

    def too_many(self, where: str, line: int, separator: str) -> InputError:
        return InputError(
            f"{where}, line {line}: there is text after column {self.width}. If a {separator} "
            "belongs to the sentence, remove it or save the file from a spreadsheet. To ignore "
            f"the extra column, pass --source {self.source + 1} --target {self.target + 1}."
        )


def read_rows(
    rows: Callable[[], NumberedRows],
    where: str,
    wanted: Choice,
    gap: str,
    header: Row | None = None,
) -> Reading:
    """Any table that comes as rows of cells. `gap` is the word for what separates them."""
    layout = find_layout([row for _, row in islice(rows(), SAMPLE_ROWS)], where, wanted, header)
    return layout.reading(lambda left: pieces_of(layout.pairs(rows(), where, gap, left), where))


def find_layout(rows: list[Row], where: str, wanted: Choice, header: Row | None = None) -> Layout:
    """Study a table's first rows, and say on stderr what is taken for a title or header."""
    if any(any(row[MAX_COLUMNS:]) for row in rows):
        raise InputError(
            f"{where} has more than the limit of {MAX_COLUMNS} columns. Put one pair in each row."
        )
    rows = [[cell.strip() for cell in row[:MAX_COLUMNS]] for row in rows]
    skip, header = (0, header) if header else rows_above_pairs(rows, wanted)
    for n, row in enumerate(rows[:skip]):
        if any(row):
            what = "the header" if row is header else "a title"
            log.warning("%s: taking row %d for %s: %s", where, n + 1, what, _shown(row))
    columns = _columns(rows[skip:], len(header))
    if not any(map(any, columns)) and (header or not rows):
        raise no_pairs(where)
    source, target, is_usual = _choose_columns(columns, header, where, wanted)
    named = [header[n] if n < len(header) else "" for n in (source, target)]
    languages = (_language(name, option) for name, option in zip(named, wanted, strict=True))
    is_numbered = all(name and name.isdecimal() for name in wanted)
    widths = [len(row) for row in rows[skip:] if any(row)]
    width = max(len(header) or max(widths, key=widths.count, default=0), source + 1, target + 1)
    others = [n for n in range(len(header)) if n not in (source, target)]
    fuzzy = next((n for n in others if header[n].lower() == "fuzzy"), None)
    return Layout(
        skip, source, target, None if is_numbered else width, Choice(*languages), fuzzy, is_usual
    )


def rows_above_pairs(rows: list[Row], wanted: Choice) -> tuple[int, Row]:
    """How many rows are titles and header, and the header if there is one."""
    for n, row in enumerate(rows[:_TITLE_ROWS]):
        filled = _filled(row)
        is_below_title = all(_filled(above) < max(2, filled - 1) for above in rows[:n])
        is_set_apart = 0 < n <= 4 and not any(rows[n - 1]) and any(map(_role, row))
        is_below_groups = n == 1 and {*map(_role, row)} in _PAIRS_OF_ROLES
        could_be = filled >= 2 and (is_below_title or is_set_apart or is_below_groups)
        if could_be and _is_header(row, rows[n + 1 :], wanted):
            return n + 1, row
    return _title_rows(rows), []


def _is_header(row: Row, below: list[Row], wanted: Choice) -> bool:
    if any(name and not name.isdecimal() and matching(name, row) for name in wanted):
        return True
    cells = [cell.casefold() for cell in row if cell]
    if len({cell.casefold() for cell in row if _role(cell) or is_language(_bare(cell))}) >= 2:
        return True
    # Most three-letter codes are also words, so an unlisted one counts only beside English.
    if {"en", "eng"} & set(cells) and all(re.fullmatch("[a-z]{2,3}", cell) for cell in cells):
        return len(set(cells)) > 1
    if _names_an_unlisted_language(row, below):
        return True
    # A word on top of a column of numbers is its name.
    return any(
        name
        and mostly_numbers(column)
        and sum(map(bool, column)) > 2
        and not re.search(r"\d", name)
        and not next(filter(None, column)).isalpha()
        for name, column in zip(row, _columns(below, len(row)), strict=False)
    )


def _names_an_unlisted_language(row: Row, below: list[Row]) -> bool:
    """As `Bribri, Spanish` and `Yele, Gloss` do, unless they open a list of such words."""
    names = [cell for cell in row if cell]
    if not all(map(_NAME.fullmatch, names)) or len({*map(str.casefold, names)}) < len(names):
        return False
    return any(
        _names_a_known_side(name) and not any(map(_names_a_known_side, column))
        for name, column in zip(row, _columns(below, len(row)), strict=False)
    )


def _names_a_known_side(cell: str) -> bool:
    """A code would not do, since most are also words."""
    is_spelled_out = len(cell) > 3 and "-" not in cell and is_language(_bare(cell))
    return is_spelled_out or cell.casefold() in _SIDES_OF_FIELD_NOTES


def _title_rows(rows: list[Row]) -> int:
    """With no header to mark the start, a row that could be a pair with an empty side is one."""
    first = next((n for n, row in enumerate(rows[:_TITLE_ROWS]) if _filled(row) >= 2), 0)
    is_numeral_list = any(map(mostly_numbers, _columns(rows[first:], 0)))
    has_title = any(any(row) and (len(row) == 1 or is_numeral_list) for row in rows[:first])
    return first if has_title else 0


def _choose_columns(
    columns: list[Row], header: Row, where: str, wanted: Choice
) -> tuple[int, int, bool]:
    """The source, the target, and whether they are those taken without options."""
    used = [n for n, column in enumerate(columns) if any(column)]
    if len(columns) == 2:
        used = [0, 1]
    usual = _usual_columns(columns, used, header)
    if len(used) < 2 or len(columns) < 2:
        raise InputError(f"{where} has text in only one column. Put the translation beside it.")
    listed = "; ".join(
        f"{n + 1}: {_shown([*header[n : n + 1], *columns[n]], limit=1)}" for n in used[:40]
    )

    are_unnamed = usual and all(_role(header[n]) for n in usual if n < len(header))

    def find(name: str | None) -> int | None:
        if name and name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(columns):
            return int(name) - 1
        fits = matching(name, header) if name else []
        if len(fits) == 1:
            return fits[0]
        if not name or (are_unnamed and not fits and not name.isdecimal()):
            return None  # The name only says what the language is.
        problem = "more than one column" if fits else "no column"
        raise InputError(
            f"{where} has {problem} {name}. Give --source and --target a name or number "
            f"from its columns: {listed}."
        )

    source, target = map(find, wanted)
    if usual and {source, target} <= {None, *usual}:
        first, second = usual[::-1] if source == usual[1] or target == usual[0] else usual
        source = first if source is None else source
        target = second if target is None else target
    if source is None or target is None:
        raise InputError(
            f"{where} has {len(used)} columns: {listed}. Choose two by name or number, "
            f"for example with --source {used[0] + 1} --target {used[1] + 1}."
        )
    if source == target:
        raise InputError(f"--source and --target both name column {source + 1} of {where}.")
    if len(used) > 2 and not all(wanted):
        log.warning("%s: reading columns %d and %d.", where, source + 1, target + 1)
    return source, target, (source, target) == usual


def _usual_columns(columns: list[Row], used: list[int], header: Row) -> tuple[int, int] | None:
    """The source and target when no option names them, if the table leaves no doubt."""
    roles = [_role(name) for name in header]
    if roles.count("source") == roles.count("target") == 1:
        return roles.index("source"), roles.index("target")
    if len(used) == 2:
        return used[0], used[1]
    sides = [n for n, name in enumerate(header) if name and not roles[n]]
    is_known = any(is_language(header[n]) for n in sides)
    if len(sides) == 2 and is_known and roles.count("other") == len(header) - 2:
        return sides[0], sides[1]
    numbers = [n for n in used if mostly_numbers(columns[n])]
    text = [n for n in used if n not in numbers and not all(map(_is_figure, columns[n]))]
    if roles.count("phrase") == roles.count("number") == 1 and roles.index("number") in numbers:
        chosen = [roles.index("phrase"), roles.index("number")]
    elif len(text) == 1:
        chosen = text + [n for n in numbers if not _counts_rows(columns[n])]
    else:
        # Beside numbers, a thinly filled column may be the notes of a numeral list.
        is_sparse = any(2 * _filled(columns[n]) <= len(columns[n]) for n in text)
        chosen = [] if numbers and (is_sparse or "number" in roles) else text
    return (min(chosen), max(chosen)) if len(chosen) == 2 else None


def _columns(rows: list[Row], at_least: int) -> list[Row]:
    rows = [row for row in rows if any(row)] or rows
    width = max([at_least, *map(len, rows)])
    return [[row[n] if n < len(row) else "" for row in rows] for n in range(width)]


def _filled(cells: Row) -> int:
    return sum(map(bool, cells))


def _is_figure(cell: str) -> bool:
    return not cell or bool(why_not_text(cell) or _FIGURE.fullmatch(cell))


def _counts_rows(column: Row) -> bool:
    numbers = [whole_number(cell) or 0 for cell in column]
    return numbers[0] <= 1 and all(after == before + 1 for before, after in pairwise(numbers))


def _role(name: str) -> str | None:
    """What a column word stands for. `Source text` and `Target (de)` count too."""
    word = _bare(name).casefold()
    return _ROLE_OF.get(word.partition(" (")[0] if word.startswith(("source", "target")) else word)


def _bare(name: str) -> str:
    return _FILLER.sub("", name)


def _language(header: str, option: str | None) -> str | None:
    return next((n for n in (header, option) if n and not n.isdecimal() and not _role(n)), None)


def _shown(cells: Row, limit: int = 6) -> str:
    shown = [cell if len(cell) <= 40 else cell[:39] + "…" for cell in cells if cell]
    return ", ".join(map(repr, shown[:limit]))
