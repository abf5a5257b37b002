"""A contest's work without any bot: a pool that makes its matches up, from a strength that each bot's source names."""

import re
import zlib
from concurrent.futures import Future
from random import Random
from threading import Event

from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Tiebreak, judge
from foray.formats.record import Forfeit
from foray.game.basics import Tally
from foray.game.basics import Team as Colour
from foray.game.outcome import Ending, Result
from foray.pool.jobs import NamedBot
from foray.pool.outcome import Outcome, PlayedMatch, Unfinished
from foray.server.ladder.conditions import Conditions
from foray.server.ladder.usage import Usage
from foray.server.submissions.models import PlaysAs, Submission
from foray.server.teams.models import Team, TeamKind
from foray.server.work.matches import Matches
from foray.server.work.ratings import Ratings
from foray.server.work.troubles import Troubles

SHIPPED = {"random": 1000, "border-soldier": 2000}


def without_chance(monkeypatch):
    """The ladder picks its opponents alike each time, the disk is never full, and secret mazes are cheap."""
    monkeypatch.setattr("foray.server.ladder.reading.RESERVED_BYTES", 0)
    monkeypatch.setattr("foray.server.ladder.schedule.SystemRandom", lambda: Random(1))
    monkeypatch.setattr("foray.server.work.matches.Usage", lambda: Usage(clock=lambda: 0))
    monkeypatch.setattr("foray.league.mazes.SCRYPT_COST", 2)


def enter(name, source, kind=TeamKind.PARTICIPANT):
    """Give a team, new or old, an accepted version. Its source is a strength in Elo, with any remarks, or `crash`."""
    team = Team.objects.named(name) or Team.objects.add(name, kind)
    Submission.objects.submit(team, None, "bot.py", str(source).encode()).accept(PlaysAs.PLAIN, compile_errors="no")
    return team


class Codes:
    def accepted(self, submission, plays_as):
        text = submission.path.read_text() if submission.upload else str(SHIPPED[submission.team.name])
        return NamedBot(submission.team.name, text, b"")


class Pool:
    """The stronger bot always wins, unless it `is_chancy`. `unfinished` says which jobs the machine fails."""

    def __init__(self, is_chancy=False):
        self.jobs, self.unfinished = [], lambda job: False
        self._random = Random(1) if is_chancy else None

    def capacity(self):
        return 40

    def submit(self, job):
        self.jobs.append(job)
        future = Future()
        future.set_result(Unfinished("out of memory") if self.unfinished(job) else self._played(job))
        return future

    def close(self):
        pass

    def _played(self, job):
        sides = {Colour.RED: job.red.key, Colour.BLUE: job.blue.key}
        forfeits = [Forfeit(team, 9, Reason.TRAP, f"secret {key}") for team, key in sides.items() if "crash" in key]
        red, blue = (int(re.match(r"\d*", key)[0] or 0) for key in sides.values())
        chance = 1 / (1 + 10 ** ((blue - red) / 400))
        winner = Colour.RED if (self._random.random() if self._random else 0.5) < chance else Colour.BLUE
        ended, fuel = Ending.FORFEIT if forfeits else Ending.TIME_LIMIT, Tally(900, 900)
        result = Result(winner, Tally(0, 0), Tally(0, 0), ended, 9)
        outcome = Outcome(result, judge(winner, ended, fuel, Tiebreak.FUEL), forfeits, Tally(100, 100), fuel)
        return PlayedMatch(outcome, zlib.compress(b"." * 54))


class Work:
    """Making another is what a restart does."""

    def __init__(self, pool=None):
        self.pool, self.troubles, self.ratings = pool or Pool(), Troubles(), Ratings()
        self.matches = Matches(Conditions(), Codes(), lambda: self.pool, self.troubles, Event())

    def step(self):
        return any([self.matches.step(looks=True), self.ratings.step(hurries=True)])

    def finish(self):
        while self.step() or self.step():
            pass
        return self
