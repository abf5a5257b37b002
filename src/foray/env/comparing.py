"""`foray compare` for controllers that live in this process, as policies do."""

from collections.abc import Generator, Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

from foray.env.settings import whole_number
from foray.formats.limits import LARGEST_LIMIT, Limits
from foray.formats.maps import DEFAULT_MAP, Map, load_map, read_seed
from foray.game.rules import Rules, Simulation
from foray.league.comparison import Comparison
from foray.league.entrants import Content, Entrant
from foray.league.games import Fixture, Game, Tiebreak
from foray.league.mazes import Mazes
from foray.league.statistics import Sprt
from foray.league.venue import Played, Venue
from foray.match.controllers import Controller, Player, open_controller
from foray.match.play import play_match
from foray.match.programs import NamedBot

LOSSES_KEPT = 3


@dataclass(frozen=True)
class _ThisProcess(Venue):
    controllers: Mapping[str, Controller] = field(default_factory=dict)
    """By the key of their entrants' content."""

    def play(self, entrants: Iterable[Entrant], fixtures: Iterable[Fixture]) -> Generator[Played, None, None]:
        for fixture in fixtures:
            job = fixture.job(self.limits)
            match = play_match(job.setup, self.controllers[job.red], self.controllers[job.blue], job.limits)
            yield fixture, Game.of(match)


def compare(
    new: Player,
    old: Player,
    *,
    games: int = 200,
    sprt: Sprt | None = None,
    map: str | Path | Map = DEFAULT_MAP,
    seed: int | str | None = None,
    rules: Rules | None = None,
    simulation: Simulation | None = None,
    limits: Limits | None = None,
) -> Comparison:
    """Play both sides of one maze after another, until `games` are played or `sprt` decides. Level games are draws."""
    controllers = {"new": open_controller(new), "old": open_controller(old)}
    first, second = (Entrant(side.name, NamedBot(side.name), Content(b"", key)) for key, side in controllers.items())
    mazes = Mazes(
        [map if isinstance(map, Map) else load_map(map)],
        None if seed is None else read_seed(seed),
        rules or Rules(),
        simulation or Simulation(),
    )
    venue = _ThisProcess(limits or Limits(), jobs=1, game_seconds=inf, controllers=controllers)
    comparison = Comparison(first, second, [], Tiebreak.DRAW, LOSSES_KEPT)
    comparison.run(venue, mazes, whole_number("games", games, 1, LARGEST_LIMIT), sprt, lambda played: None)
    return comparison
