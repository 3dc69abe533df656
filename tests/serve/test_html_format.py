import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("starlette")

from smt.serve.markup import translate_html


def shout(text):
    return re.sub(r"<x\d>|[^<]+", lambda part: part[0] if "<" in part[0] else part[0].upper(), text)


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ("<p>one</p>\n<p>two</p>", "<p>ONE</p>\n<p>TWO</p>"),
        (
            '<a href="/x?a=1&amp;b" title="a > b">go</a> on',
            '<a href="/x?a=1&amp;b" title="a > b">GO</a> ON',
        ),
        ("fish &amp; caf&eacute; &lt;b&gt;", "FISH &amp; CAFÉ &lt;B&gt;"),
        ("1 < 2", "1 &lt; 2"),
        (
            "a<script>if (a<b) x()</script><!-- note -->b",
            "A<script>if (a<b) x()</script><!-- note -->B",
        ),
        ("run <code>ls <b>-l</b></code> now", "RUN <code>ls <b>-l</b></code> NOW"),
        ('<div translate="no">a<div>b</div>c</div>d', '<div translate="no">a<div>b</div>c</div>D'),
        ("a &lt;x0&gt; <b>c</b> d", "A &lt;x0&gt; <b>C</b> D"),
        ("a <pre>never closed", "A <pre>never closed"),
    ],
)
def test_only_text_is_translated(document, expected):
    assert translate_html(document, shout) == expected


def test_a_sentence_stays_whole_and_its_tags_stay_in_order():
    def backwards(text):
        return " ".join(reversed(text.split()))

    assert translate_html("<p>a <b> b c </b>\nd</p>", backwards) == "<p>d <b> c b </b> a</p>"


@given(
    st.lists(st.sampled_from(["<p>", "</p>", "<b>", "</b>", "<br>", "<code>", "a", " ", "&lt;"]))
)
def test_no_tag_is_lost_whatever_the_translator_does(pieces):
    document = "".join(pieces)
    translated = translate_html(document, lambda _: "<i>")
    assert re.findall("<.*?>", translated) == re.findall("<.*?>", document)


def test_a_reference_of_any_length_is_read_as_a_browser_reads_it():
    document = f"&#{'0' * 5000}65; &#{'9' * 5000}; &#{'0' * 5000};"
    assert translate_html(document, str) == "A \ufffd \ufffd"
