"""Pairs or numerals, ready to be saved as a page or as an image."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from smt.core.errors import InputError, OutputError
from smt.corpus import open_output
from smt.corpus.streams import StrPath
from smt.viz import Picture, View
from smt.viz.image import IMAGE_FORMATS, render
from smt.viz.page import Numeral, Pass, numerals_page, pairs_page
from smt.viz.scene import Draw

MOST_IN_AN_IMAGE = 50


@dataclass(frozen=True, repr=False)
class Illustration:
    title: str
    total: int
    """How many pairs were chosen. Of a great many, only a sample is kept."""
    pictures: Mapping[int, Picture] = field(default_factory=dict)
    """By line number, from 1."""
    numerals: Sequence[Numeral] = ()
    languages: tuple[str | None, str | None] = (None, None)
    note: str = ""
    figures: Mapping[str, str] = field(default_factory=dict)
    passes: Sequence[Pass] = ()
    inputs: Sequence[StrPath] = ()
    """Files that `save` will not overwrite."""

    def html(self, view: View = "links") -> str:
        if self.numerals:
            return numerals_page(self.numerals, self.title, self.total)
        return pairs_page(
            self.pictures,
            self.title,
            total=self.total,
            languages=self.languages,
            note=self.note,
            figures=self.figures,
            passes=self.passes,
            view=view,
        )

    def save(self, path: StrPath, view: View = "links") -> None:
        """Write an .html page, or an .svg, .png or .pdf image with one pair below another."""
        if (file_format := output_format(path)) == "html":
            data = self.html(view).encode()
        elif self.total > MOST_IN_AN_IMAGE:
            raise OutputError(
                f"An image holds up to {MOST_IN_AN_IMAGE} pairs, not {self.total:,}. "
                "Choose fewer with --lines, or write .html."
            )
        else:
            data = render(self._drawings(view), file_format)
        with open_output(path, self.inputs, binary=True) as file:
            file.write(data)

    def _repr_svg_(self) -> str:
        return render(self._drawings("links")[:MOST_IN_AN_IMAGE], "svg").decode()

    def _drawings(self, view: View) -> list[Draw]:
        drawings: list[Draw] = [partial(picture.scene, view) for picture in self.pictures.values()]
        drawings += [numeral.tree.scene for numeral in self.numerals if numeral.tree]
        if not drawings:
            causes = "".join(f" {phrase} {caption}." for phrase, caption, _ in self.numerals[:1])
            raise InputError(f"There is nothing to draw.{causes} Choose other --lines.")
        return drawings


def output_format(path: StrPath) -> str:
    suffix = Path(path).suffix.lower()[1:]
    if suffix not in ("html", "htm", *IMAGE_FORMATS):
        raise OutputError(f"Cannot tell a format from {path}. End it in .html, .svg, .png or .pdf.")
    return suffix if suffix in IMAGE_FORMATS else "html"
