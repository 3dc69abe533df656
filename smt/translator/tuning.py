"""Choices that are made on pairs which an engine has not learned: units, weights and confidence.

Those pairs are the user's dev set, or else folds of the corpus. A *pilot* engine learns under the
same plan without each fold, and the real one then learns from everything.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from smt.core.arrays import Sentences
from smt.core.workers import Workers
from smt.corpus.blocks import Pair
from smt.decode.search import SearchLimits
from smt.text.segment.segmentation import letters_of
from smt.translator.confidence import TRUSTED_WORDS, Calibration
from smt.translator.drafts import Draft
from smt.translator.engine import Engine
from smt.translator.glossary import NO_GLOSSARY
from smt.translator.language import Language, OpenVocabulary
from smt.translator.linked import LinkedCorpus
from smt.translator.plan import in_random_order
from smt.translator.word import Word
from smt.tune.metric import scores_of_words, spellings
from smt.tune.tuner import DevSet, Task, fit_length, tune

_FOLDS, _MOST_PILOT_PAIRS = 5, 50_000
_TASK_SENTENCES = 100
_SENTENCES_FOR_BLEU = 100  # on fewer, it hangs on a lucky 4-gram


def best_by_cross_validation(
    corpora: Sequence[LinkedCorpus], pairs: Sequence[Pair], workers: Workers
) -> LinkedCorpus:
    """By BLEU plus chrF on whole words, which compares any units. The first wins a tie."""

    def score(corpus: LinkedCorpus) -> float:
        pilots, target = [*_pilots(corpus, pairs, workers)], corpus.languages[1]
        weights = fit_length(dev_set(target, pilots), Workers(workers.threads))
        tried = [one for engine, fold in pilots for one in _tried(engine.weighted(weights), fold)]
        translations = [[token.word for token in draft.tokens] for draft, _ in tried]
        references = [words for _, words in tried]
        bleu, chrf = scores_of_words(translations, references)
        return float(chrf + bleu * min(len(references) / _SENTENCES_FOR_BLEU, 1))

    return max(corpora, key=score) if len(corpora) > 1 and len(pairs) > 1 else corpora[0]


def with_tuned_weights(
    engine: Engine,
    corpus: LinkedCorpus,
    pairs: Sequence[Pair],
    dev: Sequence[Pair],
    workers: Workers,
) -> Engine:
    """The engine that was learned from the corpus, tuned as its plan says, and calibrated."""
    parts = [(engine, dev)] if corpus.plan.tuning == "dev" else [*_pilots(corpus, pairs, workers)]
    unseen, threads = dev_set(engine.target, parts), Workers(workers.threads)
    weights = fit_length(unseen, threads)
    if corpus.plan.tuning != "length":
        weights = tune(unseen, weights, threads)
    every = max(int(unseen.reference_totals()[0]) // TRUSTED_WORDS, 1) if parts else 1
    tried = [one for pilot, fold in parts for one in _tried(pilot.weighted(weights), fold[::every])]
    return replace(engine.weighted(weights), calibration=Calibration.learn(tried))


def _tried(engine: Engine, pairs: Sequence[Pair]) -> list[tuple[Draft, list[str]]]:
    """The best draft of each source, and the words of its reference."""
    sentences, words = _read(engine, [source for source, _ in pairs]), engine.target.tokenizer.words
    drafts = engine.translate(sentences, NO_GLOSSARY, SearchLimits(), 1)
    return [(best, words(line)) for (best,), (_, line) in zip(drafts, pairs, strict=True)]


def _pilots(
    corpus: LinkedCorpus, pairs: Sequence[Pair], workers: Workers
) -> Iterator[tuple[Engine, list[Pair]]]:
    """For each fold, an engine that has learned without it."""
    order = in_random_order(len(pairs))
    held_out = order[: corpus.plan.held_out]
    for fold in np.array_split(held_out, -(-_FOLDS * len(held_out) // len(pairs))):
        rest = np.sort(order[~np.isin(order, fold)][:_MOST_PILOT_PAIRS])
        if len(fold) and len(rest):
            yield corpus.only(rest).learn(workers), [pairs[n] for n in fold]


def _read(engine: Engine, lines: Iterable[str]) -> list[Sequence[Word]]:
    return [engine.reader.pieces(engine.reader.words(line, NO_GLOSSARY)) for line in lines]


def dev_set(target: Language, parts: Iterable[tuple[Engine, Sequence[Pair]]]) -> DevSet:
    """From engines and the pairs to try them on, which have words on both sides."""
    vocabulary, tasks = OpenVocabulary(target.vocabulary), []
    for engine, pairs in parts:
        for start in range(0, len(pairs), _TASK_SENTENCES):
            sources, targets = zip(*pairs[start : start + _TASK_SENTENCES], strict=True)
            batch, _ = engine.prepare(_read(engine, sources), NO_GLOSSARY, vocabulary)
            references = Sentences.of(vocabulary.ids(target.words(line)) for line in targets)
            tasks.append(Task(engine.decoder, batch, references))
    words = [*map(letters_of, [*target.vocabulary.words, *vocabulary.new])]
    return DevSet(tasks, spellings(words))
