"""The terms that a translation must use."""

from collections.abc import Iterable, Iterator

from smt.text.tokenizer import Tokenizer
from smt.text.vocabulary import UNKNOWN
from smt.translator.word import Role, Word


class Glossary:
    def __init__(self, terms: Iterable[tuple[str, str]], tokenizer: Tokenizer) -> None:
        self.translations: dict[str, list[str]] = {}
        """By the `folded` of a term's `Word`."""
        self._by_first_word: dict[str, list[list[str]]] = {}
        entries = [(tokenizer.words(term), translation) for term, translation in terms]
        for words, translation in sorted(entries, key=lambda entry: -len(entry[0])):
            if words and translation.strip():
                self.translations.setdefault("\n".join(words), []).append(translation)
                self._by_first_word.setdefault(words[0], []).append(words)

    def with_terms(self, words: list[Word]) -> list[Word]:
        """Each term becomes one word. The longest wins."""
        return list(self._joined(words)) if self.translations else words

    def _joined(self, words: list[Word]) -> Iterator[Word]:
        folded, start = [word.folded for word in words], 0
        while start < len(words):
            word, stop = words[start], start + 1
            for term in self._by_first_word.get(word.folded, ()):
                if folded[start : start + len(term)] == term:
                    stop = start + len(term)
                    rest = (" " * (not w.is_attached) + w.text for w in words[start + 1 : stop])
                    text = word.text + "".join(rest)
                    word = Word(text, "\n".join(term), UNKNOWN, Role.TERM, False, word.is_attached)
                    break
            yield word
            start = stop


NO_GLOSSARY = Glossary([], Tokenizer())
