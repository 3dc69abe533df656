"""A grammar is a few rules that say how a language splits a number. It knows no words.

The rule with the highest start that covers n writes it as q × base + r. The *head*, q × base, and
the *remainder*, r, are then split in the same way. A number that no rule covers is one word.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# How a head is said.
OWN_WORD, MULTIPLIER_FIRST, BASE_FIRST = range(3)
# Which multiple a remainder is counted with.
LAST_MULTIPLE, NEXT_MULTIPLE, BOTH_MULTIPLES = range(3)


class Rule(NamedTuple):
    start: int
    base: int
    """0 makes `start` an irregular word, and covers no other number."""
    head: int = OWN_WORD
    says_one: int = 0
    """A multiplier of 1 is spoken: "one hundred"."""
    remainder_first: int = 0
    names: int = LAST_MULTIPLE
    """The next multiple gives overcounting: 13 as "one towards sixteen"."""
    back: int = 0
    """So many numbers below each multiple count down from it: 18 as "two from twenty"."""
    back_flipped: int = 0
    """Counting down puts head and remainder in the other order."""
    lowest: int = 0
    """Remainders run from here to base + lowest − 1. Exact multiples stay exact."""
    halves: int = 0
    """Heads count double bases, less half of one if odd: 50 as "half from three score"."""


Grammar = tuple[Rule, ...]
"""Rules in order of their starts."""
Rules = NDArray[np.record]
"""A grammar as kernels take it. Each item has the fields of a `Rule`."""
_RULE_RECORD = np.dtype((np.record, [(field, np.int64) for field in Rule._fields]))

LARGEST_SMALL_BASE = 60
"""Only bases up to here have teens, count down or count towards the next multiple."""


def irregular(number: int) -> Rule:
    return Rule(number, 0)


def bases_of(grammar: Grammar) -> list[int]:
    return sorted({rule.base for rule in grammar} - {0})


def as_array(grammar: Grammar) -> Rules:
    return np.array(list(grammar), _RULE_RECORD)


def describe(rule: Rule) -> str:
    """The rule as a linguist would put it."""
    if not rule.base:
        return f"{rule.start} is a word of its own"
    unit = rule.base * (1 + rule.halves)
    head = (f"a word for each multiple of {unit}", f"multiplier × {unit}", f"{unit} × multiplier")
    parts = [head[rule.head], "the remainder"][:: -1 if rule.remainder_first else 1]
    notes = [f"from {rule.start - rule.back}: {parts[0]}, then {parts[1]}"]
    if rule.head != OWN_WORD:
        notes.append(f"a multiplier of 1 is {'spoken' if rule.says_one else 'silent'}")
    if rule.halves:
        notes.append(f"odd multiples of {rule.base} are {rule.base} less than the next")
    if rule.names == NEXT_MULTIPLE:
        notes.append("a remainder counts towards the next multiple, which is the one named")
    if rule.names == BOTH_MULTIPLES:
        notes.append("with a remainder, both the last multiple and the next are named")
    if rule.back:
        notes.append(f"the {rule.back} below each multiple count down from it")
    if rule.lowest:
        notes.append(f"remainders run from {rule.lowest} to {rule.base + rule.lowest - 1}")
    return "; ".join(notes)
