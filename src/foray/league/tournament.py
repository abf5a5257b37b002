"""A tournament: every pairing plays both sides of every maze, and a store keeps what has been played."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import count

from foray.league.entries import Entry
from foray.league.mazes import Mazes
from foray.league.pairings import Pairing
from foray.league.store import Store, StoredEntry
from foray.pool.jobs import Fixture, both_sides
from foray.pool.outcome import PlayedMatch
from foray.pool.runner import Played, Runner


@dataclass(frozen=True)
class Tournament:
    entrants: Sequence[Entry]
    pairings: Sequence[Pairing]
    mazes: Mazes
    mazes_per_recipe: int
    runner: Runner

    @property
    def games(self) -> int:
        return 2 * len(self.pairings) * self.mazes.count(self.mazes_per_recipe)

    def plan(self, store: Store, compile: bool) -> None:
        entries = {entrant.name: _entry(entrant, compile) for entrant in self.entrants}
        store.plan(entries, self._fixtures(), self.runner.limits)

    def play(self, store: Store) -> Generator[Played, None, None]:
        """Play what the store lacks. Each game is in it by the time that it is yielded."""
        limits = self.runner.limits
        missing = (fixture for fixture in self._fixtures() if not store.has(fixture, limits))
        with closing(self.runner.play(missing)) as games:
            for fixture, game in games:
                if isinstance(game, PlayedMatch):
                    store.add(fixture, limits, game)
                yield fixture, game

    def _fixtures(self) -> Iterator[Fixture]:
        entrants, numbers = {entrant.name: entrant for entrant in self.entrants}, count(step=2)
        for setup in self.mazes.setups(self.mazes_per_recipe):
            for first, second in self.pairings:
                yield from both_sides(next(numbers), entrants[first], entrants[second], setup)


def _entry(entrant: Entry, compile: bool) -> StoredEntry:
    place = entrant.spec.place
    text = f"{place if isinstance(place, str) else place.absolute()}{entrant.spec.settings}"
    return StoredEntry(os.fsencode(text), entrant.key, compile)
