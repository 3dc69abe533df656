"""Default settings on the reference corpora, scored as `bench/translate.py` scores them.

The floors are a little under the manual's figures, because other processors tune to other weights.
"""

import pytest
from sacrebleu.metrics import BLEU, CHRF

import smt
from smt.corpus import open_corpus

pytestmark = pytest.mark.accuracy


@pytest.mark.parametrize(
    ("source", "target", "tune", "least"),
    [("de", "en", False, 39.5), ("de", "en", True, 41.4), ("en", "fr", True, 59.6)],
)
def test_bleu_on_multi30k(shared_data, source, target, tune, least):
    folder = shared_data / "multi30k-tok"
    model = smt.train(
        folder, source=source, target=target, tokenized=True, tune=tune, hold_out_dev=True
    )
    assert smt.evaluate(model, folder).bleu.value >= least
    if source == "de":
        tested = open_corpus(folder, split="test", source=source, target=target)
        sources, references = zip(*tested.pairs(), strict=True)
        hasty = model.translate_many(sources, beam=6)
        assert BLEU(tokenize="none", force=True).corpus_score(hasty, [references]).score >= 40.5


@pytest.mark.parametrize(
    ("name", "source", "target", "least"),
    [
        ("americasnlp/es-shp", "es", "shp", 33.0),
        ("americasnlp/es-bzd", "es", "bzd", 25.0),
        ("americasnlp/es-aym", "es", "aym", 25.5),
        ("bible-ubu", "ubu", "en", 32.2),
        ("bible-ubu", "en", "ubu", 42.2),
    ],
)
def test_chrf_on_little_data(shared_data, name, source, target, least):
    model = smt.train(shared_data / name, source=source, target=target, hold_out_dev=True)
    scores = smt.evaluate(model, shared_data / name, lowercase=True)
    assert scores.length_ratio <= 1.1
    assert scores.chrf.value >= least


def test_chrf_on_a_related_dialect(shared_data):
    model = smt.train(shared_data / "dialects", hold_out_dev=True)
    assert smt.evaluate(model, shared_data / "dialects").chrf.value >= 92.9


def test_learning_each_entry_of_a_catalogue_helps_the_next(shared_data):
    folder = shared_data / "localization" / "en-de"
    model = smt.train(folder, hold_out_dev=True)
    pairs = [*open_corpus(folder, split="test").pairs()]
    fixed, translations = smt.evaluate(model, pairs).chrf.value, []
    for source, target in pairs:
        translations.append(model.translate(source))
        model.learn(source, target)
    assert CHRF().corpus_score(translations, [[target for _, target in pairs]]).score >= fixed + 7
