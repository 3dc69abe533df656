"""What a file in `features/` has to give: the two kinds of feature that the search can take on.

The score of a translation is the weighted sum of its features (Och and Ney 2002).
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Protocol, Self

from numpy.typing import NDArray

from smt.core.arrays import F64, Sentences
from smt.core.store import Contents, Stored
from smt.phrases.bitext import Bitext
from smt.phrases.statistics import PhraseStatistics


class OptionFeature(NamedTuple):
    """Numbers that belong to a translation option, wherever it is used."""

    weights: Mapping[str, float]
    """The name of each, and its weight before tuning."""
    measure: Callable[[PhraseStatistics], Iterable[NDArray[Any]]] | None = None
    """Gives each of them for every phrase pair. Without it, only other tables have the feature."""


class Evidence(NamedTuple):
    """What the model of a stateful feature can learn from."""

    bitext: Bitext
    target_text: Sentences
    """The target side of the bitext, and the monolingual text."""
    target_words: int
    order: int


class FeatureModel(Protocol):
    """A named tuple of arrays, so that kernels can take it."""

    @classmethod
    def blank(cls) -> Self:
        """Stands in where the feature is off, so that one compiled search serves every model."""

    @property
    def start_state(self) -> int: ...

    def for_source(self, source: Sentences) -> Self:
        """The model, ready to translate these sentences."""

    def estimates(self, phrases: Sentences) -> F64:
        """A guess at each target phrase's value, before its context is known."""

    def contents(self) -> Contents: ...

    @classmethod
    def restore(cls, stored: Stored, target_words: int) -> Self: ...


class StatefulFeature(NamedTuple):
    """A number that depends on what was translated before, which it sums up in an integer.

    Hypotheses are recombined only if each feature has the same state in both.
    """

    name: str
    weight: float
    """Before tuning."""
    model: type[FeatureModel]
    learn: Callable[[Evidence], FeatureModel] | None
    extend: Callable[..., tuple[float, int]]
    """A compiled step, from (model, state, options, the new hypothesis, whether it is complete)
    to the value of the hypothesis's last phrase, and the state after it."""
