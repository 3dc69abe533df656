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
    assert (
        "1 untranslated (line 6); 1 fuzzy (line 7); 1 not for translation (line 8)" in messages[0]
    )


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


def xliff(*units):
    return (
        '<xliff xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:mq="MQXliff" '
        'xmlns:m="http://www.memsource.com/mxlf/2.0">'
        f'<file source-language="en" target-language="de">{"".join(units)}</file></xliff>'
    )


def unit(on_unit="", on_target="", target="b"):
    sides = f"<source>a</source><target {on_target}>{target}</target>"
    return f"<trans-unit {on_unit}>{sides}</trans-unit>"


def segment(attributes):
    return f"<unit><segment {attributes}><source>a</source><target>b</target></segment></unit>"


def trados(*levels):
    marks = "".join(f'<mrk mtype="seg" mid="1_x0020_{n}">{n}</mrk>' for n in range(len(levels)))
    states = "".join(f'<sdl:seg id="1 {n}" {level}/>' for n, level in enumerate(levels))
    return (
        f"<trans-unit><source>a</source><seg-source>{marks}</seg-source><target>{marks}</target>"
        f"<sdl:seg-defs>{states}</sdl:seg-defs></trans-unit>"
    )


STATES = [
    (
        lambda state: unit(on_target=f'state="{state}"'),
        "translated signed-off final x-checked",
        "new needs-translation needs-adaptation needs-l10n needs-review-adaptation "
        "needs-review-l10n needs-review-translation x-rejected x-draft",
    ),
    (
        lambda state: unit(on_target=f'state-qualifier="{state}"'),
        "exact-match id-match leveraged-tm leveraged-glossary",
        "fuzzy-match mt-suggestion tm-suggestion leveraged-mt rejected-grammar rejected-length",
    ),
    (
        lambda state: unit(on_target=f'state="translated" state-qualifier="{state}"'),
        "fuzzy-match mt-suggestion",
        "rejected-inaccurate rejected-spelling",
    ),
    (lambda state: segment(f'state="{state}"'), "translated reviewed final", "initial"),
    (lambda state: segment(f'state="translated" subState="x:{state}"'), "done", "rejected"),
    (
        lambda state: trados(f'conf="{state}"'),
        "Translated ApprovedTranslation ApprovedSignOff",
        "Unspecified Draft RejectedTranslation RejectedSignOff",
    ),
    (
        lambda state: unit(f'mq:status="{state}"'),
        "ManuallyConfirmed Reviewer1Confirmed Proofread",
        "NotStarted PreTranslated PartiallyEdited AssembledFromFragments MachineTranslated "
        "Rejected AutoJoined AutoSplit",
    ),
    (lambda state: unit(f'm:confirmed="{state}"'), "1 2", "0"),
]


@pytest.mark.parametrize(("written", "finished", "unfinished"), STATES)
def test_only_finished_translations_are_read(read, written, finished, unfinished):
    states = f"{finished} {unfinished}".split()
    kept = [state for state in states if len(read(xliff(unit(), written(state)))) == 2]
    assert kept == finished.split()


def test_trados_confirms_each_segment_by_itself(read, messages):
    assert read(xliff(trados('conf="Draft"', 'conf="Translated"', 'origin="source"'))) == [
        ("1", "1")
    ]
    assert "1 unconfirmed (segment 1 0); 1 untranslated (segment 1 2)" in messages[0]


@pytest.mark.parametrize(
    ("deleted", "added"),
    [
        ('mtype="x-sdl-deleted"', 'mtype="x-sdl-added"'),
        ('mtype="x-sdl-feedback-deleted"', 'mtype="x-sdl-feedback-added"'),
        ('mtype="x-mq-tc" mq:tctype="del"', 'mtype="x-mq-tc" mq:tctype="ins"'),
    ],
)
def test_tracked_changes_are_accepted(read, deleted, added):
    target = f"Eine <mrk {deleted}><g>Maus</g></mrk><mrk {added}>Katze</mrk>."
    assert read(xliff(unit(target=target))) == [("a", "Eine Katze.")]


@pytest.mark.parametrize("before", [1, 2500])
def test_where_a_language_first_appears_changes_nothing(read, before):
    def memory(early, late):
        return tmx(*[{early: "a", "de": "b"}] * before, {late: "c", "de": "d"})

    for options in ({}, {"source": "en"}, {"source": "en", "target": "de"}):
        assert len(read(memory("en_US", "en_GB"), **options)) == before + 1
    assert len(read(memory("en_US", "en_GB"), source="en-US")) == before
    assert read(memory("en_US", "en_GB"), source="en-GB") == [("c", "d")]
    for early, late in (("sr", "sr_Latn"), ("sr_Latn", "sr"), ("zh_CN", "zh_TW")):
        assert read(memory(early, late), source=late, target="de") == [("c", "d")]
        assert len(read(memory(early, late), source=early, target="de")) == before
    with pytest.raises(InputError, match="Say which way"):
        read(memory("en", "fr"))
    with pytest.raises(InputError, match="more than one kind of zh"):
        read(memory("zh_CN", "zh_TW"), source="zh", target="de")


def test_a_script_that_is_asked_for_must_be_there(read):
    with pytest.raises(InputError, match="no language sr-Latn"):
        read(tmx({"en": "a", "sr": "б"}), target="sr-Latn")


@pytest.mark.parametrize("header", ["*all*", "de"])
def test_a_units_source_language_overrules_the_headers(read, header):
    text = tmx({"de": "Hund", "en": "dog"}).replace('srclang="en"', f'srclang="{header}"')
    assert read(text.replace("<tu>", '<tu srclang="en">')) == [("dog", "Hund")]
