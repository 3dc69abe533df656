"""A language model that takes and scores text."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self, TextIO

from smt.core.arrays import F64, Sentences
from smt.core.errors import InputError
from smt.corpus import read_lines
from smt.lm.arpa import read_arpa, write_arpa
from smt.lm.automaton import Automaton, build, score_rows
from smt.lm.kneser_ney import estimate
from smt.lm.order import check_order, choose_order
from smt.text.encode import encode
from smt.text.tokenizer import Tokenizer
from smt.text.vocabulary import Vocabulary


@dataclass(frozen=True, repr=False)
class LanguageModel:
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    automaton: Automaton

    @classmethod
    def train(
        cls,
        text: str | os.PathLike[str] | Iterable[str],
        *,
        order: int | None = None,
        tokenized: bool = False,
    ) -> Self:
        """Learn from sentences, or from a file with one on each line."""
        check_order(order)
        lines = list(read_lines(text) if isinstance(text, str | os.PathLike) else text)
        encoded = encode(lines, tokenized=tokenized)
        if not len(encoded.vocabulary):
            raise InputError("The text for the language model has no words.")
        order = order or choose_order(encoded.sentences)
        levels = estimate(encoded.sentences, len(encoded.vocabulary), order)
        return cls(encoded.tokenizer, encoded.vocabulary, build(levels))

    @classmethod
    def from_arpa(
        cls,
        path: str | os.PathLike[str],
        *,
        tokenized: bool = False,
        encoding: str | None = None,
        tokenizer: Tokenizer | None = None,
    ) -> Self:
        """A language's own `tokenizer` knows how its words are cut and lower-cased."""
        tokenizer = tokenizer or Tokenizer(tokenized)
        automaton, vocabulary = read_arpa(read_lines(path, encoding), str(path), tokenizer.fold)
        return cls(tokenizer, vocabulary, automaton)

    def write_arpa(self, file: TextIO) -> None:
        write_arpa(self.automaton, self.vocabulary, file)

    @property
    def order(self) -> int:
        return self.automaton.order

    def score(self, sentence: str) -> float:
        """The log10 probability of a whole sentence, its end included."""
        return float(self._log10(self._encode([sentence]))[0])

    def score_many(self, sentences: Iterable[str]) -> list[float]:
        return list(self._log10(self._encode(sentences)).tolist())

    def perplexity(self, sentences: Iterable[str]) -> float:
        """Per token, counting sentence ends and unknown words."""
        encoded = self._encode(sentences)
        if not encoded.size:
            raise InputError("Perplexity needs at least one sentence.")
        return float(10 ** (-self._log10(encoded).sum() / (len(encoded.ids) + encoded.size)))

    def _encode(self, sentences: Iterable[str]) -> Sentences:
        return Sentences.of(self.vocabulary.ids(self.tokenizer.words(line)) for line in sentences)

    def _log10(self, sentences: Sentences) -> F64:
        return score_rows(self.automaton, sentences, True) / math.log(10)
