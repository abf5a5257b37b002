"""A tournament: every pairing plays both sides of every maze, and a store keeps what has been played."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count

from foray.league.entries import Entry
from foray.league.mazes import Mazes, secret_from
from foray.league.pairings import Pairing
from foray.league.standings import Standing, standings_of
from foray.league.store import Store
from foray.league.store_format import StoredEntry
from foray.pool.jobs import Fixture, both_sides
from foray.pool.outcome import PlayedMatch
from foray.pool.runner import Played, Runner


@dataclass
class Tournament:
    entries: Sequence[Entry]
    pairings: Sequence[Pairing]
    mazes: Mazes
    mazes_per_recipe: int
    runner: Runner

    @property
    def matches(self) -> int:
        return 2 * len(self.pairings) * self.mazes.count(self.mazes_per_recipe)

    def plan(self, store: Store) -> None:
        """Settle the mazes, and tell the store of the matches."""
        secret = self._secret_of_folder(store) if self.mazes.secret is None else self.mazes.secret
        self.mazes = replace(self.mazes, secret=secret, purpose="tournament")
        store.plan(self._fixtures())

    def play(self, store: Store) -> Generator[Played, None, None]:
        """Play what the store lacks. A finished match is stored before it is yielded, and an unfinished one is not."""
        missing = (fixture for fixture in self._fixtures() if not store.has(fixture))
        with closing(self.runner.play(missing)) as matches:
            for fixture, match in matches:
                if isinstance(match, PlayedMatch):
                    store.add(fixture, match)
                yield fixture, match

    def finish(self, store: Store, compile: bool) -> list[Standing]:
        store.finish({entry.name: _stored(entry, compile) for entry in self.entries})
        return standings_of([entry.name for entry in self.entries], store)

    def _secret_of_folder(self, store: Store) -> int:
        """The first run that has no seed makes one. Later runs keep it, so that they can reuse its matches."""
        if (secret := store.setting("secret")) is None:
            secret = str(secret_from((entry.key for entry in self.entries), self.mazes.maps))
            store.remember("secret", secret)
        return int(secret)

    def _fixtures(self) -> Iterator[Fixture]:
        entries, numbers = {entry.name: entry for entry in self.entries}, count(step=2)
        for setup in self.mazes.setups(self.mazes_per_recipe):
            for first, second in self.pairings:
                yield from both_sides(next(numbers), entries[first], entries[second], setup)


def _stored(entry: Entry, compile: bool) -> StoredEntry:
    place = entry.spec.place
    text = f"{place if isinstance(place, str) else place.absolute()}{entry.spec.settings}"
    return StoredEntry(os.fsencode(text), entry.key, compile)
