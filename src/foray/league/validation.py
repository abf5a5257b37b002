"""Giving each entry its official score, and its score on private mazes."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import count, islice
from warnings import warn

from foray.errors import ForayError
from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Ground, Tiebreak, Verdict
from foray.formats.maps import rng_seed_text
from foray.formats.replay import Replay
from foray.game.basics import Team
from foray.league.entries import Entry
from foray.league.mazes import Mazes
from foray.league.points import Results, half_points
from foray.league.statistics import mean_score, score_interval
from foray.league.stored_setup import StoredMap, StoredSetup
from foray.league.validation_report import (
    REPORT_VERSION,
    Conditions,
    FailedMatch,
    Fate,
    FuelReport,
    MatchReport,
    PrivateReport,
    ValidationReport,
)
from foray.pool.jobs import Fixture, both_sides
from foray.pool.outcome import PlayedMatch, Unfinished
from foray.pool.runner import Played, Runner
from foray.versions import RESULTS_VERSION, versions

OPPONENTS = ("border-soldier", "greedy-raider", "fuel-probe", "random")
"""The match against the first is the official one."""


class Validation:
    """An entry plays Red against each opponent and Blue against the first, on the first map's own maze.

    It then plays both sides of `private` mazes of each map against each opponent. `mazes.secret` picks those.
    """

    def __init__(
        self, opponents: Sequence[Entry], mazes: Mazes, private: int, runner: Runner, tiebreak: Tiebreak
    ) -> None:
        secret = secrets.randbits(64) if mazes.secret is None else mazes.secret
        self.drawn_secret = rng_seed_text(secret) if private and mazes.secret is None else None
        self._opponents = opponents
        self._mazes = replace(mazes, secret=secret, purpose=mazes.purpose or "validate")
        self._per_recipe = private
        self._runner = runner
        self._tiebreak = tiebreak
        self._public = next(replace(mazes, secret=None).setups())
        self._private_mazes = mazes.count(private) if private else 0
        self.matches_each = len(opponents) * (1 + 2 * self._private_mazes) + 1

    def run(
        self, entries: Sequence[Entry], progress: Callable[[int], None]
    ) -> Iterator[tuple[ValidationReport, list[Replay | None], list[Replay]]]:
        """Each entry's report as soon as it is ready, with the replays of its public matches and private forfeits."""
        with closing(self._runner.play_in_order(self._fixtures(entries))) as everything:
            played = (self._checked(match, len(entries) > 1, progress) for match in everything)
            for entry in entries:
                public = list(islice(played, len(self._opponents) + 1))
                *as_red, as_blue = matches = [self._match_report(entry, *match) for match in public]
                private, forfeited = self._private_report(entry, played) if self._private_mazes else (None, [])
                official, conditions = (as_red[0].outcome, as_red[0].reason, as_red[0].detail), self._conditions(entry)
                report = ValidationReport(
                    REPORT_VERSION, entry.name, *official, as_red, private, conditions, as_blue=as_blue
                )
                if any(match.outcome is Fate.FORFEIT for match in matches) or (private and private.forfeits):
                    report = replace(report, sound=False)
                elif report.is_complete:
                    report = replace(report, sound=True)
                yield report, [self._replay(*match) for match in public], forfeited

    def run_private(
        self, entries: Sequence[Entry], progress: Callable[[int], None]
    ) -> Iterator[tuple[PrivateReport, list[str]]]:
        """Play only the private mazes. Each entry's report comes with the detail of every forfeit in its matches."""
        numbers, details = count(0, 2), list[str]()

        def noted(played: Played) -> Played:
            fixture, match = self._checked(played, len(entries) > 1, progress)
            if isinstance(match, PlayedMatch):
                details.extend(forfeit.detail for forfeit in match.outcome.forfeits)
            return fixture, match

        fixtures = (fixture for entry in entries for fixture in self._private_fixtures(entry, numbers))
        with closing(self._runner.play_in_order(fixtures)) as everything:
            for entry in entries:
                report, _ = self._private_report(entry, map(noted, everything))
                yield report, details.copy()
                details.clear()

    def _fixtures(self, entries: Sequence[Entry]) -> Iterator[Fixture]:
        for index, entry in enumerate(entries):
            start = index * self.matches_each
            sides = [*((entry, opponent) for opponent in self._opponents), (self._opponents[0], entry)]
            for number, (red, blue) in enumerate(sides, start):
                yield Fixture(number, red, blue, self._public)
            yield from self._private_fixtures(entry, count(start + len(sides), 2))

    def _private_fixtures(self, entry: Entry, numbers: Iterator[int]) -> Iterator[Fixture]:
        for setup in self._mazes.setups(self._per_recipe):
            for opponent in self._opponents:
                yield from both_sides(next(numbers), entry, opponent, setup)

    def _checked(self, played: Played, has_other_entries: bool, progress: Callable[[int], None]) -> Played:
        """A win over a broken opponent would be no score."""
        fixture, match = played
        progress(fixture.number + 1)
        if isinstance(match, Unfinished):
            warn(f"a match did not finish: {match.cause}", stacklevel=1)
            # The cause may name a path on this machine, which is not for a report.
            return fixture, Unfinished("the machine could not finish this match")
        for forfeit in match.outcome.forfeits:
            bot, is_unloadable = fixture.of(forfeit.team), forfeit.reason is Reason.LOAD
            is_opponent = any(bot is opponent for opponent in self._opponents)
            if is_opponent and (is_unloadable or len(match.outcome.forfeits) == 1):
                problem = f"the opponent {bot.name} is broken, so there is no score"
                explained = f"{problem}: it forfeits at tick {forfeit.tick}, {forfeit.reason}: {forfeit.detail}"
                if is_unloadable or not has_other_entries:
                    raise ForayError(explained)
                # This entry may have brought the forfeit about, and must not stop the others from being scored.
                warn(f"against {fixture.of(forfeit.team.other).name}, {explained}", stacklevel=1)
                return fixture, Unfinished(problem)
        return played

    def _match_report(self, entry: Entry, fixture: Fixture, match: PlayedMatch | Unfinished) -> MatchReport:
        team = Team.RED if fixture.red is entry else Team.BLUE
        opponent = fixture.of(team.other).name
        if isinstance(match, Unfinished):
            return MatchReport(opponent, Fate.UNFINISHED, None, match.cause)
        outcome = match.outcome
        fuel, verdict = FuelReport.of(outcome, team, self._runner.limits), outcome.judged(self._tiebreak)
        if forfeit := outcome.forfeit_of(team):
            return MatchReport(opponent, Fate.FORFEIT, forfeit.reason, forfeit.detail, outcome.result, fuel)
        fate = (Fate.LOSS, Fate.DRAW, Fate.WIN)[half_points(verdict, team)]
        return MatchReport(opponent, fate, verdict.by, "", outcome.result, fuel)

    def _private_report(self, entry: Entry, played: Iterator[Played]) -> tuple[PrivateReport, list[Replay]]:
        replays: list[Replay] = []
        report, matches_a_maze = PrivateReport(self.drawn_secret), 2 * len(self._opponents)
        counts = [0] * (2 * matches_a_maze + 1)
        for _ in range(self._private_mazes):
            on_maze = islice(played, matches_a_maze)
            finished = [(fixture, match) for fixture, match in on_maze if isinstance(match, PlayedMatch)]
            if len(finished) < matches_a_maze:
                report.unfinished += 1
                continue
            points = 0
            for fixture, match in finished:
                team = Team.RED if fixture.red is entry else Team.BLUE
                verdict = match.outcome.judged(self._tiebreak)
                if failed := FailedMatch.of(fixture, match, team):
                    report.forfeits += 1
                    report.reasons[failed.reason] = report.reasons.get(failed.reason, 0) + 1
                    # An entry that does not load fails alike on every maze, and its public matches show how.
                    if failed.reason is not Reason.LOAD and (replay := self._replay(fixture, match)):
                        report.forfeited.append(failed)
                        replays.append(replay)
                    verdict = Verdict(team.other, Ground.FORFEIT)
                report.against.setdefault(fixture.of(team.other).name, Results()).add(verdict, team)
                points += half_points(verdict, team)
            counts[points] += 1
            report.mazes += 1
        if report.mazes:
            report.score, report.low, report.high = (round(x, 4) for x in (mean_score(counts), *score_interval(counts)))
        return report, replays

    def _conditions(self, entry: Entry) -> Conditions:
        return Conditions(
            sha256=entry.key,
            python_build=None,
            opponents={opponent.name: opponent.key for opponent in self._opponents},
            setup=StoredSetup.of(self._public),
            maps=list(map(StoredMap.of, self._mazes.maps)),
            limits=self._runner.limits,
            tiebreak=self._tiebreak,
            versions=versions(),
        )

    def _replay(self, fixture: Fixture, match: PlayedMatch | Unfinished) -> Replay | None:
        if isinstance(match, Unfinished):
            return None
        return match.replay(fixture.setup, fixture.participants, self._runner.limits, self._tiebreak, RESULTS_VERSION)
