"""What the user asks of training, and all that training then chooses by the corpus."""

import os
from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np

from smt.core.arrays import I64, Sentences
from smt.core.errors import InputError
from smt.core.store import Contents, Stored
from smt.lm.order import check_order, choose_order
from smt.phrases.table import LONGEST_PHRASE

Units = Literal["words", "endings", "morphs"]
Tuning = Literal["dev", "held-out", "length"]

_FEWEST_HELD_OUT, _MOST_HELD_OUT = 100, 1000
_USUAL_PHRASE = 5
_TOKENS_FOR_CONTEXT = 20_000
_PRUNING_PAIRS, _PRUNING_TOKENS = (12_000, 28_000), (400_000, 1_200_000)
_MOST_MATCHING, _MATCHING_FADES = 0.8, (150, 1500)
"""Word order says little until there are pairs to learn it from."""


def in_random_order(pairs: int) -> I64:
    """A pair keeps its lot as the corpus grows, so one more pair changes a sample little."""
    return np.argsort(np.random.RandomState(0).random(pairs))


@dataclass(frozen=True)
class Recipe:
    """The options of `smt train`."""

    aligner: str = "hmm"
    passes: int | None = None
    phrase_length: int | None = None
    order: int | None = None
    arpa: str | os.PathLike[str] | None = None
    tune: bool = True
    tokenized: bool = False
    max_length: int = 250
    encoding: str | None = None
    hold_out_dev: bool = False

    def __post_init__(self) -> None:
        check_order(self.order)
        if self.phrase_length is not None and not 1 <= self.phrase_length <= LONGEST_PHRASE:
            raise InputError(f"phrase_length must be from 1 to {LONGEST_PHRASE}.")


@dataclass(frozen=True)
class Plan:
    pairs: int
    aligner: str
    units: Units
    """Whole words; the source's rare words without their endings; or stems and affixes."""
    matching: float
    """The share of each link that comes from one-to-one matching, in place of the aligner."""
    phrase_length: int
    pruning: float
    """The share of the long phrases that were seen once which is left out."""
    order: int
    context_model: bool
    tuning: Tuning
    """What sets the weights. With `length`, they keep their defaults but for the length."""
    held_out: int
    """How many pairs are kept from pilot models in turn, to choose the units and the weights."""

    @classmethod
    def of(
        cls,
        recipe: Recipe,
        units: Units,
        source: Sentences,
        target: Sentences,
        monolingual: Sentences,
        has_dev: bool,
    ) -> Self:
        pairs, tenth = source.size, source.size // 10
        may_tune = recipe.tune and tenth >= _FEWEST_HELD_OUT
        largeness = max(_ramp(pairs, _PRUNING_PAIRS), _ramp(len(source.ids), _PRUNING_TOKENS))
        return cls(
            pairs=pairs,
            aligner=recipe.aligner,
            units=units,
            matching=_MOST_MATCHING * (1 - _ramp(pairs, _MATCHING_FADES)) * (units == "morphs"),
            phrase_length=recipe.phrase_length or _USUAL_PHRASE,
            pruning=1 - (1 - largeness) ** 2,  # slowly at the end, for the last phrases cost most
            order=recipe.order or choose_order(Sentences.join([target, monolingual])),
            context_model=len(target.ids) >= _TOKENS_FOR_CONTEXT,
            tuning="dev" if has_dev else "held-out" if may_tune else "length",
            held_out=min(max(tenth, _FEWEST_HELD_OUT), _MOST_HELD_OUT, pairs),
        )

    def __str__(self) -> str:
        units = {
            "words": "whole words",
            "endings": "words, with the endings cut off the source's rare ones",
            "morphs": "stems and affixes",
        }
        length = f", with the length set on {self.held_out:,} held-out pairs" * (self.pairs > 1)
        weights = {
            "dev": "tuned on the dev pairs",
            "held-out": f"tuned on {self.held_out:,} held-out pairs",
            "length": f"the defaults{length}",
        }
        matching = f", and {self.matching:.0%} one-to-one matching" if self.matching else ""
        pruning = f", less {self.pruning:.0%} of the long ones seen once" if self.pruning else ""
        context = ", and a context model" if self.context_model else ""
        rows = {
            "units": units[self.units],
            "links": f"{self.aligner} on {self.pairs:,} pair{'s' * (self.pairs > 1)}{matching}",
            "phrases": f"up to {self.phrase_length} source words{pruning}",
            "fluency": f"a {self.order}-gram model{context}",
            "weights": weights[self.tuning],
        }
        return "\n".join(f"{name:9}{value}" for name, value in rows.items())

    def contents(self) -> Contents:
        return {name: getattr(self, name) for name in _SAVED}

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        plan = cls(**{name: stored.value(name, kind) for name, kind in _SAVED.items()})
        is_known = plan.units in get_args(Units) and plan.tuning in get_args(Tuning)
        stored.require(is_known, "the plan is not one of ours")
        return plan


def _ramp(size: int, ends: tuple[int, int]) -> float:
    """From 0 to 1, in equal steps for each doubling."""
    return round(float(np.interp(np.log(size), np.log(ends), [0, 1])), 2)


_SAVED: dict[str, type] = {
    "pairs": int,
    "aligner": str,
    "units": str,
    "matching": float,
    "phrase_length": int,
    "pruning": float,
    "order": int,
    "context_model": bool,
    "tuning": str,
    "held_out": int,
}
