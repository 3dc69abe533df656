"""One grammar with its spelling rules: all that it takes to write a number.

Nothing is learned here. A speller is made of just what a saved model holds.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smt.core.arrays import starts_of
from smt.numerals.grammar.parse import Parse
from smt.numerals.grammar.rules import LARGEST_SMALL_BASE, Grammar, as_array
from smt.numerals.grammar.tree import MAX_NUMBER, Node, Slot, expand
from smt.numerals.letters import code_points, fold
from smt.numerals.read.chart import Terminals
from smt.numerals.spell.decision_tree import Decision, choose
from smt.numerals.spell.environment import ENDS_IN_ONE, ONE, Environment, Environments, ends_sum


class SpellingRule(NamedTuple):
    """How a symbol is spelled in one role."""

    tree: Decision
    chances: tuple[float, float]
    """That the tree is right in a number not yet seen: outside the teens, and in them."""
    ending_sums: Mapping[int, Decision] = {}
    """Other trees, by junction, for when the word ends a sum."""
    multiplier_like: Mapping[int, int] = {}
    """After each of these multipliers, a base is spelled as after another."""
    last_word_governs: bool = False
    """After 21, 31 and so on, a base is spelled as after 1."""

    def tree_at(self, nodes: Sequence[Node], k: int) -> Decision:
        is_special = nodes[k - 1].symbol in self.ending_sums and ends_sum(nodes, k)
        return self.ending_sums[nodes[k - 1].symbol] if is_special else self.tree


class Morpheme(NamedTuple):
    """A word or a junction."""

    spellings: Mapping[str, int]
    """How often the examples have each, slips included."""
    roles: Mapping[int, SpellingRule]
    elsewhere: SpellingRule
    """For any other role."""


class Speller:
    def __init__(
        self, grammar: Grammar, morphemes: Mapping[int, Morpheme], parses: Sequence[Parse]
    ) -> None:
        """`morphemes` are by symbol. `parses` are the examples, with their slips mended."""
        self.grammar, self.morphemes, self.parses = grammar, morphemes, parses
        self.rules = as_array(grammar)
        self.environments = Environments(grammar, {s: m.spellings for s, m in morphemes.items()})
        self.bases, self.teens = self.environments.bases, self.environments.teens
        self.attested: dict[Slot, Counter[str]] = defaultdict(Counter)
        self._attested_in: dict[tuple[int, int, int], Counter[str]] = defaultdict(Counter)
        for parse in parses:
            for node, piece in zip(parse.nodes, parse.pieces, strict=True):
                self.attested[node[:2]][piece] += 1
                self._attested_in[node[:3]][piece] += 1  # a slot, within one number

    def spelling_rule(self, node: Node) -> SpellingRule:
        morpheme = self.morphemes[node.symbol]
        return morpheme.roles.get(node.role, morpheme.elsewhere)

    def chance(self, node: Node) -> float:
        """How likely the spelling chosen for a node is to be right, in a number not yet seen."""
        return self.spelling_rule(node).chances[node.owner in self.teens]

    def shows(self, node: Node) -> bool:
        """Whether an example has this very node, inside this very number."""
        return node[:3] in self._attested_in

    def spell(self, number: int) -> Parse | None:
        """The likeliest phrase, unless it needs a symbol that no example has."""
        nodes, pieces = expand(self.rules, number), []
        chances: dict[int, float] = {}  # of each part that no example shows
        for k, (symbol, role, owner, _) in enumerate(nodes):
            if (morpheme := self.morphemes.get(symbol)) is None:
                return None
            rule = morpheme.roles.get(role, morpheme.elsewhere)
            tree = rule.tree_at(nodes, k) if rule.ending_sums else rule.tree
            if not isinstance(tree, str):
                tree = choose(tree, self._familiar(rule, self.environments.at(nodes, k, tree.asks)))
            pieces.append(tree)
            if (chance := rule.chances[owner in self.teens]) < 1 and not self.shows(nodes[k]):
                chances[owner] = chances.get(owner, 1.0) * chance
        return Parse(number, nodes, pieces, min(chances.values(), default=1.0)) if nodes else None

    def _familiar(self, rule: SpellingRule, around: Environment) -> Environment:
        """A base after a multiplier that no example gives it takes after a kindred one."""
        if rule.last_word_governs and around.multiplier_kind == ENDS_IN_ONE:
            return around._replace(multiplier_kind=ONE)
        if (like := rule.multiplier_like.get(around.previous)) and around.is_multiplied:
            letter = self.environments.usual.get(like, "")[-1:]
            return around._replace(previous=like, previous_letter=letter)
        return around

    def bits(self, node: Node, piece: str, expected: str, edits: float) -> float:
        """The surprise of a folded piece that is `edits` bits from the nearest known spelling."""
        known = list(map(fold, self.morphemes[node.symbol].spellings))
        chance = 0.5 / len(known) if piece in known else 0.25 * 2.0**-edits
        novelty = max(1 - self.chance(node), 0.02)
        chance *= novelty
        if in_role := self.attested.get(node[:2]):
            chance += (1 - novelty) * _share(piece, in_role) / 2
        chance += (1 - novelty) / 2 * (piece == expected)
        if here := self._attested_in.get(node[:3]):
            chance = 0.02 * chance + 0.98 * _share(piece, here)
        return -math.log2(chance)

    @cached_property
    def terminals(self) -> Terminals:
        """Every spelling, seen or inferred, in the form that the parser takes."""
        entries = [
            (s, form) for s, morpheme in self.morphemes.items() for form in morpheme.spellings
        ]
        entries += [
            (symbol, rule.tree)
            for symbol, morpheme in self.morphemes.items()
            for _, rule in sorted(morpheme.roles.items())
            if symbol >= 0 and isinstance(rule.tree, str)
        ]
        folded = list(dict.fromkeys((symbol, fold(form)[::-1]) for symbol, form in entries))
        return Terminals(
            code_points("".join(form for _, form in folded)),
            starts_of([len(form) for _, form in folded]),
            np.array([symbol for symbol, _ in folded], np.int64),
        )

    @cached_property
    def compounds(self) -> set[int]:
        """The numbers that the examples put together, whole or as parts."""
        return {abs(node.owner) for parse in self.parses for node in parse.nodes[1::2]}

    @cached_property
    def reach(self) -> int:
        """The first number for which the language may well have a new base."""
        if not self.bases:
            return MAX_NUMBER
        times = max((parse.number for parse in self.parses), default=0) // self.bases[-1]
        return self.bases[-1] * next((base for base in self.bases if base > times), times + 1)

    @cached_property
    def limit(self) -> int:
        """The last number to write. A small base is often counted all the way to its square."""
        top = max(self.bases, default=0)
        return max(self.reach - 1, top * top if top <= LARGEST_SMALL_BASE else 0)


def _share(piece: str, spellings: Counter[str]) -> float:
    return sum(n for form, n in spellings.items() if fold(form) == piece) / spellings.total()
