"""A line's inline codes: taken off before it is translated. `projection.py` puts them back.

Paired tags and an accelerator's mark come off, so that they disturb neither phrases nor case and
spacing. Other codes stay in the plain text, where the decoder copies them.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

import regex

from smt.text.codes import (
    CLASS_TOKEN,
    Code,
    Kind,
    find_codes,
    is_printf,
    is_unnumbered,
    may_hold_code,
)
from smt.text.tokenizer import Span

OUTERMOST = -1
_DEEPEST = 50
_TAG_NAME = re.compile(r"[<\[](/?)([^\s/>=\]]+)")
_EMPHASIS = re.compile(r"(?<!\w)(_{1,3})[^\W_](?:[^_]*[^\s_])?(\1)(?!\w)")
# Messages are often written in Markdown, reStructuredText or BBCode.
_STARS = re.compile(r"""(?<![\w*])(\*{1,3}+)[\w\0\["'“„«][^*]*+(?<!\s)(\1)(?![\w*])""")
_LINK = re.compile(r"(!?\[)[^\[\]]++(\]\((?:[^()\s]|\([^()\s]*+\)\w?)++\))")
_BRACKETED_TAG = re.compile(r"\[/?([a-z]++)(?:=[^\[\]]*+)?\]")
_SIGN_OF_PAIR = re.compile(r"[<_*]|''|&(?!\w+;)|\]\(|\[/")
# Inside a word, `AT&T` and `max_length` have none, and `E&xit` and `E_xit` do.
_ACCELERATOR = regex.compile(
    r"""  (?<![\w&]) [&_] (?=\p{L}[\p{L}\p{M}\p{N}]*+(?!_))
        | (?<=\p{L}) & (?=\p{Ll}) (?<!\b\p{Ll}&(?=\p{Ll}\b))
        | _ (?<=\b\p{Lu}\p{Ll}{0,30}_) (?=\p{Ll}++\b(?!\.\w|\())
    """,
    regex.VERBOSE,
)
_ENTITY = re.compile(r"&\w+;")
_AFTER_WORD = regex.compile(r"(?<=\p{L}{3}[.,;!?]?)")
_GLUED = regex.compile(r"(?<=\p{Ll}[.!?:]?)\p{Lu}")


class Pair(NamedTuple):
    """Two tags, and the part of the plain text that they enclose. An anchor encloses nothing."""

    opening: str
    closing: str
    start: int
    end: int
    parent: int
    """The number of the pair round it, or OUTERMOST."""


class Accelerator(NamedTuple):
    mark: str
    at: int
    """Where its letter stands in the plain text."""


class Segment(NamedTuple):
    line: str
    """As typed."""
    plain: str
    codes: Sequence[Code] = ()
    """Those that are left in the plain text."""
    pairs: Sequence[Pair] = ()
    """In the order in which they open."""
    accelerator: Accelerator | None = None

    @classmethod
    def of(cls, line: str, tokenized: bool = False) -> "Segment":
        """Tokenised text spells its marks with entities, so those alone do not count there."""
        if not may_hold_code(_ENTITY.sub("", line) if tokenized else line):
            return cls(line, line)
        codes = find_codes(line)
        if _SIGN_OF_PAIR.search(line):
            return _taken_off(line, codes)
        return cls(line, line, codes)

    @property
    def is_message(self) -> bool:
        """It is an ICU message, in which apostrophes quote."""
        return any(code.kind == Kind.SYNTAX for code in self.codes)

    @property
    def escapes(self) -> dict[str, str]:
        """How to write the signs that its translation may add, and that would pass for codes."""
        codes = [self.plain[start:end] for _, start, end in self.codes]
        escapes = {}
        if any(map(is_printf, [*codes, *(pair.opening for pair in self.pairs)])):
            escapes["%"] = "%%"
        if self.is_message and any("plural" in code for code in codes):
            escapes["#"] = "＃"  # Quoting it would depend on the apostrophes beside it.
        if self.accelerator:
            escapes[self.accelerator.mark] = 2 * self.accelerator.mark
        return {sign: escape for sign, escape in escapes.items() if sign not in self.prose}

    @property
    def prose(self) -> str:
        """The plain text without any code."""
        return rewritten(self.plain, self.codes, lambda *_: " ") if self.codes else self.plain

    @property
    def masked(self) -> str:
        """As models learn it: with the class token for each placeholder, and no markup."""
        return rewritten(self.plain, self.codes, _mask) if self.codes else self.plain


def rewritten(text: str, codes: Iterable[Code], write: Callable[[Kind, str], str]) -> str:
    pieces, at = [], 0
    for kind, start, end in codes:
        pieces += [text[at:start], write(kind, text[start:end])]
        at = end
    return "".join([*pieces, text[at:]])


def blanked(text: str, codes: Iterable[Code]) -> str:
    """With NUL for each character of the codes."""
    return rewritten(text, codes, lambda _, code: "\0" * len(code))


def _mask(kind: Kind, code: str) -> str:
    return CLASS_TOKEN if kind == Kind.PLACEHOLDER else code if code[0] == "&" else " "


def masked_pair(source: str, target: str) -> tuple[str, str]:
    """A pair as models learn it."""
    segment = Segment.of(source)
    if segment.accelerator and target.count(mark := segment.accelerator.mark) == 1:
        # Wherever it stands, it is an accelerator too. Unspaced scripts add one in brackets.
        target = re.sub(rf"\({mark}\w\)|{mark}(?=\w)", "", target)
    return segment.masked, Segment.of(target).masked


def _taken_off(line: str, codes: list[Code]) -> Segment:
    accelerator, codes = _accelerator(line, codes)
    prose = blanked(line, codes)
    tags = [(start, end) for kind, start, end in codes if kind == Kind.TAG]
    paired = _paired(line, sorted([*tags, *_marks(line, prose)]))
    taken = {at for pair in paired for tag in pair[:2] for at in range(*tag)}
    codes = [code for code in codes if code.start not in taken]
    # The fields of `<a href="%s">` and `%s` are filled in their order, so such tags stay in place.
    spans = [span for pair in paired for span in pair[:2]]
    in_tags = sum(is_unnumbered(line[start:end]) for start, end in spans)
    if in_tags and in_tags + sum(is_unnumbered(line[start:end]) for _, start, end in codes) > 1:
        fixed = (Code(Kind.TAG, *span) for span in spans)
        codes, paired = sorted([*codes, *fixed], key=attrgetter("start")), []
    # The number of `door<sup>1</sup>` is no part of the word, so it goes with the opening tag.
    for n, ((start, end), closing, parent) in enumerate(paired):
        if line[end : closing[0]].isdecimal() and _AFTER_WORD.match(prose, start):
            paired[n] = (start, closing[0]), closing, parent
    cuts = {span for pair in paired for span in pair[:2]}
    if accelerator is not None:
        cuts.add((accelerator, accelerator + 1))
    if any(code.kind == Kind.SYNTAX for code in codes):
        cuts.update((m.start(), m.start() + 1) for m in re.finditer("''", prose))
    plain, moved = _without(line, prose, sorted(cuts))
    codes = [Code(kind, moved(start), moved(start) + end - start) for kind, start, end in codes]
    pairs = [
        Pair(line[start:inside], line[close:end], moved(inside), moved(close), parent)
        for (start, inside), (close, end), parent in paired
    ]
    mark = None if accelerator is None else Accelerator(line[accelerator], moved(accelerator))
    return Segment(line, plain, codes, pairs, mark)


def _marks(line: str, prose: str) -> list[Span]:
    """Those of emphasis and links. What is inside an address is none."""
    marks: list[Span] = []
    if "](" in prose or "[/" in line:
        # Paths and addresses have been found inside these, so they are sought in the line itself.
        tags = [tag for tag in _BRACKETED_TAG.finditer(line) if prose[tag.start()] == "["]
        closed = {tag[1] for tag in tags if tag[0][1] == "/"}
        marks = [tag.span() for tag in tags if tag[1] in closed]
        prose = blanked(prose, (Code(Kind.TAG, *span) for span in marks))
        whole = (
            m for m in _LINK.finditer(line) if "\0" not in prose[m.start()] + prose[m.end() - 1]
        )
        links = [span for link in whole for span in (link.span(1), link.span(2))]
        prose = blanked(prose, (Code(Kind.TAG, *span) for span in links))
        marks += links
    is_marked = "_" in prose or "*" in prose
    emphases = [*_EMPHASIS.finditer(prose), *_STARS.finditer(prose)] if is_marked else []
    return marks + [span for found in emphases for span in (found.span(1), found.span(2))]


def _without(line: str, prose: str, cuts: Sequence[Span]) -> tuple[str, Callable[[int], int]]:
    """What is left of the line, and the way from a place in the line to that in what is left."""
    pieces, ends, shifts, at, last = [], [0], [0], 0, ""
    for start, end in cuts:
        last = (last + prose[at:start])[-2:]
        # Only their tags part the words of `<a>Edit</a><a>Delete</a>`.
        around = last + prose[end : end + 1]
        is_glued = line[start] == "<" and _GLUED.match(around, len(last), concurrent=False)
        pieces += [line[at:start], " " if is_glued else ""]
        ends.append(at := end)
        shifts.append(shifts[-1] + end - start - len(pieces[-1]))
    return "".join([*pieces, line[at:]]), lambda at: at - shifts[bisect_right(ends, at) - 1]


def _accelerator(line: str, codes: list[Code]) -> tuple[int | None, list[Code]]:
    """Where the line's one accelerator is, and the codes without any that it passed for."""
    if "&" not in line and "_" not in line:
        return None, codes
    others = [code for code in codes if not _is_marked_word(line[code.start : code.end])]
    prose = _EMPHASIS.sub(lambda match: match[0].replace("_", " "), blanked(line, others))
    marks = [match.start() for match in _ACCELERATOR.finditer(prose, concurrent=False)]
    if len(marks) != 1:
        return None, codes
    return marks[0], [code for code in codes if not code.start <= marks[0] < code.end]


def _is_marked_word(code: str) -> bool:
    return code.replace("_", "", 1).isalpha()


def _paired(line: str, tags: Sequence[Span]) -> list[tuple[Span, Span, int]]:
    """Each opening tag that is closed in time, its closing tag, and the number of its parent."""
    matches: list[tuple[Span, Span]] = []
    opened: list[tuple[str, Span]] = []
    waiting: defaultdict[str, int] = defaultdict(int)
    for span in tags:
        tag = line[slice(*span)]
        if tag.endswith(("[", ")")):
            closes, name = tag[0] == "]", "[]"
        elif parts := _TAG_NAME.match(tag):
            closes, name = bool(parts[1]), tag[0] + parts[2].lower()
        else:
            closes, name = waiting[tag] > 0, tag
        if not closes and not tag.endswith("/>"):
            opened.append((name, span))
            waiting[name] += 1
        while closes and waiting[name]:
            inner, opening = opened.pop()
            waiting[inner] -= 1
            if inner == name:
                matches.append((opening, span))
                break
    pairs: list[tuple[Span, Span, int]] = []
    around: list[int] = []
    for opening, closing in sorted(matches):
        while around and pairs[around[-1]][1] < opening:
            around.pop()
        if len(around) < _DEEPEST:
            pairs.append((opening, closing, around[-1] if around else OUTERMOST))
            around.append(len(pairs) - 1)
    return pairs
