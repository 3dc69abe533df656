import csv
import gzip
import io
import json
from xml.sax.saxutils import escape

import pytest

from smt.corpus import open_corpus


def test_it_reports_and_the_other_commands_find_the_model(call, challenge):
    done = call("train", "corpora/arcturan")
    assert done.returncode == 0
    assert all(line in done.stdout for line in challenge[1].splitlines())
    assert call("decode", stdin=challenge[0]).stdout == challenge[1]
    assert "BLEU = " in call("eval", "arcturan").stdout
    assert "wiwok" in call("lexicon", "totat").stdout
    assert call("export", "arpa", "-o", "-").stdout.startswith("\\data\\")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["absent.de", "two.en"], ["absent.de", "Check the path"]),
        (["three.de", "two.en"], ["3", "2", "three.de", "two.en"]),
        (["empty.de", "empty.en"], ["empty"]),
        (["blank.de", "two.en"], ["pair"]),
        (["latin.de", "two.en"], ["latin.de, line 2", "--encoding"]),
        (["arcturan", "--mono", "absent"], ["absent"]),
        (["arcturan", "--glossary", "absent"], ["absent"]),
        (["arcturan", "--lm", "two.en"], ["two.en", "ARPA"]),
        (["arcturan", "--order", "99"], ["99"]),
        (["arcturan", "-o", "two.en/model"], ["two.en", "not a folder"]),
        (["arcturan", "-o", "-"], ["stdout"]),
        (["umbu-ungu", "--mono", "two.en"], ["--mono", "numerals"]),
    ],
)
def test_a_mistake_gets_one_message_and_no_model(call, tmp_path, snapshot, arguments, said):
    files = {"three.de": b"a\nb\nc\n", "two.en": b"x\ny\n", "empty.de": b"", "empty.en": b""}
    for name, data in (files | {"blank.de": b"\n \n", "latin.de": b"a\ngr\xfcn\n"}).items():
        (tmp_path / name).write_bytes(data)
    before = snapshot(tmp_path)
    done = call("train", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("Error:")) == (1, "", 1)
    assert all(text in done.stderr for text in said), done.stderr
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("named", [[], ["-m", "absent"]])
@pytest.mark.parametrize(
    "command",
    ["decode a", "eval arcturan", "lexicon", "export lex -o x", "suggest -", "viz -o x.html"],
)
def test_a_missing_model_points_to_train(call, tmp_path, command, named):
    done = call(*command.split(), *named)
    assert done.returncode == 1
    assert "smt train" in done.stderr
    assert not list(tmp_path.iterdir())


def table(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def workbook(rows):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


def each(pairs, template):
    return "".join(template.format(*map(escape, pair)) for pair in pairs)


HEADER = ("Source", "Target")
TU = '<tu><tuv xml:lang="de"><seg>{}</seg></tuv><tuv xml:lang="en"><seg>{}</seg></tuv></tu>'
UNIT = "<trans-unit><source>{}</source><target>{}</target></trans-unit>"
FORMATS = {
    "notepad.tsv": lambda pairs: table(pairs, "\t").rstrip().encode("utf-8-sig"),
    "excel.csv": lambda pairs: table([HEADER, *pairs, ("", "")], ";").encode("utf-8-sig"),
    "titled.csv": lambda pairs: table([("Field notes", ""), ("", ""), HEADER, *pairs], ","),
    "unicode-text.txt": lambda pairs: table(pairs, "\t").encode("utf-16"),
    "packed.tsv.gz": lambda pairs: gzip.compress(table(pairs, "\t").encode()),
    "bars.txt": lambda pairs: each(pairs, "{} ||| {}\r\n"),
    "sheet.xlsx": lambda pairs: workbook([HEADER, *pairs]),
    "records.jsonl": lambda pairs: "".join(
        json.dumps({"translation": {"de": source, "en": target}}) + "\n" for source, target in pairs
    ),
    "memory.tmx": lambda pairs: f'<tmx><header srclang="de"/><body>{each(pairs, TU)}</body></tmx>',
    "job.xlf": lambda pairs: (
        '<xliff version="1.2"><file source-language="de" target-language="en">'
        f"<body>{each(pairs, UNIT)}</body></file></xliff>"
    ),
    "catalog.po": lambda pairs: each(pairs, 'msgid "{}"\r\nmsgstr "{}"\r\n\r\n'),
}
NUMERAL_FORMATS = ["excel.csv", "titled.csv", "unicode-text.txt", "sheet.xlsx", "records.jsonl"]


@pytest.mark.parametrize(
    ("corpus", "name"),
    [*(("arcturan", name) for name in FORMATS), *(("umbu-ungu", n) for n in NUMERAL_FORMATS)],
)
def test_every_format_gives_the_same_model(call, trained, tmp_path, corpus, name):
    clean = open_corpus(corpus)
    data = FORMATS[name](list(clean.pairs()))
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    extra = ["--encoding", "utf-16"] if name == "unicode-text.txt" else []
    for path in clean.monolingual():
        text = path.read_text().replace("\n", "\r\n")
        (tmp_path / "mono").write_bytes(text.encode("utf-16" if extra else "utf-8-sig"))
        extra += ["--mono", "mono"]
    done = call("train", name, "-o", "model", *extra)
    assert done.returncode == 0, done.stderr
    assert learned(tmp_path / "model") == learned(trained(corpus))


def learned(model):
    manifest = json.loads((model / "model.json").read_text())
    settings = manifest["settings"]
    for side in ("source", "target"):
        settings.get("aligner", {}).pop(f"{side}_language", None)
    return manifest["checksums"] | settings
