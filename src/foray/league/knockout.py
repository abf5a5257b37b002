"""A knockout. Its bracket is worked out afresh from the matches played so far, so it has no state to lose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from typing import NamedTuple

from foray.errors import ForayError
from foray.formats.setup import Setup
from foray.league.mazes import Mazes
from foray.league.points import Results
from foray.league.public import MatchLine

ROUND_NAMES = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}


class Seeded(NamedTuple):
    """An entry of a knockout. `seed` is its place in the order of seeding, from 1."""

    seed: int
    name: str


class Pair(NamedTuple):
    """Two matches to play, one with each entry as Red. `maze` is an index into `Knockout.setups`."""

    round: int
    maze: int
    first: str
    second: str


@dataclass(slots=True)
class KnockoutPairing:
    """A place in the bracket. An entry is None until it is known, and `results` are those of the first."""

    first: Seeded | None
    second: Seeded | None
    is_bye: bool = False
    results: Results = field(default_factory=Results)
    matches: list[MatchLine] = field(default_factory=list)
    winner: str | None = None
    by_seeding: bool = False
    """Whether it was still level after the extra mazes."""
    due: list[Pair] = field(default_factory=list)

    @property
    def entries(self) -> list[Seeded]:
        return [entry for entry in (self.first, self.second) if entry is not None]


class Round(NamedTuple):
    name: str
    pairings: list[KnockoutPairing]


@dataclass(frozen=True, slots=True)
class Bracket:
    knockout: "Knockout"
    rounds: list[Round]

    @property
    def due(self) -> list[Pair]:
        """What can be played now. It is empty only when there is a champion."""
        return [pair for round in self.rounds for pairing in round.pairings for pair in pairing.due]

    @property
    def champion(self) -> str | None:
        return self.rounds[-1].pairings[0].winner

    def reached(self) -> dict[str, str]:
        """How far each of its entries has come: "Champion", or the name of a round."""
        reached = {entry.name: round.name for round in self.rounds for each in round.pairings for entry in each.entries}
        return reached if self.champion is None else reached | {self.champion: "Champion"}


@dataclass(frozen=True)
class Knockout:
    """`seeds` are the entries' names, best first. The best two can meet only in the final, and the best get the byes.

    A pairing plays both sides of `mazes` mazes. While it is level it plays one more, up to `extra_mazes` of them, and
    after that the better seed goes on.
    """

    seeds: Sequence[str]
    mazes: int = 3
    extra_mazes: int = 3

    def __post_init__(self) -> None:
        if len(self.seeds) < 2 or len(set(self.seeds)) < len(self.seeds):
            raise ForayError("a knockout needs at least two entries, each with a name of its own")
        if self.mazes < 1 or self.extra_mazes < 0:
            raise ForayError("a knockout needs at least one maze for each pairing")

    @property
    def rounds(self) -> int:
        return (len(self.seeds) - 1).bit_length()

    def setups(self, mazes: Mazes) -> list[Setup]:
        """The mazes that a `Pair` can name. Each round has its own, unless drawn maps are all that there is."""
        wanted = self.rounds * (self.mazes + self.extra_mazes)
        return list(islice(cycle(replace(mazes, purpose="knockout").setups()), wanted))

    def bracket(self, played: Mapping[Pair, Sequence[MatchLine]]) -> Bracket:
        """The bracket after these matches. A pair counts once both of its matches are there."""
        places = [1]
        for _ in range(self.rounds):
            places = [seed for place in places for seed in (place, 2 * len(places) + 1 - place)]
        entries = [Seeded(seed, self.seeds[seed - 1]) if seed <= len(self.seeds) else None for seed in places]
        rounds = []
        for round in range(self.rounds):
            pairings = list(map(KnockoutPairing, entries[::2], entries[1::2]))
            for pairing in pairings:
                self._settle(pairing, round, played)
            rounds.append(Round(ROUND_NAMES.get(len(pairings), f"Round of {len(entries)}"), pairings))
            entries = [next((each for each in met.entries if each.name == met.winner), None) for met in pairings]
        return Bracket(self, rounds)

    def _settle(self, pairing: KnockoutPairing, round: int, played: Mapping[Pair, Sequence[MatchLine]]) -> None:
        first, second, results = pairing.first, pairing.second, pairing.results
        if first is None or second is None:
            if round == 0:
                pairing.is_bye, pairing.winner = True, pairing.entries[0].name
            return
        most = self.mazes + self.extra_mazes
        for index in range(most):
            if index >= self.mazes and (pairing.due or results.wins != results.losses):
                break
            pair = Pair(round, round * most + index, first.name, second.name)
            if len(matches := played.get(pair, ())) < 2:
                pairing.due.append(pair)
                continue
            for match in matches:
                results.add(match.verdict, match.team_of(first.name))
                pairing.matches.append(match)
        if not pairing.due:
            pairing.by_seeding = results.wins == results.losses
            ahead = first if results.wins > results.losses else second
            pairing.winner = (min(first, second) if pairing.by_seeding else ahead).name
