"""Where a compiled bot's fuel went in a match."""

from random import Random

from foray.game.basics import Team
from foray.match.play import Match
from foray.match.replaying import turns
from foray.sandbox.bot import Bot
from foray.sandbox.profiler import Profile, Profiler

MEASURED_FUEL = 10_000_000
"""About how much of a match is measured call by call, which is slow."""


def fuel_by_function(bot: Bot, profiling_module: bytes, match: Match, team: Team) -> Profile:
    """An estimate for the whole match, from the heaviest tick and a sample of the others. `bot` played it."""
    fuel = match.record.fuel.of(team).ticks
    heaviest = fuel.index(max(fuel))
    others = [tick for tick in range(len(fuel)) if tick != heaviest]
    one_in = max(1, min(len(others), (sum(fuel) - max(fuel)) // MEASURED_FUEL))
    # At random, since a bot may well do its heavy work on every nth tick.
    weights = dict.fromkeys(Random(0).sample(others, len(others) // one_in), one_in) | {heaviest: 1}
    profiler = Profiler(profiling_module, match.record.limits)
    # Reporting calls burns fuel, so a bot that watches its fuel is told what it was told in the match.
    side = bot.start(team, match.replay.setup.rng_seed, match.record.limits)
    if side.gauge is not None:
        side.gauge.keep_readings()
    for tick, (world, _) in enumerate(turns(match.replay, team)):
        readings = []
        if side.gauge is not None:
            side.turn(world)
            readings = side.gauge.take_readings()
        if not profiler.tick(world, weights.get(tick, 0), readings):
            break
    return profiler.profile
