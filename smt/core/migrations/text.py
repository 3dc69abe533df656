"""Earlier formats of the parts that read and write text."""

import re
import unicodedata
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

_FOLDED_AWAY = re.compile(
    "[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]|(?<=i)\u0307"
)
_NOT_LEARNED = {"dotless_i": False, "abbreviations": []}
_NUMBER_MARKS = "%％٪‰‱°℃℉′″#№§±∓+−×÷"
_NUMERAL_OR_SYMBOL = re.compile(r"&#?\w+;|(\d+|[^\w'’.,-])")
_DIGIT_IN_WORD = re.compile(r"[^\W\d]\d|\d[^\W\d]")


def from_format_1(old: dict[str, Any]) -> None:
    """Change a model in place, before the other migrations, which carry these parts over."""
    for side in ("source", "target"):
        old["aligner"][side]["tokenizer"] |= _NOT_LEARNED
        classes = old["aligner"][side]["classes"]
        classes["level0"] = _as_folded_today(classes["level0"])
    if "engine" not in old:
        return
    source, target = old["engine"]["source"], old["engine"]["target"]
    for language in (source, target):
        language["tokenizer"] |= _NOT_LEARNED
        subwords = language.pop("subwords")
        language["segmentation"] = {"morphs": subwords["cuts"], "unspaced": subwords["unspaced"]}
    source["vocabulary"]["words"] = _as_folded_today(source["vocabulary"]["words"])
    surface = old["surface"]
    del surface["tokenized"], surface["clitics"]
    surface |= {"tokenizer": target["tokenizer"], "possessive_letters": ""}
    _drop_phrases_that_change_numbers(old["engine"])


def unpack_strings(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode("utf-8", "surrogatepass").split("\n")[:-1]


def pack_strings(strings: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join([*strings, ""]).encode("utf-8", "surrogatepass"), np.uint8)


def _as_folded_today(packed: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Words lose invisible characters and the dot left by İ, unless two would become one."""
    words = unpack_strings(packed)
    if not _FOLDED_AWAY.search("".join(words)):
        return packed
    taken = {"", *words}
    for n, word in enumerate(words):
        if (plain := _FOLDED_AWAY.sub("", word)) not in taken:
            words[n] = plain
            taken.add(plain)
    return pack_strings(words)


def _drop_phrases_that_change_numbers(engine: dict[str, Any]) -> None:
    phrases = engine["decoder"]["phrases"]
    source, target = phrases["source"], phrases["target"]
    had, has = (
        _numbers_in(phrases[side], unpack_strings(engine[side]["vocabulary"]["words"]))
        for side in ("source", "target")
    )
    phrase_of = np.repeat(np.arange(len(had)), phrases["options"])
    is_kept = had[phrase_of] == has
    options = np.bincount(phrase_of[is_kept], minlength=len(had))
    phrases["options"] = options[options > 0].astype(np.uint8)
    phrases["links"] = phrases["links"][np.repeat(is_kept, target["lengths"])]
    for rows, kept in (source, options > 0), (target, is_kept):
        rows["ids"] = rows["ids"][np.repeat(kept, rows["lengths"])]
        rows["lengths"] = rows["lengths"][kept]
    for name in ("features", "joint_count"):
        phrases[name] = phrases[name][is_kept]


def _numbers_in(rows: dict[str, Any], words: list[str]) -> NDArray[np.int64]:
    """For each phrase, a sum that stands for its numerals and their marks."""
    parts = {
        n: _NUMERAL_OR_SYMBOL.findall(word) for n, word in enumerate(words) if not word.isalpha()
    }
    mixed = sum(bool(_DIGIT_IN_WORD.search(words[n])) for n in parts)
    digits_are_letters = mixed >= 10 and 5 * mixed > len(words)
    sums = np.zeros(len(words), np.int64)
    for n, found in parts.items():
        for part in filter(None, found):
            is_mark = part in _NUMBER_MARKS or unicodedata.category(part[0]) == "Sc"
            if is_mark or (part.isdecimal() and not digits_are_letters):
                sums[n] += zlib.crc32(part.encode())
    running = np.append(0, np.cumsum(sums[rows["ids"]]))
    return np.diff(running[np.append(0, np.cumsum(rows["lengths"], dtype=np.int64))])
