"""Where the pieces of a job run. Results come back in order, so they never depend on it."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

Result = TypeVar("Result")


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    """The threads of this process."""

    threads: int = field(default_factory=available_cores)

    def map(
        self, function: Callable[..., Result], pieces: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        """Give `function(piece, *shared)` for each piece, reading only a few pieces ahead.

        Keep pieces to a fraction of a second: Ctrl-C waits for those that have begun.
        """
        pool = ThreadPoolExecutor(self.threads)
        running: deque[Future[Result]] = deque()
        try:
            for piece in pieces:
                running.append(pool.submit(function, piece, *shared))
                if len(running) >= 2 * self.threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def make_workers(threads: int | None = None) -> Workers:
    return Workers(threads or available_cores())
