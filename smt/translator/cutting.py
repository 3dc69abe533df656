"""Whether to cut a corpus's words into pieces, and the corpus that results."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.arrays import I64, Bools, Sentences
from smt.text.encode import Encoded
from smt.text.subwords import JOINER, LONGEST_WORD, Subwords
from smt.text.subwords_search import find_cuts
from smt.text.vocabulary import Vocabulary
from smt.translator.source import is_verbatim

_SPARSE = 0.25
"""A language is sparse if this share of its tokens are words that occur once."""
_SPARSE_PARTNER = 0.0
_MOST_PAIRS = 60
_FEWEST_SPACES = 0.15
_STEM = 4
_AGAIN, _LONG = 1, 5
_AFFIX_SHARE = 0.25


class Cut(NamedTuple):
    text: Encoded
    subwords: Subwords = Subwords()


def cut_corpus(source: Encoded, target: Encoded, pairs: I64, cut_target: bool) -> list[Cut]:
    """Both texts, in pieces where that helps. Only the sentences `pairs` are learned from."""
    sides = [Cut(source), Cut(target)]
    sparseness = [_sparseness(side.text, pairs) for side in sides]
    if max(sparseness) < _SPARSE or len(pairs) > _MOST_PAIRS:
        return sides
    # The sparser language goes first, so that its pieces can guide the other's cuts.
    for n in np.argsort(sparseness)[::-1].tolist():
        if (n == 0 or cut_target) and sparseness[n] >= _SPARSE_PARTNER:
            text, other = sides[n].text, sides[1 - n].text.sentences.take(pairs)
            if subwords := _learn(text, pairs, other):
                sides[n] = Cut(_in_pieces(text, pairs, subwords), subwords)
    return sides


def _cuttable(words: Sequence[str]) -> Bools:
    return np.array(
        [
            word[0].isalpha() and len(word) <= LONGEST_WORD and not is_verbatim(word)
            for word in words
        ]
    )


def _sparseness(text: Encoded, pairs: I64) -> float:
    words = text.vocabulary.words
    counts = np.bincount(text.sentences.take(pairs).ids, minlength=len(words))
    counts = counts[np.array([word[0].isalpha() for word in words])]
    return np.count_nonzero(counts == 1) / max(int(counts.sum()), 1)


def _learn(text: Encoded, pairs: I64, other: Sentences) -> Subwords:
    vocabulary, sentences = text.vocabulary.words, text.sentences.take(pairs)
    is_word = _cuttable(vocabulary)[sentences.ids]
    if not is_word.any() or any(JOINER in word for word in vocabulary):
        return Subwords()
    ids, tokens = np.unique(sentences.ids[is_word], return_inverse=True)
    words = [vocabulary[n] for n in ids.tolist()]
    sentence_of = np.repeat(np.arange(sentences.size), sentences.lengths)[is_word]
    cuts = find_cuts(words, tokens, sentence_of, other)
    for _ in range(_AGAIN):
        index = {}
        rows = Sentences.of([index.setdefault(p, len(index)) for p in c] for c in cuts).take(tokens)
        finer = find_cuts(list(index), rows.ids.astype(np.int64), np.repeat(sentence_of, rows.lengths), other)
        cuts = [[q for p in c for q in (finer[index[p]] if len(p) >= _LONG else [p])] for c in cuts]
    spaces = np.count_nonzero(np.diff(sentence_of) == 0)
    joints = sum(len(cuts[n]) - 1 for n in tokens.tolist())
    unspaced = bool(spaces < _FEWEST_SPACES * joints)
    cuts = _confirmed(cuts)
    if not unspaced:
        cuts = [_marked(pieces) for pieces in cuts]
    return Subwords({w: p for w, p in zip(words, cuts, strict=True) if len(p) > 1}, unspaced)


def _confirmed(cuts: list[list[str]]) -> list[list[str]]:
    """Undo the cuts around short pieces that only happen to recur.

    A stem is a long piece that several words share. An affix is a piece seen beside a stem.
    """
    if not _STEM:
        return cuts
    uses = Counter(piece for pieces in cuts for piece in set(pieces))
    whole = {pieces[0] for pieces in cuts if len(pieces) == 1}
    stems = {p for p, n in uses.items() if n > 1 and len(p) >= _STEM - (p in whole)}
    suffixes = Counter(p[-1] for p in cuts if len(p) > 1 and stems.intersection(p[:-1]))
    prefixes = Counter(p[0] for p in cuts if len(p) > 1 and stems.intersection(p[1:]))
    last = Counter(p[-1] for p in cuts)
    first = Counter(p[0] for p in cuts)

    def mended(pieces: list[str]) -> list[str]:
        sound = [piece in stems for piece in pieces]
        if len("".join(pieces[:-1])) >= 3:
            sound[-1] |= suffixes[pieces[-1]] > _AFFIX_SHARE * last[pieces[-1]]
        if len("".join(pieces[1:])) >= 4:
            sound[0] |= (
                prefixes[pieces[0]] > _AFFIX_SHARE * first[pieces[0]] and first[pieces[0]] > 1
            )
        runs = [pieces[0]]
        for n in range(1, len(pieces)):
            if sound[n - 1] or sound[n]:
                runs.append("")
            runs[-1] += pieces[n]
        return runs

    return [mended(pieces) for pieces in cuts]


def _marked(pieces: list[str]) -> list[str]:
    """The first long piece is the stem, or else the longest."""
    stem = max(range(len(pieces)), key=lambda n: min(len(pieces[n]), 4))
    return [JOINER * (n > stem) + piece + JOINER * (n < stem) for n, piece in enumerate(pieces)]


def _in_pieces(text: Encoded, pairs: I64, subwords: Subwords) -> Encoded:
    words = text.vocabulary.words
    learned = np.bincount(text.sentences.take(pairs).ids, minlength=len(words)).tolist()
    counts: Counter[str] = Counter()
    for word, count in zip(words, learned, strict=True):
        for piece in subwords.cuts.get(word, [word]) if count else ():
            counts[piece] += count
    known = {piece: n for n, (piece, _) in enumerate(counts.most_common())}
    index = dict(known)
    spellings = Sentences.of(
        [index.setdefault(part.piece, len(index)) for part in subwords.divide(word, known)]
        for word in words
    )
    pieces = spellings.take(text.sentences.ids)
    sentences = Sentences(pieces.ids, pieces.starts[text.sentences.starts])
    return Encoded(text.tokenizer, Vocabulary(list(index)), sentences)
