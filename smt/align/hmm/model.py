"""What the default aligner has learned, as the plain arrays that are saved and sent to workers."""

import math
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from smt.align.dictionary import LinkCounts
from smt.align.forms import Forms, PrefixClasses
from smt.align.hmm.jumps import JUMPS_SHAPE
from smt.align.hmm.posteriors import Expectations, PositionModel, expect
from smt.align.hmm.ratios import RatioTable, build_ratio_table
from smt.align.links import Posteriors
from smt.align.options import MOST_TOKENS
from smt.align.side import Sides
from smt.core.arrays import F32, I32, I64, Bools
from smt.core.numbering import pair_keys
from smt.core.store import Contents, Stored

_FAINTEST = 0.01
_MOST_COMMON_WORDS = 1024


@dataclass(frozen=True)
class SideParameters:
    """The parameters that belong to one language. Each array's last row is for UNKNOWN."""

    forms: I32
    backoff: F32
    """By class."""
    nulls: F32
    """By word: see `PositionModel`."""
    tokens: F32
    """By word: how often training saw it."""

    def contents(self) -> Contents:
        return {"backoff": self.backoff, "null_ratios": self.nulls, "tokens": self.tokens}

    @classmethod
    def restore(cls, stored: Stored, classes: PrefixClasses) -> Self:
        backoff = _weights(stored, "backoff", len(classes) + 1)
        nulls, tokens = (_weights(stored, n, len(classes.forms)) for n in ("null_ratios", "tokens"))
        return cls(classes.forms, backoff, nulls, tokens)


@dataclass(frozen=True)
class HmmModel:
    source: SideParameters
    target: SideParameters
    pairs: I32
    """[entry, side]: the classes of each entry of the ratio table. Those of words come first."""
    ratios: F32
    """[entry, direction]"""
    counts: F32
    """The expected number of links, for the entries of words."""
    lookalike: float
    jumps: F32
    max_length: int
    tension: float | None = None
    """The early passes' pull to the diagonal, which takes the place of the jumps."""

    name = "hmm"

    @property
    def tokens(self) -> tuple[F32, F32]:
        return self.source.tokens, self.target.tokens

    @cached_property
    def ratio_table(self) -> RatioTable:
        backoffs = self.source.backoff, self.target.backoff
        forms = self.source.forms, self.target.forms
        # A model of a small corpus will seldom be asked enough to repay a large table.
        common = min(math.isqrt(int(self.source.tokens.sum())), _MOST_COMMON_WORDS)
        return build_ratio_table(self.pairs, self.ratios, backoffs, forms, self.lookalike, common)

    def expect(
        self, source: Forms, target: Forms, *, faintest: float = _FAINTEST, count_every: int = 0
    ) -> Expectations:
        """Keep the cells whose mean posterior is `faintest` or more."""
        nulls, cutoff = (self.source.nulls, self.target.nulls), 2.0 * min(faintest, _FAINTEST)
        positions = PositionModel(self.tension is None, self.tension or 0.0, self.jumps, *nulls)
        return expect(
            self.ratio_table, positions, source, target, self.max_length, cutoff, count_every
        )

    def posteriors(self, source: Forms, target: Forms, faintest: float) -> Posteriors:
        return self.expect(source, target, faintest=faintest).cells

    def best_links(self, cells: Posteriors, source: Forms, target: Forms) -> tuple[Bools, Bools]:
        return (
            _most_probable(target.starts[cells.pair] + cells.j, cells.forward),
            _most_probable(source.starts[cells.pair] + cells.i, cells.reverse),
        )

    def link_counts(self) -> LinkCounts:
        f, e = self.pairs[: len(self.counts)].T
        source_unlinked, target_unlinked = (
            np.maximum(seen - np.bincount(words, self.counts, len(seen)), 0)
            for words, seen in zip((f, e), self.tokens, strict=True)
        )
        return LinkCounts(f, e, self.counts, self.counts, (source_unlinked, target_unlinked))

    def with_positions(self, **changes: Any) -> Self:
        """Change fields that the ratio table does not depend on, without building it again."""
        changed = replace(self, **changes)
        if "ratio_table" in vars(self):
            vars(changed)["ratio_table"] = self.ratio_table
        return changed

    def with_max_length(self, max_length: int) -> Self:
        return self.with_positions(max_length=max_length)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def contents(self) -> Contents:
        # Training finds the entries in the order of the corpus, which could be read back from them.
        order = np.argsort(pair_keys(*self.pairs.T))
        return {
            "name": self.name,
            "max_length": self.max_length,
            "source": self.source.contents(),
            "target": self.target.contents(),
            "class_pairs": self.pairs[order],
            "ratios": self.ratios[order],
            "link_counts": self.counts[order[: len(self.counts)]],
            "lookalike_ratio": self.lookalike,
            "jumps": self.jumps,
            "diagonal_tension": self.tension,
        }

    @classmethod
    def restore(cls, stored: Stored, sides: Sides) -> Self:
        pairs = stored.array("class_pairs", np.int32, (None, 2), range(2**31))
        counts = _weights(stored, "link_counts", None)
        for members, side in zip(pairs.T, sides, strict=True):
            words = members[: len(counts)].max(initial=-1) < len(side.vocabulary)
            inside = members.max(initial=-1) < len(side.classes) and len(counts) <= len(pairs)
            stored.require(words and inside, "class_pairs is out of range")
        max_length = stored.value("max_length", int)
        lookalike = stored.value("lookalike_ratio", float)
        tension = stored.value("diagonal_tension", float) if "diagonal_tension" in stored else None
        sound = 0 <= (tension or 0) < 4 and 0 <= lookalike < 1e9 and 0 < max_length <= MOST_TOKENS
        stored.require(sound, "a setting is out of range")
        return cls(
            SideParameters.restore(stored.part("source"), sides[0].classes),
            SideParameters.restore(stored.part("target"), sides[1].classes),
            pairs,
            _weights(stored, "ratios", len(pairs), 2),
            counts,
            lookalike,
            _weights(stored, "jumps", *JUMPS_SHAPE),
            max_length,
            tension,
        )


def _weights(stored: Stored, name: str, *shape: int | None) -> F32:
    return stored.array(name, np.float32, shape, range(2**62))


def _most_probable(tokens: I64, posteriors: F32) -> Bools:
    """Each token's first most probable link, unless having none is more probable."""
    size = tokens.max(initial=-1) + 1
    best = np.zeros(size, np.float32)
    np.maximum.at(best, tokens, posteriors)
    unlinked = 1 - np.bincount(tokens, posteriors, size)
    rows = np.flatnonzero((posteriors == best[tokens]) & (best + 1e-6 >= unlinked)[tokens])
    first = np.full(size, len(tokens))
    np.minimum.at(first, tokens[rows], rows)
    return first[tokens] == np.arange(len(tokens))
