"""The user's dev pairs. Weights that are tuned on faulty ones spoil every translation."""

from collections.abc import Sequence

import numpy as np

from smt.core.arrays import I64
from smt.core.report import log
from smt.core.workers import Workers
from smt.corpus.blocks import Pair
from smt.text.characters import has_letter
from smt.text.encode import Encoded
from smt.text.tokenizer import Tokenizer
from smt.translator.engine import Engine
from smt.translator.segmenting import sparseness, word_counts
from smt.translator.tuning import dev_set
from smt.tune.tuner import chrf

_FEWEST, _MOST = 100, 2000
_FEWEST_TO_COMPARE = 20
_MOST_MISPLACED = 0.2
_LEAST_COVERAGE = 1 / 3
"""Known words, as a share of those in more text like the corpus. A new subject can halve them."""
_TELLING_COVERAGE = 0.25
"""Where even such text would have fewer, as with very long words, their number tells nothing."""
_LEAST_GAIN_OVER_CHANCE = 1.2


def readable_dev(
    dev: list[Pair], learned: Sequence[Pair], tokenizers: Sequence[Tokenizer], max_length: int
) -> list[Pair]:
    """Its new pairs of a length that can be aligned, or a sample of them."""
    if not dev:
        return []
    repeated = set(dev).intersection(learned)
    if 2 * len(repeated) > len(set(dev)):  # a few are to be expected, in later input too
        log.warning("Left out %d pairs of dev.* that are training pairs too.", len(repeated))
        dev = [pair for pair in dev if pair not in repeated]
    return [
        pair
        for pair in dev[:: 1 + max(len(dev) - 1, 0) // _MOST]
        if all(0 < len(tokenizers[n].words(pair[n])) <= max_length for n in (0, 1))
    ]


def enough_to_tune(dev: list[Pair]) -> list[Pair]:
    if len(dev) >= _FEWEST:
        return dev
    log.warning("dev.* is not used to tune: that needs %d pairs, and it has %d.", _FEWEST, len(dev))
    return []


def fault_of(
    dev: Sequence[Pair], texts: Sequence[Encoded], rows: I64, engine: Engine, workers: Workers
) -> str | None:
    """What is wrong, and the remedy. The engine has learned those rows of the two texts."""
    known = [
        {text.vocabulary.words[n] for n in np.flatnonzero(word_counts(text, rows)).tolist()}
        for text in texts
    ]
    for n, side in enumerate(("source", "target")):
        lines = [[*filter(has_letter, texts[n].tokenizer.words(pair[n]))] for pair in dev]
        in_own, in_other = (
            np.array([sum(word in words for word in line) for line in lines])
            for words in (known[n], known[1 - n])
        )
        if (misplaced := np.count_nonzero(in_other > in_own)) > _MOST_MISPLACED * len(dev):
            return (
                f"{misplaced:,} {side} lines of dev.* look like the other side. Are they swapped?"
            )
        # New text has about as many unknown words as the corpus has words that occur once.
        usual, found = 1 - sparseness(texts[n], rows), in_own.sum() / max(sum(map(len, lines)), 1)
        if usual > _TELLING_COVERAGE and found < _LEAST_COVERAGE * usual:
            return f"the corpus has few of the {side} words of dev.*. Is that in another language?"
    if len(dev) >= _FEWEST_TO_COMPARE and not _is_parallel(dev, engine, Workers(workers.threads)):
        return "the lines of dev.* do not translate each other. Look for a missing or extra line."
    return None


def _is_parallel(dev: Sequence[Pair], engine: Engine, threads: Workers) -> bool:
    """Translations must fit their own references better than the next ones.

    A missing line shifts all that follow, so the last pairs are tried.
    """
    sources, targets = zip(*dev[-_FEWEST:], strict=True)
    own, shifted = (
        dev_set(engine.target, [(engine, [*zip(sources, references, strict=False)])])
        for references in (targets, targets[1:])
    )
    weights = engine.decoder.weight_vector
    return chrf(own, weights, threads) > _LEAST_GAIN_OVER_CHANCE * chrf(shifted, weights, threads)
