import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from smt import Aligner
from smt.core.errors import InputError
from smt.corpus import as_pairs, open_corpus, read_glossary

COLUMNS = {"de": ["Hund", None, "Katze"], "en": ["dog", "bird", "cat"]}
PAIRS = [("Hund", "dog"), ("", "bird"), ("Katze", "cat")]
MAKERS = [pd.DataFrame, lambda data: pd.DataFrame(data).convert_dtypes(), pl.DataFrame, pa.table]


@pytest.mark.parametrize("make", MAKERS)
def test_frames(make):
    assert list(open_corpus(make(COLUMNS)).pairs()) == list(as_pairs(make(COLUMNS))) == PAIRS
    assert read_glossary(make(COLUMNS)) == PAIRS[::2]
    assert list(as_pairs(make({"de": [], "en": []}))) == []
    wide = make({"id": [7, 8, 9], "fr": ["a", "b", "c"], **COLUMNS})
    assert list(open_corpus(wide, source="de", target="en").pairs()) == PAIRS
    numerals = make({"phrase": ["ten", "odd"], "number": [10, None]})
    assert list(as_pairs(numerals)) == [("ten", "10"), ("odd", "")]


def test_unnamed_columns_and_missing_values():
    assert list(as_pairs(pd.DataFrame(PAIRS))) == PAIRS
    assert list(as_pairs(pd.DataFrame(PAIRS, columns=["a", "a"]))) == PAIRS
    assert list(as_pairs([("a", pd.NA), (np.nan, np.int64(4))])) == [("a", ""), ("", "4")]


def test_an_aligner_takes_a_frame():
    frame = pd.DataFrame(COLUMNS)
    aligner = Aligner.train(frame)
    for given in (frame, frame[["en", "de"]]):
        assert [(one.source, one.target) for one in aligner.align_many(given)] == PAIRS


@pytest.mark.parametrize(
    "columns",
    [
        COLUMNS,
        {"translation": [{"de": de, "en": en} for de, en in PAIRS]},
        {"translation": [{"language": ["de", "en"], "translation": list(pair)} for pair in PAIRS]},
    ],
)
def test_parquet_and_hugging_faces_layouts(read, columns):
    frame = pd.DataFrame(columns, index=["x", "y", "z"])
    assert read(frame.to_parquet()) == PAIRS
    assert read(frame.to_json(orient="records", lines=True)) == PAIRS
    with pytest.raises(InputError, match="not a whole Parquet file"):
        read(frame.to_parquet()[:-9])


def test_a_missing_translation_beside_its_id_is_an_empty_row():
    table = pa.table({"id": ["1", "2"], "translation": [{"de": "Hund", "en": "dog"}, None]})
    assert list(as_pairs(table)) == [("Hund", "dog"), ("", "")]
