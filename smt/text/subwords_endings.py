"""Cutting the endings off rare words, for a corpus too large to search.

An ending is what many words add to another word. A rare word loses one if other words begin with
what is left, so that the forms of a stem pool their evidence.
"""

import math
from collections import Counter
from collections.abc import Mapping

from smt.text.subwords import JOINER, Subwords

_RARE = 3
_SHORTEST_STEM = 4
_FEWEST_HOSTS, _ENOUGH_HOSTS = 8, 50
_ENOUGH_USES = 20


def learn_endings(counts: Mapping[str, int]) -> Subwords:
    """`counts` has how often each word occurs."""
    longer: Counter[str] = Counter()
    hosts: Counter[str] = Counter()
    for word, count in counts.items():
        for end in range(_SHORTEST_STEM, len(word)):
            longer[word[:end]] += count
            if word[:end] in counts:
                hosts[word[end:]] += 1

    def merit(word: str, end: int) -> float:
        alone, inflected = counts.get(word[:end], 0), longer[word[:end]] - counts[word]
        if alone + inflected < 2 or hosts[word[end:]] < _FEWEST_HOSTS:
            return 0.0
        uses = min(3 * alone + inflected, _ENOUGH_USES)
        return end * uses * math.sqrt(min(hosts[word[end:]], _ENOUGH_HOSTS))

    cuts = {}
    for word in (word for word, count in counts.items() if count <= _RARE):
        ends = range(_SHORTEST_STEM, len(word))
        best, end = max(((merit(word, end), end) for end in ends), default=(0.0, 0))
        if best:
            cuts[word] = [word[:end], JOINER + word[end:]]
    return Subwords(cuts)
