"""The tables of a tournament's store, and the checksum that ends every row."""

import hashlib
import sqlite3
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from foray.formats.compiled.judgement import Tiebreak
from foray.game.basics import Team
from foray.pool.outcome import Outcome

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"Fray")
TABLES = {
    # Everything but the bots that a match depends on.
    "terms": "key TEXT PRIMARY KEY, setup TEXT, limits TEXT, engine TEXT",
    # Every match ever played, under its bots' code and its terms. The table keeps its name from version 1.
    "games": "key TEXT PRIMARY KEY, red TEXT, blue TEXT, terms TEXT, outcome TEXT, moves BLOB, fingerprint TEXT",
    # Every id that a run has given out.
    "listings": "key TEXT PRIMARY KEY, game TEXT, listing TEXT",
    "settings": "key TEXT PRIMARY KEY, value TEXT",
}
SCHEMA = [f"CREATE TABLE {table} ({columns}, checksum TEXT)" for table, columns in TABLES.items()]


class MatchRow(NamedTuple):
    """A row of `games`. `red` and `blue` are the keys of the bots' code."""

    key: str
    red: str
    blue: str
    terms: str
    outcome: str
    moves: bytes
    fingerprint: str
    """A hash of what is public about the match. Ids are made from it, so that none can confirm a guess at code."""

    @staticmethod
    def of(red: str, blue: str, terms: str, outcome: Outcome, packed_moves: bytes) -> "MatchRow":
        reasons = [(forfeit.team, forfeit.reason) for forfeit in outcome.forfeits]
        moves = hashlib.sha256(zlib.decompress(packed_moves)).hexdigest()
        fingerprint = hashed(terms, moves, outcome.result, reasons, outcome.total_fuel, outcome.peak_fuel)
        return MatchRow(hashed(red, blue, terms), red, blue, terms, as_json(outcome), packed_moves, fingerprint)


@dataclass(frozen=True, slots=True)
class StoredEntry:
    """How an entry was named on the command line, with an absolute path, and the hash of what that held."""

    bot: bytes
    sha256: str
    is_compiled: bool


@dataclass(frozen=True, slots=True)
class Listing:
    """Who played a match, and how a level one was settled, in the latest run that gave out its id."""

    red_name: str
    blue_name: str
    red: StoredEntry
    blue: StoredEntry
    tiebreak: Tiebreak

    def entry(self, team: Team) -> StoredEntry:
        return self.red if team is Team.RED else self.blue


def create_tables(database: sqlite3.Connection) -> None:
    marks = f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {FORMAT_VERSION}"
    database.executescript(";".join(["BEGIN", *SCHEMA, *marks, "COMMIT"]))


def put(database: sqlite3.Connection, table: str, row: Sequence[object]) -> None:
    """Write a row with its checksum, in the place of any row that has its key."""
    # Keeping the rowid keeps rowids dense, which is how a damaged table is searched.
    columns = ", ".join(column.split()[0] for column in TABLES[table].split(", "))
    values = f"(SELECT rowid FROM {table} WHERE key = ?1)" + ", ?1" + ", ?" * len(row)
    database.execute(f"REPLACE INTO {table} (rowid, {columns}, checksum) VALUES ({values})", (*row, hashed(*row)))


def is_sound(row: Sequence[Any]) -> bool:
    """Whether a row, as it was read, matches its checksum."""
    return bool(row[-1] == hashed(*row[:-1]))


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def hashed(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]
