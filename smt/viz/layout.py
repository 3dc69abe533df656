"""Where the words of a sentence pair go. Files and pages are all painted from these layouts.

In the `links` view the longer row is set tight, and each word of the other moves as near to its
partners as its neighbours allow. Rows too long for a page are set on a slant.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from smt.core.errors import InputError
from smt.viz.lettering import Measure, runs_right_to_left, visual_order
from smt.viz.scene import FONT_SIZE, MARGIN, Anchor

View = Literal["links", "matrix"]
VIEWS: tuple[View, ...] = ("links", "matrix")
Link = tuple[int, int, float]
"""The index of a source word, that of a target word, and the probability of their link."""

CELL = 24
_WORD_GAP = 12
_LINE = 22
_LABEL_GAP = 8
_SLANT = 55
_ROOMY_WIDTH, _SLANT_FROM_WIDTH = 900, 1200
_COS, _SIN = math.cos(math.radians(_SLANT)), math.sin(math.radians(_SLANT))


class Row(NamedTuple):
    """The words of one sentence, along a line."""

    places: list[int]
    """Each word's x; for the source in a matrix, its y."""
    line: int
    """The other coordinate."""
    anchor: Anchor
    angle: int


class PairLayout(NamedTuple):
    width: int
    height: int
    source: Row
    target: Row
    frame: tuple[int, int, int, int]
    """The left, top, right and bottom of the space for links or cells."""


def check_view(view: str) -> None:
    if view not in VIEWS:
        raise InputError(f"There is no view {view!r}. Choose 'links' or 'matrix'.")


def lay_out(
    source: Sequence[str], target: Sequence[str], links: Sequence[Link], view: View, ems: Measure
) -> PairLayout:
    check_view(view)
    upper, lower = _WordRow(source, ems), _WordRow(target, ems)
    return _rows(upper, lower, links) if view == "links" else _matrix(upper, lower)


class _WordRow:
    def __init__(self, words: Sequence[str], ems: Measure) -> None:
        self.widths = [ems(word) * FONT_SIZE for word in words]
        self.widest = max(self.widths, default=0)
        self.order = visual_order(words)
        self.backwards = runs_right_to_left(words)
        self.slots = [width + _WORD_GAP for width in self.widths]
        self.slanted = False

    def slant(self) -> None:
        self.slots = [CELL] * len(self.slots)
        self.slanted = True

    @property
    def depth(self) -> int:
        return round(self.widest * _SIN + _LINE / 2) if self.slanted else _LINE

    def packed(self) -> list[float]:
        """The words' centres when they stand side by side."""
        centres = [0.0] * len(self.slots)
        ends = accumulate(self.slots[n] for n in self.order)
        for n, end in zip(self.order, ends, strict=True):
            centres[n] = end - self.slots[n] / 2
        return centres

    def leans_right(self, above: bool) -> bool:
        """A slanted word climbs in the direction that it is read."""
        return above != self.backwards

    def overhang(self, centres: Sequence[float], above: bool) -> list[float]:
        """The x of the far end of each slanted word."""
        lean = self.slanted * (_COS if self.leans_right(above) else -_COS)
        return [x + width * lean for x, width in zip(centres, self.widths, strict=True)]

    def row(self, centres: Sequence[float], shift: float, edge: int, above: bool) -> Row:
        places = [round(x + shift) for x in centres]
        away = -1 if above else 1
        if not self.slanted:
            return Row(places, edge + away * (_LINE // 2 + 3), "middle", 0)
        anchor: Anchor = "left" if self.leans_right(above) else "right"
        return Row(places, edge + away * _LABEL_GAP, anchor, _SLANT if self.backwards else -_SLANT)


def _rows(upper: _WordRow, lower: _WordRow, links: Sequence[Link]) -> PairLayout:
    if max(sum(upper.slots), sum(lower.slots)) > _SLANT_FROM_WIDTH:
        for words in (upper, lower):
            # Slanting gains nothing on words of a character or two.
            if sum(words.slots) > 1.25 * CELL * len(words.slots):
                words.slant()
    else:
        _match_slots(upper, lower, links)
    span = max(sum(upper.slots), sum(lower.slots))
    if sum(upper.slots) == span:
        upper_x = upper.packed()
        lower_x = _follow(lower, ((j, upper_x[i], p) for i, j, p in links), span)
    else:
        lower_x = lower.packed()
        upper_x = _follow(upper, ((i, lower_x[j], p) for i, j, p in links), span)

    ends = [0, span, *upper.overhang(upper_x, True), *lower.overhang(lower_x, False)]
    shift = MARGIN - min(ends)
    # Links that travel far need more height to be told apart.
    travel = max((abs(upper_x[i] - lower_x[j]) for i, j, _ in links), default=0)
    top = MARGIN + upper.depth
    bottom = top + round(min(56 + travel / 6, 190))
    return PairLayout(
        round(max(ends) + shift + MARGIN),
        bottom + lower.depth + MARGIN,
        upper.row(upper_x, shift, top, True),
        lower.row(lower_x, shift, bottom, False),
        (round(shift), top, round(shift + span), bottom),
    )


def _match_slots(upper: _WordRow, lower: _WordRow, links: Sequence[Link]) -> None:
    """Where there is room, give partners equal slots, so that links in order stand upright."""
    above, below = upper.slots.copy(), lower.slots.copy()
    target_of, source_of = {i: j for i, j, _ in links}, {j: i for i, j, _ in links}
    for i, j in target_of.items():
        if source_of[j] == i:
            above[i] = below[j] = max(above[i], below[j])
    if max(sum(above), sum(below)) <= _ROOMY_WIDTH:
        upper.slots, lower.slots = above, below


def _follow(words: _WordRow, pulls: Iterable[tuple[int, float, float]], span: float) -> list[float]:
    """Centres within `span` that are nearest to where (word, x, strength) pulls want them.

    Words keep their order exactly when their shifts from the packed row never decrease, so this
    is an isotonic regression, solved by pooling adjacent violators.
    """
    packed, length = words.packed(), sum(words.slots)
    # An even spread pulls too, which places words with no link and keeps the gaps alike.
    spread = 0.5 if words.slanted else 0.001
    weights = [spread] * len(packed)
    totals = [spread * x * (span / length - 1) for x in packed]
    for n, x, strength in pulls:
        weights[n] += strength
        totals[n] += strength * (x - packed[n])
    pools: list[tuple[float, float, int]] = []
    for n in words.order:
        total, weight, size = totals[n], weights[n], 1
        while pools and pools[-1][0] / pools[-1][1] > total / weight:
            last = pools.pop()
            total, weight, size = total + last[0], weight + last[1], size + last[2]
        pools.append((total, weight, size))
    shifts = (total / weight for total, weight, size in pools for _ in range(size))
    for n, shift in zip(words.order, shifts, strict=True):
        packed[n] += min(max(shift, 0), span - length)
    return packed


def _matrix(rows: _WordRow, columns: _WordRow) -> PairLayout:
    columns.slots = [CELL] * len(columns.slots)
    columns.slanted = columns.widest > CELL - 4
    column_x = columns.packed()
    span = CELL * len(column_x)
    ends = [-rows.widest - _LABEL_GAP, span, *columns.overhang(column_x, True)]
    left, top = round(MARGIN - min(ends)), MARGIN + columns.depth
    bottom = top + CELL * len(rows.widths)
    return PairLayout(
        round(left + max(ends) + MARGIN),
        bottom + MARGIN,
        Row(list(range(top + CELL // 2, bottom, CELL)), left - _LABEL_GAP, "right", 0),
        columns.row(column_x, left, top, True),
        (left, top, left + span, bottom),
    )
