"""Playing games on a Dask distributed cluster."""

from __future__ import annotations

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from uuid import uuid4

from foray.errors import ForayError
from foray.league.entries import Content
from foray.league.matches import Job, PlayedMatch, Unfinished
from foray.league.worker_pool import WorkerPool
from foray.versions import versions

try:
    from distributed import Client, Future, KilledWorker, Worker, WorkerPlugin, get_worker
    from distributed.comm.core import CommClosedError
except ImportError:
    raise ForayError("--scheduler needs Dask: pip install 'foray-arena[cluster]'") from None

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 5
GAMES_A_THREAD = 4


class _Outpost(WorkerPlugin):
    """A run's bots, which the scheduler sends once to each worker, and also to any that joins later."""

    def __init__(self, contents: Mapping[str, Content], game_seconds: float) -> None:
        self.contents = contents
        self.game_seconds = game_seconds

    def setup(self, worker: Worker) -> None:
        self.crew: WorkerPool | None = None
        self.lock = threading.Lock()

    def teardown(self, worker: Worker) -> None:
        if self.crew is not None:
            self.crew.close()

    def play(self, job: Job) -> PlayedMatch | Unfinished:
        # Not in `setup`, which would hold up the worker's heartbeat.
        with self.lock:
            self.crew = self.crew or WorkerPool(self.contents, self.game_seconds)
        return self.crew.play(job)


def _play(outpost: str, ours: dict[str, str], job: Job) -> PlayedMatch | Unfinished:
    worker = get_worker()
    _check_version(worker.address, versions(), ours)
    plugin = worker.plugins[outpost]
    assert isinstance(plugin, _Outpost)
    return plugin.play(job)


def _check_version(worker: str, theirs: object, ours: dict[str, str]) -> None:
    if theirs != ours:
        raise ForayError(f"the worker at {worker} does not have this version of Foray; install the same one there")


class ClusterPool:
    def __init__(self, contents: Mapping[str, Content], game_seconds: float, address: str) -> None:
        self._address = address
        # Dask would log a page of tracebacks about a lost scheduler, which gets one message here.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ForayError(f"no Dask scheduler answers at {address}: {error}") from None
        self._outpost = f"foray-{self._client.id}"
        self._in_flight: set[Future[PlayedMatch | Unfinished]] = set()
        self._threads, self._recount_at = 0, 0.0
        try:
            for worker, theirs in self._client.run(versions, on_error="return").items():
                _check_version(worker, theirs, versions())
            self._client.register_plugin(_Outpost(contents, game_seconds), name=self._outpost)
        except BaseException:
            self._client.close()
            raise
        if not self._client.nthreads():
            print(f"foray: waiting for a worker to join {address}", file=sys.stderr)

    def capacity(self) -> int:
        if time.monotonic() >= self._recount_at:
            with self._connection():
                self._threads = sum(self._client.nthreads().values())
            self._recount_at = time.monotonic() + RECOUNT_SECONDS
        return GAMES_A_THREAD * max(1, self._threads)

    def submit(self, job: Job, when_done: Callable[[Callable[[], PlayedMatch | Unfinished]], None]) -> None:
        # Wrapped up, or Dask would search all through the job for futures.
        task = partial(_play, self._outpost, versions(), job)
        with self._connection():
            future = self._client.submit(task, key=f"game-{uuid4().hex}")
        self._in_flight.add(future)
        future.add_done_callback(lambda future: when_done(partial(self._result, future)))

    def _result(self, future: Future[PlayedMatch | Unfinished]) -> PlayedMatch | Unfinished:
        self._in_flight.remove(future)
        try:
            with self._connection():
                game: PlayedMatch | Unfinished = future.result()
        except KilledWorker:
            return Unfinished("every worker that took it died")
        return game

    @contextmanager
    def _connection(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # A client that has lost its scheduler fails in many ways.
            if self._client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
                raise
            raise ForayError(f"the scheduler at {self._address} has gone") from None

    def close(self) -> None:
        with suppress(OSError), self._client:
            if self._client.status == "running":
                self._client.cancel(list(self._in_flight))
                self._client.unregister_worker_plugin(self._outpost)
