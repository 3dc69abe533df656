"""Describing what stands around a token, in the terms that spellings tend to depend on."""

from bisect import bisect_right
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import takewhile

from smt.numerals.analysis import Token
from smt.numerals.arithmetic import (
    DEPTH,
    OWNER,
    PLUS,
    ROLE,
    SYMBOL,
    TIMES,
    operation_of,
    product_junction,
)
from smt.numerals.context import COMPOUND, ENDS_IN_ONE, NOBODY, ONE, SIMPLE, Context
from smt.numerals.grammar import BASE_FIRST, Grammar, regular_rules


class Surroundings:
    def __init__(self, grammar: Grammar, usual: Mapping[int, str]) -> None:
        """`usual` is each symbol's commonest spelling."""
        self.bases = sorted({rule.base for rule in regular_rules(grammar)})
        self.teens = range(self.bases[0] + 1, 2 * self.bases[0]) if self.bases else range(0)
        self._usual = usual
        self._step_to_base = {
            product_junction(k): -1 if rule.head == BASE_FIRST else 1
            for k, rule in enumerate(grammar)
        }

    def context(
        self, tokens: Sequence[Token], k: int, asked: Container[str] = Context._fields
    ) -> Context:
        """The features that take a search are left at 0 unless they are `asked` for."""

        def symbol_at(place: int) -> int:
            return tokens[place][SYMBOL] if 0 <= place < len(tokens) else NOBODY * (1 - place % 2)

        to_word = 1 if k % 2 else 2
        previous, following = symbol_at(k - to_word), symbol_at(k + to_word)
        owner, level = abs(tokens[k][OWNER]), 0
        if "remainder_level" in asked and k % 2 and operation_of(tokens[k][SYMBOL]) == PLUS:
            base = max((base for base in self.bases if base < owner), default=1)
            level = bisect_right(self.bases, owner % base)
        return Context(
            previous,
            following,
            symbol_at(k - 3 + to_word),
            symbol_at(k + 3 - to_word),
            tokens[k - to_word][ROLE] if previous != NOBODY else NOBODY,
            tokens[k + to_word][ROLE] if following != NOBODY else NOBODY,
            self._usual.get(previous, "")[-1:],
            self._usual.get(following, "")[:1],
            level,
            "more_sums" in asked and self._has_more_sums(tokens, k),
            tokens[k][OWNER] in self.teens,
            self._counted(tokens, k) if "counted" in asked else 0,
            self._multiplier_size(tokens, k) if "multiplier_size" in asked else 0,
            tokens[k][ROLE],
            tokens[k][OWNER],
        )

    def _has_more_sums(self, tokens: Sequence[Token], k: int) -> bool:
        """A junction looks only at its own right side, and a teen counts as one term."""
        later: Iterable[Token] = tokens[k + 1 + k % 2 :: 2]
        if k % 2:
            later = takewhile(lambda token: token[DEPTH] > tokens[k][DEPTH], later)
        return any(operation_of(t[SYMBOL]) != TIMES and t[OWNER] not in self.teens for t in later)

    def _counted(self, tokens: Sequence[Token], k: int) -> int:
        counted = 0
        for step in (1, -1):
            # A junction is above token k if nothing between them is as near the root.
            depth = tokens[k][DEPTH]
            for place in range(k + step * (1 + k % 2), len(tokens) if step > 0 else 0, 2 * step):
                if tokens[place][DEPTH] < depth:
                    junction, _, _, depth = tokens[place]
                    if self._step_to_base.get(junction) == step:
                        counted = max(counted, tokens[place + step][SYMBOL])
        return counted

    def _multiplier_size(self, tokens: Sequence[Token], k: int) -> int:
        # The junction after a base may have been given the base's ending.
        for place in (k, k - 2) if k % 2 else (k - 1, k + 1):
            step = 0 < place < len(tokens) and self._step_to_base.get(tokens[place][SYMBOL])
            if step and (k - place) * step >= 0:
                times = tokens[place][OWNER] // tokens[place + step][SYMBOL]
                if times <= self.bases[0]:
                    return ONE if times == 1 else SIMPLE
                return ENDS_IN_ONE if tokens[place - 1][SYMBOL] == 1 else COMPOUND
        return 0


def ends_sum(tokens: Sequence[Token], k: int) -> bool:
    """Whether token k is a word, and all that is on the right of a sum."""
    if k % 2 or not k:
        return False
    junction, _, owner, _ = tokens[k - 1]
    return operation_of(junction) != TIMES and owner == tokens[k][OWNER]
