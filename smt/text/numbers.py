"""Numbers written in digits, with their signs and unit marks, which a translation must keep."""

import unicodedata
import zlib

import regex

from smt.text.characters import DIGIT, INVISIBLE, UNSPACED_SCRIPT

_IN_WORD = rf"[\w--{UNSPACED_SCRIPT}]"
"""What a sign or unit may not touch. Where there are no spaces, it touches any word."""
_UNIT = r"[\p{Sc}%％٪‰‱°℃℉′″]"
_CURRENCY = rf"(?:(?<!{_IN_WORD})[A-Z]{{1,3}})?\p{{Sc}}"
_LABEL = r"[#№§±∓]"
_OPERATOR = r"[+−×÷]"
_GAP = rf"[{INVISIBLE}]*+\p{{Zs}}?[{INVISIBLE}]*+"
_SIGN = rf"(?<![{_IN_WORD}\p{{Pd}}])(?:\+/[-−]|[<>]=?|[-‐‑–−+＋－~≈≤≥])"
_POINT = rf"(?<![{_IN_WORD}.)\]])\."
_FEET = r"['’](?!\w)(?<!(?<!\w)['‘][^'’]{1,200}.)"  # unless it closes a quote
_INCHES = r"""(?<=\d['’]\d\d?)["”]"""
_QUANTITY = rf"""
    (?:{_LABEL}{_GAP})? (?:{_SIGN})? (?:{_CURRENCY}{_GAP}|[%٪])? (?:{_SIGN})? (?:{_POINT})?
    (?: \d{{1,3}} (?:\p{{Zs}}\d{{3}}(?!\d))++ | {DIGIT}++ )
    (?: {_GAP} (?: °\p{{Zs}}?[CFKNSEWС](?!{_IN_WORD}) | {_UNIT} )
      | \+(?!\d) | {_FEET} | {_INCHES} )?
"""
_BETWEEN = rf"[.,:/'’٫٬·*^] | {_GAP} (?:[\p{{Pd}}=~～〜]|{_OPERATOR}) {_GAP} | (?<!\d)"
_FLAGS = regex.VERBOSE | regex.V1
NUMBER = regex.compile(rf"{_QUANTITY} (?:(?:{_BETWEEN}) {_QUANTITY})*+", _FLAGS)
"""Such as `-5`, `.5`, `20 %`, `$5–$10`, `30°C`, `10 000` or `2×3`."""

_KEPT = regex.compile(rf"&\#?\w+;|({DIGIT}+|{_UNIT}|{_LABEL}|{_OPERATOR})", _FLAGS)
_ONE_NUMBER = regex.compile(rf"{DIGIT}+(?:[.,]\d{{3}})*\D*", _FLAGS)
_COMPOUND = regex.compile(
    rf"""(?P<digits> .*{DIGIT})
         (?: \p{{L}}{{0,2}} (?P<hyphen> [-‐]\p{{Cf}}*)
             (?P<words> \p{{L}}[\p{{L}}\p{{M}}\p{{Cf}}'’‐-]{{2,}})
           | (?P<hyphen>) (?P<words> [\p{{L}}\p{{M}}--\p{{Cased}}]+) )""",
    _FLAGS,
)


def fingerprint(token: str) -> int:
    """A sum over its numerals and marks, or 0 if it has none.

    Two phrases hold the same numbers, in whichever digits, if their fingerprints add up alike.
    """
    if token.isalpha():
        return 0
    parts = (part for part in _KEPT.findall(token) if part)
    return sum(1 + zlib.crc32(ascii([*map(_value, part)]).encode()) % 2**24 for part in parts)


def _value(character: str) -> float | str:
    return unicodedata.numeric(character, unicodedata.normalize("NFKC", character))


def is_one_number(token: str) -> bool:
    """One word might say it, as it might `12`, `1,000` or `19th`, but not `2:30`."""
    return bool(_ONE_NUMBER.fullmatch(token))


def split_compound(text: str) -> tuple[str, str] | None:
    """The number and the words of `45-minute`, `21st-century` or, with no hyphen, `3개`."""
    match = _COMPOUND.fullmatch(text, concurrent=False)
    if match and NUMBER.fullmatch(match["digits"], concurrent=False):
        return text[: match.start("hyphen")], match["words"]
    return None
