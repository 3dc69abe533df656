"""The lines of a corpus that were asked for, and the links that files give them."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

from smt.align.formats.gold import Gold, check_fit, parse_gold
from smt.core.errors import InputError
from smt.core.report import log
from smt.corpus import Corpus, read_lines
from smt.corpus.streams import StrPath
from smt.text.tokenizer import CHUNK
from smt.viz.page import MOST_PAIRS, evenly

_LONGEST_USUAL_TOKEN = 30

NumberedPairs = Mapping[int, tuple[str, str]]
"""By line number, from 1."""
LineRange = int | tuple[int, int | None]
"""One line, or the first and the last, from 1."""
LinksLike = StrPath | Iterable[str]
"""A file of links, or its lines."""


@dataclass(frozen=True)
class Chosen:
    corpus: Corpus
    size: int
    """The number of pairs in the whole corpus."""
    lines: range

    @classmethod
    def of(cls, corpus: Corpus, lines: LineRange | None) -> Self:
        size = sum(source.count(b"\n") for source, _ in corpus.blocks())
        first, last = (lines, lines) if isinstance(lines, int) else lines or (1, None)
        last = size if last is None else min(last, size)
        if not 1 <= first <= last:
            raise InputError(
                f"{corpus.where} has {size:,} pairs. Choose --lines A-B within 1-{size}."
            )
        return cls(corpus, size, range(first, last + 1))

    def first(self, count: int) -> Self:
        if count < len(self.lines):
            log.info("Drawing the first %d of %d pairs. --lines chooses others.", count, self.size)
        return replace(self, lines=self.lines[:count])

    def pairs(self, lines: Collection[int]) -> NumberedPairs:
        numbered = enumerate(islice(self.corpus.pairs(), self.lines[-1]), 1)
        return {line: pair for line, pair in numbered if line in lines}

    def sample(self, max_length: int) -> NumberedPairs:
        """As many pairs as a page holds, from all over the chosen lines."""
        pairs = self.pairs(set(evenly(self.lines, MOST_PAIRS)))
        short = {
            line: pair
            for line, pair in pairs.items()
            if all(_length(side) <= max_length for side in pair)
        }
        if len(short) < len(pairs):
            line = min(pairs.keys() - short.keys())
            problem = f"{self.corpus.where}, pair {line}: a side has over {max_length} tokens"
            if not short:
                raise InputError(f"{problem}. Raise --max-length, or choose other --lines.")
            log.warning("%s. Pairs left out for that: %d.", problem, len(pairs) - len(short))
        if len(self.lines) > MOST_PAIRS:
            log.info("Drawing a sample of the %d pairs. --lines chooses others.", len(self.lines))
        return short

    def read_links(
        self, links: LinksLike, name: str, *, one_based: bool = False, reverse: bool = False
    ) -> dict[int, Gold]:
        """Each chosen line's links, from a file that covers either those or the whole corpus."""
        if isinstance(links, str | os.PathLike):
            name, links = str(links), read_lines(links)
        rows = parse_gold(links, name, one_based=one_based, reverse=reverse)
        if len(rows) == self.size:
            rows = rows[self.lines.start - 1 : self.lines.stop - 1]
        if len(rows) != len(self.lines):
            tail = f"{self.size - len(rows) + 1}-{self.size}"
            hint = f" If they are for its end, pass --lines {tail}." * (0 < len(rows) < self.size)
            raise InputError(
                f"{name} has links for {len(rows):,} pairs, and {self.corpus.where} has "
                f"{self.size:,}. Give links for every pair, or for those of --lines.{hint}"
            )
        by_line = dict(zip(self.lines, rows, strict=True))
        for line, pair in self.pairs(self.lines).items():
            check_fit(by_line[line].possible, pair, f"{name}, pair {line}")
        return by_line


def _length(line: str) -> int:
    """At least how many tokens a line has, even in a script without spaces."""
    return max(len(CHUNK.findall(line)), len(line) // _LONGEST_USUAL_TOKEN)
