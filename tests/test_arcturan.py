"""Knight's exercise must be solved by general method, whatever its words look like."""

import random
import re
import string

import pytest

import smt


@pytest.fixture(scope="module")
def exercise(corpora):
    files = (corpora / "arcturan").glob("*.[ac]*")
    return {path.name: path.read_text(encoding="utf-8").splitlines() for path in files}


def solve(exercise, seed=0, **settings):
    pairs = list(zip(exercise["train.arcturan"], exercise["train.centauri"], strict=True))
    random.Random(seed).shuffle(pairs)
    model = smt.train(pairs, **{"mono": exercise["mono.centauri"]} | settings)
    return model.translate_many(exercise["test.arcturan"])


def test_the_command_ends_with_the_three_translations(run, exercise):
    output = run("train", "arcturan").stdout
    assert all(sentence in output for sentence in exercise["test.centauri"])
    totat, crrrok = run("lexicon", "totat", "crrrok").stdout.splitlines()
    assert {"wiwok", "erok"} == {word for word in totat.split() if word.endswith("ok")}
    assert crrrok.split()[0] == "crrrok"
    assert "no source word" in crrrok


@pytest.mark.parametrize("settings", [{}, {"aligner": "ibm2", "order": 2}], ids=str)
@pytest.mark.parametrize("seed", range(12))
def test_each_language_may_be_enciphered_and_the_pairs_shuffled(exercise, seed, settings):
    def encipher(name, lines):
        letters = random.Random(f"{seed}{name.split('.')[1]}").sample(string.ascii_lowercase, 26)
        cipher = str.maketrans(string.ascii_lowercase, "".join(letters))
        return [line.translate(cipher) for line in lines]

    hidden = {name: encipher(name, lines) for name, lines in exercise.items()}
    assert solve(hidden, seed, **settings) == hidden["test.centauri"]


@pytest.mark.parametrize("seed", range(3))
def test_the_script_may_have_vowel_signs(exercise, seed):
    def encipher(name, lines):
        shuffled = random.Random(f"{seed}{name.split('.')[1]}").sample
        signs, consonants = shuffled("ािीुेो", 5), shuffled("कखगघचछजझटठडढतथदधनपफबभमय", 21)
        cipher = str.maketrans("aeioubcdfghjklmnpqrstvwxyz", "".join(signs + consonants))
        return [re.sub(r"\b(?=[aeiou])", "अ", line).translate(cipher) for line in lines]

    hidden = {name: encipher(name, lines) for name, lines in exercise.items()}
    assert solve(hidden) == hidden["test.centauri"]


def test_the_monolingual_text_gives_the_word_order_and_the_unseen_word(exercise):
    first, _, third = solve(exercise, mono=None)
    assert "enemok ghirok" in first  # in the order of the source
    assert "uskrat" in third  # copied, because nothing suggests `vok`


def test_the_unseen_word_is_marked_as_a_guess(exercise):
    (translation,) = smt.train("arcturan").decode(exercise["test.arcturan"][2])
    (guess,) = (phrase for phrase in translation.phrases if phrase.origin == "guessed")
    assert [translation.target[j] for j in guess.target] == ["vok"]


def test_model_2_and_a_bigram_model_solve_it_too(exercise):
    assert solve(exercise, aligner="ibm2", order=2) == exercise["test.centauri"]


def test_a_word_that_is_only_ever_inserted_is_dropped_on_the_way_back(exercise):
    model = smt.train("arcturan", source="centauri", target="arcturan")
    assert model.translate(exercise["test.centauri"][1]) == exercise["test.arcturan"][1]


def test_nothing_moves_past_the_full_stop(exercise):
    model = smt.train("arcturan")
    for translation in model.decode(exercise["test.arcturan"][0], nbest=50, beam=500):
        assert translation.phrases[-1].source.stop == len(translation.source)
