"""A saved model holds all that was learned, and is checked as it is read."""

import copy
import json
import random
from pathlib import Path

import pytest

from smt.core import store
from smt.core.errors import ModelError
from smt.numerals import NumeralModel
from smt.numerals.schema import FEATURES
from smt.numerals.spell.environment import Environment


@pytest.fixture(scope="module")
def model():
    return NumeralModel.load(Path(__file__).parents[1] / "models/format-1/numerals-agreement")


def edited(contents, path):
    store.save(path, "numerals", contents)
    return NumeralModel.load(path)


def test_loading_learns_nothing_and_changes_nothing(model, tmp_path, monkeypatch):
    model.save(tmp_path)
    monkeypatch.delattr("smt.numerals.model.find_grammars")
    monkeypatch.delattr("smt.numerals.model.SpellingLearner")
    loaded = NumeralModel.load(tmp_path)
    assert loaded.contents() == model.contents()
    for number in [*range(120), *random.Random(0).sample(range(10**8), 100)]:
        written = model.answer(str(number), 3)
        assert loaded.answer(str(number), 3) == written
        assert loaded.answer(f"{written}a", 3) == model.answer(f"{written}a", 3)


def test_the_format_names_every_feature():
    assert set(FEATURES) == set(Environment._fields)


def test_the_saved_spelling_rules_are_the_ones_applied(umbu, tmp_path):
    contents = umbu.contents()
    for grammar in contents["grammars"]:
        one = next(morpheme for morpheme in grammar["morphemes"] if morpheme["means"] == 1)
        one["roles"]["free"]["spelling"] = {
            "if": "previous_junction",
            "is": "towards 0",
            "seen": ["none", "towards 0"],
            "then": "uno",
            "else": "telu",
        }
    model = edited(contents, tmp_path)
    assert (model.write(57), model.write(1)) == ("tokapu talu rureponga uno", "telu")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda model, best: best["rules"][0].update(base=-4),
        lambda model, best: best["rules"][0].update(base=5),
        lambda model, best: best["rules"][0].update(head="sideways"),
        lambda model, best: best["parses"][0].update(pieces=["supu"]),
        lambda model, best: best["parses"][0].update(number=10**30),
        lambda model, best: best["morphemes"][0].update(means="times 7"),
        lambda model, best: best["morphemes"][0]["elsewhere"].update(chance=2.0),
        lambda model, best: best["morphemes"][0]["elsewhere"].update(spelling={"if": "count"}),
        lambda model, best: best.update(bits=float("nan")),
        lambda model, best: model["examples"].append({"phrase": "x", "number": "y"}),
        lambda model, best: model["grammars"].clear(),
    ],
)
def test_a_damaged_model_is_refused(umbu, tmp_path, spoil):
    contents = umbu.contents()
    spoil(contents, contents["grammars"][0])
    with pytest.raises(ModelError, match="damaged"):
        edited(contents, tmp_path)


def test_any_one_change_is_refused_or_harmless(umbu):
    chance, saved = random.Random(0), json.loads(json.dumps(umbu.contents()))
    refused = 0
    for _ in range(300):
        contents = value = copy.deepcopy(saved)
        while isinstance(value, dict | list) and value:
            holder = value
            key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
            value = holder[key]
        holder[key] = chance.choice([None, -1, 0, 3, 10**30, 0.0, 1.0, "", "x", [], {}, True])
        try:
            with store.checking(Path("model")):
                model = NumeralModel.restore(store.Stored(contents))
        except ModelError:
            refused += 1
            continue
        for text in ("57", "8", "tokapu talu", "tokapu talo"):
            answer = model.answer(text)
            assert answer.text is not None or answer.doubt
    assert 100 < refused < 300
