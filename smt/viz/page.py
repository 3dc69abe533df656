"""Self-contained HTML pages: sentence pairs with their dictionary, and numeral trees.

A page carries words, marks and the layouts of layout.py as JSON, and its script paints only the
pairs that come into sight. Finished SVG would make the file ten times the size.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_args

import jinja2

from smt.viz.layout import CELL, VIEWS, View, check_view
from smt.viz.lettering import backward_words, estimate_width, printable
from smt.viz.picture import BEND, PENS, MarkKind, Picture
from smt.viz.scene import BASELINE_EMS, COLOURS, FONT_SIZE
from smt.viz.svg import FONTS
from smt.viz.tree import Tree

MOST_PAIRS = 1000
_MOST_BYTES = 2_850_000
_KINDS: tuple[MarkKind, ...] = get_args(MarkKind)

Item = TypeVar("Item")


class Pass(NamedTuple):
    """One step of training."""

    name: str
    log_likelihood: float
    pictures: Sequence[Picture]
    """One for each pair on the page."""


class Numeral(NamedTuple):
    phrase: str
    caption: str
    tree: Tree | None


def evenly(items: Sequence[Item], most: int) -> list[Item]:
    """At most that many items, evenly spaced and in order."""
    count = min(len(items), most)
    return [items[n * len(items) // count] for n in range(count)]


def pairs_page(
    pictures: Mapping[int, Picture],
    title: str,
    *,
    total: int | None = None,
    languages: tuple[str | None, str | None] = (None, None),
    note: str = "",
    figures: Mapping[str, str] | None = None,
    passes: Sequence[Pass] = (),
    view: View = "links",
) -> str:
    """A page of pictures, by line number, out of a corpus of `total` pairs."""
    check_view(view)
    pairs = [
        _json(
            picture_data(picture)
            | {"line": line, "passes": [_marks(step.pictures[n]) for step in passes]}
        )
        for n, (line, picture) in evenly(list(enumerate(pictures.items())), MOST_PAIRS)
    ]
    pairs = evenly(pairs, _how_many_fit(pairs))
    return render_page(
        "pairs.html",
        title=printable(title),
        summary=_summary(len(pairs), total or len(pictures), "sentence pair") + note,
        languages=[printable(languages[0] or "source"), printable(languages[1] or "target")],
        figures=figures or {},
        has_gold=any(picture.gold for picture in pictures.values()),
        passes=_json([(step.name, step.log_likelihood) for step in passes]) if passes else None,
        pairs=f"[{','.join(pairs)}]",
        view=view,
    )


def numerals_page(numerals: Sequence[Numeral], title: str, total: int | None = None) -> str:
    cards = [
        (printable(phrase), printable(caption), tree.svg() if tree else "")
        for phrase, caption, tree in evenly(numerals, MOST_PAIRS)
    ]
    card_markup = " " * 200
    cards = evenly(cards, _how_many_fit([card_markup.join(card) for card in cards]))
    summary = _summary(len(cards), total or len(numerals), "numeral")
    return render_page("numerals.html", title=printable(title), summary=summary, cards=cards)


def picture_data(picture: Picture) -> dict[str, Any]:
    """What assets/draw.js needs to paint a picture in either view."""
    sides = (picture.source, picture.target)
    return {
        "words": [list(map(printable, words)) for words in sides],
        "backwards": [backward_words(words) for words in sides],
        "marks": _marks(picture),
        **{view: picture.layout(view, estimate_width) for view in VIEWS},
    }


def render_page(template: str, *more_folders: Path, **values: object) -> str:
    """Fill in a template that extends assets/base.html."""
    return _templates(*more_folders).get_template(template).render(values)


@cache
def _templates(*more_folders: Path) -> jinja2.Environment:
    loader = jinja2.FileSystemLoader([Path(__file__).with_name("assets"), *more_folders])
    environment = jinja2.Environment(loader=loader, autoescape=True)
    drawing = {
        "cell": CELL,
        "bend": BEND,
        "baseline": BASELINE_EMS * FONT_SIZE,
        "kinds": [{"name": kind, **PENS[kind]._asdict()} for kind in _KINDS],
    }
    environment.globals.update(
        asset=lambda name: loader.get_source(environment, name)[0],
        colours=COLOURS,
        fonts=FONTS,
        font_size=FONT_SIZE,
        drawing=_json(drawing),
    )
    return environment


def _json(value: object) -> str:
    """JSON that is safe inside a script element, which only `<` can end or upset."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _marks(picture: Picture) -> list[int]:
    """Four numbers a mark: its two words, its probability in percent, and its kind."""
    return [
        number
        for i, j, probability, kind in picture.marks()
        for number in (int(i), int(j), round(100 * probability), _KINDS.index(kind))
    ]


def _how_many_fit(parts: Sequence[str]) -> int:
    sizes = [len(part.encode()) for part in parts]
    count = len(sizes)
    while count > 1 and sum(evenly(sizes, count)) > _MOST_BYTES:
        count = count * 19 // 20
    return count


def _summary(shown: int, total: int, noun: str) -> str:
    whole = f"{total:,} {noun}{'s' * (total != 1)}"
    return whole if shown == total else f"A sample of {shown:,} from {whole}"
