"""One tick's position, in the terms that empress plans in."""

from dataclasses import dataclass, replace

from foray.bots.planning.atlas import BEYOND, Atlas, Steps
from foray.bots.planning.budget import Budget
from foray.sdk import ModelAnt, Rules, Tracker, World

RULES = Rules()
"""A world does not show the rules. Under others, empress's timing is off but it plays on."""

MOST_LANE_TILES = 40_000  # A model searches the board for each large seed. This is how much of that it can afford.
BUDDING_TICKS = 60
BUSY_TICKS = 5  # An enemy that is raiding is taken to be this slow to come back and defend.


@dataclass(slots=True, eq=False)
class Piece:
    """An ant of either team."""

    id: int
    cell: int
    """For an enemy that fog hides this is a guess, and `steps` counts from the nearest cell where it can be."""
    steps: Steps
    charge: int
    load: int
    immune_ticks: int
    can_move: bool
    is_abroad: bool
    is_seen: bool
    lag: int = 0

    def arrival(self, cell: int) -> int:
        """In how many ticks it can be on a cell, at the soonest."""
        steps = self.steps[cell]
        return steps if self.can_move or steps == 0 else steps + 1


def trackable(world: World) -> World:
    """The world for a tracker. On a large board with many large seeds, it passes them off as ordinary ones."""
    tiles = world.board.width * world.board.height
    return replace(world, large_seeds=[]) if len(world.large_seeds) * tiles > MOST_LANE_TILES else world


class Position:
    def __init__(self, world: World, tracker: Tracker, atlas: Atlas, budget: Budget) -> None:
        self.atlas = atlas
        self.budget = budget
        grid = atlas.grid
        rough_work = 200 + 4 * (len(world.seeds) + len(world.jelly)) + (len(grid.floor) + len(world.jelly) ** 2) // 30
        budget.need(rough_work + len(world.unseen) * min(len(grid.floor), 40 * (grid.width + grid.height)))
        model = tracker.update(trackable(world))
        seen = [enemy.id for enemy in world.enemies]

        def piece(ant: ModelAnt, is_seen: bool) -> Piece:
            cell, is_abroad = grid.cell(ant.tile), ant.role == "raider"
            if is_seen:
                steps, charge, can_move = atlas.steps_from(cell), ant.charge, ant.can_move_this_tick
            else:
                steps = atlas.steps_from_any([grid.cell(tile) for tile in tracker.whereabouts(ant.id)])
                charge, can_move = RULES.move_resolution, True
            charge = min(charge, RULES.move_resolution)
            return Piece(ant.id, cell, steps, charge, ant.load, ant.immune_ticks, can_move, is_abroad, is_seen)

        self.ants = [piece(ant, True) for ant in model.ants(world.team)]
        self.enemies = [piece(ant, ant.id in seen) for ant in model.ants(world.team.other)]
        for enemy in self.enemies:
            enemy.lag = min(BUSY_TICKS, atlas.to_my_gates[enemy.cell]) if enemy.is_abroad and enemy.is_seen else 0
        budget.need(rough_work)
        self.jelly = [grid.cell(node.tile) for node in world.jelly]
        self.own_jelly = sum(atlas.is_home(cell) for cell in self.jelly)
        self.loot = [grid.cell(tile) for tile in world.enemy_seeds]
        self.own_seeds = [cell for cell in map(grid.cell, world.seeds) if atlas.is_home(cell)]
        nodes = [(ticks, grid.cell(tile)) for tile, ticks in model.jelly_clocks().items()]
        clocks = [ticks for ticks, cell in nodes if atlas.is_home(cell)]
        self.budding = [cell for ticks, cell in sorted(nodes) if 0 < ticks <= BUDDING_TICKS and not atlas.is_home(cell)]
        """The enemy's jelly that is about to grow back."""
        self.calm_ticks = 0 if any(enemy.immune_ticks for enemy in self.enemies) else min(clocks, default=BEYOND)
        """For how long no enemy can be immune."""
        self.weights = bytearray(len(grid.floor))
        """What the seeds on each cell weigh."""
        for tile in world.seeds:
            self.weights[grid.cell(tile)] = 1
        for seed in world.large_seeds:
            self.weights[grid.cell(seed.tile)] = min(100, max(seed.value, model.load_on(seed.tile)))

    def deadline(self, cell: int) -> int:
        """In how many ticks the first enemy can be expected on a cell of its own half."""
        first, second, third = self.enemies
        return min(first.arrival(cell) + first.lag, second.arrival(cell) + second.lag, third.arrival(cell) + third.lag)

    def is_safe(self, ant: Piece, cell: int) -> bool:
        """Whether an ant that moves to a cell is sure to live through the tick."""
        is_home = self.atlas.is_home(cell)
        threats = (enemy for enemy in self.enemies if enemy.immune_ticks > 0 or not is_home)
        return ant.immune_ticks > 0 or all(enemy.arrival(cell) > 1 for enemy in threats)
