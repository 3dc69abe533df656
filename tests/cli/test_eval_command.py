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
