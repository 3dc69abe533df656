"""What the decoder gives: translations, each with the phrases that it was derived from."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from smt.core.arrays import F32, I32, I64, Sentences
from smt.decode.nbest import Found
from smt.decode.options import Batch, take_linked
from smt.decode.scoring import Scorer
from smt.phrases.bitext import UNLINKED


@dataclass(frozen=True, eq=False)
class Derivations:
    """A row for each translation, in order of sentence, and best first."""

    sentence: I32
    score: F32
    features: F32
    words: Sentences
    source_of_word: I32
    """The position in its source sentence that each word comes from, or UNLINKED."""
    step_of_word: I64
    step_starts: I64
    steps: Any
    """STEP records in target order. Options are numbered through all the tables in turn."""
    batch: Batch
    scorer: Scorer

    @classmethod
    def of(cls, found: Found, count: int, batch: Batch, scorer: Scorer) -> "Derivations":
        sentence, step_starts = found.sentence[:count], found.step_starts[: count + 1]
        steps = found.steps[: step_starts[-1]]
        firsts = batch.source.starts[sentence].repeat(step_starts[1:] - step_starts[:-1])
        steps["start"] -= firsts
        steps["end"] -= firsts
        options = scorer.options
        phrases, links = take_linked(options.target, options.links, steps["option"].astype(int))
        step_of_word = np.arange(len(steps)).repeat(phrases.lengths)
        sources = np.where(links == UNLINKED, links, links + steps["start"][step_of_word])
        words = Sentences(phrases.ids, phrases.starts[step_starts])
        rows = sentence, found.score[:count], found.features[:count]
        return cls(*rows, words, sources, step_of_word, step_starts, steps, batch, scorer)

    def phrases(self, row: int) -> Iterator[tuple[range, range, int]]:
        """Each step of a translation: its source words, its target words, and its option."""
        first, stop = self.step_starts[row : row + 2]
        bounds = np.searchsorted(self.step_of_word, np.arange(first, stop + 1))
        targets = pairwise((bounds - bounds[0]).tolist())
        for (start, end, option), span in zip(
            self.steps[first:stop].tolist(), targets, strict=True
        ):
            yield range(start, end), range(*span), option

    def is_of_prefix(self, option: int) -> bool:
        """Whether it stands for a typed word that no other option explained."""
        own = self.batch.tables[-1].target.size if self.batch.prefix else 0
        return option >= self.scorer.options.target.size - own

    def alternatives(self, option: int) -> list[list[int]]:
        """The other translations of an option's source phrase, best first."""
        options = self.scorer.options
        phrase = np.searchsorted(options.starts, option, side="right") - 1
        others = self.scorer.ranked["option"][options.starts[phrase] : options.starts[phrase + 1]]
        return [options.target.row(other).tolist() for other in others if other != option]
