"""Where the search for a grammar begins, and the steps that it can take."""

from collections.abc import Iterable, Iterator
from itertools import product

from smt.numerals.grammar.rules import (
    BASE_FIRST,
    BOTH_MULTIPLES,
    LARGEST_SMALL_BASE,
    LAST_MULTIPLE,
    MULTIPLIER_FIRST,
    NEXT_MULTIPLE,
    OWN_WORD,
    Grammar,
    Rule,
)

_HEADS = ((OWN_WORD, 0), *product((MULTIPLIER_FIRST, BASE_FIRST), (0, 1)))
_FIRST_BASES = (*range(2, 33), 40, 60, 100)
_STEPS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 16, 20, 100, 1000, 10_000)
# Series of bases that whole families of languages share. One rung alone may explain too little.
_LADDERS = (
    (10, 100, *(1000**k for k in range(1, 6))),
    (10, 100, 1000, *(10_000**k for k in range(1, 5))),
    (10, 100, *(1000 * 100**k for k in range(7))),
    tuple(10**k for k in range(1, 7)),
    (10, 20, 100, *(1000**k for k in range(1, 6))),
    (5, 10, 100, *(1000**k for k in range(1, 6))),
    (5, *(20**k for k in range(1, 6))),
    (10, *(20**k for k in range(1, 6))),
    (5, 10, *(20**k for k in range(1, 6))),
    *(tuple(base**k for k in range(1, 7)) for base in (4, 5, 6, 8, 12)),
)


def _grammars(candidates: Iterable[Iterable[Rule]]) -> list[Grammar]:
    """The distinct well-formed ones, in a fixed order."""
    grammars = dict.fromkeys(tuple(sorted(rules)) for rules in candidates)
    return [rules for rules in grammars if len({rule.start for rule in rules}) == len(rules)]


def openings(largest: int) -> list[Grammar]:
    return _grammars([(), *_single_rules(largest), *_ladders(largest)])


def _single_rules(largest: int) -> Iterator[Grammar]:
    for base, order in product(_FIRST_BASES, (0, 1)):
        if base <= largest:
            for head in (OWN_WORD, MULTIPLIER_FIRST, BASE_FIRST):
                yield (Rule(base, base, head, 0, order),)
        if base / 2 < largest < 1.5 * base:  # a tally up one side of the body and down the other
            yield (Rule(base, base, remainder_first=order, back=(base - 1) // 2),)


def _ladders(largest: int) -> Iterator[Grammar]:
    for ladder, (head, one), order in product(_LADDERS, _HEADS[1:], (0, 1)):
        first, *rest = (Rule(base, base, head, one, order) for base in ladder)
        upper = tuple(rule for rule in rest if rule.base <= largest)
        if upper:
            yield (first._replace(says_one=0), *upper)
            yield (Rule(first.base, first.base), *upper)
            if first.base == 10 and upper[0].base == 100 and not order:
                teens = Rule(10, 10, remainder_first=1)
                yield (teens, first._replace(start=20, says_one=0), *upper)


def neighbours(grammar: Grammar, largest: int, *, widely: bool) -> list[Grammar]:
    """The grammars one step away: a rule added, dropped, altered or split in two."""
    regular = tuple(rule for rule in grammar if rule.base)
    added = (_new_rules if widely else _higher_rules)(regular, largest)
    found: list[Iterable[Rule]] = [(*grammar, rule) for rule in added]
    for k, rule in enumerate(grammar):
        others = grammar[:k] + grammar[k + 1 :]
        found.append(others)
        if rule.base:
            below = max((other.base for other in others if other.base < rule.base), default=0)
            found += [(*others, changed) for changed in _alterations(rule, below)]
            found += [(*others, *pair) for pair in _splits(rule)]
    return _grammars(found)


def _higher_rules(rules: Grammar, largest: int) -> Iterator[Rule]:
    """Large bases, which a small sample may not have shown."""
    for rule, step in product(rules, (10, 100, 1000, 10_000)):
        if 1000 <= (base := rule.base * step) <= largest:
            yield Rule(base, base, rule.head, rule.says_one, rule.remainder_first)


def _new_rules(rules: Grammar, largest: int) -> Iterator[Rule]:
    bases = {rule.base for rule in rules}
    if not bases:
        return
    steps = (*_STEPS, min(bases))
    wanted = {max(bases) * step for step in steps}
    wanted |= {base * step for base in bases for step in (10, 100, 1000)}
    wanted |= {base * step for base in bases if base <= 20 for step in (2, 3, 4, 5, 6)}
    wanted |= {part for part in range(2, 25) if any(base % part == 0 for base in bases)}
    for base in sorted(wanted - bases):
        if base > largest:
            break
        nearest = min(rules, key=lambda rule: max(rule.base / base, base / rule.base))
        for head, order in product((OWN_WORD, MULTIPLIER_FIRST, BASE_FIRST), (0, 1)):
            if order == nearest.remainder_first or head == nearest.head or base <= 20:
                yield Rule(base, base, head, 0, order)
        if base > nearest.base:
            yield Rule(base, base, nearest.head or MULTIPLIER_FIRST, 1, nearest.remainder_first)
            if base <= LARGEST_SMALL_BASE:
                for head, lowest in product(
                    (MULTIPLIER_FIRST, BASE_FIRST), _lowest(base, nearest.base)
                ):
                    yield Rule(base, base, head, 0, nearest.remainder_first, lowest=lowest)
        elif base <= 20:
            yield Rule(base, base, OWN_WORD, 0, nearest.remainder_first, NEXT_MULTIPLE)


def _alterations(rule: Rule, below: int) -> Iterator[Rule]:
    base = rule.base
    for head, one in _HEADS:
        yield rule._replace(head=head, says_one=one)
    yield rule._replace(remainder_first=1 - rule.remainder_first)
    yield rule._replace(start=base)
    yield rule._replace(start=2 * base)
    if base > LARGEST_SMALL_BASE:
        return
    for names in (LAST_MULTIPLE, NEXT_MULTIPLE, BOTH_MULTIPLES):
        yield rule._replace(names=names)
    for extra in range(1, min(base, 8)):
        yield rule._replace(start=base + extra)
    if rule.start >= 2 * base:
        for multiple in range(3, 9):
            yield rule._replace(start=multiple * base)
    yield rule._replace(back=0, back_flipped=0, lowest=0, halves=0)
    yield Rule(rule.start, base, rule.head, rule.says_one, rule.remainder_first)
    yield from _counting_down(rule)
    if rule.head != OWN_WORD and base % 5 == 0:
        yield rule._replace(halves=1)
    for lowest in _lowest(base, below or base):
        yield rule._replace(lowest=lowest, back=0, back_flipped=0)


def _lowest(base: int, below: int) -> range:
    """Remainders that do not start at 1 start just after a multiple of the base below."""
    return range(below + 1, min(base // 2 + 2, 4 * below), below)


def _counting_down(rule: Rule) -> Iterator[Rule]:
    for back, flipped in product(sorted({1, 2, 3, 4, 5, (rule.base - 1) // 2}), (0, 1)):
        if 0 < 2 * back <= rule.base and rule.base > 4:
            yield rule._replace(back=back, back_flipped=flipped, lowest=0)


def _splits(rule: Rule) -> Iterator[tuple[Rule, Rule]]:
    """Teens, higher tens and the numbers just below the base often go their own way."""
    base = rule.base
    if base > LARGEST_SMALL_BASE:
        return
    if rule.start == base:
        for order in (0, 1):
            teens = Rule(base, base, remainder_first=order)
            yield teens, rule._replace(start=2 * base)
            yield teens, rule._replace(start=2 * base, remainder_first=1 - order)
        for counting_down in _counting_down(Rule(base, base)):
            if counting_down.back <= 3:
                yield counting_down, rule._replace(start=base + 1)
    if rule.start <= 2 * base and base % 5 == 0:
        for head in (OWN_WORD, MULTIPLIER_FIRST, BASE_FIRST):
            for multiple in (4, 6, 8):
                yield rule, rule._replace(start=multiple * base, base=2 * base, head=head)
            if head != OWN_WORD:
                yield rule, rule._replace(start=5 * base, head=head, halves=1)
