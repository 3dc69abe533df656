import json
import random
import string
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.core.errors import InputError
from smt.numerals import NumeralModel, numeral_examples
from smt.numerals.model import Marks


def test_umbu_ungu_is_solved_both_ways(umbu, corpora, load):
    test = load(corpora / "umbu-ungu" / "test.tsv")
    assert umbu.evaluate(test) == (Marks(9, 0, 0), Marks(9, 0, 0))
    assert umbu.answer("57").working == "tokapu talu rureponga telu = 24×2 + (12−4+1) = 57"
    assert [str(typo) for typo in umbu.typos] == [
        "polangipula talu = 30: expected polangipunga talu"
    ]
    assert umbu.write(30) == "polangipunga talu"
    assert {"alapu = 28", '"nga " = → from 4'} <= set(map(str, umbu.words))


def test_umbu_ungu_enciphered_and_shuffled(umbu_examples, corpora, load):
    chance = random.Random(3)
    letters = string.ascii_lowercase
    cipher = str.maketrans(letters, "".join(chance.sample("абвгдежзиклмнопрстуфхцчшщя", 26)))
    examples = [(phrase.translate(cipher), n) for phrase, n in chance.sample(umbu_examples, 13)]
    test = [(p.translate(cipher), n) for p, n in load(corpora / "umbu-ungu" / "test.tsv")]
    assert NumeralModel.train(examples).evaluate(test) == (
        Marks(9, 0, 0),
        Marks(9, 0, 0),
    )


def test_a_wrong_number_is_set_aside_and_reported(umbu_examples):
    model = NumeralModel.train([(p, 56 if n == 50 else n) for p, n in umbu_examples])
    assert (56, 50) in [(typo.number, typo.means) for typo in model.typos]
    assert model.write(56) == "tokapu polangipu"
    assert model.read("tokapu alapunga talu") == 50


@pytest.mark.parametrize("order", ["prefix", "postfix"])
@pytest.mark.parametrize("base", [10, 12])
def test_talu(corpora, load, base, order):
    folder = corpora / f"talu-base{base}-{order}"
    model = NumeralModel.train(load(folder / "train.tsv"))
    assert model.evaluate(load(folder / "test.tsv")) == (
        Marks(70, 0, 0),
        Marks(70, 0, 0),
    )


@given(st.integers(0, 999_999_999))
def test_english_to_a_billion(english_model, english, number):
    assert english_model.write(number) == english(number)
    assert english_model.read(english(number)) == number


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("  Two HUNDRED  twenty one ", "221"),
        ("1,234", "one thousand two hundred thirty-four"),
        ("1 000 000", "one million"),
        ("٤٢", "forty-two"),
        ("", ""),
    ],
)
def test_input_as_people_type_it(english_model, text, wanted):
    assert english_model.translate(text) == wanted


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("two billion", "no example has the word 'billion'"),
        ("one hundred banana", "no example has the word 'banana'"),
        ("twenty twenty", "do not put these words together"),
        ("1000000000", "the examples reach only"),
        ("9" * 30, "a number must be from 0"),
        ("one " * 100, "300 letters"),
    ],
)
def test_no_answer_is_invented(english_model, text, reason):
    answer = english_model.answer(text)
    assert (answer.text, str(answer), answer.tree()) == (None, "?", None)
    assert reason in answer.doubt


@given(st.text(max_size=40))
def test_any_text_gets_an_answer_or_a_reason(umbu, text):
    answer = umbu.answer(text, 3)
    assert answer.text is not None or answer.doubt
    json.dumps(answer.as_json())


def test_an_unseen_word_is_named(umbu):
    assert umbu.answer("8").doubt == "no example has the word for 8"
    assert [umbu.write(n) for n in (4, 5, 6, 7, 144, 200)] == [None] * 6
    assert umbu.answer("tokapu talo").doubt == "no example has the word 'talo'"


def test_a_reading_far_beyond_the_examples_is_no_rival(umbu):
    assert umbu.answer("tokapu polangipu", nbest=2).doubt is None


def test_a_phrase_with_two_readings_gives_both():
    words = {1: "pa", 2: "ki", 3: "mu", 4: "so"}
    examples = [(word, n) for n, word in words.items()] + [("lima", 5)]
    examples += [(f"lima {words[r]}", 5 + r) for r in (1, 4)]
    examples += [(f"lima {words[q]} {words[r]}", 5 * q + r) for q in (2, 3, 4) for r in (1, 2, 4)]
    answer = NumeralModel.train([*examples, ("lima ki", 10)]).answer("lima mu", nbest=5)
    assert {answer.text, *answer.rivals} == {"8", "15"}
    assert "could also be" in answer.doubt


def test_the_tree_has_the_letters_in_order(umbu):
    answer = umbu.answer("57")
    leaves = [(leaf.text, leaf.label) for leaf in answer.tree().leaves()]
    assert leaves == [
        ("tokapu", "24"),
        ("talu", "2"),
        ("rurepo", "12"),
        ("nga", "→"),
        ("telu", "1"),
    ]
    assert answer._repr_svg_().count("rurepo") >= 1


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Twenty-one men, two hundred five  dogs.", "21 men, 205  dogs."),
        ("someone's tone is often teen", "someone's tone is often teen"),
        ("one, two\tthree four", "1, 2\t3 4"),
        ("see http://x.org/one {two} é zero", "see http://x.org/one {two} é 0"),
        ("and sixty-six " * 1000, "and 66 " * 1000),
        ("", ""),
    ],
    ids=range(6),
)
def test_running_text(english_model, text, wanted):
    assert english_model.digitize(text) == wanted


def test_capitals_accents_duplicates_and_synonyms(english):
    examples = [(english(n).replace("e", "é").capitalize(), n) for n in range(1, 100, 2)]
    decomposed = [(unicodedata.normalize("NFD", phrase), n) for phrase, n in examples]
    model = NumeralModel.train([*examples, *decomposed, ("Two", 2), ("Brace", 2), ("Big", 10**30)])
    assert len(model.examples) == len(examples) + 2
    assert model.write(70) == "Sévénty"
    assert model.read("two") == model.read("brace") == 2
    assert model.read("seventy-two") == 72
    answer = model.answer("2", nbest=2)
    assert {answer.text, *answer.rivals} == {"Two", "Brace"}


def test_thousands_of_examples_with_mistakes(english):
    spoiled = {1234: "one thousand two hundred thirty-fuor", 2345: english(2355)}
    model = NumeralModel.train([(spoiled.get(n, english(n)), n) for n in range(3000)])
    assert all(model.write(n) == english(n) for n in range(3000, 10_000, 37))
    assert {typo.number: typo.expected for typo in model.typos} == {n: english(n) for n in spoiled}


@pytest.mark.parametrize("examples", [[("nil", 0)], [("a", 1), ("a", 2)], [("x", 10**17)]])
def test_lists_too_short_for_rules_are_remembered(examples):
    model = NumeralModel.train(examples)
    assert [model.write(n) for _, n in examples] == [phrase for phrase, _ in examples]
    assert model.write(7) is None
    assert model.suggest(1)[0].number not in dict(examples).values()


def test_nothing_usable_is_refused():
    with pytest.raises(InputError, match="no example"):
        NumeralModel.train([("minus one", -1), (" ", 3)])


def test_threads_and_order_change_nothing(umbu, umbu_examples):
    for threads in (1, 7):
        assert NumeralModel.train(umbu_examples[::-1], threads).contents() == umbu.contents()


def test_suggestions_ask_for_unknown_words_first(english):
    numbers = [n for n in range(1, 100) if "7" not in str(n)]
    model = NumeralModel.train([(english(n), n) for n in numbers])
    first, *others = model.suggest(5)
    assert "7" in str(first.number)
    assert first.reason == "no example has the word for 7"
    assert len({first.number, *(other.number for other in others), *numbers}) == len(numbers) + 5
    assert [number for number, _ in model.suggest(5, pool=[1, 47, 47])] == [47]


@pytest.mark.parametrize(
    ("pairs", "wanted"),
    [
        ([("one", "1"), ("", ""), ("a thousand", "1,000")], [("one", 1), ("a thousand", 1000)]),
        ([("1", "one"), ("2", "two")], [("one", 1), ("two", 2)]),
        ([("one", "1"), ("2", "two")], None),
        ([("one", "1"), ("half", "0.5")], None),
    ],
)
def test_recognising_a_numeral_list(pairs, wanted):
    assert numeral_examples(pairs) == wanted


def test_ordinary_text_is_dismissed_without_numba(corpora):
    assert numeral_examples([("a", "b"), ("c", "d")]) is None
    code = "import sys, smt.numerals; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=corpora.parent).returncode == 0
