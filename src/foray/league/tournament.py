"""A tournament: every pairing plays both sides of every maze, and a store keeps what has been played."""

import os
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from foray.formats.setup import Setup
from foray.league.entries import Entry
from foray.league.knockout import Bracket, Knockout, Pair
from foray.league.mazes import Mazes, secret_from
from foray.league.pairings import Pairing
from foray.league.public import MatchLine
from foray.league.standings import Standing, standings_of
from foray.league.store import Store
from foray.league.store_format import StoredEntry
from foray.pool.jobs import Fixture, both_sides
from foray.pool.outcome import PlayedMatch
from foray.pool.runner import Played, Runner
from foray.sandbox.cpython.sources import Sources

MAZES_KEPT = 1000
"""A run goes over its mazes twice. More than this are generated again, so that its memory stays flat."""
SMALLEST_CONTEST = 3
"""How many bots that are not shipped make a contest. Two are as likely to be versions of one author's bot."""


@dataclass
class Tournament:
    entries: Sequence[Entry]
    pairings: Sequence[Pairing]
    mazes: Mazes
    mazes_per_recipe: int
    runner: Runner
    compile: bool = False
    """Whether the entries have been compiled. One that still has its sources was not."""
    _kept_setups: list[Setup] = field(default_factory=list, init=False, repr=False)

    @property
    def matches(self) -> int:
        return 2 * len(self.pairings) * self.mazes.count(self.mazes_per_recipe)

    def plan(self, store: Store) -> None:
        """Settle the mazes, and tell the store of the matches."""
        secret = self._secret_of_folder(store) if self.mazes.secret is None else self.mazes.secret
        self.mazes = replace(self.mazes, secret=secret, purpose="tournament")
        if self.mazes.count(self.mazes_per_recipe) <= MAZES_KEPT:
            self._kept_setups = list(self.mazes.setups(self.mazes_per_recipe))
        store.plan(self._fixtures())

    def play(self, store: Store) -> Generator[Played, None, None]:
        """Play what the store lacks. A finished match is stored before it is yielded, and an unfinished one is not."""
        return _play(self._fixtures(), self.runner, store)

    def finish(self, store: Store) -> list[Standing]:
        store.finish(self._stored_entries())
        return standings_of([entry.name for entry in self.entries], store)

    def play_knockout(self, knockout: Knockout, store: Store, note: Callable[[Played], None]) -> Bracket:
        """Play until there is a champion, or a match is unfinished. `store` is one from `Store.for_knockout`."""
        entries, stored = {entry.name: entry for entry in self.entries}, self._stored_entries()
        setups, bracket = knockout.setups(self.mazes), knockout.bracket({})
        pairs: list[Pair] = []
        fixtures: list[Fixture] = []
        with self.runner.kept_open() as (runner, _):
            while bracket.due:
                for pair in bracket.due:
                    fixtures += both_sides(2 * len(pairs), entries[pair.first], entries[pair.second], setups[pair.maze])
                    pairs.append(pair)
                store.plan(fixtures)
                with closing(_play(fixtures, runner, store)) as matches:
                    for played in matches:
                        note(played)
                store.finish(stored)
                lines = defaultdict(list)
                for match in store.matches():
                    lines[pairs[match.number // 2]].append(MatchLine.of(match))
                bracket = knockout.bracket(lines)
                if store.unplayed():
                    break
        return bracket

    def _stored_entries(self) -> dict[str, StoredEntry]:
        return {entry.name: _stored(entry, self.compile) for entry in self.entries}

    def _secret_of_folder(self, store: Store) -> int:
        """The first run that has no seed makes one. Later runs keep it, so that they can reuse its matches.

        One that a single person could work out, as after a trial with shipped bots, is not kept for a contest.
        """
        private = len({entry.key for entry in self.entries if isinstance(entry.spec.place, Path)})
        secret = store.setting("secret")
        if secret is None or (private >= SMALLEST_CONTEST and secret == store.setting("trial secret")):
            secret = str(secret_from((entry.key for entry in self.entries), self.mazes.maps))
            if private <= 1:
                store.remember("trial secret", secret)
            store.remember("secret", secret)
        return int(secret)

    def _fixtures(self) -> Iterator[Fixture]:
        entries, numbers = {entry.name: entry for entry in self.entries}, count(step=2)
        for setup in self._kept_setups or self.mazes.setups(self.mazes_per_recipe):
            for first, second in self.pairings:
                yield from both_sides(next(numbers), entries[first], entries[second], setup)


def _play(fixtures: Iterable[Fixture], runner: Runner, store: Store) -> Generator[Played, None, None]:
    with closing(runner.play(fixture for fixture in fixtures if not store.has(fixture))) as matches:
        for fixture, match in matches:
            if isinstance(match, PlayedMatch):
                store.add(fixture, match)
            yield fixture, match


def _stored(entry: Entry, compile: bool) -> StoredEntry:
    place = entry.spec.place
    text = f"{place if isinstance(place, str) else place.absolute()}{entry.spec.settings}"
    return StoredEntry(os.fsencode(text), entry.key, compile and not isinstance(entry.code, Sources))
