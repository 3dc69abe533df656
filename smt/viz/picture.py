"""A sentence pair and its links, as two rows of words or as a matrix."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from smt.core.errors import InputError
from smt.viz.image import render, save
from smt.viz.layout import CELL, Link, PairLayout, Row, View, lay_out
from smt.viz.lettering import Measure, backward_words
from smt.viz.scene import MARGIN, SMALL_FONT_SIZE, Box, Label, Line, Scene, Shape

MarkKind = Literal["candidate", "link", "right", "wrong", "missed"]

BEND = 0.4
"""How far a link runs straight out from its word, as a share of its height."""


class Pen(NamedTuple):
    colour: str
    least_opacity: float = 0
    """A chosen link stays visible however unlikely it is."""
    dashes: tuple[float, ...] = ()
    glyph: Sequence[Sequence[tuple[float, float]]] = ()
    """Strokes about the middle of a cell. They, and the dashes, survive printing in grey."""


PENS: dict[MarkKind, Pen] = {
    "candidate": Pen("link"),
    "link": Pen("link", 0.3),
    "right": Pen("link", 0.3),
    "wrong": Pen("wrong", 0.6, (6, 5), [[(-4, -4), (4, 4)], [(-4, 4), (4, -4)]]),
    "missed": Pen("missed", 0, (0.5, 4.5), [[(-8, -8), (8, -8), (8, 8), (-8, 8), (-8, -8)]]),
}


class GoldLinks(NamedTuple):
    sure: Collection[tuple[int, int]]
    possible: Collection[tuple[int, int]] = ()


class Mark(NamedTuple):
    i: int
    j: int
    probability: float
    kind: MarkKind


@dataclass(frozen=True)
class Picture:
    source: Sequence[str]
    target: Sequence[str]
    links: Sequence[Link]
    candidates: Sequence[Link] = ()
    """Links that were considered and not chosen. They shade the matrix, and show on a page."""
    gold: GoldLinks | None = None
    """With it, links are drawn as right, wrong or missed."""

    def __post_init__(self) -> None:
        gold = [*self.gold.sure, *self.gold.possible] if self.gold else []
        rows, columns = range(len(self.source)), range(len(self.target))
        for link in (*self.links, *self.candidates, *gold):
            if link[0] not in rows or link[1] not in columns:
                raise InputError(
                    f"The link {link[0]}-{link[1]} does not fit a pair of "
                    f"{len(rows)} and {len(columns)} words."
                )

    def svg(self, view: View = "links") -> str:
        return render([partial(self.scene, view)], "svg").decode()

    def save(self, path: str | os.PathLike[str], view: View = "links") -> None:
        """Write an .svg, .png or .pdf file."""
        save(partial(self.scene, view), path)

    def _repr_svg_(self) -> str:
        return self.svg()

    def marks(self) -> list[Mark]:
        """Everything that joins two words, the faintest first."""
        marks = {(i, j): Mark(i, j, p, "candidate") for i, j, p in self.candidates}
        correct = {*self.gold.sure, *self.gold.possible} if self.gold else set()
        for i, j in sorted(self.gold.sure if self.gold else ()):
            marks[i, j] = Mark(i, j, marks[i, j].probability if (i, j) in marks else 0, "missed")
        for i, j, p in self.links:
            kind: MarkKind = "link" if not self.gold else "right" if (i, j) in correct else "wrong"
            marks[i, j] = Mark(i, j, p, kind)
        return list(marks.values())

    def layout(self, view: View, ems: Measure) -> PairLayout:
        return lay_out(self.source, self.target, self.links, view, ems)

    def scene(self, view: View, ems: Measure) -> Scene:
        layout, marks = self.layout(view, ems), self.marks()
        shapes: list[Shape] = [*_grid(layout)] if view == "matrix" else []
        for mark in marks:
            x, y = layout.target.places[mark.j], layout.source.places[mark.i]
            if view == "matrix":
                shapes += _cell(mark, x, y)
            elif mark.kind != "candidate":
                shapes.append(_curve(mark, layout))
        linked = {i for i, _, _ in self.links}, {j for _, j, _ in self.links}
        shapes += _labels(self.source, layout.source, linked[0], downward=view == "matrix")
        shapes += _labels(self.target, layout.target, linked[1], downward=False)
        description = f"Word alignment of {' '.join(self.source)} and {' '.join(self.target)}"
        scene = Scene(layout.width, layout.height, shapes, description)
        return _with_key(scene, marks, view, ems) if self.gold else scene


def _labels(words: Sequence[str], row: Row, linked: set[int], downward: bool) -> Iterator[Label]:
    backwards = set(backward_words(words))
    for n, (word, place) in enumerate(zip(words, row.places, strict=True)):
        x, y = (row.line, place) if downward else (place, row.line)
        colour = "ink" if n in linked else "muted"
        yield Label(word, x, y, colour, row.anchor, row.angle, n in backwards)


def _stroke(mark: Mark, steps: Sequence[tuple[float, ...]]) -> Line:
    pen = PENS[mark.kind]
    strength = 1 if mark.kind == "missed" else mark.probability
    return Line(steps, pen.colour, 1 + strength, max(strength, pen.least_opacity), pen.dashes)


def _curve(mark: Mark, layout: PairLayout) -> Line:
    _, top, _, bottom = layout.frame
    start, end = layout.source.places[mark.i], layout.target.places[mark.j]
    bend = BEND * (bottom - top)
    return _stroke(mark, [(start, top), (start, top + bend, end, bottom - bend, end, bottom)])


def _grid(layout: PairLayout) -> Iterator[Line]:
    left, top, right, bottom = layout.frame
    yield from (Line([(x, top), (x, bottom)], "rule") for x in range(left, right + 1, CELL))
    yield from (Line([(left, y), (right, y)], "rule") for y in range(top, bottom + 1, CELL))


def _cell(mark: Mark, x: float, y: float) -> Iterator[Shape]:
    pen, missed, side = PENS[mark.kind], mark.kind == "missed", CELL - 3
    if opacity := max(mark.probability, pen.least_opacity):
        colour = "link" if missed else pen.colour
        yield Box(x - side / 2, y - side / 2, side, side, colour, opacity, 3)
    for stroke in pen.glyph:
        yield Line([(x + dx, y + dy) for dx, dy in stroke], pen.colour if missed else "paper", 2)


def _with_key(scene: Scene, marks: Sequence[Mark], view: View, ems: Measure) -> Scene:
    shapes = list(scene.shapes)
    x, y = MARGIN + 6.0, scene.height + CELL / 2 - 4
    kinds: tuple[MarkKind, ...] = ("right", "wrong", "missed")
    for kind in kinds:
        sample = Mark(0, 0, kind != "missed", kind)
        line = _stroke(sample, [(x, y), (x + CELL, y)])
        shapes += _cell(sample, x + CELL / 2, y) if view == "matrix" else [line]
        text = f"{sum(mark.kind == kind for mark in marks)} {kind}"
        shapes.append(Label(text, x + CELL + 6, y, "muted", "left", size=SMALL_FONT_SIZE))
        x += CELL + 6 + ems(text) * SMALL_FONT_SIZE + MARGIN
    return Scene(max(scene.width, x), y + CELL / 2 + MARGIN - 4, shapes, scene.description)
