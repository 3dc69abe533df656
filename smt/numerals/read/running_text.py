"""Finding numerals in running text. Nothing is guessed here: a phrase must be exactly right."""

from collections.abc import Iterator, Mapping
from itertools import accumulate

import regex

from smt.numerals.letters import MAX_LETTERS, fold, surface
from smt.numerals.read.readings import stretches
from smt.numerals.spell.speller import Speller
from smt.text.characters import UNSPACED_SCRIPT
from smt.text.codes import CODE

_LETTER = rf"[[\w\p{{Cf}}]--{UNSPACED_SCRIPT}]"
# A numeral begins and ends between these: words, single signs, and runs of spaces.
_UNIT = regex.compile(
    rf"(?P<verbatim>{CODE})|{_LETTER}+(?:['’]{_LETTER}+)*|[^\S\t\n\r]+|\X",
    regex.VERBOSE | regex.V1,
)
_BARRIER = "\0"


def digitize(text: str, speller: Speller, listed: Mapping[str, int]) -> str:
    """Replace each leftmost, longest numeral by its digits. `listed` holds the irregular ones."""
    units = list(_UNIT.finditer(text))
    forms = [_form(unit) for unit in units]
    folded = "".join(forms)
    ends = zip(accumulate(map(len, forms)), (unit.end() for unit in units), strict=True)
    places = {0: 0, **dict(ends)}  # from the folded text to the original
    found = [s for s in _numerals(folded, speller, listed) if s[0] in places and s[1] in places]
    parts, done = [], 0
    for begin, end, number in sorted(found, key=lambda s: (s[0], -s[1], s[2])):
        if places[begin] >= done and _is_usual(folded[begin:end], number, speller, listed):
            parts += [text[done : places[begin]], str(number)]
            done = places[end]
    return "".join([*parts, text[done:]])


def _form(unit: "regex.Match[str]") -> str:
    if unit["verbatim"] or unit[0][0] in "\t\n\r":
        return _BARRIER
    return fold(surface(unit[0])) or " "


def _numerals(
    folded: str, speller: Speller, listed: Mapping[str, int]
) -> Iterator[tuple[int, int, int]]:
    # Overlapping windows keep the parser's memory small on a very long line.
    for start in range(0, len(folded), 2 * MAX_LETTERS):
        for begin, end, number in stretches(speller, folded[start : start + 3 * MAX_LETTERS]):
            yield start + begin, start + end, number
    for phrase, number in listed.items():
        for match in regex.finditer(regex.escape(phrase), folded):
            yield match.start(), match.end(), number


def _is_usual(phrase: str, number: int, speller: Speller, listed: Mapping[str, int]) -> bool:
    if phrase in listed:
        return listed[phrase] == number
    usual = speller.spell(number)
    return usual is not None and number <= speller.limit and fold(usual.phrase) == phrase
