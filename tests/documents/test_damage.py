"""A damaged file is refused, or else it can be drafted. It never ends in a traceback."""

import pytest

from smt import SmtError
from smt.documents.reading import open_document

CUES = (
    "1\n00:00:01.000 --> 00:00:02.000\n<i>- I saw</i>\n<i>the</i>\n\n"
    "2\n00:00:02.000 --> 00:00:03.000\n<i>dog.</i>\n\n"
    "3\n00:00:04.000 --> 00:00:05.000\n<v A>A <b>b</b> &amp;\n- <00:00:04.500>c\n"
)
SAMPLES = {
    "po": [
        'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: ru\\n'
        'Plural-Forms: nplurals=2; plural=n%10!=1;\\n"\n\n#~ msgid "a"\n#~ msgstr ""\n'
        '#, c-format\nmsgid "One \\303\\251"\nmsgid_plural "%d b"\nmsgstr[0] ""\nmsgstr[1] ""\n',
        'msgid ""\nmsgstr "Language: pt_BR\\n"\n\nmsgid "a"\nmsgid_plural "b"\nmsgstr[0] ""\n',
    ],
    "xliff": [
        '<?xml version="1.0" encoding="UTF-8"?>\n<xliff version="1.2">\n<file>\n<trans-unit>\n'
        '<source>a</source>\n<seg-source><mrk mtype="seg" mid="1">a <x/></mrk></seg-source>\n'
        '<target/>\n<note from="smt">b</note>\n</trans-unit>\n</file>\n</xliff>\n',
        '<xliff version="2.0">\n<file>\n<unit>\n<notes>\n<note>a</note>\n</notes>\n<segment>\n'
        '<source>a <pc id="1">b</pc></source>\n</segment>\n</unit>\n</file>\n</xliff>\n',
    ],
    "srt": [CUES],
    "vtt": ["WEBVTT\n\n" + CUES],
    "json": ['{\n"a": ["b <0>c</0>\\n", 1],\n"d": {"e": "\\u00e9"}\n}\n'],
}


@pytest.mark.parametrize("format", SAMPLES)
def test_mutations(format, fuzzed):
    drafted = 0
    for text in fuzzed(SAMPLES[format]):
        try:
            document = open_document(text.encode(), format)
        except SmtError:
            continue
        assert document.write([None] * len(document.segments)) == text.encode()
        open_document(document.write(["x я"] * len(document.segments)), format)
        drafted += 1
    assert drafted
