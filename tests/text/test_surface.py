import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.core import store
from smt.corpus import read_lines
from smt.text.encode import learn_tokenizer
from smt.text.surface import Surface, TargetToken
from smt.text.tokenizer import Tokenizer

ENGLISH = 3 * [
    "The dog, a big one, saw Tom (the new vet) in New York.",
    'Then I said, "The new TV isn’t a dog." The end came.',
    "Did the new dog bill Bill, or bill the vet?",
]
FRENCH = 3 * ["Où est l'homme\u00a0?", "Il dit : « voilà l'eau »."]


def learn(lines, **settings):
    tokenizer = Tokenizer(**settings)
    return Surface.learn(lines, tokenizer), tokenizer


def written(surface, words, source="Quelle"):
    pieces = [TargetToken(word) if isinstance(word, str) else word for word in words]
    return surface.render(pieces, source)[0]


@pytest.mark.parametrize(
    ("lines", "settings"),
    [
        (ENGLISH, {}),
        (FRENCH, {"clitics": frozenset(["l'"])}),
        (3 * ["¿Dónde está Ana?", "Sí, ¿y tú? ¡Hola!"], {}),
        (3 * ["我有3个DVD，他说：“好。”"], {}),
        (3 * ["ฉันกินข้าว"], {}),
        (3 * ["ok-voon ororok. erok sprok."], {}),
        (3 * ["The man , Tom , said &quot; hi &quot; ."], {"tokenized": True}),
    ],
)
def test_a_corpus_is_written_back_as_it_was(lines, settings):
    surface, tokenizer = learn(lines, **settings)
    assert [written(surface, tokenizer.words(line)) for line in lines] == lines


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Der Hund", "The dog saw Tom. The end"),
        ("¿Perro?", "The dog saw Tom. The end"),
        ("狗和DVD和猫和马和牛", "The dog saw Tom. The end"),
        ("der hund", "the dog saw Tom. the end"),
        ("DER HUND", "THE DOG SAW TOM. THE END"),
    ],
)
def test_capitals_follow_the_source(source, expected):
    words = ["the", "dog", "saw", "tom", ".", "the", "end"]
    assert written(learn(ENGLISH)[0], words, source) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("perro", "Perro"), ("iPhone", "iPhone"), ("www.a.org", "www.a.org"), ("%s", "%s")],
)
def test_only_an_ordinary_copied_word_gets_a_capital(text, expected):
    piece = TargetToken(text.lower(), text)
    assert written(learn(ENGLISH)[0], [piece, "saw", piece]) == f"{expected} saw {text}"


def test_tags_keep_their_spacing_and_pass_the_capital_on():
    pieces = [
        TargetToken("<b>", "<b>"),
        TargetToken("dog", space_before=False),
        TargetToken(",", space_before=True),
    ]
    assert written(learn(ENGLISH)[0], pieces) == "<b>Dog ,"


def test_the_source_word_decides_a_doubtful_name():
    surface = learn(ENGLISH)[0]
    assert written(surface, ["i", "saw", TargetToken("bill", source_text="Bill")]) == "I saw Bill"
    assert (
        written(surface, ["i", "saw", TargetToken("bill", source_text="facture")]) == "I saw bill"
    )


@pytest.mark.parametrize(
    "line",
    [
        "The cats' vet came.",
        "The cats' vet saw the birds' food.",
        "He says 'cats' to the vet.",
        "He said 'the cats' vet' to us.",
        "The cats' vet said 'no' to us.",
    ],
)
def test_a_possessive_apostrophe_is_no_quote(line):
    surface, tokenizer = learn([*ENGLISH, "The dogs' food came.", "I said 'no' to Tom."])
    assert written(surface, tokenizer.words(line), line) == line


@pytest.mark.parametrize(
    ("source", "typed", "expected"),
    [("Er sagte ‘geh.’", "geh", "He said ‘go.’"), ("Er sagte ‘Geh.’", "Geh", "He said ‘Go.’")],
)
def test_a_quotation_starts_small_if_its_source_does(source, typed, expected):
    surface, _ = learn(["He said ‘Run.’", "We run and go."] * 3)
    words = ["he", "said", "‘", TargetToken("go", source_text=typed), ".", "'"]
    assert written(surface, words, source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("We all saw the big King", "We all saw the big King"),
        ("Wir sahn den dicken King", "We saw the big king"),
    ],
)
def test_a_related_dialect_keeps_the_capitals_of_its_source(source, expected):
    surface, _ = learn(["We saw the big king."] * 3)
    pairs = zip(expected.lower().split(), source.split(), strict=True)
    tokens = [TargetToken(word, source_text=typed) for word, typed in pairs]
    assert written(surface, tokens, source) == expected


def test_a_curly_quote_is_closed():
    surface, tokenizer = learn([*ENGLISH, "I said ‘no’ to Tom."])
    assert written(surface, tokenizer.words("I saw ‘Tom’ in it")) == "I saw ‘Tom’ in it"


def test_dotted_and_dotless_i():
    lines = ["Işık İstanbul'da iyi.", "İyi bir ışık var.", "Bu ılık kız İzmir için iyi."]
    tokenizer = learn_tokenizer(lines)
    surface = Surface.learn(lines, tokenizer)
    assert tokenizer.words("Işık IŞIK İyi I\u0307Yİ") == ["ışık", "ışık", "iyi", "iyi"]
    assert [written(surface, tokenizer.words(line)) for line in lines] == lines
    assert written(surface, ["için", "izmir", ".", "ılık"]) == "İçin İzmir. Ilık"
    assert written(surface, ["iyi", "ışık"], "GOOD LIGHT") == "İYİ IŞIK"


def test_foreign_names_do_not_make_i_dotless():
    tokenizer = learn_tokenizer(["It is in İzmir.", "Is it in Diyarbakır?"])
    assert tokenizer.words("It İzmir") == ["it", "izmir"]


def test_unseen_punctuation_follows_unicode():
    words = ["a", "[", "b", "]", ";", "“", "c", "”", "+", "'", "d", "'", "!"]
    assert written(learn(["a b"])[0], words) == "a [b]; “c” + 'd'!"


@given(st.lists(st.text(min_size=1), max_size=8), st.text())
def test_spans_hold_the_pieces(texts, source):
    text, spans = learn(ENGLISH)[0].render([TargetToken(t.lower(), f"<{t}") for t in texts], source)
    assert [text[start:end] for start, end in spans] == [f"<{t}" for t in texts]


def test_save_then_load_changes_nothing(tmp_path):
    surface = learn(ENGLISH + FRENCH)[0]
    store.save(tmp_path / "model", "translator", surface.contents())
    with store.load(tmp_path / "model", ["translator"]) as (_, stored):
        assert Surface.restore(stored) == surface


@pytest.mark.accuracy
@pytest.mark.parametrize(
    ("name", "share"),
    [("multi30k-raw/{}.en", 0.94), ("multi30k-raw/{}.fr", 0.96), ("tatoeba/{}.es", 0.98)],
)
def test_held_out_lines_come_back_exactly(shared_data, name, share):
    train, test = (list(read_lines(shared_data / name.format(s))) for s in ("train", "test"))
    tokenizer = learn_tokenizer(train)
    surface = Surface.learn(train, tokenizer)
    exact = sum(written(surface, tokenizer.words(line), line) == line.strip() for line in test)
    assert exact / len(test) >= share
