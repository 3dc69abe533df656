"""Scenes as SVG. Text stays text, and styles are plain attributes, which every editor reads."""

from collections.abc import Sequence
from html import escape

from smt.viz.lettering import printable
from smt.viz.scene import BASELINE_EMS, COLOURS, Box, Label, Line, Scene, Shape

FONTS = "'Noto Sans', 'Segoe UI', 'Helvetica Neue', Arial, sans-serif"


def to_svg(scenes: Sequence[Scene]) -> str:
    width = round(max(scene.width for scene in scenes))
    height = round(sum(scene.height for scene in scenes))
    description = _text("; ".join(scene.description for scene in scenes))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONTS}" '
        f'role="img" aria-label="{description}">',
        _element(Box(0, 0, width, height, "paper", radius=8)),
    ]
    top = 0.0
    for scene in scenes:
        lines += [f'<g transform="translate(0 {_numbers(top)})">', *map(_element, scene.shapes)]
        lines.append("</g>")
        top += scene.height
    return "\n".join([*lines, "</svg>\n"])


def _text(text: str) -> str:
    return escape(printable(text))


def _numbers(*values: float) -> str:
    return " ".join(f"{round(value, 2):g}" for value in values)


def _paint(part: str, colour: str, opacity: float = 1) -> str:
    """The class lets a page that holds the picture restyle it, as for a dark theme."""
    paint = f'class="{part}-{colour}" {part}="{COLOURS[colour]}"'
    return paint if opacity == 1 else f'{paint} opacity="{_numbers(opacity)}"'


def _element(shape: Shape) -> str:
    match shape:
        case Label():
            return _label(shape)
        case Line((start, *steps), colour, width, opacity, dashes):
            path = "".join(("L" if len(step) == 2 else "C") + _numbers(*step) for step in steps)
            dashed = f' stroke-dasharray="{_numbers(*dashes)}"' if dashes else ""
            return (
                f'<path d="M{_numbers(*start)}{path}" fill="none" stroke-linecap="round" '
                f'{_paint("stroke", colour, opacity)} stroke-width="{_numbers(width)}"{dashed}/>'
            )
        case Box(x, y, width, height, colour, opacity, radius):
            return (
                f'<rect x="{_numbers(x)}" y="{_numbers(y)}" width="{_numbers(width)}" '
                f'height="{_numbers(height)}" rx="{_numbers(radius)}" '
                f"{_paint('fill', colour, opacity)}/>"
            )
    raise TypeError(shape)


def _label(label: Label) -> str:
    left, right = ("end", "start") if label.right_to_left else ("start", "end")
    anchor = {"left": left, "middle": "middle", "right": right}[label.anchor]
    turn = f' transform="rotate({_numbers(label.angle, label.x, label.y)})"' if label.angle else ""
    direction = ' direction="rtl"' if label.right_to_left else ""
    return (
        f'<text x="{_numbers(label.x)}" y="{_numbers(label.y + BASELINE_EMS * label.size)}" '
        f'font-size="{_numbers(label.size)}" text-anchor="{anchor}"{turn}{direction} '
        f"{_paint('fill', label.colour)}>{_text(label.text)}</text>"
    )
