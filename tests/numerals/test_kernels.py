"""Each kernel against a slow, obvious version."""

import math
from collections import Counter
from itertools import combinations_with_replacement, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.numerals.grammar.parse import Parse
from smt.numerals.grammar.rules import (
    BASE_FIRST,
    BOTH_MULTIPLES,
    MULTIPLIER_FIRST,
    NEXT_MULTIPLE,
    Rule,
    as_array,
    irregular,
)
from smt.numerals.grammar.tree import expand, expand_all, symbols_of
from smt.numerals.induce.description_length import rising_factorials, settle, tabulate
from smt.numerals.induce.em import Schedule, align
from smt.numerals.induce.index import EMPTY_JUNCTION, MAX_SPAN, UNSHARED, index_phrases
from smt.numerals.induce.polish import polish
from smt.numerals.read.readings import exact_readings
from smt.numerals.spell.learn import SpellingLearner

UMBU = (Rule(4, 4, names=NEXT_MULTIPLE), Rule(24, 24, BASE_FIRST, lowest=9))
DECIMAL = (
    Rule(10, 10, remainder_first=1),
    irregular(11),
    Rule(20, 10, MULTIPLIER_FIRST),
    Rule(100, 100, MULTIPLIER_FIRST, says_one=1),
)
HULI = (Rule(15, 15), Rule(30, 15, BASE_FIRST, names=BOTH_MULTIPLES))
DANISH = (Rule(10, 10, remainder_first=1), Rule(50, 10, MULTIPLIER_FIRST, 0, 1, halves=1))
LATIN = (Rule(10, 10, remainder_first=1), Rule(20, 10, back=2, back_flipped=1))
GRAMMARS = [UMBU, DECIMAL, HULI, DANISH, LATIN]


def working(grammar, number):
    nodes = expand(as_array(grammar), number)
    return Parse(number, nodes, ["x"] * len(nodes)).formula()


@pytest.mark.parametrize(
    ("grammar", "number", "words", "formula"),
    [
        (UMBU, 57, [24, 2, 12, 1], "24×2 + (12−4+1)"),
        (UMBU, 56, [24, 32], "24 + 32"),
        (UMBU, 72, [24, 3], "24×3"),
        (DECIMAL, 113, [1, 100, 3, 10], "1×100 + 3 + 10"),
        (DECIMAL, 211, [2, 100, 11], "2×100 + 11"),
        (HULI, 36, [15, 2, 15, 3, 6], "15×3−15+6"),
        (DANISH, 57, [7, 10, 3, 20], "7 + (3×20−10)"),
        (LATIN, 18, [2, 20], "20−2"),
    ],
)
def test_rules_split_numbers_as_the_textbooks_do(grammar, number, words, formula):
    assert symbols_of(as_array(grammar), number)[::2] == words
    assert working(grammar, number) == formula


@given(st.sampled_from(GRAMMARS), st.integers(0, 5000))
def test_the_working_adds_up(grammar, number):
    assert eval(working(grammar, number).replace("×", "*").replace("−", "-")) == number


def test_rules_that_never_finish_give_no_nodes():
    assert len(expand(as_array((Rule(1, 10, says_one=1, head=MULTIPLIER_FIRST),)), 3)) == 0


@pytest.mark.parametrize("grammar", GRAMMARS)
def test_the_parser_finds_what_trying_every_number_finds(grammar):
    def spelled(number):  # words and junctions overlap, so that phrases are ambiguous
        symbols = symbols_of(as_array(grammar), number)
        return ["abcde"[s % 5] * (1 + s % 3) if s >= 0 else "" for s in symbols]

    parses = [Parse(n, expand(as_array(grammar), n), spelled(n)) for n in range(1, 100)]
    speller = SpellingLearner(grammar, parses).speller()
    for phrase in {parse.phrase for parse in parses if len(parse.phrase) <= 6}:
        found = [reading.number for reading in exact_readings(speller, phrase)]
        assert [n for n in found if n < 100] == [p.number for p in parses if p.phrase == phrase]


@given(st.lists(st.text("ab", min_size=1, max_size=40), min_size=1, max_size=4))
def test_substrings_share_an_id_just_when_they_are_equal(texts):
    phrases = index_phrases([(text, 1) for text in texts])
    found = [
        (text[i : i + n], phrases.spans[start + i, n])
        for text, start in zip(texts, phrases.starts, strict=False)
        for i in range(len(text))
        for n in range(1, min(MAX_SPAN, len(text) - i) + 1)
    ]
    times = Counter(piece for piece, _ in found)
    assert all((span == UNSHARED) == (times[piece] == 1) for piece, span in found)
    shared = {(piece, span) for piece, span in found if span != UNSHARED}
    assert len(shared) == len(dict(shared)) == len({span for _, span in shared})


def pieces_of(phrases, forest, alignment):
    letters = phrases.letters.tobytes().decode("utf-32-le")
    pieces = [letters[i:j] for i, j in zip(alignment.begins, alignment.ends, strict=True)]
    return [pieces[first:last] for first, last in pairwise(forest.starts)]


def test_alignment_is_the_best_of_all_cuts_given_the_other_examples():
    words = {1: "pa", 2: "kilo", 3: "mu"}
    examples = [(f"{words[q]}ten{words[r]}", 10 * q + r) for q in words for r in words]
    phrases = index_phrases(examples)
    forest, _ = expand_all(as_array((Rule(10, 10, MULTIPLIER_FIRST, 1),)), phrases.numbers)
    alignment = align(phrases, forest, Schedule(0.1, 4, 1.0))
    pieces = pieces_of(phrases, forest, alignment)
    symbols = [forest.symbols[first:last].tolist() for first, last in pairwise(forest.starts)]
    phrase = examples[-1][0]  # aligned last, so the others' counts are final
    others = Counter(zip(sum(symbols[:-1], []), sum(pieces[:-1], []), strict=True))  # noqa: RUF017
    totals = Counter(symbol for symbol, _ in others.elements())
    bits = dict(zip(map(chr, phrases.letters), phrases.letter_bits, strict=True))

    def chance(k, symbol, piece):
        new = phrases.opens[k % 2, 0] * 2 ** -sum(map(bits.get, piece))
        new = new if piece else EMPTY_JUNCTION * (k % 2)
        return max(others[symbol, piece], 0.1 * new) / (totals[symbol] + 0.1)

    def cut(ends):
        return [phrase[i:j] for i, j in pairwise((0, *ends, len(phrase)))]

    def likelihood(parts):
        return math.prod(map(chance, range(5), symbols[-1], parts))

    best = max(map(cut, combinations_with_replacement(range(len(phrase) + 1), 4)), key=likelihood)
    assert pieces[-1] == best == ["mu", "", "ten", "", "mu"]
    assert alignment.surprise[-1] == pytest.approx(-math.log2(likelihood(best)), abs=0.05)


def test_the_description_length_is_that_of_seating_nodes_one_by_one():
    examples = [("a", 1), ("b", 2), ("xa", 11), ("xb", 12), ("ax", 10), ("bxa", 21), ("bxc", 22)]
    phrases = index_phrases(examples)
    forest, _ = expand_all(as_array((Rule(10, 10, MULTIPLIER_FIRST),)), phrases.numbers)
    alignment = align(phrases, forest, Schedule(0.1, 4, 1.0))
    seating = tabulate(phrases, forest, alignment, rising_factorials(100))
    bits = dict(zip(map(chr, phrases.letters), phrases.letter_bits, strict=True))
    pieces = [piece for row in pieces_of(phrases, forest, alignment) for piece in row]
    seated, chance = [], 1.0
    for t, (symbol, role) in enumerate(zip(forest.symbols, forest.roles, strict=True)):
        if (symbol, role, pieces[t]) in seated:
            chance *= seated.count((symbol, role, pieces[t]))
        else:
            tables = [piece for s, _, piece in set(seated) if s == symbol]
            new = phrases.opens[seating.kinds[symbol], 0] * 2 ** -sum(map(bits.get, pieces[t]))
            new = new if pieces[t] else EMPTY_JUNCTION
            chance *= 0.5 * (tables.count(pieces[t]) or 0.15 * new) / (len(tables) + 0.15)
        chance /= sum(row[:2] == (symbol, role) for row in seated) + 0.5
        seated.append((symbol, role, pieces[t]))
    assert seating.bits.sum() == pytest.approx(-math.log2(chance))


def test_polishing_keeps_its_books_and_splits_what_em_leaves_whole(umbu_examples):
    phrases = index_phrases(umbu_examples)
    forest, _ = expand_all(as_array(UMBU), phrases.numbers)
    rising = rising_factorials(1000)
    alignment = align(phrases, forest, Schedule(0.1, 3, 1.0))
    seating = tabulate(phrases, forest, alignment, rising)
    before = settle(seating)
    polish(seating)
    after = settle(seating)
    afresh = tabulate(phrases, forest, alignment, rising)
    assert after <= before
    assert settle(afresh) == pytest.approx(after)
    pieces = pieces_of(phrases, forest, alignment)
    assert ["".join(row) for row in pieces] == [phrase for phrase, _ in umbu_examples]
    assert ["alapu", "nga ", "yepoko"] in pieces
