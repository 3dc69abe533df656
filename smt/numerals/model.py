"""A numeral model: the examples, and the few grammars that explain them best.

The best grammar answers. Where a rival disagrees the answer carries a doubt, and where the best
lacks a word a reserve may stand in.
"""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Self

from smt import store
from smt.corpus.numbers import whole_number
from smt.errors import InputError
from smt.numerals.analysis import Analysis
from smt.numerals.answer import Answer
from smt.numerals.arithmetic import MAX_NUMBER, OWNER, SYMBOL, expand
from smt.numerals.examples import Example
from smt.numerals.grammar import Rule, as_array, describe, is_sound
from smt.numerals.letters import MAX_LETTERS, composed, fold, surface
from smt.numerals.lexicon import Lexicon
from smt.numerals.reader import Reading, exact_readings, near_readings, unknown_words
from smt.numerals.running import digitize
from smt.numerals.search import RIVAL_BITS, Candidate, find_grammars
from smt.numerals.suggest import Suggestion, suggest
from smt.numerals.summary import Typo, Word, list_typos, list_words
from smt.report import log
from smt.workers import make_workers

__all__ = ["KIND", "Answer", "NumeralModel"]

KIND = "numerals"

# A phrase less likely than this to be right would be an invention; below _SURE it is a guess.
_CREDIBLE, _SURE = 0.2, 0.6
_FAR_BEHIND_BITS = 8.0


class Score(NamedTuple):
    right: int
    wrong: int
    unanswered: int


class NumeralModel:
    def __init__(self, examples: Sequence[Example], candidates: Sequence[Candidate]) -> None:
        self.examples = list(examples)
        """The distinct training examples, in order of size."""
        self._candidates = list(candidates)
        self._lexicons: dict[int, Lexicon] = {}
        self._contenders = sum(c.bits <= candidates[0].bits + RIVAL_BITS for c in candidates)
        written = [surface(phrase) for phrase, _ in examples]
        self._capitalized = 2 * sum(map(_is_capitalized, written)) > len(written)
        self._written = [_uncapitalized(phrase) for phrase in written]

    @classmethod
    def train(cls, examples: Iterable[Example], threads: int | None = None) -> Self:
        """Learn from pairs of a phrase and its number."""
        usable = _usable(examples)
        return cls(usable, find_grammars(usable, make_workers(threads)))

    def translate(self, text: str) -> str:
        """Digits for a phrase, a phrase for digits, or `?`."""
        return str(self.answer(text))

    def read(self, phrase: str) -> int | None:
        return self._read(phrase).number

    def write(self, number: int) -> str | None:
        return self._write(number, str(number)).text

    def answer(self, text: str, nbest: int = 1) -> Answer:
        """Translate either way, with doubts, working, and up to `nbest` − 1 rivals."""
        if not text.strip():
            return Answer(text, "")
        number = whole_number(text)
        found = self._read(text) if number is None else self._write(number, text)
        return Answer(text, found.text, found.doubt, found.rivals[: nbest - 1], found.analysis)

    def digitize(self, text: str) -> str:
        """Turn the numeral phrases in running text into digits, and leave the rest as it is."""
        return digitize(text, self._lexicon(0), self._irregular)

    def suggest(self, count: int = 10, pool: Iterable[int] | None = None) -> list[Suggestion]:
        """The numbers, of the pool or of any, whose phrases would teach the model most."""
        known = {number for _, number in self.examples}
        return suggest(list(self._each_lexicon(self._contenders)), known, count, pool)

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
        return list_words(self._lexicon(0))

    @cached_property
    def typos(self) -> list[Typo]:
        """Examples that look mistaken, each with the phrase that the others lead one to expect."""
        aligned = self._candidates[0].cuts
        unexplained = [
            (self._written[e], number)
            for e, (_, number) in enumerate(self.examples)
            if not aligned.get(e)
        ]
        return list_typos(self._lexicon(0), unexplained)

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

    def _lexicon(self, rank: int) -> Lexicon:
        if rank not in self._lexicons:
            grammar, _, cuts = self._candidates[rank]
            aligned = [(self._written[e], self.examples[e][1], c) for e, c in cuts.items() if c]
            self._lexicons[rank] = Lexicon(grammar, aligned)
        return self._lexicons[rank]

    def _each_lexicon(self, count: int | None = None) -> Iterator[Lexicon]:
        return map(self._lexicon, range(count or len(self._candidates)))

    @cached_property
    def _trusted(self) -> list[Example]:
        """The examples that are given back as they are, whatever the rules say."""
        mistaken = {(surface(typo.phrase), typo.number) for typo in self.typos if typo.certain}
        examples = zip(self._written, (number for _, number in self.examples), strict=True)
        return [example for example in examples if example not in mistaken]

    @cached_property
    def _listed(self) -> dict[str, int]:
        return {fold(phrase): number for phrase, number in reversed(self._trusted)}

    @cached_property
    def _irregular(self) -> dict[str, int]:
        """The listed phrases that the best grammar would not write."""
        usual = map(self._lexicon(0).spell, self._listed.values())
        regular = {fold(analysis.phrase) for analysis in usual if analysis}
        return {phrase: number for phrase, number in self._listed.items() if phrase not in regular}

    @cached_property
    def _phrases(self) -> dict[int, list[str]]:
        phrases: dict[int, list[str]] = {}
        for phrase, number in self._trusted:
            phrases.setdefault(number, []).append(phrase)
        return phrases

    def _shown(self, phrase: str) -> str:
        phrase = composed(phrase)
        return phrase[:1].upper() + phrase[1:] if self._capitalized else phrase

    def _read(self, text: str) -> Answer:
        phrase = fold(surface(text))
        if not 0 < len(phrase) <= MAX_LETTERS:
            return Answer(text, None, f"a numeral has from 1 to {MAX_LETTERS} letters")
        found = [
            analysis
            for lexicon in self._each_lexicon(self._contenders)
            for analysis in exact_readings(lexicon, phrase)
        ]
        if (listed := self._listed.get(phrase)) is not None:
            found.sort(key=lambda analysis: analysis.number != listed)
            if not found or found[0].number != listed:
                found.insert(0, _as_listed(listed, surface(text)))
        if not found:
            return self._read_loosely(text, phrase)
        best, *rivals = dict.fromkeys(str(analysis.number) for analysis in found)
        doubt = f"it could also be {rivals[0]}" if rivals else self._beyond(found[0].number)
        return Answer(text, best, doubt, tuple(rivals), found[0])

    def _read_loosely(self, text: str, phrase: str) -> Answer:
        readings: list[tuple[float, Reading]] = []
        for candidate, lexicon in zip(self._candidates, self._each_lexicon(), strict=True):
            behind = min(candidate.bits - self._candidates[0].bits, _FAR_BEHIND_BITS)
            for reading in near_readings(lexicon, phrase):
                number = reading.analysis.number
                if not reading.new_spellings or (
                    number not in self._phrases and not self._beyond(number)
                ):
                    readings.append((behind + reading.bits + math.log2(number + 1), reading))
        if not readings:
            if unknown := unknown_words(self._lexicon(0), phrase):
                return Answer(text, None, f"no example has the word {composed(unknown[0])!r}")
            return Answer(text, None, "the examples do not put these words together in this way")
        readings.sort(key=lambda scored: scored[0])
        least, (_, analysis, usual, _) = readings[0]
        close = (str(r.analysis.number) for bits, r in readings if bits <= least + RIVAL_BITS)
        best, *rivals = dict.fromkeys(close)
        doubt = "no example has just this form, so it is read by analogy"
        if usual.confidence >= _SURE and fold(usual.phrase) != phrase:
            doubt = f"{best} is expected to be {self._shown(usual.phrase)!r}"
        return Answer(text, best, doubt, tuple(rivals), analysis)

    def _write(self, number: int, source: str) -> Answer:
        if not 0 <= number <= MAX_NUMBER:
            return Answer(source, None, f"a number must be from 0 to {MAX_NUMBER:,}")
        spelled = [lexicon.spell(number) for lexicon in self._each_lexicon(self._contenders)]
        if listed := self._phrases.get(number):
            regular = spelled[0] if spelled[0] and spelled[0].phrase in listed else None
            analysis = regular or _as_listed(number, listed[0])
            synonyms = tuple(self._shown(other) for other in listed if other != analysis.phrase)
            return Answer(source, self._shown(analysis.phrase), None, synonyms, analysis)
        if number > max(self._lexicon(0).limit, self.examples[-1][1]):
            return Answer(source, None, f"the examples reach only {self.examples[-1][1]:,}")
        found = [analysis for analysis in spelled if analysis and analysis.confidence >= _CREDIBLE]
        by_best = bool(found) and found[0] is spelled[0]
        if not found:
            reserves = (lexicon.spell(number) for lexicon in self._each_lexicon())
            found = [
                analysis for analysis in reserves if analysis and analysis.confidence >= _CREDIBLE
            ][:1]
        if not found:
            return Answer(source, None, self._lack(number))
        best, *rivals = dict.fromkeys(self._shown(analysis.phrase) for analysis in found)
        doubt = self._beyond(number)
        same = [a.number for a in exact_readings(self._lexicon(0), fold(found[0].phrase))]
        if same and same[0] < number and doubt:
            return Answer(source, None, f"the rules give the phrase that means {same[0]}")
        if rivals:
            doubt = f"it could also be {rivals[0]!r}"
        elif others := [other for other in same if other != number]:
            doubt = f"the same phrase could mean {others[0]}"
        elif not by_best or found[0].confidence < _SURE:
            doubt = "no example has just this form, so it is made by analogy"
        return Answer(source, best, doubt, tuple(rivals), found[0])

    def _beyond(self, number: int) -> str | None:
        if number < self._lexicon(0).reach or number <= self.examples[-1][1]:
            return None
        return f"the examples reach only {self.examples[-1][1]:,}"

    def _lack(self, number: int) -> str:
        lexicon = self._lexicon(0)
        for token in lexicon.unknown(lexicon.tokens(number)):
            if token[SYMBOL] >= 0:
                return f"no example has the word for {token[SYMBOL]}"
            return f"no example is put together as {abs(token[OWNER])} is"
        return "numbers of this kind are too irregular to predict"


def _as_listed(number: int, phrase: str) -> Analysis:
    return Analysis(number, [[number, 0, number, 0]], [phrase])


def _score(outcomes: Sequence[bool | None]) -> Score:
    return Score(*(outcomes.count(outcome) for outcome in (True, False, None)))


def _is_capitalized(phrase: str) -> bool:
    return phrase[:1].istitle() and not phrase.isupper()


def _uncapitalized(phrase: str) -> str:
    return phrase[0].lower() + phrase[1:] if _is_capitalized(phrase) else phrase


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
