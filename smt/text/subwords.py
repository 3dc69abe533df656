"""Words as runs of pieces: a stem, with prefixes before it and suffixes after.

An affix carries a joiner on the side that faces its stem, as in `re￭ read ￭ing`, so a translation's
pieces show how to put them together. A language that writes no spaces has only stems.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from smt.core.store import Contents, Stored, pack_strings
from smt.text.subwords_search import boundaries

JOINER = "￭"
LONGEST_WORD = 100

_LONGEST_PIECE = 30
_SHORTEST_STEM = 3
_PIECE_COST, _RANK_COST, _ODD_PLACE_COST, _STRAY_COST = 1.0, 0.1, 0.8, 1.3
_MOST_STRAY = 0.4


class Part(NamedTuple):
    piece: str
    end: int
    """Where it ends in its word."""


def letters_of(piece: str) -> str:
    return piece.strip(JOINER) or piece


def shown(piece: str) -> str:
    """As a grammar would print it."""
    return piece if piece == letters_of(piece) else piece.replace(JOINER, "-")


def is_prefix(piece: str) -> bool:
    return len(piece) > 1 and piece.endswith(JOINER)


def is_suffix(piece: str) -> bool:
    return len(piece) > 1 and piece.startswith(JOINER)


@dataclass(frozen=True)
class Subwords:
    cuts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The pieces of each training word that has several."""
    unspaced: bool = False

    def __bool__(self) -> bool:
        return bool(self.cuts)

    def divide(self, word: str, known: Mapping[str, int]) -> list[Part]:
        """A word as pieces, if it is mostly made of `known` ones, which are ranked by frequency."""
        if pieces := self.cuts.get(word):
            return list(_placed(pieces))
        if word in known or len(word) > LONGEST_WORD or not word[0].isalpha():
            return [Part(word, len(word))]
        parts = self._cheapest(word, known)
        found = [piece for piece, _ in parts if piece in known]
        stray = 1 - sum(len(letters_of(piece)) for piece in found) / len(word)
        stem = max((len(piece) for piece in found if JOINER not in piece), default=0)
        if stem < _SHORTEST_STEM or stray > _MOST_STRAY:
            return [Part(word, len(word))]
        return parts

    def _cheapest(self, word: str, known: Mapping[str, int]) -> list[Part]:
        """Letters that no piece covers come out as pieces that are not known."""
        places = boundaries(word)
        # For each place, and whether a stem has come yet: the cost, and the parts so far.
        best: dict[tuple[int, bool], tuple[float, tuple[Part, ...]]] = {(0, False): (0.0, ())}
        for n, start in enumerate(places[:-1]):
            for has_stem in (False, True):
                if (start, has_stem) not in best:
                    continue
                cost, parts = best[start, has_stem]
                steps = [(_STRAY_COST, Part("", places[n + 1]), has_stem)]
                for end in places[n + 1 : n + _LONGEST_PIECE]:
                    for more, piece in self._readings(word[start:end], has_stem, known):
                        steps.append((more, Part(piece, end), has_stem or JOINER not in piece))
                for more, part, then in steps:
                    if cost + more < best.get((part.end, then), (math.inf,))[0]:
                        best[part.end, then] = cost + more, (*parts, part)
        _, parts = best.get((len(word), True)) or best[len(word), False]
        return _with_strays(word, parts)

    def _readings(
        self, text: str, has_stem: bool, known: Mapping[str, int]
    ) -> Iterator[tuple[float, str]]:
        affix = JOINER + text if has_stem else text + JOINER
        if affix in known:
            yield _PIECE_COST + _RANK_COST * math.log1p(known[affix]), affix
        if text in known and (self.unspaced or len(text) >= _SHORTEST_STEM):
            odd = _ODD_PLACE_COST * (has_stem and not self.unspaced)
            yield _PIECE_COST + _RANK_COST * math.log1p(known[text]) + odd, text

    def joins(self, left: str, right: str) -> bool:
        """Whether two neighbouring pieces are of one word."""
        have_letters = any(map(str.isalpha, left)) and any(map(str.isalpha, right))
        return have_letters and (self.unspaced or is_prefix(left) or is_suffix(right))

    def contents(self) -> Contents:
        cuts = pack_strings([" ".join(pieces) for pieces in self.cuts.values()])
        return {"cuts": cuts, "unspaced": self.unspaced}

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        rows = [row.split(" ") for row in stored.strings("cuts")]
        stored.require(all(map(all, rows)), "a piece is empty")
        cuts = {"".join(map(letters_of, pieces)): pieces for pieces in rows}
        return cls(cuts, stored.value("unspaced", bool))


def _placed(pieces: Sequence[str]) -> Iterator[Part]:
    end = 0
    for piece in pieces:
        end += len(letters_of(piece))
        yield Part(piece, end)


def _with_strays(word: str, parts: Sequence[Part]) -> list[Part]:
    joined: list[Part] = []
    for n, (piece, end) in enumerate(parts):
        if piece or n + 1 == len(parts) or parts[n + 1].piece:
            joined.append(Part(piece or word[joined[-1].end if joined else 0 : end], end))
    return joined
