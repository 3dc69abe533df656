"""Where the pieces of a job run: on threads, or on a Dask cluster.

Results come back in the order of the pieces, so they never depend on where they were made.
"""

import os
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from smt.core.errors import SmtError, needs_extra
from smt.core.report import log

Item = TypeVar("Item")
Result = TypeVar("Result")
Submit = Callable[[Any], Any]
"""Starts one piece, and gives a future."""

_CONNECT_SECONDS = 10


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_batches(
    items: Iterable[Item], enough: int, cost: Callable[[Item], int] = lambda _: 1
) -> Iterator[list[Item]]:
    """Runs of items, as pieces of a job. A run ends as soon as its costs add up to `enough`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += cost(item)
        if total >= enough:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


@dataclass(frozen=True)
class _Job:
    function: Callable[..., Any]
    shared: tuple[Any, ...]

    def run(self, piece: Any) -> Any:
        return self.function(piece, *self.shared)


@dataclass(frozen=True)
class Workers:
    """The threads of this process."""

    threads: int = field(default_factory=available_cores)

    def map(
        self, function: Callable[..., Result], pieces: Iterable[Any], *shared: Any
    ) -> Generator[Result, None, None]:
        """Give `function(piece, *shared)` for each piece, reading only a few pieces ahead.

        Keep pieces to a fraction of a second: Ctrl-C waits for those that have begun. A cluster
        needs a function at the top of a module, and pickles `shared` once for the whole call.
        """
        running: deque[Any] = deque()
        with self._start(_Job(function, shared)) as (submit, width):
            for piece in pieces:
                running.append(submit(piece))
                if len(running) >= 2 * width:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()

    def at_most(self, threads: int) -> Self:
        """The same workers, with no more than that many threads in this process."""
        return replace(self, threads=max(1, min(self.threads, threads)))

    @contextmanager
    def _start(self, job: _Job) -> Iterator[tuple[Submit, int]]:
        """Give a way to start a piece, and how many can run at once."""
        pool = ThreadPoolExecutor(self.threads)
        try:
            yield (lambda piece: pool.submit(job.run, piece)), self.threads
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class Cluster(Workers):
    """The workers of a Dask scheduler, which runs a piece again if its worker dies."""

    client: Any = None

    @contextmanager
    def _start(self, job: _Job) -> Iterator[tuple[Submit, int]]:
        import dask
        from distributed import KilledWorker

        if not self.client.nthreads():
            log.warning("The cluster has no workers yet. Waiting for `dask worker` to join it.")
            self.client.wait_for_workers(1)
        # Unlike scattered data, a task's result is made again when its workers are lost.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            remote = self.client.submit(pickle.loads, pickle.dumps(job), pure=False)

        def submit(piece: Any) -> Any:
            return self.client.submit(_run_pickled, remote, pickle.dumps(piece), pure=False)

        try:
            yield submit, sum(self.client.nthreads().values()) + 1
        except KilledWorker as error:
            raise SmtError(
                "The cluster's workers keep dying on this job. Give each of them more memory."
            ) from error
        except ModuleNotFoundError as error:
            raise SmtError(f"A worker lacks {error.name}. Install smt on every worker.") from error
        except Exception as error:
            if self.client.status == "running":
                raise
            raise SmtError("The Dask scheduler has gone. Start it, and run this again.") from error


def _run_pickled(job: _Job, piece: bytes) -> Any:
    # Pieces travel as bytes, or Dask would look through them for tasks.
    return job.run(pickle.loads(piece))


def make_workers(threads: int | None = None, cluster: str | None = None) -> Workers:
    """Threads (one for each core, by default), or the Dask scheduler at the address `cluster`."""
    threads = threads or available_cores()
    if cluster is None:
        return Workers(threads)
    with needs_extra("cluster", "A cluster"):
        from distributed import Client
    try:
        client = Client(cluster, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SmtError(
            f"No Dask scheduler answers at {cluster} ({error}). "
            "Start one with `dask scheduler`, and give its address, such as tcp://127.0.0.1:8786."
        ) from error
    return Cluster(threads, client)
