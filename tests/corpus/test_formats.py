"""Arcturan and a numeral list, saved in every format, come back as the clean pairs."""

import bz2
import csv
import gzip
import io
import json
import lzma
import subprocess
import sys

import openpyxl
import polib
import pytest
from xopen import xopen

from smt.core.errors import InputError
from smt.corpus import open_corpus, whole_number

ARCTURAN = list(open_corpus("arcturan").pairs())
NUMERALS = [("rureponga talu", "10"), ("supú", "20"), ("tokapu talu", "48"), ("alapu", "1234")]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **({"lineterminator": "\n"} | dialect)).writerows(rows)
    return text.getvalue()


def workbook(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["About this workbook"])
    sheet = book.create_sheet()
    for row in [["Field notes"], [], ["source", "target"], *rows]:
        sheet.append([float(cell) if cell.isdigit() else cell for cell in row])
    sheet.cell(500, 9).number_format = "0"
    book.save(data)
    return data.getvalue()


def catalog(pairs):
    entries = polib.POFile()
    entries.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    entries.extend(polib.POEntry(msgid=source, msgstr=target) for source, target in pairs)
    return entries


def each(template, frame="{}"):
    return lambda pairs: frame.format("".join(template.format(*pair) + "\n" for pair in pairs))


TEXT_FORMATS = {
    "plain.tsv": each("{}\t{}"),
    "bars.txt": each("{} ||| {}"),
    "typed.txt": each("{} = {}"),
    "plain.csv": table,
    "spaced.csv": each("{}, {}"),
    "titled.csv": lambda pairs: table([["My list", ""], [], ["en", "fr"], *pairs], delimiter=";"),
    "quoted.tsv": lambda pairs: table(pairs, delimiter="\t", quoting=csv.QUOTE_ALL),
    "indexed.csv": lambda pairs: table([(n, *pair, "") for n, pair in enumerate(pairs)]),
    "flat.jsonl": each('{{"target": "{1}", "source": "{0}"}}'),
    "nested.jsonl": each('{{"id": "x", "translation": {{"en": "{}", "fr": "{}"}}}}'),
    "list.json": lambda pairs: json.dumps(pairs, indent=1),
    "memory.tmx": each(
        '<tu><tuv xml:lang="fr"><seg>{1}</seg></tuv>'
        '<tuv xml:lang="en-US"><seg>{0}</seg></tuv></tu>',
        '<tmx version="1.4"><header srclang="en"/><body>\n{}</body></tmx>\n',
    ),
    "one.xlf": each(
        "<trans-unit><source>{}</source><target>{}</target></trans-unit>",
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"><file>{}</file></xliff>\n',
    ),
    "two.xlf": each(
        "<unit><segment><source>{}</source><target>{}</target></segment></unit>",
        '<xliff srcLang="en" trgLang="fr"><file>{}</file></xliff>\n',
    ),
    "catalog.po": lambda pairs: str(catalog(pairs)),
}
SAVINGS = {
    "unix": (str.encode, None),
    "windows": (lambda text: text.replace("\n", "\r\n").rstrip().encode("utf-8-sig"), None),
    "unicode text": (lambda text: text.replace("\n", "\r\n").encode("utf-16"), "utf-16"),
    "code page": (lambda text: text.encode("cp1252"), "cp1252"),
    "gz": (lambda text: gzip.compress(text.encode()), None),
    "bz2": (lambda text: bz2.compress(text.encode()), None),
    "xz": (lambda text: lzma.compress(text.encode()), None),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_text_formats_with_and_without_their_name(read, name, saving):
    encode, encoding = SAVINGS[saving]
    for pairs in (ARCTURAN, NUMERALS):
        data = encode(TEXT_FORMATS[name](pairs))
        assert read(data, name, encoding=encoding) == pairs
        assert read(data, "nameless", encoding=encoding) == pairs


@pytest.mark.parametrize("saving", SAVINGS)
def test_two_files(saved, saving):
    encode, encoding = SAVINGS[saving]
    paths = [saved(encode(each(f"{{{n}}}")(NUMERALS)), f"side{n}") for n in (0, 1)]
    assert list(open_corpus(paths, encoding=encoding).pairs()) == NUMERALS


@pytest.mark.parametrize("pairs", [ARCTURAN, NUMERALS])
def test_binary_formats(read, pairs, tmp_path):
    assert read(workbook(pairs), "book.xlsx") == pairs
    assert read(catalog(pairs).to_binary(), "catalog.mo") == sorted(pairs)
    with xopen(tmp_path / "pairs.tsv.zst", "w") as file:
        file.write(TEXT_FORMATS["plain.tsv"](pairs))
    assert list(open_corpus(tmp_path / "pairs.tsv.zst").pairs()) == pairs
    skippable_frame = b"P*M\x18\4\0\0\0size"  # pzstd puts one before each frame.
    assert read((skippable_frame + (tmp_path / "pairs.tsv.zst").read_bytes()) * 2) == pairs * 2


@pytest.mark.parametrize(
    "text",
    [
        'Umbu-Ungu,Wert\nten,10.0\nscore,20\nbig,"1,234"\n',
        "Numerals;\nten;10,0\nscore;20\nbig;1.234\n",
        "phrase\tnotes\tnumber\nten\tcommon\t10\nscore\trare\t2.0E+01\nbig\t\t1\u00a0234\n",
        "ten = 10\nscore=20\nbig  =  1,234\n",
        "ten: 10\nscore - 20\nbig 1,234\n",
        "10. ten\n20   score\n1 234 big\n",
        '{"number": 10, "phrase": "ten"}\n{"phrase": "score", "number": 20.0}\n'
        '{"number": 1234, "phrase": "big"}',
    ],
)
def test_numeral_lists_as_people_write_them(read, text):
    found = [{whole_number(side) or side for side in pair} for pair in read(text)]
    assert found == [{"ten", 10}, {"score", 20}, {"big", 1234}]


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old.xls", r"as \.xlsx"),
        (workbook(NUMERALS)[:900], "cut.xlsx", "not a whole workbook"),
        (gzip.compress(b"a\tb\n" * 999)[:30], "cut.tsv.gz", "cut short"),
        (catalog(NUMERALS).to_binary()[:40], "cut.mo", "not a whole MO"),
        ('msgid "a"\nmsgstr "b"\nnonsense here\n', "bad.po", "line 3"),
        ('{"a": "b", "c": "d"}\n{"a": \n', "bad.jsonl", "line 2: this is not JSON"),
        ("[" * 100_000, "deep.jsonl", "nested too deeply"),
        ('{"a": "\\ud800", "b": "c"}', "half.jsonl", "pair 1"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_damaged_files_get_their_cause(read, data, name, cause):
    with pytest.raises(InputError, match=cause):
        read(data, name)


def test_a_catalogue_leaves_out_and_counts_unfinished_entries(read, messages):
    text = (
        'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-1\\n"\n\n'
        'msgid "summer\\ntime"\nmsgstr "été\x85"\n\n#, fuzzy\nmsgid "a"\nmsgstr "b"\n\n'
        'msgid "c"\nmsgstr ""\n\n#~ msgid "d"\n#~ msgstr "e"\n\n'
        'msgid "egg"\nmsgid_plural "eggs"\nmsgstr[0] "oeuf"\nmsgstr[1] "oeufs"\n'
    )
    pairs = read(text.encode("latin-1"))
    assert pairs == [("summer time", "été\x85"), ("egg", "oeuf"), ("eggs", "oeufs")]
    assert "1 fuzzy (line 8); 1 untranslated (line 11); 1 obsolete (line 14)" in messages[0]


@pytest.mark.parametrize(
    "data",
    [workbook(ARCTURAN), *(gzip.compress(w(ARCTURAN).encode()) for w in [table, each("{}\t{}")])],
    ids=["xlsx", "csv", "tsv"],
)
def test_stdin_can_be_read_twice_and_needs_no_compiler(corpora, data):
    script = (
        "import sys, smt.corpus; corpus = smt.corpus.open_corpus(()); next(corpus.pairs());"
        "print(list(corpus.pairs()), 'numba' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=data, capture_output=True, cwd=corpora.parent
    )
    assert done.stdout.decode().strip() == f"{ARCTURAN} False"


# Counted with wc, the csv module, msgfmt --statistics and grep.
@pytest.mark.parametrize(
    ("name", "source", "target", "count"),
    [
        ("manythings-vie.txt", "1", "2", 8050),
        ("nusax-valid.csv", "en", "ngaju", 100),
        ("omegat-ImportTest1C.tmx", "en-GB", "ja", 3),
        ("omegat-ImportTest2A.tmx", None, None, 7),
        ("omegat-MagentoFilter.csv", None, None, 5),
        ("omegat-en-US_en-GB_fr_sr.tmx", None, "sr", 1),
        ("omegat-en-ca.xlf", None, None, 3),
        ("omegat-ex.9.5.xlf", None, None, 1),
        ("omegat-file-POFilter-be-utf8.po", None, None, 886),
        ("omegat-file-POFilter-be.po", None, None, 886),
        ("omegat-file-POFilter-fuzzyCtx-plural.po", None, None, 2),
        ("omegat-file-xliff-BUGS1221.xlf", None, None, 4),
        ("omegat-project_save.tmx", None, None, 5),
        ("omegat-test-level2.tmx", None, None, 4),
        ("omegat-test-match-stat-en-ca.tmx", None, None, 259),
        ("omegat-test-match-stat-en-ca11.tmx", "ca", None, 259),
        ("omegat-test-multiple-tuv.tmx", "en", "fr", 2),
        ("validator-validators.fr.xlf", None, None, 116),
        ("validator-validators.ja.xlf", None, None, 110),
    ],
)
def test_real_files(shared_data, name, source, target, count):
    corpus = open_corpus(shared_data / "formats" / name, source=source, target=target)
    assert sum(map(all, corpus.pairs())) == count
