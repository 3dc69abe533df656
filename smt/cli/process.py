"""What the command's process does about signals and its standard streams."""

import math
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

_CLEAN_UP_SECONDS = 1.0


@contextmanager
def standard_streams() -> Iterator[None]:
    """A closed stream becomes the null device, before the next file opened takes its place."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            null = open(os.devnull, mode, encoding="utf-8", errors="replace")  # noqa: PTH123, SIM115
            setattr(sys, name, null)
    sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # type: ignore[union-attr]
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Python would try again as it exits, and change the exit status.
                with suppress(OSError):
                    stream.close()


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Make each signal to stop a KeyboardInterrupt, so that drafts are removed, and then exit.

    The exit waits for no busy thread, and happens whatever a library has made of the exception.
    """
    received: list[int] = []
    raised_at = -math.inf

    def interrupt(number: int, _: FrameType | None) -> None:
        nonlocal raised_at
        received.append(number)
        # `timeout` and a closing terminal signal twice, which must not cut the clean-up short.
        if time.monotonic() > raised_at + _CLEAN_UP_SECONDS:
            raised_at = time.monotonic()
            raise KeyboardInterrupt

    def hang_up(number: int, _: FrameType | None) -> None:
        received.append(number)
        signal.raise_signal(signal.SIGTERM)  # which the server, too, listens for

    handlers = {"SIGINT": interrupt, "SIGTERM": interrupt, "SIGHUP": hang_up}
    for known in signal.Signals:
        if known.name in handlers and signal.getsignal(known) != signal.SIG_IGN:  # as by `nohup`
            signal.signal(known, handlers[known.name])
    sys.unraisablehook = _interrupt_again
    try:
        yield
    finally:
        if received:
            if received[0] != signal.SIGINT:  # Service managers take any exit code for a failure.
                signal.signal(received[0], signal.SIG_DFL)
                signal.raise_signal(received[0])
            os._exit(128 + received[0])


def _interrupt_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops what `__del__` or a callback from C raises. Raise it at the next call."""

    def on_call(frame: FrameType, *_: object) -> None:
        if frame.f_code is not _interrupt_again.__code__:
            raise KeyboardInterrupt  # which also unsets this function

    if isinstance(lost.exc_value, KeyboardInterrupt):
        sys.setprofile(on_call)
    else:
        sys.__unraisablehook__(lost)
