"""A phrase pair's words with no link: target words `inserted`, source words `dropped`."""

from collections.abc import Iterator

import numpy as np

from smt.core.arrays import F64
from smt.decode.feature import OptionFeature
from smt.phrases.bitext import UNLINKED
from smt.phrases.statistics import PhraseStatistics


def _measure(statistics: PhraseStatistics) -> Iterator[F64]:
    source, target, links, *_ = statistics.pairs
    yield target.totals(links == UNLINKED)
    partners = np.repeat(source.starts[:-1], target.lengths) + links
    is_dropped = np.ones(len(source.ids), np.bool_)
    is_dropped[partners[links != UNLINKED]] = False
    yield source.totals(is_dropped)


FEATURE = OptionFeature({"inserted": 0.0, "dropped": -0.2}, _measure)
