"""The one hash table of the kernels: open addressing over rows of an int64 array.

A row is a key and its value, side by side in one cache line. Keys are not negative. A table never
grows by itself, so its owner sizes it, or makes a larger one before it fills.
"""

import numpy as np

from smt.core.arrays import I64, Sentences, int64
from smt.core.jit import inline, kernel

KEY, VALUE = 0, 1
EMPTY = -1
EMPTY_PHRASE = 0x243F6A8885A308D3
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def new_table(entries: int, load: float = 0.5) -> I64:
    """An empty table with room for that many entries."""
    return np.full((int(entries / load) + 1, 2), EMPTY, np.int64)


@inline
def pair_key(high: int, low: int) -> int:
    """One key from two numbers that each fit in 31 bits."""
    return (int64(high) << 32) | int64(low)


@inline
def home_row(table: I64, key: int) -> int:
    """The row where the search for `key` starts. Tables have under 2**32 rows, of any number."""
    mixed = np.uint64(key) * _GOLDEN
    mixed = ((mixed ^ (mixed >> _HALF)) * _GOLDEN) >> _HALF
    return int64((mixed * np.uint64(len(table))) >> _HALF)


@inline
def find_row(table: I64, key: int) -> int:
    """The row that holds `key`, or else the empty row where it belongs."""
    row = home_row(table, key)
    while table[np.uint64(row), KEY] != key and table[np.uint64(row), KEY] != EMPTY:
        row = row + 1 if row + 1 < len(table) else 0
    return row


@inline
def lookup(table: I64, key: int) -> int:
    """The value of `key`, or EMPTY."""
    return table[np.uint64(find_row(table, key)), VALUE]


@inline
def intern(table: I64, key: int, fresh: int) -> int:
    """The value of `key`, which becomes `fresh` if the key is new."""
    row = np.uint64(find_row(table, key))
    if table[row, KEY] == EMPTY:
        table[row, KEY] = key
        table[row, VALUE] = fresh
    return table[row, VALUE]


@kernel
def _insert_all(table: I64, keys: I64, values: I64) -> None:
    for n in range(len(keys)):
        intern(table, keys[n], values[n])


def table_of(keys: I64, values: I64, load: float = 0.5, spare: int = 0) -> I64:
    """A table of these entries, with room for `spare` more."""
    table = new_table(len(keys) + spare, load)
    _insert_all(table, np.ascontiguousarray(keys), np.ascontiguousarray(values))
    return table


@inline
def extend_key(key: int, word: int) -> int:
    """A phrase is known by a 63-bit hash of its words, built up from EMPTY_PHRASE."""
    mixed = (np.uint64(key) ^ np.uint64(word + 2)) * np.uint64(0xD6E8FEB86659FD93)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return int64(mixed >> np.uint64(1))


@kernel
def phrase_keys(phrases: Sentences) -> I64:
    keys = np.empty(len(phrases.starts) - 1, np.int64)
    for n in range(len(keys)):
        key = EMPTY_PHRASE
        for position in range(phrases.starts[n], phrases.starts[n + 1]):
            key = extend_key(key, phrases.ids[position])
        keys[n] = key
    return keys
