"""A phrase taken apart."""

from collections.abc import Sequence
from typing import NamedTuple

Token = Sequence[int]
"""A row of `arithmetic.expand`."""


class Analysis(NamedTuple):
    """A number, its tokens, and the letters of each."""

    number: int
    tokens: Sequence[Token]
    pieces: Sequence[str]
    confidence: float = 1.0

    @property
    def phrase(self) -> str:
        return "".join(self.pieces)
