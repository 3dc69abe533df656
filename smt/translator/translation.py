"""A translation, and how it came about."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from smt.decode.features import NAMES
from smt.phrases.bitext import UNLINKED
from smt.text.segment.segmentation import letters_of, shown
from smt.text.tokenizer import Span
from smt.translator.drafts import Draft, Origin
from smt.translator.joining import join_source

if TYPE_CHECKING:
    from smt.viz import Picture


class Phrase(NamedTuple):
    """One step of a translation. Its spans count tokens, and it may hold only part of one."""

    source: range
    target: range
    origin: Origin
    relatives: list[str]
    """The known words whose translations an unknown word borrowed."""
    alternatives: list[str]
    source_text: str
    target_text: str
    """These two show a piece of a word with a hyphen, as in `-ing`."""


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
        return [token for draft in self.drafts for token in join_source(draft.source)[0]]

    @property
    def target(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @cached_property
    def links(self) -> list[tuple[int, int]]:
        """(source token, target token). A target token with no link was inserted."""
        links = (
            (source_of[i], j)
            for draft, source_of, target_of in self._placed()
            for i, j in zip(draft.sources, target_of, strict=True)
            if UNLINKED not in (i, j)
        )
        return list(dict.fromkeys(links))

    @cached_property
    def phrases(self) -> list[Phrase]:
        """In the order of the translation."""
        phrases, target, written = [], self.target, 0
        for draft, source_of, target_of in self._placed():
            sources, targets = _source_labels(draft), _target_labels(draft, target_of, target)
            for (start, end), (low, high), origin, relatives, others in draft.steps():
                kept = [n for n in range(low, high) if target_of[n] != UNLINKED]
                first = target_of[kept[0]] if kept else written
                written = target_of[kept[-1]] + 1 if kept else written
                spans = range(source_of[start], source_of[end - 1] + 1), range(first, written)
                texts = " ".join(sources[start:end]), " ".join(targets[n] for n in kept)
                phrases.append(Phrase(*spans, origin, relatives, others, *texts))
        return phrases

    @property
    def features(self) -> dict[str, float]:
        """Unweighted, in natural logs or counts."""
        totals = sum((draft.features for draft in self.drafts), np.zeros(len(NAMES)))
        return dict(zip(NAMES, totals.tolist(), strict=True))

    @property
    def shares(self) -> dict[str, float]:
        """Each feature's part of the score."""
        totals = sum((draft.shares for draft in self.drafts), np.zeros(len(NAMES)))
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

    def _placed(self) -> Iterator[tuple[Draft, list[int], list[int]]]:
        """Each sentence, with the line's token for each of its source and target pieces."""
        i = j = 0
        for draft in self.drafts:
            (tokens, token_of), (words, word_of) = join_source(draft.source), draft.joined
            target_of = [n if n == UNLINKED else j + n for n in word_of]
            yield draft, [i + n for n in token_of], target_of
            i, j = i + len(tokens), j + len(words)


def _source_labels(draft: Draft) -> list[str]:
    return [
        word.text if word.folded == letters_of(word.folded) else shown(word.folded)
        for word in draft.source
    ]


def _target_labels(draft: Draft, target_of: list[int], target: list[str]) -> list[str]:
    sizes = Counter(target_of)
    return [
        target[j] if sizes[j] == 1 and j != UNLINKED else shown(piece.word)
        for piece, j in zip(draft.pieces, target_of, strict=True)
    ]
