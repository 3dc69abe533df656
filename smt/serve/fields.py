"""A request's named values, from JSON, a form or the address, each checked as it is read."""

import json
import re
from dataclasses import dataclass
from email.parser import HeaderParser
from typing import NamedTuple, Self
from urllib.parse import parse_qsl

from smt.core.errors import InputError

MOST_CHARACTERS = 50_000
MOST_TEXTS = 1000
_MOST_FIELDS = 50
_MOST_HEAD_BYTES = 4096


class RefusedError(InputError):
    """A request that gets another status than 400."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Upload(NamedTuple):
    name: str
    data: bytes


@dataclass(frozen=True)
class Fields:
    values: dict[str, object]
    address: str = ""
    """The server's own, as the client knows it."""

    @classmethod
    def parse(cls, query: bytes, content_type: str, body: bytes, address: str) -> Self:
        try:
            return cls(_form(query) | _body(content_type, body), address)
        except UnicodeError as error:
            raise InputError("The request is not UTF-8.") from error
        except (ValueError, TypeError, RecursionError) as error:  # TypeError is from `email`
            raise InputError("The request is neither a JSON object nor a form.") from error

    def text(self, name: str, default: str | None = None) -> str:
        value = self.values.get(name)
        if value in (None, "") and default is not None:
            return default
        return _string(name, self._required(name))

    def upload(self, name: str) -> Upload:
        if not isinstance(value := self._required(name), Upload):
            raise InputError(f"{name} must be a file, sent as multipart/form-data.")
        return value

    def is_batch(self, name: str) -> bool:
        return isinstance(self.values.get(name), list)

    def texts(self, name: str, most_characters: int = MOST_CHARACTERS) -> list[str]:
        """A list of strings, or one string as a list."""
        value = self._required(name)
        texts = [_string(name, item) for item in (value if isinstance(value, list) else [value])]
        if len(texts) > MOST_TEXTS or sum(map(len, texts)) > most_characters:
            raise InputError(
                f"{name} is over the limit of {most_characters:,} characters or "
                f"{MOST_TEXTS:,} texts. Send it in several requests."
            )
        return texts

    def count(self, name: str, most: int) -> int:
        value = str(self.values.get(name) or 0)
        if value not in map(str, range(most + 1)):
            raise InputError(f"{name} must be a whole number from 0 to {most}.")
        return int(value)

    def _required(self, name: str) -> object:
        if (value := self.values.get(name)) in (None, "", []):
            raise InputError(f"The request has no {name} parameter, or it is empty.")
        return value


def _string(name: str, value: object) -> str:
    try:
        value = value.data.decode() if isinstance(value, Upload) else value
        if not isinstance(value, str):
            raise InputError(f"{name} must be text.")
        value.encode()
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8.") from error
    except UnicodeEncodeError as error:
        raise InputError(f"{name} holds half of a surrogate pair, which is not text.") from error
    return value


def _form(data: bytes) -> dict[str, object]:
    return dict(parse_qsl(data.decode(), errors="strict", max_num_fields=_MOST_FIELDS))


def _body(content_type: str, body: bytes) -> dict[str, object]:
    media_type = content_type.partition(";")[0].strip().lower()
    if media_type == "multipart/form-data":
        return _multipart(content_type, body)
    # `curl -d '{...}'` calls its JSON a form, and no form begins with a brace.
    if body and (media_type.endswith("json") or body.startswith(b"{")):
        if not isinstance(values := json.loads(body), dict):
            raise ValueError("not an object")
        return values
    return _form(body)


def _multipart(content_type: str, body: bytes) -> dict[str, object]:
    """Only the parts' heads go through `email`, so that a file keeps every byte (RFC 7578)."""
    head = HeaderParser().parsestr
    boundary = head(f"Content-Type: {content_type}").get_boundary() or ""
    _, *parts, end = re.split(rb"(?:\A|\r?\n)--" + re.escape(boundary.encode()), body)
    if not (boundary and end.startswith(b"--")) or len(parts) > _MOST_FIELDS:
        raise ValueError("cut short, or too many parts")
    values: dict[str, object] = {}
    for part in parts:
        lines, data = re.split(rb"\r?\n\r?\n", part, maxsplit=1)
        if len(lines) > _MOST_HEAD_BYTES:
            raise ValueError("too long a head")
        headers = head(lines.decode().lstrip())
        name, file = headers.get_param("name", header="content-disposition"), headers.get_filename()
        values[str(name)] = data.decode() if file is None else Upload(file, data)
    return values
