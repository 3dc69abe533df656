import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.text.sentences import split_sentences


def sentences(line):
    return [line[start:end] for start, end in split_sentences(line)]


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
        "... And so on. |1. First item",
    ],
)
def test_ends(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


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
    assert split_sentences("A" + unit * 20_000 + "b")[-1][1] == 2 + 20_000 * len(unit)
