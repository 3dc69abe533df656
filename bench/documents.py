"""How well a catalogue is drafted, and what each format costs beside its text as plain lines.

    python -m bench.documents DATA_FOLDER [catalogues] [speed] [--split dev] [--megabytes 10]

The documents for `speed` are made of halves of Multi30k's sentences that the model has not seen,
joined so that none comes twice. Every fifth has a word in bold, where the format allows it.
"""

import argparse
import io
import random
import subprocess
import tempfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import polib
from sacrebleu.metrics import CHRF

import smt
from bench.measure import SMT, measure, read

TRAINING_PAIRS = 10_000
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_DOCX_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types"><Override '
    'PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.'
    'wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_PACKAGE}/relationships"><Relationship Id="r" '
    f'Type="{_OFFICE}/officeDocument" Target="word/document.xml"/></Relationships>',
}
_RUN = '<w:r><w:t xml:space="preserve">'
# By name: what a file starts with, one sentence, what it ends with, and a bold word.
TEMPLATES = {
    "po": (
        'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n',
        '\n#: app.py:{n}\nmsgid "{text}"\nmsgstr ""\n',
        "",
        "<b>{}</b>",
    ),
    "1.2.xlf": (
        '<xliff version="1.2"><file source-language="en"><body>\n',
        '  <trans-unit id="{n}">\n    <source>{text}</source>\n  </trans-unit>\n',
        "</body></file></xliff>",
        '<g id="1">{}</g>',
    ),
    "2.0.xlf": (
        '<xliff version="2.0" srcLang="en"><file id="f">\n',
        '  <unit id="{n}">\n    <segment><source>{text}</source></segment>\n  </unit>\n',
        "</file></xliff>",
        '<pc id="1">{}</pc>',
    ),
    "json": ("{\n", '  "key{n}": "{text}",\n', '  "end": ""\n}', "<b>{}</b>"),
    "srt": ("", "{n}\n{time},000 --> {time},900\n{wrapped}\n\n", "", "<b>{}</b>"),
    "vtt": ("WEBVTT\n\n", "{time}.000 --> {time}.900\n{wrapped}\n\n", "", "<b>{}</b>"),
    "usfm": ("\\id GEN\n\\c 1\n\\p\n", "\\v {n} {text}\n", "", "\\bd {}\\bd*"),
    "md": ("", "{wrapped}\n\n", "", "**{}**"),
    "html": ("<html><body>\n", "<p>{text}</p>\n", "</body></html>", "<b>{}</b>"),
    "docx": (
        f'<w:document xmlns:w="{_WORD}"><w:body>',
        f"<w:p>{_RUN}{{text}}</w:t></w:r></w:p>",
        "</w:body></w:document>",
        f"</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>{{}}</w:t></w:r>{_RUN}",
    ),
}


def drafted_catalogue(model, path, scratch):
    """How many forms stay empty, what msgfmt finds, and the chrF of the entries with no plural."""
    references, emptied = polib.pofile(path), polib.pofile(path)
    for entry in emptied:
        entry.msgstr, entry.msgstr_plural = "", dict.fromkeys(entry.msgstr_plural, "")
    emptied.save(scratch / "todo.po")
    smt.translate_file(model, scratch / "todo.po", scratch / "draft.po")
    drafts = polib.pofile(scratch / "draft.po")
    for entry in drafts:
        entry.flags.remove("fuzzy")
    empty = sum(not form for x in drafts for form in x.msgstr_plural.values() or [x.msgstr])
    command = ["msgfmt", "--check-format", "-o", scratch / "draft.mo", "-"]
    checked = subprocess.run(command, input=str(drafts), capture_output=True, encoding="utf-8")
    ours, theirs = ([x.msgstr for x in po if not x.msgid_plural] for po in (drafts, references))
    length = len("".join(ours)) / len("".join(theirs))
    return empty, checked.stderr, CHRF().corpus_score(ours, [theirs]).score, length


def catalogues(data, scratch, options):
    for name in ("en-de", "en-ru"):
        folder = data / "localization" / name
        model = smt.train(folder / "catalogues")
        empty, faults, chrf, length = drafted_catalogue(
            model, folder / f"{options.split}.po", scratch
        )
        print(f"{name}: chrF {chrf:.1f} at length {length:.2f}; {empty} forms empty; msgfmt says")
        print(faults or "nothing")


def sentences(lines):
    chance, seen = random.Random(0), set()
    while True:
        first, second = (chance.choice(lines).replace('"', "").split() for _ in range(2))
        words = tuple(first[: len(first) // 2] + second[len(second) // 2 :])
        if len(words) > 3 and words not in seen:
            seen.add(words)
            yield list(words)


def document(name, lines, size):
    """A file of that size, which for a docx is that of its XML, and its text as plain lines."""
    start, template, end, bold = TEMPLATES[name]
    parts, plain = [start], []
    for n, words in enumerate(sentences(lines), 1):
        plain.append(" ".join(words) + "\n")
        if name.endswith(("xlf", "vtt", "html", "docx")):
            words = list(map(escape, words))
        if n % 5 == 0:
            words[1] = bold.format(words[1])
        wrapped = " ".join(words[: len(words) // 2]) + "\n" + " ".join(words[len(words) // 2 :])
        time = f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}"
        parts.append(template.format(n=n, text=" ".join(words), wrapped=wrapped, time=time))
        if (size := size - len(parts[-1])) <= 0:
            break
    data = "".join([*parts, end]).encode()
    if name == "docx":
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for part, content in (_DOCX_PARTS | {"word/document.xml": data}).items():
                archive.writestr(part, content)
        data = packed.getvalue()
    return data, "".join(plain).encode()


def speed(data, scratch, options):
    english, german = (read(data / "multi30k-raw" / f"train.{code}") for code in ("en", "de"))
    pairs = list(zip(english, german, strict=True))[:TRAINING_PAIRS]
    smt.train(pairs, source="en", target="de").save(scratch / "model")

    def decode(name, content, *more):
        (scratch / name).write_bytes(content)
        files = "-i", scratch / name, "-o", scratch / f"draft.{name}"
        return measure(*SMT, "decode", "-m", scratch / "model", *files, *more)

    decode("warm.po", document("po", english, 1000)[0])
    print(f"{'':20}{'seconds':>9}{'as lines':>9}{'ratio':>7}{'in CPU':>7}{'MB':>6}{'as lines':>9}")
    for name in options.formats:
        content, plain = document(name, english[TRAINING_PAIRS:], options.megabytes * 1e6)
        lines = decode("a.txt", plain)
        for more in [[], ["--no-notes"]] if name.endswith(("po", "xlf")) else [[]]:
            ours = decode(f"a.{name}", content, *more)
            print(
                f"{' '.join([name, *more]):20}{ours.seconds:9.1f}{lines.seconds:9.1f}"
                f"{ours.seconds / lines.seconds:7.2f}{ours.cpu_seconds / lines.cpu_seconds:7.2f}"
                f"{ours.megabytes:6.0f}{lines.megabytes:9.0f}"
            )


def main():
    parts = {"catalogues": catalogues, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--megabytes", type=float, default=10)
    parser.add_argument("--formats", nargs="+", choices=list(TEMPLATES), default=list(TEMPLATES))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts:
            parts[part](options.data, Path(scratch), options)


if __name__ == "__main__":
    main()
