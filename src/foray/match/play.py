"""Playing a match between two bots."""

from collections.abc import Callable
from dataclasses import dataclass, field

from foray.artifacts.native import compiled
from foray.errors import ForayError
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import Limits
from foray.formats.logs import Logs
from foray.formats.record import Forfeit, Fuel, FuelUse, MatchRecord
from foray.formats.replay import Replay
from foray.formats.setup import Setup
from foray.game.basics import Tally, Team
from foray.game.replay import Participants
from foray.match.compiled.loop import MatchLoop, Pause
from foray.match.forfeits import explain
from foray.match.logs import Log
from foray.sandbox.bot import Bot
from foray.sandbox.interrupts import run_sides
from foray.sandbox.side import Side, Turn
from foray.versions import RESULTS_VERSION


@dataclass(frozen=True, slots=True)
class Match:
    """A match that has been played. Its replay holds the moves, and its record the verdict, the fuel and the logs.

    >>> match = foray.play("random", "random", simulation=foray.Simulation(max_ticks=10))
    >>> match.replay.ticks, match.record.forfeits
    (10, [])
    """

    replay: Replay = field(repr=False)
    record: MatchRecord

    def _repr_html_(self) -> str:
        """The viewer, inline in a notebook."""
        from foray.viewer.bundle import Viewer

        return Viewer(self.replay, self.record)._repr_html_()


def play_match(
    setup: Setup,
    red: Bot,
    blue: Bot,
    limits: Limits,
    *,
    red_name: str | None = None,
    blue_name: str | None = None,
    tiebreak: Tiebreak = Tiebreak.FUEL,
    progress: Callable[[int], None] | None = None,
    opening: bytes = b"",
) -> Match:
    """Play a match that is set up already. `progress` is often told how many ticks have been played.

    `opening` is packed moves that are played in place of the bots' first answers. Such a match claims no fuel totals.
    """
    if problem := limits.problem():
        raise ForayError(problem)
    bots = {Team.RED: red, Team.BLUE: blue}
    names = red_name or bots[Team.RED].name, blue_name or bots[Team.BLUE].name
    table = _Table(setup, limits, {team: bot.start(team, setup.rng_seed, limits) for team, bot in bots.items()})
    if opening:
        table.open_with(opening)
    table.play_out(progress)
    # A file's name need not be valid Unicode, but JSON must be.
    return table.match(Participants(*(name.encode(errors="replace").decode() for name in names)), tiebreak)


class _Table:
    """The compiled loop, together with the sides whose addresses it holds."""

    def __init__(self, setup: Setup, limits: Limits, sides: dict[Team, Side]) -> None:
        self.setup = setup
        self.limits = limits
        self.sides = sides
        self.is_metered = all(side.loading_fuel is not None for side in sides.values())
        self.unsent_log_bytes = dict.fromkeys(sides, 0)
        red, blue = (side.handles for side in sides.values())
        self.loop = compiled(MatchLoop)(
            setup.layout, setup.rules, setup.simulation, setup.signed_rng_seed, limits, red, blue
        )

    def open_with(self, moves: bytes) -> None:
        self.loop.open_with(memoryview(moves))
        self.is_metered = False

    def play_out(self, progress: Callable[[int], None] | None) -> None:
        stopwatches = [side.stopwatch for side in self.sides.values() if side.stopwatch is not None]
        while (pause := run_sides(self._run_slice, stopwatches, self.limits.fuel_per_tick)) is not Pause.FINISHED:
            if pause is not Pause.SLICE_OVER:
                self._answer_for(Team.RED if pause is Pause.RED_TO_ACT else Team.BLUE)
            if progress is not None:
                progress(self.loop.tick())

    def match(self, participants: Participants, tiebreak: Tiebreak) -> Match:
        result = self.loop.result()
        assert result is not None
        logs, uses, forfeits = {}, [], []
        words = memoryview(bytearray(8 * (result.ticks + 1)))  # A tick that ends in a forfeit burns fuel too.
        for team, side in self.sides.items():
            report = self.loop.report(team)
            last = Turn() if report.failure is None else side.explain(report.failure)
            dropped = report.log_bytes_dropped + self.unsent_log_bytes[team] + last.log_bytes_dropped
            logs[team] = Log.split(self.loop.log(team), report.log_ends, dropped)
            loading = side.loading_fuel or 0
            ticks = words.cast("q")[: self.loop.copy_fuel(team, words)].tolist()
            uses.append(FuelUse(report.peak_fuel, loading + report.total_fuel, loading, ticks))
            if last.failure is not None:
                printed = logs[team].ticks.get(result.ticks, b"") + last.log
                failure, printed = explain(last.failure, self.loop.invalid_action(team), printed)
                logs[team].rewrite(result.ticks, printed)
                forfeits.append(Forfeit(team, result.ticks, failure.reason, failure.detail))
        fuel = Fuel(*uses)
        replay = Replay.of(
            self.setup,
            participants,
            self.loop.moves(),
            result,
            forfeits=forfeits,
            fuel=Tally(fuel.red.total, fuel.blue.total) if self.is_metered else None,
            tiebreak=tiebreak,
            limits=self.limits,
            results_version=RESULTS_VERSION,
        )
        return Match(replay, MatchRecord.of(replay, forfeits, fuel, Logs(*(log.for_record() for log in logs.values()))))

    def _run_slice(self) -> Pause:
        # A method of the table, so that a slice abandoned by Ctrl-C keeps the sides alive.
        return self.loop.run()

    def _answer_for(self, team: Team) -> None:
        turn = self.sides[team].turn(self.loop.world())
        self.unsent_log_bytes[team] += turn.log_bytes_dropped
        if turn.failure is None:
            self.loop.answer(memoryview(turn.action), turn.fuel, memoryview(turn.log))
        else:
            self.loop.forfeit(turn.failure, turn.fuel, memoryview(turn.log))
