"""What stands around a node, in the terms that spellings tend to depend on."""

from bisect import bisect_right
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from smt.numerals.grammar.rules import BASE_FIRST, Grammar, bases_of
from smt.numerals.grammar.tree import PLUS, TIMES, Node, junction_of, operation_of

NOBODY = -1
_NO_WORD = Node(NOBODY, NOBODY, 0, 0)
# Kinds of multiplier, such as 1, 7, 21 and 25.
ONE, SIMPLE, ENDS_IN_ONE, COMPOUND = range(1, 5)


class Environment(NamedTuple):
    previous: int
    """The nearest word on the left, or NOBODY."""
    following: int
    previous_junction: int
    """The nearest junction on the left, or 0."""
    following_junction: int
    previous_role: int
    following_role: int
    previous_letter: str
    following_letter: str
    remainder_level: int
    """How many bases do not exceed the remainder: a skipped place is often marked."""
    more_sums: bool
    """"And" often comes before the last term only."""
    is_teen: bool
    """The number is just above the first base, where forms are oldest and most worn."""
    counted: int
    """The largest base that this is part of a multiplier of, or 0. Multipliers agree with it."""
    multiplier_kind: int
    """For a base and the junctions beside it, the kind of its multiplier; or else 0."""
    role: int
    owner: int

    @property
    def is_multiplied(self) -> bool:
        return operation_of(self.previous_junction) == TIMES


class Occurrence(NamedTuple):
    environment: Environment
    spelling: str


class Environments:
    """Describes the environments of one grammar's nodes."""

    def __init__(self, grammar: Grammar, spellings: Mapping[int, Mapping[str, int]]) -> None:
        """`spellings` has how often the examples show each spelling of each symbol."""
        self.bases = bases_of(grammar)
        self.teens = range(self.bases[0] + 1, 2 * self.bases[0]) if self.bases else range(0)
        self.usual = {
            symbol: max(seen, key=seen.__getitem__) if any(seen.values()) else ""
            for symbol, seen in spellings.items()
        }
        self._step_to_base = {
            junction_of(TIMES, k): -1 if rule.head == BASE_FIRST else 1
            for k, rule in enumerate(grammar)
        }

    def at(
        self, nodes: Sequence[Node], k: int, asked: Container[str] = Environment._fields
    ) -> Environment:
        """The features that take a search are left at 0 unless they are `asked` for."""
        node, to_word, to_junction = nodes[k], 2 - k % 2, 1 + k % 2
        previous = nodes[k - to_word] if k >= to_word else _NO_WORD
        following = nodes[k + to_word] if k + to_word < len(nodes) else _NO_WORD
        return Environment(
            previous.symbol,
            following.symbol,
            nodes[k - to_junction].symbol if k >= to_junction else 0,
            nodes[k + to_junction].symbol if k + to_junction < len(nodes) else 0,
            previous.role,
            following.role,
            self.usual.get(previous.symbol, "")[-1:],
            self.usual.get(following.symbol, "")[:1],
            self._remainder_level(node) if "remainder_level" in asked else 0,
            "more_sums" in asked and self._has_more_sums(nodes, k),
            node.owner in self.teens,
            self._counted(nodes, k) if "counted" in asked else 0,
            self._multiplier_kind(nodes, k) if "multiplier_kind" in asked else 0,
            node.role,
            node.owner,
        )

    def _remainder_level(self, node: Node) -> int:
        if node.symbol >= 0 or operation_of(node.symbol) != PLUS:
            return 0
        base = max((base for base in self.bases if base < abs(node.owner)), default=1)
        return bisect_right(self.bases, abs(node.owner) % base)

    def _has_more_sums(self, nodes: Sequence[Node], k: int) -> bool:
        """A junction looks only at its own right side, and a teen counts as one term."""
        later: Iterable[Node] = nodes[k + 1 + k % 2 :: 2]
        if k % 2:
            later = takewhile(lambda node: node.depth > nodes[k].depth, later)
        return any(operation_of(n.symbol) != TIMES and n.owner not in self.teens for n in later)

    def _counted(self, nodes: Sequence[Node], k: int) -> int:
        counted = 0
        for step in (1, -1):
            # A junction is above node k if nothing between them is as near the root.
            depth = nodes[k].depth
            for place in range(k + step * (1 + k % 2), len(nodes) if step > 0 else 0, 2 * step):
                if nodes[place].depth < depth:
                    junction, _, _, depth = nodes[place]
                    if self._step_to_base.get(junction) == step:
                        counted = max(counted, nodes[place + step].symbol)
        return counted

    def _multiplier_kind(self, nodes: Sequence[Node], k: int) -> int:
        # The junction after a base may have been given the base's ending.
        for place in (k, k - 2) if k % 2 else (k - 1, k + 1):
            step = 0 < place < len(nodes) and self._step_to_base.get(nodes[place].symbol)
            if step and (k - place) * step >= 0:
                times = nodes[place].owner // nodes[place + step].symbol
                if times <= self.bases[0]:
                    return ONE if times == 1 else SIMPLE
                return ENDS_IN_ONE if nodes[place - 1].symbol == 1 else COMPOUND
        return 0


def ends_sum(nodes: Sequence[Node], k: int) -> bool:
    """Whether node k is a word, and all that is on the right of a sum."""
    if k % 2 or not k:
        return False
    return operation_of(nodes[k - 1].symbol) != TIMES and nodes[k - 1].owner == nodes[k].owner
