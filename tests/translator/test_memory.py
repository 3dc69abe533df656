import unicodedata

import pytest

import smt
from tests.test_saved_models import FORMAT_1

STORED = [
    ("Open the file", "Öffne die Datei"),
    ("No", "Keine"),
    ("No", "Nein"),
    ("Close the red file now", "Schließe jetzt die rote Datei"),
    ("", "Nichts"),
    ("No", "Nein"),
    ("The café is open", "Das Café ist offen"),
]


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    smt.train(STORED).save(folder)
    return smt.load(folder).memory


def test_it_keeps_every_whole_pair_as_typed(memory):
    assert list(memory) == [pair for pair in STORED if all(pair)]


def test_the_newest_correction_comes_first_and_then_the_commonest(memory):
    assert memory.translations(" No ") == ["Nein", "Keine"]
    assert memory.translations("no") == []
    assert memory.translations(unicodedata.normalize("NFD", STORED[-1][0])) == [STORED[-1][1]]
    corrected = memory.taught_also([("No", "Nö"), ("No", "Keine")])
    assert corrected.translations("No") == ["Keine", "Nö", "Nein"]


def test_the_nearest_pairs(memory):
    found = memory.nearest("open the red file", 2)
    assert [(one.source, round(one.similarity, 2)) for one in found] == [
        ("Open the file", 0.86),
        (STORED[3][0], 0.67),
    ]
    assert memory.nearest("zebra") == memory.nearest("") == []


def test_the_pairs_that_hold_some_words(memory):
    assert list(memory.may_hold(["file"], 0)) == [STORED[0], STORED[3]]
    assert list(memory.may_hold(["rote", "datei"], 1)) == [STORED[3]]
    assert not [*memory.may_hold(["zebra"], 0), *memory.may_hold([], 0)]


def test_a_model_of_format_1_has_its_examples():
    memory = smt.load(FORMAT_1 / "translator").memory
    source, target = next(iter(memory))
    assert len(memory) == 12 and memory.translations(source) == [target]
