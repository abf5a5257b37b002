"""Roaming: what a raider does while every seed is covered.

A light raider is faster than a soldier, and few soldiers follow it perfectly. So it runs to random places that it can
get to first, until some chase leaves it nearer to a seed than its pursuer is.
"""

from foray.bots.planning.atlas import BEYOND
from foray.bots.planning.position import Piece, Position
from foray.sdk import Random

PLACES_TRIED = 12
LONGEST_RUN = 14
PER_STEP_RUN = 0.5  # What a place gains for each step from the raider, where a step from the goal costs 1,
PER_STEP_TRAPPED = 4.0  # and what it loses for each step down a dead end.


def is_open(position: Position, ant: Piece, cell: int) -> bool:
    """Whether the ant gets to a cell before any enemy, with time to leave it if it lies down a dead end."""
    steps = ant.steps[cell] + 2 * position.atlas.dead_end_depth[cell]
    return steps < BEYOND and all(steps < enemy.arrival(cell) for enemy in position.enemies)


def place_to_run_to(position: Position, ant: Piece, goals: list[int], dice: Random) -> int | None:
    """The best of a few random open cells of the other half, or None if none is found."""
    atlas, grid = position.atlas, position.atlas.grid
    position.budget.need(100 + 10 * PLACES_TRIED + len(goals))
    to_goal = atlas.steps_from(min(goals, key=lambda goal: ant.steps[goal]))
    x, y = grid.tile(ant.cell)
    best, most = None, -1e9
    for _ in range(PLACES_TRIED):
        tile = x + dice.below(LONGEST_RUN + 1) - LONGEST_RUN // 2, y + dice.below(LONGEST_RUN + 1) - LONGEST_RUN // 2
        if not grid.contains(tile):
            continue
        cell = grid.cell(tile)
        if cell != ant.cell and not atlas.is_home(cell) and is_open(position, ant, cell):
            value = PER_STEP_RUN * ant.steps[cell] - to_goal[cell] - PER_STEP_TRAPPED * atlas.dead_end_depth[cell]
            if value > most:
                best, most = cell, value
    return best
