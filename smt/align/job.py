"""Work on a whole corpus in bounded memory: learn from it if need be, then stream the results."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from smt.align.aligner import Aligner
from smt.align.formats.pharaoh import is_unspaced, pharaoh
from smt.align.links import Links, find_links
from smt.align.options import AlignerOptions
from smt.align.stream.blocks import AnyBlock, EncodedBlock, ScannedCorpus, batches
from smt.align.stream.budget import DEFAULT_MEMORY, MemoryBudget
from smt.align.stream.shards import Skipped
from smt.core.errors import InputError
from smt.core.report import log, progress
from smt.core.workers import Workers, make_workers
from smt.corpus import Corpus, CorpusLike, open_for, read_glossary
from smt.corpus.blocks import Pair

Result = TypeVar("Result")


@dataclass(frozen=True)
class AlignmentJob:
    corpus: Corpus
    aligner: Aligner
    workers: Workers
    scanned: ScannedCorpus | None
    """The corpus's blocks, if the aligner has just learned from them."""

    def pharaoh(self, method: str = "posterior") -> Iterator[bytes]:
        """A line of `i-j` links for each pair, many lines at a time."""
        has_warned = False
        for lines, unspaced in self.map("Aligning", _pharaoh_lines, method):
            if unspaced and not has_warned:
                has_warned = True
                log.warning(
                    "One side has few spaces, and links count space-separated tokens, so many "
                    "words share a number. Use --json, which links the words between the spaces."
                )
            yield lines

    def json_lines(self, method: str = "posterior") -> Iterator[bytes]:
        """A line of `Alignment.as_json` for each pair, many lines at a time."""
        return self._run("Aligning", _json_lines, batches(self.corpus.pairs()), method)

    def map(self, label: str, function: Callable[..., Result], *shared: Any) -> Iterator[Result]:
        """Give `function(encoded block, aligner, *shared)` for each block."""
        return self._run(label, _on_block, self.scanned or self.corpus.blocks(), function, *shared)

    def _run(
        self,
        label: str,
        function: Callable[..., tuple[Result, Skipped]],
        pieces: Iterable[Any],
        *shared: Any,
    ) -> Iterator[Result]:
        skipped, aligner = Skipped(), replace(self.aligner, examples=())
        with progress(label, self.scanned.size if self.scanned else None) as advance:
            for result, more in self.workers.map(function, pieces, aligner, *shared):
                skipped = skipped.then(more)
                advance(more.pairs)
                yield result
        if not self.scanned:  # or else training has said so
            skipped.report(aligner.model.max_length, self.corpus.place)


@contextmanager
def open_job(
    corpus: CorpusLike,
    *,
    model: Aligner | str | os.PathLike[str] | None = None,
    aligner: str | None = None,
    glossary: CorpusLike | Mapping[str, str] | None = None,
    tokenized: bool = False,
    max_length: int | None = None,
    passes: int | None = None,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    memory: str | int = DEFAULT_MEMORY,
) -> Iterator[AlignmentJob]:
    """Learn from the corpus, unless `model` is given. The options are those of `smt align`."""
    if model is not None and any(choice is not None for choice in (aligner, glossary, passes)):
        raise InputError(
            "A saved model learns nothing more, so --aligner, --glossary and --passes cannot "
            "change it. Leave them out, or leave out -m."
        )
    usual, budget = AlignerOptions(), MemoryBudget.of(memory)
    limit = max_length or usual.max_length
    options = AlignerOptions(aligner or usual.aligner, limit, passes, budget)
    saved = model if model is None or isinstance(model, Aligner) else Aligner.load(model)
    opened = open_for(saved, corpus, source=source, target=target, encoding=encoding)
    terms = read_glossary(glossary, owner=opened, encoding=encoding)
    workers = make_workers(threads, cluster).at_most(budget.threads)
    if saved is None:
        scanned = ScannedCorpus(opened, terms, tokenized, options, workers)
        with Aligner.learning(scanned.training_data(), scanned.sample.pairs) as learned:
            yield AlignmentJob(opened, learned.of_languages(opened), workers, scanned)
    else:
        yield AlignmentJob(
            opened, saved.reading(tokenized=tokenized, max_length=max_length), workers, None
        )


def _on_block(
    block: AnyBlock, aligner: Aligner, function: Callable[..., Result], *shared: Any
) -> tuple[Result, Skipped]:
    encoded = EncodedBlock.of(block, aligner.sides)
    return function(encoded, aligner, *shared), encoded.skipped(aligner.model.max_length)


def _pharaoh_lines(block: EncodedBlock, aligner: Aligner, method: str) -> tuple[bytes, bool]:
    links = Links.join([find_links(aligner.model, *forms, method) for forms in block.forms()])
    return pharaoh(links, *block), is_unspaced(*block)


def _json_lines(pairs: list[Pair], aligner: Aligner, method: str) -> tuple[bytes, Skipped]:
    found = list(aligner.alignments(pairs, method))
    text = "".join(json.dumps(one.as_json(), ensure_ascii=False) + "\n" for one in found)
    for character in "\x85\u2028\u2029":  # some readers of lines would break at these
        text = text.replace(character, json.dumps(character)[1:-1])
    return text.encode(), Skipped.among(found, aligner.model.max_length)
