"""Whatever is typed, on a translator of whole words and on one of pieces."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import smt
from smt.text.characters import visible

LITERALS = [
    "{name}",
    "%s",
    "%1$s",
    "[X12X]",
    "https://a.example/b?c=1",
    "<br/>",
    "1,234.50",
    "Doggerby",
]


@pytest.mark.parametrize("literal", LITERALS)
def test_literals_are_copied_once_and_whole(translator, literal):
    translation = translator.decode(f"the dog will follow my {literal} birds.")[0]
    assert translation.text.count(literal) == 1
    assert literal in translation.target


def test_tags_keep_their_order(translator):
    text = translator.translate('<b>the dog</b> will help <a href="x y">my bird</a>.')
    places = [text.index(tag) for tag in ("<b>", "</b>", '<a href="x y">', "</a>")]
    assert places == sorted(places)


@pytest.mark.parametrize(("before", "after"), [("[X0X]", "[X1X]"), ("<i>", "</i>")])
def test_markup_gains_no_spaces(words, before, after):
    assert words.translate(f"the {before}dog{after} sees") == f"el {before}perro{after} ve"


@pytest.mark.parametrize("word", ["<s>", "</s>", "<unk>", "NULL", "|||", "[]", "(((", "￭s"])
def test_no_word_is_reserved(pairs, word):
    more = [(f"the {word} sees", "el raro ve"), (f"the {word} bites", "el raro muerde")]
    text = smt.train(pairs + more, tokenized=True).translate(f"the dog sees the {word}").lower()
    assert text in {"el perro ve el raro", f"el perro ve el {word}"}


@pytest.mark.parametrize("hint", "\u00ad\u200b\u2060\ufeff\u200e\u202b")
def test_invisible_characters_change_nothing(words, hint):
    line = "|The d|og| | sees the| cat|.| The bird.".replace("|", hint)
    assert words.translate(line) == "El perro ve el gato. El ave."


def test_an_unspaced_script_gains_no_spaces():
    animals = {"dog": "狗", "cat": "猫", "bird": "鸟"}
    pairs = [(f"{a} sees {b}", f"{animals[a]}看{animals[b]}") for a in animals for b in animals]
    assert smt.train(pairs[1:]).translate(pairs[0][0]) == pairs[0][1]
    assert smt.train([pair[::-1] for pair in pairs[1:]]).translate(pairs[0][1]) == pairs[0][0]


def test_a_paragraph_is_decoded_sentence_by_sentence(words, pairs):
    sentences = [source for source, _ in pairs] * 20
    translation = words.decode(" ".join(sentences))[0]
    assert translation.text == " ".join(words.translate_many(sentences))
    assert len(translation.drafts) == len(sentences)


def test_an_over_long_sentence_loses_nothing(words):
    (text,) = words.translate_many(["the dog sees the cat " * 200], max_length=50)
    assert text.count("perro") == text.count("gato") == 200


def test_a_word_that_is_always_dropped_still_gives_something(pairs):
    translator = smt.train([(f"Well {source}", target) for source, target in pairs[::2]] + pairs)
    for line in ("well", "well."):
        assert all(any(map(str.isalpha, one.text)) for one in translator.decode(line, 5))


TEXT = st.lists(
    st.text(max_size=4) | st.sampled_from(["dogs", "helped", " ", ". ", "\u0301", "\r"])
)


@given(st.lists(TEXT.map(lambda parts: "".join(parts).replace("\n", " ")), max_size=4))
def test_lines_out_equal_lines_in(translator, lines):
    translations = [best for (best,) in translator.decode_many(lines)]
    assert translator.translate("\n".join(lines)) == "\n".join(one.text for one in translations)
    for line, one in zip(lines, translations, strict=True):
        assert "\n" not in one.text
        assert one.text or not visible(line).strip()
        assert all(i < len(one.source) and j < len(one.target) for i, j in one.links)
        assert one.explain().startswith(one.text)


def test_glossary_terms_are_always_used(translator):
    obedient = translator.with_glossary({"dog": "Canis lupus", "old bird": "dodo"})
    for translation in obedient.decode("the dog will follow the old bird.", 10):
        assert {"Canis", "lupus", "dodo"} <= {*translation.target}
