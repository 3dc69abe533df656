"""Training a translator: align, learn an engine, and set its weights."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from smt.align.aligner import Aligner
from smt.align.links import Links
from smt.core.arrays import F32, I32, Sentences
from smt.core.errors import InputError
from smt.core.hashing import phrase_keys
from smt.core.report import log
from smt.core.workers import Workers
from smt.corpus import Corpus
from smt.decode.features import NAMES, UNTUNED
from smt.decode.search import SearchLimits
from smt.lm.automaton import Automaton
from smt.lm.model import LanguageModel, choose_order
from smt.text.characters import is_word, visible
from smt.text.encode import Encoded, encode
from smt.text.monolingual import learn_target
from smt.translator.engine import Engine
from smt.translator.learning import Material, dev_set, learn_engine
from smt.translator.matching import match
from smt.translator.model import Translator
from smt.translator.segmenting import Units, segment_both, segment_source
from smt.tune.tuner import fit_length, tune

Pair = tuple[str, str]

_FAINTEST_LINK = 0.04
_FEWEST_TO_TUNE, _MOST_TO_TUNE = 100, 2000
_FEWEST_FOR_LENGTH = 20
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 1000
_PILOT_PAIRS = 50_000
_COPY_SAMPLE = 5000
_FOR_PUZZLES = {"words": 0.7, "letters": 0.0, "distortion": 0.02}
"""A long piece is often one that could not be cut, so letters earn nothing."""


@dataclass(frozen=True)
class Recipe:
    aligner: str = "hmm"
    order: int | None = None
    arpa: str | os.PathLike[str] | None = None
    tune: bool = True
    tokenized: bool = False
    max_length: int = 250
    encoding: str | None = None


def train_translator(
    corpus: Corpus,
    monolingual: Sequence[str],
    glossary: Sequence[Pair],
    recipe: Recipe,
    workers: Workers,
) -> Translator:
    pairs = list(corpus.pairs())
    dev = corpus.split("dev") if recipe.tune else None
    dev_pairs = list(dev.pairs()) if dev else []
    given = LanguageModel.from_arpa(recipe.arpa, encoding=recipe.encoding) if recipe.arpa else None
    source = encode([source for source, _ in pairs], tokenized=recipe.tokenized)
    targets = [target for _, target in pairs]
    everything, surface = learn_target(targets, monolingual, tokenized=recipe.tokenized)
    target = replace(everything, sentences=everything.sentences.take(np.arange(len(pairs))))

    aligner = Aligner.fit(
        source,
        target,
        aligner=recipe.aligner,
        glossary=glossary,
        max_length=recipe.max_length,
        workers=workers,
        examples=pairs,
    )
    lengths = np.stack([source.sentences.lengths, target.sentences.lengths])
    usable = np.flatnonzero((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= recipe.max_length))
    pairs = [pairs[n] for n in usable.tolist()]
    puzzle = segment_both(source, everything, usable, segment_target=given is None)
    cut = puzzle or segment_source(source, everything, usable)
    sides = cut or [Units(source), Units(everything)]
    src, tgt = (side.only(usable) for side in sides)
    if cut:
        log.info("Many words occur only once, so words are learned in pieces.")
        links = _link_pieces(src, tgt, glossary, recipe, workers)
        links = match(src, tgt, links, _FAINTEST_LINK) if puzzle else links
    else:
        links = aligner.link_ids(
            src.sentences, tgt.sentences, threshold=_FAINTEST_LINK, workers=workers
        )
    text = sides[1].text.sentences
    material = Material(
        (sides[0].language, sides[1].language),
        src.sentences,
        tgt.sentences,
        links,
        _unseen_sentences(text, target.sentences.size),
        choose_order(len(text.ids), recipe.order),
        _in_our_ids(given, target) if given else None,
        _copy_rates(pairs, source),
    )
    engine = _weighted_engine(
        material, _first_weights(bool(puzzle)), pairs, dev_pairs, recipe, workers
    )
    return Translator(
        engine,
        surface,
        aligner.of_languages(corpus),
        list(glossary),
        given.vocabulary if given else None,
    )


def _link_pieces(
    source: Encoded, target: Encoded, glossary: Sequence[Pair], recipe: Recipe, workers: Workers
) -> Links:
    """By an aligner of its own, which is not kept: the saved one links whole words."""
    longest = int(max(side.sentences.lengths.max() for side in (source, target)))
    aligner = Aligner.fit(
        source,
        target,
        aligner=recipe.aligner,
        glossary=glossary,
        max_length=longest,
        workers=workers,
    )
    return aligner.link_ids(
        source.sentences, target.sentences, threshold=_FAINTEST_LINK, workers=workers
    )


def _unseen_sentences(text: Sentences, parallel: int) -> Sentences:
    """The monolingual sentences, without those that repeat the parallel text."""
    keys = phrase_keys(text)
    is_new = ~np.isin(keys[parallel:], keys[:parallel]) & (text.lengths[parallel:] > 0)
    return text.take(parallel + np.flatnonzero(is_new))


def _in_our_ids(given: LanguageModel, target: Encoded) -> tuple[Automaton, I32]:
    ids = np.array(given.vocabulary.ids(target.vocabulary.words), np.int32)
    known = (ids[target.sentences.ids] >= 0).mean()
    if known < 0.5:
        log.warning("The ARPA model knows only %.0f%% of the corpus's target tokens.", 100 * known)
    return given.automaton, ids


def _copy_rates(pairs: Sequence[Pair], source: Encoded) -> tuple[float, float]:
    """How often a word that occurs once stands in its translation too: if small, if capitalised."""
    once = np.bincount(source.sentences.ids, minlength=len(source.vocabulary)) == 1
    rare = {source.vocabulary.words[n] for n in np.flatnonzero(once).tolist()}
    fold = source.tokenizer.fold
    copied, seen = [0.2, 1.6], [2, 2]  # with no evidence, names are copied and other words are not
    for line, translation in pairs[:: 1 + len(pairs) // _COPY_SAMPLE]:
        for chunk in line.split()[1:]:
            if fold(chunk) in rare and is_word(visible(chunk)):
                seen[chunk[0].isupper()] += 1
                copied[chunk[0].isupper()] += fold(chunk)[:5] in fold(translation)
    return copied[0] / seen[0], copied[1] / seen[1]


def _first_weights(is_puzzle: bool) -> F32:
    weights = np.array([*UNTUNED.values()], np.float32)
    if is_puzzle:
        weights[[NAMES.index(name) for name in _FOR_PUZZLES]] = list(_FOR_PUZZLES.values())
    return weights


def _weighted_engine(
    material: Material,
    weights: F32,
    pairs: Sequence[Pair],
    dev: Sequence[Pair],
    recipe: Recipe,
    workers: Workers,
) -> Engine:
    if len(dev) >= _FEWEST_TO_TUNE:
        engine = learn_engine(material, weights, workers)
        log.info("Tuning on the dev sentences.")
        weights = _learn_weights(engine, dev, recipe, workers)
        return replace(engine, decoder=engine.decoder.weighted(weights))
    if dev:
        log.warning(
            "Tuning needs %d dev pairs or more, so these %d are not used.",
            _FEWEST_TO_TUNE,
            len(dev),
        )

    # A pilot engine learns without a slice of the corpus, and the slice sets the weights.
    size = min(int(len(pairs) * _HELD_OUT_SHARE), _MOST_HELD_OUT)
    if size >= _FEWEST_FOR_LENGTH:
        shuffled = np.random.RandomState(0).permutation(len(pairs))
        held_out, rest = shuffled[:size], np.sort(shuffled[size : size + _PILOT_PAIRS])
        pilot = learn_engine(material.only(rest), weights, workers)
        if recipe.tune and size >= _FEWEST_TO_TUNE:
            log.info("Tuning on %d held-out pairs, which are then learned too.", size)
        weights = _learn_weights(pilot, [pairs[n] for n in held_out], recipe, workers)
    return learn_engine(material, weights, workers)


def _learn_weights(engine: Engine, pairs: Sequence[Pair], recipe: Recipe, workers: Workers) -> F32:
    pairs = [
        pair
        for pair in pairs[:: 1 + (len(pairs) - 1) // _MOST_TO_TUNE]
        if 0 < len(engine.reader.words(pair[0], {})) <= recipe.max_length
        and 0 < len(engine.target.words(pair[1])) <= recipe.max_length
    ]
    if not pairs:
        raise InputError("No dev pair has words on both sides. Mend dev.*, or pass --no-tune.")
    threads, settings = Workers(workers.threads), SearchLimits()
    dev = dev_set(engine, pairs)
    decoder = fit_length(engine.decoder, dev, settings, threads)
    if recipe.tune and len(pairs) >= _FEWEST_TO_TUNE:
        decoder = tune(decoder, dev, settings, threads)
    return decoder.weight_vector
