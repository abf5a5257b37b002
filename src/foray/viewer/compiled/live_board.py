"""The board of a match that is being played by hand. It is told one team's worlds, and nothing else."""

from foray.game.world import World
from foray.viewer.compiled.fog_view import WORLDS_RECALLED, known_scenery, view_of


class LiveBoard:
    """It keeps the view of the latest world, and of the one before, from which the ants are drawn walking."""

    def __init__(self, first: World) -> None:
        self.scenery = known_scenery(first, "")
        self.worlds = [first]
        self.latest = view_of(self.worlds)
        self.previous = self.latest

    def add(self, world: World) -> None:
        """Take the next world. If some were skipped, as in a second tab, the view starts afresh from this one."""
        tick = self.latest.frame.tick
        if world.tick == tick:
            return
        follows = world.tick == tick + 1
        self.worlds = [*self.worlds[1 - WORLDS_RECALLED :], world] if follows else [world]
        view = view_of(self.worlds)
        self.previous, self.latest = self.latest if follows else view, view
