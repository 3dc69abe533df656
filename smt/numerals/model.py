"""The numeral model as its users see it: train, save, load, ask."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from smt.core import store
from smt.core.errors import InputError
from smt.core.report import log
from smt.core.workers import make_workers
from smt.corpus.numbers import whole_number
from smt.numerals.answer import Answer
from smt.numerals.arithmetic import MAX_NUMBER, expand
from smt.numerals.examples import Example
from smt.numerals.grammar import Rule, as_array, describe, is_sound
from smt.numerals.letters import MAX_LETTERS, composed, surface
from smt.numerals.panel import Panel
from smt.numerals.running import digitize
from smt.numerals.search import Candidate, find_grammars
from smt.numerals.suggest import Suggestion, suggest
from smt.numerals.summary import Typo, Word, list_words

__all__ = ["KIND", "Answer", "NumeralModel"]

KIND = "numerals"


class Score(NamedTuple):
    right: int
    wrong: int
    unanswered: int


class NumeralModel:
    def __init__(self, examples: Sequence[Example], candidates: Sequence[Candidate]) -> None:
        self.examples = list(examples)
        """The distinct training examples, in order of size."""
        self._candidates = list(candidates)
        self._panel = Panel(self.examples, self._candidates)

    @classmethod
    def train(cls, examples: Iterable[Example], threads: int | None = None) -> Self:
        """Learn from pairs of a phrase and its number."""
        usable = _usable(examples)
        return cls(usable, find_grammars(usable, make_workers(threads)))

    def translate(self, text: str) -> str:
        """Digits for a phrase, a phrase for digits, or `?`."""
        return str(self.answer(text))

    def read(self, phrase: str) -> int | None:
        return self._panel.read(phrase).number

    def write(self, number: int) -> str | None:
        return self._panel.write(number, str(number)).text

    def answer(self, text: str, nbest: int = 1) -> Answer:
        """Translate either way, with doubts, working, and up to `nbest` − 1 rivals."""
        if not text.strip():
            return Answer(text, "")
        number = whole_number(text)
        found = self._panel.read(text) if number is None else self._panel.write(number, text)
        return Answer(text, found.text, found.doubt, found.rivals[: nbest - 1], found.analysis)

    def digitize(self, text: str) -> str:
        """Turn the numeral phrases in running text into digits, and leave the rest as it is."""
        return digitize(text, self._panel.best, self._panel.irregular)

    def suggest(self, count: int = 10, pool: Iterable[int] | None = None) -> list[Suggestion]:
        """The numbers, of the pool or of any, whose phrases would teach the model most."""
        known = {number for _, number in self.examples}
        return suggest(self._panel.contenders, known, count, pool)

    def evaluate(self, examples: Sequence[Example]) -> tuple[Score, Score]:
        """Exact match in reading and in writing. Any listed phrase for a number counts."""
        synonyms: dict[int, set[str]] = {}
        for phrase, number in examples:
            synonyms.setdefault(number, set()).add(surface(phrase).lower())
        read = [(self.read(phrase), number) for phrase, number in examples]
        written = [(self.write(number), phrases) for number, phrases in synonyms.items()]
        return (
            _score([None if found is None else found == number for found, number in read]),
            _score([found and surface(found).lower() in phrases for found, phrases in written]),  # type: ignore[misc]
        )

    @property
    def rules(self) -> list[str]:
        return [describe(rule) for rule in self._candidates[0].grammar]

    @property
    def words(self) -> list[Word]:
        return list_words(self._panel.best)

    @property
    def typos(self) -> list[Typo]:
        """Examples that look mistaken, each with the phrase that the others lead one to expect."""
        return self._panel.typos

    def save(self, path: str | os.PathLike[str]) -> None:
        store.save(path, KIND, self.contents())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        with store.load(path, [KIND]) as (_, stored):
            return cls.restore(stored)

    def contents(self) -> store.Contents:
        grammars = [
            {
                "rules": [rule._asdict() for rule in grammar],
                "bits": round(bits, 6),
                "cuts": {str(e): " ".join(map(str, ends)) for e, ends in cuts.items()},
            }
            for grammar, bits, cuts in self._candidates
        ]
        return {"examples": [list(example) for example in self.examples], "grammars": grammars}

    @classmethod
    def restore(cls, stored: store.Stored) -> Self:
        examples = [(phrase, number) for phrase, number in stored.value("examples", list)]
        stored.require(examples and all(map(_is_usable, examples)), "an example is malformed")
        parts = [store.Stored(dict(part)) for part in stored.value("grammars", list)]
        stored.require(parts, "there is no grammar")
        return cls(examples, [_restore_candidate(part, examples) for part in parts])


def _score(outcomes: Sequence[bool | None]) -> Score:
    return Score(*(outcomes.count(outcome) for outcome in (True, False, None)))


def _is_usable(example: Example) -> bool:
    phrase, number = example
    typed = isinstance(phrase, str) and isinstance(number, int)
    return typed and 0 <= number <= MAX_NUMBER and 0 < len(surface(phrase)) <= MAX_LETTERS


def _usable(examples: Iterable[Example]) -> list[Example]:
    """The distinct examples within the limits, in an order that does not depend on theirs."""
    distinct = {(composed(surface(phrase)), int(number)) for phrase, number in examples}
    usable = sorted(filter(_is_usable, distinct), key=lambda example: example[::-1])
    limits = f"a number from 0 to {MAX_NUMBER:,} and a phrase of 1 to {MAX_LETTERS} letters"
    if not usable:
        raise InputError(f"There is no example to learn from. Each needs {limits}.")
    if len(usable) < len(distinct):
        log.warning(
            "Left out %d of the examples. Each needs %s.", len(distinct) - len(usable), limits
        )
    return usable


def _restore_candidate(stored: store.Stored, examples: Sequence[Example]) -> Candidate:
    grammar = tuple(Rule(**rule) for rule in stored.value("rules", list))
    stored.require(all(map(is_sound, grammar)), "a rule is malformed")
    rules, cuts = as_array(grammar), {}
    for key, text in stored.value("cuts", dict).items():
        phrase, number = examples[int(key)]
        cuts[int(key)] = ends = [int(end) for end in str(text).split()]
        in_order = ends == sorted(ends) and ends[-1:] == [len(surface(phrase))]
        words_filled = all(a < b for a, b in zip([0, *ends[1::2]], ends[::2], strict=False))
        whole = in_order and words_filled and len(ends) == len(expand(rules, number))
        stored.require(whole or not ends, "an alignment does not fit its example")
    return Candidate(grammar, stored.value("bits", float), cuts)
