import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from smt.documents.reading import open_document
from tests.documents.harness import MARKUP_LIKE, WORDS, check_translated, check_unchanged, quick

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TEXT = (
    st.lists(WORDS | st.sampled_from(["\\*", "&amp;"]), max_size=2)
    .map(" ".join)
    .map("a {} z".format)
)
SPANS = ["{}", "*{}*", "__{}__", "~~{}~~", "[{}](<a b>)", "[{}][ref]", "<u>{}</u>", "`*` {}"]
SPAN = st.builds(str.format, st.sampled_from([*SPANS, "**_{}_ a**", "<http://a.b> {}"]), TEXT)
SENTENCE = st.lists(SPAN, min_size=1, max_size=3).map(" a ".join)
BLOCKS = [
    "{}",
    "## {} ##",
    "{}\n---",
    "> 1. {}\n>    a",
    "- [ ] a {}",
    "| {} |\n|-|",
    "```\n{}\n```",
]
BLOCK = st.builds(str.format, st.sampled_from(BLOCKS), SENTENCE)


def translated(text, *translations):
    return open_document(text.encode(), "markdown").write(translations).decode()


@pytest.mark.parametrize(
    ("text", "segments"),
    [
        ("---\ntitle: A\n---\n# One {#id}\n\n    code\n", ["One"]),
        (
            "> - One *two\r\n>   three*  \r\nfour\\\n> five",
            ["One <1>two three</1>", "four", "five"],
        ),
        ('See [a](b "Title") ![An *x*](c).', ["See <1>a</1> <2/>.", "Title", "An <1>x</1>"]),
        ("| a \\| b | `c\\|d` e |\n|-|-|\n| a | a |", ["a | b", "<1/> e", "a", "a"]),
        (
            "One[^n].\n\n[^n]: Note\n\n    More\n\n[r]: /a 'Title'",
            ["One<1></1>.", "Note", "More", "Title"],
        ),
        ("> [!NOTE]\n> Go to https://a.b/c_d_. $x_1$ {{ a|b }}", ["Go to <1/>_. <2/> <3/>"]),
        ("::: tip\nOne <kbd>*x*</kbd> <b>y</b>\n:::", ["One <1/> <2>y</2>"]),
        ('<div translate="no">\n\nOne\n\n</div>\n\n<p>Two <img alt="x">', ["Two <1/>", "x"]),
        ('{% if a %}See [it]({{< ref "b" >}}).{% endif %}', ["See <1>it</1>."]),
        ("As [@doe, p. 3] says, [@me](a)", ["As <1/> says, <2>@me</2>"]),
        (":warning: At 10:30: go", ["<1/> At 10:30: go"]),
        ("The <code> tag\n\nNext", ["The", "Next"]),
    ],
)
def test_what_is_translated(text, segments):
    assert open_document(text.encode(), "markdown").segments == segments
    check_unchanged(text.encode(), "markdown")


@quick
@given(st.lists(BLOCK, max_size=4), st.integers())
def test_any_text(blocks, seed):
    def tags(data):
        return sorted(re.findall("<[^>]*>", RENDERER.render(data.decode())))

    data = "\n\n".join([*blocks, "[ref]: /a\n"]).encode()
    check_unchanged(data, "markdown")
    others = [*MARKUP_LIKE, "-", ">", "=", "!", "$a$", "[ref]", "```", "~a~"]
    for written in check_translated(data, "markdown", markup_like=others, seed=seed):
        assert tags(written) == tags(data)


@pytest.mark.parametrize(
    "draft", ["# a", "1. a", "- a", "+ a", "> a", "---", "===", "a #", "[a]: b"]
)
@pytest.mark.parametrize("form", ["{}", "# {}", "a  \n{}", "- {}"])
def test_a_draft_starts_no_block(draft, form):
    written = translated(form.format("b"), *["a"] * form.count("a"), draft)
    expected = RENDERER.render(form.format("XXX")).replace("XXX", draft.replace(">", "&gt;"))
    assert RENDERER.render(written) == expected


@pytest.mark.parametrize(
    ("text", "translation", "expected"),
    [
        ("_a_ b", "x<1> y </1>z", "x _y_ z"),
        ("_a_ b", "x<1>y</1>z", "x*y*z"),
        ("**a** b", "x<1>«y»</1>z", "x<strong>«y»</strong>z"),
        ("*a* *b*", "<1>x</1><2>y</2>", "<em>x</em><em>y</em>"),
        ("`a` or `b`", "<1/><2/>", "`a` `b`"),
        ("a [b](c)", "x!<1>y</1>", "x\\![y](c)"),
        ("a[^1] b", "<1></1>: SOME_NAME $x", "[^1]\\: SOME_NAME $x"),
        ("[The\ndoor] is\n\n[the door]: /a", "<1>x</1>(y)", "[x][The door]\\(y)\n\n[the door]: /a"),
    ],
)
def test_codes_keep_their_meaning(text, translation, expected):
    assert translated(text, translation) == expected


def test_a_link_to_a_heading_still_finds_it():
    links = "See [a](#use-x_y) [b][c] [d](#end-1) [e](#own)\n\n[c]: #caf%C3%A9\n\n"
    text = links + "# Use `x_y`!\nCafé\n===\n# End\n# End\n# Own {#own}\n# Unlinked\n"
    check_unchanged(text.encode(), "markdown")
    document = open_document(text.encode(), "markdown")
    written = document.write([None, *(segment.upper() for segment in document.segments[1:])])
    assert written.decode() == links + (
        '# <a id="use-x_y"></a>USE `x_y`!\n<a id="café"></a>CAFÉ\n===\n'
        '# END\n# <a id="end-1"></a>END\n# OWN {#own}\n# UNLINKED\n'
    )
