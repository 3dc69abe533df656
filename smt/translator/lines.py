"""From lines of text to their best translations, a sentence at a time."""

import heapq
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from smt.core.report import log
from smt.decode.search import SearchLimits
from smt.text.inline import Segment
from smt.text.surface import Surface
from smt.translator.drafts import Draft
from smt.translator.engine import Engine
from smt.translator.glossary import Glossary
from smt.translator.translation import Translation
from smt.translator.word import Word
from smt.translator.writing import written

MAX_LENGTH = 250


class LineDecoder(NamedTuple):
    engine: Engine
    surface: Surface
    glossary: Glossary

    def decode(
        self,
        lines: Sequence[str],
        nbest: int = 1,
        limits: SearchLimits = SearchLimits(),  # noqa: B008
        max_length: int = MAX_LENGTH,
    ) -> list[list[Translation]]:
        engine, reader, glossary = self.engine, self.engine.reader, self.glossary
        segments = [Segment.of(line, engine.target.tokenizer.tokenized) for line in lines]
        parts = [_no_longer_than(max_length, reader.sentences(one, glossary)) for one in segments]
        sentences = [reader.pieces(sentence) for line in parts for sentence in line]
        drafts = iter(engine.translate(sentences, glossary, limits, nbest) if sentences else ())
        return [
            self._written(segment, _best_choices([*islice(drafts, len(part))], nbest))
            for segment, part in zip(segments, parts, strict=True)
        ]

    def _written(self, segment: Segment, choices: list[list[Draft]]) -> list[Translation]:
        """Each choice has a draft of each sentence. Of those that read alike, the first stands."""
        by_text: dict[str, Translation] = {}
        for drafts in choices:
            translation = written(segment, drafts, self.surface, self.engine)
            by_text.setdefault(translation.text, translation)
        return list(by_text.values())


def _no_longer_than(most: int, sentences: list[list[Word]]) -> list[list[Word]]:
    parts = []
    for words in sentences:
        if len(words) > most:
            log.warning(
                "A sentence of %d tokens is over --max-length, and is translated in parts.",
                len(words),
            )
        start = 0
        while len(words) - start > most:
            ends = range(start + most, start + most // 2, -1)
            end = next((end for end in ends if words[end - 1].text in ",;:，、"), start + most)
            parts.append(words[start:end])
            start = end
        parts.append(words[start:])
    return parts


def _best_choices(sentences: list[list[Draft]], nbest: int) -> list[list[Draft]]:
    """The best ways to pick one draft of each sentence."""
    if nbest == 1:
        return [[drafts[0] for drafts in sentences]]
    # A choice is its loss of score, and the few places where it departs from the best.
    choices: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())]
    for n, drafts in enumerate(sentences):
        departures = [
            (loss + drafts[0].score - draft.score, (*changes, (n, rank)))
            for place, (loss, changes) in enumerate(choices, 1)
            for rank, draft in enumerate(drafts[1 : nbest // place], 1)
        ]
        choices = heapq.nsmallest(nbest, choices + departures)
    picks = (dict(changes) for _, changes in choices)
    return [[drafts[pick.get(n, 0)] for n, drafts in enumerate(sentences)] for pick in picks]
