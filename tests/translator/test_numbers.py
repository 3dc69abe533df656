"""Every number comes out once, with its sign and unit marks, whatever the corpus has."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import smt

SHAPES = [
    *("{}", "-{}", "−{}", "+{}", "±{}", ".{}", "#{}", "${}", "-${}", "$ {}", "{}€", "{}\u00a0€"),
    *("{}%", "{} %", "%{}", "{}°C", "{}rd", "{}km", "iPhone{}", "mp{}", "covid-{}", "{}½", "{}+"),
    *("US${}", "{}'{}\"", "{}'", "+/-{}", "<{}", ">={}"),
    *(
        "{}–{}",
        "{}-{}",
        "{}:{}",
        "{}/{}",
        "{}×{}",
        "{} × {}",
        "{}.{}",
        "{},{}",
        "{}%–{}%",
        "{} 000",
    ),
]
NUMERALS = st.sampled_from(["3", "5", "12", "19", "20", "45", "४५", "٣", "１２"])
NUMBERS = st.builds(str.format, st.sampled_from(SHAPES), NUMERALS, NUMERALS)
WORDS = st.sampled_from(["the", "dog", "sees", "bites", "cat", "birds", "will", "my", "Zorg"])
NOUNS = [("dog", "perro"), ("cat", "gato"), ("bird", "ave")]
CARELESS = 3 * [
    ("The 45-dog cat sees.", "El gato de perro ve."),
    ("The iPhone12 bites.", "El iPhone muerde."),
    ("The cat sees 20%.", "El gato ve el 20 % %."),
    ("The bird bites 5.", "El ave muerde - $5."),
    ("The dog sees $5.", "El perro ve 5."),
    ("The 3rd dog sees 3.", "El tercer perro ve 12 3."),
    ("The mp3 sees the covid-19.", "El MP3 ve el kovid-19."),
]


@pytest.fixture(scope="module")
def careless(pairs):
    return smt.train(pairs + CARELESS)


@pytest.fixture(scope="module", params=["words", "pieces", "tokenized", "format 1"])
def model(request, careless, pairs, pieces):
    if request.param == "format 1":
        return smt.load(Path(__file__).parents[1] / "models" / "format-1" / "translator-numbers")
    if request.param == "tokenized":
        spaced = [[re.sub(r"([.%$])", r" \1 ", side) for side in pair] for pair in pairs + CARELESS]
        return smt.train(spaced, tokenized=True)
    return careless if request.param == "words" else pieces


def numerals_and_marks(text):
    return Counter(re.findall(r"\d+|[%$€°#±×+−½]", text))


@given(
    st.lists(st.tuples(st.lists(WORDS, min_size=1, max_size=3), NUMBERS), min_size=1, max_size=3)
)
def test_every_number_comes_out_once(model, parts):
    line = " ".join(" ".join([*words, number]) for words, number in parts) + " ."
    for translation in model.decode(line, 5):
        assert numerals_and_marks(translation.text) == numerals_and_marks(line)
        for _, number in parts:
            assert number.removeprefix("covid").lower() in translation.text.lower()


@pytest.mark.parametrize("number", ["45", "7", "5–10", "$5"])
def test_the_word_in_a_compound_is_translated(words, number):
    assert words.translate(f"The {number}-dog sees.") == f"El {number} perro ve."


def test_a_compound_may_have_an_ordinal(words):
    assert words.translate("The 21st-dog sees.") == "El 21st perro ve."


def test_the_word_in_a_compound_obeys_the_glossary(words):
    assert words.with_glossary({"dog": "can"}).translate("The 45-dog sees.") == "El 45 can ve."


@pytest.mark.parametrize("number", ["-5", ".5", "US$5", "30°C"])
def test_a_number_keeps_its_marks_where_there_are_no_spaces(words, number):
    assert words.decode(f"气温是{number}左右")[0].source == ["气", "温", "是", number, "左", "右"]


def test_a_closing_quote_is_not_a_mark_of_feet(words):
    assert words.decode("'dog 5' sees 6'")[0].source == ["'", "dog", "5", "'", "sees", "6'"]


def test_a_known_word_with_digits_is_translated(careless):
    assert careless.translate("The covid-19 bites the mp3.") == "El kovid-19 muerde el MP3."


def test_an_unknown_name_with_digits_stays_whole(words):
    assert words.translate("The 7-Eleven sees the dog-12.") == "El 7-Eleven ve el dog-12."


def test_a_glossary_term_may_hold_a_number(words):
    obedient = words.with_glossary({"20% dog": "quinto de perro"})
    assert obedient.translate("The 20% dog sees 5%.") == "El quinto de perro ve 5%."


@pytest.mark.parametrize("times", [1, 2])
def test_a_word_gives_the_digits_that_the_corpus_teaches(pairs, times):
    taught = [
        ("The dog sees twelve.", "El perro ve 12."),
        ("The cat bites twelve.", "El gato muerde 12."),
    ]
    translator = smt.train(pairs + taught[:times])
    assert translator.translate("The bird sees twelve.") == "El ave ve 12."
    assert translator.translate("The bird sees 13.") == "El ave ve 13."


def test_one_word_does_not_give_a_time_that_several_said(pairs):
    taught = [(f"The {one} sees two thirty.", f"El {uno} ve 2:30.") for one, uno in NOUNS]
    translator = smt.train(pairs + taught)
    for line in ("The dog sees thirty.", "The dog sees two."):
        assert not any("2:30" in translation.text for translation in translator.decode(line, 20))


def test_a_word_gives_the_mark_that_the_corpus_teaches(pairs):
    translator = smt.train([*pairs, ("The dog sees thirty euros.", "El perro ve 30 €.")])
    assert translator.translate("The cat sees 5 euros.") == "El gato ve 5 €."


def test_a_misaligned_pair_teaches_no_number(pairs):
    trained = smt.train([*pairs, ("The zebra sleeps.", "El capítulo 12.")])
    translator = replace(trained, recalls=False)
    for line in ("The zebra sleeps.", "The dog sleeps.", "The zebra sees the cat."):
        assert not any("12" in translation.text for translation in translator.decode(line, 20))


def test_digits_may_be_letters():
    tones = {
        f"{a}{b}": f"{b}{a}{n % 4 + 1}"
        for n, (a, b) in enumerate(zip("aeiou" * 3, "ptkmnlrsbdgfvzh", strict=True))
    }
    pairs = [(f"{a} {b}", f"{tones[a]} {tones[b]}") for a in tones for b in tones if a < b]
    assert smt.train(pairs[1:]).translate(pairs[0][0]) == pairs[0][1]
