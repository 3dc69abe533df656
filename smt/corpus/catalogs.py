"""Gettext catalogues: PO and MO."""

import re
import struct
from collections import Counter
from collections.abc import Iterator
from typing import Any

import polib

from smt.core.errors import InputError
from smt.corpus.blocks import Pair, Reading, pieces_of
from smt.corpus.languages import Choice, matching
from smt.corpus.streams import READ_BYTES, Input

_CHARSET = re.compile(rb"Content-Type:[^\n]{0,40}charset=(?!CHARSET)([\w.:-]+)")
# polib ends a line at any of these, so it is shown characters that no valid text has.
_BREAKS = "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_HIDE = {ord(char): 0xD800 + n for n, char in enumerate(_BREAKS)}
_SHOW = {hidden: char for char, hidden in _HIDE.items()}


def read_po(file: Input, wanted: Choice) -> Reading:
    text = file.whole(file.chunks(_encoding(file, file.start(READ_BYTES)))).decode()
    try:
        catalog = polib.pofile(text.translate(_HIDE) + "\n", encoding="utf-8")
    except (OSError, ValueError, LookupError) as error:
        line = re.search(r"\(line (\d+)\)", str(error))
        problem = "this is not valid PO. Check its quote marks and keywords with msgfmt."
        raise file.error(int(line[1]) if line else 1, problem) from error
    return _read_catalog(catalog, file, wanted)


def read_mo(file: Input, wanted: Choice) -> Reading:
    data = file.whole(file.raw_chunks())
    encoding = _encoding(file, data)
    try:
        catalog = polib.mofile(data, encoding=encoding)
    except UnicodeError as error:
        problem = f"its text is not {encoding}. Name its encoding with --encoding."
        raise InputError(f"{file.name}: {problem}") from error
    except (OSError, ValueError, LookupError, struct.error) as error:
        raise InputError(f"{file.name} is not a whole MO file. Compile it again.") from error
    return _read_catalog(catalog, file, wanted)


def _encoding(file: Input, data: bytes) -> str:
    declared = _CHARSET.search(data)
    return file.encoding or (declared[1].decode() if declared else "utf-8")


def _read_catalog(catalog: Any, file: Input, wanted: Choice) -> Reading:
    source, target = (catalog.metadata.get(key) for key in ("X-Source-Language", "Language"))
    if target and all(wanted) and not any(matching(name or "", [target]) for name in wanted):
        raise InputError(f"{file.name} translates into {target}. Name that with --target.")
    return Reading(
        Choice(source or None, target or None),
        lambda left_out: pieces_of(_pairs(catalog, left_out), file.name),
    ).turned(wanted)


def _pairs(catalog: Any, left_out: Counter[str]) -> Iterator[Pair]:
    """An entry with plurals gives two pairs: its singular, and its first plural."""
    for entry in catalog:
        forms = [form for _, form in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
        pairs = [(entry.msgid, forms[0]), (entry.msgid_plural, forms[:2][-1])]
        finished = [pair for pair in pairs if all(pair)]
        if entry.obsolete:
            left_out["obsolete"] += 1
        elif not finished:
            left_out["untranslated"] += 1
        elif "fuzzy" in entry.flags:
            left_out["fuzzy"] += 1
        else:
            yield from ((a.translate(_SHOW), b.translate(_SHOW)) for a, b in finished)
