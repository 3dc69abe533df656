"""Entries from an aligner's word pairs, and from the sentences of a translation memory."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Self

from smt.align.aligner import Aligner
from smt.align.dictionary import DictionaryEntry
from smt.core import store
from smt.core.errors import InputError
from smt.core.report import progress
from smt.text.cache import Cache
from smt.text.characters import has_letter, is_punctuation
from smt.text.codes import CLASS_TOKEN
from smt.text.pairs import Pair
from smt.translator.lexicon.concordance import (
    Equivalent,
    Line,
    Occurrence,
    Place,
    Words,
    associates,
    equivalents,
    usual_form,
)
from smt.translator.lexicon.entry import SIDES, Entry, Example, Sense, Side
from smt.translator.memory.memory import Memory

MAX_EXAMPLES = 1000
_SAMPLE = 60
"""So many of a headword's pairs are read."""
_FAINTEST_LINK, _LEAST_SHARE, _LEAST_IF_TAUGHT = 0.2, 0.02, 0.1
_LIFT, _LIFT_IF_LINKED = 4, 2
_FEWEST_PAIRS, _MOSTLY = 3, 0.5
_NAME_LETTERS = 3
"""A word that only ever opens a sentence is a name if a word of the other side starts like it."""
_COMMON = 0.002
"""A word that is grammar, and so needs no source, has at least this share of the tokens."""


class Lexicon:
    """A saved aligner has no sentences, so its entries are single words, with no examples."""

    def __init__(self, aligner: Aligner, memory: Memory | None = None) -> None:
        self.aligner, self._memory = aligner, memory
        self._taught = set(memory.taught if memory else ())
        self._pairs = len(memory) if memory else 1
        tokenizers = (side.tokenizer for side in aligner.sides)
        self._lines = [Cache(partial(Line.of, tokenizer=t), 120, 128 << 20) for t in tokenizers]
        self._origins = [Cache(partial(self._origins_of, n), item_bytes=60) for n in (0, 1)]

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """That of a translator or an aligner, without the time that the rest takes to open."""
        with store.load(path, ["aligner", "translator"]) as (kind, stored):
            aligner = Aligner.restore(stored)
            if kind == "aligner":
                return cls(aligner)
            memory = Memory.restore(stored, (aligner.source.tokenizer, aligner.target.tokenizer))
        if (Path(path) / store.LEARNED).exists():
            from smt.translator.memory.changes import read_learned  # it is slow to import

            memory = memory.taught_also(read_learned(Path(path)))
        return cls(aligner, memory)

    def look_up(self, text: str, examples: int = 0, side: Side | None = None) -> list[Entry]:
        """The entries of a word or phrase, in any case: one for each language that has it."""
        found = (
            self._entry(n, self._words_of(n, text), examples)
            for n, own in enumerate(SIDES)
            if side in (None, own)
        )
        return [entry for entry in found if entry]

    def entries(self, side: Side = "source", examples: int = 0) -> Iterator[Entry]:
        """Every word of one language, commonest first, and then those that were learned later."""
        for word in self.headwords(side):
            if entry := self._entry(SIDES.index(side), (word,), examples):
                yield entry

    def headwords(self, side: Side = "source") -> list[str]:
        n = SIDES.index(side)
        learned = self._memory.learned if self._memory else ()
        later = (word for pair in learned for word in self._lines[n][pair[n]].words)
        words = dict.fromkeys(chain(self.aligner.dictionary.words(n), later))
        return [word for word in words if word != CLASS_TOKEN]

    def sourceless(self, common: bool = False) -> list[Entry]:
        """The target words that nothing translates to, or only the `common` ones."""
        dictionary = self.aligner.dictionary
        least = common * _COMMON * dictionary.tokens[1].sum()
        words = (one.word for one in dictionary.sourceless() if one.occurrences >= least)
        found = (self._entry(1, (word,), 0) for word in words if word != CLASS_TOKEN)
        return [entry for entry in found if entry and not entry.translations]

    def whole(self, examples: int = 0) -> Iterator[Entry]:
        """The words of both languages, and then the phrases that often translate them."""
        phrases: set[tuple[int, Words]] = set()
        for n, side in enumerate(SIDES):
            with progress(f"Reading {side} words", len(self.headwords(side))) as advance:
                for entry in self.entries(side, examples):
                    advance(1)
                    if is_punctuation(entry.headword):
                        continue
                    yield entry
                    for text, probability, _ in entry.translations:
                        if probability * entry.occurrences >= _FEWEST_PAIRS:
                            phrases.add((1 - n, self._words_of(1 - n, text)))
        for n, words in sorted(phrases):
            if words[1:] and (found := self._entry(n, words, examples)):
                yield found

    def write(
        self, path: str | os.PathLike[str], words: Iterable[str] | None = None, examples: int = 0
    ) -> None:
        """The entries of some words, or of all, as .csv, .tsv, .xlsx, .json or else JSON Lines."""
        from smt.translator.lexicon.export import write_entries

        words = [words] if isinstance(words, str) else words
        chosen = (entry for word in words or () for entry in self.look_up(word, examples))
        write_entries(self.whole(examples) if words is None else chosen, Path(path), examples)

    def _words_of(self, n: int, text: str) -> Words:
        side = self.aligner.sides[n]
        if side.id_of(text.strip()) is not None:
            return (side.tokenizer.fold(text.strip()),)
        words = side.tokenizer.words(text)
        # What is copied from a text comes with the marks round it.
        at = [i for i, word in enumerate(words) if not is_punctuation(word)]
        return tuple(words[at[0] : at[-1] + 1] if at else words)

    def _listed(self, n: int, word: str) -> DictionaryEntry | None:
        dictionary = self.aligner.dictionary
        return dictionary.get_target(word) if n else dictionary.get(word)

    def _origins_of(self, n: int, word: str) -> set[str]:
        listed = self._listed(n, word)
        return {one.word for one in listed.translations} if listed else set()

    def _rate(self, n: int, word: str) -> float:
        """Its uses in a pair, on average."""
        id_ = self.aligner.sides[n].vocabulary.index.get(word)
        uses = 1 if id_ is None else self.aligner.dictionary.tokens[n][id_]
        return float(uses) / self._pairs

    def _occurrences(self, n: int, words: Words) -> Iterator[Occurrence]:
        for pair in self._memory.may_hold(words, n) if self._memory else ():
            own = self._lines[n][pair[n]]
            if span := own.find(words):
                yield Occurrence(pair, own, span, self._lines[1 - n][pair[1 - n]])

    def _entry(self, n: int, words: Words, examples: int) -> Entry | None:
        if not 0 <= examples <= MAX_EXAMPLES:
            raise InputError(f"examples runs from 0 to {MAX_EXAMPLES:,}.")
        listed = self._listed(n, words[0]) if len(words) == 1 else None
        occurrences = self._occurrences(n, words)
        sample = [*islice(occurrences, max(_SAMPLE, examples))]
        if not (listed or sample):
            return None
        rate = partial(self._rate, 1 - n)
        companions = associates(sample, rate, _LIFT)
        if listed:
            count, seeds = self._with_taught(n, listed, sample)
        else:
            count = len(sample) + sum(1 for _ in occurrences)
            linked, likely = self._linked(n, sample), associates(sample, rate, _LIFT_IF_LINKED)
            seeds = _shares({e: linked[e] for e in likely if e in linked} or linked)
        if not seeds and len(sample) >= _FEWEST_PAIRS:
            seeds = _shares({e: share for e, share in companions.items() if share >= _MOSTLY})
        seeds.pop(CLASS_TOKEN, None)

        found = equivalents(sample, seeds, companions, self._origins[1 - n].__getitem__)
        ranked = sorted(found.items(), key=lambda item: -item[1].probability)
        ranked = [item for item in ranked if item[1].probability >= _LEAST_SHARE]
        *shown, others = _examples([one for _, one in ranked], sample, examples)
        senses = []
        for (text, (p, places)), own in zip(ranked, shown, strict=True):
            form = self._form(1 - n, text, [Place(one.other, at, one.own) for one, at in places])
            senses.append(Sense(form, min(p, 1.0), own))
        headword = self._form(n, words, [one.place for one in sample])
        return Entry(headword, SIDES[n], count, listed.unlinked if listed else 0.0, senses, others)

    def _with_taught(
        self, n: int, listed: DictionaryEntry, sample: Sequence[Occurrence]
    ) -> tuple[int, dict[str, float]]:
        """A known word's count and translations. A new one that a person gave it always shows."""
        seeds = {word: probability for word, probability, _ in listed.translations}
        taught = [one for one in sample if one.pair in self._taught]
        count = listed.occurrences + len(taught)
        if new := [one for one in taught if seeds.keys().isdisjoint(one.other.words)]:
            share = max(len(new) / count, _LEAST_IF_TAUGHT)
            seeds = {word: p * (1 - share) for word, p in seeds.items()}
            seeds |= {word: p * share for word, p in _shares(self._linked(n, new)).items()}
        return count, seeds

    def _linked(self, n: int, sample: Sequence[Occurrence]) -> Counter[str]:
        """How often each word is linked to a headword that the aligner has no entry for."""
        texts = [(one.own.text, one.other.text)[:: -1 if n else 1] for one in sample]
        alignments = self.aligner.alignments([(f, e) for f, e in texts], threshold=_FAINTEST_LINK)
        known, counts = self.aligner.sides[1 - n].vocabulary, Counter[str]()
        for one, alignment in zip(sample, alignments, strict=True):
            words = one.other.words
            links = ((j, i) if n else (i, j) for i, j, _ in alignment.links)
            own = {words[there] for here, there in links if here in one.span}
            # A new word that has no link is likeliest to stand for another new word.
            own = own or {word for word in words if word not in known and has_letter(word)}
            counts.update(sorted(own))
        return counts

    def _form(self, n: int, words: Words, places: Sequence[Place]) -> str:
        """As the words are written inside a sentence."""
        if form := usual_form(one for one in places if one.is_inside):
            return form
        if not places:
            (word,), spellings = words, self.aligner.sides[n].spellings
            capitalised = word.capitalize(), word.upper()
            return next((form for form in capitalised if spellings.get(form, 0) > 0.9), word)
        form, (line, span, beside) = usual_form(places), places[0]
        if not form[0].isupper():
            return form
        first = line.typed(span[:1])
        elsewhere = (one.place for one in islice(self._occurrences(n, words[:1]), _SAMPLE))
        own = usual_form(one for one in elsewhere if one.is_inside)
        is_carried_over = len(first) >= _NAME_LETTERS and first[:_NAME_LETTERS] in beside.text
        keeps_capital = is_carried_over or not first[1:2].islower()  # as `I'm` and `UN` do
        own = own or (first if keeps_capital else words[0][0] + first[1:])
        return own + form[len(first) :] if form.startswith(first) else form


def _shares(counts: Mapping[str, float]) -> dict[str, float]:
    total = max(sum(counts.values()), 1)
    return {word: count / total for word, count in counts.items()}


def _examples(
    ranked: Sequence[Equivalent], sample: Sequence[Occurrence], wanted: int
) -> list[list[Example]]:
    """Those of each translation, and then the others. They take turns, with the shortest first."""
    chosen: list[list[Example]] = [[] for _ in range(len(ranked) + 1)]
    if wanted:
        groups = [[(k, one) for one, _ in places] for k, (_, places) in enumerate(ranked)]
        groups.append([(len(ranked), one) for one in sample])
        *own, rest = (sorted(group, key=lambda item: len(item[1].other)) for group in groups)
        firsts: dict[Pair, int] = {}
        for k, one in chain(filter(None, chain(*zip_longest(*own))), rest):
            firsts.setdefault(one.pair, k)
        for pair, k in islice(firsts.items(), wanted):
            chosen[k].append(Example(*pair))
    return chosen
