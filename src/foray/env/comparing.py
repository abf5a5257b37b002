"""`foray compare` for bots that live in this process, as policies do."""

from collections.abc import Generator, Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

from foray.env.settings import whole_number
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import LARGEST_LIMIT, Limits
from foray.formats.maps import DEFAULT_MAP, Map, load_map, read_rng_seed
from foray.game.rules import Rules, Simulation
from foray.league.comparison import Comparison
from foray.league.entries import Content, Entry
from foray.league.matches import Fixture, PlayedMatch
from foray.league.mazes import Mazes
from foray.league.runner import Played, Runner
from foray.league.statistics import Sprt
from foray.loading.bot_code import BotSpec
from foray.loading.opening import BotLike, open_bot
from foray.match.play import play_match
from foray.sandbox.bot import Bot

LOSSES_KEPT = 3


@dataclass(frozen=True)
class _ThisProcess(Runner):
    bots: Mapping[str, Bot] = field(default_factory=dict)
    """By the key of their entrants' content."""

    def play(self, entrants: Iterable[Entry], fixtures: Iterable[Fixture]) -> Generator[Played, None, None]:
        for fixture in fixtures:
            job = fixture.job(self.limits)
            match = play_match(job.setup, self.bots[job.red], self.bots[job.blue], job.limits)
            yield fixture, PlayedMatch.of(match)


def compare(
    new: BotLike,
    old: BotLike,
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
    bots = {"new": open_bot(new), "old": open_bot(old)}
    first, second = (Entry(side.name, BotSpec(side.name), Content(b"", key)) for key, side in bots.items())
    mazes = Mazes(
        [map if isinstance(map, Map) else load_map(map)],
        None if seed is None else read_rng_seed(seed),
        rules or Rules(),
        simulation or Simulation(),
    )
    runner = _ThisProcess(limits or Limits(), jobs=1, game_seconds=inf, bots=bots)
    comparison = Comparison(first, second, [], Tiebreak.DRAW, LOSSES_KEPT)
    comparison.run(runner, mazes, whole_number("games", games, 1, LARGEST_LIMIT), sprt, lambda played: None)
    return comparison
