"""The pairs that hold a headword, and what they show of its translations.

An aligner knows single words. Where two of a headword's translations keep standing side by side in
its pairs, as `Pulu` and `Yemo` do for `God`, they are one entry.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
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


@dataclass(frozen=True)
class Line:
    """One side of a pair, without its markup."""

    text: str
    tokens: list[Token]
    words: list[str]

    @classmethod
    def of(cls, text: str, tokenizer: Tokenizer) -> Self:
        text = Segment.of(text).masked
        tokens = tokenizer.tokens(text)
        return cls(text, tokens, [token.word for token in tokens])

    def __len__(self) -> int:
        return len(self.words)

    def find(self, words: Words) -> range | None:
        for start, word in enumerate(self.words):
            if word == words[0] and tuple(self.words[start : start + len(words)]) == words:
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


class Equivalent(NamedTuple):
    """A translation of the headword, and where it stands in the other side of some pairs."""

    probability: float
    places: list[tuple[Occurrence, range]]


def usual_form(places: Sequence[tuple[Line, range]]) -> str:
    """How some words are mostly written, where no sentence starts if they are seen there."""
    inside = [(line, span) for line, span in places if not line.may_open_sentence(span[0])]
    return Counter(line.typed(span) for line, span in inside or places).most_common(1)[0][0]


def associates(
    sample: Sequence[Occurrence], rate: Callable[[str], float], lift: float
) -> dict[str, float]:
    """The words that are `lift` times likelier in these pairs than in any, with their shares."""
    counts = Counter(chain.from_iterable(dict.fromkeys(one.other.words) for one in sample))
    return {
        word: count / len(sample)
        for word, count in counts.items()
        if count >= max(2, _OFTEN * len(sample))
        and has_letter(word)
        and count > lift * len(sample) * rate(word)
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
        words, rest = other.words, {*own.words} - {*own.words[span.start : span.stop]}
        at = [j for j, word in enumerate(words) if word in members]
        alone.update({words[j] for j in at})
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
