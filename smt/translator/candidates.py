"""What an unknown word may be: a copy, a respelling, or the translation of its relatives.

Each candidate comes with *clues*, which are plain facts about it. `chooser.py` learns what each is
worth and saves that by name, so a clue that changes its meaning needs a new name.
"""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from smt.phrases.table import PhraseTable
from smt.text.cache import Cache
from smt.text.segment.relatives import Kinship, Relatives
from smt.text.segment.segmentation import STEM_LETTERS, letters_of
from smt.text.similarity import common_prefix
from smt.text.vocabulary import Vocabulary
from smt.translator.respelling import Spellings, in_other_letters

Case = Literal["small", "capital", "initial"]
"""A capital says less in a sentence's first word, which is `initial`."""
RISKS = "respelling", "transliterated name", "borrowing", "bold borrowing"
ODD_PREFIX = "a prefix with no precedent"

_RESPELLINGS, _PRECEDENTS = 2, 12


def case_of(is_capitalised: bool, is_first: bool) -> Case:
    return "small" if not is_capitalised else "initial" if is_first else "capital"


class Candidate(NamedTuple):
    origin: Literal["copied", "respelled", "borrowed"]
    text: str
    """Folded. For a borrowing, it is the commonest of several translations."""
    clues: list[str]
    risk: str = ""
    """One of RISKS, which differ in the harm that a mistake does. A copy has none."""
    kinship: Kinship = Kinship(0.0, ())


class KnownWords:
    """The source words that have options of their own in a phrase table."""

    def __init__(self, table: PhraseTable, source: Vocabulary, target: Vocabulary) -> None:
        self._table, self.source, self.target = table, source, target
        phrases = np.flatnonzero(table.source.lengths == 1)
        ids = table.source.ids[table.source.starts[phrases]]
        self.first_option, self.last_option = np.zeros((2, len(source)), np.int64)
        self.first_option[ids] = table.option_starts[phrases]
        self.last_option[ids] = table.option_starts[phrases + 1]
        self.ids = {source.words[n]: n for n in np.sort(ids).tolist()}
        self.translations = Cache(self._translation, item_bytes=1)
        """The commonest of each word."""
        self._precedents = Cache(self._clues_of_precedents, item_bytes=70)

    @cached_property
    def _relatives(self) -> Relatives:
        return Relatives(self.ids)

    def _translation(self, word: str) -> str:
        ids = self._table.target.row(self.first_option[self.ids[word]]).tolist()
        return " ".join([letters_of(self.target.words[e]) for e in ids])

    def candidates(
        self, word: str, case: Case, spellings: Spellings, unseen: Collection[str] = ()
    ) -> Iterator[Candidate]:
        """`unseen` has target words that are to count as unknown too."""
        facts = [case, f"length {len(word) // 3}", f"ending {word[-2:]}"]
        facts += [f"odds {_band(dict(spellings).get(word, 0))}"] * bool(spellings)
        facts += ["known"] * (word in self.target and word not in unseen)
        yield Candidate("copied", word, ["copied", *[f"copied {fact}" for fact in facts]])

        for text, probability in spellings[:_RESPELLINGS]:
            facts = [case, f"odds {_band(probability)}", f"ending {word[-3:]}"]
            facts += ["known", f"known {case}"] * (text in self.target and text not in unseen)
            clues = ["respelled", *[f"respelled {fact}" for fact in facts]]
            is_name = case != "small" and in_other_letters(word, text)
            risk = "transliterated name" if is_name else "respelling"
            if text != word:
                yield Candidate("respelled", text, clues, risk)

        for rank, kinship in enumerate(self._relatives.analyses(word)):
            parts = [self.source.words[f] for f in kinship.parts]
            clues = ["borrowed", f"borrowed {case}", f"borrowed rank {rank}"]
            clues += self._clues_of_kinship(word, case, parts, kinship.unlike)
            may_be_name = case != "small" and len(parts) == 1
            risk = "bold borrowing" if may_be_name or ODD_PREFIX in clues else "borrowing"
            text = " ".join([self.translations[part] for part in parts])
            yield Candidate("borrowed", text, clues, risk, kinship)

    def _clues_of_kinship(
        self, word: str, case: Case, parts: list[str], unlike: float
    ) -> list[str]:
        first, last = parts[0], parts[-1]
        if parts[1:]:
            shape, word = "compound", word.removesuffix(last)
        else:
            shape = "head" if word.endswith(last) else "stem"
        if shape == "head":
            shared, own, other = len(last), word.removesuffix(last), ""
        else:
            shared = common_prefix(word, first)
            own, other = word[shared:], first[shared:]
        count = self._table.joint_count[self.first_option[self.ids[last]]]
        clues = [
            f"{shape} {case}",
            f"{shape} unlike {int(20 * unlike)}",
            f"{shape} shares {min(shared, 9)}",
            f"{shape} has {own} lacks {other}" + " with a capital" * (case != "small"),
            f"{shape} has {min(len(own), 5)} more",
            f"{shape} lacks {min(len(other), 5)} more",
            f"relative's count {min(int(2 * count).bit_length(), 5)}",
        ]
        if shape != "compound":
            clues += self._precedents[own, other, shape == "head"]
        return clues

    def _clues_of_precedents(self, change: tuple[str, str, bool]) -> list[str]:
        """How often known words that differ in just this way have a translation in common."""
        pairs = [*islice(self._relatives.differing_by(*change), _PRECEDENTS)]
        alike = sum(not self._stems(a).isdisjoint(self._stems(b)) for a, b in pairs)
        sixths = 6 * alike // (len(pairs) + 1)
        clues = [f"precedents hold under {n}/6" for n in range(sixths + 1, 6)]
        own, _, at_start = change
        return clues + [ODD_PREFIX] * (at_start and not alike and len(own) < STEM_LETTERS)

    def _stems(self, word: str) -> set[str]:
        return {e[:STEM_LETTERS] for e in self.translations[word].split()}


def _band(probability: float) -> int:
    return sum(probability > edge for edge in (0.01, 0.1, 0.3, 0.5, 0.7, 0.9))
