"""Answering with several grammars at once.

The best grammar answers. Where a rival disagrees the answer carries a doubt, and where the best
lacks a word a reserve may stand in. An example that is not a plain mistake outranks them all.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

from smt.numerals.analysis import Analysis
from smt.numerals.answer import Answer
from smt.numerals.arithmetic import FREE, MAX_NUMBER, OWNER, SYMBOL
from smt.numerals.caution import caution
from smt.numerals.examples import Example
from smt.numerals.letters import MAX_LETTERS, composed, fold, surface
from smt.numerals.lexicon import Lexicon
from smt.numerals.reader import Reading, exact_readings, near_readings, unknown_words
from smt.numerals.search import RIVAL_BITS, Candidate
from smt.numerals.summary import Typo, list_typos

# A phrase less likely than this to be right would be an invention; below _SURE it is a guess.
_CREDIBLE, _SURE = 0.4, 0.8
_FAR_BEHIND_BITS = 8.0
# A reserve whose score is worse by more than this share may still read, but not write.
_WRITER_SHARE = 0.06


class Panel:
    def __init__(self, examples: Sequence[Example], candidates: Sequence[Candidate]) -> None:
        written = [(surface(phrase), number) for phrase, number in examples]
        self._capitalized = 2 * sum(_is_capitalized(phrase) for phrase, _ in written) > len(written)
        self._examples = [(_uncapitalized(phrase), number) for phrase, number in written]
        self._largest = max(number for _, number in examples)
        self._candidates = candidates
        self._lexicons: dict[int, Lexicon] = {}

    @cached_property
    def best(self) -> Lexicon:
        return self._lexicon(0)

    @cached_property
    def contenders(self) -> list[Lexicon]:
        """The best grammar and its rivals."""
        return self._within(RIVAL_BITS)

    @cached_property
    def typos(self) -> list[Typo]:
        cuts = self._candidates[0].cuts
        unaligned = [example for e, example in enumerate(self._examples) if not cuts.get(e)]
        return list_typos(self.best, unaligned)

    @cached_property
    def irregular(self) -> dict[str, int]:
        """The folded examples that the best grammar would not write."""
        usual = map(self.best.spell, self._numbers.values())
        regular = {fold(analysis.phrase) for analysis in usual if analysis}
        return {phrase: number for phrase, number in self._numbers.items() if phrase not in regular}

    def read(self, text: str) -> Answer:
        phrase = fold(surface(text))
        if not 0 < len(phrase) <= MAX_LETTERS:
            return Answer(text, None, f"a numeral has from 1 to {MAX_LETTERS} letters")
        found = [match for lexicon in self.contenders for match in exact_readings(lexicon, phrase)]
        found = [match for match in found if not self._beyond(match.number)] or found
        if (listed := self._numbers.get(phrase)) is not None:
            found.append(_as_listed(listed, surface(text)))
            found.sort(key=lambda analysis: analysis.number != listed)
        if not found:
            return self._read_loosely(text, phrase)
        best, *rivals = dict.fromkeys(str(analysis.number) for analysis in found)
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
            spelled = _credible(self._within(self._candidates[0].bits * _WRITER_SHARE), number)[:1]
        if not spelled:
            return self._refusal(number, source)
        writer, found = spelled[0][0], [analysis for _, analysis in spelled]
        best, *rivals = dict.fromkeys(self._shown(analysis.phrase) for analysis in found)
        read_back = exact_readings(self.best, fold(found[0].phrase))
        others = [analysis.number for analysis in read_back if analysis.number != number]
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
            doubt = doubt or caution(writer, found[0].tokens)
        return Answer(source, best, doubt, tuple(rivals), found[0])

    def _lexicon(self, rank: int) -> Lexicon:
        if rank not in self._lexicons:
            grammar, _, cuts = self._candidates[rank]
            aligned = [(*self._examples[e], ends) for e, ends in cuts.items() if ends]
            self._lexicons[rank] = Lexicon(grammar, aligned)
        return self._lexicons[rank]

    def _within(self, bits: float) -> list[Lexicon]:
        most = self._candidates[0].bits + bits
        return [self._lexicon(rank) for rank, c in enumerate(self._candidates) if c.bits <= most]

    @cached_property
    def _phrases(self) -> dict[int, list[str]]:
        """The examples that are given back as they are, whatever the rules say."""
        mistaken = {(surface(typo.phrase), typo.number) for typo in self.typos if typo.certain}
        phrases: dict[int, list[str]] = {}
        for phrase, number in self._examples:
            if (phrase, number) not in mistaken:
                phrases.setdefault(number, []).append(phrase)
        return phrases

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {fold(p): n for n, phrases in reversed(self._phrases.items()) for p in phrases}

    def _shown(self, phrase: str) -> str:
        phrase = composed(phrase)
        return phrase[:1].upper() + phrase[1:] if self._capitalized else phrase

    def _beyond(self, number: int) -> str | None:
        if number < self.best.reach or number <= self._largest:
            return None
        return f"the examples reach only {self._largest:,}"

    def _near_readings(self, phrase: str) -> Iterator[tuple[float, Reading]]:
        for candidate, lexicon in zip(self._candidates, self._within(math.inf), strict=True):
            behind = min(candidate.bits - self._candidates[0].bits, _FAR_BEHIND_BITS)
            for reading in near_readings(lexicon, phrase):
                number = reading.analysis.number
                if not (
                    reading.new_spellings and (number in self._phrases or self._beyond(number))
                ):
                    yield behind + reading.bits + math.log2(number + 1), reading

    def _read_loosely(self, text: str, phrase: str) -> Answer:
        readings = sorted(self._near_readings(phrase), key=lambda scored: scored[0])
        if not readings:
            if unknown := unknown_words(self.best, phrase):
                return Answer(text, None, f"no example has the word {composed(unknown[0])!r}")
            return Answer(text, None, "the examples do not put these words together in this way")
        least, (_, analysis, usual, _) = readings[0]
        close = (str(r.analysis.number) for bits, r in readings if bits <= least + RIVAL_BITS)
        best, *rivals = dict.fromkeys(close)
        doubt = "no example has just this form, so it is read by analogy"
        if usual.confidence >= _SURE and fold(usual.phrase) != phrase:
            doubt = f"{best} is expected to be {self._shown(usual.phrase)!r}"
        return Answer(text, best, doubt, tuple(rivals), analysis)

    def _write_listed(self, number: int, source: str) -> Answer:
        listed, usual = self._phrases[number], self.best.spell(number)
        analysis = usual if usual and usual.phrase in listed else _as_listed(number, listed[0])
        rivals = [phrase for phrase in listed if phrase != analysis.phrase]
        doubt = None
        for typo in self.typos:
            if typo.number == number and surface(typo.phrase) == analysis.phrase:
                doubt = f"the example may be a typo for {self._shown(typo.expected)!r}"
                rivals.append(typo.expected)
        return Answer(
            source, self._shown(analysis.phrase), doubt, tuple(map(self._shown, rivals)), analysis
        )

    def _refusal(self, number: int, source: str) -> Answer:
        reason = "numbers of this kind are too irregular to predict"
        for token in self.best.unknown(self.best.tokens(number))[:1]:
            reason = f"no example is put together as {abs(token[OWNER])} is"
            if token[SYMBOL] >= 0:
                reason = f"no example has the word for {token[SYMBOL]}"
        guess = self.best.spell(number)
        return Answer(source, None, reason, (self._shown(guess.phrase),) if guess else ())


def _credible(lexicons: Sequence[Lexicon], number: int) -> list[tuple[Lexicon, Analysis]]:
    spelled = ((lexicon, lexicon.spell(number)) for lexicon in lexicons)
    return [(by, found) for by, found in spelled if found and found.confidence >= _CREDIBLE]


def _as_listed(number: int, phrase: str) -> Analysis:
    return Analysis(number, [[number, FREE, number, 0]], [phrase])


def _is_capitalized(phrase: str) -> bool:
    return phrase[:1].istitle() and not phrase.isupper()


def _uncapitalized(phrase: str) -> str:
    return phrase[0].lower() + phrase[1:] if _is_capitalized(phrase) else phrase
