"""Noticing damage to a store, and copying what is sound from a damaged or older one into a new one."""

import csv
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

from foray.formats.compiled.judgement import Ground, Tiebreak
from foray.league.sheets import MATCHES_FILE
from foray.league.store_format import SCHEMA, TABLES, Listing, MatchRow, StoredEntry, as_json, hashed, is_sound, put
from foray.pool.outcome import Outcome

Row: TypeAlias = tuple[Any, ...]

SMALLEST_ROW_BYTES = 40
LOST_LISTINGS = "listings WHERE game NOT IN (SELECT games.key FROM games JOIN terms ON terms.key = terms)"
VERSION_1_TABLES = ("terms", "games", "entries", "fixtures")


@contextmanager
def ignoring_damage() -> Iterator[None]:
    """Leave the block if it meets damage. A failing disk or a lock is no damage, and is still raised."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
            raise
    except (msgspec.DecodeError, zlib.error, TypeError):
        pass


def is_intact(database: sqlite3.Connection, version: int) -> bool:
    """Check the file's structure and every row, and that no match is missing whose id was given out."""
    with ignoring_damage():
        if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            return False
        if version == 1:
            tables = VERSION_1_TABLES[:2]
            return all(upgraded(table, row) for table in tables for row in database.execute(f"SELECT * FROM {table}"))
        return (
            [sql for (sql,) in database.execute("SELECT sql FROM sqlite_master WHERE type = 'table'")] == SCHEMA
            and all(is_sound(row) for table in TABLES for row in database.execute(f"SELECT * FROM {table}"))
            and not database.execute(f"SELECT 1 FROM {LOST_LISTINGS}").fetchone()
        )
    return False


def copy_sound_rows(old: sqlite3.Connection, version: int, path: Path, new: sqlite3.Connection) -> None:
    """Fill the empty store `new` from `old`, which is the file at `path`."""

    def rows(table: str) -> Iterator[Row]:
        return _readable_rows(old, table, path.stat().st_size // SMALLEST_ROW_BYTES)

    with new:
        new.execute("BEGIN")
        for table in TABLES:
            sound: Iterable[Row | None]
            if version > 1:
                sound = (row[:-1] for row in rows(table) if is_sound(row))
            elif table == "listings":
                sound = listings_of_version_1(rows("fixtures"), rows("entries"), path.parent)
            else:
                sound = (upgraded(table, row) for row in rows(table)) if table in VERSION_1_TABLES else ()
            for row in filter(None, sound):
                put(new, table, row)
        new.execute(f"DELETE FROM {LOST_LISTINGS}")


def upgraded(table: str, row: Row) -> Row | None:
    """A row of version 1's `terms` or `games` in today's form, or None if it is damaged. Those had no checksums."""
    with ignoring_damage():
        if row[0] != hashed(*row[1:4]):
            return None
        if table == "terms":
            return row
        return MatchRow.of(row[1], row[2], row[3], msgspec.json.decode(row[4], type=Outcome), row[5])
    return None


def listings_of_version_1(fixtures: Iterable[Row], entries: Iterable[Row], folder: Path) -> Iterator[Row]:
    """Rows of `listings`, from the two tables in which version 1 kept its latest run."""
    tiebreak, by_name = _tiebreak_of_version_1(folder), {row[0]: row[1] for row in entries}
    for _, id, red, blue, key in fixtures:
        with ignoring_damage():
            sides = (msgspec.json.decode(by_name.get(name, ""), type=StoredEntry) for name in (red, blue))
            yield id, key, as_json(Listing(red, blue, next(sides), next(sides), tiebreak))


def _tiebreak_of_version_1(folder: Path) -> Tiebreak:
    """Version 1 did not store the tiebreak, but the run's sheet shows it."""
    sheet, grounds = folder / MATCHES_FILE, set()
    with (
        suppress(OSError, csv.Error),
        sheet.open(encoding="utf-8", errors="replace", newline="") as file,
    ):
        grounds = {row.get("by") for row in csv.DictReader(file)}
    return Tiebreak.DRAW if Ground.DRAW in grounds and Ground.EFFICIENCY not in grounds else Tiebreak.FUEL


def _readable_rows(database: sqlite3.Connection, table: str, most: int) -> Iterator[Row]:
    """Rows are asked for one at a time, because a scan ends at the first bad page."""
    with ignoring_damage():
        most = min(most, database.execute(f"SELECT coalesce(max(rowid), 0) FROM {table}").fetchone()[0])
    for rowid in range(most + 1):
        row = None
        with ignoring_damage():
            row = database.execute(f"SELECT * FROM {table} WHERE rowid = ?", [rowid]).fetchone()
        if row is not None:
            yield row
