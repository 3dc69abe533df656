"""How one language's text becomes what the kernels read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from smt.align.forms import FORM_WIDTH, Classes
from smt.align.hmm.posteriors import Text
from smt.core.arrays import starts_of
from smt.core.store import Contents, Stored
from smt.text.encode import Encoder
from smt.text.tokenizer import Token, Tokenizer
from smt.text.vocabulary import Vocabulary

_ENCODER_BYTES = 20 << 20


@dataclass(frozen=True)
class Side:
    tokenizer: Tokenizer
    classes: Classes

    @property
    def vocabulary(self) -> Vocabulary:
        return self.classes.levels[0]

    @cached_property
    def encoder(self) -> Encoder:
        """Gives the forms of whole blocks of text."""
        return Encoder(self.tokenizer, self.classes.form, FORM_WIDTH, _ENCODER_BYTES)

    def text(self, sentences: Sequence[Sequence[Token]]) -> Text:
        forms = [self.classes.form(token.word) for tokens in sentences for token in tokens]
        starts = starts_of([len(tokens) for tokens in sentences])
        return Text(
            np.frombuffer(bytearray().join(forms), np.int32).reshape(-1, FORM_WIDTH), starts
        )

    def contents(self) -> Contents:
        return {"tokenizer": self.tokenizer.contents(), "classes": self.classes.contents()}

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        tokenizer = Tokenizer.restore(stored.part("tokenizer"))
        return cls(tokenizer, Classes.restore(stored.part("classes")))

    def __reduce__(self) -> tuple[Any, ...]:
        return Side.restore, (Stored(self.contents()),)
