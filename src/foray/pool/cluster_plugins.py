"""The parts of a cluster's pool that run on Dask's scheduler and workers."""

import asyncio
import threading
from collections.abc import Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass

from distributed import Reschedule, Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_worker

from foray.errors import ForayError
from foray.formats.compiled.limits import Limits
from foray.formats.setup import Setup
from foray.pool.jobs import Job, NamedBot, Playable
from foray.pool.outcome import PlayedMatch, Unfinished
from foray.pool.processes import ProcessPool
from foray.pool.recent import RecentBots
from foray.versions import versions

KEPT_BOTS = 10_000


@dataclass(frozen=True)
class Request:
    """A job on its way to a Dask worker. `codes` may leave out bots that the worker is likely to have."""

    red: str
    blue: str
    setup: Setup
    limits: Limits
    keeps_record: bool
    codes: Mapping[str, Playable]


@dataclass(frozen=True)
class LacksBots:
    """The answer of a Dask worker that needs to be sent a job's bots."""

    address: str


class PoolOnWorker(WorkerPlugin):
    """A run's processes and bots on one Dask worker. The scheduler gives it to workers that join later, too."""

    def __init__(self, match_seconds: float) -> None:
        self._match_seconds = match_seconds

    def setup(self, worker: Worker) -> None:
        self._address = worker.address
        self._pool = ProcessPool(worker.state.nthreads, self._match_seconds)
        self._recent = RecentBots(KEPT_BOTS)
        self._lock = threading.Lock()
        self._is_closed = False

    async def teardown(self, worker: Worker) -> None:
        self._is_closed = True
        # Waiting for the processes here would hold up the worker's heartbeat.
        await asyncio.to_thread(self._pool.close)

    def play(self, request: Request) -> PlayedMatch | Unfinished | LacksBots:
        with self._lock:
            keys = (request.red, request.blue)
            if any(key not in request.codes and key not in self._recent.codes for key in keys):
                return LacksBots(self._address)
            codes = {key: request.codes[key] if key in request.codes else self._recent.codes[key] for key in keys}
            self._recent.use(codes)
        red, blue = (NamedBot(key, key, codes[key]) for key in keys)
        try:
            played = self._pool.submit(Job(red, blue, request.setup, request.limits, request.keeps_record)).result()
        except (CancelledError, RuntimeError) as error:
            played = Unfinished(f"its worker could not take it: {error}")
        if self._is_closed and isinstance(played, Unfinished):
            raise Reschedule  # This worker is leaving, so another one gets the match.
        return played


class CleanUpOnScheduler(SchedulerPlugin):
    """Takes a run's plugins off the cluster when its client goes, whether that ended well or was killed."""

    def __init__(self, client: str) -> None:
        self._client = client

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self._client:
            name = plugin_name(client)
            scheduler.remove_plugin(name)
            if name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, name)


def plugin_name(client: str) -> str:
    return f"foray-{client}"


def count_threads(client: str, dask_scheduler: Scheduler) -> int | None:
    """It is None if the run's plugins have gone, as when its client has found a new scheduler at the same address."""
    return dask_scheduler.total_nthreads if plugin_name(client) in dask_scheduler.worker_plugins else None


def play_on_worker(client: str, ours: dict[str, str], request: Request) -> PlayedMatch | Unfinished | LacksBots:
    worker = get_worker()
    check_version(worker.address, versions(), ours)
    plugin = worker.plugins.get(plugin_name(client))
    return plugin.play(request) if isinstance(plugin, PoolOnWorker) else Unfinished("its worker was closing")


def check_version(worker: str, theirs: object, ours: dict[str, str]) -> None:
    if theirs != ours:
        raise ForayError(f"the worker at {worker} does not have this version of Foray; install the same one there")
