"""Models of each released format. They are never saved again: later releases must open them."""

from pathlib import Path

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
