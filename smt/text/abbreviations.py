"""Which words own the full stop after them (after Kiss and Strunk's Punkt, 2006).

An abbreviation is short and seldom seen without its stop, and the text runs on after it.
"""

import math
from collections import Counter
from collections.abc import Callable

import numpy as np

from smt.text.characters import is_word
from smt.text.chunks import Chunks

_LONGEST = 6
_NAME_ODDS = 10
_SURPRISE_PER_LETTER = 1.5
"""In nats: the longer the word, the less its stops may look like chance."""
_MARKS = "\"'“”‘’„‚«»‹›¿¡.,;:!?…()[]"


def learn_abbreviations(chunks: Chunks, fold: Callable[[str], str]) -> frozenset[str]:
    """Folded, and without their stops."""
    distinct, (ids, starts) = chunks.distinct(), chunks.lines
    has_stop = np.array([chunk[-1] == "." for chunk in distinct], np.bool_)[ids]
    has_stop[starts[starts > 0] - 1] = False
    inner = np.flatnonzero(has_stop)
    bare = [chunk.strip(_MARKS) for chunk in distinct]
    ends_word = [c.endswith(f"{w}.") and is_word(w) for c, w in zip(distinct, bare, strict=True)]
    stopped = inner[np.array(ends_word, np.bool_)[ids[inner]]]
    if not len(stopped):
        return frozenset()
    written: Counter[str] = Counter()
    for word, count in zip(bare, np.bincount(ids).tolist(), strict=True):
        written[word] += count
    firsts = ids[starts[:-1][chunks.lines.lengths > 0]]
    has_capitals = np.array([word[:1].isupper() for word in bare])[firsts].mean() > 0.5

    def runs_on(word: str) -> bool:
        """It is a number, a name or a small word, and not a common word with a capital."""
        if word[:1].isupper():
            return written[word] > _NAME_ODDS * written[fold(word)]
        return word[:1].isdigit() or word[:1].islower()

    stops: Counter[str] = Counter()
    continued: Counter[str] = Counter()
    for word, following in zip(ids[stopped].tolist(), ids[stopped + 1].tolist(), strict=True):
        stops[bare[word]] += 1
        continued[bare[word]] += bool(has_capitals and runs_on(bare[following]))
    surprise = math.log(len(ids) / len(inner))
    return frozenset(
        fold(word)
        for word, count in stops.items()
        if len(word) <= _LONGEST
        and (count > 1 or word.istitle())
        and 3 * count > 2 * sum(written[form] for form in {word, fold(word)})
        and 2 * continued[word] > count
        and count * surprise >= _SURPRISE_PER_LETTER * len(word)
    )
