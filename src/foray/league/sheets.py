"""A tournament's standings and matches as CSV files."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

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
# Where semicolons part the cells, as in much of Europe, Excel starts a new one after each, even inside quotes.
FORMULA = re.compile(r'(^(?=\s*[-=+@])|;(?="*[-=+@]))')
HARMLESS = re.compile(r"-|[-+]\d+([.,]\d+)?")
"""A gradebook must get its numbers back as they were, and Moodle its dash for no grade."""
ENCODING = "utf-8-sig"
"""The mark at the start is how Excel knows UTF-8."""


def sheet_kind(what: str, columns: Sequence[str]) -> FileKind:
    """A sheet to which somebody has added a column is theirs, and no longer ours to replace."""
    return FileKind(f"a sheet of {what}", starts_like(",".join(columns).encode() + rb"\r?\n"))


SHEETS = {STANDINGS_FILE: sheet_kind("standings", COLUMNS), MATCHES_FILE: sheet_kind("matches", MATCH_COLUMNS)}


def write_sheets(folder: Path, standings: Sequence[Standing], matches: Iterable[PublicMatch]) -> None:
    write_sheet(folder / STANDINGS_FILE, COLUMNS, (standing.row().values() for standing in standings))
    write_sheet(folder / MATCHES_FILE, MATCH_COLUMNS, map(_match_row, matches))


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


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with writing(path) as file, io.TextIOWrapper(file, ENCODING, newline="") as text:
        _write_rows(text, columns, rows)


def sheet_bytes(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """What `write_sheet` would write."""
    text = io.StringIO(newline="")
    _write_rows(text, columns, rows)
    return text.getvalue().encode(ENCODING)


def _write_rows(text: TextIO, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(text)
    writer.writerow(map(_inert, columns))
    writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    return FORMULA.sub(r"\1'", cell) if isinstance(cell, str) and not HARMLESS.fullmatch(cell) else cell
