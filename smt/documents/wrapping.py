"""A sentence that runs over lines is translated whole, and broken again at like places."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from smt.text.characters import UNSPACED_SCRIPT

# No line breaks in a code, or before a dash, which would look like a new speaker.
_GAP = regex.compile(
    r"(?:<[^<>]*+>|\{[^{}]*+\}|`[^`']*+`|%\([^()]*+\)|%[ ](?=[\d.l]*+[df]\b))(*SKIP)(*FAIL)"
    r"| [ ](?<=\S[ ])[ ]*+(?=[^\s\-–—])"
    rf"| [{UNSPACED_SCRIPT}，、。！？]\p{{M}}*+ \K (?={UNSPACED_SCRIPT})",
    regex.V1 | regex.VERBOSE,
)
_PULL_OF_PUNCTUATION = 12
"""How many characters a break may move, to follow a punctuation mark as it did in the source."""
_SIGN_OF_BREAK = re.compile(r"[\n\t]|   |  -")
_WIDE_GAP = re.compile("  +")
_OPTION = re.compile(r"[ ]*+--?\w")
_BREAK_OR_CODE = re.compile(r"(?P<space>\s{2,}+|[\n\t])|<[A-Za-z][^<>]*+>|`[^`]{1,500}+`|[{}]")
_FULL_LINE = 50


class Paragraph(NamedTuple):
    lines: list[str]
    breaks: list[str]
    """The space that follows each line."""

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    def rewritten(self, translation: str) -> str:
        """In a stored translation, several spaces show where a blank line or an indent stood."""
        if cuts := [n for n, space in enumerate(self.breaks[:-1], 1) if space[1:]]:
            parts, spans = _WIDE_GAP.split(translation), [*pairwise([0, *cuts, len(self.lines)])]
            if len(parts) == len(spans):
                smaller = (Paragraph(self.lines[a:b], self.breaks[a:b]) for a, b in spans)
                return "".join(map(Paragraph.rewritten, smaller, parts))
            translation = " ".join(parts)
        *lines, last = [line for line in broken_like(self.lines, translation) if line] or [""]
        return "".join(map(str.__add__, lines, self.breaks)) + last + self.breaks[-1]


def paragraphs_of(message: str) -> Iterator[Paragraph]:
    """Cut a message between columns, and at each line break that does more than wrap it.

    A tag, a code span and ICU's braces are never cut.
    """
    lines: list[str] = []
    breaks: list[str] = []
    start = depth = 0
    for found in _BREAK_OR_CODE.finditer(message) if _SIGN_OF_BREAK.search(message) else ():
        depth = max(0, depth + (found[0] == "{") - (found[0] == "}"))
        # Two spaces may end a sentence, but after an option they begin its help.
        is_break = _SIGN_OF_BREAK.search(found[0]) or _OPTION.match(message, start)
        if found["space"] and not depth and is_break:
            lines.append(message[start : found.start()])
            breaks.append(found[0])
            start = found.end()
            following = message[start : start + 2 * _FULL_LINE].partition("\n")[0]
            if found[0].count("\n") != 1 or not _runs_on(lines[-1], following):
                yield Paragraph(lines, breaks)
                lines, breaks = [], []
    yield Paragraph([*lines, message[start:]], [*breaks, ""])


def as_one(paragraphs: Sequence[Paragraph]) -> Paragraph | None:
    """Their lines together, unless they stand in columns."""
    lines = [line for paragraph in paragraphs for line in paragraph.lines]
    breaks = [space for paragraph in paragraphs for space in paragraph.breaks]
    return Paragraph(lines, breaks) if all("\n" in space for space in breaks[:-1]) else None


def _runs_on(line: str, following: str) -> bool:
    is_table = any(gap in text for text in (line, following) for gap in ("  ", "\t"))
    if is_table or not (line[-1:].isalpha() or line.endswith(",") or len(line) >= _FULL_LINE):
        return False
    is_full = len(line) >= _FULL_LINE and line[-1] not in ".!?:>。！？"
    return following[:1].islower() or (is_full and following[:1].isalpha())


def broken_like(lines: Sequence[str], text: str) -> list[str]:
    """The text in as many lines, in proportion. With too few words, the last are empty."""
    if len(lines) == 1:
        return [text]
    gaps = [gap.span() for gap in _GAP.finditer(text, concurrent=False)]
    *ends, total = accumulate(len(line) + 1 for line in lines)
    broken, start, first = [], 0, 0
    for n, end in enumerate(ends[: len(gaps)]):
        ideal, last = len(text) * end / total, max(first, len(gaps) - len(ends) + n)
        near = bisect_left(gaps, (ideal, 0), first, last)
        pull = 0 if lines[n][-1:].isalnum() else _PULL_OF_PUNCTUATION
        _, best = min(
            (abs(gaps[k][0] - ideal) + pull * text[gaps[k][0] - 1].isalnum(), k)
            for k in range(max(first, near - pull - 1), min(last, near + pull) + 1)
        )
        broken.append(text[start : gaps[best][0]])
        start, first = gaps[best][1], best + 1
    return [*broken, text[start:]] + [""] * (len(ends) - len(broken))
