import shutil
import subprocess

import polib
import pytest
from hypothesis import given
from hypothesis import strategies as st

import smt
from bench.documents import drafted_catalogue
from smt import SmtError
from smt.documents.reading import open_document
from smt.documents.units import Draft
from tests.documents.harness import WORDS, check_translated, quick

HEADER = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n"Language: de\\n"\n\n'
TEMPLATE = """# SOME DESCRIPTIVE TITLE.
#, fuzzy
msgid ""
msgstr ""
"Language: \\n"
"Content-Type: text/plain; charset=CHARSET\\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n"

#, c-format
msgid "One file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""
"""
needs_msgfmt = pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")


def filled(text, translate=str.upper, note="", **options):
    document = open_document(text.encode(), "po", **options)
    return document.write([Draft(translate(x), note) for x in document.segments]).decode()


def test_only_empty_entries_change():
    text = HEADER + (
        '#note\n#: a.c:1\n#, c-format\n#| msgid "old"\nmsgctxt "x"\nmsgid ""\n"\\nopen "\n"it\\n"\n'
        'msgstr ""\n\n#, fuzzy\nmsgid "a"\nmsgstr   "b"\n\n#, fuzzy\n#~ msgid "c"\n#~ msgstr ""\n\n'
        'msgid "d"\nmsgstr ""'
    )
    assert filled(text, note="0.5") == HEADER + (
        '#note\n# smt: 0.5\n#: a.c:1\n#, fuzzy, c-format\n#| msgid "old"\nmsgctxt "x"\nmsgid ""\n'
        '"\\nopen "\n"it\\n"\nmsgstr ""\n"\\n"\n"OPEN IT\\n"\n\n#, fuzzy\nmsgid "a"\n'
        'msgstr   "b"\n\n#, fuzzy\n#~ msgid "c"\n#~ msgstr ""\n\n'
        '# smt: 0.5\n#, fuzzy\nmsgid "d"\nmsgstr "D"'
    )
    assert open_document(text.encode(), "po").kept == 1


def test_drafting_again_replaces_the_note():
    text = HEADER + '#, c-format\nmsgid "a"\nmsgstr ""\n'
    emptied = filled(text, note="first").replace('"A"', '""')
    assert filled(emptied, note="second\nmsgid") == filled(text, note="second msgid")


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("de", ["One file", "%d files"]),
        ("ru", ["%d file", "%d files", "%d files"]),
        ("ja", ["%d files"]),
        ("ar", ["%d files", "One file", *["%d files"] * 4]),
        ("shp", ["One file", "%d files"]),
    ],
)
def test_a_template_gets_the_forms_of_the_language(language, forms):
    written = filled(TEMPLATE, str, target=language)
    catalog = polib.pofile(written)
    assert list(catalog[0].msgstr_plural.values()) == forms
    assert catalog.metadata["Plural-Forms"].startswith(f"nplurals={len(forms)};")
    assert catalog.metadata["Language"] == language
    assert catalog.metadata["Content-Type"] == "text/plain; charset=UTF-8"


@needs_msgfmt
@pytest.mark.parametrize("language", ["de", "fr", "ru", "ja", "ar"])
def test_msgfmt_takes_every_form(language):
    messages = [
        ("python", "One book", "%d books"),
        ("python", "A page", "All the %(count)s pages"),
        ("python", "Only %(type)s", "Only %(types)s"),
        ("python-brace", "One day", "{n} days"),
        ("c", "%s has a dog", "%s has %d dogs"),
    ]
    text = TEMPLATE + "".join(
        f'\n#, {kind}-format\nmsgid "{one}"\nmsgid_plural "{many}"\nmsgstr[0] ""\nmsgstr[1] ""\n'
        for kind, one, many in messages
    )
    command = ["msgfmt", "--check-format", "--use-fuzzy", "-o", "-", "-"]
    done = subprocess.run(
        command, input=filled(text, str, target=language).encode(), capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


@needs_msgfmt
@pytest.mark.accuracy
def test_a_real_catalogue_comes_back_whole(shared_data, tmp_path):
    folder = shared_data / "localization" / "en-ru"
    model = smt.train(folder / "catalogues")
    empty, faults, *_ = drafted_catalogue(model, folder / "test.po", tmp_path)
    assert (empty, faults) == (0, "")


def test_the_charset_changes_only_if_it_must():
    data = (HEADER.replace("UTF-8", "ISO-8859-1") + 'msgid "é"\nmsgstr ""\n').encode("latin-1")
    document = open_document(data, "po")
    assert document.write(["ö"]).endswith(b'msgid "\xe9"\nmsgstr "\xf6"\n')
    assert document.write(["я"]).decode() == HEADER + '#, fuzzy\nmsgid "é"\nmsgstr "я"\n'


def test_a_header_is_added_only_where_it_is_needed():
    assert filled('msgid "a"\nmsgstr ""\n') == '#, fuzzy\nmsgid "a"\nmsgstr "A"\n'
    assert filled('msgid "é"\nmsgstr ""\n').startswith(HEADER.partition('"Language')[0] + "\n#, f")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + 'msgid "a\nmsgstr ""\n', "line 6: this is not valid PO"),
        (TEMPLATE.replace("INTEGER", "1").replace("EXPRESSION", "n>1"), "Plural-Forms is not"),
        (TEMPLATE.replace("INTEGER", "99999").replace("EXPRESSION", "0"), "Plural-Forms is not"),
        (TEMPLATE.replace("\n", "\r"), "CR alone"),
    ],
)
def test_faults_are_named(text, cause):
    with pytest.raises(SmtError, match=cause):
        open_document(text.encode(), "po")


MESSAGES = st.lists(
    WORDS | st.sampled_from(['"a"', "b\\", "<0>c</0>", "d\ne"]), min_size=1, max_size=25
)


@quick
@given(
    st.lists(MESSAGES.map(" ".join), unique=True), st.sampled_from(["\n", "\r\n"]), st.integers()
)
def test_any_file(messages, line_end, seed):
    entries = [polib.POEntry(msgid=f"{message} z\n", comment="note") for message in messages]
    data = (HEADER + "\n".join(map(str, entries))).replace("\n", line_end).encode()
    document = open_document(data, "po")
    assert document.write([None] * len(messages)) == data
    copied = document.write(document.segments)
    assert copied.count(b"\n") == copied.count(line_end.encode())
    assert [(e.msgstr, e.fuzzy) for e in polib.pofile(copied.decode())] == [
        (entry.msgid, True) for entry in entries
    ]

    def read_back(written):
        drafts = [polib.POEntry(msgid=entry.msgstr) for entry in polib.pofile(written.decode())]
        assert all(entry.msgid.endswith("\n") for entry in drafts)
        return open_document("\n".join(map(str, drafts)).encode(), "po").segments

    check_translated(data, "po", read_back, seed=seed)
