"""A roster: a CSV file with the columns `name` and `bot`."""

import csv
import io
from dataclasses import replace
from pathlib import Path

from foray.errors import ForayError
from foray.files import MIB, blaming, read_file
from foray.loading.bot_spec import BotSpec

MAX_ROSTER_BYTES = 4 * MIB
COLUMNS = ("name", "bot")
SEPARATORS = ",;\t"


def read_roster(path: Path) -> list[tuple[str, BotSpec]]:
    """Each entry's name and bot. Paths start at the roster's folder, and other columns are ignored."""
    with blaming(path):
        try:
            text = read_file(path, MAX_ROSTER_BYTES).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise ForayError("it is not UTF-8 text; save it as CSV UTF-8") from None
        for separator in SEPARATORS:
            rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
            try:
                # Any rows above the header are a title.
                for header in rows:
                    columns = [cell.strip().lower() for cell in header]
                    if all(columns.count(column) == 1 for column in COLUMNS):
                        return [_entry(columns, row, rows.line_num, path) for row in rows if "".join(row).strip()]
            except (csv.Error, ForayError) as error:
                raise ForayError(f"line {rows.line_num}: {error}") from None
        raise ForayError("it needs a row that names the columns: name,bot")


def _entry(columns: list[str], row: list[str], line: int, roster: Path) -> tuple[str, BotSpec]:
    """A row with an empty cell gives an entry that names no bot, and so forfeits."""
    if "".join(row[len(columns) :]).strip():
        raise ForayError("it has more cells than there are columns; put quotes around a cell that holds a separator")
    cells = dict(zip(columns, map(str.strip, row), strict=False))
    for column in COLUMNS:
        if not {"\0", "\r", "\n"}.isdisjoint(cells.setdefault(column, "")):
            raise ForayError(f"its {column} is not one line of text; is a quote left open?")
    if not cells["name"]:
        return f"line {line} of the roster", BotSpec("")
    spec = BotSpec.parse(cells["bot"])
    return cells["name"], spec if isinstance(spec.place, str) else replace(spec, place=roster.parent / spec.place)
