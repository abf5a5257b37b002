"""A tournament's standings and matches as CSV files."""

import csv
import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from foray.files import writing
from foray.formats.maps import rng_seed_text
from foray.league.public import PublicMatch
from foray.league.standings import COLUMNS, Standing
from foray.outputs import FileKind, starts_like

STANDINGS_FILE, MATCHES_FILE = "standings.csv", "games.csv"
MATCH_COLUMNS = (
    *("game", "red", "blue", "map", "seed", "winner", "by"),
    *("red_score", "blue_score", "ticks", "red_fuel", "blue_fuel"),
)
# A sheet to which somebody has added a column is theirs, and no longer ours to replace.
SHEETS = {
    name: FileKind(f"a sheet of {what}", starts_like(",".join(columns).encode() + rb"\r?\n"))
    for name, what, columns in ((STANDINGS_FILE, "standings", COLUMNS), (MATCHES_FILE, "matches", MATCH_COLUMNS))
}
FORMULA_STARTS = ("=", "+", "-", "@")


def write_sheets(folder: Path, standings: Sequence[Standing], matches: Iterable[PublicMatch]) -> None:
    _write(folder / STANDINGS_FILE, COLUMNS, (standing.row().values() for standing in standings))
    _write(folder / MATCHES_FILE, MATCH_COLUMNS, map(_match_row, matches))


def lists_match(folder: Path, id: str) -> bool:
    """Whether the folder's sheet of matches has a row for this id."""
    with suppress(OSError), (folder / MATCHES_FILE).open(encoding="utf-8", errors="replace") as file:
        return any(line.startswith(f"{id},") for line in file)
    return False


def _match_row(match: PublicMatch) -> list[object]:
    names, setup, result, fuel = match.participants, match.setup, match.result, match.total_fuel
    return [
        *(match.id, names.red, names.blue, setup.map.id, rng_seed_text(setup.rng_seed)),
        *(match.verdict.winner, match.verdict.by, result.score.red, result.score.blue, result.ticks),
        *(fuel.red, fuel.blue),
    ]


def _write(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    # The mark at the start is how Excel knows UTF-8.
    with writing(path) as file, io.TextIOWrapper(file, "utf-8-sig", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(columns)
        writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell
