"""Telling a list of numerals from a corpus of sentences."""

import logging
import random

import pytest

import smt
from smt.core.errors import InputError
from smt.corpus import open_corpus
from smt.numerals import numeral_examples

LIST = list(open_corpus("umbu-ungu").pairs())


@pytest.mark.parametrize("stray", ["25?", "-1", "2.5", "unknown"])
@pytest.mark.parametrize("row", ["{0}\t{1}\n", "{1}\t{0}\n", "7\t{0}\t{1}\n"])
def test_a_stray_cell_is_named_and_left_out(tmp_path, caplog, monkeypatch, stray, row):
    monkeypatch.setattr(logging.getLogger("smt"), "propagate", True)
    rows = [("phrase", "number"), LIST[0], ("odd", stray), *LIST[1:]]
    (tmp_path / "list.tsv").write_text("".join(row.format(*r) for r in rows), encoding="utf-8")
    assert numeral_examples(tmp_path / "list.tsv") == [(text, int(n)) for text, n in LIST]
    assert f"1 with no whole number (row 3: '{stray}')" in caplog.text


@pytest.mark.parametrize(
    ("letters", "gap"), [("ptkaiu", " "), ("".join(map(chr, range(0x4E00, 0x4F00))), "")]
)
def test_ids_beside_sentences_are_refused(letters, gap):
    rng = random.Random(0)
    words = ["".join(rng.choices(letters, k=4)) for _ in range(500)]
    with pytest.raises(InputError, match="If they are ids"):
        smt.train([(str(n), gap.join(rng.choices(words, k=6))) for n in range(100)])


def test_ids_beside_a_few_sentences_are_refused():
    with pytest.raises(InputError, match="If they are ids"):
        smt.train([(n, text) for n, (text, _) in enumerate(open_corpus("arcturan").pairs())])


def test_a_corpus_with_some_numbers_is_no_list():
    sentences = [("a dog", "un perro")] * 1000
    assert numeral_examples([*sentences[:3], ("zwölf", "12"), ("7", "7"), ("8", "8")]) is None
    assert numeral_examples([("ten", "10")] * 300 + sentences) is None
    assert (
        numeral_examples(
            [("7", "7")] * 199
            + [("2019", "It was in the spring of that year, as far as I can now remember.")]
            + sentences
        )
        is None
    )


def test_a_short_list_may_have_full_stops():
    rows = [("twenty one.", 21), ("thirty two.", 32), ("forty five.", 45)]
    assert numeral_examples(rows) == rows


@pytest.mark.parametrize("figures", [("1,500", "1.500"), ("48", "४८"), ("7", "7 ")])
def test_a_translated_report_of_mostly_figures_is_no_list(figures):
    assert numeral_examples([figures] * 9 + [("Net income", "Ingresos netos")]) is None


def test_long_ids_excuse_no_more_words_than_short_ones():
    rng = random.Random(0)
    labels = [" ".join("".join(rng.choices("ptkaiu", k=5)) for _ in range(3)) for _ in range(30)]
    with pytest.raises(InputError, match="If they are ids"):
        numeral_examples([(str(20270100000 + n), label) for n, label in enumerate(labels)])
