"""An aligner's pictures, also as they stood after each pass of training."""

from typing import Any

from smt.align.aligner import Aligner
from smt.core.report import log
from smt.corpus import CorpusLike
from smt.illustrate.chosen import NumberedPairs
from smt.text.tokenizer import CHUNK
from smt.viz import Picture

_FAINTEST, _CHOSEN = 0.05, 0.5

Step = tuple[str, float, Aligner]
"""A pass's name, its log-likelihood, and the aligner that it gave."""


def learn(corpus: CorpusLike, keep_steps: bool, **settings: Any) -> tuple[Aligner, list[Step]]:
    steps: list[Step] = []
    on_pass = (lambda *step: steps.append(step)) if keep_steps else None
    return Aligner.train(corpus, on_pass=on_pass, **settings), steps


def replay(aligner: Aligner, pairs: list[tuple[str, str]]) -> list[Step]:
    """A model keeps only its last pass, but training on the same pairs finds the others again.

    There are no steps unless training on these pairs ends in the model's own links.
    """
    wanted = list(aligner.alignments(pairs))
    tokens = sum(len(one.source_tokens) for one in wanted if one.target_tokens)
    is_known = all(t.word in aligner.source.vocabulary for one in wanted for t in one.source_tokens)
    if not is_known or tokens != aligner.model.tokens[0].sum():
        return []
    name, tokenized = aligner.model.name, aligner.source.tokenizer.tokenized
    was_disabled, log.disabled = log.disabled, True
    try:
        again, steps = learn(pairs, True, aligner=name, passes=aligner.passes, tokenized=tokenized)
    finally:
        log.disabled = was_disabled
    is_alike = [*map(str, again.alignments(pairs))] == [*map(str, wanted)]
    return [*steps[:-1], (*steps[-1][:2], aligner)] if is_alike else []


def draw(aligner: Aligner, pairs: NumberedPairs, by_chunk: bool) -> dict[int, Picture]:
    """With `by_chunk`, words are the lines' space-separated tokens, as gold links count them."""
    pictures = {}
    for line, likely in zip(
        pairs, aligner.align_many(pairs.values(), threshold=_FAINTEST), strict=True
    ):
        if by_chunk:
            words = CHUNK.findall(likely.source), CHUNK.findall(likely.target)
        else:
            words = likely.source_words, likely.target_words
        links = likely.chunk_links() if by_chunk else likely.links
        chosen = [link for link in links if link.probability > _CHOSEN]
        pictures[line] = Picture(*words, chosen, candidates=links)
    return pictures
