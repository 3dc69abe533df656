"""An interlinear text: each source word above the words that it became."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from smt.text.characters import is_punctuation, visible

NOTHING = "∅"
_GAP = 2
WIDTH = 80

Column = tuple[str, str]


def columns_of(
    source: Sequence[str],
    target: Sequence[str],
    links: Sequence[tuple[int, int]],
    phrases: Sequence[tuple[range, range]],
) -> list[Column]:
    """In the source's order. An unlinked target word goes with the nearest link in its phrase."""
    glosses: dict[int, list[int]] = defaultdict(list)
    linked_to: dict[int, list[int]] = defaultdict(list)
    for i, j in links:
        linked_to[j].append(i)
    for sources, targets in phrases:
        linked = [j for j in reversed(targets) if linked_to[j]]
        for j in targets if sources else ():
            nearest = min(linked, key=lambda k: abs(k - j), default=j)
            for i in linked_to[nearest] or sources[:1]:
                glosses[i].append(j)
    columns = []
    for i, word in enumerate(source):
        words = [target[j] for j in sorted({*glosses[i]})]
        words = words if is_punctuation(word) else [e for e in words if not is_punctuation(e)]
        columns.append((word, " ".join(words) or NOTHING))
    return columns


def interlinear(columns: Sequence[Column], translation: str, width: int = WIDTH) -> str:
    """Pairs of lines of up to `width` terminal cells, and then the free translation."""
    blocks = ["\n".join(line.rstrip() for line in block) for block in _blocks(columns, width)]
    return "\n".join(["\n\n".join(blocks), f"‘{translation}’"]) if columns else translation


def _blocks(columns: Sequence[Column], width: int) -> Iterator[list[str]]:
    from rich.cells import cell_len

    block, used = ["", ""], 0
    for column in columns:
        cells = [" ".join(visible(text).split()) for text in column]
        size = max(map(cell_len, cells))
        if used and used + size > width:
            yield block
            block, used = ["", ""], 0
        for n, cell in enumerate(cells):
            block[n] += cell + " " * (size + _GAP - cell_len(cell))
        used += size + _GAP
    yield block
