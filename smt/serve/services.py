"""Each kind of model as a service from one language code to another."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from smt.align.aligner import Aligner
from smt.align.alignment import Alignment
from smt.api import load
from smt.core import store
from smt.core.errors import InputError
from smt.corpus import whole_number
from smt.numerals.model import NumeralModel
from smt.serve.codes import standard_code
from smt.text.codes import split_lines
from smt.translator.memory.adaptation import FEWEST_PAIRS
from smt.translator.model import Translator
from smt.viz.page import picture_data

Model = str | os.PathLike[str] | Translator | NumeralModel | Aligner
Shown = dict[str, Any]
"""An answer for the server's page: its `text`, a `note`, and a `picture` or a `tree`."""

_EXPLAINED = 5
_LINE = re.compile(r"\S(?:(?:[^\r]|\r(?=\n))*\S)?")


class Served(NamedTuple):
    """A model or its path, and the language codes to serve it as in place of its own."""

    model: Model
    source: str | None = None
    target: str | None = None


ModelLike = Model | Served


@dataclass(frozen=True)
class Service:
    source: str
    target: str

    translates = True

    def translate(self, text: str) -> str:
        return self.ranked(text, 1)[0]

    def ranked(self, text: str, most: int) -> list[str]:
        """Distinct translations, best first. Line breaks and the space around them are kept."""
        lines = split_lines(text)
        found = {one: self.ranked_line(one, most) for line in lines for one in _LINE.findall(line)}

        def at_rank(rank: int) -> str:
            return "\n".join(
                _LINE.sub(lambda one: (found[one[0]][rank:] or found[one[0]])[0], line)
                for line in lines
            )

        return list(dict.fromkeys(map(at_rank, range(most))))

    def warm_up(self) -> None:
        """Load or compile the kernels now, which can take longer than a client will wait."""
        raise NotImplementedError

    def prepare_to_learn(self) -> None:
        """Only a translator has anything to do."""

    def learn(self, text: str, translation: str) -> None:
        raise InputError("Only a translator can learn, and this is another kind of model.")

    def ranked_line(self, line: str, most: int) -> list[str]:
        raise NotImplementedError

    def explain(self, line: str) -> list[Shown]:
        raise NotImplementedError

    def complete(self, text: str, prefix: str) -> Shown:
        raise InputError(f"The model from {self.source} to {self.target} completes no text.")

    def familiarity(self, text: str) -> float:
        """The share of the text that the model knows, from 0 to 1."""
        raise NotImplementedError


@dataclass(frozen=True)
class AlignerService(Service):
    aligner: Aligner

    translates = False

    def warm_up(self) -> None:
        self.aligner.align("a", "a")

    def align(self, pairs: Iterable[tuple[str, str]]) -> list[Alignment]:
        found, limit = list(self.aligner.alignments(pairs)), self.aligner.model.max_length
        if any(max(len(pair.source_tokens), len(pair.target_tokens)) > limit for pair in found):
            raise InputError(f"A side has over {limit} tokens. Align one sentence at a time.")
        return found

    def explain_pair(self, text: str, translation: str) -> Shown:
        return {"picture": picture_data(self.align([(text, translation)])[0].picture())}


@dataclass(frozen=True)
class TranslatorService(AlignerService):
    translator: Translator
    path: Path | None
    """Where it keeps what it learns. Without one, its owner has to save it."""

    translates = True

    def warm_up(self) -> None:
        super().warm_up()
        self.explain("a b")
        self.complete("a b", "c d")

    def prepare_to_learn(self) -> None:
        if self.path:
            store.check_destination(self.path)
            Translator.update_cache(self.path)
        pupil = replace(self.translator, learner=self.translator.learner.untaught())
        for n in range(FEWEST_PAIRS):
            pupil.learn(f"a b {n}", f"c d {n}")

    def learn(self, text: str, translation: str) -> None:
        self.translator.learn(text, translation, keep_in=self.path)

    def ranked_line(self, line: str, most: int) -> list[str]:
        return [translation.text for translation in self.translator.decode(line, nbest=most)]

    def explain(self, line: str) -> list[Shown]:
        # The decoder's links are choices, and have no probabilities.
        return [
            {"text": found.text, "picture": picture_data(found.picture()) | {"unweighted": True}}
            for found in self.translator.decode(line, nbest=_EXPLAINED)
        ]

    def complete(self, text: str, prefix: str) -> Shown:
        """Words come as text, for languages count a string's positions differently."""
        found = self.translator.complete(text, prefix)
        words, done, doubtful = [], 0, set(found.doubtful)
        for j, ((start, end), p) in enumerate(zip(found.spans, found.confidences, strict=True)):
            word = {"before": found.text[done:start], "text": found.text[start:end]}
            words.append(word | {"confidence": round(p, 3), "doubtful": j in doubtful})
            done = end
        return {
            "translatedText": found.text,
            "completion": found.text[len(prefix) :],
            "confidence": round(found.confidence, 3),
            "words": words,
            "after": found.text[done:],
        }

    def familiarity(self, text: str) -> float:
        side = self.aligner.source
        words = [word for word in side.tokenizer.words(text) if word[0].isalnum()]
        return sum(word in side.vocabulary for word in words) / max(len(words), 1)


@dataclass(frozen=True)
class NumeralService(Service):
    """Reads phrases and writes digits, whichever of its two directions was asked for."""

    model: NumeralModel
    is_from_digits: bool

    def warm_up(self) -> None:
        phrase, number = self.model.examples[-1]
        self.explain(str(number) if self.is_from_digits else f"{phrase}a")

    def ranked_line(self, line: str, most: int) -> list[str]:
        answer = self.model.answer(line, most)
        return [str(answer), *answer.rivals]

    def explain(self, line: str) -> list[Shown]:
        answer = self.model.answer(line, _EXPLAINED)
        tree = answer.tree()
        note = "; ".join(filter(None, (answer.working, answer.doubt)))
        best = {"text": str(answer), "note": note, "tree": tree.svg() if tree else None}
        return [best, *({"text": rival} for rival in answer.rivals)]

    def familiarity(self, text: str) -> float:
        is_digits = whole_number(text) is not None
        return is_digits == self.is_from_digits and self.model.answer(text).text is not None


def services_of(served: ModelLike) -> list[Service]:
    model, source, target = served if isinstance(served, Served) else Served(served)
    name, path = "words", None
    if isinstance(model, str | os.PathLike):
        path = Path(model).resolve()
        name = path.name
        model = load(model)
    if isinstance(model, NumeralModel):
        words, digits = standard_code(source) if source else name, standard_code(target or "digits")
        if words == "digits":
            words, digits = digits, words
        return [
            NumeralService(words, digits, model, False),
            NumeralService(digits, words, model, True),
        ]
    source = standard_code(source or model.source_language or "source")
    target = standard_code(target or model.target_language or "target")
    if isinstance(model, Aligner):
        return [AlignerService(source, target, model)]
    return [TranslatorService(source, target, model.aligner, model, path)]
