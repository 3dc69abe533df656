"""Which reader a file needs."""

import re

import smt.corpus.usfm as usfm
from smt.core.errors import InputError
from smt.corpus.blocks import Reading
from smt.corpus.languages import Choice
from smt.corpus.records import is_record, read_json, read_parquet
from smt.corpus.streams import Input
from smt.corpus.tables import read_table

_XML_SUFFIXES = (".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")
_TABLE_SUFFIXES = (".tsv", ".tab", ".csv", ".txt", ".xlsx", ".parquet")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
PAIR_SUFFIXES = frozenset((*_XML_SUFFIXES, *_TABLE_SUFFIXES, *_JSON_SUFFIXES, ".po", ".mo"))
"""Endings that name a format, where others name a language."""
CATALOGUE_SUFFIXES = (*_XML_SUFFIXES, ".po", ".mo", ".gmo")
"""Endings of the files that are known to hold translations, wherever they lie."""

_SNIFFED_BYTES = 1 << 16
_SIGNATURES = {
    b"PK\x03\x04": "zip",
    b"\xde\x12\x04\x95": "mo",
    b"\x95\x04\x12\xde": "mo",
    b"\xd0\xcf\x11\xe0": "office",
    b"PAR1\x15": "parquet",
    b"%PDF-": "office",
}
_XML = re.compile(r"<\?xml\s|<!DOCTYPE\s|(?:<!--[^>]*-->\s*)*<(?:\w+:)?(?:tmx|xliff)[\s>]")
_PO = re.compile(r'(?:#.*+\s*+)*+(?:msgid|msgctxt)\s*"')
_JSON_LIST = re.compile(r'\[\s*+(?:\{\s*+"|\[\s*+")')
_USFM = re.compile(r"\\(?:id|usfm|c)\s+\w")
_JSON_OBJECT = re.compile(r'\{\s*+(?:\}|"[^"\n]*+"\s*+:)')
_DOCUMENT_SUFFIX = re.compile(
    r"\.(md|markdown|mdx|rst|adoc|tex|x?html?|docx?|odt|rtf|pdf|epub|pptx|srt|vtt|ya?ml|usx|strings)"
)
_DOCUMENT = re.compile(r"(?i)<!doctype html|<html[\s>]|WEBVTT\b|\{\\rtf|\d+\s+[\d:,]{12} --> ")


def read_file(file: Input, wanted: Choice) -> Reading:
    # Each format's library is imported only when a file needs it.
    match format_of(file):
        case "xml":
            from smt.corpus.memories import read_memory

            return read_memory(file, wanted)
        case "po" | "mo" as kind:
            from smt.corpus.catalogs import read_catalog

            return read_catalog(file, wanted, is_compiled=kind == "mo")
        case "parquet":
            return read_parquet(file, wanted)
        case "zip":
            from smt.corpus.workbooks import read_workbook

            return read_workbook(file, wanted)
        case "json" | "jsonl" as kind:
            return read_json(file, wanted, is_list=kind == "json")
        case "usfm":
            raise InputError(
                f"{file.name} is a USFM book, which has one language. Name it and its translation."
            )
        case "messages":
            if "\n" not in file.text().strip():  # JSON Lines with a single pair
                return read_json(file, wanted, is_list=False)
            raise InputError(
                f"{file.name} is not a list of pairs, but one JSON object. If it holds the "
                "messages of one language, name it and the file of another."
            )
        case "office":
            raise InputError(
                f"{file.name} is a PDF, or an old or password-protected office file. "
                "Save the table as .xlsx or .csv."
            )
    return read_table(file, wanted)


def format_of(file: Input) -> str:
    return guess_format(file.start(_SNIFFED_BYTES), file.suffix)


def guess_format(start: bytes, suffix: str) -> str:
    """Go by the content, since a pipe has no name. The name settles what the content leaves."""
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            return kind
    if suffix in (".tsv", ".tab", ".csv"):
        return "table"
    if not (text := _ascii(start)):
        return "table"
    if _USFM.match(text) or suffix in usfm.SUFFIXES:
        return "usfm"
    if _XML.match(text) or suffix in _XML_SUFFIXES:
        return "xml"
    if _PO.match(text) or suffix in (".po", ".pot"):
        return "po"
    first_line, _, rest = text.partition("\n")
    if _JSON_LIST.match(text) and not (rest and is_record(first_line)):
        return "json"
    if suffix in (".jsonl", ".ndjson"):
        return "jsonl"
    if _JSON_OBJECT.match(text) and not (rest and is_record(first_line)):
        return "messages"
    if is_record(first_line):
        return "jsonl"
    return "json" if suffix == ".json" else "table"


def is_document(file: Input) -> bool:
    """Whether it is prose with a layout, and neither pairs nor a sentence a line."""
    start = _ascii(file.start(_SNIFFED_BYTES))
    return bool(_DOCUMENT_SUFFIX.fullmatch(file.suffix) or _DOCUMENT.match(start))


def _ascii(start: bytes) -> str:
    """Only ASCII matters here, and without its NULs UTF-16 shows that as well as any encoding."""
    return start.replace(b"\0", b"").decode("ascii", "ignore").strip()
