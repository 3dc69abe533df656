"""Drawings as the bytes of an image file."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from smt.core.errors import OutputError, needs_extra
from smt.viz.lettering import Measure, estimate_width
from smt.viz.scene import MARGIN, Draw, Line, Scene
from smt.viz.svg import to_svg

IMAGE_FORMATS = ("svg", "png", "pdf")


def render(drawings: Sequence[Draw], file_format: str) -> bytes:
    """The drawings, one below another, as the bytes of an SVG, PNG or PDF file."""
    drawings = [*(partial(_ruled_off, draw) for draw in drawings[:-1]), drawings[-1]]
    if file_format == "svg":
        return to_svg([draw(estimate_width) for draw in drawings]).encode()
    with needs_extra("pictures", f"Writing {file_format.upper()}"):
        from smt.viz.plot import plot
    return plot(drawings, file_format)


def _ruled_off(draw: Draw, ems: Measure) -> Scene:
    scene = draw(ems)
    rule = Line([(MARGIN, scene.height), (scene.width - MARGIN, scene.height)], "rule")
    return scene._replace(shapes=[*scene.shapes, rule])


def save(drawing: Draw, path: str | os.PathLike[str]) -> None:
    if (suffix := Path(path).suffix.lower()[1:]) not in IMAGE_FORMATS:
        raise OutputError(f"Cannot tell a format from {path}. End it in .svg, .png or .pdf.")
    Path(path).write_bytes(render([drawing], suffix))
