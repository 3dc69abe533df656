"""A corpus's name tells its direction, and a corpus follows a model's."""

from dataclasses import replace

import pytest

from smt import Aligner
from smt.core.errors import InputError
from smt.corpus import open_corpus, open_for, read_glossary

PAIRS = list(open_corpus("arcturan").pairs())
BACKWARDS = [pair[::-1] for pair in PAIRS]
UNIT = '<tu><tuv lang="en"><seg>a</seg></tuv><tuv lang="de"><seg>b</seg></tuv>{}</tu>'
FILES = {
    "three/train.de": "Hund\n",
    "three/train.en": "dog\n",
    "three/train.fr": "chien\n",
    "de-en/train.de": "Hund\n",
    "de-en/train.en": "dog\n",
    "a/train.tsv": "Hund\tdog\n",
    "b/train.tsv": "Katze\tcat\n",
    "de.txt": "Hund\n",
    "en.txt": "dog\n",
    "de/raw/text.txt": "Hund\n",
    "en/raw/text.txt": "dog\n",
    "regions.tmx": f"<tmx>{UNIT.format('').replace('de', 'en-GB')}</tmx>",
    "bars.txt": "Hund ||| dog\n",
    "terms.csv": "en,de,fr\ndog,Hund,chien\n",
    "two.tmx": f"<tmx>{UNIT.format('')}</tmx>",
    "more.tmx": "<tmx>" + UNIT.format('<tuv lang="fr"><seg>c</seg></tuv>') + "</tmx>",
    "app.po": 'msgid ""\nmsgstr "Language: de\\n"\nmsgid "dog"\nmsgstr "Hund"\n',
}


@pytest.mark.parametrize(
    ("paths", "source", "target", "name"),
    [
        ("arcturan", None, None, "arcturan"),
        ("arcturan", "arcturan", "centauri", "arcturan"),
        ("arcturan", "centauri", None, "arcturan.centauri-arcturan"),
        ("umbu-ungu", None, None, "umbu-ungu"),
        ("de-en", "de", "en", "de-en"),
        ("de-en", None, "de", "de-en.en-de"),
        ("three", "de", "fr", "three.de-fr"),
        ("three/train.en three/train.de", None, None, "three-train.en-de"),
        ("de.txt en.txt", None, None, "de-en"),
        ("de.txt en.txt", "en", None, "en-de"),
        ("a", "2", None, "a.from-2"),
        ("a/train.tsv", "de", "en", "a-train"),
        ("b/train.tsv", None, "1", "b-train.1"),
        ("bars.txt", "2", "1", "bars.2-1"),
        ("terms.csv", "en", "fr", "terms.en-fr"),
        ("two.tmx", "en", "de", "two"),
        ("two.tmx", "de", None, "two.de-en"),
        ("more.tmx", "en", "fr", "more.en-fr"),
        ("app.po", None, None, "app.de"),
        ("app.po", "de", None, "app.from-de"),
        ("regions.tmx", "en", None, "regions"),
        ("regions.tmx", "en-GB", None, "regions.en-GB-en"),
        ("de/raw/text.txt en/raw/text.txt", None, None, "text.de-en"),
        ("en/raw/text.txt de/raw/text.txt", None, None, "text.en-de"),
        ("app.po", "de", "../en", "app.de-_en"),
    ],
)
def test_names(saved, tmp_path, monkeypatch, paths, source, target, name):
    for path, text in FILES.items():
        saved(text, path)
    monkeypatch.chdir(tmp_path)
    assert open_corpus(paths.split(), source=source, target=target).name == name


@pytest.fixture(scope="module")
def model():
    return replace(Aligner.train(PAIRS), source_language="de", target_language="en")


def lines(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


@pytest.mark.parametrize("languages", [("de", "en"), (None, "en"), (None, None)])
@pytest.mark.parametrize("pairs", [PAIRS, BACKWARDS], ids=["forwards", "backwards"])
def test_every_kind_of_corpus_follows_the_model(model, saved, languages, pairs):
    model = replace(model, source_language=languages[0], target_language=languages[1])
    names = ("de", "en") if pairs is PAIRS else ("en", "de")
    folder = "-".join(names)
    files = [saved(lines([p[n]] for p in pairs), f"{folder}/train.{names[n]}") for n in (0, 1)]
    tables = [
        saved(lines([*header, *pairs]), f"{n}.tsv")
        for n, header in enumerate([[], [names], [names[::-1]], [("source", "target")]])
    ]
    for corpus in (pairs, files, files[0].parent, open_corpus(files), *tables):
        opened = open_for(model, corpus)
        assert list(opened.pairs()) == list(open_for(model, opened).pairs()) == PAIRS


def test_names_decide_where_words_cannot(model, saved):
    path = saved('msgid ""\nmsgstr "Language: de\\n"\nmsgid "dog"\nmsgstr "Hund"\n')
    assert list(open_for(model, path).pairs()) == [("Hund", "dog")]
    assert list(open_for(model, [("dog", "Hund")]).pairs()) == [("dog", "Hund")]


@pytest.mark.parametrize(
    ("rows", "source"), [([("de", "en"), ("Hund", "dog")], "en"), (PAIRS, "2"), (BACKWARDS, "de")]
)
def test_options_against_the_model_are_refused(model, saved, rows, source):
    with pytest.raises(InputError, match="against the model's direction, from de to en"):
        open_for(model, saved(lines(rows)), source=source)


def test_a_files_language_is_not_relabelled(saved):
    paths = [saved("Hund\n", "a.de"), saved("dog\n", "a.en")]
    with pytest.raises(InputError, match="is en, and not fr"):
        open_corpus(paths, target="fr")
    assert open_corpus(paths, target="pcm").target_language == "pcm"
    catalog = saved(FILES["app.po"].replace("de", "ca@valencia"))
    assert open_corpus(catalog, target="ca").target_language == "ca"


def test_terms_borrowed_from_the_target_language_turn_nothing(model):
    terms = {PAIRS[0][1]: "NATO"}
    assert read_glossary(terms, owner=model) == list(terms.items())
