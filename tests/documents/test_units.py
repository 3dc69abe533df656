import pytest

from smt import SmtError
from smt.documents.reading import open_document
from smt.documents.units import Code, Draft, Text, Unit, escaping, rewritten
from smt.documents.wrapping import paragraphs_of

CODES = {"[": "open", "]": "close", "@": "word", "^": "anchor"}


def unit_of(text):
    pieces = [Code(CODES[c], c) if c in CODES else Text(c, c) for c in text]
    return Unit(pieces, escaping(lambda text: text.replace("[", "\\[")))


@pytest.mark.parametrize(
    ("text", "segment", "translation", "written"),
    [
        (" [^a b] ", "a b", " x[ ", " [^x\\[] "),
        ("a [b]^ @", "a <1>b</1><2></2> <3/>", "<3/> <1>x</1><2></2>", "@ [x]^"),
        ("a [b]^ @", "a <1>b</1><2></2> <3/>", "x", "x[]^@"),
        ("a [b] @", "a <1>b</1> <2/>", "</1><2> <2/><1>x <7/>", "@ [x <7/>]"),
        ("[a] [b]", "<1>a</1> <2>b</2>", "<1>x <2>y</1> z</2>", "[x ][y z]"),
        ("a [b [c]]", "a <1>b <2>c</2></1>", "<1><2>x</1> y</2>", "[[x]] y"),
        ("a ]b <5>", "a <1></1>b <2/>", "<2/>\n<1></1>\0x", "<5> ] x"),
    ],
)
def test_translations_are_mended(text, segment, translation, written):
    unit = unit_of(text)
    assert unit.segment == segment
    assert rewritten(unit, Draft(translation)) == written


@pytest.mark.parametrize(
    ("message", "texts"),
    [
        ("Open the\n  door.\nThen go\n\nhome", ["Open the door.", "Then go", "home"]),
        ("Name\nSize", ["Name", "Size"]),
        ("-a   show it\n     all\n-b\tCtrl+B", ["-a", "show it all", "-b", "Ctrl+B"]),
        ("  -a, --all  show it.  Then go", ["", "-a, --all", "show it.  Then go"]),
        ("See <a\n href='x'>this</a>", ["See <a\n href='x'>this</a>"]),
        ("ls  list\ncp  copy", ["ls  list", "cp  copy"]),
        ("{n, plural,\n =0 {a}\n}", ["{n, plural,\n =0 {a}\n}"]),
    ],
)
def test_line_breaks_in_messages(message, texts):
    paragraphs = list(paragraphs_of(message))
    assert [paragraph.text for paragraph in paragraphs] == texts
    assert "".join(p.rewritten(p.text.upper()) for p in paragraphs) == message.upper()


def test_a_line_never_breaks_inside_a_code():
    [paragraph] = paragraphs_of("aaaa\nbbbb")
    assert paragraph.rewritten("x { $a b }<i a='1 2'>y") == "x\n{ $a b }<i a='1 2'>y"
    assert paragraph.rewritten("x `a b c`% d%(e f)s") == "x\n`a b c`% d%(e f)s"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_the_encoding_and_the_line_ends_stay(encoding):
    named = encoding if encoding == "cp1252" else None
    document = open_document(" é\r\n\nb\nc".encode(encoding), "text", encoding=named)
    assert document.write(["ö", None, " "]) == " ö\r\n\nb\nc".encode(encoding)


def test_faults_are_named():
    for data, name, cause in [
        (b"a\n\xe9", "a.txt", "a.txt, line 2: the text is not UTF-8"),
        (b"a\0b\0", "a.txt", "NUL bytes"),
        (b"a" * 11, "a.txt", "larger than the limit"),
        (b"a", "a.pdf", "no known format"),
    ]:
        with pytest.raises(SmtError, match=cause):
            open_document(data, name=name, limit=10)
    with pytest.raises(SmtError, match="has 1 segments, and 2"):
        open_document(b"a", "text").write(["a", "b"])
