"""Works out what there is to draw, and where its links come from."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from smt.align.formats.gold import Gold, accuracy
from smt.api import load
from smt.core.errors import InputError
from smt.corpus import Corpus, CorpusLike, open_corpus, open_for
from smt.corpus.streams import StrPath
from smt.illustrate.chosen import Chosen, LineRange, LinksLike, NumberedPairs
from smt.illustrate.illustration import MOST_IN_AN_IMAGE, Illustration
from smt.numerals import numeral_examples
from smt.text.tokenizer import CHUNK
from smt.viz import GoldLinks, Picture
from smt.viz.page import Pass

if TYPE_CHECKING:
    from smt.align import Aligner
    from smt.numerals import NumeralModel
    from smt.translator.model import Translator

MOST_PAIRS_WITH_PASSES = 100
_MOST_WORDS_WITH_PASSES = 2500


def illustrate(
    corpus: CorpusLike | None = None,
    *,
    model: "StrPath | Translator | Aligner | NumeralModel | None" = None,
    lines: LineRange | None = None,
    brief: bool = False,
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
    further arguments to `Aligner.train`. With `brief` and no `lines`, it draws what suits an
    image: the first pair, or the first 50 numerals.
    """
    if links is not None and (model is not None or corpus is None):
        raise InputError("--links draws links on a corpus. Name the corpus, and leave out -m.")
    if training.get("glossary") is not None and (model is not None or links is not None):
        raise InputError("--glossary guides learning, and with -m or --links there is none.")
    loaded: Any = load(model) if isinstance(model, str | os.PathLike) else model
    if corpus is not None:
        opened = open_for(loaded, corpus, source=source, target=target, encoding=encoding)
    elif loaded is not None:
        opened = _remembered(loaded, model)
    else:
        raise InputError("There is nothing to draw. Give a corpus, a model or both.")
    if loaded is None and links is None and gold is None:
        loaded = _learn_numerals(opened, training.get("threads"))
    is_numerals = loaded is not None and not hasattr(loaded, "align")

    chosen = Chosen.of(opened, lines)
    if brief and lines is None:
        chosen = chosen.first(MOST_IN_AN_IMAGE if is_numerals else 1)
    pairs = chosen.sample(max_length)
    blank = _blank(chosen, (links, gold, training.get("glossary"), *_files_of(model)))
    if corpus is None:
        blank = replace(blank, note=" that the model remembers of its corpus")
    golds = {}
    if gold is not None:
        golds = chosen.read_links(gold, "gold", one_based=gold_one_based, reverse=gold_reversed)
    if links is not None:
        return _from_file(blank, pairs, chosen.read_links(links, "links"), golds)
    if is_numerals:
        return _from_numerals(blank, pairs, loaded, golds)
    aligner = getattr(loaded, "aligner", loaded)
    return _from_aligner(
        blank, pairs, chosen, aligner, golds, training | {"max_length": max_length}
    )


def _learn_numerals(corpus: Corpus, threads: int | None) -> "NumeralModel | None":
    if not (examples := numeral_examples(corpus)):
        return None
    from smt.numerals.model import NumeralModel

    return NumeralModel.train(examples, threads)


def _remembered(model: Any, path: object) -> Corpus:
    if not (examples := getattr(model, "aligner", model).examples):
        raise InputError("An aligner keeps no sentence of its corpus. Name a corpus to draw.")
    source, target = (getattr(model, f"{side}_language", None) for side in ("source", "target"))
    corpus = open_corpus(examples, source=source, target=target)
    corpus.name = Path(path).resolve().name if isinstance(path, str | os.PathLike) else "model"
    corpus.where = "The model's sample of its corpus"
    return corpus


def _files_of(model: object) -> Iterable[Path]:
    return Path(model).rglob("*") if isinstance(model, str | os.PathLike) else ()


def _blank(chosen: Chosen, other_inputs: Iterable[object]) -> Illustration:
    corpus = chosen.corpus
    names = " and ".join(path.name for path in corpus.paths)
    return Illustration(
        names if names and not corpus.siblings else corpus.name,
        len(chosen.lines),
        languages=(corpus.source_language, corpus.target_language),
        inputs=[
            *corpus.paths,
            *(file for file in other_inputs if isinstance(file, str | os.PathLike)),
        ],
    )


def _from_numerals(
    blank: Illustration, pairs: NumberedPairs, model: "NumeralModel", golds: Mapping[int, Gold]
) -> Illustration:
    from smt.illustrate.readings import read_numerals

    if golds:
        raise InputError("A numeral model has no links to compare with --gold. Leave it out.")
    numerals = read_numerals(model, pairs.values())
    return replace(blank, numerals=numerals, total=blank.total - len(pairs) + len(numerals))


def _from_file(
    blank: Illustration, pairs: NumberedPairs, links: Mapping[int, Gold], golds: Mapping[int, Gold]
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
    pairs: NumberedPairs,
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
        tokenized = settings.get("tokenized", False)
        aligner = aligner.reading(tokenized=tokenized, max_length=settings["max_length"])
        steps = replay(aligner, list(chosen.corpus.pairs())) if is_small else []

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
