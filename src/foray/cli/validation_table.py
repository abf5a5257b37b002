"""The table and the sheet with which `foray validate` sums up many entries."""

from collections.abc import Sequence
from pathlib import Path

from foray.cli.summary import first_line
from foray.cli.tables import print_table
from foray.league.sheets import sheet_kind, write_sheet
from foray.league.validation_report import Fate, ValidationReport

SUMMARY_NAME = "summary.csv"
COLUMNS = (
    *("name", "outcome", "reason", "sound", "wins", "losses", "draws", "forfeits", "unfinished", "peak_fuel"),
    *("private_score", "private_low", "private_high", "suite_score", "suite_low", "suite_high", "problem", "report"),
)
SUMMARY_FILE = sheet_kind("scores", COLUMNS)
SOUND = {True: "yes", False: "no", None: "unknown"}


def write_summary(path: Path, reports: Sequence[ValidationReport], files: Sequence[str]) -> None:
    write_sheet(path, COLUMNS, map(_row, reports, files))


def print_summary(reports: Sequence[ValidationReport]) -> None:
    """A column is there only if some entry has a figure for it."""
    cells = [_cells(report) for report in reports]
    columns = [column for column in cells[0] if any(row[column] for row in cells)]
    print_table(columns, ([row[column] or "-" for column in columns] for row in cells))


def _counts(report: ValidationReport) -> list[int]:
    """How many of its matches on the public maze had each fate."""
    return [sum(match.outcome is fate for match in report.public_matches) for fate in Fate]


def _peak_fuel(report: ValidationReport) -> int:
    return max((match.fuel.peak for match in report.public_matches if match.fuel), default=0)


def _problem(report: ValidationReport) -> str:
    details = [match.detail for match in report.public_matches if match.outcome is Fate.FORFEIT]
    details += [match.detail for match in report.private.forfeited] if report.private else []
    details += [report.suite.refused] if report.suite and report.suite.refused else []
    return first_line(details[0]) if details else ""


def _row(report: ValidationReport, file: str) -> list[object]:
    parts = report.private, report.suite
    scores = [score for part in parts for score in ((part.score, part.low, part.high) if part else (None,) * 3)]
    official = report.name, report.outcome, report.reason, SOUND[report.sound]
    return [*official, *_counts(report), _peak_fuel(report), *scores, _problem(report), file]


def _cells(report: ValidationReport) -> dict[str, str]:
    private, suite = report.private and report.private.score, report.suite and report.suite.score
    return {
        "outcome": report.outcome,
        "sound": SOUND[report.sound],
        **dict(zip(("won", "lost", "drawn", "forfeits"), map(str, _counts(report)), strict=False)),
        "peak fuel": f"{_peak_fuel(report):,}",
        "private": "" if private is None else f"{private:.1%}",
        "suite": "" if suite is None else f"{suite:.1f}",
        "name": report.name,
    }
