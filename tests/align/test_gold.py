import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smt.align.formats.gold import Gold, accuracy, parse_gold, parse_links
from smt.core.errors import InputError

GOLD = [
    Gold(frozenset({(0, 1)}), frozenset({(0, 1), (2, 0)})),
    Gold(frozenset(), frozenset()),
    Gold(frozenset({(1, 1)}), frozenset({(1, 1)})),
]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("0-1 2?0\n\n1-1", {}),
        ("0-1 2p0 \r\n\r\n1-1", {}),
        ("1-2 3p1\n\n2-2", {"one_based": True}),
        ("1-0 0?2\n\n1-1", {"reverse": True}),
        ("a b c\tx y\t0-1 2?0\na\tx\t\n1-2 b\tx y\t1-1", {}),
        ("a ||| x ||| 0-1 2?0\na ||| x ||| \n1-1", {}),
        ("0-1:0.9 2?0:1e-3:0.5 NULL-3:0.1\n4-NULL\n1-1:1", {}),
        ("0001 1 2 S\n0001 3 1 P 0.5\n0001 0 4\n\n0003 2 2", {}),
    ],
)
def test_dialects(text, options):
    assert parse_gold(text.split("\n"), **options) == GOLD


def test_aer_by_its_definition():
    found = accuracy(parse_links(["0-1 2-0 5-5", "", ""]), GOLD)
    assert found == pytest.approx((2 / 3, 1 / 2, 1 - 3 / 5))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("0-0\n0-x", {}, "g.txt, line 2"),
        ("1-1\n0-1", {"one_based": True}, "line 2: 0-1 counts from 0"),
        ("1 1 1\n1-1", {}, "line 2"),
        ("1 1 1\n999999999 1 1", {}, "skips most numbers"),
    ],
)
def test_mistakes_are_named(text, options, message):
    with pytest.raises(InputError, match=message):
        parse_gold(text.split("\n"), "g.txt", **options)


def test_unequal_counts_are_refused():
    with pytest.raises(InputError, match="for 2 pairs and gold links for 3"):
        accuracy([[], []], GOLD)


@settings(max_examples=500)
@given(st.lists(st.text("01 -?p:\tSP.|٣", max_size=12), max_size=4), st.booleans())
def test_any_text_is_read_or_refused(lines, one_based):
    with suppress(InputError):
        assert all(gold.sure <= gold.possible for gold in parse_gold(lines, one_based=one_based))


def test_needs_no_numba(corpora):
    code = "import sys, smt.align.formats.gold; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=corpora.parent)
