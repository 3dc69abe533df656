"""Learning spelling rules from parsed examples.

Slips are mended first. A symbol then gets a decision tree for each role that the examples show it
in, and a spelling by analogy for the other roles.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations

from smt.numerals.grammar.parse import Parse
from smt.numerals.grammar.rules import Grammar
from smt.numerals.grammar.tree import FREE, PLUS, Slot, junction_of
from smt.numerals.spell.analogy import Paradigms, habits
from smt.numerals.spell.decision_tree import Decision, grow
from smt.numerals.spell.environment import COMPOUND, ENDS_IN_ONE, Environments, Occurrence, ends_sum
from smt.numerals.spell.regularity import Regularity
from smt.numerals.spell.slips import Proofreader
from smt.numerals.spell.speller import Morpheme, Speller, SpellingRule

_FEW = (2, 3, 4)
_NO_ROLE = 2  # nothing has it, so analogy has no models for it


class SpellingLearner:
    def __init__(self, grammar: Grammar, parses: Sequence[Parse]) -> None:
        self.grammar = grammar
        self.spellings: dict[int, Counter[str]] = defaultdict(Counter)
        # For a word, and a junction whose sum it ends, the roles in which it does so.
        self._ending_roles: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        for _, nodes, pieces, _ in parses:
            for k, (symbol, role, _, _) in enumerate(nodes):
                self.spellings[symbol][pieces[k]] += 1
                if ends_sum(nodes, k):
                    self._ending_roles[symbol][nodes[k - 1].symbol].add(role)
        environments = Environments(grammar, self.spellings)
        self._cases: dict[Slot, list[Occurrence]] = defaultdict(list)
        for _, nodes, pieces, _ in parses:
            for k, node in enumerate(nodes):
                self._cases[node[:2]].append(Occurrence(environments.at(nodes, k), pieces[k]))
        self.slips = Proofreader(self._cases, self.spellings).slips()
        for (slot, wrong), slip in self.slips.items():
            self._cases[slot] = [
                case._replace(spelling=slip.expected) if case.spelling == wrong else case
                for case in self._cases[slot]
            ]
        self.mended = list(map(self._mended, parses))
        self._regularity = Regularity(self._cases)
        self._forms: dict[int, dict[int, str]] = defaultdict(dict)
        for (symbol, role), cases in self._cases.items():
            self._forms[symbol][role] = Counter(form for _, form in cases).most_common(1)[0][0]
        self._lend_junctions()
        self._paradigms = Paradigms(self._forms, habits(parses))
        self._last_word_governs = any(map(_agrees_with_last_word, self._cases.values()))

    def speller(self) -> Speller:
        word_roles = {FREE, *self._paradigms.habits}
        morphemes = {}
        for symbol, spellings in self.spellings.items():
            roles = word_roles if symbol >= 0 else {FREE, *self._forms[symbol]}
            rules = {role: self._rule(symbol, role) for role in sorted(roles)}
            form, share = self._paradigms.infer(symbol, _NO_ROLE)
            morphemes[symbol] = Morpheme(spellings, rules, SpellingRule(form, (share, share)))
        return Speller(self.grammar, morphemes, self.mended)

    def _mended(self, parse: Parse) -> Parse:
        pieces = [
            slip.expected if (slip := self.slips.get((node[:2], piece))) else piece
            for node, piece in zip(parse.nodes, parse.pieces, strict=True)
        ]
        return parse._replace(pieces=pieces)

    def _lend_junctions(self) -> None:
        """A sum that no example shows is joined like one that has the same base and order."""
        sums = {junction_of(PLUS, k): rule for k, rule in enumerate(self.grammar) if rule.base}
        for (junction, rule), (other, lender) in permutations(sums.items(), 2):
            alike = rule.base == lender.base and rule.remainder_first == lender.remainder_first
            if alike and junction not in self.spellings and other in self.spellings:
                self.spellings[junction] = Counter(dict.fromkeys(self.spellings[other], 0))
                self._forms[junction] = self._forms[other]

    def _rule(self, symbol: int, role: int) -> SpellingRule:
        usually, in_teens = (
            self._regularity.chance((symbol, role), teen) for teen in (False, True)
        )
        if not (cases := self._cases.get((symbol, role))):
            form, share = self._paradigms.infer(symbol, role)
            return SpellingRule(form, (share * usually, share * in_teens))
        tree = self._tree(symbol, role, [role])
        # Where only other roles end a sum, they have a say: the "one" of 21 million may take after
        # that of 21, or after that of 1 million.
        ending_sums = {
            junction: self._tree(symbol, role, sorted({role, *others}))
            for junction, others in self._ending_roles[symbol].items()
            if role not in others
        }
        if isinstance(tree, str) and set(ending_sums.values()) <= {tree}:
            return SpellingRule(tree, (usually, in_teens))
        # Many languages have one form of a noun for "a few", so 3 and 4 may take after 2.
        few = [around.previous for around, _ in cases if around.previous in _FEW]
        like = {n: min(few, key=lambda m: abs(m - n)) for n in _FEW if few and n not in few}
        unseen = all(around.multiplier_kind != ENDS_IN_ONE for around, _ in cases)
        governs = self._last_word_governs and unseen
        return SpellingRule(tree, (usually, in_teens), ending_sums, like, governs)

    def _tree(self, symbol: int, role: int, taught_by: Iterable[int]) -> Decision:
        cases = dict.fromkeys(case for other in taught_by for case in self._cases[symbol, other])
        return grow(list(cases), self._plain(symbol, role))

    def _plain(self, symbol: int, role: int) -> str:
        """Of a slot's spellings, the one found in most roles, and then beside most junctions."""
        cases = self._cases[symbol, role]
        roles = Counter(form for other, form in self._forms[symbol].items() if other != role)
        places = {(form, c.previous_junction, c.following_junction) for c, form in cases}
        spread = Counter(form for form, _, _ in places)
        seen = Counter(form for _, form in cases)
        return max(seen, key=lambda form: (roles[form], spread[form], seen[form]))


def _agrees_with_last_word(cases: Sequence[Occurrence]) -> bool:
    """Whether a base has a form after 21, 31... that other compounds do not give it."""
    after_one = {form for around, form in cases if around.multiplier_kind == ENDS_IN_ONE}
    others = {form for around, form in cases if around.multiplier_kind == COMPOUND}
    return bool(after_one and others and after_one.isdisjoint(others))
