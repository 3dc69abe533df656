import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import smt
from smt.core.errors import InputError
from smt.documents.reading import open_document
from tests.documents.harness import MARKUP_LIKE, WORDS, check_translated, check_unchanged, quick

BOOK = r"""\id PSA A remark
\ide UTF-8
\h Psalms
\c 1
\s1 The \nd Lord\nd* leads
\r (Mark 1:1)
\q1
\v 1-2 \va 3\va* The \w door|lemma="door"\w* opens,\f + \fr 1:1 \ft Or \fq gate\f*
\b
\q2 and it
shuts.\x - \xo 1:1 \xt Gen 1:1\x*
\p
\v 3 \qt-s |who="A"\*\wj Come~in, \+add you\+add*.\wj*\qt-e\* \fig A map|src="a.png"\fig*
\tr \tc1 Left \tcr2 Right \fig Old|b.png|col|||Caption|1:3\fig*
"""
RESERVED = {"\\", "\\n", "\\v", "|", "~", "//", "{\\an8}"}
TEXT = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)
SPANS = [
    "{}",
    "{}",
    r"\add {}\add*",
    r'\w {}|strong="G1"\w*',
    r"\wj a \+nd {}\+nd*\wj*",
    r"a\f + \fr 1:1 \ft {}\f*",
    r"a \xt Gen 1\xt* {}",
    r"a \ts\* {}",
]
SPAN = st.builds(str.format, st.sampled_from(SPANS), TEXT)
STARTS = st.sampled_from([r"\v 1 ", r"\v 2-3 ", r"\p ", r"\s1 ", r"\c 2 \d ", r"\tr \tc1 "])
LINE = st.builds(lambda start, spans: start + " ".join(spans), STARTS, st.lists(SPAN, max_size=3))


def translated(book, *translations):
    return open_document(book.encode(), "usfm").write(translations).decode()


def test_what_is_translated():
    assert open_document(BOOK.encode(), "usfm").segments == [
        "Psalms",
        "The <1>Lord</1> leads",
        "The <1>door</1> opens,<2></2> <3></3>and it shuts.",
        "Or",
        "gate",
        "Come\xa0in, <1>you</1>.",
        "A map",
        "Left",
        "Right",
        "Caption",
    ]
    check_unchanged(BOOK.encode(), "usfm")


@quick
@given(st.lists(LINE), st.sampled_from(["\n", "\r\n"]), st.integers())
def test_any_book(lines, line_end, seed):
    data = line_end.join([r"\id MAT", *lines, ""]).encode()
    check_unchanged(data, "usfm")
    others = [text for text in MARKUP_LIKE if text not in RESERVED]
    markers = re.compile(rb"\\\+?(\w+\*?)")
    for written in check_translated(data, "usfm", markup_like=others, seed=seed):
        assert sorted(markers.findall(written)) == sorted(markers.findall(data))
        for pattern in rb"(?m)^\\\w+", rb"\\[cv] \S+":
            assert re.findall(pattern, written) == re.findall(pattern, data)


@pytest.mark.parametrize(
    ("verse", "translation", "expected"),
    [
        ("a\n\\q1 b\n\\q2 c", "x <2></2>y<1></1>, z", "x\n\\q1 y,\n\\q2 z"),
        ("\\add a\\add*\n\\q2 b", "<1>x <2></2>y</1> z", "\\add x y\\add*\n\\q2 z"),
        (r"a \wj b \+nd c\+nd*\wj*", "<2>x</2> <1>y</1>", r"\nd x\nd* \wj y\wj*"),
        (r"\wj a\wj* \xt Gen\xt*", "<1>x <2/></1>", r"\wj x \+xt Gen\+xt*\wj*"),
        (r"a \w b\w*", r"\v 2 ~ // http://x | <1>|</1>", r"⧵v 2 ∼ ∕/ http://x | \w ∣\w*"),
    ],
)
def test_markers_keep_their_meaning(verse, translation, expected):
    assert translated(f"\\v 1 {verse}\n", translation) == f"\\v 1 {expected}\n"


def test_a_translation_does_not_join_the_verse_number():
    assert translated(r"\v 1\add a\add* b", "2 <1>x</1>") == r"\v 1 2 \add x\add*"


@pytest.mark.parametrize(
    ("book", "message"),
    [
        ("\\id MAT\n\\v 1 a\\f + \\ft b\n\\v 2 c", r"line 2: \\f is not closed"),
        ("\\id MAT\n\\v one", r"line 2: \\v has no number"),
        ("Plain text", "not USFM"),
    ],
)
def test_a_broken_book_is_refused(book, message):
    with pytest.raises(InputError, match=message):
        open_document(book.encode(), "usfm")


@pytest.mark.accuracy
def test_a_drafted_book_has_the_markers_and_verses_of_its_source(shared_data, tmp_path):
    def markers(path):
        return re.findall(r"\\(?:[cv]|fr) \S+|\\\w+\*?", path.read_text(encoding="utf-8"))

    first, *others = sorted((shared_data / "usfm" / "en").iterdir())
    model = smt.train([*others, *(shared_data / "usfm" / "es").iterdir()])
    smt.translate_file(model, first, tmp_path / "draft.sfm")
    assert markers(tmp_path / "draft.sfm") == markers(first)
    assert " Dios " in (tmp_path / "draft.sfm").read_text(encoding="utf-8")


def test_a_no_break_space_and_an_optional_break_stay_markup():
    document = open_document(rb"\id MAT\c 1\v 1 He said // 10~000 men", "usfm")
    assert document.segments == ["He said <1></1> 10\xa0000 men"]
    written = document.write(["Er sagte:<1></1> 10\xa0000 Mann"])
    assert written.endswith(b"Er sagte: // 10~000 Mann")
