"""Choosing a pool, and the defaults for its size and its patience."""

import os
from functools import partial

from foray.formats.compiled.limits import Limits
from foray.game.rules import Simulation
from foray.pool.processes import ProcessPool
from foray.pool.runner import Runner
from foray.sandbox.watchdog import longest_match_seconds

LEAST_DEFAULT_SECONDS = 3600
BUSY_MACHINE = 4
"""How many times longer than its processor time a match may take by the clock."""
MAX_MATCH_SECONDS = 1_000_000


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def default_seconds(limits: Limits, simulation: Simulation) -> float:
    """A match that is given up has no loser, so no bot may be able to make one last this long."""
    longest = BUSY_MACHINE * longest_match_seconds(limits, simulation.max_ticks)
    return min(max(LEAST_DEFAULT_SECONDS, longest), MAX_MATCH_SECONDS)


def new_runner(limits: Limits, jobs: int, match_seconds: float, scheduler: str | None) -> Runner:
    """A runner that plays on the cluster of this scheduler, or else in `jobs` processes of this machine."""
    if scheduler is None:
        return Runner(limits, partial(ProcessPool, jobs, match_seconds), jobs)
    # Without Dask this import fails, which should happen before any bot is built or any file is written.
    from foray.pool.cluster import ClusterPool

    return Runner(limits, partial(ClusterPool, scheduler, match_seconds), jobs)
