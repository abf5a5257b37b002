"""`foray compare` for bots that live in this process, as policies do."""

from pathlib import Path

from foray.env.settings import check_limits, check_record, check_rules, map_of, whole_number
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import LARGEST_LIMIT, Limits
from foray.formats.maps import DEFAULT_MAP, Map, read_rng_seed
from foray.game.rules import Rules, Simulation
from foray.league.comparison import Comparison
from foray.league.mazes import Mazes
from foray.league.statistics import Sprt
from foray.loading.opening import BotLike, open_bot
from foray.pool.in_process import InProcessPool
from foray.pool.jobs import NamedBot
from foray.pool.runner import Runner

LOSSES_KEPT = 3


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
    """Play both sides of maze after maze, until `games` are played or `sprt` decides. A level match is a draw."""
    check_rules(rules or Rules())
    check_record("simulation", simulation or Simulation(), Simulation)
    check_limits(limits)
    bots = {"new": open_bot(new), "old": open_bot(old)}
    first, second = (NamedBot(bot.name, key, bot) for key, bot in bots.items())
    mazes = Mazes(
        [map_of(map)],
        None if seed is None else read_rng_seed(seed),
        rules or Rules(),
        simulation or Simulation(),
    )
    runner = Runner(limits or Limits(), InProcessPool)
    comparison = Comparison(first, second, [], Tiebreak.DRAW, LOSSES_KEPT)
    comparison.run(runner, mazes, whole_number("games", games, 1, LARGEST_LIMIT), sprt, lambda played: None)
    return comparison
