"""A word-aligned corpus, in the form that phrase extraction reads."""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, I64, Sentences, starts_of

UNLINKED = -1
_LIKELY = 0.35


class Bitext(NamedTuple):
    """Positions count from the start of the corpus, and links are in order of source position."""

    source: Sentences
    target: Sentences
    link_starts: I64
    """Where the links of each source position start."""
    link_target: I32
    link_probability: F32
    source_partner: I32
    """For each source position, the target position of its best likely link, or UNLINKED."""
    target_partner: I32

    @classmethod
    def of(
        cls, source: Sentences, target: Sentences, starts: I64, i: I32, j: I32, probability: F32
    ) -> "Bitext":
        """From each pair's links, sorted by i, which count from the start of that pair."""
        pair = np.repeat(np.arange(source.size, dtype=np.int32), np.diff(starts))
        src = (source.starts[pair] + i).astype(np.int32)
        tgt = (target.starts[pair] + j).astype(np.int32)
        probability = probability.astype(np.float32)
        return cls(
            source,
            target,
            starts_of(np.bincount(src, minlength=len(source.ids))),
            tgt,
            probability,
            _partners(src, tgt, probability, len(source.ids)),
            _partners(tgt, src, probability, len(target.ids)),
        )

    @property
    def link_source(self) -> I32:
        positions = np.arange(len(self.source.ids), dtype=np.int32)
        return np.repeat(positions, np.diff(self.link_starts))


def _partners(own: I32, other: I32, probability: F32, positions: int) -> I32:
    best = np.full(positions, _LIKELY, np.float32)
    np.maximum.at(best, own, probability)
    is_best = probability == best[own]
    partners = np.full(positions, UNLINKED, np.int32)
    np.maximum.at(partners, own[is_best], other[is_best])
    return partners
