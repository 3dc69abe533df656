"""A stored translation, served in place of a decoded one.

What a person has taught is served unless it breaks the glossary. A pair of the corpus must also
keep its source's codes, and not be plainly wrong: corpora have misaligned and untranslated pairs.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from smt.core.arrays import Sentences
from smt.text.cache import Cache
from smt.text.characters import has_letter
from smt.text.codes import Kind, find_codes
from smt.text.inline import Segment
from smt.text.segment.segmentation import letters_of
from smt.translator.confidence import of_stored
from smt.translator.explain import Phrase
from smt.translator.glossary import NO_GLOSSARY, Glossary
from smt.translator.memory.linking import Linker
from smt.translator.memory.memory import IndexedPairs, Match, Memory
from smt.translator.source import SourceReader, spans_of
from smt.translator.translation import Translation
from smt.translator.word import Role, Word
from smt.translator.writing import Links, with_codes

_STEM = 4
_ENDING, _SHORTEST_STEM = 2, 3
_REPEATED, _UNSEEN_USES, _SUREST = 1.5, 2.0, 0.9
_LEAST_CHANCE = 0.03
_LEAST_EVIDENCE, _LEEWAY = -2.5, 0.1
"""The leeway is for each word: a long sentence may be translated freely."""
_LENGTH_FACTOR, _SPARE_LETTERS = 4, 20
_FIELD = re.compile(r"%(?:\d+\$|\(.*?\))?[^A-Za-z@%]*[A-Za-z@]|\{.*?\}|</?\d+/?>|\$\w+")
_LINKED = 0.35


@dataclass(frozen=True, repr=False)
class Recalled(Translation):
    """It has no drafts, and so no score. Its links are the aligner's."""

    source_words: Sequence[Word] = ()
    target_words: Sequence[Word] = ()
    linker: Linker | None = None
    stored: Sequence[str] = ()
    """All the corpus's translations of its source. A taught one overrules them, and has none."""

    @property
    def source(self) -> list[str]:
        return [word.text for word in self.source_words]

    def _chances(self) -> list[float]:
        return of_stored(self.target_words, self.stored, self.engine.target.tokenizer)

    @cached_property
    def links(self) -> list[tuple[int, int]]:
        assert self.linker
        if max(len(self.source_words), len(self.spans)) > self.linker.aligner.model.max_length:
            return []
        found = self.linker.links([self.source_words], [self.target_words]).row(0)
        best = {j: i for i, j, p in sorted(found, key=lambda link: link[2]) if p > _LINKED}
        return [(best[j], j) for j in sorted(best)]

    @cached_property
    def phrases(self) -> list[Phrase]:
        source, target = self.source, self.target
        spans = range(len(source)), range(len(target))
        return [Phrase(*spans, "memory", [], [], " ".join(source), " ".join(target))]


class _Expectation(NamedTuple):
    stems: frozenset[str]
    """How the word's usual translations begin."""
    if_found: float
    """What it adds to the log odds if a target has one of them."""
    if_missing: float


class Recaller:
    def __init__(self, linker: Linker, trained: IndexedPairs) -> None:
        self._linker, self._engine, self._trained = linker, linker.engine, trained
        self._expectations = Cache(self._expectation, item_bytes=500)

    def recalled(
        self, memory: Memory, lines: Sequence[str], glossary: Glossary, most: int = 1
    ) -> dict[int, list[Translation]]:
        """By their numbers, the lines that have any: up to `most` translations, best first.

        A line may be stored without its tags, as in a TMX file. They are then put round its words.
        """
        found = self._as_typed(memory, lines, glossary, most)
        segments = ((n, Segment.of(line)) for n, line in enumerate(lines) if n not in found)
        if tagged := [(n, one) for n, one in segments if one.pairs or one.accelerator]:
            plain = [segment.plain.strip() for _, segment in tagged]
            for k, stored in self._as_typed(memory, plain, glossary, most).items():
                n, segment = tagged[k]
                if bare := [one for one in stored if _takes_codes(one.text, segment)]:
                    found[n] = [with_codes(segment, one, _links_to_all) for one in bare]
        return found

    def _as_typed(
        self, memory: Memory, lines: Sequence[str], glossary: Glossary, most: int
    ) -> dict[int, list[Translation]]:
        found: dict[int, list[Translation]] = {}
        for n, matches in memory.matches(lines).items():
            line, texts = lines[n], dict[str, list[str]]()
            words = self._engine.reader.words(line, glossary)
            for match in matches:
                is_sound = match.is_taught or self._is_sound(line, words, match.target)
                if is_sound and self._obeys(glossary, words, match):
                    stored = [] if match.is_taught else [other.target for other in matches]
                    texts.setdefault(match.target, stored)
                if len(texts) == most:
                    break
            if texts:
                found[n] = [self._translation(line, *text) for text in texts.items()]
        return found

    def _translation(self, line: str, text: str, stored: Sequence[str]) -> Recalled:
        text = line[: len(line) - len(line.lstrip())] + text + line[len(line.rstrip()) :]
        source = _typed_words(self._engine.reader, line)
        target = _typed_words(self._linker.target_reader, text)
        spans = spans_of(text, [word.text for word in target])
        return Recalled(text, spans, (), self._engine, 0, source, target, self._linker, stored)

    def _obeys(self, glossary: Glossary, words: Sequence[Word], match: Match) -> bool:
        """A person may inflect a term, which the decoder cannot."""
        fold = self._engine.target.tokenizer.fold

        def has(term: str) -> bool:
            stems = (
                word[: max(len(word) - _ENDING, _SHORTEST_STEM)] for word in fold(term).split()
            )
            text = fold(Segment.of(match.target).plain)
            return all(stem in text for stem in stems) if match.is_taught else fold(term) in text

        terms = (glossary.translations[word.folded] for word in words if word.role == Role.TERM)
        return all(any(map(has, translations)) for translations in terms)

    def _is_sound(self, line: str, words: Sequence[Word], target: str) -> bool:
        lengths = len(line) * self._trained.expansion, len(target)
        return (
            max(lengths) < _LENGTH_FACTOR * min(lengths) + _SPARE_LETTERS
            and sorted(_fields(line)) == sorted(_fields(target))
            and self._evidence(words, target) > _LEAST_EVIDENCE - _LEEWAY * len(words)
        )

    def _evidence(self, words: Sequence[Word], target: str) -> float:
        """The log odds that the target translates these words, and is not some other line."""
        known = {word.folded for word in words if word.role == Role.KNOWN}
        text = self._engine.target.tokenizer.fold(target)
        present = {letters_of(word)[:_STEM] for word in self._engine.target.words(target)}
        expected = (self._expectations[word] for word in sorted(known) if has_letter(word))
        return sum(
            if_found
            if stems & present or any(len(stem) == _STEM and stem in text for stem in stems)
            else if_missing
            for stems, if_found, if_missing in expected
        )

    def _expectation(self, word: str) -> _Expectation:
        table, words = self._engine.decoder.table, self._engine.target.vocabulary.words
        (match,) = table.matches(Sentences.of([self._engine.source.vocabulary.ids([word])]))
        options, counts = range(*table.option_starts[match["phrase"] :][:2]), table.joint_count
        usual = [n for n in options if counts[n] >= _REPEATED and len(table.target.row(n))]
        sure = _SUREST * float(counts[usual].sum() / (counts[options].sum() + _UNSEEN_USES))
        longest = {max((words[e] for e in table.target.row(n)), key=len) for n in usual}
        having = sum(map(len, self._trained.by_word[1].find(longest)))
        by_chance = min(_LEAST_CHANCE + having / max(len(self._trained.pairs), 1), 1)
        stems = frozenset(letters_of(e)[:_STEM] for e in longest)
        return _Expectation(stems, math.log1p(sure * (1 / by_chance - 1)), math.log1p(-sure))


def _takes_codes(text: str, segment: Segment) -> bool:
    """It has no tags of its own, and no sign that would pass for the segment's accelerator."""
    has_mark = segment.accelerator and segment.accelerator.mark in text
    return Segment.of(text).plain == text and not has_mark


def _links_to_all(translation: Translation) -> Links:
    """A word with no link goes with the next that has one, as an article does, or with the last."""
    links = translation.links
    linked = [j for _, j in links]
    return [
        (links[min(bisect_left(linked, j), len(links) - 1)][0], j)
        for j in range(len(translation.spans) if links else 0)
    ]


def _typed_words(reader: SourceReader, line: str) -> list[Word]:
    """The line's words as they stand in it, without its tags."""
    codes = find_codes(line)
    tags = {line[start:end] for kind, start, end in codes if kind == Kind.TAG}
    words = reader.words(Segment(line, line, codes), NO_GLOSSARY)
    return [word for word in words if word.text not in tags]


def _fields(line: str) -> Iterator[str]:
    """The codes that a program fills in or pairs up. A translator may well change a URL."""
    for _, start, end in find_codes(line):
        yield from _FIELD.findall(line[start:end])
