"""What a model has found, in a form that a linguist can read: its words, and suspected typos."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from smt.numerals.examples import Example
from smt.numerals.grammar.parse import Parse, label
from smt.numerals.grammar.tree import Slot, rule_of
from smt.numerals.letters import fold, surface, to_nfc
from smt.numerals.read.readings import exact_readings
from smt.numerals.spell.slips import Slip
from smt.numerals.spell.speller import Speller

_REGULAR_ENOUGH = 0.6


class ListedWord(NamedTuple):
    value: int | None
    """None for a junction."""
    meaning: str
    """The value in digits, or a junction's sign and base."""
    spellings: dict[str, int]
    """How often each occurs, commonest first."""

    def __str__(self) -> str:
        if self.value is not None:
            return f"{', '.join(self.spellings)} = {self.value}"
        forms = ", ".join(f'"{spelling}"' for spelling in self.spellings)
        return f"{forms} = {self.meaning}"

    def matches(self, text: str) -> bool:
        forms = {fold(surface(spelling)).strip() for spelling in self.spellings}
        return fold(surface(text)).strip() in {*forms, self.meaning} - {""}


class Typo(NamedTuple):
    phrase: str
    number: int
    expected: str
    means: int | None = None
    """The number that the phrase is right for, if any: then the slip is in the digits."""
    certain: bool = False
    """The model writes `expected`. Otherwise it repeats the example, but learns no rule from it."""

    def __str__(self) -> str:
        text = f"{self.phrase} = {self.number}: expected {self.expected}"
        return text if self.means is None else f"{text}, or the number {self.means}"


def list_words(speller: Speller) -> list[ListedWord]:
    spellings: dict[int, Counter[str]] = {}
    for (symbol, _), seen in speller.attested.items():
        spellings.setdefault(symbol, Counter()).update(map(to_nfc, seen.elements()))
    words = []
    for symbol in sorted(spellings, key=lambda symbol: (symbol < 0, abs(symbol))):
        forms = dict(spellings[symbol].most_common())
        if symbol >= 0:
            words.append(ListedWord(symbol, label(symbol), forms))
        else:
            rule = speller.grammar[rule_of(symbol)]
            words.append(ListedWord(None, f"{label(symbol)} from {rule.start - rule.back}", forms))
    return words


def find_typos(
    speller: Speller,
    examples: Iterable[Example],
    parses: Sequence[Parse],
    slips: Mapping[tuple[Slot, str], Slip],
) -> list[Typo]:
    """Parses in which a slip was mended, and unparsed examples that the speller would not write."""
    typos = []

    def report(phrase: str, number: int, expected: str, certain: bool | None) -> None:
        means = next((other.number for other in exact_readings(speller, fold(phrase))), None)
        certain = means is not None if certain is None else certain
        typos.append(Typo(to_nfc(phrase), number, to_nfc(expected), means, certain))

    for parse, mended in zip(parses, speller.parses, strict=True):
        pieces = zip(parse.nodes, parse.pieces, strict=True)
        if found := [slips[key] for node, piece in pieces if (key := (node[:2], piece)) in slips]:
            report(parse.phrase, parse.number, mended.phrase, all(slip.certain for slip in found))
    unparsed = Counter(examples) - Counter((parse.phrase, parse.number) for parse in parses)
    for phrase, number in unparsed.elements():
        usual = speller.spell(number)
        if usual and usual.confidence >= _REGULAR_ENOUGH and fold(usual.phrase) != fold(phrase):
            report(phrase, number, usual.phrase, None)
    return sorted(typos, key=lambda typo: typo.number)
