"""A translation, and how it came about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from smt.decode.weights import NAMES, WEIGHTS
from smt.phrases.bitext import UNLINKED
from smt.text.tokenizer import Span
from smt.translator.drafts import Draft, Origin

if TYPE_CHECKING:
    from smt.viz import Picture


class Phrase(NamedTuple):
    """One step of a translation. Its spans count tokens."""

    source: range
    target: range
    origin: Origin
    relatives: list[str]
    """The known words whose translations an unknown word borrowed."""
    alternatives: list[str]


@dataclass(frozen=True, repr=False)
class Translation:
    text: str
    spans: Sequence[Span]
    """Where each target token stands in `text`."""
    drafts: Sequence[Draft]
    """One for each sentence of the input."""

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Translation({self.text!r})"

    @property
    def score(self) -> float:
        return sum(draft.score for draft in self.drafts)

    @property
    def source(self) -> list[str]:
        return [word.text for draft in self.drafts for word in draft.source]

    @property
    def target(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @cached_property
    def links(self) -> list[tuple[int, int]]:
        """(source token, target token). A target token with no link was inserted."""
        return [
            (i + source, j + n)
            for draft, i, j in self._placed()
            for n, source in enumerate(draft.sources)
            if source != UNLINKED
        ]

    @cached_property
    def phrases(self) -> list[Phrase]:
        """In the order of the translation."""
        return [
            Phrase(range(i + start, i + end), range(j + low, j + high), origin, relatives, others)
            for draft, i, j in self._placed()
            for (start, end), (low, high), origin, relatives, others in draft.steps()
        ]

    @property
    def features(self) -> dict[str, float]:
        """Unweighted, in natural logs or counts."""
        totals = sum((draft.features for draft in self.drafts), np.zeros(WEIGHTS))
        return dict(zip(NAMES, totals.tolist(), strict=True))

    @property
    def shares(self) -> dict[str, float]:
        """Each feature's part of the score."""
        totals = sum((draft.shares for draft in self.drafts), np.zeros(WEIGHTS))
        return dict(zip(NAMES, totals.tolist(), strict=True))

    def as_json(self) -> dict[str, Any]:
        linked = {j for _, j in self.links}
        return {
            "text": self.text,
            "score": round(self.score, 4),
            "source_tokens": self.source,
            "target_tokens": self.target,
            "links": self.links,
            "inserted": [j for j in range(len(self.spans)) if j not in linked],
            "phrases": [
                {
                    "source": [phrase.source.start, phrase.source.stop],
                    "target": [phrase.target.start, phrase.target.stop],
                    "origin": phrase.origin,
                }
                for phrase in self.phrases
            ],
            "features": {name: round(value, 4) for name, value in self.features.items()},
        }

    def explain(self) -> str:
        """Which words gave which, the alternatives, and each feature's share of the score."""
        from smt.translator.explain import explain

        return explain(self)

    def picture(self) -> "Picture":
        from smt.viz import Picture

        return Picture(self.source, self.target, [(i, j, 1.0) for i, j in self.links])

    def _repr_svg_(self) -> str:
        return self.picture().svg()

    def _placed(self) -> Iterator[tuple[Draft, int, int]]:
        """Each sentence, after that many source and target tokens."""
        i = j = 0
        for draft in self.drafts:
            yield draft, i, j
            i, j = i + len(draft.source), j + len(draft.sources)
