"""From the cuts that the search proposes to stems and affixes."""

from collections import Counter

import numpy as np

from smt.core.arrays import Sentences
from smt.text.subwords import JOINER, Subwords
from smt.text.subwords_search import Uses, find_cuts

Cuts = list[list[str]]

_FEWEST_SPACES = 0.15
"""With fewer spaces than this for each cut, a language is taken to write none."""
_SHORTEST_CUT_AGAIN = 5
_STEM = 4
"""The letters that it takes for a piece to recur by more than chance."""
_AFFIX_SHARE = 0.25


def learn_subwords(uses: Uses, other: Sentences) -> Subwords:
    """`other` has the translation of each sentence."""
    cuts = _cut_again(find_cuts(uses, other), uses, other)
    spaces = int(np.count_nonzero(np.diff(uses.sentence_of) == 0))
    unspaced = spaces < _FEWEST_SPACES * sum(len(cuts[n]) - 1 for n in uses.tokens.tolist())
    cuts = _confirmed(cuts, _STEM - 1) if unspaced else [*map(_marked, _confirmed(cuts, _STEM))]
    several = {word: pieces for word, pieces in zip(uses.words, cuts, strict=True) if pieces[1:]}
    return Subwords(several, unspaced)


def _cut_again(cuts: Cuts, uses: Uses, other: Sentences) -> Cuts:
    """Pieces that often stand together come out as one, and part when searched as a word."""
    index: dict[str, int] = {}
    rows = Sentences.of([index.setdefault(piece, len(index)) for piece in cut] for cut in cuts)
    rows = rows.take(uses.tokens)
    pieces = Uses(list(index), rows.ids.astype(np.int64), np.repeat(uses.sentence_of, rows.lengths))
    finer = {
        piece: parts if len(piece) >= _SHORTEST_CUT_AGAIN else [piece]
        for piece, parts in zip(index, find_cuts(pieces, other), strict=True)
    }
    return [[part for piece in cut for part in finer[piece]] for cut in cuts]


def _confirmed(cuts: Cuts, shortest_stem: int) -> Cuts:
    """Keep only the cuts beside a stem or an affix.

    A stem is a long piece that several words share. An affix is often seen with such a stem.
    """
    words_with = Counter(piece for cut in cuts for piece in set(cut))
    whole = {cut[0] for cut in cuts if len(cut) == 1}
    stems = {
        piece
        for piece, count in words_with.items()
        if count > 1 and len(piece) + (piece in whole) >= shortest_stem
    }
    prefixes, suffixes = _affixes(cuts, stems), _affixes([cut[::-1] for cut in cuts], stems)

    def mended(cut: list[str]) -> list[str]:
        letters, is_sound = sum(map(len, cut)), [piece in stems for piece in cut]
        is_sound[0] |= cut[0] in prefixes and letters - len(cut[0]) >= _STEM
        is_sound[-1] |= cut[-1] in suffixes and letters - len(cut[-1]) >= _STEM - 1
        pieces = [cut[0]]
        for n in range(1, len(cut)):
            if is_sound[n - 1] or is_sound[n]:
                pieces.append("")
            pieces[-1] += cut[n]
        return pieces

    return [mended(cut) for cut in cuts]


def _affixes(cuts: Cuts, stems: set[str]) -> set[str]:
    """Among the pieces that come first."""
    firsts = Counter(cut[0] for cut in cuts)
    with_stem = Counter(cut[0] for cut in cuts if stems.intersection(cut[1:]))
    return {piece for piece, count in with_stem.items() if count > _AFFIX_SHARE * firsts[piece]}


def _marked(pieces: list[str]) -> list[str]:
    """The first long piece is the stem, or else the longest."""
    stem = max(range(len(pieces)), key=lambda n: min(len(pieces[n]), _STEM))
    return [JOINER * (n > stem) + piece + JOINER * (n < stem) for n, piece in enumerate(pieces)]
