"""Writing a word as the target language would: in a related dialect, or in another script.

The word pairs that are spelled alike become sentences of graphones, and an n-gram model of those
is a joint model of both spellings (Bisani and Ney 2008). The decoder searches it, with letters for
its source words and graphones for its target words.
"""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Self

import numpy as np

from smt.core.arrays import Sentences, starts_of
from smt.core.store import Contents, Stored, pack_strings
from smt.decode.decoder import Decoder
from smt.decode.features.word_model import NgramModel
from smt.decode.options import Batch
from smt.decode.search import SearchLimits
from smt.lm.automaton import Automaton, build
from smt.lm.kneser_ney import estimate
from smt.phrases.table import PhraseTable
from smt.text.characters import has_digit, has_letter
from smt.text.graphones import Graphone, graphones_of

_LETTERS = range(2, 41)
_FEWEST_PAIRS, _MOST_PAIRS = 30, 4000
_ANOTHER_SCRIPT = 0.8
"""The share of translations that have no letter of their source word."""
_LEAST_USUAL, _MOST_SILENT = 0.3, 0.3
"""How usual a pair's graphones must be on average, and what share of them may be empty."""
_ORDER, _NBEST = 7, 6
_LIMITS = SearchLimits(pop_limit=12, distortion_limit=0, beam_threshold=8.0)

Spellings = list[tuple[str, float]]
"""Ways to write a word, each with its probability, likeliest first."""


def in_other_letters(word: str, other: str) -> bool:
    return not any(map(str.isalpha, {*word} & {*other}))


def spelled_alike(pairs: Iterable[tuple[str, str]]) -> dict[str, list[Graphone]]:
    """The source words that are spelled like their translations. The first pairs are preferred."""
    usable = [*islice((pair for pair in pairs if all(map(_is_spellable, pair))), _MOST_PAIRS)]
    across = [(f, e) for f, e in usable if in_other_letters(f, e)]
    if len(across) > _ANOTHER_SCRIPT * sum(f != e for f, e in usable):
        usable = across  # a word that was left in the source's script teaches no spelling
    if len(usable) < _FEWEST_PAIRS:
        return {}
    found = graphones_of([(_letters(f), _letters(e)) for f, e in usable])
    words = {f: graphones for (f, _), graphones in zip(usable, found, strict=True) if graphones}
    uses = Counter(chain(*words.values()))
    letters = Counter(letter for letter, _ in uses.elements())
    # Unrelated words can pass for alike by their vowels and consonants taking turns.
    shares = {(f, e): count / letters[f] if e else 0.0 for (f, e), count in uses.items()}
    return {
        f: graphones
        for f, graphones in words.items()
        if sum(map(shares.__getitem__, graphones)) >= _LEAST_USUAL * len(graphones)
        and sum(not run for _, run in graphones) <= _MOST_SILENT * len(graphones)
    }


@dataclass(frozen=True)
class Respeller:
    graphones: Sequence[Graphone]
    """Sorted, so that those of one letter stand together."""
    automaton: Automaton

    @classmethod
    def learn(cls, words: Sequence[Sequence[Graphone]]) -> Self:
        index = {graphone: n for n, graphone in enumerate(sorted({*chain(*words)}))}
        text = Sentences.of([index[graphone] for graphone in word] for word in words)
        return cls([*index], build(estimate(text, len(index), _ORDER)))

    def spellings(self, words: Sequence[str]) -> list[Spellings]:
        """A word with a letter that was never respelled has none."""
        rows = [self._ids(word) for word in words]
        wanted = [n for n, row in enumerate(rows) if row]
        weights: list[dict[str, float]] = [defaultdict(float) for _ in words]
        if wanted:
            source, decoder = Sentences.of(filter(None, rows)), self._decoder
            walls = np.zeros(len(source.ids), np.bool_)
            found = decoder.decode(
                Batch(source, walls, [decoder.phrase_options(source)]), _LIMITS, _NBEST
            )
            for row, n in enumerate(found.sentence.tolist()):
                text = "".join([self.graphones[g][1] for g in found.words.row(row).tolist()])
                text = unicodedata.normalize("NFC", " ".join(text.split()))
                weights[wanted[n]][text] += math.exp(found.score[row])
        return [*map(_normalised, weights)]

    def _ids(self, word: str) -> list[int]:
        known = self._alphabet
        letters = [c for c in _letters(word) if c in known or not unicodedata.combining(c)]
        is_known = _is_spellable(word) and all(letter in known for letter in letters)
        return [known[letter] for letter in letters] if is_known else []

    @cached_property
    def _alphabet(self) -> dict[str, int]:
        return {letter: n for n, letter in enumerate(dict(self.graphones))}

    @cached_property
    def _decoder(self) -> Decoder:
        size, letters = len(self.graphones), [self._alphabet[f] for f, _ in self.graphones]
        table = PhraseTable(
            Sentences.of([n] for n in self._alphabet.values()),
            starts_of(np.bincount(letters)),
            Sentences.of([n] for n in range(size)),
            np.zeros(size, np.int8),
            np.zeros(size, np.float32),
            [],
            np.zeros((size, 0), np.int16),
        )
        model = NgramModel.of(self.automaton, np.arange(size, dtype=np.int32))
        return Decoder(table, {"word_model": model}, {"word_model": 1.0})

    def contents(self) -> Contents:
        return {
            "graphones": pack_strings([letter + run for letter, run in self.graphones]),
            "automaton": self.automaton.contents(),
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        graphones = [(text[0], text[1:]) for text in stored.strings("graphones")]
        automaton = Automaton.restore(stored.part("automaton"))
        is_whole = len(graphones) == automaton.words and graphones == sorted(graphones)
        stored.require(is_whole, "graphones are missing or out of order")
        return cls(graphones, automaton)


def _letters(word: str) -> str:
    """Accents, and the parts of a Korean syllable, are letters of their own."""
    return unicodedata.normalize("NFD", word)


def _is_spellable(word: str) -> bool:
    is_words = all(map(has_letter, word.split())) and not has_digit(word)
    return is_words and len(_letters(word)) in _LETTERS


def _normalised(weights: dict[str, float]) -> Spellings:
    total = sum(weights.values())
    spellings = [(text, w / total) for text, w in weights.items() if w and has_letter(text)]
    return sorted(spellings, key=lambda spelling: -spelling[1])
