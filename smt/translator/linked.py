"""A corpus with its word links, and the engine that is learned from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from smt.align.links import Links
from smt.core.arrays import I64, Sentences, spread, starts_of
from smt.core.workers import Workers
from smt.decode.feature import Evidence
from smt.decode.features.word_model import NgramModel
from smt.decode.training import learn_decoder, score_phrases
from smt.phrases.bitext import UNLINKED, Bitext
from smt.phrases.statistics import WordFacts, collect_phrases
from smt.text.characters import has_letter, is_word
from smt.text.codes import CLASS_TOKEN
from smt.text.segment.segmentation import letters_of
from smt.translator.candidates import KnownWords
from smt.translator.chooser import Chooser
from smt.translator.engine import Engine
from smt.translator.guesses import Orphans
from smt.translator.language import Language
from smt.translator.numbers import Numbers
from smt.translator.plan import Plan
from smt.translator.word import encloses, holds_code, is_verbatim


@dataclass(frozen=True)
class LinkedCorpus:
    plan: Plan
    languages: tuple[Language, Language]
    source: Sentences
    target: Sentences
    links: Links
    monolingual: Sentences
    word_model: NgramModel | None
    """One to use in place of our own."""
    capitalised: tuple[set[str], set[str]]
    """Each side's words that mostly have a capital."""

    def only(self, pairs: I64) -> Self:
        """Part of the corpus under the plan of the whole, for a pilot model."""
        counts = np.diff(self.links.starts)[pairs]
        rows = spread(self.links.starts[pairs], counts)
        _, i, j, probability = self.links
        links = Links(starts_of(counts), i[rows], j[rows], probability[rows])
        source, target = self.source.take(pairs), self.target.take(pairs)
        return replace(self, source=source, target=target, links=links)

    def learn(self, workers: Workers) -> Engine:
        plan, (source, target) = self.plan, self.languages
        bitext = Bitext.of(self.source, self.target, *self.links)
        facts = _word_facts(
            bitext, source.vocabulary.words, target.vocabulary.words, self.capitalised
        )
        table = score_phrases(
            collect_phrases(bitext, *facts, plan.phrase_length, plan.pruning, workers)
        )
        text = Sentences.join([self.target, self.monolingual])
        decoder = learn_decoder(
            table,
            Evidence(bitext, text, len(target.vocabulary), plan.order),
            given={"word_model": self.word_model} if self.word_model else {},
            left_out=() if plan.context_model else ["context_model"],
            threads=Workers(workers.threads),
        )
        is_orphan = np.array([*map(is_word, target.vocabulary.words)])
        is_orphan[table.target.ids[table.links != UNLINKED]] = False
        known = KnownWords(table, source.vocabulary, target.vocabulary)
        chooser = Chooser.learn(known, bitext, self.capitalised[0])
        return Engine(source, target, decoder, chooser, Orphans.of(text, is_orphan))


def _word_facts(
    bitext: Bitext, source: list[str], target: list[str], capitalised: tuple[set[str], set[str]]
) -> tuple[WordFacts, WordFacts]:
    def of(
        words: list[str],
        is_copied: Callable[[str], bool],
        numbers: I64,
        spelled: I64,
        names: set[str],
    ) -> WordFacts:
        is_placeholder = np.array([word == CLASS_TOKEN for word in words], np.bool_)
        return WordFacts(
            np.array([len(letters_of(word)) for word in words], np.int32),
            np.array([*map(is_copied, words)], np.bool_) & ~is_placeholder,
            is_placeholder,
            np.array([*map(encloses, words)], np.bool_),
            numbers,
            spelled,
            np.array([len(word) > 1 and has_letter(word) for word in words], np.bool_),
            np.array([word in names or word == word.upper() for word in words], np.bool_),
        )

    numbers = Numbers.of(bitext, source, target)
    return (
        of(source, is_verbatim, numbers.source, numbers.spelled, capitalised[0]),
        of(target, holds_code, numbers.target, np.zeros_like(numbers.target), capitalised[1]),
    )
