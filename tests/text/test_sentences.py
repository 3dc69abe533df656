import pytest
from hypothesis import given
from hypothesis import strategies as st

import smt
from smt.text.encode import learn_tokenizer
from smt.text.sentences import split_sentences
from smt.text.tokenizer import Tokenizer

PLAIN = Tokenizer()


def sentences(line, tokenizer=PLAIN):
    return [line[start:end] for start, end in split_sentences(line, tokenizer)]


@pytest.mark.parametrize(
    "marked",
    [
        "It rains. |Does it? |Yes! |Well… |Go on.",
        'He said "Stop." |Then he left. |(Really.) |“Why?” |Ask Tom. |He knows.',
        "Hola. |¿Qué tal? |¡Bien!",
        "Il dit : « Non ! » |Elle rit. |« Pourquoi ? » demande-t-il.",
        "Er rief: „Halt!“ |Sie kam am 3. Mai, z. B. mit Dr. Weber bzw. Anna.",
        "Mr. Smith met J. R. Jones of the U.S. Navy at 3.30 p.m. on Friday.",
        "See No. 5 and Fig. 2, etc. and more. |It was in 1999. |The BBC. |End.",
        '"Who?" he asked... and waited.',
        "Go to example.org/a.b?c=d now.",
        "雨です。|「本当？」と聞いた。|はい！|好!|走吧。",
        "यह घर है। |वह बड़ा है।",
        "كيف حالك؟ |أنا بخير. |شكرا",
        "비가 온다. |그래요?",
        "a dog runs . |a cat sits ! |why ?",
        "It rains.\u200e |Go on.",
        "... And so on. |1. First item",
    ],
)
def test_ends(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


TITLED = [
    ("We saw Prof. Lee there.", "Vimos al Prof. Lee allí."),
    ("They saw Prof. Kim there.", "Vieron al Prof. Kim allí."),
    ("Prof. Lee saw approx. ten.", "El Prof. Lee vio aprox. diez."),
    ("We saw approx. two there.", "Vimos aprox. dos allí."),
    ("They saw approx. ten.", "Vieron aprox. diez."),
    ("We saw approx. ten. They saw it.", "Vimos aprox. diez. Lo vieron."),
    *10 * [("They saw two there.", "Vieron dos allí."), ("We saw ten.", "Vimos diez.")],
]


def test_abbreviations_are_learned():
    tokenizer = learn_tokenizer([source for source, _ in TITLED])
    assert tokenizer.abbreviations == {"prof", "approx"}
    assert sentences("Ask Prof. Ito. He knows.", tokenizer) == ["Ask Prof. Ito.", "He knows."]


def test_a_word_that_ends_sentences_is_no_abbreviation():
    assert not learn_tokenizer(
        9 * ["So then he said. Then so she said. So then it said. So so."]
    ).abbreviations


def test_a_translator_uses_both_languages_abbreviations():
    (translation,) = smt.train(TITLED).decode("They saw Prof. Lee there. We saw approx. two.")
    assert translation.text == "Vieron al Prof. Lee allí. Vimos aprox. dos."
    assert len(translation.drafts) == 2


def test_the_lowercase_paragraph_of_the_exercise(corpora):
    found = sentences((corpora / "arcturan" / "mono.centauri").read_text())
    assert len(found) == 16
    assert found[0] == "ok-drubel anok ghirok farok."


@given(st.text('aB3 .!?…。"”»(\u00a0\t字') | st.text())
def test_only_white_space_lies_outside_the_spans(line):
    found = sentences(line)
    assert all(sentence and sentence == sentence.strip() for sentence in found)
    assert "".join("".join(found).split()) == "".join(line.split())


@pytest.mark.parametrize("unit", [".", ". ", "a.", "a. ", '."', ".) ", "! -", " "])
def test_long_junk_finishes(unit):
    assert split_sentences("A" + unit * 20_000 + "b", PLAIN)[-1][1] == 2 + 20_000 * len(unit)
