import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.text.codes import find_codes, is_unnumbered
from smt.text.inline import Segment, masked_pair
from smt.text.projection import put_back
from smt.text.templates import refilled, skeleton
from smt.text.tokenizer import Tokenizer

CODES = r"""
%m | %04lo | %04X | %@ | %1$s | %-10s | %.*f | %zu | % d | %1 | %(order.number)r | %sx%s | %lld%%
%<PRIu64> | %dpx | %s.txt | %PATH% | %Y-%m-%d | %H:%M | %-d | %Ey | {} | {0} | {name!r:>10}
{0:{width}} | { $door } | { -brand } | { NUMBER($n) } | {d, date, short} | {{ name }} | ${name}
{% now %} | $var | $(CC) | $HOME/bin | \n | \t | \u00e9 | \" | --door | --color=auto | -v | -rf
/etc/passwd | ~/notes | ../a/b | src/main.py | docs/api/ | C:\new\table.txt | README.md | *.po
.gitignore | os.path.join() | example.org | example.org/a?b=1 | https://a.example/b | me@a.org
MAX_SIZE | max_length | __init__ | `a b` | ``a`` | <code>a b</code> | &amp; | &#39; | <2/> | <br>
<a href="x>y z"> | <!-- a b --> | [X12X] | file_%d.txt | page-{n}.png | %s_id | %.2f€ | %d°C | %%s
-h/--help | ${a b} | <%= a b %> | <% end %> | \(door) | ->
"""
CODES = [code for line in CODES.strip().split("\n") for code in line.split(" | ")]
PROSE = """
50% of | 100%ig | 5 % d'eau | 50%-os | %-Punkte | %20,5 | and/or | km/h | he/she/it | 1/2 | U.S.
z.B. | e.g., | p.ej. | f.eks. | Ph.D. | AT&T | R&D | r&d | the door.The house | OPEN THE DOOR | $5
(a).then | 5 €/kg
US$ | -Hola -le dijo | Ein- und -ausgang | a--b | ...and | don`t say it`s | `a' or `b' | {a b c}
"""
PROSE = [text for line in PROSE.strip().split("\n") for text in line.split(" | ")]


def codes_in(text):
    return [text[start:end] for _, start, end in find_codes(text)]


@pytest.mark.parametrize("code", CODES)
def test_a_code_is_found_whole(code):
    for line in (code, f"Open {code}.", f"Open ({code}), now"):
        assert codes_in(line) == [code]


@pytest.mark.parametrize("text", PROSE)
def test_prose_is_left_alone(text):
    for line in (text, f"See {text} now."):
        assert Segment.of(line).plain == line and not find_codes(line)


def test_which_placeholders_go_by_their_order():
    assert all(map(is_unnumbered, ["%s", "%02d%%", "%5.2f", "% d", "{}", "{:>3}", "/usr/%s"]))
    assert not any(map(is_unnumbered, ["%1$s", "%(a)s", "%1", "%{a}", "{0}", "$a", "<1/>"]))


def test_the_parts_of_an_icu_message():
    line = "{n, plural, offset:1 =0 {no '{'} other {{g, select, other {# {a}}}}} #"
    opening, inner = "{n, plural, offset:1 =0 {", "{g, select, other {"
    assert codes_in(line) == [opening, "'{'", "} other {", inner, "#", "{a}", "}}", "}}"]
    assert not Segment.of("{n, plural, one {# book}").is_message


@pytest.mark.parametrize(
    ("line", "masked"),
    [
        ('Open <a href="x y">the %(a)s</a>&amp;', "Open the <0/>&amp;"),
        ("<p>One<br/>two", " One two"),
        ("<a>Edit</a><a>Delete</a>", "Edit Delete"),
        ("<1>Hel</1><2>lo</2><3></3> door<sup>1</sup>", "Hello door"),
        ("a _red door_", "a red door"),
        ("E&xit", "Exit"),
        ("E_xit", "Exit"),
        ("_a or _b", "_a or _b"),
    ],
)
def test_what_models_learn(line, masked):
    assert Segment.of(line).masked == masked


def test_a_translation_has_an_accelerator_if_its_source_does():
    assert masked_pair("_Open", "öff_nen") == ("Open", "öffnen")
    assert masked_pair("&Open", "打开(&O)") == ("Open", "打开")


def projected(line, text, links):
    segment, tokenizer = Segment.of(line), Tokenizer()
    source, target = ([t[1:3] for t in tokenizer.tokens(side)] for side in (segment.plain, text))
    links = [tuple(map(int, link.split("-"))) for link in links.split()]
    return put_back(segment, source, text, target, links)[0]


@pytest.mark.parametrize(
    ("line", "links", "wanted"),
    [
        ("<1>a <2>b</2></1> c", "0-2 1-1 2-0", "x <1><2>y</2> z</1>"),
        ("<1>a b</1> c", "0-0 1-2 2-1", "<1>x y z</1>"),
        ("<1>a b</1> <2>c</2>", "0-0 1-2 2-1", "<1>x</1> <2>y</2> z"),
        ("<1>a</1> b c", "1-1 2-2", "x <1>y</1> z"),
        ("<1>a</1> <2>b</2> c", "1-1 2-2", "<1></1>x <2>y</2> z"),
        ("a<1></1> b <2></2>c", "0-1 1-2 2-0", "<2></2>x y<1></1> z"),
        ("<1></1>a b c<2></2>", "0-2 1-1 2-0", "<1></1>x y z<2></2>"),
        ("a <1>b</1> [X1X]", "0-0 0-1 2-2", "<1>x y</1> z"),
        ("a b &c", "0-2 1-0 2-1", "x &y z"),
    ],
)
def test_codes_follow_the_links(line, links, wanted):
    assert projected(line, "x y z", links) == wanted


def test_tags_stay_inside_a_word_that_is_copied():
    assert projected("a H<sub>2</sub>O", "H2O x", "0-1 1-0") == "H<sub>2</sub>O x"


@pytest.mark.parametrize(
    ("source", "target", "new", "wanted"),
    [
        ("{a} has 3 of {b}", "3 {b} hat {a}", "{b} has 12 of {c}", "12 {c} hat {b}"),
        ("<b>Add</b> %s", "%s <b>neu</b>", "<1>Add</1> <2/>", "<2/> <1>neu</1>"),
        ("%s of %s", "%s von %s", "%d of %s", "%d von %s"),
        ("1 book", "ein Buch", "2 book", None),
        ("2 of 2", "2 von 2", "1 of 2", None),
        ("{a} of {b}", "{b}: {a}", "%s of %d", None),
        ("{n} percent", "{n} %", "%d percent", None),
        ("3 cats", "3 Katzen", "3 dogs", None),
    ],
)
def test_a_translation_is_refilled(source, target, new, wanted):
    assert refilled(source, target, new) == wanted


@given(st.lists(st.sampled_from([*CODES, *PROSE, "12", "<b>", "</b>"])).map(" ".join))
def test_a_line_refills_itself(line):
    assert refilled(line, line, line) == line
    assert skeleton("Plain words.") == "Plain words."


@pytest.mark.parametrize(
    "unit",
    [
        "a/",
        "a_",
        "_a ",
        "%(",
        "% ",
        "`a ",
        "<a ",
        '<a "',
        "<b>",
        "<b>a</b>",
        "--a=",
        "a-",
        "a.A",
        "'{",
    ],
)
def test_a_long_run_of_junk_takes_linear_time(unit):
    line = "{n, select, a {" + unit * 20_000
    assert Segment.of(line).line == line


@pytest.mark.parametrize(
    "code",
    [
        "@user",
        "@:a.b",
        "@.lower:key",
        ":attribute",
        '$t(key, {"a": 1})',
        "openDoor()",
        "Ctrl+Alt+F4",
    ],
)
def test_the_references_of_frameworks_are_placeholders(code):
    assert Segment.of(f"{code} or {code}.").masked == "<0/> or <0/>."


@pytest.mark.parametrize(
    ("line", "plain", "pairs"),
    [
        ("a **red** *%s*", "a red %s", ["** **", "* *"]),
        (
            "[the *door*](http://a.bc/d_e) (*) or (*)",
            "the door (*) or (*)",
            ["[ ](http://a.bc/d_e)", "* *"],
        ),
        ("[a](%(url)s), [b]red[/b] [sic]", "a, red [sic]", ["[ ](%(url)s)", "[b] [/b]"]),
        ("[a](http://a.bc/d_(e))", "a", ["[ ](http://a.bc/d_(e))"]),
        ('<a href="%s">a</a> %s', '<a href="%s">a</a> %s', []),
        ("2 * 3 * 4 *.png", "2 * 3 * 4 *.png", []),
    ],
)
def test_light_markup_comes_off_in_pairs(line, plain, pairs):
    segment = Segment.of(line)
    assert segment.plain == plain
    assert [f"{pair.opening} {pair.closing}" for pair in segment.pairs] == pairs


@pytest.mark.parametrize(
    ("line", "codes"),
    [
        ("Usage: %s [OPTION]... FILE", ["%s", "OPTION", "FILE"]),
        ("A name: -o FILE", ["-o", "FILE"]),
        ("Title (Z -> A)", ["Z", "->", "A"]),
        ("STOP it -> A dog", ["->"]),
        ("[LAUGHS] I said NO... -OK", []),
    ],
)
def test_capitals_are_codes_only_in_notation(line, codes):
    assert codes_in(line) == codes
