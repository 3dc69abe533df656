import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from smt import SmtError
from smt.documents.reading import open_document
from smt.documents.units import Draft
from tests.documents.harness import WORDS, check_translated, quick

V1 = (
    '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
    '<file source-language="en" target-language="de"><body>{}</body></file></xliff>'
)
V2 = (
    '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de">'
    '<file id="f">{}</file></xliff>'
)
TARGET = '<target state="needs-review-translation" state-qualifier="mt-suggestion">'
SEGMENT = '<segment state="initial" subState="smt:needs-review">'


def filled(text, note="", **options):
    document = open_document(text.encode(), "xliff", **options)
    return document.write([Draft(x.upper(), note) for x in document.segments]).decode()


def unit(content, attributes=""):
    return f"<trans-unit id='1'{attributes}>{content}</trans-unit>"


@pytest.mark.parametrize("target", ["", "\n  <target/>", "\n  <target state='new'> </target>"])
def test_an_empty_target_is_filled_on_a_line_of_its_own(target):
    source = "\n  <source>a <g id='1'>b</g> &amp; c</source>"
    assert filled(V1.format(unit(f"{source}{target}\n")), "<") == V1.format(
        unit(
            f"{source}\n  {TARGET}A <g id='1'>B</g> &amp; C</target>"
            '\n  <note from="smt">&lt;</note>\n'
        )
    )


@pytest.mark.parametrize(
    "text",
    [
        V1.format(unit("<source>a</source><target state='new'>b</target>")),
        V1.format(unit("<source>a</source><target state='final'/>")),
        V1.format(unit("<source>a</source>", " translate='no'")),
        V1.format(f"<group translate='no'>{unit('<source>a</source>')}</group>"),
        V1.format(unit("<source>a</source>", " restype='x-gettext-domain-header'")),
        V2.format("<unit translate='no'><segment><source>a</source></segment></unit>"),
        V2.format("<unit><ignorable><source>a</source></ignorable></unit>"),
    ],
)
def test_other_units_stay(text):
    assert filled(text) == text


@pytest.mark.parametrize(
    ("source", "segment"),
    [
        (
            'a <bpt id="1">&lt;b></bpt>b<ept id="1">&lt;/b></ept> <ph id="2">%s</ph>',
            "a <1>b</1> <2/>",
        ),
        ('a <bx id="1" rid="r"/>b<ex id="2" rid="r"/><it id="3"/> c', "a <1>b</1><2></2> c"),
        ('a <x id="START_BOLD_TEXT_1"/>b<x id="CLOSE_BOLD_TEXT"/>', "a <1>b</1>"),
        ('a <mrk mtype="protected">b</mrk>\n    c', "a <1/> c"),
        ('a <sc id="1"/>b<ec startRef="1"/> <mrk id="2" translate="no">c</mrk>', "a <1>b</1> <2/>"),
        ('a <sm id="1" translate="no"/>b<em startRef="1"/> <![CDATA[<c>]]>', "a <1/> <c>"),
    ],
)
def test_inline_elements(source, segment):
    text = V1.format(unit(f"<source>{source}</source>"))
    assert open_document(text.encode(), "xliff").segments == [segment]


def test_marked_sentences_are_filled_one_by_one():
    def marks(*texts):
        return " ".join(f'<mrk mtype="seg" mid="{n}">{text}</mrk>' for n, text in enumerate(texts))

    source = f"<source>a. b.</source><seg-source>{marks('a.', 'b.')}</seg-source>"
    for target, texts in [("", ("A.", "B.")), (f"<target>{marks('x', '')}</target>", ("x", "B."))]:
        expected = unit(f"{source}{TARGET}{marks(*texts)}</target>")
        assert filled(V1.format(unit(source + target))) == V1.format(expected)


def test_trados_and_memoq_see_a_draft():
    spaces = " xmlns:sdl='http://sdl.com/FileTypes/SdlXliff/1.0' xmlns:mq='MQXliff'"
    marks = "<mrk mtype='seg' mid='1'>a</mrk><mrk mtype='seg' mid='2'>b</mrk>"
    levels = "<sdl:seg-defs><sdl:seg id='1'/><sdl:seg id='2' locked='true'/></sdl:seg-defs>"
    content = f"<source>ab</source><seg-source>{marks}</seg-source>{levels}"
    written = filled(V1.format(unit(content, spaces + " mq:status='NotStarted'")))
    assert f"{TARGET}{marks.replace('>a<', '>A<').replace('>b<', '><')}</target>" in written
    assert """<sdl:seg id='1' conf="Draft" origin="mt"/>""" in written
    assert 'mq:status="MachineTranslated"' in written


def test_version_2():
    text = V2.format(
        "<unit><segment><source>a</source></segment>"
        "<segment><source xml:space='preserve'> b</source></segment></unit>"
    )
    assert filled(text.replace(' trgLang="de"', ""), "n", target="German") == V2.format(
        '<unit><notes><note category="smt">Segment 1: n</note>'
        f'<note category="smt">Segment 2: n</note></notes>{SEGMENT}<source>a</source>'
        f"<target>A</target></segment>{SEGMENT}<source xml:space='preserve'> b</source>"
        '<target xml:space="preserve"> B</target></segment></unit>'
    )


@pytest.mark.parametrize(
    "text",
    [
        V1.format(unit("<source>a</source><note>mine</note>")),
        V2.format("<unit><segment><source>a</source></segment></unit>"),
        V2.format(
            "<unit><notes><note>x</note></notes><segment><source>a</source></segment></unit>"
        ),
    ],
)
@pytest.mark.parametrize("note", ["second", ""])
def test_drafting_again_replaces_the_note(text, note):
    assert filled(filled(text, "first").replace(">A<", "><"), note) == filled(text, note)


def test_only_the_files_in_the_models_language_are_filled():
    files = [
        f'<file target-language="{code}"><body>{unit(f"<source>{code}</source>")}</body></file>'
        for code in ("fr", "de-AT")
    ]
    document = open_document(f"<xliff>{''.join(files)}</xliff>".encode(), "xliff", target="de")
    assert (document.segments, document.languages.target) == (["de-AT"], "de-AT")


def test_the_encoding_and_the_prefix_stay():
    start = '<?xml version="1.0" encoding="ISO-8859-1"?><x:xliff xmlns:x="u"><x:file>'
    text = start + "<x:trans-unit><x:source>é</x:source></x:trans-unit></x:file></x:xliff>"
    written = open_document(text.encode("latin-1"), "xliff").write(["öя"])
    assert b">\xe9</x:source><x:target " in written
    assert b">\xf6&#1103;</x:target>" in written


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (V1.format("\n<a>"), "line 2: the XML is damaged"),
        ("<tmx/>", "not XLIFF"),
        ('<!DOCTYPE xliff [<!ENTITY a "b">]><xliff/>', "the entity &a; is not read"),
        (V1.format("<group>" * 1000), "nested past the limit"),
    ],
)
def test_faults_are_named(text, cause):
    with pytest.raises(SmtError, match=cause):
        open_document(text.encode(), "xliff")


INLINE = st.recursive(
    WORDS | st.sampled_from(["&lt;b&gt;", 'a <ph id="1"/>']),
    lambda inner: st.lists(inner, min_size=1).map(lambda x: f'a <PAIR id="2">{" ".join(x)}</PAIR>'),
    max_leaves=6,
)


@quick
@given(st.lists(INLINE, max_size=4), st.booleans(), st.integers())
def test_any_file(texts, is_v2, seed):
    sources = [
        f"<source>{text.replace('PAIR', 'pc' if is_v2 else 'g')} z</source>" for text in texts
    ]
    units = [f"<unit><segment>{x}</segment></unit>" if is_v2 else unit(x) for x in sources]
    data = (V2 if is_v2 else V1).format("\r\n".join(units)).encode()
    document = open_document(data, "xliff")
    assert document.write([None] * len(texts)) == data
    copied = document.write(document.segments).decode()
    assert re.findall("<target[^>]*>(.*?)</target>", copied) == [x[8:-9] for x in sources]
    assert re.sub("<target.*?</target>", "", copied).replace(SEGMENT, "<segment>") == data.decode()

    def read_back(written):
        root = etree.fromstring(written)
        for target in list(root.iter("{*}target")):
            source = target.getprevious()
            assert sorted(x.tag for x in target.iter("{*}ph", "{*}g", "{*}pc")) == sorted(
                x.tag for x in source.iterdescendants()
            )
            target.tag = source.tag
            source.getparent().remove(source)
        return open_document(etree.tostring(root), "xliff").segments

    check_translated(data, "xliff", read_back, seed=seed)


@pytest.mark.parametrize(
    ("first", "second", "may_move"),
    [
        ('<ph id="1">%s</ph>', '<ph id="2">%d</ph>', False),
        ('<x id="1" equiv-text="{}"/>', '<x id="2" equiv-text="{}"/>', False),
        ('<ph id="1" dataRef="a"/>', '<ph id="2" dataRef="a"/>', False),
        ('<ph id="1" canReorder="firstNo"/>', '<ph id="2" canReorder="no"/>', False),
        ('<ph id="1">%1$s</ph>', '<ph id="2">%2$d</ph>', True),
    ],
)
def test_codes_that_are_filled_by_their_order_keep_it(first, second, may_move):
    data = '<originalData><data id="a">%s</data></originalData>'
    text = V2.format(f"<unit>{data}<segment><source>{first} of {second}</source></segment></unit>")
    written = open_document(text.encode(), "xliff").write(["<2/> no <1/>"]).decode()
    assert (f"{second} no {first}" if may_move else f"{first} no {second}") in written
