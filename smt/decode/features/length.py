"""How long a translation is, in phrases, words and letters.

Every probability falls with each word, so without a reward for length the shortest would win.
`stretch` is how far an option's length is from what its source phrase's would suggest.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smt.core.arrays import F64
from smt.decode.feature import OptionFeature
from smt.phrases.statistics import PhraseStatistics

LETTERS_IN_A_WORD = 5
"""The unit of `letters`."""


def _measure(statistics: PhraseStatistics) -> Iterator[NDArray[Any]]:
    pairs, bitext = statistics.pairs, statistics.bitext
    of_source, of_target = statistics.source_words.letters, statistics.target_words.letters
    letters = pairs.target.totals(of_target[pairs.target.ids]) / LETTERS_IN_A_WORD
    ratio = of_target[bitext.target.ids].sum() / of_source[bitext.source.ids].sum()
    expected = ratio * pairs.source.totals(of_source[pairs.source.ids]) / LETTERS_IN_A_WORD
    yield np.ones_like(pairs.joint_count)
    yield pairs.target.lengths
    yield letters
    yield stretch(letters, expected)


def stretch(letters: F64, expected: F64) -> F64:
    return (letters - expected) ** 2 / (expected + 2)


FEATURE = OptionFeature({"phrases": 0.1, "words": 0.4, "letters": 0.4, "stretch": -0.3}, _measure)
