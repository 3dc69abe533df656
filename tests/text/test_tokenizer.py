import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.core.store import Stored
from smt.text.characters import visible
from smt.text.tokenizer import Tokenizer, fold

TOKENIZERS = [
    Tokenizer(),
    Tokenizer(tokenized=True),
    Tokenizer(clitics=frozenset(["l'", "'s"]), final_apostrophe=True),
]


def texts(line, tokenizer=TOKENIZERS[0]):
    return [line[token.start : token.end] for token in tokenizer.tokens(line)]


@pytest.mark.parametrize(
    "marked",
    [
        "at-voon |bichat|.",
        "<s> |</s> |<unk> |NULL |[|] |(|(|(",
        "{name}|, |%s |%(n)d |[X12X] |<b>|a|</b> |&amp; |1,234.5",
        "(|https://example.org/a?b=c|)|. |me@example.org|!",
        "हिन्दी |भाषा|।",
        "தமிழ் |한국어 |العَرَبِيَّة|؟",
        "我|有|3|个|DVD|。",
        "กิ|น|ข้|า|ว",
        "👩‍👩‍👧|!",
        "a\u00a0|b  |c\r|d\u2028|e ",
    ],
)
def test_tokens(marked):
    assert texts(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_tokenized_text_is_cut_only_at_spaces_and_tabs():
    assert texts("a.\u00a0b \t||| c\rd", TOKENIZERS[1]) == ["a.\u00a0b", "|||", "c\rd"]


def test_tokens_know_their_chunk():
    assert [token.chunk for token in Tokenizer().tokens(" a,  b\u00a0c\td.")] == [0, 0, 1, 1, 2, 2]


def test_case_accent_encoding_and_apostrophe_style_fold_away():
    assert fold(unicodedata.normalize("NFD", "L’ÉTÉ")) == "l'été"


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@given(st.text("ls'’.-{}%1 \u0301字\u00ad\u200b\u200e\u2060\ufeff"))
def test_invisible_characters_change_no_word(tokenizer, line):
    assert tokenizer.words(line) == tokenizer.words(visible(line))


def test_joiners_are_part_of_spelling():
    assert Tokenizer().words("می\u200cرود क्\u200dष") == ["می\u200cرود", "क्\u200dष"]


def test_an_affix_on_many_free_words_is_a_clitic():
    hosts = ["homme", "eau", "air", "ami", "arbre", "île"]
    tokenizer = Tokenizer.learn(hosts + [f"l'{host}" for host in hosts])
    assert texts("L’homme aujourd'hui", tokenizer) == ["L’", "homme", "aujourd'hui"]
    assert Tokenizer.restore(Stored(tokenizer.contents())) == tokenizer


def test_an_apostrophe_can_be_a_letter():
    tokenizer = Tokenizer.learn([f"k'{vowel}{end}'" for vowel in "aeiou" for end in "bt"])
    assert texts("k'at' ye'.", tokenizer) == ["k'at'", "ye'", "."]


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@given(st.text() | st.text("ls'’.-<>{}%@1 \u00a0\u0301\u200d\u00ad\u0600\r\x1c字"))
def test_spans_and_white_space_restore_any_text(tokenizer, line):
    end = 0
    for token in tokenizer.tokens(line):
        assert end <= token.start < token.end
        assert not visible(line[end : token.start]).strip()
        assert token.word == fold(line[token.start : token.end])
        end = token.end
    assert not visible(line[end:]).strip()


@pytest.mark.parametrize(
    "unit", ["a.", "a'", "l'", "<a", "{", "{{a", "%1", "www.", "a@", "a+", "&a", "\u0301", "🇩", "'"]
)
def test_a_long_run_of_junk_is_cut_like_any_other_text(unit):
    # Work that grew with the square of the length would run into the suite's time limit.
    junk = unit * 100_000
    tokens = Tokenizer.learn([junk + "'("]).tokens(junk) + TOKENIZERS[2].tokens(junk)
    assert "".join(junk[token.start : token.end] for token in tokens) == junk * 2
