"""A pool whose matches are played on a Dask cluster."""

from __future__ import annotations

import logging
import sys
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import partial
from uuid import uuid4

from foray.errors import ForayError
from foray.pool.jobs import Job
from foray.pool.outcome import PlayedMatch, Unfinished
from foray.pool.recent import size_of
from foray.versions import versions

try:
    import distributed
    from distributed.comm.core import CommClosedError
except ImportError:
    raise ForayError("--scheduler needs Dask: pip install 'foray-arena[cluster]'") from None

from foray.pool.cluster_plugins import (
    CleanUpOnScheduler,
    LacksBots,
    PoolOnWorker,
    Request,
    check_version,
    play_on_worker,
    plugin_name,
)

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 5
MATCHES_A_THREAD = 4
SMALL_BOT_BYTES = 16 * 1024
"""A bot of up to this size goes with each of its matches. A larger one is sent only to a worker that asks for it."""

Answer = PlayedMatch | Unfinished | LacksBots


class ClusterPool:
    """Plays on the workers of the scheduler at `address`, and gives a match up after `match_seconds`."""

    def __init__(self, address: str, match_seconds: float) -> None:
        self._address = address
        # Dask would log a page of tracebacks about a lost scheduler, which gets one message here.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._client = _connect(address)
        self._in_flight: set[distributed.Future[Answer]] = set()
        self._threads, self._recount_at = 0, 0.0
        try:
            with self._connection():
                self._set_up(match_seconds)
        except BaseException:
            self.close()
            raise

    def _set_up(self, match_seconds: float) -> None:
        for worker, theirs in self._client.run(versions, on_error="return").items():
            check_version(worker, theirs, versions())
        name = plugin_name(self._client.id)
        try:
            self._client.register_plugin(CleanUpOnScheduler(self._client.id), name=name)
        except ImportError:
            raise ForayError(f"the scheduler at {self._address} does not have this version of Foray") from None
        self._client.register_plugin(PoolOnWorker(match_seconds), name=name)
        if not self._client.nthreads():
            print(f"foray: waiting for a worker to join {self._address}", file=sys.stderr)

    def capacity(self) -> int:
        if time.monotonic() >= self._recount_at:
            with self._connection():
                self._threads = sum(self._client.nthreads().values())
            self._recount_at = time.monotonic() + RECOUNT_SECONDS
        return MATCHES_A_THREAD * max(1, self._threads)

    def submit(self, job: Job) -> Future[PlayedMatch | Unfinished]:
        future: Future[PlayedMatch | Unfinished] = Future()
        future.set_running_or_notify_cancel()
        if obstacle := job.obstacle:
            future.set_result(obstacle)
        else:
            self._send(job, future, None)
        return future

    def close(self) -> None:
        # When the client has gone, the scheduler drops its matches and `CleanUpOnScheduler` does the rest.
        with suppress(OSError):
            self._client.close()

    def _send(self, job: Job, future: Future[PlayedMatch | Unfinished], asker: str | None) -> None:
        """Send a job to any worker, or with all of its bots to the worker that asked for them."""
        codes = {key: code for key, code in job.codes.items() if asker or size_of(code) <= SMALL_BOT_BYTES}
        request = Request(job.red.key, job.blue.key, job.setup, job.limits, job.keeps_record, codes)
        # It is wrapped up, or Dask would search all through the request for futures.
        task = partial(play_on_worker, self._client.id, versions(), request)
        with self._connection():
            sent = self._client.submit(task, key=f"match-{uuid4().hex}", workers=asker, allow_other_workers=bool(asker))
        self._in_flight.add(sent)
        sent.add_done_callback(partial(self._receive, job, future))

    def _receive(self, job: Job, future: Future[PlayedMatch | Unfinished], sent: distributed.Future[Answer]) -> None:
        self._in_flight.discard(sent)
        try:
            with self._connection():
                answer: Answer = sent.result()
            if isinstance(answer, LacksBots):
                self._send(job, future, answer.address)
            else:
                future.set_result(answer)
        except distributed.KilledWorker:
            future.set_result(Unfinished("every worker that took it died"))
        except Exception as error:
            future.set_exception(error)

    @contextmanager
    def _connection(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # A client that has lost its scheduler fails in many ways.
            if self._client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
                raise
            raise ForayError(f"the scheduler at {self._address} has gone") from None


def _connect(address: str) -> distributed.Client:
    try:
        is_tls = address.startswith(("tls://", "wss://"))
        if is_tls and distributed.Security().get_connection_args("client")["ssl_context"] is None:
            raise ForayError(
                f"{address} needs certificates; name their files in Dask's settings, under distributed.comm.tls"
            )
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError, ImportError, AssertionError) as error:
        raise ForayError(f"no Dask scheduler answers at {address}: {error}") from None
