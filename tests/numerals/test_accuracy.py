import csv

import numpy as np
import pytest

from bench.numerals import Setting, load, percent, solve
from smt.core.workers import Workers
from smt.numerals import NumeralModel
from smt.numerals.grammar.rules import BASE_FIRST, BOTH_MULTIPLES, Rule
from smt.numerals.induce.scorer import GrammarScorer

pytestmark = pytest.mark.accuracy

TEXTBOOK = {
    "huli": (Rule(15, 15), Rule(30, 15, BASE_FIRST, names=BOTH_MULTIPLES)),
    "yupik": (Rule(10, 5), Rule(20, 20, BASE_FIRST)),
    "ndom": (Rule(6, 6, BASE_FIRST), Rule(18, 18), Rule(36, 36, BASE_FIRST)),
    "supyire": (Rule(5, 5), Rule(10, 10), *(Rule(b, b, BASE_FIRST) for b in (20, 80, 400))),
}


def test_puzzles(shared_data):
    folder, right = shared_data / "numerals" / "puzzles", 0
    for row in csv.DictReader(
        (folder / "index.tsv").read_text("utf-8").splitlines(), delimiter="\t"
    ):
        name = row["puzzle"]
        model = NumeralModel.train(load(folder / name / "train.tsv"))
        right += solve(model, load(folder / name / "test.tsv"), int(row["read"])).right
        if name in TEXTBOOK:  # a failure here is the search's, and not the model's
            scorer = GrammarScorer(model.examples, Workers())
            scorer.score([TEXTBOOK[name]])
            scorer.polish([TEXTBOOK[name]])
            assert model.contents()["grammars"][0]["bits"] <= scorer.bits(TEXTBOOK[name]) + 1e-3
    assert right >= 60


@pytest.mark.parametrize(("language", "bar"), [("en", 99), ("km", 99), ("ka", 99), ("ru", 85)])
def test_gorman_and_sproat(shared_data, language, bar):
    folder = shared_data / "numerals" / "gorman-sproat" / language
    scores = NumeralModel.train(load(folder / "train.tsv")).evaluate(load(folder / "test.tsv"))
    assert min(percent(score)[0] for score in scores) >= bar


def test_cldr_from_thirty_examples(shared_data):
    scores = [
        [percent(score)[0] for score in NumeralModel.train(rows[:30]).evaluate(rows[300:])]
        for _, rows, _ in Setting(shared_data / "numerals", 1, (), None, None).cldr()
    ]
    read, written = np.mean(scores, axis=0)
    assert read >= 94
    assert written >= 90
