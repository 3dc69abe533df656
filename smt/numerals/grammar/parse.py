"""A phrase taken apart: its number's tree, with the letters of each node."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from smt.numerals.grammar.tree import BESIDE, HALF, MINUS, PLUS, TIMES, TOWARDS, Node, operation_of

_SIGNS = {PLUS: "+", MINUS: "−", TIMES: "×", TOWARDS: "→", BESIDE: ",", HALF: "−"}


class Parse(NamedTuple):
    number: int
    nodes: Sequence[Node]
    pieces: Sequence[str]
    confidence: float = 1.0
    """The chance that the language spells it so."""

    @property
    def phrase(self) -> str:
        return "".join(self.pieces)

    def constituents(self) -> list["Parse"]:
        """What is left of the topmost junction, that junction alone, and what is right of it."""
        top = self.nodes.index(_root(self.nodes))
        return [
            Parse(_value(self.nodes[begin:end]), self.nodes[begin:end], self.pieces[begin:end])
            for begin, end in pairwise((0, top, top + 1, len(self.nodes)))
        ]

    def formula(self, within: int | None = None) -> str:
        """The arithmetic, bracketed as the operation that it is `within` requires."""
        if len(self.nodes) == 1:
            return str(self.number)
        left, junction, right = self.constituents()
        operation = operation_of(junction.nodes[0].symbol)
        if operation == BESIDE:  # the left side only repeats what the right implies
            return right.formula(within)
        if operation == TIMES:
            return f"{left.formula(TIMES)}×{right.formula(TIMES)}"
        if operation == PLUS:
            text = f"{left.formula(PLUS)} + {right.formula(PLUS)}"
            return text if within in (None, PLUS) else f"({text})"
        head, rest = (left, right) if left.number >= right.number else (right, left)
        text = f"{head.formula(PLUS)}−{rest.formula(MINUS)}"
        if operation == TOWARDS:
            base = head.number + rest.number - self.number
            text = f"{head.formula(PLUS)}−{base}+{rest.formula(PLUS)}"
        return f"({text})" if within else text


def label(symbol: int) -> str:
    """A word's value, or a junction's sign."""
    return str(symbol) if symbol >= 0 else _SIGNS[operation_of(symbol)]


def _root(nodes: Sequence[Node]) -> Node:
    return min(nodes, key=lambda node: node.depth)


def _value(nodes: Sequence[Node]) -> int:
    root = _root(nodes)
    return root.symbol if root.symbol >= 0 else abs(root.owner)
