"""One language of an aligner: how its text becomes what the kernels read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from smt.align.forms import FORM_WIDTH, Forms, PrefixClasses
from smt.core.arrays import starts_of
from smt.core.store import Contents, Stored, pack_strings
from smt.text.encode import Encoder
from smt.text.tokenizer import Token, Tokenizer
from smt.text.vocabulary import Vocabulary

_ENCODER_BYTES = 20 << 20


@dataclass(frozen=True)
class AlignerSide:
    tokenizer: Tokenizer
    classes: PrefixClasses
    spellings: Mapping[str, float] = field(default_factory=dict)
    """How words were written where folding changed them, as shares of each word's uses."""

    @property
    def vocabulary(self) -> Vocabulary:
        return self.classes.levels[0]

    @cached_property
    def encoder(self) -> Encoder:
        """Gives the forms of whole blocks of text."""
        return Encoder(self.tokenizer, self.classes.form, FORM_WIDTH, _ENCODER_BYTES)

    def id_of(self, word: str) -> int | None:
        return self.vocabulary.index.get(self.tokenizer.fold(word))

    def forms(self, sentences: Sequence[Sequence[Token]]) -> Forms:
        forms = [self.classes.form(token.word) for tokens in sentences for token in tokens]
        rows = np.frombuffer(bytearray().join(forms), np.int32).reshape(-1, FORM_WIDTH)
        return Forms(rows, starts_of([len(tokens) for tokens in sentences]))

    def contents(self) -> Contents:
        return self.classes.contents() | {
            "tokenizer": self.tokenizer.contents(),
            "spellings": pack_strings(list(self.spellings)),
            "spelling_shares": np.array(list(self.spellings.values()), np.float64),
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        tokenizer = Tokenizer.restore(stored.part("tokenizer"))
        shares = stored.array("spelling_shares", np.float64, within=range(2)).tolist()
        spellings = dict(zip(stored.strings("spellings"), shares, strict=True))
        return cls(tokenizer, PrefixClasses.restore(stored), spellings)

    def __reduce__(self) -> tuple[Any, ...]:
        return AlignerSide.restore, (Stored(self.contents()),)


Sides = tuple[AlignerSide, AlignerSide]
