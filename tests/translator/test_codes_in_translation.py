import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import smt
from smt.text.inline import Segment
from tests.test_saved_models import FORMAT_1
from tests.text.test_codes import CODES

PAIRS = """\
Open the door.|Abre la puerta.
Open the book.|Abre el libro.
Close the door.|Cierra la puerta.
Close the book.|Cierra el libro.
Open the house.|Abre la casa.
Open the red door.|Abre la puerta roja.
Close the red house.|Cierra la casa roja.
one book|un libro
one other book|un otro libro
other books|otros libros
the books|los libros
the door|la puerta
the house|la casa
Open the window.|Abre la ventana.
Close the window.|Cierra la ventana."""


@pytest.fixture(scope="module")
def model():
    return smt.train([line.split("|") for line in PAIRS.split("\n")])


@pytest.mark.parametrize("code", [*CODES, "src/door/house", "‘{name}’", "`%s'"])
def test_a_code_is_never_altered(model, code):
    assert model.translate(f"Open the door {code} the house.").lower() == (
        f"abre la puerta {code.lower()} la casa."
    )
    assert model.translate(f"Open {code}.") == f"Abre {code}."


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("Open the <b>red</b> door.", "Abre la puerta <b>roja</b>."),
        ("Open <1>the red <2>door</2><3></3></1>.", "Abre <1>la <2>puerta</2><3></3> roja</1>."),
        ("Open <b>the door. Close</b> the book.", "Abre <b>la puerta. Cierra</b> el libro."),
        ("Open <b>the door.", "Abre <b>la puerta."),
        ("<li>Open the door</li><li>Close</li>", "<li>Abre la puerta</li><li>Cierra</li>"),
        (r"Open the door.\nClose the door.", r"Abre la puerta.\nCierra la puerta."),
        (r"Open.\n<b>Close</b>.", r"Abre.\n<b>Cierra</b>."),
        ("&Open && close", "&Abre && cierra"),
        (r"Open the\ndoor.", r"Abre la\npuerta."),
        ("Open the _door.", "Abre la _puerta."),
        ("&Open the door", "&Abre la puerta"),
        ("Open the doo&r", "Abre la pue&rta"),
        ("Open the _red_ door.", "Abre la puerta _roja_."),
        ("OPEN THE DOOR %s", "ABRE LA PUERTA %s"),
        ("  the door\t", "  la puerta\t"),
        ("<1> </1>", "<1> </1>"),
        (
            "{n, plural,\r\n one {# book}\r\n other {# books}\r\n}\nthe door",
            "{n, plural,\r\n one {# libro}\r\n other {# libros}\r\n}\nla puerta",
        ),
        (
            "Open { $n ->\n  [one] one book\n *[other] { $n } books\n}.",
            "Abre { $n ->\n  [one] un libro\n *[other] { $n } libros\n}.",
        ),
        (
            "{n, plural, one {# book} other {# books}}",
            "{n, plural, one {# libro} other {# libros}}",
        ),
        (
            "Open {g,select,door{the door} other{{n, plural, offset:1 =0{'#'} other{books}}}}.",
            "Abre {g,select,door{la puerta} other{{n, plural, offset:1 =0{'#'} other{libros}}}}.",
        ),
    ],
)
def test_lines_with_codes(model, line, wanted):
    assert model.translate(line) == wanted


def test_an_apostrophe_quotes_nothing_in_a_message(model):
    marked = model.with_glossary({"books": "dogs'", "door": "d'or"})
    assert marked.translate("{n, select, other {books}}") == "{n, select, other {dogs''}}"
    assert "d''or" in marked.translate("{n, select, other {door it''s}}")


def test_a_model_of_format_1_keeps_codes_without_a_class_token():
    model = smt.load(FORMAT_1 / "translator-units")
    assert model.translate("The <1>cat</1> sees %04lo.") == "El <1>gato</1> ve %04lo."


def test_spans_and_links_pass_over_tags(model):
    for one in model.decode("Open the <b>red</b> &door.", 5):
        assert one.source == ["Open", "the", "red", "door", "."]
        assert one.text.count("<b>") == one.text.count("</b>") == one.text.count("&") == 1
        assert not any("<" in token for token in one.target)
        assert one.explain().startswith(one.text)


def test_phrases_learn_where_a_placeholder_goes():
    verbs = {"Add": "hinzufügen", "Delete": "löschen", "Copy": "kopieren", "Open": "öffnen"}
    codes = ["%(a)s", '<a href="x y">{b}</a>', "$c"]
    model = smt.train([(f"{f} {c}", f"{c} {e}") for f, e in verbs.items() for c in codes])
    assert model.translate("Delete %d") == "%d löschen"
    assert model.translate("Copy <1><2/></1>") == "<1><2/></1> kopieren"
    assert "href" not in model.engine.target.vocabulary.words
    assert re.findall("%.", model.translate("Add %s %d Copy %x")) == ["%s", "%d", "%x"]


WORDS = "the red door dogs helped Open . , <9/> %s %d {} {a} <br> --b"
TREES = st.recursive(
    st.sampled_from(WORDS.split()), lambda trees: st.lists(trees, max_size=4), max_leaves=14
)


def tagged(tree, numbers):
    if isinstance(tree, str):
        return tree
    n = next(numbers)
    return f"<{n}>{' '.join(tagged(child, numbers) for child in tree)}</{n}>"


def untagged(line):
    return re.sub(r"</?\d+>", "", line).strip()


def codes_and_nesting(line):
    segment = Segment.of(line)
    codes = [segment.plain[start:end] for _, start, end in segment.codes]
    openings = [pair.opening for pair in segment.pairs] + [""]
    nesting = {pair.opening: openings[pair.parent] for pair in segment.pairs}
    return Counter(codes), [code for code in codes if code in ("%s", "%d", "{}")], nesting


def test_every_code_is_there_once_and_nested_as_it_was(model, pieces):
    @settings(max_examples=100)
    @given(st.lists(TREES, max_size=5))
    def check(trees):
        numbers = iter(range(10, 1000))
        line = " ".join(tagged(tree, numbers) for tree in trees)
        for translator in (model, pieces):
            translations = translator.decode(line, 2)
            for one in translations:
                assert codes_and_nesting(one.text) == codes_and_nesting(line)
            plain = translator.decode(untagged(line), 2)[0].text
            assert untagged(translations[0].text) == plain

    check()


def test_a_gloss_that_looks_like_a_domain_once_folded_is_still_learned():
    verbs = {"inihki": "sing", "okskasi": "run", "ipasskaa": "dance"}
    pairs = [(f"You.SG {english}", f"kit {verb}") for verb, english in verbs.items()]
    pairs += [(f"I {english}", f"nit {verb}") for verb, english in verbs.items()]
    pairs.append(("I camp", "nit okikaa"))
    assert smt.train(pairs).translate("You.SG camp") == "kit okikaa"
    assert smt.train([pair[::-1] for pair in pairs]).translate("kit okikaa") == "You.SG camp"


@pytest.mark.parametrize("notation", ["[DD] [[HH:]MM:]ss[.uu]", "x - y", "(x -> y)", "x=y+z"])
def test_notation_comes_out_as_typed(model, notation):
    assert model.translate(f"Open the door {notation}") == f"Abre la puerta {notation}"


def test_a_word_that_stays_keeps_its_inner_capitals():
    model = smt.train([("open https", "abre https"), ("open it", "abre lo"), ("https", "https")])
    assert model.translate("HTTPS open HTTPS") == "HTTPS abre HTTPS"


def test_a_sign_that_the_translation_adds_is_no_code():
    pairs = [("percent", "%"), ("and", "&"), ("number", "#"), ("ab", "xy"), ("ab and", "xy &")]
    model = smt.train([*pairs, ("ab number", "xy #"), ("cd number", "zz #")])
    for line, wanted in [
        ("ab %d percent", "xy%d%%"),
        ("ab %1 percent", "xy%1%"),
        ("ab {n} percent", "xy{n}%"),
        ("&ab and ab", "&xy&&xy"),
        ("{n,plural,other{ab number}}", "{n,plural,other{xy＃}}"),
    ]:
        assert model.translate(line).replace(" ", "") == wanted
