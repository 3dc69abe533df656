import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt import SmtError
from smt.documents.reading import open_document
from tests.documents.harness import WORDS, check_translated, check_unchanged, quick


def subtitles(cues, format="srt", seconds=2):
    times = [f"00:00:{n * seconds:02},000 --> 00:00:{n * seconds + 1:02},500" for n in range(9)]
    text = "\n".join(f"{n + 1}\n{times[n]}\n{cue}\n" for n, cue in enumerate(cues))
    return text if format == "srt" else "WEBVTT\n\nNOTE a\n\n" + re.sub(r",(?=\d)", ".", text)


@pytest.mark.parametrize(
    ("cues", "segments", "translations", "expected"),
    [
        (["Open the\ndoor now."], ["Open the door now."], ["a bb cc d."], ["a bb\ncc d."]),
        (["Well,\nit is open."], ["Well, it is open."], ["Aa bb cc, d e."], ["Aa bb cc,\nd e."]),
        (["One\ntwo"], ["One two"], ["x"], ["x"]),
        (["- Who?\n- Me. - No."], ["Who?", "Me.", "No."], "abc", ["- a\n- b - c"]),
        (["<i>- Who?\n-Me.</i>"], ["Who?", "Me."], "ab", ["<i>- a\n-b</i>"]),
        (["[door]\n♪ La ♪"], ["[door]", "♪ La ♪"], "ab", ["a\nb"]),
        (["No\nMAN: (sighs) Yes"], ["No", "MAN:", "(sighs)", "Yes"], "abcd", ["a\nb c d"]),
        (["I saw\n(my) dog"], ["I saw (my) dog"], ["a b"], ["a\nb"]),
        (["-5 is cold"], ["-5 is cold"], ["x"], ["x"]),
        (["{\\an8}<i>One</i>\n<i>two</i>"], ["One two"], ["a b"], ["{\\an8}<i>a\nb</i>"]),
        (["A <b>red</b> door"], ["A <1>red</1> door"], ["<1>x</1> y"], ["<b>x</b> y"]),
        (
            ["I saw", "a dog.", "It ran."],
            ["I saw a dog.", "It ran."],
            ["a b c d", "e"],
            ["a b", "c d", "e"],
        ),
        (["<i>I saw</i>", "<i>a dog</i>"], ["I saw a dog"], ["x"], ["<i>x</i>", "<i>…</i>"]),
        (["<i>I saw</i>", "a dog"], ["I saw", "a dog"], "ab", ["<i>a</i>", "b"]),
        (["I saw", "a dog"], ["I saw a dog"], ["我看见狗"], ["我看", "见狗"]),
        (
            ["♪", "", "1999", "One\n\nTwo"],
            ["1999", "One Two"],
            ["1", "a b"],
            ["♪", "", "1", "a\nb"],
        ),
    ],
)
def test_sentences(cues, segments, translations, expected):
    document = open_document(subtitles(cues).encode(), "srt")
    assert document.segments == segments
    assert document.write(list(translations)).decode() == subtitles(expected)


def test_a_number_stays_however_it_is_written():
    text = subtitles(["One.", "Two.", "Three."]).replace("\n2\n", "\n\ufeff2.\n")
    document = open_document(text.replace("\n\n3", "\n3").encode(), "srt")
    assert document.segments == ["One.", "Two.", "Three."]


def test_a_long_pause_ends_a_sentence():
    text = subtitles(["I saw", "a dog"], seconds=5)
    assert open_document(text.encode(), "srt").segments == ["I saw", "a dog"]


def test_voices_references_and_karaoke():
    cues = ["<v Ann>A &amp; b\n<v Bo>No", "A <00:00:02.100>b <00:00:02.200>c"]
    document = open_document((subtitles(cues, "vtt") + "\nNOTE end\n").encode(), "vtt")
    assert document.segments == ["A & b", "No", "A <1></1>b <2></2>c"]
    expected = ["<v Ann>x --&gt;\n<v Bo>y", "z <00:00:02.100>c <00:00:02.200>b"]
    written = document.write(["x -->", "y", "z <2></2>c <1></1>b"])
    assert written.decode() == subtitles(expected, "vtt") + "\nNOTE end\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Just text.\n", "there are no subtitles"),
        (subtitles("ab").replace("00:00:02,000", "0x:02"), "line 6: these times cannot be read"),
        (subtitles("ab").replace("-->", "->"), "line 2: these times cannot be read"),
    ],
)
def test_faults_are_named(text, cause):
    with pytest.raises(SmtError, match=cause):
        open_document(text.encode(), "srt")


LINE = st.lists(WORDS | WORDS.map("a <b>{}</b>".format), max_size=4).map(
    lambda x: " ".join([*x, "z"])
)
CUES = st.lists(st.lists(LINE, min_size=1, max_size=3).map("\n".join), max_size=5)


@quick
@given(CUES, st.sampled_from(["srt", "vtt"]), st.sampled_from(["\n", "\r\n", "\r"]), st.integers())
def test_any_file(cues, format, line_end, seed):
    for seconds in (2, 5):
        data = subtitles(cues, format, seconds).replace("\n", line_end).encode("utf-8-sig")
        check_unchanged(data, format)
    for written in check_translated(data, format, seed=seed):
        assert re.findall(rb"\S+ --> \S+", written) == re.findall(rb"\S+ --> \S+", data)
