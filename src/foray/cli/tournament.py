"""foray tournament"""

import sys
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from warnings import warn

import click
import msgspec

from foray.cli.entries import read_entries, roster_option
from foray.cli.error_files import ERROR_FILE, error_files, write_error_files
from foray.cli.league_options import MAZE_COUNT, league_options
from foray.cli.options import match_arguments
from foray.cli.progress import progress_bar
from foray.cli.summary import first_line, say
from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.maps import rng_seed_text
from foray.league import pairings
from foray.league.entries import Entry
from foray.league.folder import TournamentFolder
from foray.league.mazes import SMALLEST_SAFE_SECRET, Mazes
from foray.league.site import INDEX_FILE
from foray.league.standings import Standing, standings_json
from foray.league.store import Store, open_store
from foray.league.tournament import Tournament
from foray.loading.bot_spec import BotSpec
from foray.pool.outcome import Unfinished
from foray.pool.runner import Runner
from foray.sandbox.side import LoadError

MAZES = 10
MAX_MATCHES = 100_000_000
ESTIMATE_AFTER_SECONDS = 5
ESTIMATE_AFTER_MATCHES = 10


@click.command("tournament")
@click.argument("bots", metavar="BOT...", nargs=-1)
@roster_option
@click.option("--out", type=Path, required=True, metavar="DIR", help="The folder for the results. Publish DIR/site.")
@click.option(
    "--mazes", "per_recipe", type=MAZE_COUNT, default=MAZES, show_default=True, metavar="N", help="Mazes of each map."
)
@click.option("--gauntlet", multiple=True, metavar="BOT", help="Play only this entry's matches. It can be repeated.")
@click.option("--sample", type=click.IntRange(2), metavar="K", help="Give each entry about K opponents, and not all.")
@league_options("The secret that picks the mazes.  [default: one that DIR keeps]")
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
    """Rate bots. Each pairing plays both sides of each maze.

    A BOT is a shipped bot's name, a .wasm or .py file, or a folder or archive that holds bot.py. Running again plays
    only the matches that DIR lacks, so the same command resumes, and a changed bot plays only its own matches.

    \b
    Examples:
      foray tournament bot.py border-soldier greedy-raider fuel-probe --out league
      foray tournament --roster class.csv --sample 20 --mazes 2 --out league
    """
    if gauntlet and sample:
        raise click.UsageError("--gauntlet and --sample are two ways to pair; choose one")
    entries = read_entries(bots, roster, compile, runner.jobs)
    names = [entry.name for entry in entries]
    if len(entries) < 2:
        raise click.UsageError("a tournament needs at least two entries")
    if gauntlet:
        pairs = pairings.gauntlet(names, {_challenger(given, entries) for given in gauntlet})
    else:
        pairs = pairings.sampled(names, sample) if sample else pairings.round_robin(names)
    tournament, folder = Tournament(entries, pairs, mazes, per_recipe, runner), TournamentFolder(out)
    if not 0 < tournament.matches <= MAX_MATCHES:
        allowed = f"a tournament has from 1 to {MAX_MATCHES:,}"
        raise click.UsageError(f"that makes {tournament.matches:,} matches, and {allowed}")
    inputs = [path for path in (roster, *(entry.spec.place for entry in entries)) if isinstance(path, Path)]
    folder.claim(names, inputs, *((path, ERROR_FILE) for path in error_files(folder.private, names).values()))
    for entry in entries:
        if isinstance(entry.code, LoadError):
            warn(f"{entry.name} forfeits its matches: {first_line(str(entry.code))}", stacklevel=1)
    options = match_arguments(mazes.rules, mazes.simulation, runner.limits)
    options += [] if tiebreak is Tiebreak.FUEL else ["--tiebreak", tiebreak.value]
    with open_store(out, runner.limits, tiebreak) as store:
        tournament.plan(store)
        _play(tournament, store)
        standings = tournament.finish(store, compile)
        folder.write(standings, store, options)
        write_error_files(folder.private, standings, store)
        unfinished = store.unplayed()
    played = tournament.matches - unfinished
    if as_json:
        click.echo(msgspec.json.encode(standings_json(standings, played, unfinished)))
    else:
        _print_table(standings)
        say("matches", f"{played:,}" + (f", and {unfinished:,} missing" if unfinished else ""))
        _describe_secret(mazes.secret, tournament.mazes.secret or 0)
        if any(standing.forfeits for standing in standings):
            say("errors", f"{folder.private}, in a file for each entry that forfeited")
        say("site", str(folder.site / INDEX_FILE))
    if unfinished:
        missing = f"{unfinished:,} of the {tournament.matches:,} matches did not finish"
        raise ForayError(f"{missing}, so the standings are incomplete. The same command tries them again")


def _challenger(given: str, entries: list[Entry]) -> str:
    """The name of the entry that `given` stands for: its own name, or the way in which it was entered."""
    spec = BotSpec.parse(given)
    names = [entry.name for entry in entries if entry.name == given] or [e.name for e in entries if e.spec == spec]
    if not names:
        raise click.BadParameter(f"{given!r} is not one of the entries", param_hint="--gauntlet")
    return names[0]


def _play(tournament: Tournament, store: Store) -> None:
    due = store.unplayed()
    click.echo(f"Playing {due:,} of {tournament.matches:,} matches.", err=True)
    if not due:
        return
    # On a terminal, the bar has an estimate.
    began, has_estimate, causes = None, sys.stderr.isatty(), set()
    try:
        with progress_bar("Playing", due) as progress, closing(tournament.play(store)) as matches:
            for done, (fixture, match) in enumerate(matches, 1):
                began = began or time.monotonic()
                if isinstance(match, Unfinished) and match.cause not in causes:
                    causes.add(match.cause)
                    warn(f"{fixture.red.name} v {fixture.blue.name} did not finish: {match.cause}", stacklevel=1)
                if progress is not None:
                    progress(done)
                elapsed = time.monotonic() - began
                if not has_estimate and done >= ESTIMATE_AFTER_MATCHES and elapsed >= ESTIMATE_AFTER_SECONDS:
                    left, has_estimate = timedelta(seconds=round(elapsed / (done - 1) * (due - done))), True
                    if left:
                        click.echo(f"{done:,} are done; the rest will take about {left}.", err=True)
    except KeyboardInterrupt:
        click.echo("The finished matches are kept, and the same command resumes.", err=True)
        raise


def _describe_secret(given: int | None, used: int) -> None:
    if given is None:
        say("seed", f"{rng_seed_text(used)}, which picked the mazes. Keep it secret")
    elif given < SMALLEST_SAFE_SECRET:
        say("seed", "so short a seed can be guessed from the site. For a contest, give 19 random digits, or no --seed")


def _print_table(standings: list[Standing]) -> None:
    columns = ("rating", "95% interval", "won", "lost", "drawn", "won on fuel", "won by forfeit", "forfeits")
    rows: list[tuple[str, ...]] = [("", *columns, "name")]
    for bot in standings:
        counts = (bot.wins, bot.losses, bot.draws, bot.efficiency_wins, bot.forfeit_wins, bot.forfeits)
        rating = (str(bot.rank), f"{bot.rating:.0f}", f"{bot.low:.0f} to {bot.high:.0f}") if bot.rank else ("-",) * 3
        rows.append((*rating, *(f"{count:,}" for count in counts), printable(bot.name)))
    # The name comes last, because it can have any width.
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *cells, name in rows:
        click.echo("  ".join([*map(str.rjust, cells, widths), name]))
