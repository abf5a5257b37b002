"""From the JSON of a side's worlds to its observations."""

from foray.game.observation.from_worlds import Observations
from foray.game.rules import Rules
from foray.game.world import World
from foray.typed.json import decode


class WorldEncoder:
    """Make one from a side's first world, and `show` it every world."""

    def __init__(self, first_world: memoryview, rules: Rules, max_ticks: int) -> None:
        self.observations = Observations(_read(first_world), rules, max_ticks)

    def show(self, world: memoryview) -> None:
        self.observations.show(_read(world))

    def observation(self) -> bytes:
        return bytes(self.observations.planes())

    def features(self) -> bytes:
        return bytes(self.observations.features())

    def action_mask(self) -> bytes:
        return bytes(self.observations.action_mask())

    def centred(self) -> bytes:
        return bytes(self.observations.centred())

    def flat(self) -> bytes:
        return bytes(self.observations.flat())


def _read(text: memoryview) -> World:
    world = decode(text, World)
    if world is None:
        raise ValueError("that is not a world")
    return world
