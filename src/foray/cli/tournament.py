"""foray tournament"""

import shlex
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from datetime import timedelta
from functools import partial
from pathlib import Path
from warnings import warn

import click
import msgspec

from foray.cli.entries import read_entries, roster_option
from foray.cli.error_files import ERROR_FILE, error_files, write_error_files
from foray.cli.league_options import MAZE_COUNT, league_options
from foray.cli.options import match_arguments
from foray.cli.progress import progress_bar
from foray.cli.standings import bracket_json, print_bracket, print_standings
from foray.cli.summary import first_line, say, say_lines
from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.maps import rng_seed_text
from foray.league import pairings
from foray.league.copies import Copy, find_copies
from foray.league.entries import Entry, compiled_entries, trusted_entries
from foray.league.folder import TournamentFolder
from foray.league.knockout import Knockout
from foray.league.mazes import SMALLEST_SAFE_SECRET, Mazes
from foray.league.pairings import Pairing
from foray.league.site import TITLE
from foray.league.site_links import INDEX_FILE
from foray.league.standings import standings_json
from foray.league.store import Store, open_store
from foray.league.tournament import Tournament
from foray.loading.bot_spec import BotSpec
from foray.pool.outcome import Unfinished
from foray.pool.runner import Played, Runner
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.side import LoadError
from foray.viewer.bundle import VIEWER_TITLE, playback_path

MAZES = 10
COPIES_SHOWN = 5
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
@click.option("--knockout", type=click.IntRange(2), metavar="N", help="Then play a knockout among the best N entries.")
@click.option(
    "--knockout-mazes",
    type=click.IntRange(1, 100),
    default=Knockout.mazes,
    show_default=True,
    metavar="N",
    help="Mazes of each pairing in the knockout.",
)
@click.option("--try-compile", is_flag=True, help="Compile the .py bots that compile. The others play plain.")
@click.option("--handout", "handouts", multiple=True, metavar="BOT", help="Code of yours that is no copy in an entry.")
@click.option("--title", default=TITLE, metavar="TEXT", help="The heading of the site.")
@league_options("The secret that picks the mazes.  [default: one that DIR keeps]", {VIEWER_TITLE: playback_path})
def command(
    bots: tuple[str, ...],
    roster: Path | None,
    out: Path,
    per_recipe: int,
    gauntlet: tuple[str, ...],
    sample: int | None,
    knockout: int | None,
    knockout_mazes: int,
    try_compile: bool,
    handouts: tuple[str, ...],
    title: str,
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
      foray tournament --roster class.csv --try-compile --knockout 16 --out final
    """
    if gauntlet and sample:
        raise click.UsageError("--gauntlet and --sample are two ways to pair; choose one")
    if compile and try_compile:
        raise click.UsageError("--compile and --try-compile are two ways to compile; choose one")
    entries = read_entries(bots, roster, False, runner.jobs)
    names = [entry.name for entry in entries]
    if len(entries) < 2:
        raise click.UsageError("a tournament needs at least two entries")
    pairs, pairing = _pairings(entries, gauntlet, sample)
    tournament = Tournament(entries, pairs, mazes, per_recipe, runner, compile or try_compile)
    if not 0 < tournament.matches <= MAX_MATCHES:
        allowed = f"a tournament has from 1 to {MAX_MATCHES:,}"
        raise click.UsageError(f"that makes {tournament.matches:,} matches, and {allowed}")
    folder = TournamentFolder(out)
    inputs = [path for path in (roster, *(entry.spec.place for entry in entries)) if isinstance(path, Path)]
    errors = ((path, ERROR_FILE) for path in error_files(folder.private, names).values())
    folder.claim(names, inputs, knockout is not None, *errors)
    copies = _copies(entries, handouts)
    if tournament.compile:
        tournament.entries = _compiled(entries, runner.jobs, keeps_plain=try_compile)
    for entry in tournament.entries:
        if isinstance(entry.code, LoadError):
            warn(f"{entry.name} forfeits its matches: {first_line(str(entry.code))}", stacklevel=1)
    with open_store(out, runner.limits, tiebreak) as store:
        folder.write_copies(copies)
        tournament.plan(store)
        _play(tournament, store)
        standings, unfinished = tournament.finish(store), store.unplayed()
        bracket, later = None, store.for_knockout()
        # The seeding could change once the missing matches are played.
        if knockout and not unfinished:
            rules = Knockout([standing.name for standing in standings[:knockout]], knockout_mazes)
            click.echo(f"Playing a knockout of {len(rules.seeds):,} entries.", err=True)
            bracket = tournament.play_knockout(rules, later, partial(_warn_if_unfinished, set()))
        facts = _facts(tournament, pairing, tiebreak, try_compile)
        folder.write(standings, store, printable(title), facts, None if bracket is None else (bracket, later))
        has_errors = write_error_files(folder.private, names, [store] if bracket is None else [store, later])
    played = tournament.matches - unfinished
    if as_json:
        extras: dict[str, object] = {"knockout": bracket and bracket_json(bracket)} if knockout else {}
        click.echo(msgspec.json.encode(standings_json(standings, played, unfinished) | extras))
    else:
        print_standings(standings)
        if bracket is not None:
            print_bracket(bracket)
        say("matches", f"{played:,}" + (f", and {unfinished:,} missing" if unfinished else ""))
        _describe_secret(mazes.secret, tournament.mazes.secret or 0)
        if copies:
            where = f"{folder.copies} lists {len(copies):,}, and is for you alone"
            say_lines("copies", "\n".join([where, *map(str, copies[:COPIES_SHOWN])]))
        if has_errors:
            say("errors", f"{folder.private}, in a file for each entry that forfeited")
        say("site", str(folder.site / INDEX_FILE))
    if unfinished:
        missing = f"{unfinished:,} of the {tournament.matches:,} matches did not finish"
        raise ForayError(f"{missing}, so the standings are incomplete. The same command tries them again")
    if bracket is not None and bracket.champion is None:
        raise ForayError("a match of the knockout did not finish. The same command goes on from there")


def _pairings(entries: list[Entry], gauntlet: Sequence[str], sample: int | None) -> tuple[list[Pairing], str]:
    """Who plays whom, and what the site calls that."""
    names = [entry.name for entry in entries]
    if gauntlet:
        challengers = {_challenger(given, entries) for given in gauntlet}
        return pairings.gauntlet(
            names, challengers
        ), f"A gauntlet: the others meet only {', '.join(sorted(challengers))}"
    if sample and sample < len(names) - 1:
        return pairings.sampled(names, sample), f"A sample: everyone meets about {sample + sample % 2:,} others"
    return pairings.round_robin(names), "A round robin: everyone meets everyone"


def _copies(entries: list[Entry], handouts: Sequence[str]) -> list[Copy]:
    given = [entry.code for entry in trusted_entries(list(map(BotSpec.parse, handouts)), False)] if handouts else []
    if not all(isinstance(code, Sources) for code in given):
        raise click.BadParameter("it must be a bot's Python source", param_hint="--handout")
    # Neither a shipped bot under its own name nor a bot with constants that the organiser set is a copy.
    files = [entry for entry in entries if isinstance(entry.spec.place, Path) and not entry.spec.constants]
    codes = {entry.name: entry.code for entry in files if isinstance(entry.code, bytes | Sources)}
    return find_copies(codes, [code for code in given if isinstance(code, Sources)])


def _compiled(entries: list[Entry], jobs: int, keeps_plain: bool) -> list[Entry]:
    compiled = compiled_entries(entries, jobs)
    for index, (plain, built) in enumerate(zip(entries, compiled, strict=True)):
        if keeps_plain and isinstance(plain.code, Sources) and isinstance(built.code, LoadError):
            warn(f"{plain.name} does not compile, and plays plain: {first_line(str(built.code))}", stacklevel=1)
            compiled[index] = plain
    return compiled


def _facts(tournament: Tournament, pairing: str, tiebreak: Tiebreak, try_compile: bool) -> list[tuple[str, str]]:
    """How the matches were played, for the site."""
    mazes = tournament.mazes
    count = mazes.count(tournament.mazes_per_recipe)
    options = match_arguments(mazes.rules, mazes.simulation, tournament.runner.limits)
    options += [] if tiebreak is Tiebreak.FUEL else ["--tiebreak", tiebreak.value]
    facts = {
        "Pairing": pairing,
        "Maps" if mazes.maps[1:] else "Map": ", ".join(map.id for map in mazes.maps),
        "Mazes": f"{count:,} for each pairing, played from both sides",
        "Python": "Compiled where it can be" if try_compile else "Compiled" if tournament.compile else "",
        "Changed settings": shlex.join(options),
    }
    return [(label, text) for label, text in facts.items() if text]


def _warn_if_unfinished(causes: set[str], played: Played) -> None:
    fixture, match = played
    if isinstance(match, Unfinished) and match.cause not in causes:
        causes.add(match.cause)
        warn(f"{fixture.red.name} v {fixture.blue.name} did not finish: {match.cause}", stacklevel=1)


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
    began, has_estimate, causes = None, sys.stderr.isatty(), set[str]()
    try:
        with progress_bar("Playing", due) as progress, closing(tournament.play(store)) as matches:
            for done, played in enumerate(matches, 1):
                began = began or time.monotonic()
                _warn_if_unfinished(causes, played)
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
