"""Counts of phrase pairs, gathered in shards.

A shard has every phrase that starts with one of its source words. So it knows all the
translations of its phrases and prunes them alone, and only the survivors are ever held together.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.core.arrays import F32, I8, I32, I64, Sentences, rank_in_group
from smt.core.numbering import Numbering, pair_keys
from smt.core.report import progress
from smt.core.workers import Workers
from smt.phrases.bitext import Bitext
from smt.phrases.extract import ORIENTATIONS, PhraseLimits, Strengths, extract, phrases_of

_TARGET_WORDS_PER_SOURCE_WORD = 1.4
_FAINTEST, _FAINTEST_IF_PRUNED = 0.04, 0.1
_MORE_THAN_ONCE = 1.2
_LEAST_COUNT = 0.25
_SHARD_WORDS = 50_000
_TRANSLATIONS_KEPT, _TRANSLATIONS_OF_LONG = 20, 5


class PhrasePairs(NamedTuple):
    source: Sentences
    target: Sentences
    links: I8
    """For each target word, the word of its source phrase that it comes from, or UNLINKED."""
    joint_count: F32
    orientations: F32
    """[pair, 2 * ORIENTATIONS]: counts after the previous phrase, and then before the next."""

    @classmethod
    def join(cls, parts: Sequence["PhrasePairs"]) -> "PhrasePairs":
        sources, targets, *arrays = zip(*parts, strict=True)
        return cls(Sentences.join(sources), Sentences.join(targets), *map(np.concatenate, arrays))

    def take(self, rows: I64) -> "PhrasePairs":
        return PhrasePairs(
            self.source.take(rows),
            self.target.take(rows),
            self.links[self.target.positions(rows)],
            self.joint_count[rows],
            self.orientations[rows],
        )


class Marginal(NamedTuple):
    """Counts of one side's phrases, pruned pairs included. A key may stand more than once."""

    keys: I64
    counts: F32
    partners: F32
    """How many distinct phrases of the other side it is paired with."""


def count_pairs(
    bitext: Bitext, phrase_length: int, pruning: float, workers: Workers
) -> tuple[list[PhrasePairs], list[Marginal], list[Marginal]]:
    """`pruning` is the share of the long pairs that were seen once which is left out."""
    target_length = int(phrase_length * _TARGET_WORDS_PER_SOURCE_WORD)
    least_count = _FAINTEST + pruning * (_FAINTEST_IF_PRUNED - _FAINTEST)
    limits = PhraseLimits(phrase_length, target_length, least_count)
    shards = len(bitext.source.ids) // _SHARD_WORDS + 1
    shard_of = (bitext.source.ids % shards).astype(np.uint16)
    starts = np.split(np.argsort(shard_of, kind="stable"), np.cumsum(np.bincount(shard_of))[:-1])
    parts = []
    with progress("Counting phrases", len(starts)) as advance:
        for part in workers.map(
            _count_shard, starts, bitext, Strengths.of(bitext), limits, pruning
        ):
            parts.append(part)
            advance(1)
    pairs, sources, targets = zip(*parts, strict=True)
    return list(pairs), list(sources), list(targets)


def _count_shard(
    starts: I64, bitext: Bitext, strengths: Strengths, limits: PhraseLimits, pruning: float
) -> tuple[PhrasePairs, Marginal, Marginal]:
    found = extract(bitext, strengths, starts, limits)
    source, source_firsts = Numbering().add(np.ascontiguousarray(found["source_key"]))
    target, target_firsts = Numbering().add(np.ascontiguousarray(found["target_key"]))
    pair, firsts = Numbering().add(pair_keys(source, target))
    weight = np.ascontiguousarray(found["count"])
    count = np.bincount(pair, weight)
    source, target = source[firsts], target[firsts]

    kept = _worth_keeping(found[firsts], source, count, pruning)

    orientations = np.zeros((len(count), 2 * ORIENTATIONS), np.float32)
    cells = pair.astype(np.int64) * 2 * ORIENTATIONS
    np.add.at(orientations.ravel(), cells + found["after_previous"], weight)
    np.add.at(orientations.ravel(), cells + ORIENTATIONS + found["before_next"], weight)

    # The surest occurrence of each pair lends it its links.
    surest = np.zeros(len(count), np.float32)
    np.maximum.at(surest, pair, weight)
    is_surest = np.flatnonzero(weight == surest[pair])
    np.maximum.at(firsts, pair[is_surest], is_surest)
    pairs = PhrasePairs(
        *phrases_of(bitext, found[firsts[kept]]),
        count[kept].astype(np.float32),
        orientations[kept],
    )
    seen = np.minimum(count, 1)
    sources, targets = (
        Marginal(keys, *(np.bincount(side, values).astype(np.float32) for values in (count, seen)))
        for side, keys in (
            (source, found["source_key"][source_firsts]),
            (target, found["target_key"][target_firsts]),
        )
    )
    return pairs, sources, targets


def _worth_keeping(examples: NDArray[Any], source: I32, count: NDArray[Any], pruning: float) -> I64:
    """The pairs that survive pruning, given one occurrence of each.

    Most pairs are long and were seen once. They say little that their parts do not, once the corpus
    is large enough to have taught the parts well.
    """
    words = examples["source_length"]
    is_repeated = count > _MORE_THAN_ONCE
    is_short = (words == 1) | (words == 2) & (count > _LEAST_COUNT)
    is_spared = examples["source_key"] / 2**63 >= pruning  # keys are hashes, so this draws lots
    kept = np.flatnonzero(is_repeated | is_short | is_spared)
    rank = rank_in_group(source[kept], count[kept] - 1e-3 * examples["target_length"][kept])
    is_ample = is_repeated[kept] | (words[kept] == 1)
    return kept[rank < np.where(is_ample, _TRANSLATIONS_KEPT, _TRANSLATIONS_OF_LONG)]
