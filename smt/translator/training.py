"""Training a translator: link the words, learn an engine from the links, and set its weights."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from smt.align.aligner import Aligner
from smt.align.matching import match
from smt.core.arrays import I64, Sentences
from smt.core.hashing import phrase_keys
from smt.core.report import log
from smt.core.workers import Workers
from smt.corpus import Corpus
from smt.corpus.blocks import Pair
from smt.decode.features.word_model import NgramModel
from smt.lm.model import LanguageModel
from smt.text.encode import Encoded, encode
from smt.text.inline import masked_pair
from smt.text.monolingual import learn_target
from smt.text.plural_forms import PluralForms
from smt.text.vocabulary import Vocabulary
from smt.translator.dev import enough_to_tune, fault_of, readable_dev
from smt.translator.linked import LinkedCorpus
from smt.translator.memory.learner import Learner, no_lessons, with_dev
from smt.translator.memory.linking import Linker
from smt.translator.memory.memory import IndexedPairs, Memory
from smt.translator.model import Translator
from smt.translator.plan import Plan, Recipe, Units
from smt.translator.segmenting import Segmented, ways_to_segment
from smt.translator.tuning import best_by_cross_validation, with_tuned_weights

_FAINTEST_LINK = 0.04


def train_translator(
    corpus: Corpus,
    monolingual: Sequence[str],
    glossary: Sequence[Pair],
    recipe: Recipe,
    workers: Workers,
) -> Translator:
    typed = list(corpus.pairs())
    pairs = [masked_pair(*pair) for pair in typed]
    dev_split = corpus.split("dev") if recipe.tune or not recipe.hold_out_dev else None
    typed_dev = list(dev_split.pairs()) if dev_split else []
    all_dev = [masked_pair(*pair) for pair in typed_dev]
    source = encode([source for source, _ in pairs], tokenized=recipe.tokenized)
    targets = [target for _, target in pairs]
    target, surface = learn_target(targets, monolingual, tokenized=recipe.tokenized)
    parallel = target.take(np.arange(len(pairs)))  # the monolingual text follows these rows
    word_model, arpa_words = _given_word_model(recipe, parallel)
    if word_model:
        recipe = replace(recipe, order=word_model.automaton.order)

    fit_aligner = partial(
        Aligner.fit,
        aligner=recipe.aligner,
        passes=recipe.passes,
        glossary=glossary,
        workers=workers,
    )
    lengths = np.stack([source.sentences.lengths, parallel.sentences.lengths])
    whole = np.flatnonzero([bool(src.strip() and tgt.strip()) for src, tgt in typed])
    kept = [typed[n] for n in whole.tolist()]
    tokenizers = source.tokenizer, target.tokenizer
    memory = Memory(tokenizers, IndexedPairs.of(kept, source.take(whole), parallel.take(whole)))
    aligner = fit_aligner(
        source, parallel, max_length=recipe.max_length, examples=kept, place=corpus.place
    )
    capitalised = source.capitalised(), surface.capitalised()
    rows = np.flatnonzero((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= recipe.max_length))
    monolingual_rows = _new_sentences(target.sentences, len(pairs))
    pairs = [pairs[n] for n in rows.tolist()]
    readable = readable_dev(all_dev, pairs, tokenizers, recipe.max_length)
    dev = enough_to_tune(readable) if all_dev and recipe.tune else []

    def link(units: Units, source_side: Segmented, target_side: Segmented) -> LinkedCorpus:
        src, tgt = source_side.text.take(rows), target_side.text.take(rows)
        sentences = src.sentences, tgt.sentences
        more_text = target_side.text.sentences.take(monolingual_rows)
        plan = Plan.of(recipe, units, *sentences, more_text, has_dev=bool(dev))
        # The aligner that is saved links whole words, so other units need one of their own.
        longest = int(max(side.lengths.max() for side in sentences))
        linker = aligner if units == "words" else fit_aligner(src, tgt, max_length=longest)
        links = linker.link_ids(*sentences, threshold=_FAINTEST_LINK, workers=workers)
        if plan.matching:
            links = match(src, tgt, links, plan.matching, _FAINTEST_LINK)
        languages = source_side.language, target_side.language
        return LinkedCorpus(plan, languages, *sentences, links, more_text, word_model, capitalised)

    ways = ways_to_segment(source, target, rows, target_too=word_model is None)
    linked = best_by_cross_validation([link(*way) for way in ways], pairs, workers)
    engine, plan = linked.learn(workers), linked.plan
    checked = dev if recipe.hold_out_dev else readable
    fault = checked and fault_of(checked, (source, target), rows, engine, workers)
    if fault and dev:
        log.warning("The weights keep their defaults, because %s", fault)
        plan = replace(plan, tuning="length")
    engine = with_tuned_weights(engine, replace(linked, plan=plan), pairs, dev, workers)
    log.info("Plan\n%s", textwrap.indent(str(plan), "  "))
    aligner = aligner.of_languages(corpus)
    learner = Learner(memory, no_lessons())
    if readable and not recipe.hold_out_dev:
        if fault:
            log.warning("dev.* is not learned%s", " either." if dev else f", because {fault}")
        else:
            learner = with_dev(Linker(engine, aligner, surface), memory, _new(typed_dev, kept))
    forms = PluralForms.of(corpus.plural_forms())
    return Translator(engine, surface, aligner, learner, [*glossary], arpa_words, plan, forms)


def _new(dev: Sequence[Pair], trained: Sequence[Pair]) -> list[Pair]:
    repeated = set(dev).intersection(trained)
    return [pair for pair in dev if all(map(str.strip, pair)) and pair not in repeated]


def _new_sentences(text: Sentences, parallel: int) -> I64:
    """The rows after the parallel text that do not repeat it."""
    keys = phrase_keys(text)
    is_new = ~np.isin(keys[parallel:], keys[:parallel]) & (text.lengths[parallel:] > 0)
    return parallel + np.flatnonzero(is_new)


def _given_word_model(
    recipe: Recipe, target: Encoded
) -> tuple[NgramModel, Vocabulary] | tuple[None, None]:
    """That of the ARPA file, if there is one, and its words."""
    if not recipe.arpa:
        return None, None
    arpa = LanguageModel.from_arpa(
        recipe.arpa, encoding=recipe.encoding, tokenizer=target.tokenizer
    )
    if recipe.order not in (None, arpa.order):
        log.warning("Ignoring --order, because the ARPA model has order %d.", arpa.order)
    ids = np.array(arpa.vocabulary.ids(target.vocabulary.words), np.int32)
    known = ids[target.sentences.ids] >= 0
    if 2 * known.sum() < len(known):
        share = 100 * known.mean()
        log.warning("The ARPA model knows only %.0f%% of the corpus's target tokens.", share)
    return NgramModel.of(arpa.automaton, ids), arpa.vocabulary
