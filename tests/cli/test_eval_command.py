import pytest


@pytest.mark.parametrize(
    ("gold", "said"),
    [
        ("0-0 1?1\n0-1\n", "precision = 66.67%\nrecall = 50.00%\nAER = 40.00%\n"),
        ("\ufeff0-0  1?1 \r\n0-1", "AER = 40.00%"),
        ("0-0 1?1\n0-1\n\n", "The extra lines are blank"),
        ("0-0 1?1\n", "gold links for 1"),
        ("0-0\n0_1\n", "gold, line 2"),
    ],
)
def test_links_are_scored_or_the_fault_is_named(call, tmp_path, gold, said):
    (tmp_path / "links").write_text("0-0 1-1\n0-0\n")
    (tmp_path / "gold").write_bytes(gold.encode())
    done = call("eval", "--links", "links", "--gold", "gold")
    assert said in done.stdout + done.stderr
    assert (done.returncode == 0) == ("AER" in said)


@pytest.mark.parametrize(
    ("links", "gold", "options", "said"),
    [
        ("0-0\n0-2\n", "a\tx\t0-0\na\tx y\t0-1\n", [], "links, line 2: the link 0-2 does not"),
        ("0-0\n0-1\n", "a\tx\t0-0\na\tx y\t1?0\n", [], "gold, line 2: the link 1-0 does not"),
        ("a\tx\t0-0\n", "1-1\n", [], "gold, line 1: the link 1-1 does not fit 1 source and 1"),
        ("a\tx\t0-0\n", "1-1\n", ["--gold-one-based"], "AER = 0.00%"),
        ("0-1\n", "x y\ta\t1-0\n", ["--gold-reversed"], "AER = 0.00%"),
        ("0-1\n", "a\tx y\t1-0\n", ["--gold-reversed"], "AER = 0.00%"),
        ("0-0\n", "a ||| b\tx\t0-0\n", [], "AER = 0.00%"),
        ("0-0 1-1\n" * 10, "1-1 2-2\n" * 10, [], "gold never has position 0"),
    ],
)
def test_a_link_that_does_not_fit_is_named(call, tmp_path, links, gold, options, said):
    (tmp_path / "links").write_text(links)
    (tmp_path / "gold").write_text(gold)
    done = call("eval", "--links", "links", "--gold", "gold", *options)
    assert said in done.stdout + done.stderr
    assert (done.returncode == 1) == ("does not" in said)


def test_train_and_eval_tokenise_alike_unless_told_otherwise(call, tmp_path):
    (tmp_path / "c").mkdir()
    for split in ("train", "test"):
        (tmp_path / f"c/{split}.en").write_text("one two\ntwo one\none\n")
        (tmp_path / f"c/{split}.th").write_text("abc def\ndef abc\nabc\n")
    assert "BLEU 100.0" in call("train", "c", "--source", "en").stdout
    assert "BLEU = 100.00" in call("eval", "c").stdout
    assert "tok:intl" in call("eval", "c", "--tokenize", "intl", "--tokenized").stdout
    assert "Choose from: 13a" in call("eval", "c", "--tokenize", "14b").stderr
