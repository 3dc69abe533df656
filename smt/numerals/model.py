"""The numeral model as its users see it: train, save, load, ask."""

import os
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple, Self

from smt.core import store
from smt.core.errors import InputError
from smt.core.report import log
from smt.core.workers import make_workers
from smt.corpus.numbers import whole_number
from smt.numerals import schema
from smt.numerals.answer import Answer
from smt.numerals.ensemble import Ensemble, Member
from smt.numerals.examples import Example
from smt.numerals.findings import ListedWord, find_typos, list_words
from smt.numerals.grammar.rules import describe
from smt.numerals.grammar.tree import MAX_NUMBER
from smt.numerals.induce.search import find_grammars
from smt.numerals.letters import MAX_LETTERS, as_learned, surface, to_nfc
from smt.numerals.read.running_text import digitize
from smt.numerals.spell.learn import SpellingLearner
from smt.numerals.suggest import SuggestedNumber, suggest

KIND = "numerals"


class Marks(NamedTuple):
    right: int
    wrong: int
    unanswered: int


class NumeralModel:
    def __init__(self, ensemble: Ensemble) -> None:
        self.ensemble = ensemble
        self.examples = ensemble.examples
        """The distinct training examples, in order of size."""
        self.typos = ensemble.typos
        """Examples that look mistaken, each with the phrase that the others lead one to expect."""

    @classmethod
    def train(cls, examples: Iterable[Example], threads: int | None = None) -> Self:
        """Learn from pairs of a phrase and its number: first grammars, then how each is spelled."""
        usable = _usable(examples)
        written = [(as_learned(phrase), number) for phrase, number in usable]
        members: list[Member] = []
        for grammar, bits, parses in find_grammars(written, make_workers(threads)):
            learner = SpellingLearner(grammar, parses)
            speller = learner.speller()
            if not members:  # the best grammar says what is a typo
                typos = find_typos(speller, written, parses, learner.slips)
            members.append(Member(speller, round(bits, 6)))
        return cls(Ensemble(usable, members, typos))

    def translate(self, text: str) -> str:
        """Digits for a phrase, a phrase for digits, or `?`."""
        return str(self.answer(text))

    def read(self, phrase: str) -> int | None:
        return self.ensemble.read(phrase).number

    def write(self, number: int) -> str | None:
        return self.ensemble.write(number, str(number)).text

    def answer(self, text: str, nbest: int = 1) -> Answer:
        """Translate either way, with doubts, working, and up to `nbest` − 1 rivals."""
        if not text.strip():
            return Answer(text, "")
        number = whole_number(text)
        found = self.ensemble.read(text) if number is None else self.ensemble.write(number, text)
        return Answer(text, found.text, found.doubt, found.rivals[: nbest - 1], found.parse)

    def digitize(self, text: str) -> str:
        """Turn the numeral phrases in running text into digits, and leave the rest as it is."""
        return digitize(text, self.ensemble.best, self.ensemble.irregular)

    def suggest(self, count: int = 10, pool: Iterable[int] | None = None) -> list[SuggestedNumber]:
        """The numbers, of the pool or of any, whose phrases would teach the model most."""
        known = {number for _, number in self.examples}
        return suggest(self.ensemble.contenders, known, count, pool)

    def evaluate(self, examples: Sequence[Example]) -> tuple[Marks, Marks]:
        """Exact match in reading and in writing. Any listed phrase for a number counts."""
        synonyms: dict[int, set[str]] = {}
        for phrase, number in examples:
            synonyms.setdefault(number, set()).add(surface(phrase).lower())
        read = [(self.read(phrase), {number}) for phrase, number in examples]
        written = [(self.write(number), phrases) for number, phrases in synonyms.items()]
        return _marks(read), _marks([(t and surface(t).lower(), right) for t, right in written])

    @property
    def rules(self) -> list[str]:
        return [describe(rule) for rule in self.ensemble.best.grammar]

    @property
    def words(self) -> list[ListedWord]:
        return list_words(self.ensemble.best)

    def save(self, path: str | os.PathLike[str]) -> None:
        store.save(path, KIND, self.contents())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        with store.load(path, [KIND]) as (_, stored):
            return cls.restore(stored)

    def contents(self) -> store.Contents:
        return schema.contents(self.ensemble)

    @classmethod
    def restore(cls, stored: store.Stored) -> Self:
        examples = schema.read_examples(stored)
        stored.require(examples and all(map(_is_usable, examples)), "an example is malformed")
        if "grammars" not in stored:
            log.info("Learning an earlier release's model again. Train it anew to load it at once.")
            return cls.train(examples)
        return cls(schema.restore(stored, examples))


def _marks(answers: Sequence[tuple[object, Container[object]]]) -> Marks:
    right = sum(answer in allowed for answer, allowed in answers)
    unanswered = sum(answer is None for answer, _ in answers)
    return Marks(right, len(answers) - right - unanswered, unanswered)


def _is_usable(example: Example) -> bool:
    phrase, number = example
    return 0 <= number <= MAX_NUMBER and 0 < len(surface(phrase)) <= MAX_LETTERS


def _usable(examples: Iterable[Example]) -> list[Example]:
    """The distinct examples within the limits, in an order that does not depend on theirs."""
    distinct = {(to_nfc(surface(phrase)), int(number)) for phrase, number in examples}
    usable = sorted(filter(_is_usable, distinct), key=lambda example: example[::-1])
    limits = f"a number from 0 to {MAX_NUMBER:,} and a phrase of 1 to {MAX_LETTERS} letters"
    if not usable:
        raise InputError(f"There is no example to learn from. Each needs {limits}.")
    if left_out := len(distinct) - len(usable):
        log.warning("Left out %d of the examples. Each needs %s.", left_out, limits)
    return usable
