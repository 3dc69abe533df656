"""A numeral model of format 1, beside what that release answered with it.

Its made-up language has capitals, accents, agreement, an irregular teen, a synonym and two slips.
"""

import json
from pathlib import Path

import pytest

import smt

MODEL = Path(__file__).parents[1] / "models" / "format-1" / "numerals-agreement"
RELEASED = json.loads(MODEL.with_suffix(".json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module", params=["as it is", "saved again"])
def model(request, tmp_path_factory):
    if request.param == "as it is":
        return smt.load(MODEL)
    smt.load(MODEL).save(path := tmp_path_factory.mktemp("model"))
    return smt.load(path)


def test_it_shows_the_same_grammar(model):
    assert model.rules == RELEASED["rules"]
    assert list(map(str, model.words)) == RELEASED["words"]
    assert list(map(str, model.typos)) == RELEASED["typos"]
    assert list(map(list, model.suggest(4))) == RELEASED["suggestions"]


def test_it_gives_the_same_answers(model):
    for question, released in RELEASED["answers"].items():
        answer = model.answer(question, nbest=3)
        assert [answer.text, answer.doubt, list(answer.rivals), answer.working] == released
    assert {text: model.digitize(text) for text in RELEASED["digitized"]} == RELEASED["digitized"]
