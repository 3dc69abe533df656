"""A catalogue's plural forms, and which of a message's two sources each is translated from."""

import re
from collections import Counter
from typing import NamedTuple

from smt.core.errors import InputError
from smt.core.report import log
from smt.corpus.catalogs import SMALL_NUMBERS, numbers_of_other_forms, plural_forms_of
from smt.text.codes import Kind, find_codes

_MOST_FORMS = 20
_USUAL = "nplurals=2; plural=(n != 1);"


class Plurals(NamedTuple):
    header: str
    numbers: list[set[int]]
    """The small numbers that each form serves."""
    others: dict[int, int]
    """One of them, for each form that is neither that for 1 nor that for 5."""

    def sources(self, singular: str, plural: str, is_python: bool) -> list[str]:
        """The form for 1 is the singular, unless it serves 2 as well, as in Japanese."""
        return [
            _singular(singular, plural, numbers == {1}, is_python)
            if 1 in numbers and 2 not in numbers
            else plural
            for numbers in self.numbers
        ]


def plurals_of(header: str, language: str, where: str) -> Plurals:
    """Those of the header, or for a template those of the language."""
    if not header or "EXPRESSION" in header:
        header = _header_for(language, where)
    count = int(found[1]) if (found := re.search(r"nplurals\s*=\s*(\d{1,9})", header)) else 0
    forms = plural_forms_of(header, SMALL_NUMBERS)
    if not forms or not 0 <= min(forms) <= max(forms) < count <= _MOST_FORMS:
        raise InputError(
            f"{where}: the header's Plural-Forms is not valid. "
            "Correct it, or remove it to get the language's usual forms."
        )
    numbers = [{n for n in SMALL_NUMBERS if forms[n] == form} for form in range(count)]
    return Plurals(header, numbers, numbers_of_other_forms(header))


def _header_for(language: str, where: str) -> str:
    from babel.core import UnknownLocaleError
    from babel.messages.plurals import get_plural

    try:
        return get_plural(language or "unknown").plural_forms
    except (UnknownLocaleError, ValueError):
        log.warning(
            "%s: the plural forms of %s are not known, so it gets those of English. "
            "For others, put Plural-Forms in its header.",
            where,
            language or "the target language",
        )
        return _USUAL


def _singular(singular: str, plural: str, is_only_one: bool, is_python: bool) -> str:
    """`One file` cannot stand for 21, so it becomes `%d file`, or else gives way to `%d files`."""
    own, needed = _placeholders(singular), _placeholders(plural)
    # Python fails on an argument that is left over, unless it has a name.
    may_omit = is_only_one and not (is_python and any("(" not in code for code in needed))
    if own == needed or (may_omit and own < needed):
        return singular
    words, others = re.split(r"(\s+)", singular), re.split(r"(\s+)", plural)
    if len(words) == len(others):
        pairs = zip(words, others, strict=True)
        counted = "".join(other if _placeholders(other) else word for word, other in pairs)
        if _placeholders(counted) == needed:
            return counted
    return plural


def _placeholders(text: str) -> Counter[str]:
    codes = (code for code in find_codes(text) if code.kind == Kind.PLACEHOLDER)
    return Counter(text[code.start : code.end] for code in codes)
