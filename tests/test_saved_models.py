"""Models of each released format. They are never saved again: later releases must open them."""

import json
from pathlib import Path

import pytest

import smt

FORMAT_1 = Path(__file__).parent / "models" / "format-1"


def test_a_translator():
    model = smt.load(FORMAT_1 / "translator")
    assert (model.source_language, model.target_language) == ("arcturan", "centauri")
    assert smt.evaluate(model, "arcturan").exact == 3
    assert model.align("at-voon bichat dat.", "ok-voon ororok sprok.").pharaoh() == "0-0 1-1 2-2"


def test_an_aligner():
    aligner = smt.load(FORMAT_1 / "aligner")
    assert len(aligner.examples) == 12
    assert aligner.align("wat dat krat", "lalok jok sprok").pharaoh() == "0-0 1-2 2-1"


def test_a_numeral_model():
    model = smt.load(FORMAT_1 / "numerals")
    assert model.read("tokapu talu rureponga telu") == 57
    assert model.write(95) == "tokapu yepoko tokapunga yepoko"


TRANSLATIONS = json.loads((FORMAT_1 / "translations.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", TRANSLATIONS)
def test_a_translator_translates_as_it_did(name, saved_again, tmp_path):
    model = smt.load(FORMAT_1 / name)
    if saved_again:
        model.save(tmp_path)
        model = smt.load(tmp_path)
    for wanted in TRANSLATIONS[name]:
        (found,) = model.decode(wanted["source"])
        assert found.text == wanted["text"]
        assert found.score == pytest.approx(wanted["score"], abs=0.005)
        assert " ".join(f"{i}-{j}" for i, j in found.links) == wanted["links"]


def test_a_translator_keeps_the_words_of_its_arpa_file():
    lm = smt.load(FORMAT_1 / "translator-arpa-glossary").language_model
    assert lm.score("the zebra will graze.") > lm.score("the okapi will browse.") + 2


def test_a_word_still_gives_its_unit_mark():
    model = smt.load(FORMAT_1 / "translator-units")
    assert model.translate("The cat sees 7 euros.") == "El gato ve 7 €."
    assert model.translate("The cat sees 7 percent.") == "El gato ve 7%."


def test_a_word_that_was_learned_with_a_soft_hyphen():
    model = smt.load(FORMAT_1 / "translator-numbers")
    for word in ("window", "win\u00addow"):
        assert model.translate(f"The {word} sees the dog.") == "El ventanal ve el perro."
