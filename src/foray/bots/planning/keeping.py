"""Keeping a seed. A raider that steps on a soldier is tagged, and the seed falls where it was.

So a soldier that can always get to some seed first cannot lose by a sweep, unless an enemy has jelly.
"""

from foray.bots.planning.jobs import Job, Task
from foray.bots.planning.position import RULES, Piece, Position

MOST_SEEDS = 24
SPARE_TICKS = 2
RETURN_STEPS = 20  # What it costs a raider to become the keeper, beyond its walk,
CHANGE_STEPS = 6  # and what any change of keeper costs.


def choose_keeper(position: Position, last: int) -> Piece:
    seeds = position.own_seeds[:MOST_SEEDS]

    def cost(ant: Piece) -> int:
        steps = min([ant.steps[seed] for seed in seeds], default=0)
        return steps + RETURN_STEPS * ant.is_abroad + ant.immune_ticks + CHANGE_STEPS * (ant.id != last)

    return min(position.ants, key=cost)


def all_out_jobs(position: Position, keeper: Piece) -> list[Job]:
    """The keeper goes after the enemy that threatens most, and the others raid."""
    mark = min(position.enemies, key=lambda enemy: (-enemy.load, not enemy.is_abroad, enemy.steps[keeper.cell]))
    return [Job(Task.MARK if ant is keeper else Task.RAID, mark.id, 0.0, 0.0) for ant in position.ants]


def kept_cell(position: Position, keeper: Piece, planned: int) -> int:
    """The planned cell, unless the keeper would be too late from there for every seed of its half."""
    atlas, seeds = position.atlas, position.own_seeds[:MOST_SEEDS]
    position.budget.need(20 + 4 * len(seeds))
    if not seeds or any(_spare_ticks(position, planned, seed) >= SPARE_TICKS for seed in seeds):
        return planned
    seed = max(seeds, key=lambda seed: (min(_spare_ticks(position, keeper.cell, seed), 1), -keeper.steps[seed]))
    cell = atlas.nearer(keeper.cell, atlas.steps_from(seed))
    return cell if position.is_safe(keeper, cell) else planned


def _spare_ticks(position: Position, cell: int, seed: int) -> int:
    """By how much a soldier that steps to a cell is still first at a seed."""
    if cell == seed:
        return SPARE_TICKS
    walk = -(-position.atlas.steps_from(cell)[seed] * RULES.move_resolution // RULES.soldier_speed)
    return min(enemy.steps[seed] for enemy in position.enemies) - walk - 1
