"""foray arcade submission"""

import sys

import click
import msgspec

from foray.cli.arcade.check import Candidate, checking_options, coverage_text, describe_finding, fuel_text
from foray.cli.terminal import printable


@click.command("submission", short_help="Print the blob's part of the submission form.")
@checking_options
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
def submission(candidate: Candidate, as_json: bool) -> None:
    """Test a blob, and print its part of the Arcade's submission form with the results.

    It runs `check --strict`, builds a typed-Python game again, and plays each trace on wasmtime and on V8. The exit
    status is 1 if any test fails.

    \b
    Example:
      foray arcade submission rules.wasm --seats 2-4 --cfg-suffix 01 --trace game.trace
    """
    from foray.arcade.submission import TestOutcome, TestResult, rebuild_result, trace_results

    report, seats, blob = candidate.report, candidate.seats, candidate.blob
    found = ", ".join(f"{finding.severity} {finding.code}" for finding in report.findings) or "no findings"
    tests = [
        TestResult("check --strict", TestOutcome.PASSED if report.sound else TestOutcome.FAILED, found),
        rebuild_result(blob, candidate.twin),
        *trace_results(
            blob,
            seats,
            bytes.fromhex(report.cfg_suffix),
            {str(path): trace for path, trace in candidate.traces.items()},
        ),
    ]
    path = candidate.path.as_posix()
    if as_json:
        form = {"path": path, "sha256": report.sha256, "size": report.size, "cfg_suffix": report.cfg_suffix}
        click.echo(
            msgspec.json.encode(
                form | {"seats": {"min": seats.least, "max": seats.most}, "tests": tests, "check": report}
            )
        )
    else:
        lines = [
            f"Blob path:   {path}",
            f"SHA-256:     {report.sha256}",
            f"Size:        {report.size:,} bytes",
            f"Seats:       from {seats.least} to {seats.most}",
            f"Cfg suffix:  {report.cfg_suffix or 'none, so every channel starts alike'}",
            "Test results, from Foray and not from the chain:",
            *(f"  {each.test}: {each.outcome}; {each.detail}" for each in tests),
            *(f"  {each.seats} seats: {coverage_text(each)}" for each in report.coverage),
            *([f"  fuel: {fuel_text(report)}"] if report.coverage else []),
            *([f"  lines never reached: {len(report.unreached):,}"] if report.unreached is not None else []),
            "The form also asks for the repository and commit, a slug and a game type.",
        ]
        click.echo("\n".join(map(printable, lines)))
        for finding in report.findings:
            describe_finding(finding)
    sys.exit(int(any(each.outcome is TestOutcome.FAILED for each in tests)))
