"""The one family of exceptions. Each message gives the cause and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


class SmtError(Exception):
    """A mistake that the user can put right."""


class InputError(SmtError):
    """A corpus, glossary or other input cannot be used as it is."""


class ModelError(SmtError):
    """A model is missing, damaged or of the wrong kind."""


class OutputError(SmtError):
    """A result cannot be written where it was asked for."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional library into its install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SmtError(
            f"{purpose} needs the package {error.name}. "
            f'Install it from the smt checkout with: pip install ".[{extra}]"'
        ) from error
