import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from smt.core.errors import InputError
from smt.documents.reading import open_document
from tests.documents.harness import WORDS, check_translated, check_unchanged, quick

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def run(text, properties=""):
    properties = properties and f"<w:rPr>{properties}</w:rPr>"
    return f'<w:r>{properties}<w:t xml:space="preserve">{text}</w:t></w:r>'


def field(instruction, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{result}{end}"


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def docx(*paragraphs, **others):
    parts = {"document": "</w:p><w:p>".join(paragraphs), **others}
    xml = '<w:{0} xmlns:w="{1}"><w:p>{2}</w:p></w:{0}>'.format
    files = {f"word/{root}.xml": xml(root, W, content) for root, content in parts.items()}
    return zipped({"word/media/a.png": b"\x89PNG", **files})


def body(data):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml"))


NOTE = '<w:r><w:footnoteReference w:id="1"/></w:r>'
DELETED = "<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
BOX = f'<w:r><w:drawing><w:docPr descr="Map"/><w:p>{run("Box")}</w:p></w:drawing></w:r>'
SPANS = [
    run("{}"),
    run("{}", "<w:b/>") + run(" a"),
    f'<w:hyperlink w:anchor="a">{run("{}")}</w:hyperlink>',
    f"<w:ins>{run('{}')}</w:ins>{DELETED}",
    field("HYPERLINK a", run("{}")),
    run("{} ") + field("PAGE", run("3")),
    run("{}") + NOTE,
]
SPAN = st.builds(str.format, st.sampled_from(SPANS), WORDS)
PARAGRAPH = st.lists(SPAN, max_size=3).map(lambda spans: run(" a ").join(["", *spans, ""]))


@pytest.mark.parametrize(
    ("paragraph", "segments"),
    [
        (run("Do") + "<w:proofErr/>" + run("or", '<w:lang w:val="en"/>'), ["Door"]),
        (run("The ") + run("r", "<w:b/>") + run("ed", "<w:b/>") + NOTE, ["The <1>red</1>"]),
        ("<w:r><w:t>Name</w:t><w:tab/><w:t> Door</w:t></w:r>", ["Name", "Door"]),
        (run("Page ") + field("PAGE", run("one")), ["Page <1/>"]),
        (run("See ") + field(" HYPERLINK a", run("this")), ["See <1>this</1>"]),
        (
            field("TOC", f"{run('A')}</w:p><w:p>{run('B ')}{field('PAGEREF', run('1'))}"),
            ["A", "B <1/>"],
        ),
        (run("a ") + field("REF", f"{run('A')}</w:p><w:p>{run('B')}") + run(" b"), ["a", "b"]),
        (run("A ") + DELETED + f"<w:ins>{run('new')}</w:ins>", ["A <1></1><2>new</2>"]),
        (run("See ") + BOX, ["See <1/>", "Map", "Box"]),
        (run("Run ") + run("ls", '<w:rStyle w:val="VerbatimChar"/>'), ["Run <1/>"]),
    ],
    ids=range(10),
)
def test_what_is_translated(paragraph, segments):
    data = docx(paragraph, hdr=run("Header"), footnotes=run("Note"), styles=run("No"))
    assert open_document(data, "docx").segments == [*segments, "Header", "Note"]
    check_unchanged(data, "docx")


@quick
@given(st.lists(PARAGRAPH, min_size=1, max_size=3), st.integers())
def test_any_document(paragraphs, seed):
    def structure(data):
        names = (etree.QName(element).localname for element in body(data).iter())
        return sorted(name for name in names if name not in ("r", "t", "rPr", "b"))

    data = docx(*paragraphs)
    check_unchanged(data, "docx")
    for written in check_translated(data, "docx", seed=seed):
        assert structure(written) == structure(data)
        assert zipfile.ZipFile(io.BytesIO(written)).read("word/media/a.png") == b"\x89PNG"


def test_formatting_moves_with_its_words():
    data = docx(run("a ", "<w:sz/>") + run("big red", "<w:b/>") + run(" door", "<w:sz/>"))
    written = open_document(data, "docx").write(["una puerta <1>roja</1> & <b>"])
    runs = [(etree.QName(r[0][0]).localname, r[1].text) for r in body(written).iter(f"{{{W}}}r")]
    assert runs == [("sz", "una puerta "), ("b", "roja"), ("sz", " & <b>")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (docx(run("a"))[:-30], "damaged, cut short"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "password"),
        (zipped({"xl/workbook.xml": "<a/>"}), "no Word document"),
        (docx("<w:r>"), "part word/document.xml, line 1: the XML is damaged"),
        (docx(run("a" * 2_000_000)), "unpacks to more than the limit of 1 MB"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        open_document(data, "docx", limit=1 << 18)


def test_the_proofing_language_is_the_drafts():
    english = '<w:lang w:val="en-US" w:bidi="ar-SA"/>'
    data = docx(run("Door", english) + run("!", '<w:lang w:val="fr"/>'), styles=english)
    check_unchanged(data, "docx", target="de")
    with zipfile.ZipFile(
        io.BytesIO(open_document(data, "docx", target="de").write(["Tür"]))
    ) as new:
        for part in "word/styles.xml", "word/document.xml":
            assert b'<w:lang w:val="de" w:bidi="ar-SA"/>' in new.read(part)
