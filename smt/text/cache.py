"""Most of a text repeats, so work on a chunk or a word is done once and remembered."""

from collections.abc import Callable, Sized
from typing import Any, TypeVar

Key = TypeVar("Key", bound=Sized)
Value = TypeVar("Value", bound=Sized)

_ENTRY_BYTES = 130  # of Python's own, for two objects and their place in a dict


class Cache(dict[Key, Value]):
    """`cache[key]` is `compute(key)`. It holds about `limit` bytes, and then starts afresh.

    A hit runs no Python code. Threads may share one, since a race only repeats some work, and it
    is pickled empty.
    """

    def __init__(
        self, compute: Callable[[Key], Value], item_bytes: int, limit: float = 32 << 20
    ) -> None:
        """`item_bytes` is the rough size of each item of a value."""
        self._compute, self._item_bytes, self._limit = compute, item_bytes, limit
        self._size = 0

    def __missing__(self, key: Key) -> Value:
        return self.keep(key, self._compute(key))

    def keep(self, key: Key, value: Value) -> Value:
        self._size += _ENTRY_BYTES + 2 * len(key) + self._item_bytes * len(value)
        self[key] = value
        if self._size > self._limit:
            self._size = 0
            self.clear()
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return Cache, (self._compute, self._item_bytes, self._limit)
