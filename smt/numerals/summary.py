"""What a grammar has learned, in a form that a linguist can read."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from smt.numerals.answer import SIGNS
from smt.numerals.arithmetic import operation_of, rule_of
from smt.numerals.examples import Example
from smt.numerals.letters import composed, fold, surface
from smt.numerals.lexicon import Lexicon
from smt.numerals.reader import exact_readings

_REGULAR_ENOUGH = 0.6


class Word(NamedTuple):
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


def list_words(lexicon: Lexicon) -> list[Word]:
    spellings: dict[int, Counter[str]] = {}
    for (symbol, _), cases in lexicon.cases.items():
        spellings.setdefault(symbol, Counter()).update(composed(form) for _, form in cases)
    words = []
    for symbol in sorted(spellings, key=lambda symbol: (symbol < 0, abs(symbol))):
        forms = dict(spellings[symbol].most_common())
        if symbol >= 0:
            words.append(Word(symbol, str(symbol), forms))
        else:
            rule = lexicon.grammar[rule_of(symbol)]
            words.append(
                Word(None, f"{SIGNS[operation_of(symbol)]} from {rule.start - rule.back}", forms)
            )
    return words


def list_typos(lexicon: Lexicon, unexplained: Iterable[Example]) -> list[Typo]:
    """Examples with a suspect spelling, and those that the alignment left out and cannot write."""
    typos = [*_misspelled(lexicon), *_misfits(lexicon, unexplained)]
    shown = (t._replace(phrase=composed(t.phrase), expected=composed(t.expected)) for t in typos)
    return sorted(shown, key=lambda typo: typo.number)


def _misspelled(lexicon: Lexicon) -> Iterator[Typo]:
    slips = {(slip.slot, slip.case[1]): slip for slip in lexicon.slips}
    for analysis in lexicon.analyses:
        parts = list(zip(analysis.tokens, analysis.pieces, strict=True))
        found = [slips.get(((token[0], token[1]), piece)) for token, piece in parts]
        if any(found):
            mended = (s.expected if s else p for s, p in zip(found, analysis.pieces, strict=True))
            certain = all(slip.certain for slip in found if slip)
            means = _other_meaning(lexicon, analysis.phrase)
            yield Typo(analysis.phrase, analysis.number, "".join(mended), means, certain)


def _misfits(lexicon: Lexicon, examples: Iterable[Example]) -> Iterator[Typo]:
    for phrase, number in examples:
        usual = lexicon.spell(number)
        if usual and usual.confidence >= _REGULAR_ENOUGH and fold(usual.phrase) != fold(phrase):
            means = _other_meaning(lexicon, phrase)
            yield Typo(phrase, number, usual.phrase, means, certain=means is not None)


def _other_meaning(lexicon: Lexicon, phrase: str) -> int | None:
    return next((reading.number for reading in exact_readings(lexicon, fold(phrase))), None)
