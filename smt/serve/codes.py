"""Language codes as clients know them."""

import re

from smt.corpus.languages import language_of, matching, standard_tag

# LibreTranslate's own codes, the regions that stand for a script, and gettext's and Java's ways.
_ALIASES = {"pb": "pt-BR", "zh": "zh-Hans", "zt": "zh-Hant"}
_ALIASES |= {"zh-CN": "zh-Hans", "zh-SG": "zh-Hans-SG"}
_ALIASES |= {"zh-TW": "zh-Hant", "zh-HK": "zh-Hant-HK", "zh-MO": "zh-Hant-MO"}
_ALIASES |= {
    "no": "nb",
    "no-NO": "nb-NO",
    "iw": "he",
    "iw-IL": "he-IL",
    "in": "id",
    "in-ID": "id-ID",
}
_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl"}
_REGION = re.compile(r"-([A-Z]{2}|\d{3})$")


def standard_code(name: str) -> str:
    """One spelling for each language, which is the one that Weblate looks for."""
    code, at, modifier = name.partition("@")
    code = standard_tag(code)
    if modifier in _SCRIPTS:
        language, dash, region = code.partition("-")
        return f"{language}-{_SCRIPTS[modifier]}{dash}{region}"
    return _ALIASES.get(code, code) + at + modifier


def listed_codes(code: str) -> list[str]:
    """The code with and without its region, for Weblate goes from `de-DE` to `de` but never back.

    To its users and LibreTranslate's, `pt-BR` is a language of its own and `pt` is Portugal's.
    """
    if "(" in code and matching(standard_code(language_of(code)), [code]):  # English (Canada)
        return [code, language_of(code)]
    return [code] if code == "pt-BR" else [*dict.fromkeys([code, _REGION.sub("", code)])]


def is_usual_region(code: str) -> bool:
    """Whether this is the variety that is meant when no region is named."""
    language, _, region = code.partition("-")
    return region == language.upper() or code in ("en-US", "zh-Hans-CN", "zh-Hant-TW")
