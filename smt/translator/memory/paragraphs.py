"""A line of several sentences, of which some are stored: each is translated as a line by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from smt.text.inline import Segment
from smt.text.sentences import split_sentences
from smt.text.tokenizer import Tokenizer
from smt.translator.explain import Phrase
from smt.translator.translation import Translation

_TAKES_NO_SPACE = regex.compile(r"[\p{East_Asian_Width=Wide}\p{East_Asian_Width=Fullwidth}]")


def sentences_of(line: str, tokenizer: Tokenizer) -> list[str]:
    """None for a line of one sentence, or one with a code that reaches over the end of any."""
    spans = split_sentences(line, tokenizer)
    if len(spans) < 2:
        return []
    whole, sentences = Segment.of(line), [line[start:end] for start, end in spans]
    parts = [*map(Segment.of, sentences)]
    are_apart = len(whole.codes) == sum(len(part.codes) for part in parts)
    are_apart &= len(whole.pairs) == sum(len(part.pairs) for part in parts)
    return sentences if are_apart and not whole.is_message else []


@dataclass(frozen=True, repr=False)
class Paragraph(Translation):
    sentences: Sequence[Translation] = ()

    @classmethod
    def of(cls, line: str, sentences: Sequence[Translation]) -> "Paragraph":
        text, spans = line[: len(line) - len(line.lstrip())], []
        for sentence in sentences:
            is_stop = text and not text[-1].isalnum() and _TAKES_NO_SPACE.match(text[-1])
            text += " " if text.strip() and not is_stop else ""
            spans += [(len(text) + start, len(text) + end) for start, end in sentence.spans]
            text += sentence.text
        drafts = [draft for sentence in sentences for draft in sentence.drafts]
        text += line[len(line.rstrip()) :]
        engine = next((one for one in sentences if one.drafts), sentences[0]).engine
        return cls(text, spans, drafts, engine, sentences=sentences)

    @property
    def source(self) -> list[str]:
        return [token for sentence in self.sentences for token in sentence.source]

    def _chances(self) -> list[float]:
        return [p for sentence in self.sentences for p in sentence.confidences]

    @cached_property
    def links(self) -> list[tuple[int, int]]:
        return [(di + i, dj + j) for one, di, dj in self._shifted() for i, j in one.links]

    @cached_property
    def phrases(self) -> list[Phrase]:
        return [
            phrase._replace(source=_moved(phrase.source, di), target=_moved(phrase.target, dj))
            for sentence, di, dj in self._shifted()
            for phrase in sentence.phrases
        ]

    def _shifted(self) -> Iterator[tuple[Translation, int, int]]:
        """Each sentence, and how many source and target tokens come before it."""
        i = j = 0
        for sentence in self.sentences:
            yield sentence, i, j
            i, j = i + len(sentence.source), j + len(sentence.spans)


def _moved(span: range, by: int) -> range:
    return range(span.start + by, span.stop + by)
