"""The file in a model that keeps what a person has taught it.

`learned.jsonl` has a pair on each line, oldest first, and people may edit it. A writer takes the
model's lock, applies its changes to whatever the file holds by then, and renames a whole new file
into place. So neither a kill nor a second writer loses a pair.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from smt.core import store
from smt.core.errors import ModelError
from smt.corpus import read_lines
from smt.corpus.blocks import Pair
from smt.translator.memory.memory import normalized

FILE = "learned.jsonl"


class Change(NamedTuple):
    pair: Pair
    is_forgotten: bool = False


def changed(pairs: Iterable[Pair], changes: Iterable[Change]) -> list[Pair]:
    """A pair that is learned again becomes the newest."""
    kept = {_key(pair): pair for pair in pairs}
    for pair, is_forgotten in changes:
        kept.pop(_key(pair), None)
        if not is_forgotten:
            kept[_key(pair)] = pair
    return [*kept.values()]


def read_learned(model: Path) -> list[Pair]:
    if not (path := model / FILE).exists():
        return []
    pairs = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            record = json.loads(line) if line.strip() else {"source": "", "target": ""}
            pairs.append(
                (" ".join(record["source"].splitlines()), " ".join(record["target"].splitlines()))
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ModelError(
                f'{path}, line {number}, is not like {{"source": "...", "target": "..."}}. '
                "Mend it, or delete it."
            ) from error
    return [pair for pair in pairs if pair[0].strip() and pair[1].strip()]


def write_changes(model: Path, changes: Iterable[Change]) -> tuple[list[Pair], list[Pair]]:
    """Give the pairs that the file had, and those that it has now. It is on disk on return."""
    with store.writing_to(model):
        before = read_learned(model)
        if (after := changed(before, changes)) != before:
            records = ({"source": source, "target": target} for source, target in after)
            text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
            store.replace_file(model / FILE, text.encode(errors="backslashreplace"))
    return before, after


def _key(pair: Pair) -> Pair:
    return normalized(pair[0]), normalized(pair[1])
