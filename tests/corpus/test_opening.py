import os
import threading

import pytest

from smt.core.errors import InputError
from smt.corpus import open_corpus, read_glossary, read_lines

DE_EN = {"train.de": "Hund\n", "train.en": "dog\n"}
TOML = {"corpus.toml": '\ufeffsource = "de"\r\ntarget = "en"\r\n'}


@pytest.fixture
def folder(saved):
    return lambda files, name="mine": [saved(t, f"{name}/{n}") for n, t in files.items()][0].parent  # noqa: RUF015


@pytest.mark.parametrize("name", ["arcturan", "corpora/arcturan"])
def test_bundled_corpora_open_anywhere(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = open_corpus(name)
    assert (corpus.name, corpus.source_language) == ("arcturan", "arcturan")
    assert len(list(corpus.pairs())) == 12
    assert len(list(corpus.split("test").pairs())) == 3
    assert corpus.split("dev") is None
    assert [path.name for path in corpus.monolingual()] == ["mono.centauri"]


def test_a_local_path_hides_a_bundled_corpus(folder, tmp_path, monkeypatch):
    folder(DE_EN | TOML, "arcturan")
    monkeypatch.chdir(tmp_path)
    assert list(open_corpus("arcturan").pairs()) == [("Hund", "dog")]


@pytest.mark.parametrize(
    ("files", "options", "first"),
    [
        (DE_EN | TOML, {}, "Hund"),
        (DE_EN | TOML, {"source": "en"}, "dog"),
        (DE_EN | TOML | {"train.fr": "chien\n"}, {"source": "fr"}, "chien"),
        (DE_EN | {"train.gold": "0-0\n"}, {"target": "de"}, "dog"),
        (DE_EN | {"mono.de": "Katze\n"}, {}, "dog"),
        (DE_EN | {"test.de": "Katze\n"}, {}, "Hund"),
        ({"train.src": "Hund\n", "train.tgt": "dog\n"}, {}, "Hund"),
        ({"train.a": "10\n", "train.b": "ten\n"}, {}, "ten"),
        ({"train.tsv": "Hund\tdog\n"}, {}, "Hund"),
        ({"train.tsv": "Hund\tdog\n"} | TOML, {"target": "de"}, "dog"),
        ({"train.csv": "en,de\ndog,Hund\n"} | TOML, {}, "Hund"),
    ],
)
def test_what_settles_a_folders_direction(folder, files, options, first):
    assert next(open_corpus(folder(files), **options).pairs())[0] == first


def test_a_folder_named_for_its_direction(folder):
    assert open_corpus(folder(DE_EN, "en-de")).source_language == "en"


def test_test_sentences_need_no_translation(folder):
    corpus = open_corpus(folder(DE_EN | {"test.de": "Katze\n"}))
    assert corpus.split("test") is None
    assert corpus.source_text("test").name == "test.de"


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        (DE_EN, {}, "--source de --target en"),
        (DE_EN, {"source": "fr"}, "no language fr"),
        (DE_EN | TOML, {"split": "test"}, "neither test.de and test.en nor test.tsv"),
        ({"train.de": "Hund\n"}, {}, "only the language de"),
        ({"notes.txt": ""}, {}, "It holds notes.txt"),
        (DE_EN | {"corpus.toml": "source = de"}, {}, "not valid TOML"),
        (DE_EN | TOML | {"train.en": "a\nb\nc"}, {}, "has 1 lines and .*train.en has 3"),
        (DE_EN | TOML | {"train.de": "a\n" * 900_000}, {}, "has 900000 lines and .* has 1"),
        (TOML | {"train.de": "", "train.en": ""}, {}, "is empty"),
    ],
)
def test_folder_refusals(folder, files, options, message):
    with pytest.raises(InputError, match=message):
        list(open_corpus(folder(files), **options).pairs())


def test_two_files_take_their_languages_from_their_names(saved):
    paths = [saved("Hund\n\n", "a.de.txt"), saved("dog\nx\ry\u2028z\n", "a.en.txt")]
    corpus = open_corpus(paths, source="en")
    assert (corpus.source_language, corpus.target_language) == ("en", "de")
    assert list(corpus.pairs()) == [("dog", "Hund"), ("x\ry\u2028z", "")]


def test_pairs_in_memory():
    corpus = open_corpus(iter([("a\nb", 48), ["c", None]]))
    assert list(corpus.pairs()) == list(corpus.pairs()) == [("a b", "48"), ("c", "")]


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ("missing.tsv", "no file or folder missing.tsv"),
        ("x" * 5000, "Cannot read"),
        (["a", "b", "c"], "no file or folder a"),
        ([], "is empty"),
        ([("a", "b"), ("c",)], "Pair 2"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_other_refusals(corpus, message):
    with pytest.raises(InputError, match=message):
        list(open_corpus(corpus).pairs())


def test_glossaries(saved):
    path = saved("Term;Translation\n dog ;Hund\n;\ncat;\ndog;Hund\n")
    assert read_glossary(path) == read_glossary({"dog": "Hund"}) == [("dog", "Hund")]
    assert read_glossary({}) == []


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_lines_are_given_as_they_arrive(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    answered = threading.Event()

    def converse():
        with pipe.open("wb", buffering=0) as file:
            file.write(b"a\r\n")
            file.write(b"answered" if answered.wait(10) else b"stuck")

    threading.Thread(target=converse).start()
    lines = read_lines(pipe)
    assert next(lines) == "a"
    answered.set()
    assert list(lines) == ["answered"]
