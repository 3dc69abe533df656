"""From a draft's pieces back to whole words, on both sides."""

from collections.abc import Sequence
from typing import NamedTuple

from smt.phrases.bitext import UNLINKED
from smt.text.segment.segmentation import Segmentation, is_prefix, is_suffix, letters_of
from smt.text.surface import TargetToken
from smt.translator.source import Word


class Joined(NamedTuple):
    words: list[TargetToken]
    word_of: Sequence[int]
    """The word that each piece went into, or UNLINKED for one that was left out."""


def join_target(pieces: list[TargetToken], segmentation: Segmentation) -> Joined:
    """Copies and glossary terms take no affixes, and an affix with no stem is left out."""
    if not segmentation:
        return Joined(pieces, range(len(pieces)))
    runs: list[list[int]] = []
    for n, piece in enumerate(pieces):
        is_free = n and piece.verbatim is None and pieces[n - 1].verbatim is None
        if not (is_free and segmentation.joins(pieces[n - 1].word, piece.word)):
            runs.append([])
        runs[-1].append(n)
    words: list[TargetToken] = []
    word_of = [UNLINKED] * len(pieces)
    for run in runs:
        stems = [pieces[n] for n in run if not _is_affix(pieces[n])]
        if not stems:
            continue
        text = "".join([letters_of(pieces[n].word) for n in run]) if run[1:] else stems[0].word
        word_of[run[0] : run[-1] + 1] = [len(words)] * len(run)
        words.append(stems[0]._replace(word=text, space_before=pieces[run[0]].space_before))
    return Joined(words, word_of)


def _is_affix(piece: TargetToken) -> bool:
    return piece.verbatim is None and (is_prefix(piece.word) or is_suffix(piece.word))


def join_source(source: Sequence[Word]) -> tuple[list[str], list[int]]:
    """The tokens as typed, and the token that each piece is part of."""
    tokens: list[str] = []
    token_of = []
    for word in source:
        if not word.continues:
            tokens.append("")
        tokens[-1] += word.text
        token_of.append(len(tokens) - 1)
    return tokens, token_of
