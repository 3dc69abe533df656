import json
import os
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest

import smt
from smt.core.errors import ModelError
from smt.core.store import Stored
from smt.translator.confidence import Calibration
from smt.translator.translation import weigh_together

DOUBTED = "The dog sees the zebra."


def test_an_unknown_word_is_doubted_and_known_ones_are_not(words):
    (found,) = words.decode(DOUBTED)
    assert [found.target[j] for j in found.doubtful] == ["zebra"]
    assert found.confidence == pytest.approx(np.mean(found.confidences))
    assert "doubtful: zebra" in found.explain()
    assert found.as_json()["confidences"] == pytest.approx(found.confidences, abs=1e-3)


def test_codes_and_terms_are_never_doubted(words):
    (found,) = words.with_glossary({"zebra": "cebra rayada"}).decode("%s sees <b>the zebra</b>.")
    by_token = dict(zip(found.target, found.confidences, strict=True))
    assert by_token["%s"] == by_token["cebra"] == by_token["rayada"] == 1 > by_token["ve"]


def test_each_token_has_one_whatever_its_batch(translator, puzzle):
    lines = [
        "",
        " ",
        "<b></b>",
        "12 %s.",
        f"{DOUBTED} {DOUBTED}",
        *(s + " x" for s, _ in puzzle[:3]),
    ]
    batch = translator.decode_many(lines, 2)
    weigh_together(one for choices in batch for one in choices)
    for line, choices in zip(lines, batch, strict=True):
        for one, alone in zip(choices, translator.decode(line, 2), strict=True):
            assert len(one.confidences) == len(one.target)
            assert one.confidences == pytest.approx(alone.confidences)
            assert all(0 <= p <= 1 for p in [one.confidence, *one.confidences])


@pytest.mark.parametrize("faithfulness", [0.5, 0.95])
def test_confidence_is_as_high_as_translators_agree(faithfulness, tmp_path):
    chance, syllables = random.Random(0), [c + v for c in "bdfglmnprstv" for v in "aeiou"]

    def pair():
        source = chance.sample(syllables, 40)
        synonyms = ("o" if chance.random() < faithfulness else chance.choice("uie") for _ in source)
        return " ".join(f * 2 for f in source), " ".join(map("{}{}k".format, source, synonyms))

    smt.train([pair() for _ in range(150)]).save(tmp_path / "model")
    sources, references = zip(*(pair() for _ in range(40)), strict=True)
    found = [best for (best,) in smt.load(tmp_path / "model").decode_many(sources)]
    right = [e in line for one, line in zip(found, references, strict=True) for e in one.target]
    expected = np.mean([p for one in found for p in one.confidences])
    assert expected == pytest.approx(np.mean(right), abs=0.06)


def test_a_stored_translation_is_less_sure_where_the_corpus_disagrees_and_a_taught_one_is_sure(
    pairs,
):
    model = smt.train([*pairs, *[("The dog.", "El can.")] * 2])
    (found,) = model.decode("The dog.")
    assert found.text == "El can." and found.confidences == pytest.approx([0.84, 0.56, 0.84])
    assert model.complete("The dog.", "El can").confidences[:2] == [1, 1]
    model.learn("The dog.", "El chucho.")
    assert model.decode("The dog.")[0].confidence == 1


def test_a_model_of_format_1_has_the_usual_weights():
    model = smt.load(Path(__file__).parents[1] / "models/format-1/translator")
    assert model.engine.calibration == Calibration()
    assert model.decode("qqq xxx")[0].doubtful == [0, 1]


def test_a_damaged_calibration_is_refused():
    with pytest.raises((ValueError, ModelError), match="out of range"):
        Calibration.restore(Stored({"confidence": {"known": {"bias": 1e9}}}))


@pytest.mark.skipif(os.name != "posix", reason="it needs a pseudo-terminal")
def test_only_a_terminal_gets_marks(words, smt_command, run, tmp_path):
    words.save(tmp_path / "model")
    arguments = "decode", "-m", tmp_path / "model", DOUBTED

    def on_terminal(no_color):
        screen, terminal = os.openpty()
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
        with os.fdopen(screen, "rb", 0) as shown, os.fdopen(terminal, "wb") as stdout:
            subprocess.run([*smt_command, *arguments], stdout=stdout, env=environment, check=True)
            return shown.read(1000).decode().strip()

    assert on_terminal("") == "El perro ve el \x1b[33m\x1b[4mzebra\x1b[0m."
    assert on_terminal("1") == run(*arguments).stdout.strip() == "El perro ve el zebra."
    assert json.loads(run(*arguments, "--json").stdout)["doubtful"] == [4]
