"""foray profile"""

from heapq import nlargest

import click

from foray.cli.options import match_options, maze_options
from foray.cli.progress import progress_bar
from foray.cli.summary import say, say_failures, say_lines
from foray.cli.terminal import printable
from foray.files import blaming
from foray.formats.compiled.limits import Limits
from foray.formats.setup import new_setup
from foray.game.basics import Team
from foray.game.rules import Rules, Simulation
from foray.loading.bot_files import read_files
from foray.loading.bot_spec import BotSpec
from foray.loading.compiling import build_module, compile_sources
from foray.loading.opening import bot_of, open_bot
from foray.match.play import Match, play_match
from foray.match.profiling import fuel_by_function
from foray.sandbox.bot import Bot
from foray.sandbox.profiler import OUTSIDE, Profile
from foray.sandbox.side import LoadError

TICKS_SHOWN = 5
FUNCTIONS_SHOWN = 15


@click.command("profile")
@click.argument("bot")
@click.option("--against", default="border-soldier", show_default=True, metavar="BOT", help="The opponent.")
@click.option(
    "--as", "team_name", type=click.Choice([team.value for team in Team]), default="red", help="[default: red]"
)
@maze_options
@match_options
def command(
    bot: str,
    against: str,
    team_name: str,
    map_name: str,
    rng_seed: int | None,
    rules: Rules,
    simulation: Simulation,
    limits: Limits,
) -> None:
    """Play a match, and show the ticks on which BOT burned most fuel.

    A Python bot that compiles plays compiled as well, and then its fuel is also shown by function.

    \b
    Example:
      foray profile bot.py --against fuel-probe --max-ticks 2000
    """
    setup, team = new_setup(map_name, rng_seed, rules, simulation), Team(team_name)

    def play(profiled: Bot, title: str) -> Match:
        red, blue = (profiled, open_bot(against)) if team is Team.RED else (open_bot(against), profiled)
        with progress_bar("Playing", simulation.max_ticks) as progress:
            match = play_match(setup, red, blue, limits, progress=progress)
        _show_ticks(title, match, team)
        return match

    spec = BotSpec.parse(bot)
    with blaming(spec.place):
        code = read_files(spec)
    if isinstance(code, bytes):
        play(bot_of(code, spec.name, bot), bot)
        return
    # A shipped bot always plays compiled.
    if not isinstance(spec.place, str):
        play(bot_of(code, spec.name, bot), f"{bot} on the sandboxed CPython")
        click.echo()
    try:
        compiled = bot_of(compile_sources(code), spec.name, bot)
    except LoadError:
        click.echo("It does not compile, so there is no fuel by function. `foray build` says why.")
        return
    match = play(compiled, f"{bot} compiled")
    _show_functions(fuel_by_function(compiled, build_module(code, profile=True), match, team), match, team)


def _show_ticks(title: str, match: Match, team: Team) -> None:
    fuel, ceiling = match.record.fuel.of(team), match.record.limits.fuel_per_tick
    click.echo(printable(title))
    mean = sum(fuel.ticks) // len(fuel.ticks)
    say("fuel", f"{mean:,} a tick over {len(fuel.ticks):,} ticks, and {fuel.loading:,} for loading")
    heaviest = nlargest(TICKS_SHOWN, enumerate(fuel.ticks), key=lambda entry: entry[1])
    lines = [f"tick {tick:<7}{burned:>13,}  {burned / ceiling:6.1%} of the ceiling" for tick, burned in heaviest]
    say_lines("heavy", "\n".join(lines))
    say_failures(match.record)


def _show_functions(profile: Profile, match: Match, team: Team) -> None:
    ticks, whole = len(match.record.fuel.of(team).ticks), max(1, profile.own.total())
    click.echo(f"\n{'own':>7}{'with callees':>14}{'calls a tick':>14}  function")
    for name, own in profile.own.most_common(FUNCTIONS_SHOWN):
        total, calls = (own, ticks) if name == OUTSIDE else (profile.total[name], profile.calls[name])
        click.echo(f"{own / whole:>7.1%}{total / whole:>14.1%}{calls / ticks:>14,.1f}  {printable(name)}")
