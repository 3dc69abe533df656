"""What a numeral model saves: its examples and all that was learned from them, as plain JSON.

Whatever the engine knows by a number has a name here. A junction is its operation and the index of
its rule, such as `times 1`, and a word's role is a side of a junction, such as `left of times 1`.
A name that the grammar does not allow is not found, and so the model is refused.
"""

from collections.abc import Mapping
from typing import Any

from smt.core.store import Contents, Stored
from smt.numerals.ensemble import Ensemble, Member
from smt.numerals.examples import Example
from smt.numerals.findings import Typo
from smt.numerals.grammar import rules, tree
from smt.numerals.grammar.parse import Parse
from smt.numerals.spell import environment
from smt.numerals.spell.decision_tree import Branch, Decision
from smt.numerals.spell.speller import Morpheme, Speller, SpellingRule

FEATURES = (
    *("previous", "previous_junction", "previous_role", "previous_letter", "role", "owner"),
    *("following", "following_junction", "following_role", "following_letter"),
    *("remainder_level", "more_sums", "is_teen", "counted", "multiplier_kind"),
)
"""What a saved tree may ask. An `Environment` must keep these names."""
_HEADS = ("own word", "multiplier first", "base first")
_MULTIPLES = ("last", "next", "both")
_OPERATIONS = ("plus", "minus", "times", "towards", "beside", "half")
_MULTIPLIERS = ("none", "one", "simple", "ends in one", "compound")
_NOTHING_SPECIAL: Contents = {"ending_sums": {}, "multiplier_like": {}, "last_word_governs": False}


def contents(ensemble: Ensemble) -> Contents:
    return {
        "examples": [{"phrase": phrase, "number": number} for phrase, number in ensemble.examples],
        "typos": [
            {"phrase": phrase, "number": n, "expected": right, "means": means, "certain": certain}
            for phrase, n, right, means, certain in ensemble.typos
        ],
        "grammars": [_Names(member.speller.grammar).write(member) for member in ensemble.members],
    }


def read_examples(stored: Stored) -> list[Example]:
    return [(e.value("phrase", str), e.value("number", int)) for e in _parts(stored, "examples")]


def restore(stored: Stored, examples: list[Example]) -> Ensemble:
    typos = [
        Typo(
            *(typo.value("phrase", str), typo.value("number", int), typo.value("expected", str)),
            typo.value("means", int) if "means" in typo else None,
            typo.value("certain", bool),
        )
        for typo in _parts(stored, "typos")
    ]
    members = [
        _Names(tuple(map(_read_rule, _parts(member, "rules")))).read(member)
        for member in _parts(stored, "grammars")
    ]
    stored.require(members, "there is no grammar")
    return Ensemble(examples, members, typos)


def _parts(stored: Stored, name: str) -> list[Stored]:
    return [Stored(dict(part)) for part in stored.value(name, list)]


def _write_rule(rule: rules.Rule) -> Contents:
    return {
        "start": rule.start,
        "base": rule.base,
        "head": _HEADS[rule.head],
        "says_one": bool(rule.says_one),
        "remainder_first": bool(rule.remainder_first),
        "multiple_named": _MULTIPLES[rule.names],
        "counts_down": rule.back,
        "counts_down_flipped": bool(rule.back_flipped),
        "lowest_remainder": rule.lowest,
        "halves": bool(rule.halves),
    }


def _read_rule(stored: Stored) -> rules.Rule:
    rule = rules.Rule(
        start=stored.value("start", int),
        base=stored.value("base", int),
        head=_HEADS.index(stored.value("head", str)),
        says_one=stored.value("says_one", bool),
        remainder_first=stored.value("remainder_first", bool),
        names=_MULTIPLES.index(stored.value("multiple_named", str)),
        back=stored.value("counts_down", int),
        back_flipped=stored.value("counts_down_flipped", bool),
        lowest=stored.value("lowest_remainder", int),
        halves=stored.value("halves", bool),
    )
    in_range = min(rule) >= 0 and max(rule) <= tree.MAX_NUMBER and rule.base != 1
    stored.require(in_range, "a rule is out of range")
    return rule


class _Names:
    """Writes and reads one member of the ensemble, in the names that its grammar allows."""

    def __init__(self, grammar: rules.Grammar) -> None:
        self.grammar = grammar
        junctions = {
            tree.junction_of(operation, k): f"{name} {k}"
            for k, rule in enumerate(grammar)
            for operation, name in enumerate(_OPERATIONS, tree.PLUS)
            if rule.base
        }
        roles = {tree.FREE: "free", tree.SKIPS_PLACE: "skipping a place"} | {
            tree.role_of(junction, side == "right"): f"{side} of {name}"
            for junction, name in junctions.items()
            for side in ("left", "right")
        }
        nobody = {environment.NOBODY: "none"}
        # By the name of a feature of the environment. The others' values stand for themselves.
        self.names: dict[str, Mapping[Any, str]] = {
            "junction": junctions,
            "role": roles,
            "multiplier_kind": dict(enumerate(_MULTIPLIERS)),
            **dict.fromkeys(["previous_junction", "following_junction"], junctions | {0: "none"}),
            **dict.fromkeys(["previous_role", "following_role"], roles | nobody),
        }
        self.codes = {
            kind: {name: code for code, name in names.items()} for kind, names in self.names.items()
        }

    def name(self, kind: str, value: object) -> Any:
        return self.names[kind][value] if kind in self.names else value

    def code(self, kind: str, name: Any) -> Any:
        return self.codes[kind][name] if kind in self.codes else name

    def write(self, member: Member) -> Contents:
        speller = member.speller
        return {
            "bits": member.bits,
            "rules": list(map(_write_rule, self.grammar)),
            "morphemes": [self._write_morpheme(*item) for item in speller.morphemes.items()],
            "parses": [{"number": p.number, "pieces": list(p.pieces)} for p in speller.parses],
        }

    def read(self, stored: Stored) -> Member:
        morphemes = dict(map(self._read_morpheme, _parts(stored, "morphemes")))
        array, parses = rules.as_array(self.grammar), []
        for part in _parts(stored, "parses"):
            number, pieces = part.value("number", int), part.value("pieces", list)
            stored.require(0 <= number <= tree.MAX_NUMBER, "a parse is out of range")
            nodes = tree.expand(array, number)
            for node, piece in zip(nodes, pieces, strict=True):
                stored.require(piece in morphemes[node.symbol].spellings, "a piece is unknown")
            parses.append(Parse(number, nodes, pieces))
        stored.require(0 <= stored.value("bits", float) < 1e18, "a grammar's bits are out of range")
        return Member(Speller(self.grammar, morphemes, parses), stored.value("bits", float))

    def _write_morpheme(self, symbol: int, morpheme: Morpheme) -> Contents:
        roles = morpheme.roles.items()
        return {
            "means": symbol if symbol >= 0 else self.name("junction", symbol),
            "spellings": dict(morpheme.spellings),
            "roles": {self.name("role", role): self._write_spelling(rule) for role, rule in roles},
            "elsewhere": self._write_spelling(morpheme.elsewhere),
        }

    def _read_morpheme(self, stored: Stored) -> tuple[int, Morpheme]:
        means = stored.contents["means"]
        counts, roles = stored.part("spellings"), stored.part("roles")
        is_word = type(means) is int and 0 <= means <= 2 * tree.MAX_NUMBER
        spellings = {form: counts.value(form, int) for form in counts.contents}
        stored.require(spellings and not (is_word and "" in spellings), "a word has no spelling")
        return means if is_word else self.code("junction", means), Morpheme(
            spellings,
            {self.code("role", r): self._read_spelling(roles.part(r)) for r in roles.contents},
            self._read_spelling(stored.part("elsewhere")),
        )

    def _write_spelling(self, rule: SpellingRule) -> Contents:
        sums = rule.ending_sums.items()
        optional = {
            "ending_sums": {self.name("junction", j): self._write_tree(t) for j, t in sums},
            "multiplier_like": {str(new): known for new, known in rule.multiplier_like.items()},
            "last_word_governs": rule.last_word_governs,
        }
        return {
            "spelling": self._write_tree(rule.tree),
            "chance": rule.chances[0],
            "chance_in_teens": rule.chances[1],
        } | {name: value for name, value in optional.items() if value}

    def _read_spelling(self, given: Stored) -> SpellingRule:
        stored = Stored(_NOTHING_SPECIAL | given.contents)
        chances = stored.value("chance", float), stored.value("chance_in_teens", float)
        stored.require(all(0 <= chance <= 1 for chance in chances), "a chance is out of range")
        sums, like = stored.value("ending_sums", dict).items(), stored.part("multiplier_like")
        return SpellingRule(
            self._read_tree(stored.contents["spelling"]),
            chances,
            {self.code("junction", name): self._read_tree(saved) for name, saved in sums},
            {int(new): like.value(new, int) for new in like.contents},
            stored.value("last_word_governs", bool),
        )

    def _write_tree(self, branch: Decision) -> Contents | str:
        if isinstance(branch, str):
            return branch
        return {
            "if": branch.feature,
            "is": self.name(branch.feature, branch.value),
            "seen": [self.name(branch.feature, value) for value in branch.seen],
            "then": self._write_tree(branch.yes),
            "else": self._write_tree(branch.no),
        }

    def _read_tree(self, saved: Any) -> Decision:
        if isinstance(saved, str):
            return saved
        stored = Stored(dict(saved))
        feature = stored.value("if", str)
        stored.require(feature in FEATURES, f"{feature} is no feature")
        seen = [self.code(feature, name) for name in stored.value("seen", list)]
        yes, no = self._read_tree(saved["then"]), self._read_tree(saved["else"])
        return Branch(feature, self.code(feature, saved["is"]), seen, yes, no)
