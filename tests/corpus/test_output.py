import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.core.errors import OutputError
from smt.corpus import open_corpus, open_output, read_lines, write_pairs


@pytest.mark.parametrize("name", ["out.txt", "new/out.gz", "out.zst"])
def test_text_is_written(tmp_path, name):
    with open_output(tmp_path / name, []) as file:
        file.write("é\n")
    assert list(read_lines(tmp_path / name)) == ["é"]


@pytest.mark.parametrize("failure", [KeyboardInterrupt, SystemExit, BaseException])
def test_a_failure_leaves_the_old_file_and_no_other(saved, failure):
    path = saved("old")
    with pytest.raises(failure), open_output(path, []) as file:
        file.write("new")
        raise failure
    assert [entry.read_text() for entry in path.parent.iterdir()] == ["old"]


def test_an_input_is_refused_under_any_name(saved, tmp_path):
    path = saved("a\tb\n")
    (tmp_path / "link").hardlink_to(path)
    with pytest.raises(OutputError, match="also an input"):
        write_pairs(open_corpus(path), [True], tmp_path / "link")


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(OutputError, match="Cannot write"), open_output(tmp_path, []):
        pass


def test_ordinary_pairs_are_bare_tsv(tmp_path):
    corpus = open_corpus([("- Hi", 'Say "hi"'), ("x", "y"), ("a", "b")])
    write_pairs(corpus, [True, False, True], tmp_path / "kept")
    assert (tmp_path / "kept").read_text() == '- Hi\tSay "hi"\na\tb\n'


@pytest.mark.parametrize(("name", "separator"), [("kept.csv", ","), ("kept.tsv", "\t")])
def test_formulas_stay_text(tmp_path, name, separator):
    write_pairs(open_corpus([("=1+1", "@SUM(A1)")]), [True], tmp_path / name)
    rows = csv.reader((tmp_path / name).read_text().splitlines(), delimiter=separator)
    assert list(rows)[-1] == ["'=1+1", "'@SUM(A1)"]


def test_a_format_that_is_only_read_is_refused(tmp_path):
    with pytest.raises(OutputError, match=r"\.tsv, \.csv, \.jsonl or \.tmx"):
        write_pairs(open_corpus([("a", "b")]), [True], tmp_path / "kept.xlsx")


PARTS = ["en", "de", "word", "7", " ||| ", "<tmx>", 'msgid "', *'""\'=-(,; \t\r\ufeff\u2028é']
SIDE = st.lists(st.sampled_from(PARTS), min_size=1, max_size=4).map("".join).filter(str.strip)


@pytest.mark.parametrize("name", ["kept", "kept.tsv", "kept.csv", "kept.jsonl.gz"])
@given(st.lists(st.tuples(SIDE, SIDE), min_size=1, max_size=4))
def test_written_pairs_are_read_back_exactly(tmp_path, name, pairs):
    write_pairs(open_corpus(pairs), [True] * len(pairs), tmp_path / name)
    assert list(open_corpus(tmp_path / name).pairs()) == pairs


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="needs /dev/fd")
def test_a_file_that_the_shell_opened_is_appended_to(saved, tmp_path):
    path = saved("old\n")
    with path.open("a") as log:
        (tmp_path / "stdout").symlink_to(f"/dev/fd/{log.fileno()}")
        for name in (tmp_path / "stdout", f"/dev/fd/{log.fileno()}"):
            with open_output(name) as file:
                file.write("new\n")
        log.write("last\n")
    assert path.read_text() == "old\nnew\nnew\nlast\n"
