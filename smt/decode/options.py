"""Translation options: what some spans of a batch of sentences may become.

The decoder takes a list of such tables. The phrase table gives one, and whatever else knows a
translation, such as a glossary, adds another.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, I8, I16, I32, I64, Bools, Sentences, int64, starts_of
from smt.core.jit import inline, kernel


class Options(NamedTuple):
    matches: Any
    """`phrases.table.MATCH` records: where in the batch each source phrase stands."""
    starts: I64
    """Where the options of each source phrase start. Each has at least one."""
    target: Sentences
    """Ids past the vocabulary stand for words from outside it."""
    links: I8
    """For each target word, the word of its source phrase that it comes from, or UNLINKED."""
    features: I16
    """[option, feature], in the order of `features.NAMES` and in steps of FEATURE_UNIT."""

    @classmethod
    def join(cls, tables: Sequence["Options"]) -> "Options":
        """One table, with the options of each in turn."""
        if len(tables) == 1:
            return tables[0]
        matches, starts, targets, links, features = zip(*tables, strict=True)
        sizes = [own[1:] - own[:-1] for own in starts]
        joined = np.concatenate(matches)
        joined["phrase"] += np.repeat(starts_of([*map(len, sizes)])[:-1], [*map(len, matches)])
        return cls(
            joined,
            starts_of(np.concatenate(sizes)),
            Sentences.join(targets),
            np.concatenate(links),
            np.concatenate(features),
        )


class Prefix(NamedTuple):
    """How the translation of one sentence must begin.

    Its own options are the last table's, and stand at no span. For each of `words.ids` in turn,
    one has that word with no link, and one links it to a source word.
    """

    words: Sentences
    """A row for each place, with the words that may stand there."""
    affinity: F32
    """[place, i]: the score of an own option that links the place to word i, or to UNLINKED."""
    passing_over: F32
    """For each source word, the score of leaving it out."""


class Batch(NamedTuple):
    """Sentences to translate. Each word has an option of its own in one of the tables."""

    source: Sentences
    walls: Bools
    """For each word, whether nothing may be moved across it."""
    tables: Sequence[Options]
    prefix: Prefix | None = None


def take_linked(target: Sentences, links: I8, options: I64) -> tuple[Sentences, I8]:
    """The target words of some options, and their links."""
    starts = starts_of(target.starts[options + 1] - target.starts[options])
    taken = Sentences(np.empty(starts[-1], np.int32), starts), np.empty(starts[-1], np.int8)
    _copy_linked(target, links, options, *taken)
    return taken


@kernel
def _copy_linked(target: Sentences, links: I8, options: I64, out: Sentences, out_links: I8) -> None:
    for n, option in enumerate(options):
        for j in range(out.starts[n + 1] - out.starts[n]):
            here, there = out.starts[n] + j, target.starts[option] + j
            out.ids[here], out_links[here] = target.ids[there], links[there]


@inline
def token_at(options: Options, position: int, tokens: I32) -> int:
    """A model's own id for a target word. The last of its `tokens` is for words from outside."""
    word = min(options.target.ids[np.uint64(position)], len(tokens) - 1)
    return int64(tokens[np.uint64(word)])
