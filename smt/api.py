"""Training, loading and scoring a model of any kind."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from smt.core import store
from smt.core.errors import InputError
from smt.core.report import log
from smt.core.workers import make_workers
from smt.corpus import Corpus, CorpusLike, open_corpus, open_for, read_glossary, read_lines
from smt.corpus.parallel import no_pairs
from smt.corpus.placeholders import VERSE_RANGE
from smt.evaluation import Evaluation, bleu_metric, score_translations
from smt.numerals import numeral_examples

if TYPE_CHECKING:
    from typing_extensions import TypeIs

    from smt.align import Aligner
    from smt.numerals import NumeralModel
    from smt.translator.model import Translator

StrPath = str | os.PathLike[str]
DECODING_KINDS = ("translator", "numerals")


def train(
    corpus: CorpusLike,
    *,
    mono: StrPath | Iterable[str] | None = None,
    glossary: CorpusLike | Mapping[str, str] | None = None,
    aligner: str = "hmm",
    passes: int | None = None,
    phrase_length: int | None = None,
    order: int | None = None,
    lm: StrPath | None = None,
    tune: bool = True,
    hold_out_dev: bool = False,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
    tokenized: bool = False,
    max_length: int = 250,
    threads: int | None = None,
    cluster: str | None = None,
) -> "Translator | NumeralModel":
    """Learn to translate, from a corpus folder, files of pairs, two sides, pairs or a frame.

    `mono` is more text in the target language, as a file or as lines, and `lm` is an ARPA file.
    A folder's dev pairs are learned after tuning, unless they are held out.
    If most of one side is whole numbers, the result is a numeral model.
    """
    opened = open_corpus(corpus, source=source, target=target, encoding=encoding)
    if (examples := numeral_examples(opened)) is not None:
        if any(extra is not None for extra in (mono, glossary, lm)):
            raise InputError(
                f"{opened.where} is a list of numerals, which has no use for --mono, --glossary "
                "or --lm. Leave them out, and put any more examples in the list."
            )
        log.info("%s is a list of %d numerals.", opened.where, len(examples))
        from smt.numerals import NumeralModel

        return NumeralModel.train(examples, threads)

    from smt.translator.plan import Recipe
    from smt.translator.training import train_translator

    how = aligner, passes, phrase_length, order, lm, tune, tokenized, max_length, encoding
    return train_translator(
        opened,
        _monolingual(opened, mono, encoding),
        read_glossary(glossary, owner=opened, encoding=encoding),
        Recipe(*how, hold_out_dev),
        make_workers(threads, cluster),
    )


def _monolingual(
    corpus: Corpus, mono: StrPath | Iterable[str] | None, encoding: str | None
) -> list[str]:
    paths, lines = corpus.monolingual(), []
    if not isinstance(mono, str | os.PathLike):
        lines = list(mono or ())
    elif Path(mono).resolve() not in map(Path.resolve, paths):
        paths.append(Path(mono))
    lines = [line for path in paths for line in read_lines(path, encoding)] + lines
    return [line for line in lines if line != VERSE_RANGE]


def load(path: StrPath) -> "Translator | NumeralModel | Aligner":
    """Open a saved model of whatever kind it is."""
    if store.kind_of(Path(path)) != "aligner":
        return load_for_decoding(path)
    from smt.align import Aligner

    return Aligner.load(path)


def load_for_decoding(path: StrPath) -> "Translator | NumeralModel":
    if store.kind_of(Path(path)) == "numerals":
        return load_numerals(path)
    from smt.translator.model import Translator

    return Translator.load(path)


def load_numerals(path: StrPath) -> "NumeralModel":
    from smt.numerals import NumeralModel

    return NumeralModel.load(path)


def is_translator(model: object) -> "TypeIs[Translator]":
    """`isinstance`, without importing the decoder for the sake of a numeral model."""
    return hasattr(model, "engine")


def evaluate(
    model: "Translator",
    corpus: CorpusLike,
    *,
    lowercase: bool = False,
    tokenize: str | None = None,
    tokenized: bool = False,
    max_length: int = 250,
    threads: int | None = None,
) -> Evaluation:
    """Translate a folder's test pairs, or any other pairs, and score the result.

    `tokenize` names BLEU's tokeniser, in place of the one that suits the target language.
    """
    if tokenize:
        bleu_metric(tokenize)  # a fault in it should show before the long work
    opened = open_for(model, corpus, split="test")
    if not (pairs := list(filter(any, opened.pairs()))):
        raise no_pairs(opened.where)
    sources, references = zip(*pairs, strict=True)
    translations = model.translate_many(sources, max_length=max_length, threads=threads)
    return score_translations(
        translations,
        references,
        language=model.target_language,
        tokenized=tokenized or model.tokenized,
        tokenize=tokenize,
        lowercase=lowercase,
    )
