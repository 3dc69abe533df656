"""Choices that are made on pairs which an engine has not learned: its units, and its weights.

Those pairs are the user's dev set, or else folds of the corpus. A *pilot* engine learns under the
same plan without each fold, and the real one then learns from everything.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from smt.align.aligner import Aligner
from smt.core.arrays import Sentences, starts_of
from smt.core.report import log
from smt.core.workers import Workers
from smt.text.segment.segmentation import letters_of
from smt.translator.engine import Engine
from smt.translator.language import Language, OpenVocabulary
from smt.translator.linked import LinkedCorpus
from smt.translator.plan import Plan, in_random_order
from smt.tune.tuner import DevSet, Task, chrf, fit_length, tune

Pair = tuple[str, str]

_FEWEST_DEV, _MOST_DEV = 100, 2000
_FOLDS, _MOST_PILOT_PAIRS = 5, 50_000
_TASK_SENTENCES = 100
_LEAST_GAIN_OVER_CHANCE = 1.2


def usable_dev(pairs: list[Pair], aligner: Aligner, max_length: int) -> tuple[list[Pair], bool]:
    """The dev pairs to tune on, and whether to tune at all."""
    tokenizers = aligner.source.tokenizer, aligner.target.tokenizer
    usable = [
        pair
        for pair in pairs[:: 1 + max(len(pairs) - 1, 0) // _MOST_DEV]
        if all(0 < len(tokenizers[n].words(pair[n])) <= max_length for n in (0, 1))
    ]
    if len(usable) < _FEWEST_DEV:
        if pairs:
            log.warning(
                "Tuning needs %d dev pairs or more, so these %d are not used.",
                *(_FEWEST_DEV, len(usable)),
            )
        return [], True
    source, target = (" ".join(side) for side in zip(*usable[:_FEWEST_DEV], strict=True))
    if aligner.count_known(target, source) > aligner.count_known(source, target):
        log.warning(
            "The two sides of dev.* are swapped, so the weights keep their defaults. "
            "Swap them back to tune on it."
        )
        return [], False
    return usable, True


def best_by_cross_validation(
    corpora: Sequence[LinkedCorpus], pairs: Sequence[Pair], workers: Workers
) -> LinkedCorpus:
    """By chrF, which counts letters and so compares any units. The first wins a tie."""

    def score(corpus: LinkedCorpus) -> float:
        folds, threads = _cross_validation(corpus, pairs, workers), Workers(workers.threads)
        return chrf(folds, fit_length(folds, threads), threads)

    return max(corpora, key=score) if len(corpora) > 1 else corpora[0]


def tuned_engine(
    corpus: LinkedCorpus, pairs: Sequence[Pair], dev: Sequence[Pair], workers: Workers
) -> tuple[Engine, Plan]:
    engine, plan, threads = corpus.learn(workers), corpus.plan, Workers(workers.threads)
    if dev and not _is_parallel(engine, dev, threads):
        log.warning(
            "The lines of dev.* do not translate each other, so the weights keep their defaults. "
            "Look for a missing or extra line."
        )
        plan = replace(plan, tuning="length")
    if plan.tuning == "dev":
        unseen = _dev_set(engine.target, [(engine, dev)])
    else:
        unseen = _cross_validation(corpus, pairs, workers)
    weights = fit_length(unseen, threads)
    if plan.tuning != "length":
        weights = tune(unseen, weights, threads)
    return replace(engine, decoder=engine.decoder.weighted(weights)), plan


def _is_parallel(engine: Engine, dev: Sequence[Pair], threads: Workers) -> bool:
    """Translations must fit their own references better than the next ones.

    A missing line shifts all that follow, so the last pairs are tried.
    """
    sources, targets = zip(*dev[-_FEWEST_DEV:], strict=True)
    own, shifted = (
        _dev_set(engine.target, [(engine, [*zip(sources, references, strict=False)])])
        for references in (targets, targets[1:])
    )
    weights = engine.decoder.weight_vector
    return chrf(own, weights, threads) > _LEAST_GAIN_OVER_CHANCE * chrf(shifted, weights, threads)


def _cross_validation(corpus: LinkedCorpus, pairs: Sequence[Pair], workers: Workers) -> DevSet:
    order = in_random_order(len(pairs))
    held_out = order[: corpus.plan.held_out]

    def pilots() -> Iterator[tuple[Engine, list[Pair]]]:
        for fold in np.array_split(held_out, -(-_FOLDS * len(held_out) // len(pairs))):
            rest = np.sort(order[~np.isin(order, fold)][:_MOST_PILOT_PAIRS])
            if len(fold) and len(rest):
                yield corpus.only(rest).learn(workers), [pairs[n] for n in fold]

    return _dev_set(corpus.languages[1], pilots())


def _dev_set(target: Language, parts: Iterable[tuple[Engine, Sequence[Pair]]]) -> DevSet:
    """From engines and the pairs to try them on, which have words on both sides."""
    vocabulary, tasks = OpenVocabulary(target.vocabulary), []
    for engine, pairs in parts:
        for start in range(0, len(pairs), _TASK_SENTENCES):
            sources, targets = zip(*pairs[start : start + _TASK_SENTENCES], strict=True)
            sentences = [engine.reader.pieces(engine.reader.words(line, {})) for line in sources]
            batch, _ = engine.prepare(sentences, {}, vocabulary)
            references = Sentences.of(vocabulary.ids(target.words(line)) for line in targets)
            tasks.append(Task(engine.decoder, batch, references))
    words = [*map(letters_of, [*target.vocabulary.words, *vocabulary.new])]
    letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.int32).copy()
    return DevSet(tasks, Sentences(letters, starts_of([*map(len, words)])))
