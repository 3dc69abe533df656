"""An interlinear text: each source word above the words that it became."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from smt.text.characters import is_punctuation, visible
from smt.text.spacing import UNSPACED, kind_of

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
    """In the source's order. Characters of an unspaced script that make one word share a column."""
    glosses = _glosses(source, target, links, phrases)
    may_join = {i for span, _ in phrases for i in span[1:] if _is_unspaced(*source[i - 1 : i + 1])}
    groups: list[tuple[str, set[int]]] = []
    for i, word in enumerate(source):
        own = glosses[i]
        if i in may_join and (own <= groups[-1][1] or own >= groups[-1][1]):
            start, shared = groups.pop()
            word, own = start + word, own | shared
        groups.append((word, own))
    return [
        (word, _joined(target[j] for j in sorted(own)) or NOTHING * (not is_punctuation(word)))
        for word, own in groups
    ]


def _glosses(
    source: Sequence[str],
    target: Sequence[str],
    links: Sequence[tuple[int, int]],
    phrases: Sequence[tuple[range, range]],
) -> dict[int, set[int]]:
    """An unlinked target word goes with the nearest link in its phrase.

    A mark glosses only a mark. The `do` of a question may be linked to `¿`, and counts as unlinked.
    """
    glosses: dict[int, set[int]] = defaultdict(set)
    linked_to: dict[int, list[int]] = defaultdict(list)
    for i, j in links:
        if is_punctuation(source[i]) == is_punctuation(target[j]):
            linked_to[j].append(i)
    for sources, targets in phrases:
        words = [j for j in reversed(targets) if not is_punctuation(target[j])]
        linked = [j for j in words if linked_to[j]]
        fallback = [i for i in sources if not is_punctuation(source[i])] or sources
        for j in words:
            nearest = min(linked, key=lambda k: abs(k - j), default=j)
            linked_to[j] = linked_to[nearest] or [*fallback[:1]]
    for j, places in linked_to.items():
        for i in places:
            glosses[i].add(j)
    return glosses


def _is_unspaced(*words: str) -> bool:
    return all(kind_of(word, frozenset()) == UNSPACED for word in words)


def _joined(words: Iterable[str]) -> str:
    text = last = ""
    for word in words:
        text += word if not last or _is_unspaced(last, word) else f" {word}"
        last = word
    return text


def interlinear(columns: Sequence[Column], translation: str, width: int = WIDTH) -> str:
    """Pairs of lines of up to `width` cells and a final mark, and then the free translation."""
    blocks = ["\n".join(line.rstrip() for line in block) for block in _blocks(columns, width)]
    return "\n".join(["\n\n".join(blocks), f"‘{translation}’"]) if columns else translation


def _blocks(columns: Sequence[Column], width: int) -> Iterator[list[str]]:
    from rich.cells import cell_len

    block, used = ["", ""], 0
    for place, column in enumerate(columns, 1):
        is_last = place == len(columns)
        cells = [" ".join(visible(text).split()) for text in column]
        size = max(map(cell_len, cells))
        if used and used + size > width and not (is_last and is_punctuation(column[0])):
            yield block
            block, used = ["", ""], 0
        for n, cell in enumerate(cells):
            block[n] += cell + " " * (size + _GAP - cell_len(cell))
        used += size + _GAP
    yield block
