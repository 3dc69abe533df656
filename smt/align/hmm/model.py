"""What an aligner has learned, as the plain arrays that are saved and sent to a cluster."""

import math
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from smt.align.forms import Classes
from smt.align.hmm.diagonal import PositionTable, first_cells, shape_keys
from smt.align.hmm.jumps import JUMPS_SHAPE
from smt.align.hmm.posteriors import HMM, TABLE, Expectations, Positions, Text, expect
from smt.align.hmm.ratios import Lexicon, build_lexicon
from smt.align.settings import MOST_TOKENS
from smt.core.arrays import F32, I32
from smt.core.hashing import table_of
from smt.core.store import Contents, Stored

_FAINTEST = 0.01
_MOST_COMMON_WORDS = 1024


@dataclass(frozen=True)
class Language:
    """The parameters that belong to one side. Each array's last row is for UNKNOWN."""

    forms: I32
    backoff: F32
    """By class."""
    nulls: F32
    """By word: see `Positions`."""
    tokens: F32
    """By word: how often training saw it."""


@dataclass(frozen=True)
class Model:
    source: Language
    target: Language
    pairs: I32
    """[entry, side]: the classes of each entry of the lexicon. Those of words come first."""
    ratios: F32
    """[entry, direction]"""
    counts: F32
    """[entry, direction]: the expected number of links, for the entries of words."""
    lookalike: float
    kind: int
    tension: float
    jumps: F32
    position_table: PositionTable
    max_length: int

    @cached_property
    def lexicon(self) -> Lexicon:
        backoffs = self.source.backoff, self.target.backoff
        forms = self.source.forms, self.target.forms
        # A model of a small corpus will seldom be asked enough to repay a large table.
        common = min(math.isqrt(int(self.source.tokens.sum())), _MOST_COMMON_WORDS)
        return build_lexicon(self.pairs, self.ratios, backoffs, forms, self.lookalike, common)

    @cached_property
    def positions(self) -> Positions:
        shapes, weights = self.position_table
        firsts = table_of(shape_keys(shapes), first_cells(shapes)[:-1])
        nulls = self.source.nulls, self.target.nulls
        return Positions(self.kind, self.tension, firsts, weights, self.jumps, *nulls)

    def expect(
        self, source: Text, target: Text, *, faintest: float = _FAINTEST, count_every: int = 0
    ) -> Expectations:
        """Keep the cells whose mean posterior is `faintest` or more, or a textbook model's all."""
        cutoff = 0.0 if self.kind == TABLE else 2.0 * min(faintest, _FAINTEST)
        return expect(
            self.lexicon, self.positions, source, target, self.max_length, cutoff, count_every
        )

    def with_positions(self, **changes: Any) -> Self:
        """Change fields that the lexicon does not depend on, without building it again."""
        changed = replace(self, **changes)
        if "lexicon" in vars(self):
            vars(changed)["lexicon"] = self.lexicon
        return changed

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def contents(self) -> Contents:
        sides = {"source": vars(self.source), "target": vars(self.target)}
        table = {"position_table": self.position_table._asdict()}
        return (
            self.__getstate__()
            | table
            | {
                side: {name: array for name, array in arrays.items() if name != "forms"}
                for side, arrays in sides.items()
            }
        )

    @classmethod
    def restore(cls, stored: Stored, source: Classes, target: Classes) -> Self:
        pairs = stored.array("pairs", np.int32, (None, 2), range(2**31))
        counts = _weights(stored, "counts", (None, 2))
        for side, classes in enumerate((source, target)):
            words = pairs[: len(counts), side].max(initial=-1) < len(classes.levels[0])
            inside = pairs[:, side].max(initial=-1) < len(classes) and len(counts) <= len(pairs)
            stored.require(words and inside, "pairs is out of range")
        table = stored.part("position_table")
        shapes = table.array("shapes", np.int32, (None, 2), range(1, MOST_TOKENS + 1))
        kind, max_length = stored.value("kind", int), stored.value("max_length", int)
        lookalike, tension = stored.value("lookalike", float), stored.value("tension", float)
        sound = 0 <= kind <= HMM and 0 <= tension < 4 and 0 <= lookalike < 1e9 and max_length > 0
        stored.require(sound, "a setting is out of range")
        return cls(
            _restore_language(stored.part("source"), source),
            _restore_language(stored.part("target"), target),
            pairs,
            _weights(stored, "ratios", (len(pairs), 2)),
            counts,
            lookalike,
            kind,
            tension,
            _weights(stored, "jumps", JUMPS_SHAPE),
            PositionTable(shapes, _weights(table, "weights", (first_cells(shapes)[-1], 2))),
            max_length,
        )


def _weights(stored: Stored, name: str, shape: tuple[int | None, ...]) -> F32:
    return stored.array(name, np.float32, shape, range(2**62))


def _restore_language(stored: Stored, classes: Classes) -> Language:
    by_word = (len(classes.forms),)
    backoff = _weights(stored, "backoff", (len(classes) + 1,))
    nulls, tokens = _weights(stored, "nulls", by_word), _weights(stored, "tokens", by_word)
    return Language(classes.forms, backoff, nulls, tokens)
