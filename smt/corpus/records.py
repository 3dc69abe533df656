"""Records, as a table whose columns are their keys: JSON, Parquet and data frames."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from numbers import Number
from typing import Any

from smt.core.errors import InputError, needs_extra
from smt.corpus.blocks import Reading
from smt.corpus.columns import SAMPLE_ROWS, NumberedRows, read_rows
from smt.corpus.languages import Choice
from smt.corpus.streams import Input

Records = Iterator[tuple[int, Any]]
"""Each with its line or row."""

# Numbers stay as they were typed.
_parse = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None).decode
_EXAMPLE = 'Write each pair like {"source": "...", "target": "..."}.'
_BATCH_ROWS = 4096


def is_record(line: str) -> bool:
    try:
        record = _parse(line)
    except (ValueError, RecursionError):
        return False
    return isinstance(record, dict | list) and bool(record)


def read_json(file: Input, wanted: Choice, *, is_list: bool) -> Reading:
    records = partial(iter, _listed(file)) if is_list else partial(_lines, file)
    return _read_records(records, file.name, wanted)


def read_parquet(file: Input, wanted: Choice) -> Reading:
    with needs_extra("parquet", "Reading a Parquet file"):
        import pyarrow.parquet

    def records() -> Iterator[Any]:
        with file.open() as stream:
            data = stream if stream.seekable() else io.BytesIO(file.whole(file.raw_chunks()))
            try:
                for batch in pyarrow.parquet.ParquetFile(data).iter_batches(_BATCH_ROWS):
                    yield from _frame_records(batch)
            except (pyarrow.ArrowException, OSError, ValueError) as error:
                problem = f"is not a whole Parquet file ({error}). Get a whole copy."
                raise InputError(f"{file.name} {problem}") from error

    return _read_records(lambda: enumerate(records(), 1), file.name, wanted)


def is_frame(thing: object) -> bool:
    """Whether this is a table of pandas, polars, pyarrow or datasets, which are not imported."""
    return hasattr(thing, "columns") or hasattr(thing, "column_names")


def read_frame(frame: Any, where: str, wanted: Choice) -> Reading:
    return _read_records(lambda: enumerate(_frame_records(frame), 1), where, wanted)


def _frame_records(frame: Any) -> Iterable[Any]:
    if hasattr(frame, "itertuples"):
        names = [str(name) for name in frame.columns]
        if len(set(names)) < len(names):
            names = [str(n) for n in range(len(names))]
        return (dict(zip(names, row, strict=True)) for row in frame.itertuples(False, None))
    if hasattr(frame, "iter_rows"):
        return frame.iter_rows(named=True)
    if hasattr(frame, "to_pylist"):
        # pandas saves its index under such a name.
        names = [name for name in frame.column_names if not name.startswith("__index_level_")]
        return frame.select(names).to_pylist()
    return frame


def _read_records(records: Callable[[], Records], where: str, wanted: Choice) -> Reading:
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
                yield line, [cell_text(record.get(key)) for key in keys]
            elif not keys and isinstance(record, list):
                yield line, [cell_text(value) for value in record]
            else:
                problem = f"this record is not a pair like the others. {_EXAMPLE}"
                raise InputError(f"{where}, line {line}: {problem}")

    return read_rows(rows, where, wanted, "comma", header=keys)


def _lines(file: Input) -> Records:
    for n, line in enumerate(file.lines(), 1):
        yield n, _parsed(line, file, n) if line.strip() else None


def _listed(file: Input) -> list[tuple[int, Any]]:
    records = _parsed(file.text(), file, 1)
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
    """Hugging Face nests a pair's texts: by language, or as a list beside a list of languages."""
    if not isinstance(record, dict):
        return record
    if record.keys() <= {"id", "translation"} and record.get("translation", "") is None:
        return None
    inner = record.get("translation", record.get("translations"))
    fields = inner if isinstance(inner, dict) else record
    if "language" in fields and isinstance(fields["language"], Iterable):
        languages, texts = fields["language"], fields.get("translation")
        if not isinstance(languages, str) and isinstance(texts, Iterable):
            fields = {}
            for language, text in zip(languages, texts, strict=False):
                fields.setdefault(str(language), text)
    return fields


def cell_text(value: Any) -> str:
    """Text, a list of tokens or a number. Anything else is missing: None, NaN, pandas' NA."""
    if isinstance(value, str):
        return value
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        value = value.tolist()
    if isinstance(value, list) and all(isinstance(token, str) for token in value):
        return " ".join(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # One missing value turns a column of whole numbers into floats.
    return str(value) if isinstance(value, Number) and value == value else ""
