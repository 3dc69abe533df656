"""LibreTranslate's file translation: a document comes in a form, and its draft is fetched later.

As in LibreTranslate, the download needs no key. Its address cannot be guessed.
"""

import re
import secrets
import threading
import time
from collections import OrderedDict
from pathlib import PureWindowsPath
from typing import NamedTuple
from urllib.parse import quote

from smt.core.errors import InputError
from smt.corpus.languages import Choice
from smt.documents.document import Document
from smt.documents.formats import FORMATS, format_of
from smt.documents.reading import open_document
from smt.drafting import check_languages, draft
from smt.serve.catalogue import Catalogue
from smt.serve.fields import MOST_CHARACTERS, Fields, RefusedError
from smt.serve.services import TranslatorService

SUFFIXES = [suffix for format in FORMATS.values() for suffix in format.suffixes]
MOST_FILE_BYTES = 16 << 20
MOST_FILE_CHARACTERS = 1 << 20
"""Pictures make a file large, but it is text that takes time."""
MOST_KEPT_BYTES, MOST_KEPT_FILES, KEPT_SECONDS = 64 << 20, 1000, 30 * 60
_LONGEST_NAME = 200
_DETECTING_SEGMENTS = 100


class Download(NamedTuple):
    name: str
    data: bytes
    expires: float

    @property
    def disposition(self) -> str:
        """Shown in place, a user's HTML would run as the server's page. curl reads only ASCII."""
        plain = re.sub(r"[^A-Za-z0-9.-]", "_", self.name)
        return f"attachment; filename={plain}; filename*=utf-8''{quote(self.name)}"


class Downloads:
    """The latest drafts, in memory alone."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, Download] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, name: str, data: bytes) -> str:
        token = secrets.token_hex(16)
        with self._lock:
            self._kept[token] = Download(name, data, time.monotonic() + KEPT_SECONDS)
            self._drop_old()
        return token

    def find(self, token: str) -> Download | None:
        with self._lock:
            self._drop_old()
            return self._kept.get(token)

    def _drop_old(self) -> None:
        size = sum(len(download.data) for download in self._kept.values())
        for token, oldest in list(self._kept.items()):
            fits = size <= MOST_KEPT_BYTES and len(self._kept) <= MOST_KEPT_FILES
            if fits and time.monotonic() < oldest.expires:
                return
            size -= len(self._kept.pop(token).data)


def translate_file(downloads: Downloads, catalogue: Catalogue, fields: Fields) -> object:
    """POST /translate_file."""
    upload, source, target = fields.upload("file"), fields.text("source"), fields.text("target")
    name = PureWindowsPath(upload.name).name[-_LONGEST_NAME:]  # Either slash may part folders.
    if not format_of(name):
        raise InputError(f"The file's format is not supported. Send one of {', '.join(SUFFIXES)}.")

    def opened(languages: Choice) -> Document:
        document = open_document(
            upload.data, name=name, limit=MOST_FILE_BYTES, **languages._asdict()
        )
        if sum(map(len, document.segments)) > MOST_FILE_CHARACTERS:
            limit = f"{MOST_FILE_CHARACTERS:,} characters"
            raise RefusedError(413, f"The text is over the limit of {limit}. Use smt decode.")
        return document

    if source.lower() == "auto":
        sample = opened(Choice(None, target)).segments[:_DETECTING_SEGMENTS]
        service = catalogue.detect([" ".join(sample)[:MOST_CHARACTERS]], target)[0][1]
    else:
        service = catalogue.find(source, target)
    if not isinstance(service, TranslatorService):
        raise InputError("A numeral model does not translate files.")
    document = opened(languages := Choice(service.source, service.target))
    check_languages(document, languages, name)
    token = downloads.add(name, draft(service.translator, document))
    return {"translatedFileUrl": f"{fields.address}download_file/{token}.{quote(name, safe='')}"}


def settings(catalogue: Catalogue, needs_key: bool, learns: bool) -> object:
    """GET /frontend/settings, where clients learn which files they may send."""
    first = catalogue.services[0]
    codes = {"source": first.source, "target": first.target}
    return {
        "charLimit": MOST_CHARACTERS,
        "frontendTimeout": 500,
        "apiKeys": needs_key,
        "keyRequired": needs_key,
        "suggestions": learns,
        "filesTranslation": True,
        "supportedFilesFormat": SUFFIXES,
        "language": {side: {"code": code, "name": code} for side, code in codes.items()},
    }
