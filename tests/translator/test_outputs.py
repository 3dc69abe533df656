"""N-best lists, explanations, saved models and exports."""

import io
import json

import pytest

import smt
from smt.translator.moses import nbest_line, write_phrase_table
from tests.translator.puzzles import Tongue

LINE = "the dogs followed my birds."


def test_nbest_lists_run_from_the_best_down(translator):
    translations = translator.decode(LINE, 5)
    scores = [translation.score for translation in translations]
    assert len(scores) > 1 and scores == sorted(scores, reverse=True)
    assert translations[0].text == translator.translate(LINE)
    assert len({translation.text for translation in translations}) == len(translations)
    number, text, _, score = nbest_line(7, translations[0]).split(" ||| ")
    assert (number, text) == ("7", translations[0].text)
    assert float(score) == pytest.approx(scores[0], rel=1e-4)


def test_the_working_speaks_of_whole_words(translator):
    (translation,) = translator.decode(LINE)
    working = json.loads(json.dumps(translation.as_json()))
    assert working["source_tokens"] == ["the", "dogs", "followed", "my", "birds", "."]
    assert "".join(working["target_tokens"]) == translation.text.replace(" ", "")
    assert {i for phrase in translation.phrases for i in phrase.source} == set(range(6))
    assert sum(translation.shares.values()) == pytest.approx(translation.score, abs=1e-2)
    assert "dogs" in translation.picture().svg()
    assert "￭" not in translation.explain()


def test_saving_changes_nothing(translator, tmp_path):
    translator.save(tmp_path / "model")
    before, after = (model.decode(LINE, 3) for model in (translator, smt.load(tmp_path / "model")))
    assert [one.as_json() for one in after] == [one.as_json() for one in before]


@pytest.mark.parametrize("corpus", ["pairs", "puzzle"])
def test_threads_do_not_change_the_model(corpus, request, tmp_path):
    saved = []
    for threads in (1, 2, 7):
        folder = tmp_path / str(threads)
        smt.train(request.getfixturevalue(corpus), threads=threads).save(folder)
        saved.append({file.name: file.read_bytes() for file in folder.rglob("*.*")})
    assert saved[0] and saved[0] == saved[1] == saved[2]


def test_morphs_that_spell_the_same_words_are_listed_once():
    pairs = [pair[::-1] for pair in Tongue(1).pairs(30)]
    translator = smt.train(pairs[:20])
    for source, _ in pairs[20:]:
        assert len({translation.text for translation in translator.decode(source, 30)}) == 30


def test_the_distortion_limit_bounds_reordering(pieces):
    def order(limit):
        (translation,) = pieces.decode(LINE, distortion_limit=limit)
        return [phrase.source.start for phrase in translation.phrases]

    assert order(0) == sorted(order(0))
    assert order(None) != sorted(order(None))
    with pytest.raises(smt.SmtError, match="from 0 to 30"):
        order(31)


def test_a_feature_that_a_model_does_not_name_is_off(words, tmp_path):
    words.save(tmp_path)
    manifest = json.loads((tmp_path / "model.json").read_text())
    weights = manifest["settings"]["weights"]
    assert list(weights) == list(words.decode("the dog")[0].features)

    del weights["rare"]
    (tmp_path / "model.json").write_text(json.dumps(manifest))
    before, after = (model.decode("the dog")[0] for model in (words, smt.load(tmp_path)))
    assert "rare" not in after.features
    assert after.score == pytest.approx(sum(after.shares.values()), abs=1e-4)
    assert after.score > before.score

    weights["telepathy"] = 1.0
    (tmp_path / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(smt.SmtError, match="telepathy"):
        smt.load(tmp_path)


def test_the_phrase_table_is_in_the_format_of_moses(translator):
    write_phrase_table(translator.engine, file := io.StringIO())
    rows = [line.split(" ||| ") for line in file.getvalue().splitlines()]
    assert rows
    for source, target, scores, links, *_ in rows:
        assert [0 < float(score) <= 1 for score in scores.split()] == [True] * 4
        for i, j in (map(int, link.split("-")) for link in links.split()):
            assert i < len(source.split()) and j < len(target.split())


def test_an_exported_language_model_can_be_trained_with(words, pairs, tmp_path):
    with (tmp_path / "lm.arpa").open("w", encoding="utf-8") as file:
        words.language_model.write_arpa(file)
    again = smt.train(pairs, lm=tmp_path / "lm.arpa")
    source, target = pairs[1]
    assert again.translate(source) == target
    expected = words.language_model.score(target)
    assert again.language_model.score(target) == pytest.approx(expected, abs=0.01)


def test_a_given_language_model_keeps_the_target_whole(puzzle, tmp_path):
    with (tmp_path / "lm.arpa").open("w", encoding="utf-8") as file:
        smt.train([(target, target) for _, target in puzzle] * 2).language_model.write_arpa(file)
    assert not smt.train(puzzle, lm=tmp_path / "lm.arpa").engine.target.segmentation
