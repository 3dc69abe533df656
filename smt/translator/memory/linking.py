"""From pairs as typed to the engine's words, with links between them.

The trained aligner gives the links. It can say little of words that it never saw, which are what
a pair has to teach. So every cell gets a little more, most near the diagonal and where few words
are left unlinked, and each word's links are then scaled up towards one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from smt.align.aligner import Aligner
from smt.align.links import Links
from smt.align.side import AlignerSide
from smt.core.arrays import F64, I64, Sentences, spread, starts_of
from smt.core.workers import Workers
from smt.corpus.blocks import Pair
from smt.text.encode import encode
from smt.text.inline import masked_pair
from smt.text.segment.segmentation import Segmentation
from smt.text.spacing import is_mark
from smt.text.surface import Surface
from smt.text.tokenizer import Token
from smt.translator.engine import Engine
from smt.translator.glossary import NO_GLOSSARY
from smt.translator.memory.examples import Familiarity, LinkedPairs
from smt.translator.source import SourceReader
from smt.translator.word import Role, Word

_FLOOR, _LEFT_OVER, _TENSION, _UNLINKED = 0.05, 1.0, 3.0, 0.2
_FAINTEST_POSTERIOR, _FAINTEST_LINK = 0.002, 0.04
_MANY_CAPITALS = 0.35
"""Where this share of the words have one, as in German, so does a new one that opens a sentence."""
_SOME_CAPITALS, _ALL_CAPITALS = 0.3, 0.9
_GOES_ON = frozenset(",;-/()")


@dataclass(frozen=True)
class Linker:
    engine: Engine
    aligner: Aligner
    surface: Surface
    second: Aligner | None = None
    """One that has seen the pairs, and whose posteriors count as much."""

    @cached_property
    def target_reader(self) -> SourceReader:
        target = self.engine.target
        return SourceReader(target.tokenizer, Segmentation(), target.vocabulary.index)

    def linked(self, pairs: Sequence[Pair]) -> LinkedPairs:
        """A pair that is too long to align comes out empty."""
        sources, targets, spellings = [], [], dict[str, str]()
        for source, target in pairs:
            src = self.engine.reader.words(source, NO_GLOSSARY)
            tgt = self.target_reader.words(target, NO_GLOSSARY)
            tgt = [word for word in tgt if word.role not in (Role.MARKUP, Role.BREAK)]
            fits = src and tgt and max(len(src), len(tgt)) <= self.aligner.model.max_length
            sources.append(src if fits else [])
            targets.append(tgt if fits else [])
            if not target.isupper():
                spellings |= self._spellings(src, tgt)
        pieces = [self.engine.reader.pieces(row) for row in sources]
        morphs = [[self.engine.target.morphs(word.folded) for word in row] for row in targets]
        begun = (accumulate(1 - piece.continues for piece in row) for row in pieces)
        owners = (
            Sentences.of([n - 1 for n in row] for row in begun),
            Sentences.of([n for n, word in enumerate(row) for _ in word] for row in morphs),
        )
        units = [[morph for word in row for morph in word] for row in morphs]
        return LinkedPairs(pieces, units, self.links(sources, targets, owners), spellings)

    def links(
        self,
        sources: Sequence[Sequence[Word]],
        targets: Sequence[Sequence[Word]],
        owners: tuple[Sentences, Sentences] | None = None,
    ) -> Links:
        """Between the words, or between their pieces if `owners` tells each piece's word."""
        posteriors, firsts, widths = self._posteriors(sources, targets)
        src, tgt = owners or (Sentences.of(range(len(r)) for r in s) for s in (sources, targets))
        pair, i, j = _cells(src.lengths, tgt.lengths)
        row, column = src.starts[pair] + i, tgt.starts[pair] + j
        off = np.abs((i + 0.5) / src.lengths[pair] - (j + 0.5) / tgt.lengths[pair])
        odds = posteriors[firsts[pair] + src.ids[row] * widths[pair] + tgt.ids[column]]
        free = np.prod([np.maximum(1 - np.bincount(at, odds)[at], 0) for at in (row, column)], 0)
        free = free / np.maximum(np.bincount(pair, free)[pair], 1)
        odds += (_FLOOR + _LEFT_OVER * free) * np.exp(-_TENSION * off)
        of_row, of_column = (np.bincount(at, odds)[at] + _UNLINKED for at in (row, column))
        probability = (odds / np.sqrt(of_row * of_column)).astype(np.float32)
        kept = np.flatnonzero(probability > _FAINTEST_LINK)
        starts = starts_of(np.bincount(pair[kept], minlength=src.size))
        return Links(starts, i[kept].astype(np.int32), j[kept].astype(np.int32), probability[kept])

    def having_seen(self, pairs: Sequence[Pair]) -> "Linker":
        """With a second aligner, which learns from these pairs alone."""
        masked = [masked_pair(*pair) for pair in pairs]
        sides = [
            encode([pair[n] for pair in masked], tokenizer=side.tokenizer)
            for n, side in enumerate(self.aligner.sides)
        ]
        lengths = np.stack([side.sentences.lengths for side in sides])
        most = self.aligner.model.max_length
        rows = np.flatnonzero((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= most))
        source, target = (side.take(rows) for side in sides)
        second = Aligner.fit(source, target, max_length=most, workers=Workers(1))
        return replace(self, second=second)

    def familiarity(self, word: str) -> Familiarity:
        source, target = self.aligner.sides
        frequency = float(self.aligner.model.tokens[0][source.vocabulary.index.get(word, -1)])
        may_name = word not in source.vocabulary or _capitals(source, word) > _SOME_CAPITALS
        entry = _capitals(target, word) > _ALL_CAPITALS and self.aligner.dictionary.get_target(word)
        origins = entry.translations if entry else ()
        from_names = sum(p for f, p, _ in origins if _capitals(source, f) > _ALL_CAPITALS)
        return Familiarity(frequency, may_name, from_names > 0.5)

    def _posteriors(
        self, sources: Sequence[Sequence[Word]], targets: Sequence[Sequence[Word]]
    ) -> tuple[F64, I64, I64]:
        """Each pair's matrix, row by row; where each starts; and how wide each is."""
        src, tgt = (
            [[Token(word.folded, 0, 0, 0) for word in row] for row in rows]
            for rows in (sources, targets)
        )
        heights, widths = (np.array([*map(len, rows)], np.int64) for rows in (src, tgt))
        firsts, aligners = starts_of(heights * widths), [*filter(None, (self.aligner, self.second))]
        posteriors = np.zeros(firsts[-1])
        for aligner in aligners:
            forms = aligner.source.forms(src), aligner.target.forms(tgt)
            found = aligner.model.posteriors(*forms, _FAINTEST_POSTERIOR)
            cells = firsts[found.pair] + found.i * widths[found.pair] + found.j
            posteriors[cells] += (found.forward + found.reverse) / (2 * len(aligners))
        for first, source, target in zip(firsts.tolist(), sources, targets, strict=False):
            _link_copies(posteriors[first : first + len(source) * len(target)], source, target)
        return posteriors, firsts, widths

    def _spellings(self, source: Sequence[Word], target: Sequence[Word]) -> dict[str, str]:
        """A capital that opens a sentence says nothing, unless the word is a name or a noun."""
        spellings = {}
        for j, word in enumerate(target):
            if word.id >= 0 or word.role > Role.VERBATIM or not word.text[0].isalpha():
                continue
            opens = j == 0 or (is_mark(target[j - 1].folded) and target[j - 1].text not in _GOES_ON)
            is_name = any(other.text == word.text for other in source)
            is_telling = is_name or self._has_capital_nouns or not (opens and word.text.istitle())
            if is_telling:
                spellings[word.folded] = word.text
        return spellings

    @cached_property
    def _has_capital_nouns(self) -> bool:
        capitals = sum(form[:1].isupper() for form in self.surface.forms)
        return capitals > _MANY_CAPITALS * len(self.engine.target.vocabulary)


def _capitals(side: AlignerSide, word: str) -> float:
    """The share of the word's uses that have one."""
    return sum(side.spellings.get(text, 0.0) for text in {word.capitalize(), word.upper()} - {word})


def _cells(heights: I64, widths: I64) -> tuple[I64, I64, I64]:
    """The pair, row and column of every cell of matrices of those sizes."""
    sizes = heights * widths
    pair = np.arange(len(sizes)).repeat(sizes)
    i, j = np.divmod(spread(np.zeros_like(sizes), sizes), widths[pair])
    return pair, i, j


def _link_copies(posteriors: F64, source: Sequence[Word], target: Sequence[Word]) -> None:
    """A name, number or code that stands once on each side is linked to itself alone."""
    for i, word in enumerate(source):
        if word.role != Role.KNOWN:
            same = [j for j, other in enumerate(target) if other.text == word.text]
            if len(same) == 1 and sum(other.text == word.text for other in source) == 1:
                matrix = posteriors.reshape(len(source), len(target))
                matrix[i], matrix[:, same[0]] = 0, 0
                matrix[i, same[0]] = 1
