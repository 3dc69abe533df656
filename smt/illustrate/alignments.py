"""An aligner's pictures, also as they stood after each pass of training."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from smt.align import Aligner, Alignment
from smt.align.alignment import Link
from smt.align.links import find_links
from smt.align.training import ALIGNERS
from smt.corpus import CorpusLike
from smt.illustrate.chosen import Pairs
from smt.report import log
from smt.text.tokenizer import CHUNK
from smt.viz import Picture

_FAINTEST = 0.05

Step = tuple[str, float, Aligner]
"""A pass's name, its log-likelihood, and the aligner that it gave."""


def learn(corpus: CorpusLike, keep_steps: bool, **settings: Any) -> tuple[Aligner, list[Step]]:
    steps: list[Step] = []
    on_pass = (lambda *step: steps.append(step)) if keep_steps else None
    return Aligner.train(corpus, on_pass=on_pass, **settings), steps


def replay(aligner: Aligner) -> list[Step]:
    """A model keeps only its last pass, but training on the same pairs finds the others again.

    There are no steps if no kind of training ends in the model's own links.
    """
    examples, tokenized = aligner.examples, aligner.source.tokenizer.tokenized
    wanted = [alignment.pharaoh() for alignment in aligner.align_many(examples)]
    was_disabled, log.disabled = log.disabled, True
    try:
        for kind in reversed(ALIGNERS):
            again, steps = learn(examples, True, aligner=kind, tokenized=tokenized)
            is_alike = again.model.kind == aligner.model.kind
            if is_alike and wanted == [found.pharaoh() for found in again.align_many(examples)]:
                return [*steps[:-1], (*steps[-1][:2], aligner)]
    finally:
        log.disabled = was_disabled
    return []


def draw(aligner: Aligner, pairs: Pairs, by_chunk: bool) -> dict[int, Picture]:
    """With `by_chunk`, words are the lines' space-separated tokens, as gold links count them."""
    alignments = aligner.align_many(pairs.values())
    pictures = {}
    for line, chosen, all_ in zip(pairs, alignments, _faint(aligner, alignments), strict=True):
        if by_chunk:
            source, target = CHUNK.findall(chosen.source), CHUNK.findall(chosen.target)
            pictures[line] = Picture(source, target, chosen.chunk_links(), all_.chunk_links())
        else:
            pictures[line] = replace(chosen.picture(), candidates=all_.links)
    return pictures


def _faint(aligner: Aligner, alignments: Sequence[Alignment]) -> list[Alignment]:
    """The same pairs with every link that is likely enough to be seen."""
    source = aligner.source.text([alignment.source_tokens for alignment in alignments])
    target = aligner.target.text([alignment.target_tokens for alignment in alignments])
    links = find_links(aligner.model, source, target, "posterior", _FAINTEST)
    return [
        replace(alignment, links=[Link(*link) for link in links.row(n)])
        for n, alignment in enumerate(alignments)
    ]
