"""Files of word links, and how well one set of links matches another.

A line of Pharaoh text holds one pair's links as `i-j`. Gold files add possible links, as `i?j` or
`ipj`. XL-WA puts the links after the sentences, SIL adds scores, and the NAACL format has a link a
line: `sentence i j [S|P] [confidence]`, counting from 1.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from smt.core.errors import InputError
from smt.text.tokenizer import CHUNK

LinkPositions = tuple[int, int]

_LINK = re.compile(r"(\d{1,9}|NULL)([-?p])(\d{1,9}|NULL)(?::[-+.\deE]+){0,2}")
_NAACL = re.compile(r"\s*(\d{1,9})\s+(\d{1,9})\s+(\d{1,9})(?:\s+([SP]))?(?:\s+[.\d]+)?\s*")
_MOST_UNLISTED_SENTENCES = 100_000


class Gold(NamedTuple):
    """One pair's reference links."""

    sure: frozenset[LinkPositions]
    possible: frozenset[LinkPositions]
    """Includes the sure links."""


class Accuracy(NamedTuple):
    """Shares from 0 to 1, of counts summed over the corpus (Och and Ney 2003)."""

    precision: float
    recall: float
    aer: float


def parse_gold(
    lines: Iterable[str], name: str = "gold", *, one_based: bool = False, reverse: bool = False
) -> list[Gold]:
    """Each pair's links, from 0 and source first. `name` is the file's, for messages."""
    lines = list(lines)
    if _NAACL.fullmatch(next((line for line in lines if line.strip()), "")):
        pairs = _parse_naacl(lines, name)
    else:
        pairs = [
            _parse_line(line, f"{name}, line {n}", one_based) for n, line in enumerate(lines, 1)
        ]
    order = slice(None, None, -1 if reverse else 1)
    return [
        Gold(
            frozenset(link[order] for link, sure in links if sure),  # type: ignore[misc]
            frozenset(link[order] for link, _ in links),  # type: ignore[misc]
        )
        for links in pairs
    ]


def parse_links(lines: Iterable[str], name: str = "links") -> list[list[LinkPositions]]:
    """Each pair's links in an aligner's output, sorted."""
    return [sorted(gold.possible) for gold in parse_gold(lines, name)]


def accuracy(links: Sequence[Iterable[LinkPositions]], gold: Sequence[Gold]) -> Accuracy:
    if len(links) != len(gold):
        raise InputError(
            f"There are links for {len(links):,} pairs and gold links for {len(gold):,}. "
            "Give the same pairs in both, for example by cutting the links with `tail`."
        )
    found = [set(pair) for pair in links]
    proposed, sure = sum(map(len, found)), sum(len(pair.sure) for pair in gold)
    if not any(pair.possible for pair in gold):
        raise InputError("The gold file has no links. Check that it is the right file.")
    hit_sure = sum(len(ours & pair.sure) for ours, pair in zip(found, gold, strict=True))
    hit_possible = sum(len(ours & pair.possible) for ours, pair in zip(found, gold, strict=True))
    return Accuracy(
        precision=hit_possible / max(proposed, 1),
        recall=hit_sure / max(sure, 1),
        aer=1 - (hit_sure + hit_possible) / max(proposed + sure, 1),
    )


def sentences_in(line: str) -> tuple[str, str] | None:
    """The source and target, if the line has them before its links."""
    fields = line.split("\t")
    if len(fields) != 3 or all(map(_LINK.fullmatch, line.rpartition("|||")[2].split())):
        return None
    return fields[0], fields[1]


def check_fit(links: Iterable[LinkPositions], pair: tuple[str, str], place: str) -> None:
    rows, columns = (len(CHUNK.findall(side)) for side in pair)
    for i, j in sorted(links):
        if i >= rows or j >= columns:
            raise InputError(
                f"{place}: the link {i}-{j} does not fit {rows} source and {columns} target "
                "tokens. Links count space-separated tokens from 0, source first. For gold links "
                "that do not, give --gold-one-based or --gold-reversed."
            )


def _parse_line(line: str, place: str, base: int) -> list[tuple[LinkPositions, bool]]:
    links = []
    for item in line.rpartition("\t" if sentences_in(line) else "|||")[2].split():
        if not (match := _LINK.fullmatch(item)):
            raise InputError(f"{place}: {item[:40]!r} is not a link. Write links as 0-0 1-2 2?1.")
        if "NULL" not in item:
            link = int(match[1]) - base, int(match[3]) - base
            if min(link) < 0:
                raise InputError(f"{place}: {item} counts from 0, so do not read it as from 1.")
            links.append((link, match[2] == "-"))
    return links


def _parse_naacl(lines: list[str], name: str) -> list[list[tuple[LinkPositions, bool]]]:
    pairs: dict[int, list[tuple[LinkPositions, bool]]] = {}
    for n, line in enumerate(lines, 1):
        if match := _NAACL.fullmatch(line):
            sentence, i, j = map(int, match.groups()[:3])
            links = pairs.setdefault(sentence, [])
            if i and j:  # position 0 is the empty word
                links.append(((i - 1, j - 1), match[4] != "P"))
        elif line.strip():
            raise InputError(f"{name}, line {n}: expected `sentence i j`, then S or P if any.")
    if max(pairs) - min(pairs) > len(pairs) + _MOST_UNLISTED_SENTENCES:
        raise InputError(f"{name} skips most numbers up to {max(pairs):,}. Number pairs in order.")
    return [pairs.get(sentence, []) for sentence in range(min(pairs), max(pairs) + 1)]
