"""An aligner that can be passed on, because its corpus cannot be read back from it.

Training lists words as it meets them, so rare words stand in the order of their sentences. Here
they are numbered by their counts and spelling alone, which changes no link.
"""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import regex

from smt.align.forms import LEVELS, PrefixClasses
from smt.align.hmm.jumps import JUMP_WORDS
from smt.align.hmm.model import HmmModel, SideParameters
from smt.align.ibm1 import TranslationTable
from smt.align.ibm2 import Model2
from smt.align.side import AlignerSide, Sides
from smt.align.textbook import Direction, TextbookModel
from smt.align.training import AlignmentModel
from smt.core.arrays import F32, I64
from smt.core.errors import InputError
from smt.core.numbering import pair_keys
from smt.text.characters import UNSPACED_SCRIPT
from smt.text.vocabulary import UNKNOWN, Vocabulary

_LETTER = rf"[{UNSPACED_SCRIPT}&&\p{{L}}]"
_SENTENCE = regex.compile(rf"(?V1){_LETTER}{{3}}\p{{Terminal_Punctuation}}|^(?>.*?{_LETTER}){{16}}")
"""Unspaced text that was given as tokenised makes a word of each sentence. Those are left out."""


class _Renumbered(NamedTuple):
    """One language. Each array ends with UNKNOWN."""

    side: AlignerSide
    old_words: I64
    """For each word, the id that it had."""
    old_classes: I64
    new_classes: I64
    """For each class that there was, its id now, or UNKNOWN if it is gone."""

    @classmethod
    def of(cls, side: AlignerSide, tokens: F32) -> Self:
        words, counts = side.vocabulary.words, tokens.tolist()
        kept = [n for n, word in enumerate(words) if word.isascii() or not _SENTENCE.search(word)]
        if 2 * tokens[kept].sum() < tokens[:-1].sum():
            raise InputError(
                "With --tokenized, each sentence without spaces is one word, and a saved aligner "
                "holds no sentence. Leave out --tokenized."
            )
        kept.sort(key=lambda n: (n >= JUMP_WORDS, -counts[n], words[n]))
        classes = PrefixClasses.of(Vocabulary([words[n] for n in kept]))
        old, new = side.classes.forms[kept, :LEVELS], classes.forms[:-1, :LEVELS]
        old_classes, new_classes = (np.full(len(c) + 1, UNKNOWN) for c in (classes, side.classes))
        old_classes[new], new_classes[old] = old, new
        spellings = {t: p for t, p in sorted(side.spellings.items()) if not _SENTENCE.search(t)}
        side = AlignerSide(side.tokenizer, classes, spellings)
        return cls(side, np.array([*kept, UNKNOWN]), old_classes, new_classes)


def renumbered(sides: Sides, model: AlignmentModel) -> tuple[Sides, AlignmentModel]:
    source, target = map(_Renumbered.of, sides, model.tokens)
    if isinstance(model, HmmModel):
        return (source.side, target.side), _hmm(model, source, target)
    tokens = model.tokens[0][source.old_words], model.tokens[1][target.old_words]
    forward = _direction(model.forward, source, target, tokens[1])
    reverse = _direction(model.reverse, target, source, tokens[0])
    return (source.side, target.side), TextbookModel(forward, reverse, tokens, model.max_length)


def _hmm(model: HmmModel, source: _Renumbered, target: _Renumbered) -> HmmModel:
    pairs = np.column_stack(
        [source.new_classes[model.pairs[:, 0]], target.new_classes[model.pairs[:, 1]]]
    )
    kept, jumps = pairs.min(axis=1) != UNKNOWN, model.jumps.copy()
    for direction, generated in enumerate((target, source)):
        rows = np.minimum(generated.old_words[:-1][:JUMP_WORDS], JUMP_WORDS)
        jumps[direction, :, : len(rows)] = model.jumps[direction][:, rows]
    return replace(
        model,
        source=_parameters(model.source, source),
        target=_parameters(model.target, target),
        pairs=pairs[kept].astype(np.int32),
        ratios=model.ratios[kept],
        counts=model.counts[kept[: len(model.counts)]],
        jumps=jumps,
    )


def _parameters(old: SideParameters, new: _Renumbered) -> SideParameters:
    nulls, tokens = old.nulls[new.old_words], old.tokens[new.old_words]
    return SideParameters(new.side.classes.forms, old.backoff[new.old_classes], nulls, tokens)


def _direction(
    model: Direction, given: _Renumbered, generated: _Renumbered, tokens: F32
) -> Direction:
    if isinstance(model, Model2):
        return Model2(_table(model.t, given, generated, tokens), model.a)
    return _table(model, given, generated, tokens)


def _table(
    model: TranslationTable, given: _Renumbered, generated: _Renumbered, generated_tokens: F32
) -> TranslationTable:
    old_rows = np.insert(given.old_words, -1, model.empty_word)
    f, e = np.divmod(model.keys, 2**32)
    f = np.where(f == model.empty_word, len(old_rows) - 2, given.new_classes[f])
    keys = pair_keys(f, generated.new_classes[e])
    order = np.argsort(keys)[np.count_nonzero(keys < 0) :]  # those of words that are gone
    totals = model.totals[old_rows]
    return TranslationTable.of(keys[order], model.probability[order], totals, generated_tokens)
