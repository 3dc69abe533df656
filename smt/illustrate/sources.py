"""Works out what there is to draw, and where its links come from."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from smt.align.gold import Gold, accuracy
from smt.corpus import CorpusLike, open_corpus
from smt.errors import InputError
from smt.illustrate.chosen import Chosen, Lines, LinksLike, Pairs
from smt.illustrate.illustration import Illustration, StrPath
from smt.text.tokenizer import CHUNK
from smt.viz import GoldLinks, Picture
from smt.viz.page import Pass

if TYPE_CHECKING:
    from smt.align import Aligner

KINDS = ("translator", "aligner", "numerals")
MOST_PAIRS_WITH_PASSES = 100
_MOST_WORDS_WITH_PASSES = 2500


def illustrate(
    corpus: CorpusLike | None = None,
    *,
    model: "StrPath | Aligner | None" = None,
    lines: Lines | None = None,
    links: LinksLike | None = None,
    gold: LinksLike | None = None,
    gold_one_based: bool = False,
    gold_reversed: bool = False,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
    max_length: int = 250,
    **training: Any,
) -> Illustration:
    """Draw a corpus, or with none, the pairs that `model` remembers.

    The links are those of `links`, or of `model`, or are learned afresh, with `training` as
    further arguments to `Aligner.train`.
    """
    if links is not None and (model is not None or corpus is None):
        raise InputError("--links draws links on a corpus. Name the corpus, and leave out -m.")
    if corpus is None and model is None:
        raise InputError("There is nothing to draw. Give a corpus, a model or both.")
    title = Path(model).resolve().name if isinstance(model, str | os.PathLike) else "Alignments"
    loaded = None if model is None else _load(model)
    if corpus is None:
        opened = open_corpus(loaded.examples)
        opened.name, opened.where = title, "The model's sample of its corpus"
    else:
        opened = open_corpus(corpus, source=source, target=target, encoding=encoding)
    chosen = Chosen.of(opened, lines)
    files = [file for file in (links, gold) if isinstance(file, str | os.PathLike)]
    names = " and ".join(path.name for path in opened.paths)
    blank = Illustration(
        names if names and not opened.siblings else opened.name,
        len(chosen.lines),
        languages=(opened.source_language, opened.target_language),
        inputs=[*opened.paths, *files],
    )
    golds = {}
    if gold is not None:
        golds = chosen.read_links(gold, "gold", one_based=gold_one_based, reverse=gold_reversed)
    pairs = chosen.sample(max_length)
    if links is not None:
        return _from_file(blank, pairs, chosen.read_links(links, "links"), golds)
    settings = training | {"max_length": max_length}
    return _from_aligner(blank, pairs, chosen, loaded, golds, settings)


def _load(model: Any) -> Any:
    from smt.align import Aligner

    return Aligner.load(model) if isinstance(model, str | os.PathLike) else model


def _from_file(
    blank: Illustration, pairs: Pairs, links: Mapping[int, Gold], golds: Mapping[int, Gold]
) -> Illustration:
    pictures = {
        line: Picture(
            CHUNK.findall(source),
            CHUNK.findall(target),
            [(i, j, 1.0) for i, j in sorted(links[line].possible)],
        )
        for line, (source, target) in pairs.items()
    }
    figures = _figures([found.possible for found in links.values()], golds) if golds else {}
    return replace(blank, pictures=_with_gold(pictures, golds), figures=figures)


def _from_aligner(
    blank: Illustration,
    pairs: Pairs,
    chosen: Chosen,
    aligner: "Aligner | None",
    golds: Mapping[int, Gold],
    settings: dict[str, Any],
) -> Illustration:
    from smt.illustrate.alignments import draw, learn, replay  # drawing a file needs no numba

    words = sum(len(side.split()) for pair in pairs.values() for side in pair)
    is_small = chosen.size <= MOST_PAIRS_WITH_PASSES and words <= _MOST_WORDS_WITH_PASSES
    if aligner is None:
        aligner, steps = learn(chosen.corpus, is_small, **settings)
    else:
        is_its_own = is_small and list(chosen.corpus.pairs()) == list(aligner.examples)
        steps = replay(aligner) if is_its_own else []

    def pictures_by(aligner: "Aligner") -> dict[int, Picture]:
        return _with_gold(draw(aligner, pairs, by_chunk=bool(golds)), golds)

    figures = {}
    if golds:
        alignments = aligner.align_many(chosen.pairs(chosen.lines).values())
        figures = _figures([[(i, j) for i, j, _ in a.chunk_links()] for a in alignments], golds)
    passes = [Pass(name, value, list(pictures_by(then).values())) for name, value, then in steps]
    return replace(blank, pictures=pictures_by(aligner), figures=figures, passes=passes)


def _with_gold(pictures: dict[int, Picture], golds: Mapping[int, Gold]) -> dict[int, Picture]:
    return {
        line: replace(picture, gold=GoldLinks(*golds[line])) if golds else picture
        for line, picture in pictures.items()
    }


def _figures(links: list[Any], golds: Mapping[int, Gold]) -> dict[str, str]:
    """Measured over all the chosen lines, whatever sample of them is drawn."""
    found = accuracy(links, list(golds.values()))
    shares = {"AER": found.aer, "precision": found.precision, "recall": found.recall}
    return {name: f"{share:.1%}" for name, share in shares.items()}
