"""Working on shards of logs on a Dask cluster. Workers read the files themselves."""

import logging
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from offbook.errors import OffbookError, missing_extra
from offbook.events import Session
from offbook.logs.mapping import Columns
from offbook.logs.shards import Shard, ids_in, renamed_apart, sessions_in, shards_of

with missing_extra("cluster"):
    from distributed import Client, KilledWorker
    from distributed.utils import silence_logging_cmgr

R = TypeVar("R")
Work = Callable[[Iterator[Session]], R]  # sent to workers, so it must pickle

CONNECTING = 10  # seconds to wait for the scheduler
PATIENCE = 60  # and for a worker, whenever there is none
_FETCHING = 600  # and for a finished result to arrive
_AHEAD = 2  # shards under way for each worker: results wait in memory until their turn


def spread(
    work: Callable[[], Work[R]],
    files: Sequence[Path],
    columns: Columns,
    scheduler: str,
    progress: Callable[[str], None],
) -> Iterator[tuple[Shard, R]]:
    """Yield each shard, in order, with what a worker made of its sessions.

    `work` is asked anew for each shard, so it may use the results so far. A shard whose worker
    dies is done again by another.
    """
    progress(f"Connecting to {scheduler}")
    with _connected(scheduler) as client:
        cluster = _Cluster(client, scheduler, progress)
        shards = shards_of(files, columns, cluster.workers())
        if len(files) > 1:
            firsts = [shard for shard in shards if not shard.share.start]
            ids = cluster.run(lambda: ids_in, firsts, "Listing")
            shards = renamed_apart(shards, (each for found in ids for each in found))
        on_shard = lru_cache(maxsize=1)(lambda each: partial(_on_sessions, each))
        results = cluster.run(lambda: on_shard(work()), shards, "Reading")
        yield from zip(shards, results, strict=True)


@contextmanager
def _connected(scheduler: str) -> Iterator[Any]:
    try:
        client = Client(scheduler, timeout=CONNECTING, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = f"no Dask scheduler answers at {scheduler} ({error})"
        repair = "Start one with `dask scheduler`, and give the address that it prints."
        raise OffbookError("no-scheduler", cause, repair) from None
    # Closing the client cancels what is under way. It would log a lost scheduler as a traceback.
    with silence_logging_cmgr(logging.CRITICAL), client:
        yield client


class _Cluster:
    def __init__(self, client: Any, address: str, progress: Callable[[str], None]) -> None:
        self._client, self._address, self._progress = client, address, progress
        self._version = version("offbook")

    def workers(self) -> int:
        """Return how many workers there are, once there is one."""
        deadline = monotonic() + PATIENCE
        with self._explained():
            while not (workers := len(self._client.nthreads())):
                if monotonic() > deadline:
                    cause = f"the scheduler at {self._address} has had no worker for {PATIENCE} s"
                    repair = f"Start some: dask worker {self._address} --nworkers auto --nthreads 1"
                    raise OffbookError("no-workers", cause, repair)
                self._progress("Waiting for a worker")
                with suppress(TimeoutError):
                    self._client.wait_for_workers(1, timeout=0.5)
        return workers

    def run(
        self, task: Callable[[], Callable[[Shard], R]], shards: Sequence[Shard], doing: str
    ) -> Iterator[R]:
        waiting, under_way = iter(shards), deque[Any]()
        send = lru_cache(maxsize=1)(self._send)
        for done in range(len(shards)):
            room = _AHEAD * self.workers() - len(under_way)
            with self._explained():
                for shard in islice(waiting, max(room, 0)):
                    call = _guarded, send(task()), shard, self._version
                    under_way.append(self._client.submit(*call, pure=False))
            self._progress(f"{doing} on the cluster: {done:,} of {len(shards):,} shards")
            yield self._result(under_way.popleft())

    def _send(self, task: object) -> Any:
        """Put a task on the cluster once: it may hold a story's norms.

        Scattered data would be lost with its worker, where this is made again.
        """
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(pickle.loads, pickle.dumps(task), pure=False)

    def _result(self, future: Any) -> Any:
        while True:
            with self._explained(), suppress(TimeoutError):
                future.exception(timeout=1)  # waits for the end, good or bad
                # A fetch that times out starts afresh, so it gets far longer than the wait.
                result = future.result(timeout=_FETCHING)
                if isinstance(result, OffbookError):
                    raise result
                return pickle.loads(result)
            self.workers()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OffbookError:
            raise
        except KilledWorker:
            cause = "every worker that tried one of the shards died"
            repair = "Give each worker 3 GB or more (--memory-limit), and read the workers' logs."
            raise OffbookError("cluster-failed", cause, repair) from None
        except Exception as error:  # Dask passes on whatever went wrong on any machine
            cause = f"the cluster at {self._address} failed: {type(error).__name__}: {error}"
            repair = "Check that the scheduler is up, and that it and its workers have Offbook."
            raise OffbookError("cluster-failed", cause, repair) from None


def _on_sessions(work: Work[R], shard: Shard) -> R:
    return work(sessions_in(shard))


def _guarded(task: Callable[[Shard], R], shard: Shard, wanted: str) -> bytes | OffbookError:
    """Run on a worker. An error is returned, since Dask would log it, with the cell it quotes."""
    if (found := version("offbook")) != wanted:
        cause = f"a worker has Offbook {found}, and this is {wanted}"
        return OffbookError("cluster-failed", cause, "Install the same version everywhere.")
    try:
        # Left to Dask, a large result is pickled where it stops the worker's heartbeat.
        return pickle.dumps(task(shard))
    except OffbookError as error:
        return error.with_traceback(None)
