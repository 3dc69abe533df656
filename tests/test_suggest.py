import random
from collections import Counter

import pytest

import smt
from smt.core.errors import InputError
from smt.suggest import _DECAY, _DISCOUNT, _OVERHEAD, _WEIGHTS


@pytest.fixture(scope="module")
def model():
    return smt.train("arcturan")


def ngrams(words):
    return [
        tuple(words[start : start + n])
        for n in range(1, len(_WEIGHTS) + 1)
        for start in range(len(words) - n + 1)
    ]


def slow_gain(words, frequency, met):
    total, met = 0, met.copy()
    for ngram in ngrams(words):
        if len(ngram) == 1 or frequency[ngram] > 1:
            worth = (frequency[ngram] - _DISCOUNT) * _WEIGHTS[len(ngram) - 1]
            total += worth / (1 + met[ngram]) ** _DECAY
        met[ngram] += 1
    return total / (len(words) + _OVERHEAD)


@pytest.mark.parametrize("size", [1, 2, 7, 60])
def test_each_choice_is_the_one_that_a_full_search_makes(model, size, monkeypatch):
    monkeypatch.setitem(smt.suggest.__globals__, "_BLOCK_LINES", 16)
    chance = random.Random(size)
    pool = [chance.choices("abcdefg", range(1, 8), k=chance.randint(1, 7)) for _ in range(size)]
    frequency, met = Counter(ngram for words in pool for ngram in ngrams(words)), Counter()
    left = set(map(tuple, pool))
    for one in smt.suggest(model, map(" ".join, pool), 100):
        words = tuple(pool[one.line - 1])
        assert one.gain == pytest.approx(slow_gain(words, frequency, met))
        assert one.gain == pytest.approx(max(slow_gain(w, frequency, met) for w in left))
        left.remove(words)
        met.update(ngrams(words))
    assert not left


def test_a_common_new_word_comes_first_and_is_asked_for_once(model):
    pool = ["wat dat .", "zog dat .", "zog wat .", "zog nnat .", "blip dat .", "blip wat ."]
    first, second = smt.suggest(model, pool, 2)
    assert first.reason.startswith("new word “zog” (3 in the pool)")
    assert second.text.startswith("blip")


def test_a_known_phrase_is_worth_less_than_a_new_one_of_the_same_words(model):
    chosen = smt.suggest(model, ["at-voon bichat", "bichat at-voon"] * 3, 1)
    assert chosen[0].text == "bichat at-voon"
    assert "new phrase" in chosen[0].reason


def test_nothing_is_repeated_and_what_teaches_nothing_is_left_out(model):
    learned = model.aligner.examples[0][0]
    pool = [
        "",
        "Zog dat.",
        "zog  dat .",
        learned,
        "1234",
        "https://example.org",
        "zog " * 9,
        "Zing",
    ]
    taught = model.with_glossary({"zing": "zork"})
    assert [one.line for one in smt.suggest(taught, pool, max_length=8)] == [2]


def test_paths_do_as_well_as_objects(model, tmp_path):
    model.save(tmp_path / "model")
    (tmp_path / "pool").write_bytes("zog dat.\r\nblip wat.".encode("utf-8-sig"))
    expected = smt.suggest(model, ["zog dat.", "blip wat."])
    assert smt.suggest(tmp_path / "model", tmp_path / "pool") == expected


@pytest.mark.parametrize(("pool", "count"), [([], 1), (["", " "], 1), (["a"], 0)])
def test_mistakes(model, pool, count):
    with pytest.raises(InputError):
        smt.suggest(model, pool, count)


@pytest.mark.accuracy
def test_suggested_words_teach_more_than_as_many_random_ones(shared_data):
    from bench.suggest import FIRST_PAIRS, bleu, read, shuffled, train, within

    corpus, test, gains = read(shared_data, "train"), read(shared_data, "test"), []
    for seed in (1, 2, 3):
        pairs = shuffled(corpus, seed)
        first, pool = pairs[:FIRST_PAIRS], pairs[FIRST_PAIRS:]
        chosen = smt.suggest(train(first), [source for source, _ in pool], 3000)
        ours, theirs = (
            bleu(train(first + within(20_000, order)), test)
            for order in ([pool[one.line - 1] for one in chosen], pool)
        )
        gains.append(ours - theirs)
    assert sum(gains) / len(gains) > 0.5


def test_what_was_learned_is_not_asked_for_again():
    model, pool = smt.train("arcturan"), ["zorp dat.", "wat zorp.", "wat blick.", "zorp quux"]
    model.learn("zorp dat.", "glorp sprok.")
    chosen = smt.suggest(model, pool, 4)
    assert "zorp dat." not in [one.text for one in chosen]
    assert not any("new word “zorp”" in one.reason for one in chosen)
