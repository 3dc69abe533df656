"""Answering with several grammars at once.

The best grammar answers. Where a rival disagrees the answer carries a doubt, and where the best
lacks a word a reserve may stand in. An example that is not a plain mistake outranks them all.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from smt.numerals.answer import Answer
from smt.numerals.examples import Example
from smt.numerals.findings import Typo
from smt.numerals.grammar.parse import Parse
from smt.numerals.grammar.tree import FREE, MAX_NUMBER, Node, expand
from smt.numerals.letters import MAX_LETTERS, as_learned, fold, is_capitalized, surface, to_nfc
from smt.numerals.read.readings import NearReading, exact_readings, near_readings, unknown_words
from smt.numerals.spell.decision_tree import is_untried
from smt.numerals.spell.speller import Speller

RIVAL_BITS = 3.0
"""A grammar or a reading this close to the best is not ruled out."""

# A phrase less likely than this to be right would be an invention; below _SURE it is a guess.
_CREDIBLE, _SURE = 0.4, 0.8
_FAR_BEHIND_BITS = 8.0
# A reserve whose score is worse by more than this share may still read, but not write.
_WRITER_SHARE = 0.06
_FINGERS_AND_TOES, _ROUND_AND_WORN_BELOW = 20, 1000


class Member(NamedTuple):
    speller: Speller
    bits: float
    """The description length of its grammar and the examples."""


class Ensemble:
    def __init__(
        self, examples: list[Example], members: Sequence[Member], typos: list[Typo]
    ) -> None:
        """The members come best first."""
        self.examples, self.members, self.typos = examples, members, typos
        self.best, self._least_bits = members[0]
        self.contenders = self._within(RIVAL_BITS)
        """The best grammar and its rivals."""
        self._capitalized = 2 * sum(is_capitalized(text) for text, _ in examples) > len(examples)
        self._largest = max(number for _, number in examples)
        mistaken = {(surface(typo.phrase), typo.number) for typo in typos if typo.certain}
        # The examples that are given back as they are, whatever the rules say.
        self._phrases: dict[int, list[str]] = {}
        for text, number in examples:
            if (phrase := as_learned(text), number) not in mistaken:
                self._phrases.setdefault(number, []).append(phrase)
        self._numbers = {fold(p): n for n in reversed(self._phrases) for p in self._phrases[n]}

    @cached_property
    def irregular(self) -> dict[str, int]:
        """The folded examples that the best grammar would not write."""
        usual = map(self.best.spell, self._numbers.values())
        regular = {fold(parse.phrase) for parse in usual if parse}
        return {phrase: number for phrase, number in self._numbers.items() if phrase not in regular}

    def read(self, text: str) -> Answer:
        phrase = fold(surface(text))
        if not 0 < len(phrase) <= MAX_LETTERS:
            return Answer(text, None, f"a numeral has from 1 to {MAX_LETTERS} letters")
        found = [match for speller in self.contenders for match in exact_readings(speller, phrase)]
        found = [match for match in found if not self._beyond(match.number)] or found
        if (listed := self._numbers.get(phrase)) is not None:
            found.append(_as_listed(listed, surface(text)))
            found.sort(key=lambda parse: parse.number != listed)
        if not found:
            return self._read_loosely(text, phrase)
        best, *rivals = dict.fromkeys(str(parse.number) for parse in found)
        doubt = f"it could also be {rivals[0]}" if rivals else self._beyond(found[0].number)
        return Answer(text, best, doubt, tuple(rivals), found[0])

    def write(self, number: int, source: str) -> Answer:
        if not 0 <= number <= MAX_NUMBER:
            return Answer(source, None, f"a number must be from 0 to {MAX_NUMBER:,}")
        if number in self._phrases:
            return self._write_listed(number, source)
        if number > max(self.best.limit, self._largest):
            return Answer(source, None, self._beyond(number))
        spelled = _credible(self.contenders, number)
        if not spelled and not self._beyond(number):
            spelled = _credible(self._within(self._least_bits * _WRITER_SHARE), number)[:1]
        if not spelled:
            return self._refusal(number, source)
        writer, found = spelled[0][0], [parse for _, parse in spelled]
        best, *rivals = dict.fromkeys(self._shown(parse.phrase) for parse in found)
        read_back = exact_readings(self.best, fold(found[0].phrase))
        others = [parse.number for parse in read_back if parse.number != number]
        doubt = self._beyond(number)
        if doubt and others and others[0] < number:
            return Answer(source, None, f"the rules give the phrase that means {others[0]}")
        if rivals:
            doubt = f"it could also be {rivals[0]!r}"
        elif others:
            doubt = f"the same phrase could mean {others[0]}"
        elif found[0].confidence < _SURE or not read_back:
            doubt = doubt or "no example has just this form, so it is made by analogy"
        else:
            doubt = doubt or _caution(writer, found[0].nodes)
        return Answer(source, best, doubt, tuple(rivals), found[0])

    def _within(self, bits: float) -> list[Speller]:
        return [member.speller for member in self.members if member.bits <= self._least_bits + bits]

    def _shown(self, phrase: str) -> str:
        phrase = to_nfc(phrase)
        return phrase[:1].upper() + phrase[1:] if self._capitalized else phrase

    def _beyond(self, number: int) -> str | None:
        """The doubt about a number that may need a base which no example shows."""
        if number < self.best.reach or number <= self._largest:
            return None
        return f"the examples reach only {self._largest:,}"

    def _near_readings(self, phrase: str) -> Iterator[tuple[float, NearReading]]:
        for speller, bits in self.members:
            behind = min(bits - self._least_bits, _FAR_BEHIND_BITS)
            for reading in near_readings(speller, phrase):
                number = reading.parse.number
                may_be_new = number not in self._phrases and not self._beyond(number)
                if may_be_new or not reading.new_spellings:
                    yield behind + reading.bits + math.log2(number + 1), reading

    def _read_loosely(self, text: str, phrase: str) -> Answer:
        readings = sorted(self._near_readings(phrase), key=lambda scored: scored[0])
        if not readings:
            if unknown := unknown_words(self.best, phrase):
                return Answer(text, None, f"no example has the word {to_nfc(unknown[0])!r}")
            return Answer(text, None, "the examples do not put these words together in this way")
        least, (_, parse, usual, _) = readings[0]
        close = (str(r.parse.number) for bits, r in readings if bits <= least + RIVAL_BITS)
        best, *rivals = dict.fromkeys(close)
        doubt = "no example has just this form, so it is read by analogy"
        if usual.confidence >= _SURE and fold(usual.phrase) != phrase:
            doubt = f"{best} is expected to be {self._shown(usual.phrase)!r}"
        return Answer(text, best, doubt, tuple(rivals), parse)

    def _write_listed(self, number: int, source: str) -> Answer:
        listed, usual = self._phrases[number], self.best.spell(number)
        parse = usual if usual and usual.phrase in listed else _as_listed(number, listed[0])
        rivals = [phrase for phrase in listed if phrase != parse.phrase]
        doubt = None
        for typo in self.typos:
            if typo.number == number and surface(typo.phrase) == parse.phrase:
                doubt = f"the example may be a typo for {self._shown(typo.expected)!r}"
                rivals.append(typo.expected)
        return Answer(
            source, self._shown(parse.phrase), doubt, tuple(map(self._shown, rivals)), parse
        )

    def _refusal(self, number: int, source: str) -> Answer:
        reason = "numbers of this kind are too irregular to predict"
        nodes = expand(self.best.rules, number)
        if node := next((node for node in nodes if node.symbol not in self.best.morphemes), None):
            reason = f"no example is put together as {abs(node.owner)} is"
            if node.symbol >= 0:
                reason = f"no example has the word for {node.symbol}"
        guess = self.best.spell(number)
        return Answer(source, None, reason, (self._shown(guess.phrase),) if guess else ())


def _credible(spellers: Sequence[Speller], number: int) -> list[tuple[Speller, Parse]]:
    spelled = ((speller, speller.spell(number)) for speller in spellers)
    return [(by, found) for by, found in spelled if found and found.confidence >= _CREDIBLE]


def _as_listed(number: int, phrase: str) -> Parse:
    return Parse(number, [Node(number, FREE, number, 0)], [phrase])


def _caution(speller: Speller, nodes: Sequence[Node]) -> str | None:
    """Regular examples say little about the places where languages are most often irregular."""
    for number in (abs(junction.owner) for junction in nodes[1::2]):
        if number not in speller.compounds and _is_worn(speller, number):
            return f"no example has {number}, which may be irregular"
    for k, node in enumerate(nodes):
        never_free = node.symbol >= 0 and node.role == FREE and node[:2] not in speller.attested
        if never_free or (len(nodes) == 1 and len(speller.morphemes[node.symbol].spellings) > 1):
            return f"no example has the word for {node.symbol} by itself"
        tree = speller.spelling_rule(node).tree_at(nodes, k)
        varies = not isinstance(tree, str) and not speller.shows(node)
        if varies and is_untried(tree, speller.environments.at(nodes, k)):
            return f"a part of {abs(node.owner)} varies, and no example has it in just this place"
    return None


def _is_worn(speller: Speller, number: int) -> bool:
    """Teens, bases and small round numbers are said so often that they keep forms of their own."""
    on_fingers_and_toes = number < _FINGERS_AND_TOES and speller.bases[0] % 5 == 0
    if on_fingers_and_toes or number in speller.teens or number in speller.bases:
        return True
    return number < _ROUND_AND_WORN_BELOW and any(
        number % base == 0 and number < base * speller.bases[0] for base in speller.bases
    )
