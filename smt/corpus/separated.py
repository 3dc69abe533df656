"""Lines with no quoting: two line-aligned files, TSV, and `source ||| target`.

These are the formats of large corpora, so whole chunks are cut with numpy.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from smt.core.arrays import I64, U8
from smt.core.errors import InputError
from smt.corpus.blocks import NO_LINES, Lines, Piece
from smt.corpus.columns import Layout
from smt.corpus.streams import Input

_TAB, _LF, _SPACE, _BAR = b"\t\n |"


def two_files(source: Input, target: Input) -> Iterator[Piece]:
    """Read whichever file is behind, so that neither piles up."""
    chunks = source.chunks(), target.chunks()
    counts = [0, 0]
    while True:
        side = int(counts[1] < counts[0])
        if (chunk := next(chunks[side], None)) is None:
            break
        lines = Lines.of(chunk)
        counts[side] += len(lines.ends)
        yield (NO_LINES, lines) if side else (lines, NO_LINES)
    counts[1 - side] += sum(chunk.count(b"\n") for chunk in chunks[1 - side])
    for file, count in zip((source, target), counts, strict=True):
        if count == 1 and next(file.chunks()).count(b"\r") > 2:
            raise file.cr_error()
    if counts[0] != counts[1]:
        raise InputError(
            f"The files differ in length: {source.name} has {counts[0]} lines and {target.name} "
            f"has {counts[1]}. Each line must be translated on the same line of the other file; "
            "empty lines count, also at the end."
        )


def tab_separated(file: Input, layout: Layout) -> Iterator[Piece]:
    line = 1
    for chunk in file.chunks():
        while line <= layout.skip and chunk:
            chunk, line = chunk.partition(b"\n")[2], line + 1
        if chunk:
            piece = _cut_at_tabs(chunk, layout, file, line)
            line += len(piece[0].ends)
            yield piece


def _cut_at_tabs(chunk: bytes, layout: Layout, file: Input, line: int) -> Piece:
    text = np.frombuffer(chunk, np.uint8)
    stops = np.flatnonzero(text <= _LF)
    stops = stops[text[stops] >= _TAB]  # The tab or line feed after each cell.
    starts = np.concatenate(([0], stops[:-1] + 1))
    last = np.flatnonzero(text[stops] == _LF)  # Each line's last cell.
    first = np.concatenate(([0], last[:-1] + 1))
    is_short = last < first + max(layout.source, layout.target)
    for n in np.flatnonzero(is_short).tolist():
        if chunk[starts[first[n]] : stops[last[n]]].decode().strip():
            raise layout.too_few(file.name, line + n, last[n] - first[n] + 1, "tab")
    if layout.width:
        for n in np.flatnonzero(last >= first + layout.width).tolist():
            if chunk[starts[first[n] + layout.width] : stops[last[n]]].strip():
                raise layout.too_many(file.name, line + n, "tab")

    def column(n: int) -> Lines:
        cells = np.minimum(first + n, last)
        return _gather(text, np.where(is_short, stops[cells], starts[cells]), stops[cells])

    return column(layout.source), column(layout.target)


def bar_separated(file: Input) -> Iterator[Piece]:
    line = 1
    for chunk in file.chunks():
        piece = _cut_at_bars(chunk, file, line)
        line += len(piece[0].ends)
        yield piece


def _cut_at_bars(chunk: bytes, file: Input, line: int) -> Piece:
    text = np.frombuffer(chunk, np.uint8)
    stops = np.flatnonzero(text == _LF)
    starts = np.concatenate(([0], stops[:-1] + 1))
    bars = np.flatnonzero(text == _BAR)
    bars = bars[:-2][bars[2:] == bars[:-2] + 2]  # The first of each three.
    lines = np.searchsorted(stops, bars)
    # Bars that touch a word separate only where no others stand alone.
    alone = (text[bars - 1] <= _SPACE) & (text[bars + 3] <= _SPACE)
    separates = alone | (np.bincount(lines[alone], minlength=len(stops))[lines] == 0)
    bars, lines = bars[separates], lines[separates]
    counts = np.bincount(lines, minlength=len(stops))
    for n in np.flatnonzero(counts != 1).tolist():
        if counts[n]:
            raise file.error(
                line + n,
                "there is more than one ||| that could separate the pair. "
                "Leave one with a space on each side, or use two files.",
            )
        if chunk[starts[n] : stops[n]].decode().strip():
            raise file.error(line + n, "there is no |||. Write the pair as: source ||| target")
    source_stops, target_starts = starts.copy(), stops.copy()
    source_stops[lines] = bars - (text[bars - 1] == _SPACE)
    target_starts[lines] = bars + 3 + (text[bars + 3] == _SPACE)
    return _gather(text, starts, source_stops), _gather(text, target_starts, stops)


def _gather(text: U8, starts: I64, stops: I64) -> Lines:
    """Each `text[start:stop]` as a line. The byte at `stop` is copied too, and becomes the LF.

    numpy copies items of one size quickly. A line of between w and 2w bytes is two such items:
    its first w bytes and its last.
    """
    lengths = stops + 1 - starts
    ends = np.cumsum(lengths)
    lines = np.empty(ends[-1], np.uint8)
    sizes = np.frexp(lengths)[1]
    for size in np.flatnonzero(np.bincount(sizes)).tolist():
        width = 1 << (size - 1)
        chosen = np.flatnonzero(sizes == size)
        source, target = _windows(text, width), _windows(lines, width)
        start, end, length = starts[chosen], ends[chosen], lengths[chosen]
        target[end - length] = source[start]
        target[end - width] = source[start + length - width]
    lines[ends - 1] = _LF
    return Lines(lines.data, ends)


def _windows(text: U8, width: int) -> NDArray[np.void]:
    """A view whose item n is `text[n : n + width]`."""
    return np.ndarray(len(text) - width + 1, f"V{width}", text, strides=(1,))
