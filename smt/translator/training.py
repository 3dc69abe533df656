"""Training a translator: link the words, learn an engine from the links, and set its weights."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from smt.align.aligner import Aligner
from smt.align.matching import match
from smt.align.stream.shards import Place
from smt.core.arrays import I64, Sentences
from smt.core.hashing import phrase_keys
from smt.core.report import log
from smt.core.workers import Workers
from smt.corpus import Corpus
from smt.decode.features.word_model import NgramModel
from smt.lm.model import LanguageModel
from smt.text.encode import Encoded, encode
from smt.text.monolingual import learn_target
from smt.translator.linked import LinkedCorpus
from smt.translator.model import Translator
from smt.translator.plan import Plan, Recipe, Units
from smt.translator.segmenting import Segmented, ways_to_segment
from smt.translator.tuning import best_by_cross_validation, tuned_engine, usable_dev
from smt.translator.unknown import CopyRates

Pair = tuple[str, str]

_FAINTEST_LINK = 0.04


def train_translator(
    corpus: Corpus,
    monolingual: Sequence[str],
    glossary: Sequence[Pair],
    recipe: Recipe,
    workers: Workers,
) -> Translator:
    pairs = list(corpus.pairs())
    dev_split = corpus.split("dev") if recipe.tune else None
    dev = list(dev_split.pairs()) if dev_split else []
    source = encode([source for source, _ in pairs], tokenized=recipe.tokenized)
    targets = [target for _, target in pairs]
    target, surface = learn_target(targets, monolingual, tokenized=recipe.tokenized)
    arpa = None
    if recipe.arpa:
        arpa = LanguageModel.from_arpa(
            recipe.arpa, encoding=recipe.encoding, tokenizer=target.tokenizer
        )

    parallel = Segmented(target).only(np.arange(len(pairs)))
    aligner = _fit_aligner(source, parallel, glossary, recipe, workers, pairs, corpus.place)
    lengths = np.stack([source.sentences.lengths, parallel.sentences.lengths])
    usable = np.flatnonzero((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= recipe.max_length))
    dev, may_tune = usable_dev(dev, aligner, recipe.max_length)
    linker = _Linker(
        replace(recipe, tune=recipe.tune and may_tune),
        aligner,
        glossary,
        usable,
        _new_sentences(target.sentences, len(pairs)),
        _word_model(arpa, parallel) if arpa else None,
        CopyRates.learn(pairs, source),
        bool(dev),
        workers,
    )
    pairs = [pairs[n] for n in usable.tolist()]
    ways = ways_to_segment(source, target, usable, target_too=arpa is None)
    linked = best_by_cross_validation([linker.link(*way) for way in ways], pairs, workers)
    engine, plan = tuned_engine(linked, pairs, dev, workers)
    log.info("Plan\n%s", textwrap.indent(str(plan), "  "))
    aligner, arpa_words = aligner.of_languages(corpus), arpa.vocabulary if arpa else None
    return Translator(engine, surface, aligner, list(glossary), arpa_words, plan)


@dataclass(frozen=True)
class _Linker:
    """Links the corpus in any units."""

    recipe: Recipe
    word_aligner: Aligner
    glossary: Sequence[Pair]
    pairs: I64
    monolingual: I64
    """These two are the rows of the texts to learn from."""
    word_model: NgramModel | None
    copy_rates: CopyRates
    has_dev: bool
    workers: Workers

    def link(self, units: Units, source: Segmented, target: Segmented) -> LinkedCorpus:
        src, tgt, aligner = source.only(self.pairs), target.only(self.pairs), self.word_aligner
        monolingual = target.only(self.monolingual).sentences
        plan = Plan.of(self.recipe, units, src.sentences, tgt.sentences, monolingual, self.has_dev)
        if units != "words":  # the aligner that is saved links whole words
            longest = int(max(side.sentences.lengths.max() for side in (src, tgt)))
            recipe = replace(self.recipe, max_length=longest)
            aligner = _fit_aligner(src, tgt, self.glossary, recipe, self.workers)
        links = aligner.link_ids(
            src.sentences, tgt.sentences, threshold=_FAINTEST_LINK, workers=self.workers
        )
        return LinkedCorpus(
            plan,
            (source.language, target.language),
            src.sentences,
            tgt.sentences,
            match(src, tgt, links, plan.matching, _FAINTEST_LINK) if plan.matching else links,
            monolingual,
            self.word_model,
            self.copy_rates,
        )


def _fit_aligner(
    source: Encoded,
    target: Encoded,
    glossary: Sequence[Pair],
    recipe: Recipe,
    workers: Workers,
    examples: Sequence[Pair] = (),
    place: Place | None = None,
) -> Aligner:
    return Aligner.fit(
        source,
        target,
        aligner=recipe.aligner,
        passes=recipe.passes,
        glossary=glossary,
        max_length=recipe.max_length,
        workers=workers,
        examples=examples,
        place=place,
    )


def _new_sentences(text: Sentences, parallel: int) -> I64:
    """The rows after the parallel text that do not repeat it."""
    keys = phrase_keys(text)
    is_new = ~np.isin(keys[parallel:], keys[:parallel]) & (text.lengths[parallel:] > 0)
    return parallel + np.flatnonzero(is_new)


def _word_model(arpa: LanguageModel, target: Encoded) -> NgramModel:
    ids = np.array(arpa.vocabulary.ids(target.vocabulary.words), np.int32)
    known = (ids[target.sentences.ids] >= 0).mean()
    if known < 0.5:
        log.warning("The ARPA model knows only %.0f%% of the corpus's target tokens.", 100 * known)
    return NgramModel.of(arpa.automaton, ids)
