"""A phrase cut into morphemes, under the tree of its arithmetic."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from smt.viz.image import render, save
from smt.viz.lettering import Measure, runs_right_to_left, word_runs_right_to_left
from smt.viz.scene import FONT_SIZE, MARGIN, Box, Label, Line, Scene, Shape

_LEVEL = 38
_NODE_HEIGHT = 26
_PADDING = 8
_GAP = 6


@dataclass(frozen=True)
class Tree:
    label: str
    """An operation, or a leaf's value or sign."""
    children: Sequence["Tree"] = ()
    text: str | None = None
    """A leaf's letters in the phrase. Leaves come in the order that they are spoken."""

    def svg(self) -> str:
        return render([self.scene], "svg").decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an .svg, .png or .pdf file."""
        save(self.scene, path)

    def _repr_svg_(self) -> str:
        return self.svg()

    def leaves(self) -> Iterator["Tree"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()

    def scene(self, ems: Measure) -> Scene:
        morphemes = [leaf.text or "" for leaf in self.leaves()]
        leaf_y = MARGIN + _NODE_HEIGHT / 2 + _LEVEL * _height(self)
        painter = _Painter(ems, leaf_y, runs_right_to_left(morphemes))
        painter.paint(self, MARGIN)
        return Scene(
            painter.span(self) + 2 * MARGIN,
            leaf_y + 1.5 * _NODE_HEIGHT + MARGIN,
            [*painter.branches, *painter.nodes],
            f"The arithmetic of {' '.join(morphemes)}",
        )


def _height(tree: Tree) -> int:
    return max((1 + _height(child) for child in tree.children), default=0)


class _Painter:
    """Gives each subtree a strip of its own, so that nothing can overlap."""

    def __init__(self, ems: Measure, leaf_y: float, backwards: bool) -> None:
        self.ems, self.leaf_y, self.backwards = ems, leaf_y, backwards
        self.branches: list[Shape] = []
        self.nodes: list[Shape] = []

    def box_width(self, text: str) -> float:
        return max(self.ems(text) * FONT_SIZE + 2 * _PADDING, _NODE_HEIGHT)

    def span(self, tree: Tree) -> float:
        own = max(self.box_width(tree.label), self.box_width(tree.text or "")) + _GAP
        return max(own, sum(map(self.span, tree.children)))

    def paint(self, tree: Tree, left: float) -> tuple[float, float]:
        """Draw a subtree in the strip that starts at `left`, and give where its root is."""
        span = self.span(tree)
        if not tree.children:
            return self._leaf(tree, left + span / 2, span - _GAP)
        start = left + (span - sum(map(self.span, tree.children))) / 2
        tops = []
        for child in tree.children[:: -1 if self.backwards else 1]:
            tops.append(self.paint(child, start))
            start += self.span(child)
        width = self.box_width(tree.label)
        middle = (tops[len(tops) // 2][0] + tops[(len(tops) - 1) // 2][0]) / 2
        x = min(max(middle, left + width / 2), left + span - width / 2)
        y = self.leaf_y - _LEVEL * _height(tree)
        for child_x, child_y in tops:
            turn = child_x + min(max(x - child_x, -12), 12)
            corner = (child_x, y, child_x, y, child_x, y + 12)
            steps = [(x, y), (turn, y), corner, (child_x, child_y - _NODE_HEIGHT / 2)]
            self.branches.append(Line(steps, "muted", 1.25))
        self._boxed(Label(tree.label, x, y, "paper"), width, "link", _NODE_HEIGHT / 2)
        return x, y

    def _leaf(self, leaf: Tree, x: float, width: float) -> tuple[float, float]:
        self.nodes.append(Label(leaf.label, x, self.leaf_y, "link"))
        if text := (leaf.text or "").strip():
            direction = word_runs_right_to_left(text, self.backwards)
            label = Label(text, x, self.leaf_y + _NODE_HEIGHT, right_to_left=direction)
            self._boxed(label, width, "tint", 5)
        return x, self.leaf_y

    def _boxed(self, label: Label, width: float, colour: str, radius: float) -> None:
        corner = label.x - width / 2, label.y - _NODE_HEIGHT / 2
        self.nodes += [Box(*corner, width, _NODE_HEIGHT, colour, radius=radius), label]
