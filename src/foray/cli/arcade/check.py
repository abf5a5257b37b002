"""foray arcade check"""

import sys
import textwrap
from dataclasses import dataclass
from functools import wraps
from math import isfinite
from pathlib import Path
from typing import Any

import click
import msgspec

from foray.arcade.blob import CONSENSUS, ArcadeLimits, Blob, load_blob
from foray.arcade.check.findings import Finding, is_in_doubt
from foray.arcade.check.report import Coverage, Report, check_blob
from foray.arcade.referee import SeatRange
from foray.arcade.script import Script, read_script
from foray.arcade.text import read_text
from foray.arcade.trace import Trace, read_trace
from foray.arcade.twin import Twin, find_twin
from foray.artifacts.cache import checksum_path
from foray.cli.arcade.options import blob_argument, cfg_options, limit_options, parse_seats, source_option
from foray.cli.options import Command
from foray.cli.summary import say
from foray.cli.terminal import printable
from foray.files import MIB, blaming

STEPS_SHOWN = 8
LINES_SHOWN = 20
MOST_EFFORT = 1000


@dataclass(frozen=True, slots=True)
class Candidate:
    """A blob, with all that the options say about it."""

    path: Path
    blob: Blob
    twin: Twin | None
    seats: SeatRange
    traces: dict[Path, Trace]
    report: Report


def checking_options(command: Command) -> Command:
    """Add the options of a check. The command gets the blob, already checked, as the argument `candidate`."""
    about_effort = "How many times the usual search to make.  [default: 1]"
    for add in (
        source_option,
        click.option(
            "--effort",
            type=click.FloatRange(0, MOST_EFFORT, min_open=True),
            default=1.0,
            metavar="N",
            help=about_effort,
        ),
        click.option(
            "--allow-export", "helpers", multiple=True, metavar="NAME", help="An export of your own. Repeatable."
        ),
        click.option("--moves-from", type=Path, metavar="BLOB", help="A build that exports arcade_legal_moves."),
        click.option("--trace", "traces", type=Path, multiple=True, metavar="FILE", help="A golden trace. Repeatable."),
        click.option(
            "--moves", type=Path, multiple=True, metavar="FILE", help="Legal moves from the start. Repeatable."
        ),
        click.option(
            "--seats", default="2", show_default=True, metavar="N[-M]", callback=parse_seats, help="As registered."
        ),
    ):
        command = add(command)

    @wraps(command)
    def with_candidate(as_json: bool, strict: bool = True, **options: Any) -> None:
        command(candidate=_checked(strict=strict, **options), as_json=as_json)

    return blob_argument(cfg_options(limit_options(with_candidate)))


def _checked(
    path: Path,
    seats: SeatRange,
    moves: tuple[Path, ...],
    traces: tuple[Path, ...],
    moves_from: Path | None,
    source: Path | None,
    effort: float,
    limits: ArcadeLimits,
    **options: Any,
) -> Candidate:
    if not isfinite(effort):
        raise click.BadParameter("it is not a number", param_hint="--effort")
    golden = {each: read_trace(each) for each in traces}
    scripts = [Script(str(each), read_script(each)) for each in moves]
    scripts += [trace.script(str(each)) for each, trace in golden.items()]
    blob, sidecar_path = load_blob(path, limits), checksum_path(path)
    with blaming(sidecar_path):
        sidecar = read_text(sidecar_path, MIB) if sidecar_path.exists() else None
    twin, offers = find_twin(blob, path, source), load_blob(moves_from, limits) if moves_from else None
    report = check_blob(
        blob, seats, scripts=scripts, sidecar=sidecar, twin=twin, offers=offers, effort=effort, **options
    )
    return Candidate(path, blob, twin, seats, golden, report)


@click.command("check", short_help="Test a blob against every obligation.")
@checking_options
@click.option("--strict", is_flag=True, help="Also fail on what is untested, extra exports and heavy calls.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def check(candidate: Candidate, as_json: bool) -> None:
    """Find the mistakes that pass registration and then wedge a channel or leak in the browser.

    The exit status is 0 if no error is found, 1 if one is or the blob cannot be read, and 2 for bad usage.

    \b
    Example:
      foray arcade check rules.wasm --seats 2-4 --cfg-suffix 01 --moves moves.txt --strict
    """
    if as_json:
        click.echo(msgspec.json.encode(candidate.report))
    else:
        _describe(candidate.report)
    sys.exit(0 if candidate.report.passes else 1)


def coverage_text(each: Coverage) -> str:
    given = f"; {each.steps_accepted:,} given steps accepted" if each.steps_accepted else ""
    counts = f"{each.positions:,} positions, {each.finished:,} of them finished, {each.finished_by_play:,} by play"
    return f"{'' if each.is_tested else 'untested; '}{counts}{given}"


def fuel_text(report: Report) -> str:
    name, fuel = max(report.peak_fuel.items(), key=lambda peak: peak[1])
    return f"peak {fuel:,} of {report.fuel_cap:,} ({fuel / report.fuel_cap:.1%}), in {name}"


def _describe(report: Report) -> None:
    tiers = report.exports
    say("blob", f"{report.size:,} bytes, sha256 {report.sha256}")
    say("gate", "passes" if report.passes_gate else "refuses it")
    counts = f"{len(tiers.optional)} optional, {len(tiers.helpers)} allowed, {len(tiers.extra)} extra"
    say("exports", f"{len(tiers.consensus)} of {len(CONSENSUS) + 1} consensus, {counts}")
    say("cfg", f"a seed, and then {report.cfg_suffix}" if report.cfg_suffix else "empty, as for a game with no suffix")
    for each in report.coverage:
        say(f"{each.seats} seats", coverage_text(each))
    if report.coverage:
        say("fuel", fuel_text(report))
    if report.unreached is not None:
        say("lines", f"{len(report.unreached):,} never reached" if report.unreached else "all were reached")
        for line in report.unreached[:LINES_SHOWN]:
            click.echo(printable(f"  {line.file}:{line.number}: {line.text:.100}"))
        if len(report.unreached) > LINES_SHOWN:
            click.echo("  --json lists the others.")
    for finding in report.findings:
        describe_finding(finding)
    click.echo(f"\n{_verdict(report)}")


def _verdict(report: Report) -> str:
    if report.sound:
        return "The blob is sound in all that was reached." if report.unreached else "The blob is sound."
    if is_in_doubt(report.findings):
        return "No fault is certain, but the blob is not fully tested."
    return "The blob is not sound."


def describe_finding(finding: Finding) -> None:
    click.echo(f"\n{finding.severity} [{finding.code}]: {printable(finding.detail)}")
    lines = {"where": _where(finding), "in production": finding.production, "to mend it": finding.mend}
    for label, text in lines.items():
        if text:
            click.echo(textwrap.fill(text, 110, initial_indent=f"  {label + ':':<15}", subsequent_indent=" " * 17))


def _where(finding: Finding) -> str:
    if finding.steps is None:
        return ""
    seats = f"{finding.seats} {'seat' if finding.seats == 1 else 'seats'}"
    seats += f", --cfg {finding.cfg}" if finding.cfg else ""
    if not finding.steps:
        return f"{seats}, at the start"
    shown = ", ".join(step if len(step) <= 16 else f"{step[:13]}..." for step in finding.steps[-STEPS_SHOWN:])
    earlier = len(finding.steps) - STEPS_SHOWN
    return f"{seats}, after {f'{earlier:,} steps (--json lists them) and then ' if earlier > 0 else ''}{shown}"
