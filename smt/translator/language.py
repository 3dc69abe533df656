"""One language as the translator knows it."""

from typing import NamedTuple

from smt.core.store import Contents, Stored
from smt.text.inline import Segment
from smt.text.segment.segmentation import Segmentation
from smt.text.tokenizer import Tokenizer
from smt.text.vocabulary import Vocabulary


class Language(NamedTuple):
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    """Whole words, and the morphs of those that are segmented."""
    segmentation: Segmentation

    def words(self, line: str) -> list[str]:
        """The line in the units of the vocabulary: with class tokens, and without tags."""
        words = self.tokenizer.words(Segment.of(line).masked)
        return (
            [unit for word in words for unit in self.morphs(word)] if self.segmentation else words
        )

    def morphs(self, word: str) -> list[str]:
        if not self.segmentation:
            return [word]
        return [part.form for part in self.segmentation.segment(word, self.vocabulary.index)]

    def contents(self) -> Contents:
        return {
            "tokenizer": self.tokenizer.contents(),
            "vocabulary": self.vocabulary.contents(),
            "segmentation": self.segmentation.contents(),
        }

    @classmethod
    def restore(cls, stored: Stored) -> "Language":
        tokenizer = Tokenizer.restore(stored.part("tokenizer"))
        vocabulary = Vocabulary.restore(stored.part("vocabulary"))
        return cls(tokenizer, vocabulary, Segmentation.restore(stored.part("segmentation")))


class OpenVocabulary:
    """A vocabulary, and after it the new words that copies and glossary terms bring along."""

    def __init__(self, known: Vocabulary) -> None:
        self._known = known
        self.new: dict[str, int] = {}

    def ids(self, words: list[str]) -> list[int]:
        known, new = self._known.index, self.new
        return [known[w] if w in known else new.setdefault(w, len(known) + len(new)) for w in words]

    def words(self, ids: list[int]) -> list[str]:
        known, new, size = self._known.words, list(self.new), len(self._known)
        return [known[n] if n < size else new[n - size] for n in ids]
