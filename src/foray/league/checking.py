"""A quick look at whether a bot is sound: a few short matches, as both teams."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from threading import Event

import msgspec

from foray.children.waiting import result_of
from foray.errors import ForayError
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.maps import rng_seed_text
from foray.formats.record import Forfeit
from foray.formats.replay import Replay
from foray.game.basics import Dir, Team, Tile
from foray.game.world_parts import Agent
from foray.league.mazes import Mazes
from foray.league.points import Results
from foray.league.validation_report import FailedMatch, FuelReport
from foray.loading.compiling import compile_sources
from foray.match.replaying import turns
from foray.pool.jobs import Fixture, NamedBot, both_sides
from foray.pool.outcome import PlayedMatch, Unfinished
from foray.pool.runner import Runner
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.side import LoadError
from foray.versions import RESULTS_VERSION

OPPONENTS = ("border-soldier", "fuel-probe", "queen", "greedy-raider")
MAZES = 4
PROBE_TICKS = 10
FUEL_A_MATCH = 4_000_000_000
"""A match is cut to the number of ticks that take about this much, or about a second, within the next two bounds."""
LEAST_TICKS = 100
MOST_TICKS = 2_000


class OpponentError(ForayError):
    """An opponent was alone in forfeiting. That cuts the match short, and could let a broken bot pass."""

    def __init__(self, opponent: NamedBot, forfeit: Forfeit) -> None:
        super().__init__(f"the opponent {opponent.name} forfeits, {forfeit.reason}: {forfeit.detail}")
        self.opponent = opponent


@dataclass(frozen=True, slots=True)
class WallMove:
    seed: str
    team: Team
    opponent: str
    tick: int
    ant: int
    tile: Tile
    move: Dir


@dataclass(slots=True)
class WallMoves:
    """How many of the `moves` that an ant had the charge to make led into a wall, and so were played as Stop."""

    count: int = 0
    moves: int = 0
    first: WallMove | None = None


@dataclass(slots=True)
class CheckReport:
    name: str
    max_ticks: int
    sound: bool = True
    """Whether it got through every match without a forfeit."""
    results: Results = field(default_factory=Results)
    forfeits: list[FailedMatch] = field(default_factory=list)
    fuel: FuelReport | None = None
    """That of the match with the heaviest tick."""
    into_walls: WallMoves = field(default_factory=WallMoves)
    compiles: bool | None = None
    """It is None for a bot that is not plain Python."""
    compile_errors: str = ""


class _OwnAnts(msgspec.Struct):
    my_agents: list[Agent]


def check_bot(
    bot: NamedBot,
    opponents: Sequence[NamedBot],
    mazes: Mazes,
    runner: Runner,
    *,
    maze_count: int = MAZES,
    tiebreak: Tiebreak = Tiebreak.FUEL,
    shorten: bool = True,
    builds: bool = True,
) -> tuple[CheckReport, list[Replay]]:
    """Play both sides of some mazes, with the opponents by turns. It also gives the replay of each of the `forfeits`.

    With `shorten`, the matches are cut short so that the check takes seconds. With `builds`, it also finds out whether
    a plain bot compiles. The bot may be hostile.
    """
    stop = Event()
    with ThreadPoolExecutor(1) as thread, runner.kept_open() as (runner, _):
        try:
            sources = bot.code if builds and isinstance(bot.code, Sources) else None
            building = None if sources is None else thread.submit(compile_sources, sources, stop)
            if shorten:
                mazes = _lasting(mazes, _affordable_ticks(bot, opponents, mazes, runner))
            report, replays = CheckReport(bot.name, mazes.simulation.max_ticks), []
            for fixture, match, team in _play(bot, opponents, mazes, maze_count, runner):
                replay = match.replay(fixture.setup, fixture.participants, runner.limits, tiebreak, RESULTS_VERSION)
                report.results.add(match.outcome.judged(tiebreak), team)
                fuel = FuelReport.of(match.outcome, team, runner.limits)
                report.fuel = fuel if report.fuel is None or fuel.peak > report.fuel.peak else report.fuel
                _count_wall_moves(report.into_walls, replay, team)
                if failed := FailedMatch.of(fixture, match, team):
                    report.forfeits.append(failed)
                    replays.append(replay)
            report.sound = not report.forfeits
            try:
                report.compiles = None if building is None else bool(result_of(building))
            except LoadError as error:
                report.compiles, report.compile_errors = False, str(error)
        finally:
            stop.set()
    return report, replays


def _lasting(mazes: Mazes, ticks: int) -> Mazes:
    return replace(mazes, simulation=replace(mazes.simulation, max_ticks=min(ticks, mazes.simulation.max_ticks)))


def _affordable_ticks(bot: NamedBot, opponents: Sequence[NamedBot], mazes: Mazes, runner: Runner) -> int:
    played = _play(bot, opponents, _lasting(mazes, PROBE_TICKS), 1, runner)
    peak = max(match.outcome.peak_fuel.of(team) for _, match, team in played)
    return min(max(FUEL_A_MATCH // max(peak, 1) // LEAST_TICKS * LEAST_TICKS, LEAST_TICKS), MOST_TICKS)


def _play(
    bot: NamedBot, opponents: Sequence[NamedBot], mazes: Mazes, count: int, runner: Runner
) -> Iterator[tuple[Fixture, PlayedMatch, Team]]:
    pairs = enumerate(zip(cycle(opponents), islice(mazes.setups(), count)))
    fixtures = (fixture for number, pair in pairs for fixture in both_sides(2 * number, bot, *pair))
    for fixture, match in runner.play_in_order(fixtures):
        if isinstance(match, Unfinished):
            raise ForayError(f"a match did not finish: {match.cause}")
        team = Team.RED if fixture.red is bot else Team.BLUE
        if (theirs := match.outcome.forfeit_of(team.other)) and len(match.outcome.forfeits) == 1:
            if (opponent := fixture.of(team.other)).key != bot.key:
                raise OpponentError(opponent, theirs)
            team = team.other  # It is playing itself.
        yield fixture, match, team


def _count_wall_moves(walls: WallMoves, replay: Replay, team: Team) -> None:
    layout, decoder = replay.setup.layout, msgspec.json.Decoder(_OwnAnts)
    floor = {(x, y) for x in range(layout.width) for y in range(layout.height)} - set(layout.walls)
    for tick, (world, action) in enumerate(turns(replay, team)):
        for ant, move in zip(decoder.decode(world).my_agents, action or (), strict=False):
            walls.moves += ant.can_move_this_tick
            if ant.can_move_this_tick and move.of(ant.tile) not in floor:
                walls.count += 1
                match = rng_seed_text(replay.setup.rng_seed), team, replay.participants.of(team.other)
                walls.first = walls.first or WallMove(*match, tick, ant.id, ant.tile, move)
