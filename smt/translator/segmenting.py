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
from smt.translator.word import is_verbatim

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


def ways_to_segment(
    source: Encoded, target: Encoded, rows: I64, target_too: bool
) -> Iterator[tuple[Units, Segmented, Segmented]]:
    """The units that are worth trying, and both texts in them. Only the `rows` are learned from."""
    texts, sides = (source, target), [0, 1] if target_too else [0]
    if _morphs_may_pay(texts, sides, rows):
        yield "morphs", *_in_morphs(texts, sides, rows)
    is_sparse = sparseness(source, rows) >= _SPARSE
    src = _without_endings(source, rows) if is_sparse else Segmented(source)
    yield "endings" if src.segmentation else "words", src, Segmented(target)


def sparseness(text: Encoded, rows: I64) -> float:
    """The share of the words in those rows that occur only once there."""
    counts = word_counts(text, rows)[[*map(has_letter, text.vocabulary.words)]]
    return int(np.count_nonzero(counts == 1)) / max(int(counts.sum()), 1)


def word_counts(text: Encoded, rows: I64) -> I64:
    return np.bincount(text.sentences.take(rows).ids, minlength=len(text.vocabulary))


def _morphs_may_pay(texts: Sequence[Encoded], sides: list[int], rows: I64) -> bool:
    """By a sample that is small in any corpus, because more pairs hide how sparse a language is."""
    drawn = rows[in_random_order(len(rows))[:_PROBE_PAIRS]]
    sample = [_without_unused_words(text.take(drawn)) for text in texts]
    first = _affordable(sample[0], sample[1].sentences, _PROBE_WORK)
    as_words = {n: sparseness(sample[n], first) for n in sides}
    sparse = [n for n in sides if as_words[n] >= _PROBE_SPARSE]
    if not sparse:
        return False
    as_morphs = [sparseness(side.text, first) for side in _in_morphs(sample, sides, first)]
    factor = np.interp(len(rows), [*_MOST_STILL_SPARSE], [*_MOST_STILL_SPARSE.values()])
    return any(as_morphs[n] < factor * as_words[n] for n in sparse)


def _without_unused_words(text: Encoded) -> Encoded:
    used, ids = np.unique(text.sentences.ids, return_inverse=True)
    vocabulary = Vocabulary([text.vocabulary.words[n] for n in used.tolist()])
    return Encoded(text.tokenizer, vocabulary, text.sentences._replace(ids=ids.astype(np.int32)))


def _affordable(text: Encoded, other: Sentences, work: int) -> I64:
    """The first rows, as far as that much work goes."""
    letters = np.array([*map(len, text.vocabulary.words)])[text.sentences.ids]
    return np.flatnonzero(np.cumsum(text.sentences.totals(letters) * other.lengths) <= work)


def _without_endings(text: Encoded, rows: I64) -> Segmented:
    words = text.vocabulary.words
    counts = (word_counts(text, rows) * _segmentable(words)).tolist()
    endings = learn_endings({word: n for word, n in zip(words, counts, strict=True) if n})
    return _segmented(text, rows, endings)


def _in_morphs(
    texts: Sequence[Encoded], sides: list[int], rows: I64
) -> tuple[Segmented, Segmented]:
    """The sparser language goes first, so that its morphs can guide the other's."""
    done = [*map(Segmented, texts)]
    for n in sorted(sides, key=lambda n: -sparseness(texts[n], rows)):
        morphs = _learn_morphs(texts[n].take(rows), done[1 - n].text.sentences.take(rows))
        done[n] = _segmented(texts[n], rows, morphs)
    return done[0], done[1]


def _segmentable(words: Sequence[str]) -> Bools:
    if any(JOINER in word for word in words):
        return np.zeros(len(words), np.bool_)
    return np.array([may_be_segmented(word) and not is_verbatim(word) for word in words])


def _learn_morphs(text: Encoded, other: Sentences) -> Segmentation:
    """By EM on as many of the first sentences as it can afford. Later words follow their morphs."""
    words, first = text.vocabulary.words, _affordable(text, other, _MOST_WORK)
    sentences = text.sentences.take(first)
    is_word = _segmentable(words)[sentences.ids]
    if not is_word.any():
        return Segmentation()
    ids, tokens = np.unique(sentences.ids[is_word], return_inverse=True)
    sentence_of = np.repeat(first, sentences.lengths)[is_word]
    occurrences = Occurrences([words[n] for n in ids.tolist()], tokens, sentence_of)
    learned = learn_affixes(occurrences, other.take(first))
    if not learned:
        return learned

    known, morphs = _ranked_morphs(text, first, learned), dict(learned.morphs)
    for word in (words[n] for n in np.setdiff1d(text.sentences.ids, ids).tolist()):
        if not is_verbatim(word) and len(parts := learned.segment(word, known)) > 1:
            morphs[word] = [part.form for part in parts]
    return replace(learned, morphs=morphs)


def _ranked_morphs(text: Encoded, rows: I64, segmentation: Segmentation) -> dict[str, int]:
    """Those in the rows, numbered from the commonest down."""
    counts: Counter[str] = Counter()
    for word, count in zip(text.vocabulary.words, word_counts(text, rows).tolist(), strict=True):
        for morph in segmentation.morphs.get(word, [word]) if count else ():
            counts[morph] += count
    return {morph: n for n, (morph, _) in enumerate(counts.most_common())}


def _segmented(text: Encoded, rows: I64, segmentation: Segmentation) -> Segmented:
    """The whole text, in the morphs that the rows have wherever it can be."""
    if not segmentation:
        return Segmented(text)
    known = _ranked_morphs(text, rows, segmentation)
    index = dict(known)
    spellings = Sentences.of(
        [index.setdefault(part.form, len(index)) for part in segmentation.segment(word, known)]
        for word in text.vocabulary.words
    )
    morphs = spellings.take(text.sentences.ids)
    sentences = Sentences(morphs.ids, morphs.starts[text.sentences.starts])
    return Segmented(Encoded(text.tokenizer, Vocabulary(list(index)), sentences), segmentation)
