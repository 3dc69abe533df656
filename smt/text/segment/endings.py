"""Splitting the endings off rare words, for a corpus too large for EM.

An ending is what many words add to another word. A rare word loses one if other words begin with
what is left, so that the forms of a stem pool their evidence.
"""

import math
from collections import Counter
from collections.abc import Mapping

from smt.text.segment.segmentation import JOINER, STEM_LETTERS, Segmentation

_RARE = 3
_FEWEST_HOSTS, _ENOUGH_HOSTS = 8, 50
_ENOUGH_USES = 20


def learn_endings(counts: Mapping[str, int]) -> Segmentation:
    """`counts` has how often each word occurs."""
    longer: Counter[str] = Counter()
    hosts: Counter[str] = Counter()
    for word, count in counts.items():
        for end in range(STEM_LETTERS, len(word)):
            longer[word[:end]] += count
            if word[:end] in counts:
                hosts[word[end:]] += 1

    def merit(word: str, end: int) -> float:
        alone, inflected = counts.get(word[:end], 0), longer[word[:end]] - counts[word]
        if alone + inflected < 2 or hosts[word[end:]] < _FEWEST_HOSTS:
            return 0.0
        uses = min(3 * alone + inflected, _ENOUGH_USES)
        return end * uses * math.sqrt(min(hosts[word[end:]], _ENOUGH_HOSTS))

    morphs = {}
    for word in (word for word, count in counts.items() if count <= _RARE):
        ends = range(STEM_LETTERS, len(word))
        best, end = max(((merit(word, end), end) for end in ends), default=(0.0, 0))
        if best:
            morphs[word] = [word[:end], JOINER + word[end:]]
    return Segmentation(morphs)
