"""How likely a phrase pair is, both ways, by its counts and by its words.

A pair's relative frequency is smoothed towards its lexical weight (Foster, Kuhn and Johnson 2006):

    p(e | f) = (c(f, e) - D min(c(f, e), 1) + (D n(f) + A) lex(e | f)) / (c(f) + A)

where n(f) is the number of f's translations. p(f | e) is the same the other way round.
"""

from collections.abc import Iterator

import numpy as np

from smt.core.arrays import F32, F64
from smt.decode.feature import OptionFeature
from smt.phrases.statistics import PhraseStatistics, PhraseTotals

_DISCOUNT, _ADDED = 0.6, 0.5


def _measure(statistics: PhraseStatistics) -> Iterator[F32 | F64]:
    pairs = statistics.pairs
    forward, backward = statistics.lexical.log_weights(pairs.source, pairs.target)
    yield _smoothed(pairs.joint_count, statistics.source_totals, forward)
    yield _smoothed(pairs.joint_count, statistics.target_totals, backward)
    yield forward
    yield backward
    yield 1 / (1 + pairs.joint_count)


def _smoothed(count: F32, totals: PhraseTotals, log_lexical: F32) -> F32:
    kept = count - _DISCOUNT * np.minimum(count, 1)
    shared = (_DISCOUNT * totals.partners + _ADDED) * np.exp(np.maximum(log_lexical, -60))
    return np.log(np.minimum((kept + shared) / (totals.counts + _ADDED), 1))


FEATURE = OptionFeature(
    {
        "target_given_source": 0.26,
        "source_given_target": 0.16,
        "lexical_target": 0.06,
        "lexical_source": 0.04,
        "rare": -0.7,
    },
    _measure,
)
