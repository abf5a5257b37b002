"""From a match's worlds to an environment's observations."""

from foray.env.compiled.observations import IN_SIGHT, ObservationAddresses, ObservationWriter
from foray.game.estimation.state_from_worlds import estimate
from foray.game.grid import Grid
from foray.game.rules import Rules, Simulation
from foray.game.world import World
from foray.typed.json import decode


class WorldEncoder:
    """Only the observation of the world's own team is true. `rules.fog` must say whether the match has fog."""

    def __init__(self, observations_at: ObservationAddresses, rules: Rules, simulation: Simulation) -> None:
        self.writer = ObservationWriter(observations_at)
        self.rules = rules
        self.simulation = simulation

    def show(self, text: memoryview) -> None:
        world = decode(text, World)
        if world is None:
            raise ValueError("that is not a world")
        board = world.board
        grid = Grid(board.width, board.height, board.border_x, board.walls)
        # The estimate puts unseen enemies out of sight, so they are not drawn. Their readings are the world's.
        self.writer.begin(estimate(world, grid, self.rules, self.simulation), 0)
        readings = [IN_SIGHT, IN_SIGHT, IN_SIGHT]
        for unseen in world.unseen:
            readings[unseen.id] = unseen.distances
        self.writer.write_readings(world.team, (readings[0], readings[1], readings[2]))
