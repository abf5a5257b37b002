"""foray arcade check"""

import sys
import textwrap
from pathlib import Path

import click
import msgspec

from foray.arcade.blob import CONSENSUS, ArcadeLimits, load_blob
from foray.arcade.check.findings import Finding
from foray.arcade.check.report import Report, check_blob
from foray.arcade.referee import SeatRange
from foray.arcade.script import read_script, read_text
from foray.artifacts.cache import checksum_path
from foray.cli.arcade.options import blob_argument, cfg_option, limit_options
from foray.cli.summary import say
from foray.cli.terminal import printable
from foray.errors import ForayError
from foray.files import MIB, blaming

STEPS_SHOWN = 8


def _parse_seats(context: click.Context, option: click.Parameter, text: str) -> SeatRange:
    least, dash, most = text.partition("-")
    try:
        return SeatRange(int(least), int(most if dash else least))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number or a range such as 2-4") from None
    except ForayError as error:
        raise click.BadParameter(str(error)) from None


@click.command("check", short_help="Test a blob against every obligation.")
@blob_argument
@click.option("--seats", default="2", show_default=True, metavar="N[-M]", callback=_parse_seats, help="As registered.")
@cfg_option
@click.option("--moves", type=Path, metavar="FILE", help="Legal moves from the start, one in hex a line.")
@click.option("--strict", is_flag=True, help="Fail on extra exports, and on a call that burns over half the fuel.")
@click.option("--allow-export", "helpers", multiple=True, metavar="NAME", help="An export of your own. Repeatable.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@limit_options
def check(
    path: Path,
    seats: SeatRange,
    cfg: bytes | None,
    moves: Path | None,
    strict: bool,
    helpers: tuple[str, ...],
    as_json: bool,
    limits: ArcadeLimits,
) -> None:
    """Find the mistakes that pass registration and then wedge a channel or leak in the browser.

    The exit status is 0 if the blob is sound, 1 if it is not or cannot be read, and 2 for bad usage.

    \b
    Example:
      foray arcade check rules.wasm --seats 2-4 --moves moves.txt --strict
    """
    script = [] if moves is None else read_script(moves)
    blob, sidecar_path = load_blob(path, limits), checksum_path(path)
    with blaming(sidecar_path):
        sidecar = read_text(sidecar_path, MIB) if sidecar_path.exists() else None
    report = check_blob(blob, seats, cfg=cfg, script=script, strict=strict, helpers=helpers, sidecar=sidecar)
    if as_json:
        click.echo(msgspec.json.encode(report))
    else:
        _describe(report, len(script))
    sys.exit(0 if report.sound else 1)


def _describe(report: Report, steps_given: int) -> None:
    tiers = report.exports
    say("blob", f"{report.size:,} bytes, sha256 {report.sha256}")
    say("gate", "passes" if report.passes_gate else "refuses it")
    counts = f"{len(tiers.optional)} optional, {len(tiers.helpers)} allowed, {len(tiers.extra)} extra"
    say("exports", f"{len(tiers.consensus)} of {len(CONSENSUS) + 1} consensus, {counts}")
    for each in report.coverage:
        given = f"; {each.steps_accepted:,} of {steps_given:,} given steps accepted" if steps_given else ""
        say(f"{each.seats} seats", f"{each.positions:,} positions, {each.finished:,} of them finished{given}")
        if not each.reached_by_moves:
            say("note", "no move was accepted, so only timeouts were tried; give legal ones with --moves")
    if report.coverage:
        name, fuel = max(report.peak_fuel.items(), key=lambda peak: peak[1])
        say("fuel", f"peak {fuel:,} of {report.fuel_cap:,} ({fuel / report.fuel_cap:.1%}), in {name}")
    for finding in report.findings:
        _describe_finding(finding)
    click.echo(f"\nThe blob is {'sound' if report.sound else 'not sound'}.")


def _describe_finding(finding: Finding) -> None:
    click.echo(f"\n{finding.severity} [{finding.code}]: {printable(finding.detail)}")
    lines = {"where": _where(finding), "in production": finding.production, "to mend it": finding.mend}
    for label, text in lines.items():
        if text:
            click.echo(textwrap.fill(text, 110, initial_indent=f"  {label + ':':<15}", subsequent_indent=" " * 17))


def _where(finding: Finding) -> str:
    if finding.steps is None:
        return ""
    seats = f"{finding.seats} {'seat' if finding.seats == 1 else 'seats'}"
    if not finding.steps:
        return f"{seats}, at the start"
    shown = ", ".join(step if len(step) <= 16 else f"{step[:13]}..." for step in finding.steps[-STEPS_SHOWN:])
    earlier = len(finding.steps) - STEPS_SHOWN
    return f"{seats}, after {f'{earlier:,} steps (--json lists them) and then ' if earlier > 0 else ''}{shown}"
