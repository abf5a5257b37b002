"""A tournament's SQLite file: every game ever played into it, and the entries and fixtures of the latest run."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from foray.errors import ForayError
from foray.formats.compiled.limits import Limits
from foray.formats.maps import Map
from foray.formats.replay import Replay
from foray.formats.setup import Setup
from foray.game.generator import MazeParameters
from foray.game.layout import Layout
from foray.game.replay import Participants
from foray.pool.jobs import Fixture
from foray.pool.outcome import Outcome, PlayedMatch
from foray.versions import versions

FILE_NAME = "results.sqlite"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Fray")
ID_DIGITS = 15
"""They follow a letter, so that no spreadsheet takes an id for a number."""
SETUPS_KEPT = 256

SCHEMA = f"""
BEGIN;
CREATE TABLE games (key TEXT PRIMARY KEY, red TEXT, blue TEXT, terms TEXT, outcome TEXT, moves BLOB);
CREATE TABLE terms (key TEXT PRIMARY KEY, setup TEXT, limits TEXT, engine TEXT);
CREATE TABLE entries (name TEXT PRIMARY KEY, entry TEXT);
CREATE TABLE fixtures (number INTEGER PRIMARY KEY, id TEXT, red TEXT, blue TEXT, game TEXT);
CREATE INDEX fixtures_by_id ON fixtures (id);
CREATE INDEX fixtures_by_red ON fixtures (red);
CREATE INDEX fixtures_by_blue ON fixtures (blue);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
PLAYED = "SELECT number, id, f.red, f.blue, terms, outcome, game FROM fixtures f JOIN games ON key = game"


@dataclass(frozen=True, slots=True)
class StoredEntry:
    """How an entrant was named on the command line, with an absolute path, and what that held."""

    bot: bytes
    sha256: str
    is_compiled: bool


@dataclass(frozen=True, slots=True)
class StoredMatch:
    """A fixture of the latest run that has been played. Its `id` is the same in every run that has it."""

    number: int
    id: str
    participants: Participants
    setup: Setup
    limits: Limits
    outcome: Outcome
    key: str


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._terms = lru_cache(SETUPS_KEPT)(self._read_terms)
        self._latest: tuple[Setup | None, Limits | None, str] = None, None, ""

    def plan(self, entries: dict[str, StoredEntry], fixtures: Iterable[Fixture], limits: Limits) -> None:
        """Make these the latest run."""
        with self._database as database:
            database.execute("BEGIN")
            database.execute("DELETE FROM entries")
            database.execute("DELETE FROM fixtures")
            database.executemany("INSERT INTO entries VALUES (?, ?)", [(n, _json(e)) for n, e in entries.items()])
            for fixture in fixtures:
                key, red, blue = self._key(fixture, limits), fixture.red.name, fixture.blue.name
                row = fixture.number, "g" + _hash(key, red, blue)[:ID_DIGITS], red, blue, key
                database.execute("INSERT INTO fixtures VALUES (?, ?, ?, ?, ?)", row)

    def unplayed(self) -> int:
        """How many fixtures have no game yet."""
        query = "SELECT count(*) FROM fixtures WHERE game NOT IN (SELECT key FROM games)"
        return int(self._database.execute(query).fetchone()[0])

    def has(self, fixture: Fixture, limits: Limits) -> bool:
        return bool(
            self._database.execute("SELECT 1 FROM games WHERE key = ?", [self._key(fixture, limits)]).fetchone()
        )

    def add(self, fixture: Fixture, limits: Limits, game: PlayedMatch) -> None:
        """Once this returns, the game outlives the process."""
        red, blue, terms = fixture.red.key, fixture.blue.key, self._terms_key(fixture.setup, limits)
        row = self._key(fixture, limits), red, blue, terms, _json(game.outcome), game.packed_moves
        self._database.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?, ?, ?)", row)

    def entry(self, name: str) -> StoredEntry:
        (text,) = self._database.execute("SELECT entry FROM entries WHERE name = ?", [name]).fetchone()
        return msgspec.json.decode(text, type=StoredEntry)

    def games(self, of: str | None = None) -> Iterator[StoredMatch]:
        """All of them in order, or those of the entry of that name."""
        return self._select("") if of is None else self._select("WHERE f.red = ?1 OR f.blue = ?1", of)

    def lists(self, id: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM fixtures WHERE id = ?", [id]).fetchone())

    def game(self, id: str) -> StoredMatch | None:
        return next(self._select("WHERE id = ?", id), None)

    def replay(self, game: StoredMatch) -> Replay:
        (moves,) = self._database.execute("SELECT moves FROM games WHERE key = ?", [game.key]).fetchone()
        return PlayedMatch(game.outcome, moves).replay(game.setup, game.participants)

    def _select(self, where: str, *values: str) -> Iterator[StoredMatch]:
        for number, id, red, blue, terms, text, key in self._database.execute(f"{PLAYED} {where} ORDER BY 1", values):
            outcome = msgspec.json.decode(text, type=Outcome)
            yield StoredMatch(number, id, Participants(red, blue), *self._terms(terms), outcome, key)

    def _key(self, fixture: Fixture, limits: Limits) -> str:
        return _hash(fixture.red.key, fixture.blue.key, self._terms_key(fixture.setup, limits))

    def _terms_key(self, setup: Setup, limits: Limits) -> str:
        """Names all that a game depends on but the bots, and stores that. Games come a maze at a time."""
        if self._latest[0] is not setup or self._latest[1] is not limits:
            terms = _json(setup), _json(limits), versions()["engine"]
            self._latest = setup, limits, _hash(*terms)
            self._database.execute("INSERT OR IGNORE INTO terms VALUES (?, ?, ?, ?)", (self._latest[2], *terms))
        return self._latest[2]

    def _read_terms(self, key: str) -> tuple[Setup, Limits]:
        setup, limits = self._database.execute("SELECT setup, limits FROM terms WHERE key = ?", [key]).fetchone()
        return _read_setup(msgspec.json.decode(setup)), msgspec.json.decode(limits, type=Limits)


@contextmanager
def open_store(folder: Path, *, create: bool) -> Iterator[Store]:
    """The store of a tournament's folder, which no other process can use meanwhile."""
    path = folder / FILE_NAME
    if create:
        folder.mkdir(parents=True, exist_ok=True)
    elif not path.is_file():
        raise ForayError(f"{folder}: not a tournament's folder: it has no {FILE_NAME}")
    try:
        with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as database:
            _prepare(database, path)
            yield Store(database)
    except sqlite3.Error as error:
        is_busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        raise ForayError(f"{path}: {'another command is using it' if is_busy else error}") from None
    except (msgspec.DecodeError, zlib.error) as error:
        raise ForayError(f"{path}: it is damaged: {error}") from None


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    application, version, tables = database.execute(query).fetchone()
    if tables and application != APPLICATION_ID:
        raise ForayError(f"{path}: not a file of Foray's results")
    if tables and version != FORMAT_VERSION:
        raise ForayError(f"{path}: it has format version {version}, and this Foray reads version {FORMAT_VERSION}")
    # A commit then needs no wait for the disk, and still survives the death of the process.
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = NORMAL")
    if not tables:
        database.executescript(SCHEMA)


def _read_setup(fields: dict[str, Any]) -> Setup:
    # msgspec cannot choose between the two kinds of plan.
    map = fields.pop("map")
    if "seed" in fields:
        fields["rng_seed"] = fields.pop("seed")
    plan = msgspec.convert(map["plan"], Layout) if "walls" in map["plan"] else MazeParameters(**map["plan"])
    kinds = _setup_types()
    others = {name: msgspec.convert(value, kinds[name]) for name, value in fields.items()}
    return Setup(map=Map(**map | {"plan": plan}), **others)


@cache
def _setup_types() -> dict[str, Any]:
    return get_type_hints(Setup)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _hash(*parts: str) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]
