"""From a linked corpus to an engine, and from held-out sentences to its weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from smt.align.links import Links
from smt.core.arrays import F32, I32, I64, Sentences, spread, starts_of
from smt.core.workers import Workers
from smt.decode.feature import Evidence
from smt.decode.features.word_model import NgramModel
from smt.decode.training import learn_decoder, score_phrases
from smt.lm.automaton import Automaton
from smt.phrases.bitext import UNLINKED, Bitext
from smt.phrases.statistics import WordFacts, collect_phrases
from smt.text.characters import is_word
from smt.text.segment.segmentation import letters_of
from smt.translator.engine import Engine, Language
from smt.translator.guesses import Orphans
from smt.translator.numbers import Numbers
from smt.translator.source import encloses, is_code, is_verbatim
from smt.tune.tuner import DevSet, Task

_TASK_SENTENCES = 100


@dataclass(frozen=True)
class Material:
    """All that an engine is learned from."""

    languages: tuple[Language, Language]
    source: Sentences
    target: Sentences
    links: Links
    monolingual: Sentences
    order: int
    given_model: tuple[Automaton, I32] | None
    """A language model to use in place of our own, and each target word's id in it."""
    copy_rates: tuple[float, float]

    def only(self, pairs: I64) -> "Material":
        counts = np.diff(self.links.starts)[pairs]
        rows = spread(self.links.starts[pairs], counts)
        _, i, j, probability = self.links
        links = Links(starts_of(counts), i[rows], j[rows], probability[rows])
        return replace(
            self, source=self.source.take(pairs), target=self.target.take(pairs), links=links
        )


def learn_engine(material: Material, weights: F32, workers: Workers) -> Engine:
    source, target = material.languages
    bitext = Bitext.of(material.source, material.target, *material.links)
    prune = bitext.source.size > 20_000 or len(bitext.source.ids) > 500_000
    table = score_phrases(
        collect_phrases(bitext, *_facts(bitext, source, target), 5, prune, workers)
    )
    text = Sentences.join([material.target, material.monolingual])
    words, threads = len(target.vocabulary), Workers(workers.threads)
    given = {"word_model": NgramModel.of(*material.given_model)} if material.given_model else {}
    left_out = ["context_model"] * (len(bitext.target.ids) < 20_000)
    evidence = Evidence(bitext, text, words, material.order)
    decoder = learn_decoder(table, evidence, given, left_out, threads).weighted(weights)

    is_orphan = np.array([*map(is_word, target.vocabulary.words)])
    is_orphan[table.target.ids[table.links != UNLINKED]] = False
    orphans = Orphans.of(text, is_orphan)
    return Engine(source, target, decoder, material.copy_rates, orphans)


def _facts(bitext: Bitext, source: Language, target: Language) -> tuple[WordFacts, WordFacts]:
    def of(
        words: list[str], is_copied: Callable[[str], bool], numbers: I64, spelled: I64
    ) -> WordFacts:
        return WordFacts(
            np.array([len(letters_of(word)) for word in words], np.int32),
            np.array([*map(is_copied, words)], np.bool_),
            np.array([*map(encloses, words)], np.bool_),
            numbers,
            spelled,
        )

    src, tgt = source.vocabulary.words, target.vocabulary.words
    numbers = Numbers.of(bitext, src, tgt)
    return (
        of(src, is_verbatim, numbers.source, numbers.spelled),
        of(tgt, is_code, numbers.target, np.zeros_like(numbers.target)),
    )


def dev_set(engine: Engine, pairs: Sequence[tuple[str, str]]) -> DevSet:
    """Pairs that have words on both sides, ready for the tuner."""
    novel: dict[str, int] = {}
    tasks = []
    for start in range(0, len(pairs), _TASK_SENTENCES):
        sources, targets = zip(*pairs[start : start + _TASK_SENTENCES], strict=True)
        *task, _ = engine.prepare(
            [engine.reader.pieces(engine.reader.words(line, {})) for line in sources], {}, novel
        )
        references = (engine.target_ids(engine.target.words(line), novel) for line in targets)
        tasks.append(Task(*task, Sentences.of(references)))
    words = [*map(letters_of, engine.target.vocabulary.words), *novel]
    letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.int32).copy()
    return DevSet(tasks, Sentences(letters, starts_of([*map(len, words)])))
