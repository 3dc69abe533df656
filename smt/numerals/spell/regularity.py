"""How far a language's spellings carry over from one number to the next.

English tens are built from fixed pieces, and Hindi's are each fused in their own way. The share of
spellings that the other examples foretell says whether a new number can be written at all.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from smt.numerals.grammar.tree import Slot
from smt.numerals.spell.environment import Occurrence

_FUSING_BELOW = 100


class Regularity:
    def __init__(self, cases: Mapping[Slot, Sequence[Occurrence]]) -> None:
        self._tallies: dict[tuple[int, int, bool], tuple[float, int]] = {}
        for slot, seen in cases.items():
            for is_teen in (False, True):
                numbers = {(c.owner, spelling) for c, spelling in seen if c.is_teen == is_teen}
                if len(numbers) > 1:
                    foretold, total = self.tally(slot, is_teen)
                    foretold += _foretold(slot, numbers)
                    self._tallies[_kind(slot, is_teen)] = foretold, total + len(numbers)

    def tally(self, slot: Slot, is_teen: bool) -> tuple[float, int]:
        """In how many numbers the others foretell the spelling of such a slot, and of how many."""
        return self._tallies.get(_kind(slot, is_teen), (0, 0))

    def chance(self, slot: Slot, is_teen: bool) -> float:
        foretold, total = self.tally(slot, is_teen)
        return (foretold + 1) / (total + 1)


def _kind(slot: Slot, is_teen: bool) -> tuple[int, int, bool]:
    """Slots of one kind tend to be equally regular: the words in one role, or one junction."""
    return min(slot[0], 0), slot[1], is_teen


def _foretold(slot: Slot, numbers: set[tuple[int, str]]) -> float:
    counts = Counter(spelling for _, spelling in numbers).values()
    if slot[0] >= 0 and max(numbers)[0] < _FUSING_BELOW:
        # Small numbers fuse in ways that no neighbour explains, so each must agree with all.
        return sum(count * (count - 1) for count in counts) / (len(numbers) - 1) or 0.5
    return sum(count for count in counts if count > 1) or 0.5
