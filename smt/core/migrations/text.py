"""Earlier formats of the text parts that aligners and translators share."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

_FOLDED_AWAY = re.compile(
    "[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]|(?<=i)\u0307"
)


def unpack_strings(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode("utf-8", "surrogatepass").split("\n")[:-1]


def pack_strings(strings: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join([*strings, ""]).encode("utf-8", "surrogatepass"), np.uint8)


def tokenizer_from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    return old | {"dotless_i": False, "abbreviations": []}


def words_from_format_1(packed: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Words lose invisible characters and the dot left by İ, unless two would become one."""
    words = unpack_strings(packed)
    if not _FOLDED_AWAY.search("".join(word for word in words if not word.isascii())):
        return packed
    taken = {"", *words}
    for n, word in enumerate(words):
        if (plain := _FOLDED_AWAY.sub("", word)) not in taken:
            words[n] = plain
            taken.add(plain)
    return pack_strings(words)
