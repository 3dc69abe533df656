"""Putting a segment's codes back, round the target words that are linked to what they enclosed.

This is tag projection (Joanis et al. 2013). A pair takes the run of target words that best matches
its own, among those that its parent has and no sibling has taken, so pairs always nest.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import itemgetter

from smt.text.characters import has_letter
from smt.text.inline import OUTERMOST, Accelerator, Pair, Segment
from smt.text.tokenizer import Span

Insertion = tuple[int, str]

# What a target word adds to a pair's run. A pair reaches over one foreign word to get its own.
_OWN, _SHARED, _UNLINKED, _FOREIGN = 1.0, -0.01, -0.02, -0.6


def put_back(
    segment: Segment,
    source_spans: Sequence[Span],
    text: str,
    target_spans: Sequence[Span],
    links: Iterable[tuple[int, int]],
) -> tuple[str, list[Span]]:
    """A translation of the plain text with the segment's codes in it, and its tokens' new spans.

    The spans are those of the tokens that the links number, in the plain text and in `text`.
    """
    projection = _Projection(segment, source_spans, text, target_spans, links)
    insertions = sorted([*projection.tags(), *projection.marks()], key=itemgetter(0))
    places = [at for at, _ in insertions]
    added = [0, *accumulate(len(code) for _, code in insertions)]
    pieces = (text[a:b] + code for a, (b, code) in zip([0, *places], insertions, strict=False))
    spans = [
        (start + added[bisect_right(places, start)], end + added[bisect_left(places, end)])
        for start, end in target_spans
    ]
    return "".join(pieces) + text[places[-1] if places else 0 :], spans


class _Projection:
    def __init__(
        self,
        segment: Segment,
        source_spans: Sequence[Span],
        text: str,
        target_spans: Sequence[Span],
        links: Iterable[tuple[int, int]],
    ) -> None:
        self._segment, self._text = segment, text
        self._source, self._target = source_spans, target_spans
        self._code_starts = {code.start for code in segment.codes}
        self._targets_of: list[list[int]] = [[] for _ in source_spans]
        self._sources_of: list[list[int]] = [[] for _ in target_spans]
        for i, j in links:
            self._targets_of[i].append(j)
            self._sources_of[j].append(i)

    def tags(self) -> Iterator[Insertion]:
        """In the order in which they are written."""
        children = defaultdict(list)
        for n, pair in enumerate(self._segment.pairs):
            children[pair.parent].append(n)
        owners = [OUTERMOST] * len(self._target)
        return self._inside(OUTERMOST, 0, len(self._text), children, owners)

    def _inside(
        self, parent: int, at: int, end: int, children: dict[int, list[int]], owners: list[int]
    ) -> Iterator[Insertion]:
        pairs, order = self._segment.pairs, children[parent]
        if len(order) > 1:
            order.sort(key=lambda n: self._turn(pairs[n]))
        for (start, stop), n in sorted([(self._claim(n, owners), n) for n in order]):
            start = min(max(start, at), end)
            at = min(max(stop, start), end)
            yield start, pairs[n].opening
            if n in children:
                yield from self._inside(n, start, at, children, owners)
            yield at, pairs[n].closing

    def _turn(self, pair: Pair) -> tuple[bool, int]:
        """Short pairs choose first, or a long one might reach over their only word."""
        words = self._words_in(pair.start, pair.end)
        return not self._linked(words), len(words)

    def _is_code(self, i: int) -> bool:
        return self._source[i][0] in self._code_starts

    def _linked(self, words: range) -> list[int]:
        return [j for i in words for j in self._targets_of[i]]

    def _claim(self, n: int, owners: list[int]) -> Span:
        """Where a pair goes. The words that it takes become its own."""
        pair = self._segment.pairs[n]
        words = self._words_in(pair.start, pair.end)
        if len(words) == 1 and (copied := self._in_copy(words[0], pair.start, pair.end)):
            return copied
        if words and not self._linked(words):
            words = self._host(words)
        if pair.start == pair.end or not (run := self._best_run(words, owners, pair.parent)):
            return (at := self._anchor(pair)), at
        owners[run.start : run.stop] = [n] * len(run)
        return self._target[run[0]][0], self._target[run[-1]][1]

    def _words_in(self, start: int, end: int) -> range:
        return range(
            bisect_right(self._source, start, key=itemgetter(1)),
            bisect_left(self._source, end, key=itemgetter(0)),
        )

    def _host(self, words: range) -> range:
        """The neighbour that speaks for words with no link, as a compound does for its parts."""
        for i in (words.stop, words.start - 1):
            is_prose = 0 <= i < len(self._source) and not self._is_code(i)
            if is_prose and has_letter(self._segment.plain[slice(*self._source[i])]):
                return range(i, i + 1)
        return words

    def _in_copy(self, i: int, start: int, end: int) -> Span | None:
        """The same part of a word that came through unchanged, as in `H<sub>2</sub>O`."""
        first, last = self._source[i]
        word = self._segment.plain[first:last]
        for j in self._targets_of[i] if first < start or end < last else ():
            at, stop = self._target[j]
            if self._text[at:stop].lower() == word.lower():
                return at + max(start - first, 0), stop - max(last - end, 0)
        return None

    def _best_run(self, words: range, owners: Sequence[int], parent: int) -> range:
        """The run with the greatest sum, by Kadane's algorithm."""
        linked = self._linked(words)
        best, best_sum, start, total = range(0), _UNLINKED, 0, 0.0
        for j in range(min(linked, default=0), max(linked, default=-1) + 1):
            if total <= 0:
                start, total = j, 0.0
            total = total + self._worth(j, words) if owners[j] == parent else _FOREIGN
            if total > best_sum:
                best, best_sum = range(start, j + 1), total
        return best

    def _worth(self, j: int, words: range) -> float:
        own = [i in words for i in self._sources_of[j]]
        if not own:
            return _UNLINKED
        return _OWN if all(own) else _SHARED if any(own) else _FOREIGN

    def _anchor(self, pair: Pair) -> int:
        """After the word before it, unless it clings only to the next. An edge stays an edge."""
        i = bisect_left(self._source, pair.start, key=lambda span: span[0])
        if i == 0 or pair.start >= self._source[-1][1]:
            return 0 if i == 0 else len(self._text)
        is_parted = self._source[i - 1][1] < pair.start
        if is_parted and pair.start == self._source[i][0] and self._targets_of[i]:
            return self._target[min(self._targets_of[i])][0]
        before = next((js for k in reversed(range(i)) if (js := self._targets_of[k])), None)
        return self._target[max(before)][1] if before else 0

    def marks(self) -> Iterator[Insertion]:
        """The accelerator, and in an ICU message the apostrophes that keep others from quoting."""
        segment = self._segment
        if not (segment.accelerator or segment.is_message):
            return
        words = [
            j
            for j, sources in enumerate(self._sources_of)
            if not (sources and all(map(self._is_code, sources)))
        ]
        if segment.accelerator and words:
            yield self._accelerated(segment.accelerator, words), segment.accelerator.mark
        if segment.is_message:
            apostrophe = re.compile("'" if "''" in segment.line else "'(?=[{}#'])|(?<=')'")
            for j in words:
                start, end = self._target[j]
                for match in apostrophe.finditer(self._text, start, end + 1):
                    if match.start() < end:
                        yield match.start(), "'"

    def _accelerated(self, accelerator: Accelerator, words: Sequence[int]) -> int:
        """The same letter in the word's translation if it has it, or else its first."""
        own = self._words_in(accelerator.at, accelerator.at + 1)
        if own and (copied := self._in_copy(own[0], accelerator.at, accelerator.at + 1)):
            return copied[0]
        linked = self._linked(own)
        key, text = self._segment.plain[accelerator.at].lower(), self._text
        letters = (
            (j not in linked, text[at].lower() != key, at)
            for j in words
            for at in range(*self._target[j])
            if text[at].isalpha()
        )
        return min(letters, default=(0, 0, self._target[words[0]][0]))[2]
