"""Options for the words that the phrase table cannot translate.

Such a word is copied, takes a translation from the glossary, or borrows those of its relatives.
"""

from collections.abc import Sequence
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, Sentences, starts_of
from smt.decode.options import Options
from smt.phrases.table import (
    AFTER_PREVIOUS,
    FEATURE_UNIT,
    LETTERS_IN_A_WORD,
    Feature,
    PhraseTable,
    quantize,
)

Origin = Literal["learned", "copied", "glossary", "borrowed", "guessed"]

_BORROWED_OPTIONS = {1: 4, 2: 2}
"""How many of each part's best options are tried, by the number of parts."""


class Offer(NamedTuple):
    """One extra option: either literal words, or options of the phrase table end to end."""

    origin: Origin
    words: Sequence[int] = ()
    text: str | None = None
    """Exactly what to write."""
    lenders: Sequence[int] = ()
    """For each borrowed option, the source word that it translates."""
    borrowed: Sequence[int] = ()
    log_prior: float = 0.0
    unlike: float = 0.0
    letters: int = 0
    is_copy: bool = False
    """It is a copy where there was a choice."""


def borrow(
    parts: Sequence[int], first_option: I32, last_option: I32, log_prior: float, unlike: float
) -> list[Offer]:
    most = _BORROWED_OPTIONS[len(parts)]
    choices = [range(first_option[part], last_option[part])[:most] for part in parts]
    return [
        Offer("borrowed", (), None, parts, options, log_prior, unlike)
        for options in product(*choices)
    ]


def assemble(groups: Sequence[Sequence[Offer]], table: PhraseTable, orientations: F32) -> Options:
    """The offers for each word, as arrays. Literal words take the usual `orientations`."""
    offers = [offer for group in groups for offer in group]
    literal = Sentences.of(offer.words for offer in offers)
    parts = Sentences.of(offer.borrowed for offer in offers)
    lent = table.target.take(parts.ids)

    # Each offer has only one kind of word, so a mask interleaves the two kinds.
    lengths = literal.lengths + np.diff(lent.starts[parts.starts])
    is_lent = np.repeat(parts.lengths > 0, lengths)
    words, links = np.empty(len(is_lent), np.int32), np.zeros(len(is_lent), np.int8)
    words[is_lent], words[~is_lent] = lent.ids, literal.ids
    links[is_lent] = table.links[table.target.positions(parts.ids)]

    features = np.zeros((len(offers), table.features.shape[1]), np.float32)
    running = np.cumsum(table.features[parts.ids], axis=0, dtype=np.int64)
    features += (
        np.diff(np.vstack([features.sum(axis=0), running])[parts.starts], axis=0) * FEATURE_UNIT
    )
    log_prior, unlike, letters, is_copy = np.array([offer[5:] for offer in offers]).reshape(-1, 4).T
    features[:, AFTER_PREVIOUS:] = orientations
    features[:, Feature.PHRASES] = 1
    features[:, Feature.WORDS] = lengths
    features[:, Feature.LETTERS] += letters / LETTERS_IN_A_WORD
    features[:, Feature.TARGET_GIVEN_SOURCE] += log_prior
    features[:, Feature.SOURCE_GIVEN_TARGET] += log_prior
    features[:, Feature.COPIED] = is_copy
    features[:, Feature.BORROWED] = parts.lengths > 0
    features[:, Feature.UNLIKE] = unlike
    features[:, Feature.COMPOUND] = parts.lengths > 1
    starts = starts_of([len(group) for group in groups])
    return Options(starts, Sentences(words, starts_of(lengths)), links, quantize(features))
