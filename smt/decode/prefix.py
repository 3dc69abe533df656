"""What the search needs to begin a translation with given words (Wuebker et al. 2016).

An option may be used within the prefix only where its words agree with it, and the last one may
run on past its end. Each such use is a *placement*. People write what no phrase explains, so a
typed word may also stand for any one source word or for none, and source words may be passed over.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, I64, Sentences, int64, starts_of
from smt.core.jit import inline, kernel
from smt.decode.features import AFTER_PREVIOUS, FIRST_STATEFUL, NAMES
from smt.decode.features.length import LETTERS_IN_A_WORD
from smt.decode.options import Batch, Options, Prefix
from smt.decode.scoring import Scorer
from smt.phrases.bitext import UNLINKED
from smt.phrases.table import MATCH, quantize

ANYWHERE = -1
PLACEMENT = np.dtype(
    [
        ("before", "i4"),  # how many words of the prefix come before it, and are done after it
        ("after", "i4"),
        ("start", "i4"),  # its source span, which may be one word ANYWHERE, or empty
        ("length", "i4"),
        ("rank", "i4"),  # its option, in `Scorer.ranked`
    ]
)


def with_prefix(batch: Batch, prefix: Prefix, letters: Sequence[int]) -> Batch:
    """The batch of one sentence, with the prefix and its own options for words of those lengths."""
    lengths = np.zeros((len(letters), FIRST_STATEFUL))
    lengths[:, NAMES.index("phrases")] = lengths[:, NAMES.index("words")] = 1
    lengths[:, NAMES.index("letters")] = np.divide(letters, LETTERS_IN_A_WORD)
    features = quantize(lengths).repeat(2, axis=0)
    orientations = np.concatenate([table.features[:, AFTER_PREVIOUS:] for table in batch.tables])
    features[:, AFTER_PREVIOUS:] = orientations.mean(axis=0)
    starts, links = np.arange(len(features) + 1), np.array([UNLINKED, 0] * len(letters), np.int8)
    target = Sentences(prefix.words.ids.repeat(2), starts)
    own = Options(np.empty(0, MATCH), starts, target, links, features)
    return batch._replace(tables=[*batch.tables, own], prefix=prefix)


class Placements(NamedTuple):
    items: Any
    """PLACEMENT records, in order of `after`."""
    starts: I64
    """Where those start that bring the prefix to one word, two words, and so on."""
    affinity: F32
    """As in `Prefix`."""
    passing_over: F32

    @classmethod
    def of(cls, prefix: Prefix | None, scorer: Scorer) -> "Placements":
        if prefix is None:
            return _NO_PLACEMENTS
        own = scorer.options.target.size - 2 * len(prefix.words.ids)
        passing_over = prefix.passing_over.copy()
        rows = _place(prefix.words, scorer.options, scorer.ranked, own, passing_over)
        items = rows.view(PLACEMENT).ravel()
        items = items[np.argsort(items["after"], kind="stable")]
        return cls(items, starts_of(np.bincount(items["after"])[1:]), prefix.affinity, passing_over)

    @property
    def typed(self) -> int:
        return len(self.starts) - 1


_NO_PLACEMENTS = Placements(
    np.empty(0, PLACEMENT), starts_of([]), np.empty((0, 0), np.float32), np.empty(0, np.float32)
)


@kernel
def _place(words: Sentences, options: Options, ranked: Any, own: int, passing_over: F32) -> Any:
    """The prefix's own options start at `own`. One with no words makes passing over cheaper."""
    typed, rows = len(words.starts) - 1, []
    for j in range(typed):
        for option in range(own + 2 * words.starts[j], own + 2 * words.starts[j + 1]):
            length = int(options.links[options.target.starts[option]] != UNLINKED)
            rows.append((j, j + 1, ANYWHERE, length, option))
    for match in options.matches:
        start, length = int64(match.start), int64(match.length)
        for rank in range(options.starts[match.phrase], options.starts[match.phrase + 1]):
            first, stop = options.target.starts[ranked[rank].option : ranked[rank].option + 2]
            if first == stop and length == 1:
                passing_over[start] = max(passing_over[start], ranked[rank].estimate)
            for j in range(typed if first < stop else 0):
                if _agrees(words, j, options.target.ids, first, stop):
                    rows.append((j, min(j + stop - first, typed), start, length, rank))
    return np.array(rows, np.int32)


@inline
def _agrees(words: Sentences, j: int, ids: Any, first: int, stop: int) -> bool:
    for n in range(min(stop - first, len(words.starts) - 1 - j)):
        is_allowed = False
        for place in range(words.starts[j + n], words.starts[j + n + 1]):
            is_allowed |= words.ids[place] == ids[first + n]
        if not is_allowed:
            return False
    return True
