"""The completions of one source line, which is read and looked up once for all its prefixes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from smt.core.errors import InputError
from smt.decode.search import SearchLimits
from smt.text.inline import Segment
from smt.text.surface import Surface
from smt.translator.completion.constraint import Prepared
from smt.translator.completion.continuation import continued, with_typed_tokens
from smt.translator.completion.typed import Typed, is_read_whole
from smt.translator.drafts import Draft, drafts_of
from smt.translator.glossary import Glossary
from smt.translator.translation import Translation

MOST_PREFIX_CHARACTERS, MOST_PREFIX_TOKENS = 10_000, 500
_LIMITS = SearchLimits(distortion_limit=16)
"""People reorder further than it pays to guess."""
_SPARE_DRAFTS = 20
_MOST_SOURCE_WORDS_A_TOKEN = 3


class Completer:
    def __init__(
        self, source: str, unprompted: Translation, surface: Surface, glossary: Glossary
    ) -> None:
        self._segment, self._unprompted = Segment.of(source), unprompted
        self._engine, self._surface, self._glossary = unprompted.engine, surface, glossary
        sentences = [draft.source for draft in unprompted.drafts]
        self._codes = [word for words in sentences for word in words if is_read_whole(word)]
        self._ends = [*accumulate(map(len, sentences))]
        self._prepared: dict[int, Prepared] = {}

    def __len__(self) -> int:
        return sum(self._ends[-1:])

    def complete(self, prefix: str) -> Translation:
        if self._unprompted.text.startswith(prefix):
            return replace(self._unprompted, typed=len(prefix))
        if not self._ends:
            return replace(self._unprompted, text=prefix, typed=len(prefix))
        tokenizer, is_short = self._engine.target.tokenizer, len(prefix) <= MOST_PREFIX_CHARACTERS
        typed = is_short and Typed.read(prefix, self._segment, self._codes, tokenizer)
        if not typed or len(typed.tokens) > MOST_PREFIX_TOKENS:
            raise InputError(
                f"The prefix is over the limit of {MOST_PREFIX_TOKENS} tokens or "
                f"{MOST_PREFIX_CHARACTERS:,} characters. Complete a paragraph at a time."
            )
        candidates = self._candidates(typed)
        best, fits = next(candidates)
        if not fits:
            best = next((other for other, fits in candidates if fits), best)
        return replace(best, typed=len(prefix))

    def _candidates(self, typed: Typed) -> Iterator[tuple[Translation, bool]]:
        """The best first. The sentences that the prefix reaches are searched as one."""
        unprompted = self._unprompted.drafts
        if not typed.tokens:
            yield continued(typed, unprompted, self._surface, self._engine)
            return
        reach = _MOST_SOURCE_WORDS_A_TOKEN * len(typed.tokens)
        sentences = min(bisect_left(self._ends, reach) + 1, len(self._ends))
        typed = self._prepare(sentences).joined_at_hyphen(typed)
        drafts = self._search(typed, sentences, 1)
        if (reached := self._sentences_reached(drafts[0], typed)) < sentences:
            sentences, drafts = reached, self._search(typed, reached, 1)
        yield continued(typed, [drafts[0], *unprompted[sentences:]], self._surface, self._engine)
        for draft in self._search(typed, sentences, _SPARE_DRAFTS)[1:]:
            yield continued(typed, [draft, *unprompted[sentences:]], self._surface, self._engine)

    def _search(self, typed: Typed, sentences: int, nbest: int) -> list[Draft]:
        prepared, target = self._prepare(sentences), self._engine.target
        batch, vocabulary, token_of = prepared.constrained(typed)
        found = self._engine.decoder.decode(batch, _LIMITS, nbest)
        (drafts,) = drafts_of(found, [prepared.words], prepared.word_options, vocabulary, target)
        return [with_typed_tokens(draft, typed, token_of, target) for draft in drafts]

    def _prepare(self, sentences: int) -> Prepared:
        """The first sentences, with a wall at the end of each but the last."""
        if (prepared := self._prepared.get(sentences)) is None:
            words = [word for draft in self._unprompted.drafts[:sentences] for word in draft.source]
            for end in self._ends[: sentences - 1]:
                words[end - 1] = words[end - 1]._replace(is_wall=True)
            prepared = Prepared(self._engine, words, self._glossary)
            self._prepared = dict([*self._prepared.items()][-1:]) | {sentences: prepared}
        return prepared

    def _sentences_reached(self, draft: Draft, typed: Typed) -> int:
        pieces = zip(draft.source_of, draft.token_of, strict=True)
        furthest = max((i for i, j in pieces if 0 <= j < len(typed.tokens)), default=0)
        return bisect_right(self._ends, furthest) + 1
