"""One grammar aligned to the examples: how each symbol is spelled, and how sure that is."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise, permutations

import numpy as np

from smt.core.arrays import starts_of
from smt.numerals.analogy import Paradigms, habits
from smt.numerals.analysis import Analysis, Token
from smt.numerals.arithmetic import (
    MAX_NUMBER,
    OWNER,
    ROLE,
    SYMBOL,
    expand,
    sum_junction,
)
from smt.numerals.context import (
    COMPOUND,
    ENDS_IN_ONE,
    ONE,
    Case,
    Choice,
    Context,
    choose,
    grow,
)
from smt.numerals.grammar import LARGEST_SMALL_BASE, Grammar, as_array
from smt.numerals.letters import code_points, fold
from smt.numerals.parse import Spellings
from smt.numerals.regularity import Regularity, Slot
from smt.numerals.surroundings import Surroundings, ends_sum
from smt.numerals.typos import Proofreader, Slip

_FEW = (2, 3, 4)


class Lexicon:
    def __init__(self, grammar: Grammar, aligned: Iterable[tuple[str, int, Sequence[int]]]) -> None:
        """`aligned` gives each example's phrase, its number, and where each token's letters end."""
        self.grammar, self.rules = grammar, as_array(grammar)
        self.analyses = [
            Analysis(number, self.tokens(number), [phrase[i:j] for i, j in pairwise([0, *cuts])])
            for phrase, number, cuts in aligned
        ]
        self.spellings: dict[int, Counter[str]] = {}
        for analysis in self.analyses:
            for token, piece in zip(analysis.tokens, analysis.pieces, strict=True):
                self.spellings.setdefault(token[SYMBOL], Counter())[piece] += 1
        self._usual = {
            symbol: _commonest(seen.elements()) for symbol, seen in self.spellings.items()
        }
        surroundings = Surroundings(grammar, self._usual)
        self.bases, self.teens = surroundings.bases, surroundings.teens
        self.context = surroundings.context
        self.cases = self._cases_by_slot()
        self.slips: list[Slip] = Proofreader(self.cases).slips()
        for slot, case, expected, _ in self.slips:
            self.cases[slot][self.cases[slot].index(case)] = case[0], expected
        self._regularity = Regularity(self.cases)
        self._in_role: defaultdict[Slot, Counter[str]] = defaultdict(Counter)
        self._owned: defaultdict[tuple[Slot, int], Counter[str]] = defaultdict(Counter)
        self._pooled: dict[tuple[Slot, int], Choice] = {}
        self._forms: defaultdict[int, dict[int, str]] = defaultdict(dict)
        for slot, seen in self.cases.items():
            self._forms[slot[0]][slot[1]] = _commonest(spelling for _, spelling in seen)
            for context, spelling in seen:
                self._owned[slot, context.owner][fold(spelling)] += 1
                self._in_role[slot][fold(spelling)] += 1
        self._lend_junctions()
        self._paradigms = Paradigms(self._forms, habits(self.analyses))
        self._choices: dict[Slot, tuple[Choice, list[float]]] = {}

    def tokens(self, number: int) -> list[Token]:
        return expand(self.rules, number).tolist()

    def unknown(self, tokens: Sequence[Token]) -> list[Token]:
        return [token for token in tokens if token[SYMBOL] not in self.spellings]

    @cached_property
    def compounds(self) -> set[int]:
        """The numbers that the examples put together, whole or as parts."""
        return {abs(token[OWNER]) for analysis in self.analyses for token in analysis.tokens[1::2]}

    def spell(self, number: int) -> Analysis | None:
        """The likeliest phrase, unless it needs a symbol that no example has."""
        tokens = self.tokens(number)
        pieces: list[str] = []
        doubts: dict[int, float] = {}
        for k, (symbol, role, owner, _) in enumerate(tokens):
            if symbol not in self.spellings:
                return None
            slot = symbol, role
            choice, chances = self._choices.get(slot) or self._choice(slot)
            if slot in self._new_endings:
                choice = self.choice_at(tokens, k)
            if not isinstance(choice, str):
                choice = choose(choice, self._familiar(slot, self.context(tokens, k, choice.asks)))
            pieces.append(choice)
            if (chance := chances[owner in self.teens]) < 1 and (slot, owner) not in self._owned:
                doubts[owner] = doubts.get(owner, 1.0) * chance
        if not tokens:
            return None
        return Analysis(number, tokens, pieces, min(doubts.values(), default=1.0))

    def choice_at(self, tokens: Sequence[Token], k: int) -> Choice:
        slot, junction = (tokens[k][SYMBOL], tokens[k][ROLE]), tokens[k - 1][SYMBOL]
        if junction in self._new_endings.get(slot, ()) and ends_sum(tokens, k):
            return self._across_roles(slot, junction)
        return self._choice(slot)[0]

    def chance(self, token: Token) -> float:
        """How likely the spelling chosen for a token is to be right, in a number not yet seen."""
        return self._choice((token[SYMBOL], token[ROLE]))[1][token[OWNER] in self.teens]

    def _choice(self, slot: Slot) -> tuple[Choice, list[float]]:
        """How a slot is spelled, and the chance that this holds outside the teens and in them."""
        if slot not in self._choices:
            if slot in self.cases:
                choice, share = grow(list(dict.fromkeys(self.cases[slot])), self._plain(slot)), 1.0
            else:
                choice, share = self._paradigms.infer(*slot)
            chances = [share * self._regularity.chance(slot, is_teen) for is_teen in (False, True)]
            self._choices[slot] = choice, chances
        return self._choices[slot]

    @cached_property
    def _new_endings(self) -> dict[Slot, set[int]]:
        """For each slot, the sums that its word ends in the examples, but only in other roles."""
        endings: dict[Slot, set[int]] = {}
        for (junction, symbol), roles in self._roles_after.items():
            for role in self._forms[symbol].keys() - roles:
                endings.setdefault((symbol, role), set()).add(junction)
        return endings

    @cached_property
    def _roles_after(self) -> dict[tuple[int, int], set[int]]:
        """For a junction and the word that ends its sum, the roles in which examples have that."""
        roles: dict[tuple[int, int], set[int]] = {}
        for _, tokens, _, _ in self.analyses:
            for k, (symbol, role, _, _) in enumerate(tokens):
                if ends_sum(tokens, k):
                    roles.setdefault((tokens[k - 1][SYMBOL], symbol), set()).add(role)
        return roles

    def _across_roles(self, slot: Slot, junction: int) -> Choice:
        """Those roles have a say: the "one" of 21 million may take after 21, or after 1 million."""
        if (slot, junction) not in self._pooled:
            symbol, role = slot
            roles = sorted({role, *self._roles_after[junction, symbol]})
            cases = dict.fromkeys(case for role in roles for case in self.cases[symbol, role])
            self._pooled[slot, junction] = grow(list(cases), self._plain(slot))
        return self._pooled[slot, junction]

    def _familiar(self, slot: Slot, context: Context) -> Context:
        """A base after a multiplier that no example gives it takes after a kindred one."""
        like_one = context.multiplier_size == ENDS_IN_ONE and self._last_word_governs
        if like_one and all(c.multiplier_size != ENDS_IN_ONE for c, _ in self.cases[slot]):
            return context._replace(multiplier_size=ONE)
        # Many languages have one form of a noun for "a few", so 3 and 4 may take after 2.
        if not (context.is_multiplied and context.previous in _FEW):
            return context
        seen = [other.previous for other, _ in self.cases[slot] if other.previous in _FEW]
        nearest = min(seen, key=lambda few: abs(few - context.previous), default=context.previous)
        return context._replace(previous=nearest, previous_letter=self._usual[nearest][-1:])

    @cached_property
    def _last_word_governs(self) -> bool:
        """Whether some base has a form after 21, 31... that other compounds do not give it."""
        for seen in self.cases.values():
            after_one = {form for c, form in seen if c.multiplier_size == ENDS_IN_ONE}
            others = {form for c, form in seen if c.multiplier_size == COMPOUND}
            if after_one and others and after_one.isdisjoint(others):
                return True
        return False

    def _plain(self, slot: Slot) -> str:
        """Of a slot's spellings, the one found in most roles, and then beside most junctions."""
        roles = Counter(self._forms[slot[0]].values())
        roles[self._forms[slot[0]][slot[1]]] -= 1
        places = {(form, c.previous_junction, c.following_junction) for c, form in self.cases[slot]}
        spread = Counter(form for form, _, _ in places)
        seen = Counter(form for _, form in self.cases[slot])
        return max(seen, key=lambda form: (roles[form], spread[form], seen[form]))

    def bits(self, token: Token, piece: str, expected: str, edits: float) -> float:
        """The surprise of a folded piece that is `edits` bits from the nearest known spelling."""
        symbol, role, owner, _ = token
        slot = symbol, role
        known = [fold(spelling) for spelling in self.spellings[symbol]]
        in_role = self._in_role.get(slot)
        chance = 0.5 / len(known) if piece in known else 0.25 * 2.0**-edits
        novelty = max(1 - self.chance(token), 0.02)
        if in_role:
            chance = novelty * chance + (1 - novelty) * in_role[piece] / in_role.total() / 2
        else:
            chance *= novelty
        chance += (1 - novelty) / 2 * (piece == expected)
        if owned := self._owned.get((slot, owner)):
            chance = 0.02 * chance + 0.98 * owned[piece] / owned.total()
        return -math.log2(chance)

    def shows(self, token: Token) -> bool:
        """Whether an example has this very token, inside this very number."""
        return ((token[0], token[1]), token[OWNER]) in self._owned

    @cached_property
    def readable(self) -> Spellings:
        """Every spelling, seen or inferred, in the form that the parser takes."""
        entries = [(symbol, form) for symbol, forms in self.spellings.items() for form in forms]
        roles = sorted({role for _, role in self.cases})
        entries += [
            (symbol, self._paradigms.infer(symbol, role)[0])
            for symbol in self.spellings
            for role in roles
            if symbol >= 0 and (symbol, role) not in self.cases
        ]
        folded = list(dict.fromkeys((symbol, fold(form)[::-1]) for symbol, form in entries))
        return Spellings(
            code_points("".join(form for _, form in folded)),
            starts_of([len(form) for _, form in folded]),
            np.array([symbol for symbol, _ in folded], np.int64),
        )

    @cached_property
    def reach(self) -> int:
        """The first number for which the language may well have a new base."""
        largest = max((analysis.number for analysis in self.analyses), default=0)
        if not self.bases:
            return MAX_NUMBER
        top = self.bases[-1]
        return top * next(
            (base for base in self.bases if base > largest // top), largest // top + 1
        )

    @cached_property
    def limit(self) -> int:
        """The last number to write. A small base is often counted all the way to its square."""
        top = max(self.bases, default=0)
        return max(self.reach - 1, top * top if top <= LARGEST_SMALL_BASE else 0)

    def _lend_junctions(self) -> None:
        """A sum that no example shows is joined like one that has the same base and order."""
        sums = {sum_junction(k): rule for k, rule in enumerate(self.grammar) if rule.base}
        for (junction, rule), (other, lender) in permutations(sums.items(), 2):
            alike = rule.base == lender.base and rule.remainder_first == lender.remainder_first
            if alike and junction not in self.spellings and other in self.spellings:
                self.spellings[junction] = self.spellings[other]
                self._forms[junction] = self._forms[other]

    def _cases_by_slot(self) -> dict[Slot, list[Case]]:
        cases: dict[Slot, list[Case]] = {}
        for _, tokens, pieces, _ in self.analyses:
            for k, (symbol, role, _, _) in enumerate(tokens):
                cases.setdefault((symbol, role), []).append((self.context(tokens, k), pieces[k]))
        return cases


def _commonest(spellings: Iterable[str]) -> str:
    return Counter(spellings).most_common(1)[0][0]
