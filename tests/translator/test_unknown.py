"""Words that the phrase table lacks."""

import pytest

import smt

NOUNS = {"hund": "dog", "garten": "garden", "haus": "house", "vogel": "bird", "kinder": "children"}


@pytest.fixture(scope="module")
def german():
    return smt.train(
        [(f"{a} und {b}", f"{NOUNS[a]} and {NOUNS[b]}") for a in NOUNS for b in NOUNS if a != b]
    )


@pytest.mark.parametrize(
    ("word", "translation", "origin", "relatives"),
    [
        ("gartens", "garden", "borrowed", ["garten"]),
        ("vogelhaus", "bird house", "borrowed", ["vogel", "haus"]),
        ("hundehaus", "dog house", "borrowed", ["hund", "haus"]),
        ("zebra", "zebra", "copied", []),
        ("Gartenberg", "Gartenberg", "copied", []),
    ],
)
def test_an_unknown_word_borrows_from_its_relatives_unless_it_is_a_name(
    german, word, translation, origin, relatives
):
    (found,) = german.decode(f"kinder und {word}")
    assert found.text == f"children and {translation}"
    assert (found.phrases[-1].origin, found.phrases[-1].relatives) == (origin, relatives)
    assert found.features["compound"] == (len(relatives) == 2)
    assert found.features["copied"] == (origin == "copied")
