import gzip

import pytest

from smt.core.errors import InputError
from smt.corpus import open_corpus


def tmx(*units, prolog=""):
    variant = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    body = "".join(
        "<tu>" + "".join(variant(name.replace("_", "-"), unit[name]) for name in unit) + "</tu>\n"
        for unit in units
    )
    return f'{prolog}<tmx version="1.4"><header srclang="en"/><body>{body}</body></tmx>'


def test_inline_markup_is_not_words(read):
    text = 'a <bpt i="1">&lt;b></bpt>bo<hi>l</hi>d<ept i="1">&lt;/b></ept>\n  x<ph>&lt;br></ph>y'
    assert read(tmx({"en": text, "de": "b<!-- note -->c"})) == [("a bold x y", "bc")]


def test_a_language_takes_in_its_regions(read, messages):
    text = tmx({"en_US": "a", "de": "b"}, {"EN_gb": "c", "de": "d"}, {"de": "e"})
    assert read(text) == [("a", "b"), ("c", "d")]
    assert "1 untranslated" in messages[0]
    assert read(text, source="de", target="en-GB") == [("d", "c")]


def test_a_language_is_found_late_in_the_file(read):
    text = tmx(*[{"en": "a", "de": "b"}] * 9000, {"en": "c", "fr": "d"})
    assert read(text, target="fr") == [("c", "d")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "en, pt-BR, pt-PT.*--target"),
        ({"target": "pt"}, "more than one kind of pt"),
        ({"target": "fr"}, "no language fr"),
    ],
)
def test_an_unclear_language_is_refused(read, options, message):
    with pytest.raises(InputError, match=message):
        read(tmx({"en": "a", "pt_BR": "b", "pt_PT": "c"}), **options)


def test_the_declared_encoding_is_used(read):
    for encoding in ("UTF-16", "ISO-8859-1"):
        text = tmx({"en": "a", "fr": "é"}, prolog=f'<?xml version="1.0" encoding="{encoding}"?>')
        assert read(text.encode(encoding)) == [("a", "é")]


def test_xliff_states_and_segments(read, messages):
    text = """<xliff version="1.2"><file source-language="en" target-language="de"><body>
      <trans-unit><source>A. B.</source>
        <seg-source><mrk mtype="seg" mid="1">A.</mrk> <mrk mtype="seg" mid="2">B.</mrk></seg-source>
        <target><mrk mtype="seg" mid="2">Y.</mrk><mrk mtype="seg" mid="1"><g>X</g>.</mrk></target>
      </trans-unit>
      <trans-unit><source>c</source><alt-trans><target>z</target></alt-trans></trans-unit>
      <trans-unit><source>d</source><target state="needs-review-l10n">z</target></trans-unit>
      <group translate="no"><trans-unit><source>e</source><target>e</target></trans-unit></group>
    </body></file></xliff>"""
    assert read(text, source="de") == [("X.", "A."), ("Y.", "B.")]
    assert "1 untranslated, 1 fuzzy, 1 not for translation" in messages[0]


def test_no_other_file_is_read(read, saved):
    other = saved("private", "other.txt").as_uri()
    definitions = saved('<!ENTITY e "private">', "other.dtd").as_uri()
    for doctype in (f'[<!ENTITY e SYSTEM "{other}">]', f'SYSTEM "{definitions}"'):
        with pytest.raises(InputError, match="Nothing outside the file is read"):
            read(tmx({"en": "a &e;", "de": "b"}, prolog=f"<!DOCTYPE tmx {doctype}>"))


def test_entities_expand_only_up_to_the_limit(read):
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    prolog = f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{nested}]>'
    assert read(tmx({"en": "&e1;", "de": "b"}, prolog=prolog)) == [("ha" * 10, "b")]
    with pytest.raises(InputError, match="expand past the limit"):
        read(tmx({"en": "&e9;", "de": "b"}, prolog=prolog))


def test_an_endless_unit_is_refused(read):
    with pytest.raises(InputError, match="<tu> runs past the limit"):
        read(gzip.compress(tmx({"en": "word " * 3_000_000, "de": "b"}).encode(), 1))


def test_pairs_arrive_before_the_file_has_been_read(saved):
    text = tmx(*[{"en": "a" * 500, "de": "b" * 500}] * 6000)
    pairs = open_corpus(saved(text[:-20])).pairs()
    assert next(pairs) == ("a" * 500, "b" * 500)
    with pytest.raises(InputError, match=r"line 6000: .* cut short"):
        list(pairs)


def test_other_xml_is_named(read):
    with pytest.raises(InputError, match="not TMX or XLIFF"):
        read('<?xml version="1.0"?><html><p>a</p></html>')
