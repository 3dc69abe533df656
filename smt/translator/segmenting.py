"""The units that a corpus may be learned in, and the corpus in those units.

Morphs pay where few of them combine in many ways, as a puzzle's do. Such a corpus has many words
that occur once, and far fewer morphs that do. In other text the boundaries are mostly chance, and
they spoil words that would have been copied or translated whole. There, only a sparse source
language is segmented, and only the endings of its rare words.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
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
from smt.translator.language import Language
from smt.translator.plan import Units, in_random_order
from smt.translator.source import is_verbatim

_SPARSE = 0.2
"""A language is sparse if this share of its tokens are words that occur once."""
_PROBE_PAIRS, _PROBE_WORK, _PROBE_SPARSE = 24, 20_000, 0.1
_MOST_STILL_SPARSE = {50: 0.6, 300: 0.45}
"""Morphs are tried if, on a few pairs, they shrink such a share by this factor. The more pairs the
corpus has, the better whole words do, and the dearer the trial is."""
_MOST_WORK = 150_000
"""The letters of each pair's one side times the tokens of its other, in all."""


class Segmented(NamedTuple):
    """A text as the translator learns it."""

    text: Encoded
    segmentation: Segmentation = Segmentation()

    @property
    def language(self) -> Language:
        return Language(self.text.tokenizer, self.text.vocabulary, self.segmentation)

    def only(self, pairs: I64) -> Encoded:
        return replace(self.text, sentences=self.text.sentences.take(pairs))


def ways_to_segment(
    source: Encoded, target: Encoded, pairs: I64, target_too: bool
) -> Iterator[tuple[Units, Segmented, Segmented]]:
    """The units that are worth trying on the sentences `pairs`, and both texts in them."""
    texts, sides = (source, target), range(1 + target_too)
    sample = pairs[in_random_order(len(pairs))[:_PROBE_PAIRS]]
    if _morphs_may_pay([Segmented(text).only(sample) for text in texts], sides, len(pairs)):
        src, tgt = _both_in_morphs(texts, sides, pairs)
        yield "morphs", src, tgt
    src = Segmented(source)
    if _sparseness(src.only(pairs)) >= _SPARSE:
        src = _without_endings(source, pairs)
    yield "endings" if src.segmentation else "words", src, Segmented(target)


def _morphs_may_pay(sample: Sequence[Encoded], sides: range, size: int) -> bool:
    """The sample is small in any corpus, because more pairs hide how sparse a language is."""
    texts = [*map(_compacted, sample)]
    pairs = _affordable(texts[0], texts[1].sentences, _PROBE_WORK)
    before = [_sparseness(Segmented(texts[n]).only(pairs)) for n in sides]
    if max(before) < _PROBE_SPARSE:
        return False
    after = [_sparseness(text.only(pairs)) for text in _both_in_morphs(texts, sides, pairs)]
    factor = np.interp(size, [*_MOST_STILL_SPARSE], [*_MOST_STILL_SPARSE.values()])
    return any(before[n] >= _PROBE_SPARSE and after[n] < factor * before[n] for n in sides)


def _compacted(text: Encoded) -> Encoded:
    """Without the words that it does not use."""
    used, ids = np.unique(text.sentences.ids, return_inverse=True)
    vocabulary = Vocabulary([text.vocabulary.words[n] for n in used.tolist()])
    return Encoded(text.tokenizer, vocabulary, text.sentences._replace(ids=ids.astype(np.int32)))


def _affordable(text: Encoded, other: Sentences, work: int) -> I64:
    """The first sentences, as far as that much work goes."""
    letters = np.array([*map(len, text.vocabulary.words)])[text.sentences.ids]
    return np.flatnonzero(np.cumsum(text.sentences.totals(letters) * other.lengths) <= work)


def _without_endings(text: Encoded, pairs: I64) -> Segmented:
    words = text.vocabulary.words
    counts = np.bincount(text.sentences.take(pairs).ids, minlength=len(words)) * _segmentable(words)
    segmentation = learn_endings(
        {words[n]: int(counts[n]) for n in np.flatnonzero(counts).tolist()}
    )
    return _in_morphs(text, pairs, segmentation)


def _both_in_morphs(texts: Sequence[Encoded], which: range, pairs: I64) -> list[Segmented]:
    sides = [*map(Segmented, texts)]
    # The sparser language goes first, so that its morphs can guide the other's.
    for n in sorted(which, key=lambda n: -_sparseness(sides[n].only(pairs))):
        segmentation = _learn(sides[n].only(pairs), sides[1 - n].only(pairs).sentences)
        sides[n] = _in_morphs(texts[n], pairs, segmentation)
    return sides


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
    """By EM on as many of the first sentences as it can afford. Later words follow their morphs."""
    words, sentences = text.vocabulary.words, text.sentences
    is_word = _segmentable(words)[sentences.ids]
    first = _affordable(text, other, _MOST_WORK)
    is_word[sentences.starts[len(first)] :] = False
    if not is_word.any():
        return Segmentation()
    ids, tokens = np.unique(sentences.ids[is_word], return_inverse=True)
    sentence_of = np.repeat(np.arange(sentences.size), sentences.lengths)[is_word]
    occurrences = Occurrences([words[n] for n in ids.tolist()], tokens, sentence_of)
    learned = learn_affixes(occurrences, other.take(first))

    known = _ranked_morphs(words, sentences.take(first), learned)
    later = (
        words[n] for n in np.setdiff1d(sentences.ids, ids).tolist() if not is_verbatim(words[n])
    )
    found = {word: [morph.form for morph in learned.segment(word, known)] for word in later}
    more = {word: forms for word, forms in found.items() if len(forms) > 1}
    return replace(learned, morphs={**learned.morphs, **more}) if learned else learned


def _ranked_morphs(words: Sequence[str], text: Sentences, by: Segmentation) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for word, count in zip(words, np.bincount(text.ids).tolist(), strict=False):
        for morph in by.morphs.get(word, [word]) if count else ():
            counts[morph] += count
    return {morph: n for n, (morph, _) in enumerate(counts.most_common())}


def _in_morphs(text: Encoded, pairs: I64, segmentation: Segmentation) -> Segmented:
    if not segmentation:
        return Segmented(text)
    words = text.vocabulary.words
    known = _ranked_morphs(words, text.sentences.take(pairs), segmentation)
    index = dict(known)
    spellings = Sentences.of(
        [index.setdefault(part.form, len(index)) for part in segmentation.segment(word, known)]
        for word in words
    )
    morphs = spellings.take(text.sentences.ids)
    sentences = Sentences(morphs.ids, morphs.starts[text.sentences.starts])
    return Segmented(Encoded(text.tokenizer, Vocabulary(list(index)), sentences), segmentation)
