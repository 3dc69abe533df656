"""Installed fonts that between them hold every character of a PNG or PDF picture."""

import contextlib
import unicodedata
from collections.abc import Iterator

from fontTools.unicodedata import script, script_name
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from smt.core.errors import OutputError

_TEXT_FAMILIES = ("Noto Sans", "Segoe UI", "Helvetica Neue", "Arial", "DejaVu Sans")
_CJK = {"Han": "SC", "Bopomofo": "TC", "Hiragana": "JP", "Katakana": "JP", "Hangul": "KR"}
_NO_SCRIPT = ("Common", "Inherited", "Unknown")


def families_for(text: str) -> list[str]:
    """Font families to try in order. A character that none has is an error, not an empty box."""
    # Format characters and variation selectors only steer their neighbours.
    missing = {
        character
        for character in text + "x"
        if unicodedata.category(character) != "Cf"
        and "VARIATION SELECTOR" not in unicodedata.name(character, "")
    }
    # Kana and Hangul say whose shapes the Han characters beside them should take.
    suited = sorted(
        {_noto_family(character) for character in missing if _script(character) not in _NO_SCRIPT},
        key=lambda family: (family != "Noto Sans", family),
    )
    families = []
    for family, font in _installed([_TEXT_FAMILIES[0], *suited, *_TEXT_FAMILIES[1:]]):
        if held := {character for character in missing if font.get_char_index(ord(character))}:
            families.append(family)
            missing -= held
        if not missing:
            return families
    character = min(missing)
    name = _script(character)
    raise OutputError(
        f"No installed font has {'' if name in _NO_SCRIPT else f'the {name} script: '}"
        f"{character} (U+{ord(character):04X}). Install a font for it, such as "
        f"{_noto_family(character)}, or write .svg or .html, which use the reader's fonts."
    )


def is_truetype(family: str) -> bool:
    profile = _regular(family).get_sfnt_table("maxp")
    return profile is not None and profile["version"][0] == 1


def _script(character: str) -> str:
    return str(script_name(script(character)))


def _noto_family(character: str) -> str:
    name = _script(character)
    if name in _CJK:
        return f"Noto Sans CJK {_CJK[name]}"
    if name in _NO_SCRIPT:
        is_emoji = unicodedata.east_asian_width(character) == "W"
        return "Noto Emoji" if is_emoji else "Noto Sans Symbols"
    return "Noto Sans" if name in ("Latin", "Greek", "Cyrillic") else f"Noto Sans {name}"


def _installed(preferred: list[str]) -> Iterator[tuple[str, FT2Font]]:
    """Each family's regular font: the preferred ones, then other sans-serifs, then the rest."""
    manager = font_manager.fontManager
    # matplotlib lists the fonts once and for all, so it misses any installed since.
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with contextlib.suppress(OSError, RuntimeError):  # such as a font of bitmaps
            manager.addfont(path)
    names = {font.name for font in manager.ttflist if not font.name.startswith("Last Resort")}
    others = sorted(names, key=lambda name: ("Sans" not in name, name))
    for family in dict.fromkeys(name for name in (*preferred, *others) if name in names):
        yield family, _regular(family)


def _regular(family: str) -> FT2Font:
    found = font_manager.findfont(font_manager.FontProperties(family=[family]))
    return font_manager.get_font(found)
