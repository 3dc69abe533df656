"""The pairs that hold a headword, and what they show of its translations.

An aligner knows single words. Where two of a headword's translations keep standing side by side in
its pairs, as `Pulu` and `Yemo` do for `God`, they are one entry.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import NamedTuple, Self

from smt.text.characters import has_letter
from smt.text.inline import Segment
from smt.text.pairs import Pair
from smt.text.tokenizer import Token, Tokenizer

Words = tuple[str, ...]

_BOND = 0.5
"""Two words are bonded if they are neighbours in this share of the rarer one's pairs."""
_OFTEN = 0.25
_INSIDE_SENTENCE = ",;"
_FORMS_COMPARED = 9


@dataclass(frozen=True)
class Line:
    """One side of a pair, without its markup."""

    text: str
    tokenizer: Tokenizer
    words: list[str]

    @classmethod
    def of(cls, text: str, tokenizer: Tokenizer) -> Self:
        text = Segment.of(text).masked
        return cls(text, tokenizer, tokenizer.words(text))

    @cached_property
    def tokens(self) -> list[Token]:
        return self.tokenizer.tokens(self.text)

    def __len__(self) -> int:
        return len(self.words)

    def find(self, words: Words) -> range | None:
        start = -1
        for _ in range(self.words.count(words[0])):
            start = self.words.index(words[0], start + 1)
            if tuple(self.words[start : start + len(words)]) == words:
                return range(start, start + len(words))
        return None

    def typed(self, span: range) -> str:
        return " ".join(self.text[self.tokens[span[0]].start : self.tokens[span[-1]].end].split())

    def may_open_sentence(self, position: int) -> bool:
        before = self.words[position - 1] if position else "."
        return not (before[0].isalnum() or before in _INSIDE_SENTENCE)


class Occurrence(NamedTuple):
    pair: Pair
    own: Line
    span: range
    """Where the headword stands in `own`."""
    other: Line

    @property
    def place(self) -> "Place":
        return Place(self.own, self.span, self.other)


class Equivalent(NamedTuple):
    """A translation of the headword, and where it stands in the other side of some pairs."""

    probability: float
    places: list[tuple[Occurrence, range]]


class Place(NamedTuple):
    """Where some words stand in one side of a pair."""

    line: Line
    span: range
    beside: Line
    """The pair's other side."""

    @property
    def is_inside(self) -> bool:
        """No sentence starts here, so a capital is the words' own. A word list has no sentences."""
        return len(self.span) == len(self.line) or not self.line.may_open_sentence(self.span[0])


def usual_form(places: Iterable[Place]) -> str:
    """How some words are mostly written, or nothing if there is no place."""
    forms = Counter(line.typed(span) for line, span, _ in islice(places, _FORMS_COMPARED))
    return max(forms, key=forms.__getitem__, default="")


def associates(
    sample: Sequence[Occurrence], rate: Callable[[str], float], lift: float
) -> dict[str, float]:
    """The words that are `lift` times likelier in these pairs than in any, with their shares."""
    counts = Counter(chain.from_iterable(dict.fromkeys(one.other.words) for one in sample))
    least = max(2, _OFTEN * len(sample))
    return {
        word: count / len(sample)
        for word, count in counts.items()
        if count >= least and has_letter(word) and count > lift * len(sample) * rate(word)
    }


def equivalents(
    sample: Sequence[Occurrence],
    seeds: Mapping[str, float],
    companions: Collection[str],
    origins: Callable[[str], set[str]],
) -> dict[Words, Equivalent]:
    """Share each seed's probability among the runs of bonded words that it stands in.

    A companion may join a run too, unless its pair has another of the words that it translates,
    which are its `origins`. A longer headword's run may bridge one word, as in `Son of Man`.
    """
    bonds = _bonds(sample, seeds, companions, origins)
    places: dict[Words, list[tuple[Occurrence, range]]] = defaultdict(list)
    for one in sample:
        for span in _runs(one.other.words, seeds, bonds):
            places[tuple(one.other.words[span.start : span.stop])].append((one, span))
    seen = Counter(word for words, found in places.items() for word in words * len(found))
    return {(word,): Equivalent(p, []) for word, p in seeds.items() if not seen[word]} | {
        words: Equivalent(sum(seeds.get(w, 0) * len(found) / seen[w] for w in words), found)
        for words, found in places.items()
    }


def _bonds(
    sample: Sequence[Occurrence],
    seeds: Collection[str],
    companions: Collection[str],
    origins: Callable[[str], set[str]],
) -> set[Words]:
    alone: Counter[str] = Counter()
    together: Counter[Words] = Counter()
    members = {*filter(has_letter, chain(seeds, companions))}
    for _, own, span, other in sample if len(members) > 1 else ():
        words = other.words
        at = [j for j, word in enumerate(words) if word in members]
        alone.update({words[j] for j in at})
        if len(at) < 2:
            continue
        rest = {*own.words} - {*own.words[span.start : span.stop]}
        # The `shirt` after `red` has a source of its own.
        free = {j for j in at if words[j] in seeds or origins(words[j]).isdisjoint(rest)}
        together.update({(words[j], words[j + 1]) for j in free if j + 1 in free})
        if len(span) > 1:
            bridges = (words[j : j + 3] for j in free if j + 2 in free and j + 1 not in free)
            together.update({two for three in bridges for two in pairwise(three)})
    least = 1 if len(sample) < 3 else 2
    return {
        (a, b)
        for (a, b), count in together.items()
        if count >= max(least, _BOND * min(filter(None, (alone[a], alone[b])))) and a != b
    }


def _runs(
    words: Sequence[str], seeds: Collection[str], bonds: Collection[Words]
) -> Iterator[range]:
    stop = 0
    for j in [j for j, word in enumerate(words) if word in seeds]:
        if j >= stop:
            start, stop = j, j + 1
            while start and (words[start - 1], words[start]) in bonds:
                start -= 1
            while tuple(words[stop - 1 : stop + 1]) in bonds:
                stop += 1
            yield range(start, stop)
