"""Giving back to words the endings that a junction took from them without cause.

If all the tens end in `enta`, it saves bits to let the junction after them say it. But unless some
word is seen both with an ending and without, it is safer to keep each word whole.
"""

from collections import defaultdict
from collections.abc import Sequence

from smt.numerals.grammar.parse import Parse
from smt.numerals.letters import fold, without_marks

_Stem = tuple[int, str]
"""A word's symbol and its last letters."""


def reattach_endings(parses: Sequence[Parse]) -> list[Parse]:
    cut_anew = [list(parse.pieces) for parse in parses]
    hosts: dict[tuple[int, str], list[tuple[_Stem, list[str], int]]] = defaultdict(list)
    sequels: dict[_Stem, set[str]] = defaultdict(set)  # all that follows each stem
    for parse, pieces in zip(parses, cut_anew, strict=True):
        folded = list(map(fold, pieces))
        for k in range(0, len(pieces), 2):
            stem = parse.nodes[k].symbol, without_marks(folded[k])[-2:]
            sequels[stem].add("".join(folded[k + 1 :]))
            if k + 1 < len(pieces) and (ending := folded[k + 1].partition(" ")[0]):
                hosts[parse.nodes[k + 1].symbol, ending].append((stem, pieces, k))
    for (_, ending), places in hosts.items():
        stems = {stem for stem, _, _ in places}
        detachable = any(not rest.startswith(ending) for stem in stems for rest in sequels[stem])
        if len(stems) > 1 and not detachable:
            for _, pieces, k in places:
                pieces[k] += pieces[k + 1][: len(ending)]
                pieces[k + 1] = pieces[k + 1][len(ending) :]
    return [parse._replace(pieces=pieces) for parse, pieces in zip(parses, cut_anew, strict=True)]
