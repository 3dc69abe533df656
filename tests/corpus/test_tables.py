import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.core.errors import InputError
from smt.corpus import open_corpus, whole_number
from smt.corpus.placeholders import why_not_text

AB = [("a a", "b b")]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Source text\tTarget text\na a\tb b\n", {}, AB),
        ("en-US,pt_BR\na a,b b\n", {"source": "pt"}, [("b b", "a a")]),
        ("English;French\na a;b b\n", {"source": "en", "target": "fr"}, AB),
        ("English (United States),German (Germany)\na a,b b\n", {}, AB),
        ("German (Germany),English (Canada)\nb b,a a\n", {"source": "en-CA"}, AB),
        (
            "zh-TW,German (de-DE),Chinese (Simplified)\nx,b b,a a\n",
            {"source": "zh-Hans", "target": "de"},
            AB,
        ),
        ("Target (de),Source (en)\nb b,a a\n", {}, AB),
        ("English text,French text\na a,b b\n", {}, AB),
        ("be (verb),is (verb)\na a,b b\n", {}, [("be (verb)", "is (verb)"), *AB]),
        ("Details,Values\nphrase,number\na,1\nb,2\n", {}, [("a", "1"), ("b", "2")]),
        ("en,de,Remarks\na a,b b,odd\n", {}, AB),
        ("Bribri,Spanish\na a,b b\n", {}, AB),
        ("Tok Pisin,Free translation\na a,b b\n", {}, AB),
        ("ID,Yélî Dnye,English,Notes\nx1,a a,b b,odd\n", {}, AB),
        ("inglés,English\nruso,Russian\n", {}, [("inglés", "English"), ("ruso", "Russian")]),
        ("¿Inglés?,English\na a,b b\n", {}, [("¿Inglés?", "English"), *AB]),
        ("en\tubu\na a\tb b\n", {}, AB),
        ("Kala\tx\tTok\nb b\ty\ta a\n", {"source": "tok", "target": "Kala"}, AB),
        ("sep=;\nMade on;Monday\n\nsource;target\na a;b b\n", {}, AB),
        ("Words,Texts\nsource,target\na a,b b\n", {}, AB),
        ("id,target,notes,source\n7,b b,odd,a a\n", {}, AB),
        ("81\ta a\t0.5\tb b\n", {}, AB),
        ("x\tb b\ta a\n", {"source": "3", "target": "2"}, AB),
        ("a a\tb b\n", {"source": "de", "target": "en"}, AB),
        ("source\ttarget\na a\tb b\n", {"source": "de", "target": "en"}, AB),
        ("b b ||| a a\n", {"source": "2"}, AB),
        ("no\tno\nit\tes\n", {}, [("no", "no"), ("it", "es")]),
        ("cat\tgat\n", {}, [("cat", "gat")]),
        ("x\t\n\n\ty\n\t\na a\tb b\n", {}, [("x", ""), ("", ""), ("", "y"), ("", ""), *AB]),
        ("x,\n\n,\na a,b b\n", {}, [("x", ""), ("", ""), ("", ""), *AB]),
        (
            "a|||b\nc |||d\n||| e\nf|||g ||| h\n",
            {},
            [(*"ab",), (*"cd",), ("", "e"), ("f|||g", "h")],
        ),
        ("a\rb,c\u2028d\ne,f\n", {}, [("a\rb", "c\u2028d"), ("e", "f")]),
        ("<s> NULL\t[] ||| (((\nx\ty\n", {}, [("<s> NULL", "[] ||| ((("), ("x", "y")]),
    ],
)
def test_layouts(read, text, options, expected):
    assert read(text, **options) == expected


def test_the_title_and_header_are_reported(read, messages):
    assert read("My list\nen\tde\na a\tb b\n") == AB
    assert "row 1 for a title: 'My list'" in messages[0]
    assert "row 2 for the header: 'en', 'de'" in messages[1]


@pytest.mark.parametrize(
    "pairs",
    [
        [('"Stop', "Halt"), ("go", "geh"), ('now"', "jetzt")],
        [("a", '"b'), ("c", 'd"'), ("e", "f")],
        [('"Hi."', '"Hallo."'), ("a", "b")],
        [('"Hi," he said.', '5" disk')],
    ],
)
def test_quote_marks_in_tsv_are_text(read, pairs):
    assert read("".join(f"{source}\t{target}\n" for source, target in pairs)) == pairs


@pytest.mark.parametrize("before", [0, 200_000])
@pytest.mark.parametrize(
    ("cell", "text"), [('"say ""hi"""', 'say "hi"'), ('"a\nb"', "a b"), ('"a, b"', "a, b")]
)
def test_a_spreadsheets_quotes_in_tsv_are_not(read, cell, text, before):
    assert read("x\ty\n" * before + f"{cell}\tc\nd\te\n")[-2:] == [(text, "c"), ("d", "e")]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "is empty"),
        ("source,target\n", {}, "is empty"),
        ("just one language\nhere\n", {}, "line 1: nothing separates"),
        ("a\tb\nc d\ne\tf\n", {}, "line 2: there is no tab"),
        (b"a\tb\n" * 300_000 + b"c\t\xff\n", {}, "line 300001: the text is not UTF-8"),
        ("a\tb\n" * 300_000 + "c\t" + "d" * (5 << 20), {}, "line 300001: the line is longer"),
        ("a\tb\n" * 300_000 + "c\td\te\n", {}, "line 300001: there is text after column 2"),
        ('"a\nb",c\nd,e\nf\n', {}, "line 4: there is no comma"),
        ('a,b\nc,d\ne,"f\ng,h\n', {}, "line 3: a quote mark"),
        ("a ||| b\nc\n", {}, r"line 2: there is no \|\|\|"),
        ("a ||| b ||| c\n", {}, "line 1: there is more than one"),
        ("en,de,fr\na,b,c\n", {}, "1: 'en'; 2: 'de'; 3: 'fr'.*--source"),
        ("en,de\na,b\n", {"source": "fr"}, "no column fr"),
        ("en-US,en-GB,de\na,b,c\n", {"source": "en", "target": "de"}, "more than one column en"),
        ("ten\t10\told\nsix\t6\t\ntwo\t2\t\n", {}, "3 columns"),
        ("a\t" * 100_000, {}, "limit of 2000 columns"),
        ("a\tb\rc\td\re\tf\r", {}, "CR alone"),
        (b"a\tb\ncaf\xe9\tc\n", {}, "line 2: the text is not UTF-8.*--encoding"),
        ("a\tb\n".encode("utf-16"), {}, "--encoding.*utf-16"),
        ("one\ttwo\n".encode("utf-16-le"), {}, "--encoding.*utf-16"),
        ("a\tb\n", {"encoding": "zip"}, "no encoding zip"),
        ("a\tb\n" + "c" * (5 << 20), {}, "line 2: the line is longer than the limit"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_refusals_name_the_cause(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


SIDE = st.text(st.characters(codec="utf-8", exclude_characters='\0\t\n\r"|'), max_size=300)
SIDE = SIDE.filter(lambda text: not why_not_text(text))  # hypothesis tries the code's own constants


@given(st.lists(st.tuples(SIDE, SIDE), max_size=20))
def test_numpy_cuts_where_split_would(read, pairs):
    pairs = [("a a", "b b"), ("c c", "d d"), ("e", "f"), *pairs]
    for separator in ("\t", " ||| "):
        assert read("".join(separator.join(pair) + "\n" for pair in pairs)) == pairs


def test_blocks_are_cut_alike_in_every_format(saved):
    pairs = [(f"é{n} " * (n % 50), f"{n}x" * (n % 7)) for n in range(1, 60_000)]
    corpora = [
        pairs,
        saved("".join(f"{source}\t{target}\r\n" for source, target in pairs)),
        [saved("".join(f"{pair[n]}\n" for pair in pairs), f"side{n}") for n in (0, 1)],
    ]
    first, *others = (list(open_corpus(corpus).blocks()) for corpus in corpora)
    assert len(first) > 2
    assert all(source.count(b"\n") == target.count(b"\n") for source, target in first)
    assert all(blocks == first for blocks in others)


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        (48, ["48", " 048 ", "48.0", "48,00", "४८", "٤٨", "４８", "4.8E+01"]),
        (1_234_000, ["1,234,000", "1.234.000,0", "1 234 000", "1'234'000", "12,34,000"]),
        (1000, ["1.000", "1,000"]),
        (None, ["", "-1", "4.5", "1,23", "1,234.567", "1.23457E+11", "x1", "²", "9" * 5000]),
    ],
)
def test_whole_numbers(value, spellings):
    assert [whole_number(text) for text in spellings] == [value] * len(spellings)


FRAGMENTS = [
    *(text.encode() for text in '\t\t\n\n\n\r,,;=:""\' |[]{}<#\0é1\ufeff\u2028'),
    *b"||| source target en de phrase number 1,234 48.0 word \xff msgid null".split(),
]
SEEDS = [
    b'Title\n\nen\tde\na "b"\tc\nd\te\n',
    b'id,source,target\n1,"a, ""b""","c\nd"\n2,e,f\n',
    b"a ||| b\nc d ||| e\n",
    b"ten = 10\nscore: 20\n",
    b'{"translation": {"en": "a", "de": "b"}}\n["c", "d"]\n',
    b'msgid "a"\nmsgid_plural "b"\nmsgstr[0] "c"\n\n#, fuzzy\nmsgid "d"\nmsgstr "e"\n',
    b'<tmx><tu><tuv lang="en"><seg>a<ph/></seg></tuv><tuv lang="de"><seg>b</seg></tuv></tu></tmx>',
    b"<xliff><file><trans-unit><source>a</source><target>b</target></trans-unit></file></xliff>",
    b"",
]


def fuzz(saved, seed, count):
    """Read mutated files, and give how many were accepted. The only other outcome is a message."""
    rng = random.Random(seed)
    accepted = 0
    for _ in range(count):
        data = bytearray(rng.choice(SEEDS))
        for _ in range(rng.randrange(12)):
            at = rng.randint(0, len(data))
            data[at : at + rng.choice([0, 0, 1, 9])] = rng.choice(FRAGMENTS)
        path = saved(bytes(data), rng.choice(["f", "f", "f.tsv", "f.csv", "f.jsonl"]))
        source, target = rng.choices([None, None, None, "1", "2", "3", "en", "de"], k=2)
        with suppress(InputError):
            accepted += bool(list(open_corpus(path, source=source, target=target).pairs()))
    return accepted


def test_mutated_files_give_pairs_or_a_message(saved, messages):
    assert fuzz(saved, seed=0, count=1500) > 150
