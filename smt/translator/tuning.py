"""Choices that are made on pairs which an engine has not learned: its units, and its weights.

Those pairs are the user's dev set, or else folds of the corpus. A *pilot* engine learns under the
same plan without each fold, and the real one then learns from everything.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from smt.core.arrays import Sentences, starts_of
from smt.core.workers import Workers
from smt.text.segment.segmentation import letters_of
from smt.translator.engine import Engine
from smt.translator.glossary import NO_GLOSSARY
from smt.translator.language import Language, OpenVocabulary
from smt.translator.linked import LinkedCorpus
from smt.translator.plan import in_random_order
from smt.tune.tuner import DevSet, Task, chrf, fit_length, tune

Pair = tuple[str, str]

_FOLDS, _MOST_PILOT_PAIRS = 5, 50_000
_TASK_SENTENCES = 100


def best_by_cross_validation(
    corpora: Sequence[LinkedCorpus], pairs: Sequence[Pair], workers: Workers
) -> LinkedCorpus:
    """By chrF, which counts letters and so compares any units. The first wins a tie."""

    def score(corpus: LinkedCorpus) -> float:
        folds, threads = _cross_validation(corpus, pairs, workers), Workers(workers.threads)
        return chrf(folds, fit_length(folds, threads), threads)

    return max(corpora, key=score) if len(corpora) > 1 else corpora[0]


def with_tuned_weights(
    engine: Engine,
    corpus: LinkedCorpus,
    pairs: Sequence[Pair],
    dev: Sequence[Pair],
    workers: Workers,
) -> Engine:
    """The engine that was learned from the corpus, tuned as its plan says."""
    if corpus.plan.tuning == "dev":
        unseen = dev_set(engine.target, [(engine, dev)])
    else:
        unseen = _cross_validation(corpus, pairs, workers)
    threads = Workers(workers.threads)
    weights = fit_length(unseen, threads)
    if corpus.plan.tuning != "length":
        weights = tune(unseen, weights, threads)
    return replace(engine, decoder=engine.decoder.weighted(weights))


def _cross_validation(corpus: LinkedCorpus, pairs: Sequence[Pair], workers: Workers) -> DevSet:
    order = in_random_order(len(pairs))
    held_out = order[: corpus.plan.held_out]

    def pilots() -> Iterator[tuple[Engine, list[Pair]]]:
        for fold in np.array_split(held_out, -(-_FOLDS * len(held_out) // len(pairs))):
            rest = np.sort(order[~np.isin(order, fold)][:_MOST_PILOT_PAIRS])
            if len(fold) and len(rest):
                yield corpus.only(rest).learn(workers), [pairs[n] for n in fold]

    return dev_set(corpus.languages[1], pilots())


def dev_set(target: Language, parts: Iterable[tuple[Engine, Sequence[Pair]]]) -> DevSet:
    """From engines and the pairs to try them on, which have words on both sides."""
    vocabulary, tasks = OpenVocabulary(target.vocabulary), []
    for engine, pairs in parts:
        for start in range(0, len(pairs), _TASK_SENTENCES):
            sources, targets = zip(*pairs[start : start + _TASK_SENTENCES], strict=True)
            read = (engine.reader.words(line, NO_GLOSSARY) for line in sources)
            sentences = [*map(engine.reader.pieces, read)]
            batch, _ = engine.prepare(sentences, NO_GLOSSARY, vocabulary)
            references = Sentences.of(vocabulary.ids(target.words(line)) for line in targets)
            tasks.append(Task(engine.decoder, batch, references))
    words = [*map(letters_of, [*target.vocabulary.words, *vocabulary.new])]
    letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.int32).copy()
    return DevSet(tasks, Sentences(letters, starts_of([*map(len, words)])))
