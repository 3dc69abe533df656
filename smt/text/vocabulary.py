"""The words of one language, numbered."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

from smt.core.store import Contents, Stored, pack_strings

UNKNOWN = -1


class Vocabulary:
    """Every id is a real word: models that need markers number them past the end."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self.index

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: n for n, word in enumerate(self.words)}

    @cached_property
    def listed(self) -> str:
        """The words in order, each between line breaks, to be searched quickly."""
        return "\n".join(["", *self.words, ""])

    def ids(self, words: Iterable[str]) -> list[int]:
        index = self.index
        return [index.get(word, UNKNOWN) for word in words]

    def contents(self) -> Contents:
        return {"words": pack_strings(self.words)}

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        return cls(stored.strings("words"))
