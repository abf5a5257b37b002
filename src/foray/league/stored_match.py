"""Taking one match out of a tournament's store by its id."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from foray.errors import ForayError
from foray.formats.compiled.limits import Limits
from foray.formats.replay import Replay
from foray.game.replay import Participants
from foray.league import store_file
from foray.league.sheets import lists_match
from foray.league.store import Terms
from foray.league.store_format import Listing, MatchRow, is_sound
from foray.league.store_repair import Row, ignoring_damage, listings_of_version_1, upgraded
from foray.match.replaying import verify
from foray.pool.outcome import Outcome, PlayedMatch


@dataclass(frozen=True, slots=True)
class StoredMatch:
    """All that a store holds about one match, private parts included."""

    listing: Listing
    limits: Limits
    outcome: Outcome
    replay: Replay


def match_ids(folder: Path) -> list[str]:
    """An id for each match that a store of any version has listed, whichever run played it."""
    with store_file.reading(folder) as (database, version):
        if version == store_file.NEW:
            return []
        of_version_1 = "SELECT min(id) FROM fixtures JOIN games ON games.key = game GROUP BY game ORDER BY 1"
        query = of_version_1 if version == 1 else "SELECT min(key) FROM listings GROUP BY game ORDER BY 1"
        return [id for (id,) in database.execute(query)]


def take_out(folder: Path, id: str) -> StoredMatch:
    """The match that has this id, from a store of any version. Nothing in the folder changes."""
    with store_file.reading(folder) as (database, version), ignoring_damage():

        def row(table: str, key: str) -> Row:
            found = database.execute(f"SELECT * FROM {table} WHERE key = ?", [key]).fetchone()
            sound = found and (upgraded(table, found) if version == 1 else is_sound(found) and found)
            if not sound or sound[0] != key:
                raise _damaged(folder, id)
            return tuple(sound)

        is_old = version == 1
        query = "SELECT * FROM fixtures WHERE id = ?" if is_old else "SELECT * FROM listings WHERE key = ?"
        rows = database.execute(query, [id.encode(errors="replace").decode()]).fetchall()
        if is_old:
            played = [old for old in rows if database.execute("SELECT 1 FROM games WHERE key = ?", old[4:]).fetchone()]
            rows = list(listings_of_version_1(played, database.execute("SELECT * FROM entries"), folder))
        if not rows and not lists_match(folder, id):
            raise ForayError(f"{folder} has no match {id}; its games.csv lists them")
        if rows:
            _, key, text, *_ = rows[0] if is_old else row("listings", id)
            listing, match = msgspec.json.decode(text, type=Listing), MatchRow(*row("games", key)[:7])
            terms, outcome = Terms.read(row("terms", match.terms)), msgspec.json.decode(match.outcome, type=Outcome)
            names = Participants(listing.red_name, listing.blue_name)
            replay = terms.replay(PlayedMatch(outcome, match.moves), names, listing.tiebreak)
            # Version 1 has no checksums, but its moves must still give its result.
            if not is_old or verify(replay).ok:
                return StoredMatch(listing, terms.limits, outcome, replay)
    raise _damaged(folder, id)


def _damaged(folder: Path, id: str) -> ForayError:
    path = folder / store_file.FILE_NAME
    return ForayError(f"{path}: it is damaged, and {id} cannot be read from it. Run the tournament again to repair it")
