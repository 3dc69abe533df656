import re

import pytest

import smt
from bench.documents import TEMPLATES, document

PAIRS = [
    ("Open the door.", "Abre la puerta."),
    ("Close the door.", "Cierra la puerta."),
    ("Open the book.", "Abre el libro."),
    ("Close the house.", "Cierra la casa."),
]
CATALOG = 'msgid "Open the house.\\nClose the zork.\\n"\nmsgstr ""\n\nmsgid "a"\nmsgstr "b"\n'


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("documents") / "model"
    smt.train(PAIRS, source="en", target="es").save(path)
    return path


@pytest.fixture
def decode(call, model, tmp_path):
    (tmp_path / "todo.po").write_text(CATALOG)
    return lambda *arguments, **options: call("decode", "-m", model, *arguments, **options)


def test_a_catalogue_by_name_by_stdin_and_from_python(decode, model, tmp_path):
    done = decode("-i", "todo.po", "-o", "draft.po")
    assert done.stderr == "Drafted 1 segment, and left 1 translated already.\n"
    written = (tmp_path / "draft.po").read_text()
    assert re.match(r"# smt: confidence 0\.\d\d; check: .*zork.*\n#, fuzzy\n", written)
    assert re.search(
        r'msgstr ""\n"Abre la casa\.\\n"\n"Cierra \w+ zork\.\\n"\n\nmsgid "a"', written
    )
    assert decode("--format", "po", stdin=CATALOG).stdout == written
    assert decode("-i", "todo.po", "--no-notes").stdout == written.partition("\n")[2]
    decode("-o", "piped.po", stdin=CATALOG)
    smt.translate_file(smt.load(model), "todo.po", "python.po", threads=2)
    assert (tmp_path / "piped.po").read_text() == (tmp_path / "python.po").read_text() == written


def test_a_corrected_message_of_several_lines_comes_back(call, tmp_path):
    smt.train(PAIRS).save(tmp_path / "own")
    entry = 'msgid "Open the door.\\nClose it:\\n\\n  %s"\nmsgstr "{}"\n'.format
    corrected = "Abre el portón ya.\\nCiérralo:\\n\\n  %s"
    (tmp_path / "done.po").write_text(entry(corrected), "utf-8")
    call("learn", "done.po", "-m", "own")
    drafted = call("decode", "-m", "own", "--format", "po", stdin=entry("")).stdout
    assert corrected in drafted.partition("msgstr")[2].replace('"\n"', "")


def test_format_text_gives_lines_whatever_the_name(decode, tmp_path):
    (tmp_path / "a.json").write_text("Open the door.\n")
    assert decode("-i", "a.json", "--format", "text").stdout == "Abre la puerta.\n"
    decode("--json", "-o", "b.json", stdin="Open the door.\n")
    assert '"Abre la puerta."' in (tmp_path / "b.json").read_text()


def test_the_glossary_applies(decode, tmp_path):
    (tmp_path / "terms.tsv").write_text("door\tportal\n")
    done = decode("--format", "json", "--glossary", "terms.tsv", stdin='{"door": "Open the door."}')
    assert re.fullmatch(r'\{"door": "Abre \w+ portal\."\}', done.stdout)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-i todo.po -o todo.po", "also an input"),
        ("-i todo.po -o draft.xlf", "another format"),
        ("-i todo.po -o draft.po --nbest 2", "Leave out --nbest"),
        ("-i en.yml -o draft.po", "cannot draft"),
        ("--format po text", "with -i"),
        ("-i broken.po -o draft.po", "broken.po, line 1"),
        ("-i french.po -o draft.po", "the target language fr, but the model's is es"),
    ],
)
def test_a_refusal_touches_nothing(decode, tmp_path, snapshot, arguments, cause):
    (tmp_path / "broken.po").write_text("msgid")
    (tmp_path / "french.po").write_text('msgid ""\nmsgstr "Language: fr\\n"\n\n' + CATALOG)
    (tmp_path / "draft.po").write_text("earlier")
    before, done = snapshot(tmp_path), decode(*arguments.split())
    assert done.returncode
    assert cause in done.stderr
    assert snapshot(tmp_path) == before


def test_a_model_may_draft_a_related_language(decode, model, tmp_path):
    done = decode("--format", "po", "--target", "gl", stdin='msgid ""\nmsgstr ""\n\n' + CATALOG)
    assert '"Language: gl\\n"' in done.stdout
    (tmp_path / "nb.po").write_text('msgid ""\nmsgstr "Language: nb_NO\\n"\n\n' + CATALOG)
    smt.translate_file(smt.load(model), "nb.po", "draft.po", target="no")
    assert "Abre la casa." in (tmp_path / "draft.po").read_text()


def test_plural_forms_are_learned_from_the_catalogues(call, tmp_path):
    rule = "nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"
    header = f'msgid ""\nmsgstr "Language: pl\\nPlural-Forms: {rule}\\n"\n'
    entry = (
        '\nmsgid "%d {0}"\nmsgid_plural "%d {0}s"\n'
        'msgstr[0] "{1}"\nmsgstr[1] "{2}"\nmsgstr[2] "{3}"\n'
    ).format
    (tmp_path / "pl").mkdir()
    (tmp_path / "pl/a.po").write_text(
        header
        + entry("file", "%d plik", "%d pliki", "%d plików")
        + entry("day", "%d dzień", "%d dni", "%d dni")
        + entry("cat", "%d\\nkot\\n", "%d\\nkoty\\n", "%d\\nkotów\\n")
        + '\nmsgid "%d blocks"\nmsgstr "%d bloków"\n'
    )
    call("train", "pl", "-o", "model")
    todo = header + "".join(entry(word, "", "", "") for word in ("file", "day", "block"))
    drafted = call("decode", "-m", "model", "--format", "po", stdin=todo).stdout
    assert re.findall(r'\[[12]\] "%d (.*)"', drafted) == [
        *("pliki", "plików", "dni", "dni", "bloki", "bloków")
    ]


@pytest.mark.parametrize("name", TEMPLATES)
def test_reading_and_writing_during_translation_changes_nothing(name, model, tmp_path, monkeypatch):
    monkeypatch.setattr("smt.translator.model._BATCH_CHARACTERS", 100)
    lines = [f"Open {n} and close door {n}." for n in range(20)]
    path, translator = tmp_path / f"a.{name}", smt.load(model)
    path.write_bytes(document(name, lines, 1200)[0])
    smt.translate_file(translator, path, tmp_path / "draft", notes=False, threads=2)
    whole = smt.open_document(path, source="en", target="es")
    expected = whole.write(translator.translate_many(whole.segments))
    assert (tmp_path / "draft").read_bytes() == expected != path.read_bytes()
