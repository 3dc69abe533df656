"""Whether to segment a corpus's words into morphs, and the corpus that results.

Segmenting pays where few sentences combine few morphs in many ways, as a puzzle's do. Such a corpus
has many words that occur once, and far fewer morphs that do. In other text the boundaries are
mostly chance, and they spoil words that would have been copied or translated whole. There, only a
sparse source language is segmented, and only the endings of its rare words.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.core.arrays import I64, Bools, Sentences
from smt.text.characters import has_letter
from smt.text.encode import Encoded
from smt.text.segment.affixes import learn_affixes
from smt.text.segment.em import Occurrences
from smt.text.segment.endings import learn_endings
from smt.text.segment.segmentation import JOINER, Segmentation, may_be_segmented
from smt.text.vocabulary import Vocabulary
from smt.translator.engine import Language
from smt.translator.source import is_verbatim

_SPARSE = 0.2
"""A language is sparse if this share of its tokens are words that occur once."""
_MOST_STILL_SPARSE = 0.6
"""Segmenting has to shrink that share by this factor."""
_MOST_PAIRS = 150
_MOST_WORK = 150_000
"""The letters of each pair's one side times the tokens of its other, in all."""


class Units(NamedTuple):
    """A text as the translator learns it."""

    text: Encoded
    segmentation: Segmentation = Segmentation()

    @property
    def language(self) -> Language:
        return Language(self.text.tokenizer, self.text.vocabulary, self.segmentation)

    def only(self, pairs: I64) -> Encoded:
        return replace(self.text, sentences=self.text.sentences.take(pairs))


def segment_source(source: Encoded, target: Encoded, pairs: I64) -> list[Units] | None:
    """Both texts, the source without its rare words' endings, or None if it has few rare words."""
    text = Units(source).only(pairs)
    if len(pairs) <= _MOST_PAIRS or _sparseness(text) < _SPARSE:
        return None
    words = text.vocabulary.words
    counts = np.bincount(text.sentences.ids, minlength=len(words)) * _segmentable(words)
    segmentation = learn_endings(
        {words[n]: int(counts[n]) for n in np.flatnonzero(counts).tolist()}
    )
    return (
        [Units(_in_morphs(source, pairs, segmentation), segmentation), Units(target)]
        if segmentation
        else None
    )


def segment_both(
    source: Encoded, target: Encoded, pairs: I64, segment_target: bool
) -> list[Units] | None:
    """Both texts in morphs, or None if words serve better. It learns from the sentences `pairs`."""
    if len(pairs) > _MOST_PAIRS:
        return None
    sides = [Units(source), Units(target)]
    before = {n: _sparseness(sides[n].only(pairs)) for n in range(1 + segment_target)}
    if max(before.values()) < _SPARSE:
        return None
    # The sparser language goes first, so that its morphs can guide the other's.
    for n in sorted(before, key=before.__getitem__, reverse=True):
        if segmentation := _learn(sides[n].only(pairs), sides[1 - n].only(pairs).sentences):
            sides[n] = Units(_in_morphs(sides[n].text, pairs, segmentation), segmentation)
    pays = any(
        share >= _SPARSE and _sparseness(sides[n].only(pairs)) < _MOST_STILL_SPARSE * share
        for n, share in before.items()
    )
    return sides if pays else None


def _sparseness(text: Encoded) -> float:
    words = text.vocabulary.words
    counts = np.bincount(text.sentences.ids, minlength=len(words))
    counts = counts[[*map(has_letter, words)]]
    return int(np.count_nonzero(counts == 1)) / max(int(counts.sum()), 1)


def _segmentable(words: Sequence[str]) -> Bools:
    if any(JOINER in word for word in words):
        return np.zeros(len(words), np.bool_)
    return np.array([may_be_segmented(word) and not is_verbatim(word) for word in words])


def _learn(text: Encoded, other: Sentences) -> Segmentation:
    words, sentences = text.vocabulary.words, text.sentences
    is_word = _segmentable(words)[sentences.ids]
    letters = sentences.totals(np.array([*map(len, words)])[sentences.ids] * is_word)
    if not 0 < letters @ other.lengths <= _MOST_WORK:
        return Segmentation()
    ids, tokens = np.unique(sentences.ids[is_word], return_inverse=True)
    sentence_of = np.repeat(np.arange(sentences.size), sentences.lengths)[is_word]
    return learn_affixes(Occurrences([words[n] for n in ids.tolist()], tokens, sentence_of), other)


def _in_morphs(text: Encoded, pairs: I64, segmentation: Segmentation) -> Encoded:
    words = text.vocabulary.words
    learned = np.bincount(text.sentences.take(pairs).ids, minlength=len(words)).tolist()
    counts: Counter[str] = Counter()
    for word, count in zip(words, learned, strict=True):
        for morph in segmentation.morphs.get(word, [word]) if count else ():
            counts[morph] += count
    known = {morph: n for n, (morph, _) in enumerate(counts.most_common())}
    index = dict(known)
    spellings = Sentences.of(
        [index.setdefault(part.form, len(index)) for part in segmentation.segment(word, known)]
        for word in words
    )
    morphs = spellings.take(text.sentences.ids)
    sentences = Sentences(morphs.ids, morphs.starts[text.sentences.starts])
    return Encoded(text.tokenizer, Vocabulary(list(index)), sentences)
