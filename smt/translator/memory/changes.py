"""The file in a model that keeps what a person has taught it.

`learned.jsonl` has a pair on each line, oldest first, and people may edit it. A writer takes the
model's lock, applies its changes to whatever the file holds by then, and renames a whole new file
into place. So neither a kill nor a second writer loses a pair.
"""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from smt.core import store
from smt.core.errors import ModelError, OutputError
from smt.core.report import log
from smt.corpus.blocks import Pair
from smt.corpus.languages import Choice, are_other_languages, is_reversed
from smt.translator.memory.memory import normalized

_LINE_END = re.compile(r"\r\n?|\n")


class Change(NamedTuple):
    pair: Pair
    is_forgotten: bool = False


def after_all(changes: Iterable[Change]) -> list[Pair]:
    """The distinct pairs that they leave. One that is learned again becomes the newest."""
    kept: dict[Pair, Pair] = {}
    for pair, is_forgotten in changes:
        kept.pop(key := _key(pair), None)
        if not is_forgotten:
            kept[key] = pair
    return [*kept.values()]


def read_learned(model: Path) -> list[Pair]:
    return [pair for pair, _ in _rows(model / store.LEARNED) if all(map(str.strip, pair))]


def write_changes(model: Path, changes: Sequence[Change]) -> tuple[int, int]:
    """Give how many of their pairs the file had, and how many it has in all now.

    It is on disk on return. The other lines stay as they were typed, with any notes in them.
    """
    if store.kind_of(model) != "translator":
        raise OutputError(f"There is no translator at {model} to keep the pairs. Save one first.")
    touched = {_key(change.pair) for change in changes}
    with store.writing_to(model):
        before = _rows(model / store.LEARNED)
        keys, typed = [_key(pair) for pair, _ in before], dict(before)
        after = [row for row, key in zip(before, keys, strict=True) if key not in touched]
        after += [(pair, typed.get(pair) or _line(pair)) for pair in after_all(changes)]
        if after != before:
            text = "".join(f"{line}\n" for _, line in after)
            store.replace_file(model / store.LEARNED, text.encode(errors="backslashreplace"))
    return len(touched.intersection(keys)), sum(all(map(str.strip, pair)) for pair, _ in after)


def has_other_languages(model: Path, languages: Choice) -> bool:
    """Whether a translator is saved there whose pairs are no use to one of these languages."""
    if store.kind_of(model) == "translator":
        with suppress(LookupError, TypeError):
            names = json.loads((model / store.MANIFEST).read_bytes())["settings"]["aligner"]
            own = Choice(*(names[f"{side}_language"] for side in Choice._fields))
            return is_reversed(languages, own) or are_other_languages(languages, own)
    return False


def set_aside(model: Path) -> None:
    with store.writing_to(model):
        if (path := model / store.LEARNED).exists():
            places = (path.with_stem(f"{path.stem}-{n}") for n in count(1))
            aside = path.rename(next(place for place in places if not place.exists()))
            log.warning("The learned pairs are of other languages, and are now in %s.", aside)


def _key(pair: Pair) -> Pair:
    return normalized(pair[0]), normalized(pair[1])


def _line(pair: Pair) -> str:
    return json.dumps(dict(zip(Choice._fields, pair, strict=True)), ensure_ascii=False)


def _rows(path: Path) -> list[tuple[Pair, str]]:
    """Each line that is not blank, after its pair, which may still lack a side."""
    data, rows = path.read_bytes() if path.exists() else b"", []
    try:
        lines = _LINE_END.split(data.decode(json.detect_encoding(data)))
    except UnicodeError as error:
        raise ModelError(f"{path} is not UTF-8. Save it again in that encoding.") from error
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, strict=False)  # people type a tab as it is
            source, target = (" ".join(record[side].splitlines()) for side in Choice._fields)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ModelError(
                f'{path}, line {number}, is not like {{"source": "...", "target": "..."}}. '
                "Mend it, or delete it."
            ) from error
        rows.append(((source, target), line))
    return rows
