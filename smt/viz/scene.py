"""The few shapes that every picture is made of. Units are CSS pixels, and y runs downward."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from smt.core.errors import OutputError, needs_extra
from smt.viz.lettering import Measure, estimate_width

IMAGE_FORMATS = ("svg", "png", "pdf")
FONT_SIZE = 15
SMALL_FONT_SIZE = 12
BASELINE_EMS = 0.35
"""How far below a label's middle its baseline lies."""
MARGIN = 14

# Blue, vermilion and orange from Okabe and Ito's palette for colour-blind readers.
COLOURS = {
    "paper": "#ffffff",
    "ink": "#1b2330",
    "muted": "#667085",
    "rule": "#dde2e9",
    "tint": "#e3f0f9",
    "link": "#0072b2",
    "wrong": "#d55e00",
    "missed": "#e69f00",
}

Anchor = Literal["left", "middle", "right"]


class Label(NamedTuple):
    text: str
    x: float
    y: float
    colour: str = "ink"
    anchor: Anchor = "middle"
    angle: float = 0
    """Degrees clockwise, about (x, y)."""
    right_to_left: bool = False
    size: float = FONT_SIZE


class Line(NamedTuple):
    steps: Sequence[tuple[float, ...]]
    """A starting point, then points (2 numbers) and cubic curves (6 numbers)."""
    colour: str
    width: float = 1
    opacity: float = 1
    dashes: tuple[float, ...] = ()


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str
    opacity: float = 1
    radius: float = 0


Shape = Label | Line | Box


class Scene(NamedTuple):
    width: float
    height: float
    shapes: Sequence[Shape]
    description: str


Draw = Callable[[Measure], Scene]
"""A picture waiting to learn how wide its words are, which depends on the format."""


def image_format(path: str | os.PathLike[str]) -> str:
    if (suffix := Path(path).suffix.lower()[1:]) not in IMAGE_FORMATS:
        raise OutputError(f"Cannot tell a format from {path}. End it in .svg, .png or .pdf.")
    return suffix


def render(drawings: Sequence[Draw], file_format: str) -> bytes:
    """The drawings, one below another, as the bytes of an SVG, PNG or PDF file."""
    drawings = [*(partial(_ruled_off, draw) for draw in drawings[:-1]), drawings[-1]]
    if file_format == "svg":
        from smt.viz.svg import to_svg

        return to_svg([draw(estimate_width) for draw in drawings]).encode()
    with needs_extra("pictures", f"Writing {file_format.upper()}"):
        from smt.viz.plot import plot
    return plot(drawings, file_format)


def _ruled_off(draw: Draw, ems: Measure) -> Scene:
    scene = draw(ems)
    rule = Line([(MARGIN, scene.height), (scene.width - MARGIN, scene.height)], "rule")
    return scene._replace(shapes=[*scene.shapes, rule])


def save(drawing: Draw, path: str | os.PathLike[str]) -> None:
    Path(path).write_bytes(render([drawing], image_format(path)))
