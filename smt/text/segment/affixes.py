"""From the boundaries that EM proposes to stems and affixes."""

from collections import Counter

import numpy as np

from smt.core.arrays import Sentences
from smt.text.segment.em import Occurrences, segment_words
from smt.text.segment.segmentation import JOINER, STEM_LETTERS, Segmentation

Segmented = list[list[str]]

_FEWEST_SPACES = 0.15
"""With fewer spaces than this for each boundary, a language is taken to write none."""
_SHORTEST_SEGMENTED_AGAIN = 5
_AFFIX_SHARE = 0.25


def learn_affixes(text: Occurrences, other: Sentences) -> Segmentation:
    """`other` has the translation of each sentence."""
    words = _segment_again(segment_words(text, other), text, other)
    spaces = int(np.count_nonzero(np.diff(text.sentence_of) == 0))
    unspaced = spaces < _FEWEST_SPACES * sum(len(words[n]) - 1 for n in text.tokens.tolist())
    words = (
        _confirmed(words, STEM_LETTERS - 1)
        if unspaced
        else [*map(_marked, _confirmed(words, STEM_LETTERS))]
    )
    several = {word: morphs for word, morphs in zip(text.words, words, strict=True) if morphs[1:]}
    return Segmentation(several, unspaced)


def _segment_again(words: Segmented, text: Occurrences, other: Sentences) -> Segmented:
    """Pieces that often stand together come out as one, and part when searched as a word."""
    index: dict[str, int] = {}
    rows = Sentences.of([index.setdefault(morph, len(index)) for morph in word] for word in words)
    rows = rows.take(text.tokens)
    morphs = Occurrences(
        list(index), rows.ids.astype(np.int64), np.repeat(text.sentence_of, rows.lengths)
    )
    finer = {
        morph: parts if len(morph) >= _SHORTEST_SEGMENTED_AGAIN else [morph]
        for morph, parts in zip(index, segment_words(morphs, other), strict=True)
    }
    return [[part for morph in word for part in finer[morph]] for word in words]


def _confirmed(words: Segmented, shortest_stem: int) -> Segmented:
    """Keep only the boundaries beside a stem or an affix.

    A stem is a long morph that several words share. An affix is often seen with such a stem.
    """
    words_with = Counter(morph for word in words for morph in set(word))
    whole = {word[0] for word in words if len(word) == 1}
    stems = {
        morph
        for morph, count in words_with.items()
        if count > 1 and len(morph) + (morph in whole) >= shortest_stem
    }
    prefixes, suffixes = _affixes(words, stems), _affixes([word[::-1] for word in words], stems)

    def mended(word: list[str]) -> list[str]:
        letters, is_sound = sum(map(len, word)), [morph in stems for morph in word]
        is_sound[0] |= word[0] in prefixes and letters - len(word[0]) >= STEM_LETTERS
        is_sound[-1] |= word[-1] in suffixes and letters - len(word[-1]) >= STEM_LETTERS - 1
        morphs = [word[0]]
        for n in range(1, len(word)):
            if is_sound[n - 1] or is_sound[n]:
                morphs.append("")
            morphs[-1] += word[n]
        return morphs

    return [mended(word) for word in words]


def _affixes(words: Segmented, stems: set[str]) -> set[str]:
    """Among the morphs that come first."""
    firsts = Counter(word[0] for word in words)
    with_stem = Counter(word[0] for word in words if stems.intersection(word[1:]))
    return {morph for morph, count in with_stem.items() if count > _AFFIX_SHARE * firsts[morph]}


def _marked(morphs: list[str]) -> list[str]:
    """The first long morph is the stem, or else the longest."""
    stem = max(range(len(morphs)), key=lambda n: min(len(morphs[n]), STEM_LETTERS))
    return [JOINER * (n > stem) + morph + JOINER * (n < stem) for n, morph in enumerate(morphs)]
