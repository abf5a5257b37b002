"""`foray.play`, which loads two bots and plays a match between them."""

from pathlib import Path

from foray.first_match import open_bots
from foray.formats.compiled.limits import Limits
from foray.formats.maps import DEFAULT_MAP, Map
from foray.formats.setup import new_setup
from foray.game.rules import Rules, Simulation
from foray.loading.opening import BotLike
from foray.match.play import Match, play_match


def play(
    red: BotLike,
    blue: BotLike,
    *,
    map: str | Path | Map = DEFAULT_MAP,
    seed: int | str | None = None,
    rules: Rules | None = None,
    simulation: Simulation | None = None,
    limits: Limits | None = None,
) -> Match:
    """Play a match. Each side is a shipped bot's name, a file, or a function from World to Action."""
    setup = new_setup(map, seed, rules, simulation)
    first, second = open_bots([red, blue])
    return play_match(setup, first, second, limits or Limits())
