"""A side's observations, worked out from its worlds. They are what an environment would give."""

from dataclasses import replace

from foray.game.basics import ANTS_PER_TEAM, Tally, Team
from foray.game.estimation.state_from_worlds import estimate
from foray.game.grid import Grid
from foray.game.observation.centred import CENTRED_SIZE, CentredWriter
from foray.game.observation.flat import FlatWriter, flat_size
from foray.game.observation.floats import FLOAT_BYTES
from foray.game.observation.moves import MOVE_COUNT
from foray.game.observation.planes import IN_SIGHT, OwnPlanes
from foray.game.rules import Rules, Simulation
from foray.game.state import State
from foray.game.world import World


class Observations:
    """Make one from a match's first world, and `show` it each world. The other methods then give an array's bytes.

    Each is in row-major order and little-endian, and is overwritten after the next `show`.
    """

    def __init__(self, world: World, rules: Rules, max_ticks: int) -> None:
        board = world.board
        self.team = world.team
        self._grid = Grid(board.width, board.height, board.border_x, board.walls)
        self._rules = replace(rules, fog=world.fog is not None)
        self._simulation = Simulation(world.timestep_ms, max_ticks)
        self._drawn = OwnPlanes(board.width, board.height)
        self._writer = self._drawn.writer
        self._has_walls = False
        self._score, self._last_bank_tick = Tally(0, 0), 0
        self._masks = bytearray(ANTS_PER_TEAM * MOVE_COUNT)
        self._centred, self._flat = bytearray(), bytearray()
        self._centred_writer: CentredWriter | None = None
        self._flat_writer: FlatWriter | None = None

    def show(self, world: World) -> None:
        if world.score != self._score:
            self._score, self._last_bank_tick = world.score, world.tick
        # The estimate puts unseen enemies out of sight, so they are not drawn. Their readings are the world's.
        state = estimate(world, self._grid, self._rules, self._simulation)
        state.last_bank_tick = self._last_bank_tick
        self.show_state(state, world.team)
        readings = [IN_SIGHT, IN_SIGHT, IN_SIGHT]
        for unseen in world.unseen:
            readings[unseen.id] = unseen.distances
        self._writer.write_readings(world.team, (readings[0], readings[1], readings[2]))

    def show_state(self, state: State, team: Team) -> None:
        """Look at any position on the same board, such as a model's, as either team."""
        self.team = team
        if not self._has_walls:
            self._writer.draw_board(state)
            self._has_walls = True
        self._writer.forget_state()
        self._writer.update(state, 0)

    def planes(self) -> memoryview:
        """The key `observation`: uint8, (9, height, width)."""
        return self._writer.planes_of(self.team)

    def features(self) -> memoryview:
        """int16, (3, 16)."""
        return self._writer.features_of(self.team)

    def action_mask(self) -> memoryview:
        """int8, (3, 5)."""
        self._writer.copy_masks(self.team, self._masks)
        return memoryview(self._masks)

    def centred(self) -> memoryview:
        """float32, (3, CENTRED_SIZE)."""
        writer = self._centred_writer
        if writer is None:
            writer = self._centred_writer = CentredWriter(self._grid.width, self._grid.height)
            self._centred = bytearray(ANTS_PER_TEAM * CENTRED_SIZE * FLOAT_BYTES)
        writer.write(self.planes(), self.features(), memoryview(self._centred))
        return memoryview(self._centred)

    def flat(self) -> memoryview:
        """float32, (flat_size(width, height),)."""
        writer = self._flat_writer
        if writer is None:
            writer = self._flat_writer = FlatWriter(self._grid.width, self._grid.height)
            self._flat = bytearray(flat_size(self._grid.width, self._grid.height) * FLOAT_BYTES)
        writer.write(self.planes(), self.features(), memoryview(self._flat))
        return memoryview(self._flat)
