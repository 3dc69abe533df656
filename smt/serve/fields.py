"""A request's named values, from JSON, a form or the address, each checked as it is read."""

import email
import json
from dataclasses import dataclass
from typing import Self
from urllib.parse import parse_qsl

from smt.core.errors import InputError

MOST_CHARACTERS = 50_000
MOST_TEXTS = 1000
_MOST_FIELDS = 50


class RefusedError(InputError):
    """A request that gets another status than 400."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Fields:
    values: dict[str, object]

    @classmethod
    def parse(cls, query: bytes, content_type: str, body: bytes) -> Self:
        try:
            return cls(_form(query) | _body(content_type, body))
        except UnicodeError as error:
            raise InputError("The request is not UTF-8.") from error
        except (ValueError, TypeError, RecursionError) as error:  # TypeError is from `email`
            raise InputError("The request is neither a JSON object nor a form.") from error

    def text(self, name: str, default: str | None = None) -> str:
        value = self.values.get(name)
        if value in (None, "") and default is not None:
            return default
        return _string(name, self._required(name))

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
    if not isinstance(value, str):
        raise InputError(f"{name} must be text.")
    try:
        value.encode()
    except UnicodeError as error:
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
    if body.count(b"\n--") > _MOST_FIELDS:
        raise ValueError("too many parts")
    message = email.message_from_bytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    return {
        str(part.get_param("name", header="content-disposition")): payload.decode()
        for part in message.walk()
        if isinstance(payload := part.get_payload(decode=True), bytes)
    }
