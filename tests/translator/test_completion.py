import json
import pickle
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import smt
from smt.core.errors import InputError

SOURCE = "The dog sees the cat."


@pytest.mark.parametrize(
    ("prefix", "text"),
    [
        ("", "El perro ve el gato."),
        ("El pe", "El perro ve el gato."),
        ("el  PE", "el  PERRO ve el gato."),
        ("El av", "El ave ve el gato."),
        ("El perro mu", "El perro muerde el gato."),
        ("El chucho ", "El chucho ve el gato."),
        ("  El perro\tve ", "  El perro\tve el gato."),
        ("El perro ve el minino.", "El perro ve el minino."),
    ],
)
def test_the_rest_follows_from_what_was_typed(words, prefix, text):
    assert words.complete(SOURCE, prefix).text == text


@pytest.mark.parametrize(
    ("prefix", "text"),
    [
        ("el pe", "el perro. El gato muerde el ave. El ave."),
        ("el perro.", "el perro. El gato muerde el ave. El ave."),
        ("el perro. ", "el perro. El gato muerde el ave. El ave."),
        ("El chucho. El gato ve ", "El chucho. El gato ve el ave. El ave."),
        ("El perro; el gato m", "El perro; el gato muerde el ave. El ave."),
    ],
)
def test_several_sentences(words, prefix, text):
    assert words.complete("The dog. The cat bites the bird. The bird.", prefix).text == text


@pytest.mark.parametrize(
    ("source", "prefix", "text"),
    [
        ("The <b>dog</b> sees the cat.", "el <", "el <b>perro</b> ve el gato."),
        ("The <b>dog</b> sees the cat.", "el <b>pe", "el <b>perro</b> ve el gato."),
        ("The <b>dog</b> sees the cat.", "el <b>perro</", "el <b>perro</b> ve el gato."),
        ("The <1>dog sees</1> the cat.", "<1>el perro ", "<1>el perro ve</1> el gato."),
        ("The dog sees <1>the cat</1>.", "el perro ", "el perro ve <1>el gato</1>."),
        ("The {a} sees the {b}.", "El {b} ve ", "El {b} ve el {a}."),
        ("The {name} sees the %d.", "el {na", "el {name} ve el %d."),
        ("The $5 dog sees 1,000 cat.", "el $", "el $5 perro ve 1,000 gato."),
        ("The dog sees 1,000 cat.", "El perro ve 1.000 ", "El perro ve 1.000 gato."),
        ("The &dog sees the cat.", "&El pe", "&El perro ve el gato."),
        ("The dog sees the cat. ", "el", "el perro ve el gato. "),
    ],
)
def test_the_rest_has_the_codes_that_were_not_typed(words, source, prefix, text):
    assert words.complete(source, prefix).text == text


CODES = ["<1>", "</1>", "<2>", "</2>", "<3/>", "<4>", "</4>", "%s", "{n}"]
TAGGED = "<1>The <2>dog</2> sees</1> %s.<4></4> The {n} bites <3/>."
PIECES = [
    "El",
    "el ",
    " ",
    "perro ",
    "ve",
    " gato",
    ". ",
    "zé",
    "e\u0301",
    "字",
    "'",
    "-",
    "7",
    "\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=9), st.sets(st.sampled_from(CODES)), st.randoms())
def test_any_prefix_is_kept_and_each_code_stands_once(translator, pieces, codes, random):
    pieces = [*pieces, *sorted(codes)]
    random.shuffle(pieces)
    opened = [n for n in "124" if f"<{n}>" in codes]
    for n in "124":  # a pair is opened before it is closed
        if f"</{n}>" in pieces:
            pieces.remove(f"</{n}>")
            pieces += [f"</{n}>"] * (n in opened)
    found = translator.complete(TAGGED, prefix := "".join(pieces))
    assert found.text.startswith(prefix)
    assert Counter(re.findall("|".join(map(re.escape, CODES)), found.text)) == Counter(CODES)
    assert all(found.text.index(f"<{n}>") < found.text.index(f"</{n}>") for n in "124")
    assert all(a[1] <= b[0] for a, b in zip(found.spans, found.spans[1:], strict=False))
    assert len(found.confidences) == len(found.target) and all(found.target)
    assert found.explain().startswith(found.text) and json.dumps(found.as_json())


def test_words_of_several_morphs_are_finished_from_any_letter(pieces, puzzle):
    source = puzzle[0][0].replace(" ", "  ") + " ."
    text = pieces.translate(source)
    for end in range(1, len(text)):
        typed = text[:end].swapcase()
        assert pieces.complete(source, typed).text.lower() == text.lower(), typed


def test_a_script_without_spaces(pairs):
    han = {"the": "", "dog": "小狗", "cat": "猫咪", "bird": "鸟儿", "sees": "看见", "bites": "咬住"}
    model = smt.train([(s, "".join(map(han.get, s.lower()[:-1].split())) + "。") for s, _ in pairs])
    assert model.complete("The dog sees the Rex.", "昨天小").text.startswith("昨天小狗看见")
    assert model.complete(SOURCE, "鸟儿看").text == "鸟儿看见猫咪。"


def test_typed_words_are_not_doubted(words):
    found = words.complete("The dog sees the zebra.", "Xyz perro v")
    assert found.confidences[:2] == [1, 1] and found.confidences[2] < 1
    assert found.phrases[0].origin == "typed"
    assert sum(found.shares.values()) == pytest.approx(found.score) and found.features["prefix"] < 0


def test_a_glossary_holds_in_the_rest(words):
    model = words.with_glossary({"cat": "Felis catus"})
    assert model.complete(SOURCE, "el perro ve el Felis c").text == "el perro ve el Felis catus."


def test_what_is_learned_is_offered_at_once(pairs):
    model = smt.train(pairs)
    assert model.complete("The fox sees the cat.", "el ").text == "el fox ve el gato."
    model.learn("The fox sees the dog.", "El zorro ve el perro.")
    assert model.complete("The fox sees the dog.", "El z").text == "El zorro ve el perro."
    assert model.complete("The fox sees the cat.", "el z").text == "el zorro ve el gato."


def test_a_learned_phrase_is_not_added_after_other_words_for_it(pairs):
    model = smt.train(pairs)
    model.learn("The red fox sees the dog.", "El zorro rojo ve el perro.")
    typed = "La raposa colorada "
    assert model.complete("The red fox sees the cat.", typed).text == f"{typed}ve el gato."


def test_edges(words):
    assert words.complete("", "El").text == "El"
    assert words.complete(SOURCE, "ve " * 500).text.startswith("ve " * 500)
    for prefix in ("ve " * 501, "v" * 10_001):
        with pytest.raises(InputError, match="over the limit"):
            words.complete(SOURCE, prefix)
    assert pickle.loads(pickle.dumps(words)).complete(SOURCE, "el").text == "el perro ve el gato."


def test_the_command(words, run, tmp_path):
    words.save(tmp_path / "model")
    command = "decode", "-m", tmp_path / "model", "--prefix", "el av", SOURCE
    assert run(*command).stdout == "el ave ve el gato.\n"
    assert "--nbest" in run(*command, "--nbest", "2").stderr
