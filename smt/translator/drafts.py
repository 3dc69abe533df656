"""The decoder's output for one sentence, as words that are ready to be written."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.core.arrays import F32
from smt.decode.decoder import Decoder
from smt.decode.derivations import Derivations
from smt.text.characters import has_digit
from smt.text.segment.segmentation import Segmentation, shown
from smt.text.surface import TargetToken
from smt.text.tokenizer import Span, Tokenizer
from smt.translator.extras import Offer, Origin
from smt.translator.joining import Joined, join_target
from smt.translator.source import Role, Word

__all__ = ["Draft", "Origin", "Results", "read_out"]

_ALTERNATIVES = 4
_SIGN_LIKE = frozenset("-–.,:")
"""Marks that would change a number if they were joined to it."""


class Results(NamedTuple):
    """One batch's output, and what its numbers stand for."""

    decoder: Decoder
    output: Derivations
    offers: Sequence[Offer]
    source_words: Sequence[str]
    target_words: Sequence[str]


class Draft(NamedTuple):
    source: Sequence[Word]
    pieces: list[TargetToken]
    sources: list[int]
    """The source word that each piece comes from, or UNLINKED."""
    joined: Joined
    score: float
    results: Results
    row: int

    @property
    def features(self) -> F32:
        return self.results.output.features[self.row]

    @property
    def shares(self) -> F32:
        return self.features * self.results.decoder.weight_vector

    def steps(self) -> Iterator[tuple[Span, Span, Origin, list[str], list[str]]]:
        """Each phrase's source and target spans, origin, relatives and alternatives."""
        _, output, offers, source_words, target_words = self.results
        first, stop = output.step_starts[self.row : self.row + 2]
        bounds = np.searchsorted(output.step_of_word, np.arange(first, stop + 1))
        spans = pairwise((bounds - bounds[0]).tolist())
        steps = output.steps[first:stop].tolist()
        for (start, end, option), span in zip(steps, spans, strict=True):
            if option < len(offers):
                relatives = [shown(source_words[word]) for word in offers[option].lenders]
                yield (start, end), span, offers[option].origin, relatives, []
            else:
                others = output.alternatives(option)[:_ALTERNATIVES]
                texts = [" ".join(shown(target_words[word]) for word in other) for other in others]
                yield (start, end), span, "learned", [], texts


def read_out(
    results: Results,
    sentences: Sequence[Sequence[Word]],
    novel: Sequence[str],
    tokenizer: Tokenizer,
    segmentation: Segmentation,
) -> list[list[Draft]]:
    """Each sentence's drafts, best first. `novel` has the words past the target vocabulary."""
    output, known = results.output, results.target_words
    derivations, size = output, len(known)
    words = [known[n] if n < size else novel[n - size] for n in output.words.ids.tolist()]
    sources, starts = output.source_of_word.tolist(), output.words.starts.tolist()
    steps = derivations.steps[output.step_of_word]
    offered = np.where(steps["option"] < len(results.offers), steps["option"], -1)
    has_offers = output.words.totals(offered >= 0).tolist()

    drafts: list[list[Draft]] = [[] for _ in sentences]
    rows = zip(derivations.sentence.tolist(), derivations.score.tolist(), strict=True)
    for row, (sentence, score) in enumerate(rows):
        source, here = sentences[sentence], slice(starts[row], starts[row + 1])
        pieces = [
            TargetToken(word, None, None, source[i].text if i >= 0 else None)
            for word, i in zip(words[here], sources[here], strict=True)
        ]
        if has_offers[row]:
            offers = [results.offers[n] if n >= 0 else None for n in offered[here].tolist()]
            _keep_literals(pieces, sources[here], offers, source, tokenizer)
        joined = join_target(pieces, segmentation)
        drafts[sentence].append(Draft(source, pieces, sources[here], joined, score, results, row))
    return drafts


def _keep_literals(
    pieces: list[TargetToken],
    sources: Sequence[int],
    offers: Sequence[Offer | None],
    source: Sequence[Word],
    tokenizer: Tokenizer,
) -> None:
    """Give copies and glossary terms their own spelling, and the spacing that was typed."""
    for n, (i, offer) in enumerate(zip(sources, offers, strict=True)):
        last = offers[n - 1] if n else None
        if offer is None or offer.text is None or (offer is last and sources[n - 1] == i):
            continue
        if offer.origin == "glossary":
            end = -1
            for k, token in enumerate(tokenizer.tokens(offer.text)):
                space = None if k == 0 else token.start > end
                pieces[n + k] = TargetToken(token.word, offer.text[token.start : token.end], space)
                end = token.end
            continue
        pieces[n] = pieces[n]._replace(verbatim=offer.text)
        is_tag = source[i].role == Role.MARKUP and offer.text.startswith(("<", "[X"))
        if n and has_digit(offer.text) and pieces[n - 1].word in _SIGN_LIKE:
            pieces[n] = pieces[n]._replace(space_before=True)
        # Marks beside a copy, as in `@name` or `5*`, stay as they were if they stay beside it.
        for k in (n, n + 1):
            j = i + k - n
            if not (0 < k < len(pieces) and 0 < j < len(source)):
                continue
            as_typed = (pieces[k - 1].word, pieces[k].word) == (
                source[j - 1].folded,
                source[j].folded,
            )
            if is_tag or (as_typed and not _is_punctuation(source[j - 1], source[j])):
                pieces[k] = pieces[k]._replace(space_before=not source[j].is_attached)


def _is_punctuation(*words: Word) -> bool:
    """The spacing of these is the target language's to decide."""
    return any(word.text in ",.;:!?" or word.is_wall for word in words)
