"""Showing the library's messages and progress bars, as the command does."""

import logging
import sys
from contextlib import suppress

from smt.core.report import log


class _Stderr(logging.Handler):
    """Looks `sys.stderr` up for each message, so that messages land above a running bar."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # The work is worth finishing even if nobody hears of it.
            print(record.getMessage(), file=sys.stderr, flush=True)


def show_messages(*, quiet: bool = False) -> None:
    """Write messages and progress to stderr. With `quiet`, only warnings are left."""
    log.handlers = [_Stderr()]
    log.propagate = False
    log.setLevel(logging.WARNING if quiet else logging.INFO)
