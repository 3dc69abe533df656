import re

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.documents.html import translate_fragment
from smt.documents.reading import open_document
from tests.documents.harness import WORDS, check_translated, check_unchanged, quick

TEXT = st.lists(WORDS | st.just("&amp;"), min_size=1, max_size=3).map("\n ".join).map("a {}".format)
INLINE = [
    "<b>{}</b> a",
    '<q cite="/?a=1&amp;b>">{}</q> a',
    "{} <code>x &lt; <i>y</i></code>",
    "{} <img src=a.png>",
    "a<!-- <p> --> {}",
]
SENTENCE = st.recursive(TEXT, lambda s: st.builds(str.format, st.sampled_from(INLINE), s))
BLOCKS = ["<p>{}</p>", "<ul><li><a href=a>a</a> {}</ul>", "<div>{}<br><script>a<b</script></div>"]
BLOCK = st.builds(str.format, st.sampled_from(BLOCKS), SENTENCE)


@pytest.mark.parametrize(
    ("page", "segments"),
    [
        (
            "<title>A &amp; B</title><p>One\n  <b>two</b>.<p>Three",
            ["A & B", "One <1>two</1>.", "Three"],
        ),
        ("<p>See <img alt='A door' src=a title=Door>", ["See <1/>", "A door", "Door"]),
        ('<meta name=description content="Hi"><meta name=robots content=all>', ["Hi"]),
        ("<input type=submit value=Go><br><input value=id placeholder=Name>", ["Go", "Name"]),
        ("a <span translate=no title=t>b <i>c</i></span> d", ["a <1/> d"]),
        ('<div class="notranslate">a<p translate=yes>b</p>c</div>d', ["b", "d"]),
        ("<ul><li translate=no>a<li>b</ul><p translate=no>c<div>d</div>", ["b", "d"]),
        ("<textarea>a<p>b</textarea><style>p{}</style><pre>c</pre><?php $a->b ?>", []),
        ("<a href=a>Home</a> | <a href=b>About us</a>", ["Home", "About us"]),
        ("a <b>b <i>c</b> d</i>", ["a", "b", "c", "d"]),
        (f"&#{'0' * 5000}65; &#{'9' * 5000}; 1 <b", ["A \ufffd 1 <b"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_translated(page, segments):
    assert open_document(page.encode(), "html").segments == segments
    check_unchanged(page.encode(), "html")


@quick
@given(st.lists(BLOCK, min_size=1, max_size=4), st.integers())
def test_any_page(blocks, seed):
    def elements(data):
        found = lxml.html.fromstring(data).iter("*")
        return sorted((element.tag, element.items()) for element in found)

    data = "\r\n".join(blocks).encode()
    check_unchanged(data, "html")
    for written in check_translated(data, "html", seed=seed):
        assert elements(written) == elements(data)


def test_attributes_and_the_encoding_hold_any_translation():
    page = b"<meta charset=ISO-8859-1><img alt=\x93a\x94 title='b'>"
    written = open_document(page, "html").write(['x "y" \u0416', "it's <é>"])
    image = lxml.html.fromstring(written).find(".//img")
    assert dict(image.items()) == {"alt": 'x "y" \u0416', "title": "it's <é>"}


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<p>one</p>\n<p>two</p>", "<p>ONE</p>\n<p>TWO</p>"),
        ('<a href="x" title="a > b">go</a> on', '<a href="x" title="a > b">GO</a> ON'),
        ("fish &amp; caf&eacute; &lt;b&gt;", "FISH &amp; CAFÉ &lt;B&gt;"),
        ("a < 2", "A &lt; 2"),
        ("a<script>a<b</script><!-- note -->b", "A<script>a<b</script><!-- note -->B"),
        ("run <code>ls <b>-l</b></code> now", "RUN <code>ls <b>-l</b></code> NOW"),
        ('<div translate="no">a<div>b</div>c</div>d', '<div translate="no">a<div>b</div>c</div>D'),
        ("a &lt;1&gt; <b>c</b> d", "A &lt;1&gt; <b>C</b> D"),
        ("a <pre>never closed", "A <pre>never closed"),
    ],
)
def test_in_a_fragment_only_text_is_translated(page, expected):
    assert translate_fragment(page, str.upper) == expected


def test_in_a_fragment_tags_move_with_their_words():
    known = {"<1>red</1> door": "puerta <1>roja</1>", "<1>a</1> <2>b</2>": "<2>B</2> <1>A</1>"}
    page = "<b>red</b> door<br><b>a</b> <i>b</i>"
    translated = translate_fragment(page, lambda text: known.get(text, text.upper()))
    assert translated == "puerta <b>roja</b><br><i>B</i> <b>A</b>"


@given(
    st.lists(st.sampled_from(["<p>", "</p>", "<b>", "</b>", "<br>", "<code>", "a", " ", "&lt;"]))
)
def test_in_a_fragment_none_is_lost_whatever_the_translator_does(pieces):
    page = "".join(pieces)
    translated = translate_fragment(page, lambda _: "<i>")
    assert re.findall("<.*?>", translated) == re.findall("<.*?>", page)


@pytest.mark.parametrize(
    ("target", "root"), [("pt_BR", '<html lang="pt-BR">'), ("ar", '<html dir="rtl" lang="ar">')]
)
def test_a_page_names_its_new_language_and_keeps_its_quotations(target, root):
    page = b"<html lang=en-US><p>a <q lang=fr>non</q> <code lang=en>b</code>"
    check_unchanged(page, "html", source="en", target=target)
    document = open_document(page, "html", source="en", target=target)
    written = document.write([segment.upper() for segment in document.segments])
    assert written.decode() == root + "<p>A <q lang=fr>non</q> <code lang=en>b</code>"


@pytest.mark.parametrize(
    "template",
    [
        "{% if a > b %}W <b>W</b>{% else %}W{% endif %}",
        "W {{ a && b|c:'d' }} W {# a <b> #} W {{ a <b }}",
        '<html lang="{{ code }}"><p lang="{{ a }}">W<div lang="de" dir="{{ b }}">W',
        "W <%= a > b %> W <% if (a) { %> W",
        '<a {% if a > b %}class=c{% endif %} title="{% trans "a b" %}">W</a>',
        """<img alt="a {{ b|c:'d' }}" title="a {{ b:"c" }}">W""",
    ],
)
def test_the_tags_of_a_template_stay_as_they_are(template):
    document = open_document(
        template.replace("W", "word").encode(), "html", source="de", target="de"
    )
    written = document.write([segment.upper() for segment in document.segments])
    assert written.decode() == template.replace("W", "WORD")


@pytest.mark.parametrize("space", ["\xa0", "&nbsp;"])
def test_a_no_break_space_is_named_only_where_the_page_knows_the_name(space):
    assert open_document(f"a{space}b".encode(), "html").write(["c\xa0!"]) == f"c{space}!".encode()


def test_a_form_submits_what_it_did():
    page = b'<select><option>Red<option value="g">Green</option><option>Blue</option></select><p>Go'
    assert open_document(page, "html").segments == ["Green", "Go"]
