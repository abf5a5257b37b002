"""foray validate"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import msgspec

from foray.cli.entries import read_entries, roster_option
from foray.cli.forfeits import save_forfeits, say_forfeits
from foray.cli.league_options import MAZE_COUNT, league_options
from foray.cli.progress import progress_bar
from foray.cli.summary import first_line, say, say_lines
from foray.cli.validation_table import SUMMARY_FILE, SUMMARY_NAME, print_summary, write_summary
from foray.errors import ForayError
from foray.files import writing
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import Limits
from foray.formats.replay import REPLAY_FILE, Replay
from foray.game.basics import Team
from foray.game.layout import Layout
from foray.league.entries import trusted_entries
from foray.league.file_names import file_names
from foray.league.mazes import Mazes
from foray.league.suite import Suite
from foray.league.validation import OPPONENTS, Validation
from foray.league.validation_report import REPORT_FILE, Fate, MatchReport, PrivateReport, SuiteReport, ValidationReport
from foray.loading.bot_spec import BotSpec
from foray.outputs import claim_outputs
from foray.pool.runner import Runner

REPORT_NAME = "report.json"
PRIVATE_FOLDER = "private"


@click.command("validate")
@click.argument("bots", metavar="BOT...", nargs=-1)
@roster_option
@click.option("--out", type=Path, metavar="DIR", help="Write report.json and replays here, in a folder each if many.")
@click.option("--mazes", "private", type=MAZE_COUNT, metavar="N", help="Also play both sides of N private mazes.")
@click.option("--against", multiple=True, metavar="BOT", help="An opponent. It can be repeated; the first is official.")
@click.option(
    "--suite", "with_suite", is_flag=True, help="Also give a score from 0 to 100 against all the shipped bots."
)
@league_options("The secret that picks the private mazes.  [default: a random one, which is printed]")
def command(
    bots: tuple[str, ...],
    roster: Path | None,
    out: Path | None,
    private: int | None,
    against: tuple[str, ...],
    with_suite: bool,
    mazes: Mazes,
    runner: Runner,
    tiebreak: Tiebreak,
    compile: bool,
    as_json: bool,
) -> None:
    """Score entries. Each plays Red in the canonical match against border-soldier, which gives the official
    outcome. It then plays greedy-raider, fuel-probe and random, and one match as Blue.

    An entry that is missing or does not load forfeits, and the exit status is still 0.

    \b
    Examples:
      foray validate bot.py
      foray validate bot.py --suite
      foray validate submissions/*.zip --out reports --mazes 50
    """
    if mazes.secret is not None and not private and not with_suite:
        raise click.UsageError("--seed picks the private mazes, so it needs --mazes or --suite")
    if with_suite and runner.limits != Limits():
        raise click.UsageError("--suite is always played under the default limits, so leave out those that you set")
    if private and any(isinstance(map.plan, Layout) for map in mazes.maps):
        raise click.UsageError("--mazes needs a recipe, because a drawn map has only one maze")
    opponent_specs = [BotSpec.parse(bot) for bot in against or OPPONENTS]
    entries = read_entries(bots, roster, compile, runner.jobs, opponent_specs)
    if not entries:
        raise click.UsageError("name a BOT, or give a --roster that does")
    opponents = trusted_entries(opponent_specs, compile)
    shipped = {bot.name for bot in opponents if isinstance(bot.spec.place, str)}
    is_batch = len(entries) > 1 or roster is not None
    folders = file_names([PRIVATE_FOLDER, *(entry.name for entry in entries)])[1:] if is_batch else [""]
    replay_names = [f"{name}.json" for name in (*file_names(f"against-{bot.name}" for bot in opponents), "as-blue")]
    if out is not None:
        kinds = {REPORT_NAME: REPORT_FILE} | dict.fromkeys(replay_names, REPLAY_FILE)
        outputs = ((out / folder / name, kind) for folder in folders for name, kind in kinds.items())
        summary = out / SUMMARY_NAME if is_batch else None, SUMMARY_FILE
        claim_outputs(*outputs, summary, inputs=[roster, *(bot.spec.place for bot in (*entries, *opponents))])

    suites: list[SuiteReport] = []
    if with_suite:
        suite = Suite(mazes.secret, runner)
        uncompiled = read_entries(bots, roster, False, runner.jobs, opponent_specs) if compile else entries
        with progress_bar("Playing the suite", suite.matches_each * len(entries)) as progress:
            suites = list(suite.run(uncompiled, compile, progress or (lambda done: None)))

    validation = Validation(opponents, mazes, private or 0, runner, tiebreak)
    reports: list[ValidationReport] = []
    with progress_bar("Playing", validation.matches_each * len(entries)) as progress:
        scored = validation.run(entries, progress or (lambda done: None))
        for folder, (report, replays, forfeited) in zip(folders, scored, strict=True):
            report = replace(report, suite=suites[len(reports)]) if suites else report
            if out is not None:
                _save_replays(report, replays, [out / folder / name for name in replay_names])
                if report.private is not None:
                    save_forfeits(report.private.forfeited, forfeited, out / PRIVATE_FOLDER / folder)
                with writing(out / folder / REPORT_NAME) as file:
                    file.write(msgspec.json.format(msgspec.json.encode(report.for_its_author(shipped))) + b"\n")
            reports.append(report)
    if out is not None and is_batch:
        write_summary(out / SUMMARY_NAME, reports, [f"{folder}/{REPORT_NAME}" for folder in folders])
    if as_json:
        click.echo(msgspec.json.encode(reports if is_batch else reports[0]))
    else:
        for index, (folder, report) in enumerate(zip(folders, reports, strict=True)):
            click.echo(nl=index > 0)
            _describe(report)
            if out is not None:
                say("report", str(out / folder / REPORT_NAME))
            elif report.sound is False:
                say("replays", "give --out DIR to keep the replay of each forfeit")
        if validation.drawn_secret is not None:
            click.echo(nl=is_batch)
            say("seed", f"{validation.drawn_secret}, which picked the private mazes. Keep it secret")
        if suites and suites[0].seed is not None:
            say("seed", f"{suites[0].seed}, which picked the suite's mazes. Keep it secret")
        if is_batch:
            click.echo()
            print_summary(reports)
            say("sheet", "give --out DIR to get this as CSV" if out is None else str(out / SUMMARY_NAME))
    if suites and suites[0].refused and not is_batch:
        raise ForayError(f"{entries[0].name} is refused: {suites[0].refused}")
    if not all(report.is_complete for report in reports):
        raise ForayError("some matches did not finish, so not every score is complete")


def _save_replays(report: ValidationReport, replays: Sequence[Replay | None], paths: Sequence[Path]) -> None:
    """Save the replays and name them in the report. The match as Blue is only a check, and is saved if it fails."""
    for match, replay, path in zip(report.public_matches, replays, paths, strict=True):
        if replay is not None and (match is not report.as_blue or match.outcome is Fate.FORFEIT):
            match.replay = path.name
            replay.save(path)
        elif path.is_file():
            # An earlier run left it, and it would contradict this report.
            path.unlink()


def _describe(report: ValidationReport) -> None:
    say("bot", report.name)
    official = f"{report.outcome} against {report.matches[0].opponent}"
    say_lines("outcome", f"{official}\n{report.detail}")
    width = max(len(match.opponent) for match in report.matches)
    say_lines("matches", "\n".join(f"{match.opponent:<{width}}  {_summary(match)}" for match in report.matches))
    if (blue := report.as_blue) is not None:
        say("as blue", f"{blue.opponent:<{width}}  {_summary(blue, Team.BLUE)}")
    if fuels := [match.fuel for match in report.public_matches if match.fuel is not None and match.fuel.peak]:
        fuel = max(fuels, key=lambda fuel: fuel.peak)
        say("fuel", f"peak {fuel.peak:,} of {fuel.ceiling:,}, which leaves {fuel.headroom:.1%}")
    if report.private is not None:
        _describe_private(report.private)
    if report.suite is not None:
        say_lines("suite", _suite_text(report.suite))
    say_lines("sound", _soundness(report))


def _soundness(report: ValidationReport) -> str:
    if report.sound is not False:
        return "yes" if report.sound else "not known, because some matches did not finish"
    failed = next((match for match in report.public_matches if match.outcome is Fate.FORFEIT), None)
    if failed is None:
        return "no, it forfeits on a private maze"
    if failed is report.matches[0]:
        return "no, it forfeits the official match"
    return f"no, it forfeits {'as Blue ' if failed is report.as_blue else ''}against {failed.opponent}\n{failed.detail}"


def _summary(match: MatchReport, team: Team = Team.RED) -> str:
    if match.result is None:
        return f"{match.outcome}: {match.detail}"
    if match.outcome is Fate.FORFEIT:
        replay = f" ({match.replay})" if match.replay else ""
        return f"forfeit at tick {match.result.ticks:,}{replay}, {match.reason}: {first_line(match.detail)}"
    score = f"{match.result.score.of(team)} to {match.result.score.of(team.other)}"
    return f"{match.outcome:<4}  {score}, {match.reason} after {match.result.ticks:,} ticks"


def _suite_text(suite: SuiteReport) -> str:
    title = f"{suite.name}, version {suite.version}"
    if suite.score is None:
        return f"refused, because {suite.refused}" if suite.refused else f"no maze of {title} was finished"
    lines = [f"{suite.score:.1f} of 100 (95%: {suite.low:.1f} to {suite.high:.1f}) in {title}, on {suite.mazes} mazes"]
    lines += [f"against {name}: {results}" for name, results in suite.against.items()]
    return "\n".join([*lines, f"forfeits: {suite.forfeits:,}"] if suite.forfeits else lines)


def _describe_private(private: PrivateReport) -> None:
    lines = [f"{private.mazes:,} {'maze' if private.mazes == 1 else 'mazes'}"]
    if private.score is not None:
        lines.append(f"{private.score:.1%} of the points (95%: {private.low:.1%} to {private.high:.1%})")
    lines += [f"against {name}: {results}" for name, results in private.against.items()]
    if private.forfeits:
        lines.append("forfeits: " + ", ".join(f"{count:,} by {reason}" for reason, count in private.reasons.items()))
    if private.unfinished:
        lines.append(f"left out: {private.unfinished:,} mazes on which a match did not finish")
    say_lines("private", "\n".join(lines))
    say_forfeits(private.forfeited)
