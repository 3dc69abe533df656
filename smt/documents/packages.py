"""The zip file that a Word document is, read within limits and written with some parts replaced."""

import copy
import io
import re
import zipfile
import zlib

from smt.core.errors import InputError
from smt.documents.document import Original

MAX_PARTS = 10_000
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ROOT_BYTES = 1 << 14


class Package:
    def __init__(self, original: Original) -> None:
        self.name, self.data = original.name, original.data
        self._most_unpacked, self._most_text = 4 * original.limit, 2 * original.limit
        if self.data.startswith(_COMPOUND_FILE):
            raise self.error("has a password, or is in Word's old format")
        try:
            with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
                self._check(archive.infolist())
                # Asking for the declared size keeps a part that lies about it from growing.
                self._parts = [
                    (info, archive.open(info).read(info.file_size + 1))
                    for info in archive.infolist()
                ]
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
            raise self.error(f"is damaged, cut short or no Word document ({error})") from error

    def parts(self, root: re.Pattern[bytes]) -> dict[str, bytes]:
        """Those whose XML begins like this, the main document first."""
        found = [
            (info.filename, data)
            for info, data in self._parts
            if info.filename.endswith(".xml")
            and root.search(data[:_ROOT_BYTES].replace(b"\0", b""))
        ]
        if sum(len(data) for _, data in found) > self._most_text:
            raise self._too_large(f"{self._most_text >> 20} MB of XML")
        return dict(sorted(found, key=lambda part: not part[0].startswith("word/document")))

    def with_parts(self, replaced: dict[str, bytes]) -> bytes:
        if not replaced:
            return self.data
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for info, data in self._parts:
                archive.writestr(copy.copy(info), replaced.get(info.filename, data))
        return packed.getvalue()

    def _check(self, parts: list[zipfile.ZipInfo]) -> None:
        if len(parts) > MAX_PARTS:
            raise self._too_large(f"{MAX_PARTS:,} parts")
        if sum(part.file_size for part in parts) > self._most_unpacked:
            raise self._too_large(f"{self._most_unpacked >> 20} MB")
        if any(part.flag_bits & 1 for part in parts):
            raise self.error("has a password")
        if any(
            part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts
        ):
            raise self.error("is compressed in a way that Word does not read")
        if len({part.filename for part in parts}) < len(parts):
            raise self.error("has two parts of one name")

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.name} {problem}. Save it from Word as .docx, with no password.")

    def _too_large(self, limit: str) -> InputError:
        return InputError(f"{self.name} unpacks to more than the limit of {limit}. Split it.")
