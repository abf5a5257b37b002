"""Raids greedily, and searches ever deeper for a better move until only 5% of the tick's fuel is left.

The reserve has to pay for one more step of the search. Compiled, the bot gets much deeper on the same fuel:

    foray simulate --red examples/deepening.py --blue border-soldier --max-ticks 50 --logs
    foray simulate --red examples/deepening.py --blue border-soldier --max-ticks 50 --logs --compile
"""

from foray.sdk import Action, Dir, Maze, Model, Routes, Tracker, World, fuel_left

RESERVE = 0.05
FULL_LOAD = 3
SEED_VALUE = 20


class OutOfFuel(Exception):
    pass


class Deepening:
    """The ants take turns to be the one whose moves are searched. The other two follow their plans."""

    def __init__(self, world: World) -> None:
        self.maze = Maze.of(world)
        self.tracker = Tracker()
        self.plans: list[Routes] = []
        self.reserve = 0
        self.ant = 0

    def tick(self, world: World) -> Action:
        self.reserve = int(RESERVE * fuel_left())
        self.ant = world.tick % 3
        model = self.tracker.update(world)
        seeds, home = self.maze.to_seeds(world), self.maze.to_home(world.team)
        self.plans = [seeds if ant.load < FULL_LOAD and world.enemy_seeds else home for ant in world.my_agents]
        tile = world.my_agents[self.ant].tile
        best, depth = self.action(model, self.plans[self.ant].step(tile)), 0
        try:
            while True:
                move = max(self.maze.legal_moves(tile), key=lambda move: self.outlook(model, move, depth))
                best, depth = self.action(model, move), depth + 1
        except OutOfFuel:
            print("depth", depth)
        return best

    def outlook(self, model: Model, move: Dir, depth: int) -> int:
        """How well it goes if the ant makes this move, and then its best `depth` more."""
        if fuel_left() < self.reserve:
            raise OutOfFuel
        after = model.after(self.action(model, move))
        ant = after.agents(after.team)[self.ant]
        value = SEED_VALUE * (2 * after.lead + ant.load) - self.plans[self.ant].distance(ant.tile)
        if depth == 0:
            return value
        return value + max(self.outlook(after, each, depth - 1) for each in self.maze.legal_moves(ant.tile))

    def action(self, model: Model, move: Dir) -> Action:
        ants = model.agents(model.team)
        first, second, third = [move if ant.id == self.ant else self.plans[ant.id].step(ant.tile) for ant in ants]
        return Action(first, second, third)
