"""The dictionary and the interlinear text."""

import csv
import io
import json
import random

import openpyxl
import pytest
from click.testing import CliRunner
from rich.cells import cell_len

import smt
from smt.cli import smt as command
from smt.corpus.sheets import write_sheet
from smt.translator.gloss import columns_of, interlinear

NOUNS = {
    "God": "Pulu Yemo",
    "holy spirit": "Mini Kake",
    "dog": "owa",
    "pig": "kongi",
    "woman": "ambo",
    "bird": "kera",
    "child": "ambolango",
}
VERBS = {"sees": "kanolemo", "hears": "pilimo", "helps": "tapondolemo"}


def corpus():
    pairs = [
        (f"Then {a} {verb} {b}.", f"Kinie {NOUNS[a]} {VERBS[verb]} {NOUNS[b]}.")
        for a in NOUNS
        for b in NOUNS
        for verb in VERBS
        if a != b
    ]
    random.Random(0).shuffle(pairs)
    return pairs


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "model"
    smt.train(corpus(), tune=False).save(path)
    return path


@pytest.fixture
def model(saved):
    return smt.load(saved)


def run(*arguments, fails=False):
    result = CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output if fails else result.stdout


@pytest.mark.parametrize(
    ("typed", "headword", "side", "translation"),
    [
        ("god", "God", "source", "Pulu Yemo"),
        ("HOLY  Spirit", "holy spirit", "source", "Mini Kake"),
        ("pulu yemo", "Pulu Yemo", "target", "God"),
        ("mini kake", "Mini Kake", "target", "holy spirit"),
        ("Kongi", "kongi", "target", "pig"),
        ("“kongi,”", "kongi", "target", "pig"),
    ],
)
def test_entries_go_both_ways_in_their_real_case(model, typed, headword, side, translation):
    (entry,) = model.lexicon.look_up(typed)
    assert (entry.headword, entry.side, entry.occurrences) == (headword, side, 36)
    assert entry.translations[0].text == translation
    assert entry.translations[0].probability == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("typed", ["zebra", "spirit holy", "", " "])
def test_what_the_corpus_lacks_has_no_entry(model, typed):
    assert model.lexicon.look_up(typed) == []


def test_a_capital_that_only_opens_a_sentence_is_left_out():
    pairs = [("Llueve aquí.", "Rain here."), ("Llueve hoy.", "Rain today."), ("Perro", "Dog")]
    pairs += [("Tomás aquí.", "Tom here."), ("Tomás hoy.", "Tom today.")]
    entries = smt.train(pairs * 2, tune=False).lexicon.entries()
    found = {entry.headword: entry.translations[0].text for entry in entries}
    assert found.items() >= {"llueve": "rain", "Tomás": "Tom", "Perro": "Dog"}.items()


def test_examples_are_distinct_pairs_of_the_corpus(model):
    (entry,) = model.lexicon.look_up("God", examples=5)
    examples = entry.translations[0].examples
    assert len(set(examples)) == 5
    assert all(pair in corpus() and "Pulu Yemo" in pair.target for pair in examples)


def test_learned_words_and_senses_appear(model, tmp_path):
    model.learn("Then dog sees rat.", "Kinie owa kanolemo lopa.")
    model.learn("Then pig sees bird.", "Kinie kongi kanolemo wiyo.")
    (rat,), (bird,) = (model.lexicon.look_up(word, examples=2) for word in ("rat", "bird"))
    assert rat.translations == [("lopa", 1.0, [("Then dog sees rat.", "Kinie owa kanolemo lopa.")])]
    assert [sense.text for sense in bird.translations] == ["kera", "wiyo"]
    model.save(tmp_path)
    assert run("lexicon", "-m", tmp_path, "lopa").split() == ["lopa", "1", "from", "rat", "1.00"]
    assert "\nrat " in run("lexicon", "-m", tmp_path)


def test_a_saved_aligner_gives_single_words(model, tmp_path):
    model.aligner.save(tmp_path)
    assert run("lexicon", "-m", tmp_path, "dog").split() == ["dog", "36", "owa", "1.00"]


def test_every_format_has_the_whole_dictionary(saved, tmp_path):
    entries = [*map(json.loads, run("lexicon", "-m", saved, "--json").splitlines())]
    wanted = {(e["headword"], e["side"], t["text"]) for e in entries for t in e["translations"]}
    assert {("God", "source", "Pulu Yemo"), ("Pulu Yemo", "target", "God")} <= wanted
    assert "." not in {entry["headword"] for entry in entries}
    run("lexicon", "-m", saved, "-o", tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_bytes()) == entries
    for name in ("a.csv", "a.tsv", "a.xlsx"):
        run("lexicon", "-m", saved, "--examples", 1, "-o", tmp_path / name)
        header, *rows = read(tmp_path / name)
        assert header[-2:] == ["source example 1", "target example 1"]
        assert {(row[0], row[1], row[3]) for row in rows if row[3]} == wanted


def read(path):
    if path.suffix == ".xlsx":
        return [[cell.value for cell in row] for row in openpyxl.load_workbook(path).active]
    text = io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")
    return [*csv.reader(text, delimiter="," if path.suffix == ".csv" else "\t")]


def test_cells_stay_text(tmp_path):
    cells = ["=1+1", "@SUM(A1)", "-ing", "#N/A", "007", 'a\t"b"\nc']
    for name in ("a.csv", "a.tsv", "a.xlsx"):
        write_sheet([[*cells, "a\x01", 0.5]], tmp_path / name)
    guarded = ["'=1+1", "'@SUM(A1)", "'-ing", *cells[3:], "a\x01", "0.5"]
    assert read(tmp_path / "a.csv") == read(tmp_path / "a.tsv") == [guarded]
    assert read(tmp_path / "a.xlsx") == [[*cells, "a\ufffd", 0.5]]
    (row,) = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [cell.data_type for cell in row] == [*"sssssssn"]


def test_a_spreadsheet_of_another_kind_is_refused(saved, tmp_path):
    assert "Use .xlsx" in run("lexicon", "-m", saved, "-o", tmp_path / "a.ods", fails=True)


def test_the_model_is_never_written_over(saved):
    assert "also an input" in run("lexicon", "-m", saved, "-o", saved / "model.json", fails=True)


def test_a_gloss_stands_under_each_word(saved):
    assert run("decode", "-m", saved, "--gloss", "Then God helps dog.").splitlines() == [
        "Then   God        helps        dog  .",
        "Kinie  Pulu Yemo  tapondolemo  owa  .",
        "‘Kinie Pulu Yemo tapondolemo owa.’",
        "",
    ]
    assert "--gloss" in run("decode", "-m", saved, "--gloss", "--json", "dog", fails=True)


def test_unlinked_words_go_with_the_next_link_of_their_phrase():
    phrases = [(range(2), range(3)), (range(2, 3), range(3, 3))]
    columns = columns_of(["casa", "roja", "ya"], ["the", "red", "house"], [(0, 2), (1, 1)], phrases)
    assert columns == [("casa", "house"), ("roja", "the red"), ("ya", "∅")]


def test_no_word_stands_under_a_mark():
    source, target = ["¿", "vienes", ",", "?"], ["do", "you", "come", "?"]
    columns = columns_of(source, target, [(0, 0), (1, 2), (3, 3)], [(range(4), range(4))])
    assert columns == [("¿", ""), ("vienes", "do you come"), (",", ""), ("?", "?")]


def test_the_characters_of_an_unspaced_word_stay_together():
    chinese, english, links = (
        [*"中国很大"],
        ["China", "very", "big"],
        [(0, 0), (1, 0), (2, 1), (3, 2)],
    )
    assert columns_of(chinese, english, links, [(range(4), range(3))]) == [
        ("中国", "China"),
        ("很", "very"),
        ("大", "big"),
    ]
    back = columns_of(english, chinese, [link[::-1] for link in links], [(range(3), range(4))])
    assert back[0] == ("China", "中国")


def test_a_final_mark_is_not_left_alone():
    assert interlinear([("hola", "hello"), (".", ".")], "", width=5).startswith("hola   .\n")


def test_columns_line_up_for_wide_and_combining_characters():
    columns = [("喜欢", "like"), ("e\u0301te\u0301", "summer"), ("หนังสือ", "b"), ("x", "日本語")] * 9
    marked = [(f"|{word}", f"|{gloss}") for word, gloss in columns]
    *lines, free = filter(None, interlinear(marked, "free", width=40).splitlines())
    assert free == "‘free’" and max(map(cell_len, lines)) <= 40
    starts = [[cell_len(line[:n]) for n, c in enumerate(line) if c == "|"] for line in lines]
    assert starts[::2] == starts[1::2] and sum(map(len, starts)) == 2 * len(columns)
