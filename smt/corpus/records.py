"""JSON Lines, or one JSON list, as a table whose columns are the records' keys."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from smt.corpus.blocks import Reading
from smt.corpus.columns import SAMPLE_ROWS, NumberedRows, read_rows
from smt.corpus.languages import Choice
from smt.corpus.streams import Input

# Numbers stay as they were typed.
_parse = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None).decode
_EXAMPLE = 'Write each pair like {"source": "...", "target": "..."}.'


def is_record(line: str) -> bool:
    try:
        record = _parse(line)
    except (ValueError, RecursionError):
        return False
    return isinstance(record, dict | list) and bool(record)


def read_json(file: Input, wanted: Choice, *, is_list: bool) -> Reading:
    records = partial(iter, _listed(file)) if is_list else partial(_lines, file)
    sample = [_fields(record) for _, record in islice(records(), SAMPLE_ROWS)]
    objects = [record for record in sample if isinstance(record, dict)]
    # The fullest record gives the order, so that a missing key cannot turn the pairs round.
    keys = list({key: None for record in sorted(objects, key=len, reverse=True) for key in record})

    def rows() -> NumberedRows:
        for line, record in records():
            record = _fields(record)
            if record is None:
                yield line, []
            elif keys and isinstance(record, dict) and not record.keys().isdisjoint(keys):
                yield line, [_cell(record.get(key)) for key in keys]
            elif not keys and isinstance(record, list):
                yield line, [_cell(value) for value in record]
            else:
                raise file.error(line, f"this record is not a pair like the others. {_EXAMPLE}")

    return read_rows(rows, file.name, wanted, "comma", header=keys)


def _lines(file: Input) -> Iterator[tuple[int, Any]]:
    for n, line in enumerate(file.lines(), 1):
        yield n, _parsed(line, file, n) if line.strip() else None


def _listed(file: Input) -> list[tuple[int, Any]]:
    records = _parsed(file.whole(file.utf8_bytes()).decode("utf-8-sig"), file, 1)
    if not isinstance(records, list):
        raise file.error(1, f"this is not a list of pairs. {_EXAMPLE}")
    return [(1, record) for record in records]


def _parsed(text: str, file: Input, line: int) -> Any:
    try:
        return _parse(text)
    except json.JSONDecodeError as error:
        problem = f"this is not JSON ({error.msg}, column {error.colno}). {_EXAMPLE}"
        raise file.error(line + error.lineno - 1, problem) from error
    except RecursionError as error:
        raise file.error(line, f"the JSON is nested too deeply. {_EXAMPLE}") from error


def _fields(record: Any) -> Any:
    inner = record.get("translation") if isinstance(record, dict) else None
    return inner if isinstance(inner, dict) else record


def _cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(token, str) for token in value):
        return " ".join(value)
    return value if isinstance(value, str) else ""
