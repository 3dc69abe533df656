"""Links as lines of `i-j`, counted in the input's own space-separated tokens."""

import numpy as np

from smt.align.links import Links
from smt.core.arrays import I64, U8
from smt.core.jit import inline, kernel
from smt.text.encode import Tokens

_DASH, _SPACE, _LINE_FEED, _ZERO = b"- \n0"


def pharaoh(links: Links, source: Tokens, target: Tokens) -> bytes:
    lines = len(links.starts) - 1
    pair = np.repeat(np.arange(lines), np.diff(links.starts))
    i = source.chunks[source.sentences.starts[pair] + links.i].astype(np.int64)
    j = target.chunks[target.sentences.starts[pair] + links.j]
    width = int(max(i.max(initial=0), j.max(initial=0))) + 1
    keys = (pair * width + i) * width + j
    keys.sort(kind="stable")  # which is quick when they are nearly in order
    text = np.empty(len(keys) * 2 * (len(str(width)) + 1) + lines, np.uint8)
    return text[: _write(keys, width, lines, text)].tobytes()


def is_unspaced(source: Tokens, target: Tokens) -> bool:
    """Whether a side, such as raw Chinese, has too few chunks to tell its words apart."""
    chunks = [
        (side.chunks[side.sentences.starts[1:][side.sentences.lengths > 0] - 1] + 1).sum()
        for side in (source, target)
    ]
    return bool(2 * min(chunks) < min(len(source.chunks), len(target.chunks)))


@inline
def _write_number(text: U8, at: int, number: int, then: int) -> int:
    digits, power = 1, 10
    while number >= power:
        digits, power = digits + 1, power * 10
    for place in range(digits - 1, -1, -1):
        text[at + place] = _ZERO + number % 10
        number //= 10
    text[at + digits] = then
    return at + digits + 1


@kernel
def _write(keys: I64, width: int, lines: int, text: U8) -> int:
    at = n = 0
    for line in range(lines):
        first, start = line * width * width, at
        while n < len(keys) and keys[n] < first + width * width:
            if n == 0 or keys[n] != keys[n - 1]:
                i, j = divmod(keys[n] - first, width)
                at = _write_number(text, at, i, _DASH)
                at = _write_number(text, at, j, _SPACE)
            n += 1
        at = max(at, start + 1)  # the line feed takes the place of the last space
        text[at - 1] = _LINE_FEED
    return at
