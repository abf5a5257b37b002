"""A person's orders to their ants, and the moves that follow from them."""

from dataclasses import dataclass

from foray.game.action import Action
from foray.game.basics import ANTS_PER_TEAM, Dir, Tile, steps_apart
from foray.game.world import World
from foray.sdk.maze import Maze


@dataclass(slots=True)
class _Course:
    """The way that an ant is going, and the turn that it will take as soon as no wall is there."""

    way: Dir = Dir.STOP
    turn: Dir = Dir.STOP


class Steering:
    """One ant is steered, and any may have been sent to a tile. An ant with neither does as the bot advises."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.steered: int | None = 0
        self._last_steered = 0
        self._maze = Maze(world.board)
        self._course = _Course()
        self._goals: dict[int, Tile] = {}

    def see(self, world: World) -> None:
        """Take the next world. An ant that has jumped was tagged, and forgets its orders."""
        for before, after in zip(self.world.my_agents, world.my_agents, strict=True):
            if steps_apart(before.tile, after.tile) > 1:
                self._forget(after.id)
        self.world = world

    def choose(self, ant: int) -> None:
        if ant != self.steered:
            self._course = _Course()
        self.steered = self._last_steered = ant

    def hand_back(self) -> None:
        if self.steered is not None:
            self._forget(self.steered)
        self.steered = None

    def send(self, tile: Tile) -> None:
        """A wall, or floor that is sealed off, stands for the nearest tile that the ant can reach."""
        ant = self._take_hold()
        walks = self._maze.explore(self.world.my_agents[ant].tile, lambda *_: True, lambda walk: walk.tile == tile)
        self._course = _Course()
        self._goals[ant] = min(walks, key=lambda walk: steps_apart(walk.tile, tile)).tile

    def head(self, way: Dir) -> None:
        self._goals.pop(self._take_hold(), None)
        self._course.turn = way

    def halt(self) -> None:
        self._course = _Course()

    @property
    def can_move(self) -> bool:
        """Whether the steered ant has the charge for a step."""
        return self.steered is None or self.world.my_agents[self.steered].can_move_this_tick

    def action(self, advice: Action) -> Action:
        return Action(*(self._move(ant, advice[ant]) for ant in range(ANTS_PER_TEAM)))

    def routes(self) -> list[list[Tile] | None]:
        goals, maze = self._goals, self._maze
        return [maze.to_tile(goals[ant.id]).path(ant.tile) if ant.id in goals else None for ant in self.world.my_agents]

    def _move(self, ant: int, advice: Dir) -> Dir:
        tile, course = self.world.my_agents[ant].tile, self._course
        if ant in self._goals:
            return self._maze.to_tile(self._goals[ant]).step(tile)
        if ant != self.steered:
            return advice
        if self._maze.is_floor(course.turn.of(tile)):
            course.way = course.turn
        return course.way

    def _take_hold(self) -> int:
        """An order that comes while no ant is steered is for the one that last was."""
        self.choose(self._last_steered)
        return self._last_steered

    def _forget(self, ant: int) -> None:
        self._goals.pop(ant, None)
        if ant == self.steered:
            self.halt()
