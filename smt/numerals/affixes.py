"""Giving back to words the endings that a junction took from them without cause.

If all the tens end in `enta`, it saves bits to let the junction after them say it. But unless some
word is seen both with an ending and without, it is safer to keep each word whole.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from smt.numerals.letters import without_marks

Spelled = tuple[str, Sequence[int], list[int]]
"""A folded phrase, its symbols, and where each one's letters end."""


def reattach_endings(examples: Sequence[Spelled]) -> None:
    """Move the cuts in place."""
    # Where each ending stands after a junction's host, and all that follows each stem.
    endings: defaultdict[tuple[int, str], list[tuple[list[int], int, tuple[int, str]]]]
    endings = defaultdict(list)
    sequels: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
    for phrase, symbols, cuts in examples:
        pieces = [phrase[begin:end] for begin, end in pairwise([0, *cuts])]
        for k in range(0, len(pieces), 2):
            stem = symbols[k], without_marks(pieces[k])[-2:]
            sequels[stem].add(phrase[cuts[k] :])
            if k + 1 < len(pieces) and (ending := pieces[k + 1].partition(" ")[0]):
                endings[symbols[k + 1], ending].append((cuts, k, stem))
    for (_, ending), places in endings.items():
        stems = {stem for _, _, stem in places}
        detachable = any(not rest.startswith(ending) for stem in stems for rest in sequels[stem])
        if len(stems) > 1 and not detachable:
            for cuts, k, _ in places:
                cuts[k] += len(ending)
