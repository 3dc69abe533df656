"""Word translation probabilities from the links, and the lexical weights of phrase pairs.

    lex(e | f) = prod_j max(p(e_j | no word), max_i p(e_j | f_i))

needs no links inside the pair, so it also scores pairs that were never extracted.
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, I64, Sentences
from smt.core.hashing import EMPTY, lookup, pair_key
from smt.core.jit import kernel
from smt.core.numbering import Numbering, pair_keys
from smt.phrases.bitext import Bitext

_UNSEEN_LINKS = 0.5
_NEVER_UNLINKED = 0.01


class WordStatistics(NamedTuple):
    word: I32
    """This side's word in each word pair."""
    given_other: F32
    """For each word pair, p(this side's word | the other side's)."""
    frequency: F32
    unlinked: F32
    """How often each word is expected to have no link."""
    given_nothing: F32

    @classmethod
    def of(
        cls, text: Sentences, words: int, at: I32, probability: F32, word: I32, given_other: F32
    ) -> "WordStatistics":
        missing = np.maximum(1 - np.bincount(at, probability, len(text.ids)), 0)
        unlinked = np.bincount(text.ids, missing, words).astype(np.float32)
        frequency = np.bincount(text.ids, minlength=words).astype(np.float32)
        given_nothing = (unlinked + _NEVER_UNLINKED) / (unlinked.sum() + 1)
        return cls(word, given_other, frequency, unlinked, given_nothing)


class LexicalTable(NamedTuple):
    numbers: I64
    """A hash table from (source word, target word) to the number of that word pair."""
    source: WordStatistics
    target: WordStatistics

    @classmethod
    def of(cls, bitext: Bitext, source_words: int, target_words: int) -> "LexicalTable":
        source_at, target_at = bitext.link_source, bitext.link_target
        probability = bitext.link_probability
        src, tgt = bitext.source.ids[source_at], bitext.target.ids[target_at]
        numbering = Numbering()
        pair, firsts = numbering.add(pair_keys(src, tgt))
        src, tgt, count = src[firsts], tgt[firsts], np.bincount(pair, probability)
        empty = np.empty(0, np.float32)
        source = WordStatistics.of(bitext.source, source_words, source_at, probability, src, empty)
        target = WordStatistics.of(bitext.target, target_words, target_at, probability, tgt, empty)

        def given(side: WordStatistics) -> F32:
            totals = np.bincount(side.word, count, len(side.unlinked)) + side.unlinked
            return (count / (totals[side.word] + _UNSEEN_LINKS)).astype(np.float32)

        return cls(
            numbering.table,
            source._replace(given_other=given(target)),
            target._replace(given_other=given(source)),
        )

    def log_weights(self, source: Sentences, target: Sentences) -> tuple[F32, F32]:
        """log lex(target | source) and log lex(source | target) for each phrase pair."""
        of_source = self.source.given_nothing[source.ids]
        of_target = self.target.given_nothing[target.ids]
        _raise_to_best(self, source, target, of_source, of_target)
        forward, backward = target.totals(np.log(of_target)), source.totals(np.log(of_source))
        return forward.astype(np.float32), backward.astype(np.float32)


@kernel
def _raise_to_best(
    lexicon: LexicalTable, source: Sentences, target: Sentences, of_source: F32, of_target: F32
) -> None:
    for n in range(len(source.starts) - 1):
        for i in range(source.starts[n], source.starts[n + 1]):
            for j in range(target.starts[n], target.starts[n + 1]):
                pair = lookup(lexicon.numbers, pair_key(source.ids[i], target.ids[j]))
                if pair != EMPTY:
                    of_source[i] = max(of_source[i], lexicon.source.given_other[pair])
                    of_target[j] = max(of_target[j], lexicon.target.given_other[pair])
