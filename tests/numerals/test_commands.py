import json

import pytest


@pytest.fixture
def trained(umbu, tmp_path):
    umbu.save(tmp_path / "models" / "umbu-ungu")


def test_train_reports_words_typos_and_score(run, corpora):
    done = run("train", corpora / "umbu-ungu")
    for wanted in ("numeral model", "tokapu = 24", "polangipula", "Writing: 9 of 9 right"):
        assert wanted in done.stdout


def test_decode_answers_every_line_and_then_fails_for_the_unknown(run, trained):
    done = run("decode", stdin="tokapu polangipu\nbanana\n\n13\n")
    assert (done.returncode, done.stdout) == (1, "56\n?\n\nmalapunga telu\n")
    assert "Line 2, 'banana': no example has the word 'banana'." in done.stderr


def test_explain_and_json(run, trained):
    working = "tokapu talu rureponga telu = 24×2 + (12−4+1) = 57"
    assert run("decode", "--explain", "57").stdout == working + "\n"
    answer = json.loads(run("decode", "--json", "57").stdout)
    assert (answer["number"], answer["working"]) == (57, working)
    assert "".join(part["text"] for part in answer["parts"]) == answer["text"]


def test_lexicon_looks_up_words_numbers_and_phrases(run, trained):
    assert run("lexicon", "Supu", "24", "tokapu talu").stdout.splitlines() == [
        "supu = 20",
        "tokapu = 24",
        "tokapu talu = 24×2 = 48",
    ]


def test_suggest_names_the_bad_line_of_a_pool(run, trained, tmp_path):
    (tmp_path / "pool").write_text("8\nmany\n")
    done = run("suggest", "pool")
    assert done.returncode == 1
    assert "Line 2" in done.stderr
