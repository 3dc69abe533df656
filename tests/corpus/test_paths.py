"""Several paths: parts of one corpus, or its two sides."""

import logging

import polib
import pytest

from smt.core.errors import InputError
from smt.corpus import open_corpus

DOOR, HOUSE = ("door", "Tür"), ("house", "Haus")


def po(pair, language=None):
    header = f'msgid ""\nmsgstr "Language: {language}\\n"\n\n' if language else ""
    return header + 'msgid "{}"\nmsgstr "{}"\n'.format(*pair)


def tmx(**texts):
    sides = "".join(f'<tuv xml:lang="{k}"><seg>{text}</seg></tuv>' for k, text in texts.items())
    return f'<tmx><header srclang="{next(iter(texts))}"/><body><tu>{sides}</tu></body></tmx>'


@pytest.fixture
def opened(saved):
    return lambda files, **options: open_corpus(
        [saved(content, name) for name, content in files.items()], **options
    )


@pytest.mark.parametrize(
    "files",
    [
        {"a.tsv": "door\tTür\n", "b.tsv": "house\tHaus\n"},
        {"a.txt": "door ||| Tür\n", "b.txt": "house = Haus\n"},
        {"a.csv": "en,de\ndoor,Tür\n", "b.csv": "de;en\nHaus;house\n"},
        {"a.po": po(DOOR, "de"), "b.po": po(HOUSE, "de_DE")},
        {"a.po": po(DOOR), "empty.tsv": "", "b.jsonl": '["house", "Haus"]\n'},
        {"a.tmx": tmx(en="door", de="Tür"), "b.tmx": tmx(de="Haus", en="house")},
        {"a.tmx": tmx(en="door", de="Tür"), "b.tmx": tmx(**{"en-US": "house", "de-DE": "Haus"})},
        {"door.en": "door\nhouse\n", "door.de": "Tür\nHaus\n"},
        {"en.csv": "door\nhouse\n", "de.csv": "Tür\nHaus\n"},
        {
            "en.json": '{"a": {"b": ["door"]}, "c": "house", "d": "roof", "@c": {"x": "y"}}',
            "de.json": '{\n"@c": {"x": "z"},\n"c": "Haus",\n"d": "",\n"a": {"b": ["T\\u00fcr"]}}',
        },
    ],
    ids="+".join,
)
def test_files_of_pairs_are_told_from_sides(opened, files):
    assert list(opened(files).pairs()) == [DOOR, HOUSE]


@pytest.mark.parametrize("names", [("a.txt", "b.txt"), ("a.en", "a.de")])
def test_sentences_with_commas_and_some_tabs_are_sides(opened, names):
    source, target = ["a, b", "c,\td", "e, f"], ["g, h", "i,\tj", "k, l"]
    files = dict(zip(names, ("\n".join(source), "\n".join(target)), strict=True))
    assert list(opened(files).pairs()) == list(zip(source, target, strict=True))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.tsv": "door\tTür\n", "b.txt": "house\n"}, "b.txt holds no pairs"),
        ({"a.en": "a, b\n", "a.de": "c, d\n", "b.en": "e, f\n"}, "a.en holds no pairs"),
        ({"a.txt": "k1\tdoor\nk2\thouse\n", "b.txt": "k1\tTür\nk2\tHaus\n"}, "same keys"),
        ({"a.po": po(DOOR, "de"), "b.po": po(HOUSE, "fr")}, "target languages de, fr"),
        ({"en.md": "# Door\n", "de.md": "# Tür\n"}, "en.md is a document"),
        ({"a.en": "<!DOCTYPE html>\n", "a.de": "<!DOCTYPE html>\n"}, "a.en is a document"),
        ({"a": "1\n00:00:01,000 --> 00:00:02,000\nHi\n", "b": "x\ny\nz\n"}, "a is a document"),
        ({"en.json": '{\n"a": "b"\n}', "de.txt": "x\ny\nz\n"}, "not a JSON message file"),
        ({"en.usfm": "\\id MAT\n\\v 1 a\n", "de.txt": "x\ny\n"}, "not a USFM book"),
        ({"en.usfm": "\\id MAT\n\\v 1 a\n"}, "Name it and its translation"),
        ({"en.usfm": "\\id MAT\n\\v 1 a", "de.usfm": "\\id MRK\n\\v 1 a"}, "MAT in one, and MRK"),
        (
            {"en.usfm": "\\id MAT\n\\v 1 a\\f + b\n\\v 2", "de.usfm": "\\id MAT"},
            "line 2: .f is not",
        ),
    ],
)
def test_what_cannot_be_paired_is_refused(opened, files, message):
    with pytest.raises(InputError, match=message):
        list(opened(files).pairs())


def test_a_tree_of_catalogues(saved, tmp_path, caplog):
    door = saved(po(DOOR, "wrong"), "app/locale/de/LC_MESSAGES/django.po")
    polib.pofile(door.read_text(encoding="utf-8")).save_as_mofile(str(door.with_suffix(".mo")))
    saved(po(("door", ""), "en"), "app/locale/en/LC_MESSAGES/django.po")
    saved(po(HOUSE), "po/de.po")
    saved(po(("roof", "Dach"), "de"), ".venv/de.po")
    saved(po(("wall", "Wand"), "de"), "test.po")
    with caplog.at_level(logging.INFO, "smt"):
        corpus = open_corpus(tmp_path)
        assert list(corpus.pairs()) == [DOOR, HOUSE]
    assert "Read 2 pairs in 2 files into de" in caplog.text
    assert list(corpus.split("test").pairs()) == [("wall", "Wand")]

    saved(po(("door", "porta"), "pt_BR"), "po/pt_BR.po")
    saved(po(("door", "pinto")), "po/unnamed.po")
    with pytest.raises(InputError, match=r"target languages de, pt-BR\. .* --target de"):
        open_corpus(tmp_path)
    with pytest.raises(InputError, match="no target language fr"):
        open_corpus(tmp_path, target="fr")
    assert list(open_corpus(tmp_path, target="pt").pairs()) == [("door", "porta")]
    assert list(open_corpus(tmp_path, source="de").pairs()) == [DOOR[::-1], HOUSE[::-1]]


def test_books_are_paired_by_verse(saved, tmp_path, messages):
    saved(
        r"""\id MAT English
\h Matthew
\ip About it.
\c 1
\s Heading
\p \v 1 \va 2\va* The \w door|strong="G1"\w*\f + \fr 1:1 \ft Or \+it gate\+it*\f* opens
\s1 Between
\r (Mark 1)
\q1 \qt-s |who="A"\*and \wj it \+nd shuts\+nd*\wj*.\qt-e\*\x - \xo 1 \xt Gen 1\x*
\v 2 Two.\fig A map|src="a.png"\fig* \rq Isa 1\rq*
\esb \p Beside. \esbe
\v 3 Three.
\v 4-5 Four and five.
\v 6 Six.
\v 7 Seven.
\c 2
\p Before.
\v 1 One.
""",
        "en/b.SFM",
    )
    saved("\\id MRK\n\\c 1\n\\v 1 Mark.", "en/a.SFM")
    saved(
        "\ufeff\\id mat\r\n\\c 1\r\n\\v 1 Uno\r\nmás.\\v 2-3 Dos y tres. \\v 4 Cuatro. "
        "\\v 5a Cin \\v 5b co. \\v 6 \\v 7 Siete. \\v 7 Ocho. \\c 2 \\v 1 Uno.",
        "es/a.usfm",
    )
    corpus = open_corpus([tmp_path / "en", tmp_path / "es"])
    pairs = [
        ("The door opens and it shuts.", "Uno más."),
        ("Two. Three.", "Dos y tres."),
        ("Four and five.", "Cuatro. Cin co."),
        ("One.", "Uno."),
    ]
    assert list(corpus.pairs()) == pairs
    assert (corpus.name, corpus.source_language, corpus.target_language) == ("en-es", "en", "es")
    assert "(MRK); 1 on one side only (MAT 1:6); 1 numbered twice (MAT 1:7)" in messages[0]
    assert list(open_corpus(tmp_path, target="es").pairs()) == pairs
    assert list(open_corpus(sorted(tmp_path.glob("*/*"))).pairs()) == pairs


def test_folders_of_messages_are_paired_by_file_and_key(saved, tmp_path, caplog):
    texts = {"en/a": "door", "en/b": "house", "en/c": "roof", "de/a": "Tür", "de/b": "Haus"}
    files = [saved(f'{{"title": "{text}"}}', f"app/{name}.json") for name, text in texts.items()]
    app = tmp_path / "app"
    for paths in [app / "en", app / "de"], files, app:
        corpus = open_corpus(paths, source="en")
        assert (list(corpus.pairs()), corpus.target_language) == ([DOOR, HOUSE], "de")
    assert "on one side only (c.json title)" in caplog.text
    for language, text in zip(("en", "de", "fr"), (*DOOR, "porte"), strict=True):
        saved(f'{{"title": "{text}"}}', f"flat/{language}.json")
    assert list(open_corpus(tmp_path / "flat", source="en", target="de").pairs()) == [DOOR]
