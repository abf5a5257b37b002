"""foray validate"""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path

import click
import msgspec

from foray.cli.entries import read_entries, roster_option
from foray.cli.league_options import MAZE_COUNT, league_options
from foray.cli.progress import progress_bar
from foray.cli.summary import first_line, say, say_lines
from foray.errors import ForayError
from foray.files import writing
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.replay import Replay
from foray.game.layout import Layout
from foray.league.entries import trusted_entries
from foray.league.mazes import Mazes
from foray.league.validation import OPPONENTS, Fate, MatchReport, PrivateReport, Report, Validation
from foray.loading.bot_spec import BotSpec
from foray.pool.runner import Runner

MAX_FILE_NAME = 48


@click.command("validate")
@click.argument("bots", metavar="BOT...", nargs=-1)
@roster_option
@click.option("--out", type=Path, metavar="DIR", help="Write report.json and replays here; for many, in a folder each.")
@click.option("--mazes", "private", type=MAZE_COUNT, metavar="N", help="Also play both sides of N private mazes.")
@click.option("--against", multiple=True, metavar="BOT", help="Other opponents than the references, official first.")
@league_options("Picks the private mazes.  [default: a random one, which is reported]")
def command(
    bots: tuple[str, ...],
    roster: Path | None,
    out: Path | None,
    private: int | None,
    against: tuple[str, ...],
    mazes: Mazes,
    runner: Runner,
    tiebreak: Tiebreak,
    compile: bool,
    as_json: bool,
) -> None:
    """Score submissions. Each plays Red in the canonical match against border-soldier, which is the official
    outcome, and then against greedy-raider, fuel-probe and random.

    A submission that is missing or does not load forfeits, and the exit status is still 0.

    \b
    Examples:
      foray validate bot.py
      foray validate submissions/*.zip --out reports --mazes 50 --seed 8675309
    """
    if mazes.seed is not None and not private:
        raise click.UsageError("--seed picks the private mazes, so it needs --mazes")
    if private and any(isinstance(map.plan, Layout) for map in mazes.maps):
        raise click.UsageError("--mazes needs a recipe, as a drawn map has only one maze")
    submissions = read_entries(bots, roster, compile, runner.jobs)
    if not submissions:
        raise click.UsageError("name a BOT, or give a --roster that does")
    opponents = trusted_entries([BotSpec.parse(bot) for bot in against or OPPONENTS], compile)
    if mazes.seed is None:
        mazes = replace(mazes, seed=int.from_bytes(os.urandom(8)))
    validation = Validation(opponents, mazes, private or 0, runner, tiebreak)
    is_batch = len(submissions) > 1 or roster is not None
    folders = _file_names(entry.name for entry in submissions) if is_batch else [""]
    reports = []
    with progress_bar("Playing", validation.games_each * len(submissions)) as progress:
        scored = validation.run(submissions, progress or (lambda done: None))
        for folder, (report, replays) in zip(folders, scored, strict=True):
            if out is not None:
                _save(report, replays, out / folder)
            reports.append(report)
    if as_json:
        click.echo(msgspec.json.encode(reports if is_batch else reports[0]))
    else:
        for index, (folder, report) in enumerate(zip(folders, reports, strict=True)):
            click.echo(nl=index > 0)
            _describe(report)
            if out is not None:
                say("report", str(out / folder / "report.json"))
    if not all(report.is_complete for report in reports):
        raise ForayError("some games did not finish, so not every score is complete")


def _file_names(names: Iterable[str]) -> list[str]:
    """A distinct file name for each, even where capitals make no difference."""
    taken: dict[str, str] = {}
    for name in names:
        plain = chosen = re.sub(r"[^\w-]+", "-", name)[:MAX_FILE_NAME].strip("-") or "bot"
        numbers = count(2)
        while chosen.casefold() in taken:
            chosen = f"{plain}-{next(numbers)}"
        taken[chosen.casefold()] = chosen
    return list(taken.values())


def _save(report: Report, replays: list[Replay | None], folder: Path) -> None:
    names = _file_names(f"against-{match.opponent}" for match in report.matches)
    for match, replay, name in zip(report.matches, replays, names, strict=True):
        if replay is not None:
            match.replay = f"{name}.json"
            replay.save(folder / match.replay)
    with writing(folder / "report.json") as file:
        file.write(msgspec.json.format(msgspec.json.encode(report)) + b"\n")


def _describe(report: Report) -> None:
    say("bot", report.name)
    official = f"{report.outcome} against {report.matches[0].opponent}"
    say_lines("outcome", f"{official}\n{report.detail}")
    width = max(len(match.opponent) for match in report.matches)
    say_lines("matches", "\n".join(f"{match.opponent:<{width}}  {_summary(match)}" for match in report.matches))
    if fuels := [match.fuel for match in report.matches if match.fuel is not None and match.fuel.peak]:
        fuel = max(fuels, key=lambda fuel: fuel.peak)
        say("fuel", f"peak {fuel.peak:,} of {fuel.ceiling:,}, which leaves {fuel.headroom:.1%}")
    if report.private is not None:
        _describe_private(report.private)


def _summary(match: MatchReport) -> str:
    if match.result is None:
        return f"{match.outcome}: {match.detail}"
    if match.outcome is Fate.FORFEIT:
        return f"forfeit at tick {match.result.ticks:,}, {match.reason}: {first_line(match.detail)}"
    score = match.result.score
    return f"{match.outcome:<4}  {score.red} to {score.blue}, {match.reason} after {match.result.ticks:,} ticks"


def _describe_private(private: PrivateReport) -> None:
    lines = [f"{private.mazes:,} mazes from the seed {private.seed}"]
    if private.score is not None:
        lines.append(f"{private.score:.1%} of the points (95%: {private.low:.1%} to {private.high:.1%})")
    lines += [f"against {name}: {results}" for name, results in private.against.items()]
    if private.forfeits:
        lines.append(f"forfeits: {private.forfeits:,}")
    if private.unfinished:
        lines.append(f"left out: {private.unfinished:,} mazes on which a game did not finish")
    say_lines("private", "\n".join(lines))
