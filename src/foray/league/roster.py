"""A roster: a CSV file with the columns `name` and `bot`."""

from dataclasses import replace
from pathlib import Path

from foray.files import blaming, read_file
from foray.league.tables import MAX_TABLE_BYTES, Row, one_line, read_table
from foray.loading.bot_spec import BotSpec

COLUMNS = ("name", "bot")


def read_roster(path: Path) -> list[tuple[str, BotSpec]]:
    """Each entry's name and bot. Paths start at the roster's folder, and other columns are ignored."""
    with blaming(path):
        header, rows = read_table(read_file(path, MAX_TABLE_BYTES), _is_header, ",".join(COLUMNS))
        name, bot = map([cell.lower() for cell in header].index, COLUMNS)
        return [_entry(one_line(row, name, "name"), one_line(row, bot, "bot"), row, path) for row in rows]


def _is_header(cells: list[str]) -> bool:
    columns = [cell.lower() for cell in cells]
    return all(columns.count(column) == 1 for column in COLUMNS)


def _entry(name: str, bot: str, row: Row, roster: Path) -> tuple[str, BotSpec]:
    """A row with an empty cell gives an entry that names no bot, and so forfeits."""
    if not name:
        return f"line {row.line} of the roster", BotSpec("")
    spec = BotSpec.parse(bot)
    return name, spec if isinstance(spec.place, str) else replace(spec, place=roster.parent / spec.place)
