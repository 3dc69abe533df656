"""The few shapes that every picture is made of. Units are CSS pixels, and y runs downward."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from smt.viz.lettering import Measure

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
