"""The file in a model that keeps what a person has taught it.

`learned.jsonl` has a pair on each line, oldest first, and people may edit it. A writer takes the
model's lock, applies its changes to whatever the file holds by then, and renames a whole new file
into place. So neither a kill nor a second writer loses a pair.
"""

import json
from collections.abc import Iterable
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
    if not (path := model / store.LEARNED).exists():
        return []
    data, pairs = path.read_bytes(), []
    try:
        lines = data.decode(json.detect_encoding(data)).split("\n")
    except UnicodeError as error:
        raise ModelError(f"{path} is not UTF-8. Save it again in that encoding.") from error
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line) if line.strip() else {"source": "", "target": ""}
            source, target = (" ".join(record[side].splitlines()) for side in Choice._fields)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ModelError(
                f'{path}, line {number}, is not like {{"source": "...", "target": "..."}}. '
                "Mend it, or delete it."
            ) from error
        pairs.append((source, target))
    return [pair for pair in pairs if pair[0].strip() and pair[1].strip()]


def write_changes(model: Path, changes: Iterable[Change]) -> tuple[list[Pair], list[Pair]]:
    """Give the pairs that the file had, and those that it has now. It is on disk on return."""
    if store.kind_of(model) != "translator":
        raise OutputError(f"There is no translator at {model} to keep the pairs. Save one first.")
    with store.writing_to(model):
        before = read_learned(model)
        if (after := changed(before, changes)) != before:
            records = ({"source": source, "target": target} for source, target in after)
            text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
            store.replace_file(model / store.LEARNED, text.encode(errors="backslashreplace"))
    return before, after


def set_aside_other_languages(model: Path, languages: Choice) -> None:
    """Before a model of these languages replaces that one, whose pairs may be no use to it."""
    if store.kind_of(model) != "translator" or not (path := model / store.LEARNED).exists():
        return
    with store.writing_to(model), suppress(LookupError, TypeError):
        names = json.loads((model / store.MANIFEST).read_bytes())["settings"]["aligner"]
        old = Choice(*(names[f"{side}_language"] for side in Choice._fields))
        if is_reversed(languages, old) or are_other_languages(languages, old):
            places = (path.with_stem(f"{path.stem}-{n}") for n in count(1))
            aside = path.rename(next(place for place in places if not place.exists()))
            log.warning("The learned pairs go from %s to %s, and are now in %s.", *old, aside)


def _key(pair: Pair) -> Pair:
    return normalized(pair[0]), normalized(pair[1])
