"""Rows that hold text but no translation."""

import datetime
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.corpus import open_corpus

EMPTY = ("", "")


def workbook(*rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def test_a_workbooks_cells_that_are_not_text(read, messages):
    rows = [("cat", '=CONCAT("a")'), ("bird", "#N/A"), (datetime.date(2020, 5, 1), "Mai")]
    data = workbook(("en", "de"), *rows, ("a_x000B_b", "c_x000D__x000A_d"), ("#1", "a_x1234_"))
    assert read(data) == [EMPTY, EMPTY, EMPTY, ("a b", "c d"), ("#1", "a_x1234_")]
    assert "value was not saved (row 2); 1 with a spreadsheet's error (row 3)" in messages[1]


def test_a_formula_gives_its_saved_value(read):
    old, data = zipfile.ZipFile(io.BytesIO(workbook(("a", 1), ("b", "=1+1")))), io.BytesIO()
    with zipfile.ZipFile(data, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<v></v>", b"<v>2</v>"))
    assert read(data.getvalue()) == [("a", "1"), ("b", "2")]


@pytest.mark.parametrize("gap", ["\t", ",", " ||| "])
def test_errors_and_totals_in_text(read, gap, messages):
    rows = [("ten", "10"), ("#NAME?", "7"), ("six", "6"), ("Total", "23")]
    assert read("\n".join(map(gap.join, rows)) + "\n\n") == [rows[0], EMPTY, rows[2], EMPTY, EMPTY]
    assert "error (row 2); 1 with a total (row 4)" in messages[0]
    assert read(f"dog{gap}Hund\nTotal{gap}Summe\n")[-1] == ("Total", "Summe")


def test_errors_and_totals_in_other_locales(read):
    errors = ["#NV", "#WERT!", "#¡DIV/0!", "#¿NOMBRE?", "#Н/Д", "#ЗНАЧ!"]
    texts = ["#Yes!", "#NASA", "#1!"]
    rows = "".join(f"dog\t{cell}\n" for cell in (*errors, *texts)) + "Total\t1.234,50 €\n"
    assert read(rows) == [EMPTY] * len(errors) + [("dog", text) for text in texts] + [EMPTY]


def test_weblates_exports(read, messages):
    rows = [
        ("location", "source", "target", "fuzzy", "context"),
        ("a.c:1", "dog", "Hund", "False", ""),
        ("a.c:2", "cat", "Hund", "True", ""),
    ]
    texts = ["".join(gap.join(row) + "\n" for row in rows) for gap in ",\t"]
    for data in (*texts, workbook(*rows)):
        assert read(data) == [("dog", "Hund"), EMPTY]
        assert "1 fuzzy (row 3)" in messages[-1]
    guarded = texts[0] + ",'%s files','+ a\\|b',False,\n,'tis,'so',False,\n"
    assert read(guarded)[2:] == [("%s files", "+ a|b"), ("'tis", "'so'")]


VERSE = st.sampled_from(["a", "bb", "ccc", "<range>"])


@given(st.lists(st.tuples(VERSE, VERSE), max_size=12), st.integers(1, 40))
def test_a_range_of_verses_is_one_pair_wherever_blocks_end(saved, monkeypatch, rows, size):
    monkeypatch.setattr("smt.corpus.blocks.BLOCK_BYTES", size)
    rows, expected, first = [("a", "b"), *rows], [], 0
    for n, row in enumerate(rows):
        first = first if "<range>" in row else n
        expected.append(([], []))
        for verses, verse in zip(expected[first], row, strict=True):
            verses += [verse] * (verse != "<range>")
    paths = [saved("".join(row[n] + "\n" for row in rows), f"side{n}") for n in (0, 1)]
    assert list(open_corpus(paths).pairs()) == [tuple(map(" ".join, pair)) for pair in expected]
