"""Options for the words that the phrase table cannot translate.

Such a word is copied, takes a translation from the glossary, or borrows those of its relatives.
"""

from collections.abc import Sequence
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, I64, Sentences, starts_of
from smt.decode.decoder import Decoder
from smt.decode.features import AFTER_PREVIOUS, NAMES
from smt.decode.features.length import LETTERS_IN_A_WORD
from smt.decode.options import Options
from smt.phrases.table import FEATURE_UNIT, MATCH, quantize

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


def assemble(
    positions: I64, groups: Sequence[Sequence[Offer]], decoder: Decoder, orientations: F32
) -> Options:
    """The offers for each word, as arrays. Literal words take the usual `orientations`."""
    offers = [offer for group in groups for offer in group]
    literal = Sentences.of(offer.words for offer in offers)
    parts = Sentences.of(offer.borrowed for offer in offers)
    lent, lent_links, lent_features = decoder.option_rows(parts.ids.astype(np.int64))

    # Each offer has only one kind of word, so a mask interleaves the two kinds.
    lengths = literal.lengths + np.diff(lent.starts[parts.starts])
    is_lent = np.repeat(parts.lengths > 0, lengths)
    words, links = np.empty(len(is_lent), np.int32), np.zeros(len(is_lent), np.int8)
    words[is_lent], words[~is_lent], links[is_lent] = lent.ids, literal.ids, lent_links

    features = np.zeros((len(offers), lent_features.shape[1]), np.float32)
    np.add.at(
        features, np.repeat(np.arange(len(offers)), parts.lengths), lent_features * FEATURE_UNIT
    )
    log_prior, unlike, letters, is_copy = np.array([offer[5:] for offer in offers]).reshape(-1, 4).T
    features[:, AFTER_PREVIOUS:] = orientations
    column = dict(zip(NAMES, features.T, strict=False))
    column["phrases"][:], column["words"][:] = 1, lengths
    column["letters"] += letters / LETTERS_IN_A_WORD
    column["target_given_source"] += log_prior
    column["source_given_target"] += log_prior
    column["copied"][:], column["unlike"][:] = is_copy, unlike
    column["borrowed"][:], column["compound"][:] = parts.lengths > 0, parts.lengths > 1
    matches = np.empty(len(groups), MATCH)
    matches["start"], matches["length"], matches["phrase"] = positions, 1, np.arange(len(groups))
    starts = starts_of([len(group) for group in groups])
    return Options(matches, starts, Sentences(words, starts_of(lengths)), links, quantize(features))
