"""A tournament's store: every match ever played into its folder, and the ids that they were given."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import msgspec

from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import Limits
from foray.formats.record import Forfeit
from foray.formats.replay import Replay
from foray.formats.setup import Setup
from foray.game.basics import Team
from foray.game.replay import Participants
from foray.league import store_file
from foray.league.public import MissingMatch, PublicMatch
from foray.league.store_format import Listing, MatchRow, StoredEntry, as_json, hashed, put
from foray.league.store_repair import Row
from foray.league.stored_setup import StoredSetup
from foray.pool.jobs import Fixture
from foray.pool.outcome import Outcome, PlayedMatch
from foray.versions import RESULTS_VERSION

ID_DIGITS = 15
"""They follow a letter, so that no spreadsheet takes an id for a number."""
SETUPS_KEPT = 256
FIXTURES = """
DROP TABLE IF EXISTS temp.{run};
CREATE TEMP TABLE {run} (number INTEGER PRIMARY KEY, red TEXT, blue TEXT, game TEXT, terms TEXT, id TEXT);
CREATE INDEX {run}_by_id ON {run} (id);
CREATE INDEX {run}_by_red ON {run} (red);
CREATE INDEX {run}_by_blue ON {run} (blue);
"""
OF_ONE_ENTRY = "(f.red = ?1 OR f.blue = ?1)"


@dataclass(frozen=True, slots=True)
class Terms:
    """Everything but the bots that a match depends on. The version is None for a match from Foray 0.1.0."""

    setup: Setup
    limits: Limits
    results_version: int | None

    @staticmethod
    def read(row: Row) -> "Terms":
        setup, limits = msgspec.json.decode(row[1], type=StoredSetup), msgspec.json.decode(row[2], type=Limits)
        # Foray 0.1.0 had a long hash of its sources here.
        return Terms(setup.setup(), limits, int(row[3]) if len(row[3]) < 10 else None)

    def replay(self, match: PlayedMatch, participants: Participants, tiebreak: Tiebreak) -> Replay:
        return match.replay(self.setup, participants, self.limits, tiebreak, self.results_version)


class Store:
    """The store while a run adds to it. Call `plan`, `add` what is missing, and call `finish` before reading."""

    def __init__(self, database: sqlite3.Connection, limits: Limits, tiebreak: Tiebreak, run: str = "fixtures") -> None:
        self._database = database
        self._run = run
        self._from_played = f"FROM {run} f JOIN games ON key = game"
        self._from_unplayed = f"FROM {run} f WHERE game NOT IN (SELECT key FROM games)"
        self._limits = limits
        self.tiebreak = tiebreak
        self._terms = lru_cache(SETUPS_KEPT)(self._read_terms)
        self._latest: tuple[Setup | None, str] = None, ""

    def for_knockout(self) -> "Store":
        """The same store with a plan of its own, so that a knockout's matches stay out of the standings."""
        return Store(self._database, self._limits, self.tiebreak, "knockout")

    def setting(self, key: str) -> str | None:
        row = self._database.execute("SELECT value FROM settings WHERE key = ?", [key]).fetchone()
        return None if row is None else str(row[0])

    def remember(self, key: str, value: str) -> None:
        put(self._database, "settings", (key, value))

    def plan(self, fixtures: Iterable[Fixture]) -> None:
        """Say which matches this run consists of."""
        self._database.executescript(FIXTURES.format(run=self._run))
        with self._database as database:
            database.execute("BEGIN")
            for fixture in fixtures:
                row = fixture.number, fixture.red.name, fixture.blue.name, *self._keys(fixture)
                database.execute(f"INSERT INTO {self._run} VALUES (?, ?, ?, ?, ?, NULL)", row)

    def unplayed(self) -> int:
        """How many of the run's matches have no result yet."""
        return int(self._database.execute(f"SELECT count(*) {self._from_unplayed}").fetchone()[0])

    def has(self, fixture: Fixture) -> bool:
        return bool(self._database.execute("SELECT 1 FROM games WHERE key = ?", self._keys(fixture)[:1]).fetchone())

    def add(self, fixture: Fixture, match: PlayedMatch) -> None:
        """Once this returns, the match outlives the process."""
        row = MatchRow.of(fixture.red.key, fixture.blue.key, self._keys(fixture)[1], match.outcome, match.packed_moves)
        put(self._database, "games", row)

    def finish(self, entries: Mapping[str, StoredEntry]) -> None:
        """Give each of the run's played matches its id, by which `take_out` finds it from now on."""
        self._database.create_function("match_id", 3, lambda *facts: "g" + hashed(*facts)[:ID_DIGITS])
        with self._database as database:
            database.execute("BEGIN")
            id_of_fixture = "SELECT match_id(fingerprint, f.red, f.blue) FROM games WHERE key = game"
            database.execute(f"UPDATE {self._run} AS f SET id = ({id_of_fixture})")
            listed = database.execute(f"SELECT id, game, red, blue FROM {self._run} WHERE id NOT NULL")
            for id, key, red, blue in listed:
                listing = Listing(red, blue, entries[red], entries[blue], self.tiebreak)
                put(database, "listings", (id, key, as_json(listing)))

    def matches(self, of: str | None = None) -> Iterator[PublicMatch]:
        """The run's played matches in order, or those of the entry of that name."""
        for number, id, participants, terms, outcome in self._played(of):
            yield PublicMatch.of(number, id, participants, self._terms(terms).setup, outcome, self.tiebreak)

    def missing(self, of: str | None = None) -> Iterator[MissingMatch]:
        """The run's unfinished matches in order, or those of the entry of that name."""
        for red, blue, terms in self._select(f"SELECT red, blue, terms {self._from_unplayed}", of):
            yield MissingMatch(Participants(red, blue), self._terms(terms).setup.map.id)

    def lists(self, id: str) -> bool:
        return bool(self._database.execute(f"SELECT 1 FROM {self._run} WHERE id = ?", [id]).fetchone())

    def replay(self, match: PublicMatch) -> Replay:
        query = f"SELECT f.terms, outcome, moves {self._from_played} WHERE number = ?"
        terms, outcome, moves = self._database.execute(query, [match.number]).fetchone()
        played = PlayedMatch(msgspec.json.decode(outcome, type=Outcome), moves)
        return self._terms(terms).replay(played, match.participants, self.tiebreak)

    def forfeiting(self) -> set[str]:
        """The names of the entries that forfeited any match."""
        return {names.of(each.team) for _, _, names, _, outcome in self._played(None) for each in outcome.forfeits}

    def forfeits(self, of: str) -> Iterator[tuple[str, str, Forfeit]]:
        """The id, the opponent and the forfeit for each match that this entry forfeited. They are private to it."""
        for _, id, participants, _, outcome in self._played(of):
            team = Team.RED if participants.red == of else Team.BLUE
            if forfeit := outcome.forfeit_of(team):
                yield id, participants.of(team.other), forfeit

    def _played(self, of: str | None) -> Iterator[tuple[int, str, Participants, str, Outcome]]:
        query = f"SELECT number, id, f.red, f.blue, f.terms, outcome {self._from_played}"
        for number, id, red, blue, terms, outcome in self._select(query, of):
            yield number, id, Participants(red, blue), terms, msgspec.json.decode(outcome, type=Outcome)

    def _select(self, query: str, of: str | None) -> sqlite3.Cursor:
        if of is None:
            return self._database.execute(f"{query} ORDER BY number")
        return self._database.execute(f"{query} AND {OF_ONE_ENTRY} ORDER BY number", [of])

    def _keys(self, fixture: Fixture) -> tuple[str, str]:
        """The keys of a match and of its terms. New terms are stored, and they come a maze at a time."""
        if self._latest[0] is not fixture.setup:
            terms = as_json(StoredSetup.of(fixture.setup)), as_json(self._limits), str(RESULTS_VERSION)
            self._latest = fixture.setup, hashed(*terms)
            if not self._database.execute("SELECT 1 FROM terms WHERE key = ?", self._latest[1:]).fetchone():
                put(self._database, "terms", (self._latest[1], *terms))
        return hashed(fixture.red.key, fixture.blue.key, self._latest[1]), self._latest[1]

    def _read_terms(self, key: str) -> Terms:
        return Terms.read(self._database.execute("SELECT * FROM terms WHERE key = ?", [key]).fetchone())


@contextmanager
def open_store(folder: Path, limits: Limits, tiebreak: Tiebreak) -> Iterator[Store]:
    """Open a folder's store for a run. No other process can use it meanwhile."""
    with store_file.updating(folder) as database:
        yield Store(database, limits, tiebreak)
