"""The plan, tuning, and results that do not depend on where the work is done."""

import logging
from codecs import encode
from itertools import pairwise

import pytest

import smt
from smt.decode.features import UNTUNED
from smt.decode.features.orientation import STEP_BACK
from smt.evaluation import score_translations
from smt.phrases import count
from smt.translator import tuning
from tests.translator.puzzles import Tongue


@pytest.fixture(scope="module")
def invented():
    """English, into a language that puts its verb last."""
    return [pair[::-1] for pair in Tongue(4).pairs(1500)]


def scores(model, pairs):
    sources, references = zip(*pairs, strict=True)
    return score_translations(model.translate_many(sources), references, intervals=False)


def with_dev(folder, train, dev):
    for split, pairs in ("train", train), ("dev", dev):
        (folder / f"{split}.tsv").write_text("".join(f"{f}\t{e}\n" for f, e in pairs))
    return folder


def moved(model):
    """The features whose weights are not the default ones."""
    weights = model.engine.decoder.weights
    return {name for name in weights if weights[name] != pytest.approx(UNTUNED[name], abs=1e-6)}


def test_tuning_on_dev_raises_the_score_on_other_pairs(tmp_path):
    pairs = Tongue(5).pairs(900)
    folder, test = with_dev(tmp_path, pairs[:300], pairs[300:600]), pairs[600:]
    tuned, untuned = smt.train(folder), smt.train(folder, tune=False)
    assert (tuned.plan.tuning, untuned.plan.tuning) == ("dev", "length")
    assert moved(untuned) <= {"words"}
    assert scores(tuned, test).bleu.value > scores(untuned, test).bleu.value + 3
    assert scores(tuned, test).length_ratio == pytest.approx(1, abs=0.02)


def test_the_length_is_set_even_without_tuning(monkeypatch):
    pairs = Tongue(4).pairs(300)
    monkeypatch.setitem(UNTUNED, "words", 2.4)  # left so, it would nearly treble the length
    assert scores(smt.train(pairs[:100], tune=False), pairs[200:]).length_ratio < 1.25


def test_a_pilot_has_not_learned_the_pairs_that_it_is_tried_on(monkeypatch):
    tried, dev_set = [], tuning.dev_set

    def watched(target, parts):
        parts = list(parts)
        for engine, pairs in parts:
            learned = {engine.source.vocabulary.words[n] for n in engine.decoder.table.source.ids}
            tried.extend(source in learned for source, _ in pairs)
        return dev_set(target, parts)

    monkeypatch.setattr(tuning, "dev_set", watched)
    smt.train([(letter, letter + "o") for letter in "bcdfghjklm"])
    assert tried == [False] * 10


FAULTS = {
    "swapped": ("swapped", lambda n, f, e, later: (e, f)),
    "partly swapped": ("swapped", lambda n, f, e, later: (e, f) if 60 < n < 140 else (f, e)),
    "untranslated": ("target lines", lambda n, f, e, later: (f, f)),
    "third language": ("few of the source", lambda n, f, e, later: (encode(f, "rot13"), e)),
    "line missing": ("do not translate", lambda n, f, e, later: (f, later if n > 50 else e)),
}


@pytest.mark.parametrize(("message", "spoil"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_dev_set_is_noticed_and_sets_no_weight(invented, tmp_path, caplog, message, spoil):
    dev = [
        spoil(n, *pair, later) for n, (pair, (_, later)) in enumerate(pairwise(invented[200:400]))
    ]
    folder = with_dev(tmp_path, invented[:200], dev)
    with caplog.at_level(logging.WARNING, "smt"):
        model = smt.train(folder)
    assert message in caplog.text
    assert model.plan.tuning == "length"
    assert model.engine.decoder.weights == smt.train(folder, tune=False).engine.decoder.weights


def test_a_dev_set_that_was_cut_from_the_training_pairs_is_not_tuned_on(invented, tmp_path, caplog):
    with caplog.at_level(logging.WARNING, "smt"):
        model = smt.train(with_dev(tmp_path, invented[:200], invented[:150]))
    assert "training pairs too" in caplog.text
    assert model.plan.tuning == "length"


def test_monolingual_text_that_has_the_sources_words_is_no_sign_of_a_swap(invented, tmp_path):
    folder = with_dev(tmp_path, invented[:12], invented[200:400])
    assert smt.train(folder, mono=[source for source, _ in invented]).plan.tuning == "dev"


@pytest.mark.parametrize(("copies", "wanted"), [(1, "El perro."), (10, "El perro mailman.")])
def test_one_use_without_a_link_drops_a_word_only_in_a_tiny_corpus(pairs, copies, wanted):
    free = ("The cat sees the mailman bird.", "El gato ve el ave.")
    assert smt.train([*pairs * copies, free]).translate("The dog mailman.") == wanted


@pytest.mark.parametrize("size", [150, 199])
def test_one_more_pair_is_no_cliff(size):
    pairs = Tongue(5).pairs(500)
    fewer, more = (scores(smt.train(pairs[:n]), pairs[300:]) for n in (size, size + 1))
    assert more.chrf.value > max(fewer.chrf.value - 1, 85)


def test_the_plan_is_shown_and_saved(pairs, tmp_path, caplog):
    with caplog.at_level(logging.INFO, "smt"):
        model = smt.train(pairs, aligner="ibm1", passes=2, phrase_length=2, order=3)
    assert all(part in caplog.text for part in ("ibm1 on 21 pairs", "up to 2 source", "3-gram"))
    assert caplog.text.lower().count("pass 2") == 1 and "pass 3" not in caplog.text.lower()
    assert model.engine.decoder.table.source.lengths.max() == 2
    model.save(tmp_path)
    assert smt.load(tmp_path).plan == model.plan


def test_a_saved_model_searches_as_it_did(pairs, tmp_path):
    smt.train(pairs).save(tmp_path)
    assert smt.load(tmp_path).engine.decoder.step_back == STEP_BACK


def test_the_plan_has_the_order_of_a_given_language_model(pairs, tmp_path, caplog):
    with (tmp_path / "lm.arpa").open("w", encoding="utf-8") as file:
        smt.LanguageModel.train([target for _, target in pairs], order=4).write_arpa(file)
    with caplog.at_level(logging.WARNING, "smt"):
        assert smt.train(pairs, lm=tmp_path / "lm.arpa", order=3).plan.order == 4
    assert "Ignoring --order" in caplog.text


def test_a_single_pair_is_enough():
    model = smt.train([("dog", "perro")])
    assert model.translate("dog") == "perro"
    assert "held-out" not in str(model.plan)


def test_threads_and_clusters_change_no_byte_of_a_tuned_model(
    invented, cluster, tmp_path, monkeypatch, snapshot
):
    monkeypatch.setattr(count, "_SHARD_WORDS", 3000)
    pairs, lines = invented * 2, [source for source, _ in invented]
    results = []
    for where in {"threads": 1}, {"threads": 7}, {"cluster": cluster.scheduler_address}:
        model = smt.train(pairs, **where)
        model.save(tmp_path)
        results.append((snapshot(tmp_path), model.translate_many(lines, **where)))
    assert model.plan.tuning == "held-out" and model.plan.context_model
    assert len(moved(model)) > 10
    assert results[0] == results[1] == results[2]
