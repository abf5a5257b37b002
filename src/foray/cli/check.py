"""foray check"""

import sys
from functools import partial
from pathlib import Path

import click
import msgspec

from foray.artifacts.native import compiled, library_title
from foray.cli.entries import read_entries
from foray.cli.forfeits import save_forfeits, say_forfeits
from foray.cli.league_options import MAZE_COUNT, league_options
from foray.cli.summary import say, say_lines
from foray.first_match import Builds
from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Tiebreak
from foray.game.playback import Playback
from foray.league.checking import MAZES, OPPONENTS, CheckReport, check_bot
from foray.league.entries import trusted_entries
from foray.league.mazes import Mazes
from foray.loading.bot_spec import BotSpec
from foray.pool.runner import Runner
from foray.shell import command_line

LITTLE_HEADROOM = 0.2
ERROR_LINES_SHOWN = 4
PLAYBACK_BUILD: Builds = {library_title(Playback): partial(compiled, Playback)}


@click.command("check", context_settings={"show_default": True})
@click.argument("bot")
@click.option("--mazes", "maze_count", type=MAZE_COUNT, default=MAZES, metavar="N", help="How many mazes to play.")
@click.option(
    "--against", multiple=True, metavar="BOT", help="An opponent. It can be repeated.  [default: shipped bots]"
)
@click.option("--out", type=Path, default="forfeits", metavar="DIR", help="Where the replay of each forfeit goes.")
@league_options("Picks the mazes.  [default: the map's public series]", PLAYBACK_BUILD)
def command(
    bot: str,
    maze_count: int,
    against: tuple[str, ...],
    out: Path,
    mazes: Mazes,
    runner: Runner,
    tiebreak: Tiebreak,
    compile: bool,
    as_json: bool,
) -> None:
    """Look for faults in a bot before you enter it. It is read as a contest reads it, and plays both sides of a few
    mazes. The matches are cut short, unless you give --max-ticks.

    The exit status is 1 if the bot forfeits any match.

    \b
    Example:
      foray check bot.py
    """
    if len(against) > (most := min(maze_count, mazes.count(maze_count))):
        raise click.UsageError(f"each opponent needs a maze of its own, and --mazes and --map give only {most:,}")
    (entry,) = read_entries([bot], None, compile, runner.jobs)
    opponents = trusted_entries([BotSpec.parse(each) for each in against or OPPONENTS[:maze_count]], compile)
    shorten = click.get_current_context().params["max_ticks"] is None
    report, replays = check_bot(
        entry, opponents, mazes, runner, maze_count=maze_count, tiebreak=tiebreak, shorten=shorten
    )
    try:
        save_forfeits(report.forfeits, replays, out)
    finally:
        if as_json:
            click.echo(msgspec.json.encode(report))
        else:
            _describe(report, bot, compile)
    if not report.sound:
        sys.exit(1)


def _describe(report: CheckReport, bot: str, compile: bool) -> None:
    say("bot", report.name)
    say("matches", f"{report.results}, in at most {report.max_ticks:,} ticks each")
    if (fuel := report.fuel) is not None and fuel.peak:
        warning = ". A harder position may take more" if 0 < fuel.headroom < LITTLE_HEADROOM else ""
        say("fuel", f"peak {fuel.peak:,} of {fuel.ceiling:,}, which leaves {fuel.headroom:.1%}{warning}")
    walls = report.into_walls
    if (first := walls.first) is not None:
        example = f"ant {first.ant} going {first.move} from {first.tile} at tick {first.tick:,}"
        match = f"as {first.team} against {first.opponent} with --seed {first.seed}"
        share = f"{walls.count:,} of {walls.moves:,} moves ({walls.count / walls.moves:.1%}) led into a wall"
        say_lines("walls", f"{share}\nthe first was {example}, {match}")
    elif walls.moves:
        say("walls", "no move led into a wall")
    if report.compiles:
        say("build", "it compiles, and would then need far less fuel")
    elif report.compiles is not None:
        errors = report.compile_errors.splitlines()[:ERROR_LINES_SHOWN]
        say_lines("build", "\n".join(["it does not compile, which a plain bot need not", *errors]))
    say_forfeits(report.forfeits)
    if failed := next((each for each in report.forfeits if each.replay and each.reason is not Reason.LOAD), None):
        say(
            "debug",
            command_line(["foray", "debug", failed.replay or "", "--as", failed.team, bot, *["--compile"] * compile]),
        )
    say("sound", "yes" if report.sound else f"no, it forfeits {len(report.forfeits):,} of {report.results.matches:,}")
