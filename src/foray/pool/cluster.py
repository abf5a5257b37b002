"""A pool whose matches are played on a Dask cluster."""

from __future__ import annotations

import asyncio
import logging
import sys
import time
from collections.abc import Awaitable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from uuid import uuid4

from foray.errors import ForayError
from foray.extras import require_extra
from foray.pool.jobs import Job
from foray.pool.outcome import PlayedMatch, Unfinished
from foray.pool.recent import size_of
from foray.versions import versions

require_extra("cluster", "--scheduler")

import distributed
from distributed.comm.core import CommClosedError

from foray.pool.cluster_plugins import (
    CleanUpOnScheduler,
    LacksBots,
    PoolOnWorker,
    Request,
    check_version,
    count_threads,
    play_on_worker,
    plugin_name,
)

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 5
MATCHES_A_THREAD = 4
SMALL_BOT_BYTES = 16 * 1024
"""A bot of up to this size goes with each of its matches. A larger one is sent only to a worker that asks for it."""


class ClusterPool:
    """Plays on the workers of the scheduler at `address`, and gives a match up after `match_seconds`."""

    def __init__(self, address: str, match_seconds: float) -> None:
        self._address = address
        # Dask would log a page of tracebacks about a lost scheduler, which gets one message here.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._client = _connect(address)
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
                threads = self._client.run_on_scheduler(count_threads, self._client.id)
            if threads is None:
                raise self._gone()
            self._threads = threads
            self._recount_at = time.monotonic() + RECOUNT_SECONDS
        return MATCHES_A_THREAD * max(1, self._threads)

    def submit(self, job: Job) -> Future[PlayedMatch | Unfinished]:
        # Not in a Dask callback: those share one thread, which waits for ever if its client is closed meanwhile.
        loop: Any = self._client.loop
        with self._connection():
            return asyncio.run_coroutine_threadsafe(self._play(job), loop.asyncio_loop)

    def close(self) -> None:
        # When the client has gone, the scheduler drops its matches and `CleanUpOnScheduler` does the rest.
        with suppress(OSError):
            self._client.close()

    async def _play(self, job: Job) -> PlayedMatch | Unfinished:
        if obstacle := job.obstacle:
            return obstacle
        try:
            with self._connection():
                answer = await self._send(job, None)
                while isinstance(answer, LacksBots):
                    answer = await self._send(job, answer.address)
                return answer
        except distributed.KilledWorker:
            return Unfinished("every worker that took it died")

    def _send(self, job: Job, asker: str | None) -> Awaitable[PlayedMatch | Unfinished | LacksBots]:
        """Send a job to any worker, or with all of its bots to the worker that asked for them."""
        codes = {key: code for key, code in job.codes.items() if asker or size_of(code) <= SMALL_BOT_BYTES}
        request = Request(job.red.key, job.blue.key, job.setup, job.limits, job.keeps_record, codes)
        # It is wrapped up, or Dask would search all through the request for futures.
        task = partial(play_on_worker, self._client.id, versions(), request)
        return self._client.submit(task, key=f"match-{uuid4().hex}", workers=asker, allow_other_workers=bool(asker))

    @contextmanager
    def _connection(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # A client that has lost its scheduler fails in many ways.
            if self._client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
                raise
            raise self._gone() from None

    def _gone(self) -> ForayError:
        return ForayError(f"the scheduler at {self._address} has gone")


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
