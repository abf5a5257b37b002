"""A roster: a CSV file with the columns `name` and `bot`."""

import csv
import io
from dataclasses import replace
from pathlib import Path

from foray.errors import ForayError
from foray.files import MIB, blaming, read_file
from foray.loading.bot_code import BotSpec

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
                        return [_entry(columns, row, path.parent) for row in rows if "".join(row).strip()]
            except (csv.Error, ForayError) as error:
                raise ForayError(f"line {rows.line_num}: {error}") from None
        raise ForayError("it needs a row that names the columns: name,bot")


def _entry(columns: list[str], row: list[str], folder: Path) -> tuple[str, BotSpec]:
    if "".join(row[len(columns) :]).strip():
        raise ForayError("it has more cells than there are columns; put quotes around a cell that holds a separator")
    cells = dict(zip(columns, map(str.strip, row), strict=False))
    for column in COLUMNS:
        if not cells.get(column):
            raise ForayError(f"it has no {column}")
        if not {"\0", "\r", "\n"}.isdisjoint(cells[column]):
            raise ForayError(f"its {column} is not one line of text; is a quote left open?")
    bot = BotSpec.parse(cells["bot"])
    return cells["name"], bot if isinstance(bot.place, str) else replace(bot, place=folder / bot.place)
