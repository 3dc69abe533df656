import json

import pytest

import smt
from smt.corpus import open_corpus

PAIR = "zorp dat.", "Blick & <sprok>."


def test_a_pair_is_learned_kept_and_forgotten(call, arcturan):
    row, using = "\t".join(PAIR) + "\n", ("-m", arcturan)
    before = call("decode", PAIR[0], *using).stdout
    assert "learned: 1. The model now has 1" in call("learn", *using, stdin=row).stderr
    assert "learned: 0. The model now has 1" in call("learn", *using, stdin=row).stderr
    assert call("train", "arcturan", "-o", arcturan).returncode == 0
    assert call("decode", PAIR[0], *using).stdout == PAIR[1] + "\n"
    assert "forgotten: 1" in call("learn", "--forget", *using, stdin=row).stderr
    assert "had not been learned: 1" in call("learn", "--forget", *using, stdin=row).stderr
    assert call("decode", PAIR[0], *using).stdout == before


def test_the_nearest_pairs_are_shown(call, arcturan):
    call("learn", "-m", arcturan, stdin="\t".join(PAIR))
    nearest = json.loads(call("decode", "zorp.", "--json", "-m", arcturan).stdout)["nearest"]
    assert nearest[0] == {"source": PAIR[0], "target": PAIR[1], "similarity": 0.8, "learned": True}
    assert (
        "80%  zorp dat.  (learned)" in call("decode", "zorp.", "--explain", "-m", arcturan).stdout
    )


@pytest.mark.parametrize("suffix", ["tmx", "tsv", "csv", "jsonl"])
def test_the_memory_comes_back_whole(call, arcturan, tmp_path, suffix):
    call("learn", "-m", arcturan, stdin="\t".join(PAIR))
    assert call("export", "memory", "-m", arcturan, "-o", f"all.{suffix}").returncode == 0
    pairs = [*open_corpus(tmp_path / f"all.{suffix}").pairs()]
    assert pairs == [*smt.load(arcturan).memory] == [*open_corpus("arcturan").pairs(), PAIR]


def test_a_catalogue_keeps_its_one_language_in_tmx(call, tmp_path):
    (tmp_path / "a.po").write_text(
        'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "No"\nmsgstr "Nein"'
    )
    call("train", "a.po", "-o", "model")
    call("export", "memory", "-m", "model", "-o", "a.tmx")
    corpus = open_corpus(tmp_path / "a.tmx")
    assert [*corpus.pairs()] == [("No", "Nein")] and corpus.target_language == "de"


def test_what_cannot_be_learned_is_explained(call, arcturan, umbu_ungu):
    assert "of the kind numerals" in call("learn", "-m", umbu_ungu, stdin="a\tb\n").stderr
    assert call("learn", "-m", arcturan, stdin="").returncode == 1
    assert not (arcturan / "learned.jsonl").exists()
