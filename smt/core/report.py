"""Messages and progress bars. The library logs to `smt`; `show_messages` shows the log."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

log = logging.getLogger("smt")

# Work that ends sooner than this gets no bar, and does not pay for importing rich.
_BAR_DELAY_SECONDS = 0.3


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


def _start_bar(description: str, total: float | None) -> "Progress":
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task(escape(description), total=total)
    bar.start()
    return bar


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Give a function that advances a bar, which is drawn only on a terminal."""
    wanted = log.isEnabledFor(logging.INFO) and sys.stderr and sys.stderr.isatty()
    show_after = time.monotonic() + _BAR_DELAY_SECONDS
    bar: Progress | None = None
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal bar, done
        done += amount
        if bar is None and wanted and time.monotonic() > show_after:
            bar = _start_bar(description, total)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done)

    try:
        yield advance
    finally:
        if bar is not None:
            bar.stop()
