import json
from pathlib import Path

import pytest

SAVED = Path(__file__).parent.parent / "models" / "format-1" / "aligner"
PAIRS = "the house ||| das Haus\nthe book ||| das Buch\n ||| leer\na book ||| ein Buch\n"
LINKS = "0-0 1-1\n0-0 1-1\n\n0-0 1-1\n"


def test_stdin_keeps_every_line_and_shows_each_pass(run):
    done = run("align", stdin=PAIRS)
    assert (done.returncode, done.stdout) == (0, LINKS)
    assert done.stderr.count("empty side: 1") == 1
    assert "Pass 1 of" in done.stderr and "log-likelihood" in done.stderr


def test_saved_model_remembers_its_settings(run, tmp_path):
    run("align", "--save", "model", "--tokenized", "--max-length", 2, "-o", "links", stdin=PAIRS)
    assert (tmp_path / "links").read_text() == LINKS
    new = "a house! ||| ein Haus\nthe a book ||| das ein Buch\n"
    done = run("align", "-m", "model", "--json", "-q", stdin=new)
    first, second = map(json.loads, done.stdout.splitlines())
    assert first["source_tokens"] == ["a", "house!"] and first["links"][0]["target"] == [0, 3]
    assert second["links"] == [] and "over 2 tokens: 1" in done.stderr
    done = run("align", "-m", "model", "--max-length", 3, "--method", "grow-diag", stdin=new)
    assert done.stdout.splitlines()[1] == "0-0 1-1 2-2"


def test_glossary_follows_the_languages_of_the_corpus(run, tmp_path):
    (tmp_path / "pairs.tsv").write_text("en\tde\nred wine\tWein rot\n")
    (tmp_path / "terms.tsv").write_text("de\ten\nrot\tred\n")
    (tmp_path / "bare.tsv").write_text("red\trot\n")
    for name in ("terms.tsv", "bare.tsv"):
        assert run("align", "pairs.tsv", "--glossary", name).stdout.startswith("0-1")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["align", "pairs", "-o", "pairs"], "also an input"),
        (["score", "pairs", "-o", "pairs"], "also an input"),
        (["align", "pairs", "--save", "pairs"], "not a model"),
        (["align", "pairs", "-m", "missing"], "no model at missing"),
        (["align", "pairs", "-m", SAVED, "--aligner", "ibm1"], "learns nothing more"),
        (["align", "pairs", "--max-length", 1, "--save", "model"], "raise --max-length"),
    ],
)
def test_mistakes_leave_nothing_behind(run, tmp_path, arguments, message):
    (tmp_path / "pairs").write_text(PAIRS)
    done = run(*arguments)
    assert done.returncode and message in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["pairs"]
    assert (tmp_path / "pairs").read_text() == PAIRS


def test_score_prints_numbers_or_keeps_pairs(run, tmp_path):
    run("align", "arcturan", "--save", "model")
    good = "wat jjat bichat.\tlalok farok ororok.\n"
    pairs = good + "wat jjat bichat.\tanok plok nok.\n"
    scores = list(map(float, run("score", "-m", "model", stdin=pairs).stdout.split()))
    assert scores[0] > 0.5 > scores[1]
    done = run("score", "-m", "model", "--keep", 0.5, "-o", "kept.tsv", stdin=pairs)
    assert (tmp_path / "kept.tsv").read_text() == good and "Kept 1 of 2" in done.stderr


def test_lexicon_shows_a_textbook_table_with_the_empty_word(run):
    run("align", "--aligner", "ibm1", "--passes", 1, "--save", "m", stdin="a ||| x y\nb ||| x\n")
    rows = "NULL x 0.666667|NULL y 0.333333|a x 0.5|a y 0.5|b x 1|"
    assert run("lexicon", "-m", "m", "--table").stdout == rows.replace(" ", "\t").replace("|", "\n")
    assert run("lexicon", "-m", "m", "--table", "B").stdout == "b\tx\t1\n"
    assert run("lexicon", "-m", "m", "x").stdout.split()[:4] == ["x", "2", "from", "b"]


def test_a_skipped_pair_is_named_by_its_row_in_the_file(run, tmp_path):
    (tmp_path / "pairs.csv").write_text("en,de\nred,rot\nwine,\nblue,blau\n")
    assert "empty side: 1 (row 3)." in run("align", "pairs.csv").stderr
