"""Scenes as PNG or PDF, through matplotlib, which shapes every script and embeds its fonts."""

import io
import math
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_pdf import Op
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from smt.viz.fonts import families_for, is_truetype
from smt.viz.lettering import estimate_width, printable
from smt.viz.scene import BASELINE_EMS, COLOURS, Box, Draw, Label, Line, Shape

_PIXELS_PER_INCH = 96
_POINTS_PER_PIXEL = 72 / _PIXELS_PER_INCH
_PNG_SCALE = 3
_PNG_MOST_PIXELS = 60e6
_RIGHT_TO_LEFT_MARK = "\u200f"


class _SpelledText(Text):
    """Tells a PDF reader its letters. Copied from their glyphs, Indic words come out garbled."""

    def draw(self, renderer: RendererBase) -> None:
        pdf: Any = getattr(renderer, "file", None)
        if pdf is None:
            super().draw(renderer)
            return
        output, letters = pdf.output, self.get_text().encode("utf-16-be").hex()

        def output_spelled(*operands: object) -> None:
            # Inside the text object, or readers take the word to stand at the page's corner.
            if operands[0] is Op.end_text:
                pdf.write(b"EMC\n")
            output(*operands)
            if operands[0] is Op.begin_text:
                pdf.write(f"/Span <</ActualText <feff{letters}>>> BDC\n".encode())

        pdf.output = output_spelled
        super().draw(renderer)
        del pdf.output


def plot(drawings: Sequence[Draw], file_format: str) -> bytes:
    drafts = [shape for draw in drawings for shape in draw(estimate_width).shapes]
    text = "".join(shape.text for shape in drafts if isinstance(shape, Label))
    families = families_for(printable(text))
    # Publishers prefer Type 42 fonts, but a PDF that holds PostScript outlines in one is invalid.
    font_type = 42 if all(map(is_truetype, families)) else 3
    # A user's own matplotlibrc, which may well send text through TeX, has no say here.
    with matplotlib.style.context(["default", {"pdf.fonttype": font_type, "text.hinting": "none"}]):
        return _plot(drawings, file_format, families)


def _plot(drawings: Sequence[Draw], file_format: str, families: list[str]) -> bytes:
    font = FontProperties(family=families, size=1)

    @cache
    def ems(text: str) -> float:
        return text_to_path.get_text_width_height_descent(printable(text), font, False)[0]

    scenes = [draw(ems) for draw in drawings]
    width, height = max(scene.width for scene in scenes), sum(scene.height for scene in scenes)
    figure = Figure(figsize=(width / _PIXELS_PER_INCH, height / _PIXELS_PER_INCH))
    top = 0.0
    for scene in scenes:
        to_figure = Affine2D().translate(0, top - height).scale(1 / width, -1 / height)
        for shape in scene.shapes:
            artist = _artist(shape, families)
            artist.set(transform=to_figure + figure.transFigure, zorder=1)
            figure.add_artist(artist)
        top += scene.height
    scale = min(_PNG_SCALE, math.sqrt(_PNG_MOST_PIXELS / (width * height)))
    undated = {"CreationDate": None} if file_format == "pdf" else {}
    file = io.BytesIO()
    figure.savefig(file, format=file_format, dpi=scale * _PIXELS_PER_INCH, metadata=undated)
    return file.getvalue()


def _artist(shape: Shape, families: list[str]) -> Artist:
    match shape:
        case Label():
            return _text(shape, families)
        case Line(steps, colour, width, opacity, dashes):
            points = [(step[n], step[n + 1]) for step in steps for n in range(0, len(step), 2)]
            codes = [Path.MOVETO]
            for step in steps[1:]:
                codes += [Path.LINETO] if len(step) == 2 else [Path.CURVE4] * 3
            return PathPatch(
                Path(points, codes),
                fill=False,
                color=COLOURS[colour],
                alpha=opacity,
                linewidth=width * _POINTS_PER_PIXEL,
                linestyle=(0, [dash / width for dash in dashes]) if dashes else "solid",
                capstyle="round",
            )
        case Box(x, y, width, height, colour, opacity, radius):
            style = f"round,pad=0,rounding_size={radius}"
            return FancyBboxPatch(
                (x, y), width, height, style, color=COLOURS[colour], alpha=opacity, linewidth=0
            )


def _text(label: Label, families: list[str]) -> Text:
    drop, angle = BASELINE_EMS * label.size, math.radians(label.angle)
    # A bracket has no direction of its own, and must be mirrored in a right-to-left sentence.
    mark = (
        _RIGHT_TO_LEFT_MARK
        if label.right_to_left and unicodedata.mirrored(label.text[:1] or " ")
        else ""
    )
    return (Text if label.right_to_left else _SpelledText)(
        label.x - drop * math.sin(angle),
        label.y + drop * math.cos(angle),
        mark + printable(label.text),
        color=COLOURS[label.colour],
        fontproperties=FontProperties(family=families, size=label.size * _POINTS_PER_PIXEL),
        horizontalalignment="center" if label.anchor == "middle" else label.anchor,
        verticalalignment="baseline",
        rotation=-label.angle,
        rotation_mode="anchor",
        parse_math=False,
    )
