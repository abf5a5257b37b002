"""Keeping a pool supplied with the pairs of the ladder or of the final, and storing what comes back."""

import time
from collections.abc import Callable, Collection
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Event
from typing import Protocol

from foray.errors import MachineError
from foray.pool.jobs import Job, Pool
from foray.pool.outcome import PlayedMatch, Unfinished
from foray.server.final.schedule import Finals
from foray.server.ladder.codes import Codes
from foray.server.ladder.conditions import Conditions
from foray.server.ladder.lineup import Lineup
from foray.server.ladder.reading import is_disk_full
from foray.server.ladder.schedule import LadderSchedule
from foray.server.ladder.storing import DuePair, PlayedPair, store
from foray.server.ladder.usage import Usage
from foray.server.work.troubles import Troubles

SLOW_SECONDS = 2.0
"""Others may overtake a match that takes longer, and on the ladder its teams start no other meanwhile."""
SPARE_PROCESSES = 4
"""How many slow matches can be overtaken at once."""
STORE_SECONDS = 0.25
LOOK_SECONDS = 0.5
"""How often the entries, the ratings and the deadline are read."""


class Schedule(Protocol):
    def next_pair(self, resting: Collection[int], slow: Collection[int]) -> DuePair | None:
        """A pair to play now, in which no `resting` team has a part. The `slow` teams are in a slow match already."""

    def give_back(self, pair: DuePair) -> None:
        """The pair did not finish, so it is due again."""


@dataclass
class _InPlay:
    due: DuePair
    schedule: Schedule
    futures: list[Future[PlayedMatch | Unfinished]]
    began: float


class Matches:
    def __init__(
        self, conditions: Conditions, codes: Codes, open_pool: Callable[[], Pool], troubles: Troubles, wake: Event
    ) -> None:
        self._conditions, self._codes, self._troubles, self._wake = conditions, codes, troubles, wake
        self._open_pool = open_pool
        self._pool: Pool | None = None
        self._fuel = Usage()
        self._lineup, self._ladder = Lineup(conditions), LadderSchedule(conditions, self._fuel)
        self._finals = Finals(conditions)
        self._schedule: Schedule | None = None
        self._in_play: list[_InPlay] = []
        self._finished: list[PlayedPair] = []
        self._failing: set[int] = set()
        """The teams whose last pair did not finish."""
        self._looked_at = self._stored_at = 0.0
        self._are_entries_stale = True

    def step(self, *, looks: bool = False) -> bool:
        """Do what can be done without waiting, and say whether anything is left to do."""
        try:
            self._collect()
            looks = looks or time.monotonic() - self._looked_at >= LOOK_SECONDS
            if self._finished and (looks or time.monotonic() - self._stored_at >= STORE_SECONDS):
                store_now, self._stored_at = self._finished, time.monotonic()
                self._finished = []
                self._store(store_now)
            if looks:
                self._look()
            if self._schedule is not None:
                self._supply(self._schedule)
        except Exception:
            self.close()  # The cluster may have gone.
            raise
        return bool(self._in_play or self._finished or self._finals.is_under_way)

    def close(self) -> None:
        while self._in_play:
            playing = self._in_play.pop()
            playing.schedule.give_back(playing.due)
        if self._pool is not None:
            pool, self._pool = self._pool, None
            pool.close()

    def _store(self, pairs: list[PlayedPair]) -> None:
        try:
            store(pairs, self._conditions)
        except Exception:
            # A lost connection can hide whether they were stored. So all that is due is read from the database again.
            self._ladder, self._finals = LadderSchedule(self._conditions, self._fuel), Finals(self._conditions)
            self._schedule, self._are_entries_stale = None, True
            raise

    def _look(self) -> None:
        self._looked_at = time.monotonic()
        self._are_entries_stale |= self._lineup.refresh()
        if self._are_entries_stale:
            self._ladder.read_entries()
            self._are_entries_stale = False
        self._ladder.read_ratings()
        final = self._finals.look()
        self._schedule = None if is_disk_full() else final or self._ladder

    def _collect(self) -> None:
        for playing in [each for each in self._in_play if all(future.done() for future in each.futures)]:
            results = [future.result() for future in playing.futures]
            self._in_play.remove(playing)
            played = [each for each in results if isinstance(each, PlayedMatch)]
            if causes := [each.cause for each in results if isinstance(each, Unfinished)]:
                self._fail(playing.schedule, playing.due, playing.due.teams, causes[0])
            else:
                self._finished.append(PlayedPair(playing.due, played))
                for (red, blue), match in zip(playing.due.sides, played, strict=True):
                    self._fuel.charge(red.team_id, match.outcome.total_fuel.red)
                    self._fuel.charge(blue.team_id, match.outcome.total_fuel.blue)
                for team in self._failing.intersection(playing.due.teams):
                    self._failing.remove(team)
                    self._troubles.forget(_work_of(team))

    def _supply(self, schedule: Schedule) -> None:
        now = time.monotonic()
        slow = [each for each in self._in_play if now - each.began > SLOW_SECONDS]
        slow_teams = {team for each in slow for team in each.due.teams}
        resting = {team for team in self._failing if self._troubles.is_waiting(_work_of(team))}
        overtaken = min(_unfinished(slow), SPARE_PROCESSES)
        while self._pool is None or _unfinished(self._in_play) - overtaken < self._pool.capacity():
            if (due := schedule.next_pair(resting, slow_teams)) is None:
                return
            try:
                resting.update(self._start(schedule, due))
            except Exception:
                schedule.give_back(due)
                raise

    def _start(self, schedule: Schedule, due: DuePair) -> list[int]:
        """Submit a pair, or else give the team whose bot cannot be read."""
        bots = []
        for entry in (due.first, due.second):
            try:
                bots.append(self._codes.accepted(entry.bot.submission, entry.bot.plays_as))
            except MachineError as error:
                self._fail(schedule, due, [entry.team_id], str(error))
                return [entry.team_id]
        pool = self._pool = self._pool or self._open_pool()
        futures = [pool.submit(Job(red, blue, due.setup, self._conditions.limits)) for red, blue in (bots, bots[::-1])]
        for future in futures:
            future.add_done_callback(lambda _: self._wake.set())
        self._in_play.append(_InPlay(due, schedule, futures, time.monotonic()))
        return []

    def _fail(self, schedule: Schedule, due: DuePair, teams: Collection[int], cause: str) -> None:
        """Neither match of the pair counts, and its teams rest for a while."""
        schedule.give_back(due)
        self._failing.update(teams)
        for team in teams:
            self._troubles.note(_work_of(team), f"{due.first.team} v {due.second.team} did not finish: {cause}")


def _unfinished(pairs: list[_InPlay]) -> int:
    return sum(not future.done() for pair in pairs for future in pair.futures)


def _work_of(team: int) -> str:
    return f"The matches of team {team}"
