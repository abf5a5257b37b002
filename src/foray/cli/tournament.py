"""foray tournament"""

import sys
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING
from warnings import warn

import click
import msgspec

from foray.cli.entries import read_entries, roster_option
from foray.cli.league_options import MAZE_COUNT, league_options
from foray.cli.options import match_arguments
from foray.cli.progress import progress_bar
from foray.cli.summary import first_line, say
from foray.cli.terminal import printable
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.maps import rng_seed_text
from foray.league import pairings
from foray.league.entries import Entry
from foray.league.mazes import Mazes
from foray.league.store import Store, open_store
from foray.league.tournament import Tournament
from foray.loading.bot_spec import BotSpec
from foray.pool.outcome import Unfinished
from foray.pool.runner import Runner
from foray.sandbox.side import LoadError

if TYPE_CHECKING:
    from foray.league.standings import Standing

MAZES = 10
MAX_GAMES = 100_000_000
ESTIMATE_AFTER_SECONDS = 5
ESTIMATE_AFTER_GAMES = 10


@click.command("tournament")
@click.argument("bots", metavar="BOT...", nargs=-1)
@roster_option
@click.option(
    "--out", type=Path, required=True, metavar="DIR", help="The folder for the results, the site and the CSV."
)
@click.option("--mazes", "per_recipe", type=MAZE_COUNT, default=MAZES, show_default=True, metavar="N", help="How many.")
@click.option("--gauntlet", multiple=True, metavar="BOT", help="Play only this entry's games, any number of times.")
@click.option("--sample", type=click.IntRange(2), metavar="K", help="Give each entry about K opponents, and not all.")
@league_options("Picks the mazes.  [default: the map's]")
def command(
    bots: tuple[str, ...],
    roster: Path | None,
    out: Path,
    per_recipe: int,
    gauntlet: tuple[str, ...],
    sample: int | None,
    mazes: Mazes,
    runner: Runner,
    tiebreak: Tiebreak,
    compile: bool,
    as_json: bool,
) -> None:
    """Rate bots: each pairing plays both sides of each maze.

    A BOT is a shipped bot's name, a .wasm or .py file, or a folder or zip that holds bot.py. Running again plays only
    the games that DIR lacks, so it resumes, and a new or changed bot plays only its own.

    \b
    Examples:
      foray tournament bot.py border-soldier greedy-raider fuel-probe --out league
      foray tournament --roster class.csv --sample 20 --mazes 2 --out league
    """
    if gauntlet and sample:
        raise click.UsageError("--gauntlet and --sample are two ways to pair; choose one")
    entrants = read_entries(bots, roster, compile, runner.jobs)
    names = [entrant.name for entrant in entrants]
    if len(entrants) < 2:
        raise click.UsageError("a tournament needs at least two entries")
    if gauntlet:
        pairs = pairings.gauntlet(names, {_challenger(given, entrants) for given in gauntlet})
    else:
        pairs = pairings.sampled(names, sample) if sample else pairings.round_robin(names)
    tournament = Tournament(entrants, pairs, mazes, per_recipe, runner)
    if not 0 < tournament.games <= MAX_GAMES:
        raise click.UsageError(f"that makes {tournament.games:,} games, and a tournament has from 1 to {MAX_GAMES:,}")
    for entrant in entrants:
        if isinstance(error := entrant.code, LoadError):
            warn(f"{entrant.name} forfeits its games: {first_line(str(error))}", stacklevel=1)
    with open_store(out, create=True) as store:
        tournament.plan(store, compile)
        _play(tournament, store)
        from foray.league.sheets import write_sheets
        from foray.league.site import write_site
        from foray.league.standings import standings_of

        standings = standings_of(names, store.games(), tiebreak)
        write_sheets(out, standings, store.games(), tiebreak)
        options = match_arguments(mazes.rules, mazes.simulation, runner.limits)
        if tiebreak is not Tiebreak.FUEL:
            options += ["--tiebreak", tiebreak.value]
        write_site(out, standings, store, tiebreak, options)
        unfinished = store.unplayed()
    games = tournament.games - unfinished
    if as_json:
        rows = [standing.row() for standing in standings]
        click.echo(msgspec.json.encode({"matches": games, "unfinished": unfinished, "standings": rows}))
    else:
        _describe(standings)
        say("games", f"{games:,}" + (f"; running again tries the {unfinished:,} unfinished" if unfinished else ""))
        say("site", str(out / "index.html"))


def _challenger(given: str, entrants: list[Entry]) -> str:
    """An entry's name, from that or from how it was entered."""
    bot = BotSpec.parse(given)
    names = [entry.name for entry in entrants if entry.name == given] or [e.name for e in entrants if e.spec == bot]
    if not names:
        raise click.BadParameter(f"{given!r} is not one of the entries", param_hint="--gauntlet")
    return names[0]


def _play(tournament: Tournament, store: Store) -> None:
    due = store.unplayed()
    click.echo(f"Playing {due:,} of {tournament.games:,} games.", err=True)
    if not due:
        return
    # On a terminal, the bar has an estimate.
    began, has_estimate = None, sys.stderr.isatty()
    try:
        with progress_bar("Playing", due) as progress, closing(tournament.play(store)) as games:
            for done, (fixture, game) in enumerate(games, 1):
                began = began or time.monotonic()
                if isinstance(game, Unfinished):
                    where = (
                        f"{fixture.red.name} v {fixture.blue.name} with seed {rng_seed_text(fixture.setup.rng_seed)}"
                    )
                    warn(f"{where} is left out: {game.cause}", stacklevel=1)
                if progress is not None:
                    progress(done)
                elapsed = time.monotonic() - began
                if not has_estimate and done >= ESTIMATE_AFTER_GAMES and elapsed >= ESTIMATE_AFTER_SECONDS:
                    left, has_estimate = timedelta(seconds=round(elapsed / (done - 1) * (due - done))), True
                    click.echo(f"{done:,} are done; the rest will take about {left}.", err=True)
    except KeyboardInterrupt:
        click.echo("The finished games are kept, and the same command resumes.", err=True)
        raise


def _describe(standings: list["Standing"]) -> None:
    columns = ("rating", "95%", "won", "lost", "drawn", "won on fuel", "won by forfeit", "forfeits")
    rows: list[tuple[str, ...]] = [("", *columns, "name")]
    for rank, bot in enumerate(standings, 1):
        counts = (bot.wins, bot.losses, bot.draws, bot.efficiency_wins, bot.forfeit_wins, bot.forfeits)
        rating = f"{bot.rating:.0f}", f"+/-{bot.high - bot.rating:.0f}"
        rows.append((str(rank), *rating, *(f"{count:,}" for count in counts), printable(bot.name)))
    # The name comes last, as it can have any width.
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *cells, name in rows:
        click.echo("  ".join([*map(str.rjust, cells, widths), name]))
