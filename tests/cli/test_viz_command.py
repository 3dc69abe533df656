import pytest


@pytest.fixture
def files(tmp_path):
    (tmp_path / "pairs.txt").write_text("eins zwei ||| one two\ndrei ||| three\n")
    (tmp_path / "links.svg").write_text("0-0 1-1\n0-0\n")
    return "pairs.txt", "--links", "links.svg"


def test_an_image_has_the_first_pair_unless_told_otherwise(run, files, tmp_path):
    assert "--lines" in run("viz", *files, "-o", "out.svg").stderr
    assert "drei" not in (tmp_path / "out.svg").read_text()
    run("viz", *files, "-o", "out.svg", "--lines", "2-", "--view", "matrix")
    assert "drei" in (tmp_path / "out.svg").read_text()


def test_a_page_with_gold_reports_the_error_rate(run, files, tmp_path):
    done = run("viz", *files, "--gold", "links.svg", "-o", "out.html")
    assert (done.returncode, done.stdout) == (0, "")
    assert "AER 0.0%" in done.stderr
    assert "2 sentence pairs" in (tmp_path / "out.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "links.svg"], "also an input"),
        (["-o", "out.jpg"], ".html, .svg, .png or .pdf"),
        (["-o", "out.svg", "--lines", "two"], "a line or a range"),
        (["-o", "out.svg", "--gold", "absent"], "absent"),
    ],
)
def test_mistakes_write_nothing(run, files, tmp_path, arguments, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = run("viz", *files, *arguments)
    assert done.returncode != 0
    assert message in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_with_no_corpus_it_draws_the_newest_model(run, tmp_path):
    import smt

    assert "no suitable model" in run("viz", "-o", "out.html").stderr
    smt.train("arcturan").save(tmp_path / "models" / "alien")
    assert "alien" in run("viz", "-o", "out.html").stderr
    assert 'id="pass"' in (tmp_path / "out.html").read_text(encoding="utf-8")
