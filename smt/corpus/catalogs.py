"""Gettext catalogues: PO and MO, as GNU gettext reads them.

The grammar is written here because polib and Babel each refuse or misread files that msgfmt takes.
"""

import gettext
import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from smt.core.errors import InputError
from smt.corpus.blocks import LeftOut, Pair, Reading, pieces_of
from smt.corpus.languages import Choice
from smt.corpus.streams import READ_BYTES, Input

SMALL_NUMBERS = range(200)
"""Every plural form of whole numbers serves one of these."""
_CHARSET = re.compile(rb"Content-Type:[^\n]{0,40}charset=(?!CHARSET)([\w.:-]+)")
_STRING = r'"((?:[^"\\\n]++|\\\r\n|\\[\s\S])*+)"'
_STRINGS = rf"(?:\s*+{_STRING.replace('(', '(?:', 1)})++\s*+"
_FORM = rf"msgstr\s*+(?:\[\s*+\d++\s*+\])?({_STRINGS})"
_COMMENTS = re.compile(rf"(?:\s++|#.*+|domain{_STRINGS})*+")
_ENTRY = re.compile(
    rf"(?:msgctxt{_STRINGS})?msgid(?P<singular>{_STRINGS})"
    rf"(?:msgid_plural(?P<plural>{_STRINGS}))?(?P<forms>(?:{_FORM})++)"
)
_strings_in, _forms_in = re.compile(_STRING).findall, re.compile(_FORM).findall
_FUZZY = re.compile(r"^\s*#[,=](?:.*[,\s])?fuzzy\b", re.MULTILINE)
_OBSOLETE = re.compile(r"#~\s*msgid\b")
_OBSOLETE_LINES = re.compile(r"(?s:.*)^[ \t]*#~(?!\|).*\n", re.MULTILINE)
_ESCAPE = re.compile(r"((?:\\[0-3][0-7]{2}|\\[0-7]{1,2}|\\x[0-9a-fA-F]{2})+)|\\(\r\n|[\s\S])")
_ESCAPED = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True)) | {"\n": "", "\r\n": ""}
_LAST_SEGMENT = 0xFFFFFFFF


class Entry(NamedTuple):
    line: int | None
    sources: list[str]
    """The singular, and the plural if there is one."""
    forms: list[str]
    flaw: str | None = None
    # Where its parts are in a PO file's text:
    comments: int = 0
    start: int = 0
    forms_start: int = 0
    end: int = 0


def read_catalog(file: Input, wanted: Choice, *, is_compiled: bool) -> Reading:
    entries = list(_mo_entries(file) if is_compiled else _po_entries(file))
    fields = header_fields(entries)
    rule = _singular_and_plural(fields.get("Plural-Forms", ""))
    return Reading(
        Choice(fields.get("X-Source-Language"), fields.get("Language")),
        lambda left_out: pieces_of(_pairs(entries, rule, left_out), file.name),
        plural_forms=lambda: _other_forms(entries, fields.get("Plural-Forms", "")),
    ).turned(wanted, file.name, is_declared=True)


def header_fields(entries: list[Entry]) -> dict[str, str]:
    """Those that have a value."""
    header = next((entry.forms[0] for entry in entries if entry.sources == [""]), "")
    return dict(re.findall(r"^([\w-]+): *(.*\S)", header, re.MULTILINE))


def plural_forms_of(rule: str, numbers: Iterable[int]) -> list[int]:
    """The form that Plural-Forms gives each number, or none if it is not valid."""
    if expression := re.search(r"\bplural\s*=([^;]*)", rule):
        with suppress(ValueError, SyntaxError, ZeroDivisionError):
            # It allows only `n`, numbers and C's operators.
            return list(map(gettext.c2py(expression[1]), numbers))
    return []


def _singular_and_plural(rule: str) -> tuple[int, int] | None:
    """The forms for 1 and for 5, which is past the dual and the paucal of most languages."""
    if not (forms := plural_forms_of(rule, [1, *range(5, 100)])):
        return None
    return forms[0], next((form for form in forms if form != forms[0]), forms[0])


def numbers_of_other_forms(rule: str) -> dict[int, int]:
    """The smallest number that each form serves, but for the forms for 1 and for 5."""
    paired = _singular_and_plural(rule) or ()
    forms = plural_forms_of(rule, SMALL_NUMBERS)
    return {form: forms.index(form) for form in sorted(set(forms)) if form not in paired}


def _other_forms(entries: list[Entry], rule: str) -> Iterator[tuple[str, int, str]]:
    numbers, (_, usual) = numbers_of_other_forms(rule), _singular_and_plural(rule) or (0, 0)
    for entry in entries if numbers else ():
        forms = {} if entry.flaw or len(entry.sources) < 2 else dict(enumerate(entry.forms))
        for form, number in numbers.items():
            if forms.get(usual) and forms.get(form):
                yield forms[usual], number, forms[form]


def _pairs(entries: list[Entry], rule: tuple[int, int] | None, left_out: LeftOut) -> Iterator[Pair]:
    for line, sources, forms, flaw, *_ in entries:
        chosen = [0] if len(sources) == 1 else rule or [0, len(forms) - 1]
        if len(forms) > 2 and not rule:
            flaw = flaw or "with plurals that no Plural-Forms header explains"
        pairs = [
            (source, forms[n])
            for source, n in zip(sources, chosen, strict=False)
            if source and 0 <= n < len(forms) and forms[n]
        ]
        if pairs and not flaw:
            yield from pairs
        elif sources != [""]:
            reason = flaw if flaw and (pairs or not sources) else "untranslated"
            left_out.add(reason, f"line {line}" if line else None)


def declared_charset(data: bytes) -> str:
    declared = _CHARSET.search(data)
    return declared[1].decode() if declared else "utf-8"


def _po_entries(file: Input) -> Iterator[Entry]:
    charset = declared_charset(file.start(READ_BYTES))
    return po_entries(
        file.whole(file.chunks(file.encoding or charset)).decode(), charset, file.name
    )


def po_entries(text: str, charset: str, where: str) -> Iterator[Entry]:
    if "\r" in text.rstrip() and "\n" not in text:
        problem = "the lines end in CR alone. Save the file with Unix or Windows lines."
        raise InputError(f"{where}, line 1: {problem}")

    def unescaped(escape: re.Match[str]) -> str:
        if not escape[1]:
            return _ESCAPED.get(escape[2], escape[0])
        # Octal and hexadecimal escapes are bytes in the catalogue's charset.
        return escape[1].encode().decode("unicode_escape").encode("latin-1").decode(charset)

    def joined(strings: str) -> str:
        return _ESCAPE.sub(unescaped, "".join(_strings_in(strings)))

    position, line = 0, 1
    while gap := _COMMENTS.match(text, position):
        *before_obsolete, comments = _OBSOLETE.split(gap[0])
        for before in before_obsolete:
            line += before.count("\n")
            yield Entry(line, [], [], "obsolete")
        line += comments.count("\n")
        if gap.end() == len(text):
            return
        if not (entry := _ENTRY.match(text, gap.end())):
            problem = "this is not valid PO. Check its quote marks and keywords with msgfmt."
            raise InputError(f"{where}, line {line}: {problem}")
        try:
            sources = [joined(strings) for strings in entry.group("singular", "plural") if strings]
            forms = [joined(strings) for strings in _forms_in(entry["forms"])]
        except (UnicodeError, LookupError) as error:
            problem = f"the escaped bytes are not {charset}. Correct the header's charset."
            raise InputError(f"{where}, line {line}: {problem}") from error
        # Its own comments start after the last line of any obsolete entry.
        others = _OBSOLETE_LINES.match(text, position, entry.start()) if before_obsolete else None
        yield Entry(
            line,
            sources,
            forms,
            "fuzzy" if _FUZZY.search(comments) else None,
            others.end() if others else position,
            entry.start(),
            entry.start("forms"),
            entry.start() + len(entry[0].rstrip()),
        )
        position, line = entry.end(), line + entry[0].count("\n")


def _mo_entries(file: Input) -> Iterator[Entry]:
    data = file.whole(file.raw_chunks())
    encoding = file.encoding or declared_charset(data)
    try:
        for sources, forms in zip(*_mo_strings(data), strict=True):
            without_context = sources.decode(encoding).rpartition("\x04")[2]
            yield Entry(None, without_context.split("\0"), forms.decode(encoding).split("\0"))
    except (UnicodeError, LookupError) as error:
        problem = f"its text is not {encoding}. Name its encoding with --encoding."
        raise InputError(f"{file.name}: {problem}") from error
    except (ValueError, struct.error) as error:
        raise InputError(f"{file.name} is not a whole MO file. Compile it again.") from error


def _mo_strings(data: bytes) -> tuple[list[bytes], ...]:
    """The originals and their translations."""
    order = "<" if data.startswith(b"\xde") else ">"
    allowance = 4 * len(data)  # Strings that overlap could otherwise fill the memory.

    def cut(length: int, start: int) -> bytes:
        nonlocal allowance
        allowance -= length
        if start + length > len(data) or allowance < 0:
            raise ValueError
        return data[start : start + length]

    def numbers(start: int, count: int) -> tuple[int, ...]:
        return struct.unpack(f"{order}{count}I", cut(4 * count, start))

    def table(start: int, count: int) -> list[bytes]:
        return [cut(*numbers(start + 8 * n, 2)) for n in range(count)]

    revision, count, *starts = numbers(4, 4)
    sides = tuple(table(start, count) for start in starts)
    if revision & 0xFFFF == 0:
        return sides

    # A string with a macro such as <PRIu64> is kept apart, as stretches of text between macros.
    macro_count, macros_start, count, *starts = numbers(28, 5)
    names = [name.rstrip(b"\0") for name in table(macros_start, macro_count)]
    macros = {n: name if name == b"I" else b"<%s>" % name[:16] for n, name in enumerate(names)}

    def stretches(place: int) -> Iterator[bytes]:
        [start], macro = numbers(place, 1), 0
        while macro != _LAST_SEGMENT:
            length, macro = numbers(place + 4, 2)
            yield cut(length, start) + macros.get(macro, b"")
            start, place = start + length, place + 8

    for side, start in zip(sides, starts, strict=True):
        side += [b"".join(stretches(place))[:-1] for place in numbers(start, count)]
    return sides
