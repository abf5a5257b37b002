"""All the work of a contest. It learns what is due from the database alone, so it can be killed at any moment."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from threading import Event, Thread

from django.db import connection

from foray.errors import ForayError, MachineError
from foray.pool.choosing import default_seconds, new_runner
from foray.pool.processes import ProcessPool
from foray.pool.runner import BorrowedPool, Runner
from foray.server.current import contest
from foray.server.ladder.codes import Codes
from foray.server.ladder.conditions import Conditions
from foray.server.ladder.lineup import enter_shipped_bots
from foray.server.startup import database_errors
from foray.server.submissions.models import CheckState, Submission
from foray.server.work.checks import Checks
from foray.server.work.chores import due_chores
from foray.server.work.lanes import Lane
from foray.server.work.matches import SLOW_SECONDS, SPARE_PROCESSES, Matches
from foray.server.work.practice import Practices
from foray.server.work.ratings import Ratings
from foray.server.work.troubles import Troubles

POLL_SECONDS = 0.2
MATCHES_A_CHECK = 2
"""How many matches one check plays at once."""


class Work:
    """Checks, builds and practice have a pool of their own on this machine, so that they never wait for the ladder."""

    def __init__(self, jobs: int, scheduler: str | None = None) -> None:
        with database_errors():
            conditions = Conditions()
            Submission.objects.undecided().update(state=CheckState.WAITING)
            enter_shipped_bots(contest().settings.ladder.shipped_bots)
        self._stop, self._jobs_wake, self._matches_wake = Event(), Event(), Event()
        self._troubles, self._codes, self._ratings = Troubles(), Codes(self._stop), Ratings()
        seconds = default_seconds(conditions.limits, conditions.mazes.simulation)
        local_pool = partial(ProcessPool, jobs, seconds, SPARE_PROCESSES, SLOW_SECONDS)
        open_pool = new_runner(conditions.limits, jobs, seconds, scheduler).open_pool if scheduler else local_pool
        self._matches = Matches(conditions, self._codes, open_pool, self._troubles, self._matches_wake)
        width = jobs + 2
        # It has a process for each match that checks and practice can have in play, however slow they all are.
        self._own_pool = ProcessPool(jobs, seconds, (MATCHES_A_CHECK + 1) * width - jobs, SLOW_SECONDS)
        runner = Runner(conditions.limits, partial(BorrowedPool, self._own_pool, MATCHES_A_CHECK))
        checks = Checks(conditions, self._codes, runner, self._stop)
        self._warm_up = checks.warm_up
        practices = Practices(conditions, self._codes, self._own_pool, self._troubles, self._stop)
        lane = partial(Lane, troubles=self._troubles, wake=self._jobs_wake)
        self._checks, self._practices = lane(width, checks.due_checks), lane(width, practices.due)
        self._builds, self._chores = lane(max(jobs, 2), checks.due_builds), lane(1, partial(due_chores, self._codes))

    def run(self) -> None:
        """Work until the process ends."""
        # Before any thread starts, or on a first run each of them would build the same things.
        with suppress(ForayError):  # The first check will meet the same fault, and report it.
            self._warm_up()
        for part in (
            ("The matches", self._matches.step, self._matches_wake),
            ("The ratings", self._ratings.step, Event()),
        ):
            Thread(target=self._repeat, args=part, daemon=True).start()
        self._repeat("The jobs", self._start_jobs, self._jobs_wake)

    def run_until_idle(self) -> None:
        """Do all that is due. A fault of the machine is raised, and not tried again."""
        quiet_rounds = 0
        # What one part finishes can make work for a part that has had its turn.
        while quiet_rounds < 2:
            is_busy = self._start_jobs() or any([self._matches.step(looks=True), self._ratings.step(hurries=True)])
            for work, cause in self._troubles.causes().items():
                raise MachineError(f"{work}: {cause}")
            quiet_rounds = 0 if is_busy else quiet_rounds + 1
            time.sleep(POLL_SECONDS / 4 * is_busy)

    def close(self) -> None:
        self._stop.set()
        for part in (self._matches, self._own_pool, self._checks, self._practices, self._builds, self._chores):
            part.close()
        self._codes.close()

    def _start_jobs(self) -> bool:
        self._troubles.show()
        # A verdict is more pressing than a build.
        steps = self._checks.step(), self._practices.step(), self._builds.step(not self._checks.has_queue)
        return self._chores.step() or any(steps)

    def _repeat(self, name: str, step: Callable[[], object], wake: Event) -> None:
        while not self._stop.is_set():
            wake.clear()
            if not self._troubles.is_waiting(name):
                with self._troubles.attempt(name):
                    step()
            wake.wait(POLL_SECONDS)
        connection.close()


def run_until_idle(jobs: int = 1) -> None:
    with closing(Work(jobs)) as work:
        work.run_until_idle()
