"""Where the enemies that fog hides may be."""

from foray.game.basics import Role, Tile, steps_apart
from foray.game.fog import NOISE, SIGHT
from foray.game.grid import Grid
from foray.game.rules import Rules
from foray.game.state import AntState
from foray.game.world import World
from foray.game.world_parts import Enemy, Unseen


def possible_tiles(grid: Grid, world: World, unseen: Unseen) -> list[Tile]:
    """The floor tiles that agree with the readings, sorted. The true one is among them."""
    tiles = [grid.tile(cell) for cell, floor in enumerate(grid.floor) if floor]
    return [tile for tile in tiles if _agrees(tile, world, unseen)]


def all_enemies(grid: Grid, world: World, last_known: tuple[AntState, AntState, AntState], rules: Rules) -> list[Enemy]:
    """The three enemies. One that is unseen is put on the possible tile nearest to where it was last thought to be."""
    if not world.unseen:
        return world.enemies
    guessed = [_guess(grid, world, unseen, last_known[unseen.id], rules) for unseen in world.unseen]
    return sorted(world.enemies + guessed, key=lambda enemy: enemy.id)


def _guess(grid: Grid, world: World, unseen: Unseen, ant: AntState, rules: Rules) -> Enemy:
    last = grid.tile(ant.cell)
    x, y = last
    if not _agrees(last, world, unseen):
        x, y = min(possible_tiles(grid, world, unseen), key=lambda tile: steps_apart(tile, last), default=last)
    immune_ticks = max(0, ant.immune_ticks - 1)
    if grid.half(grid.cell((x, y))) is ant.team:
        return Enemy(ant.id, x, y, Role.SOLDIER, 0, 0, 0, immune_ticks)
    load = rules.load(ant.carrying, ant.carrying_large)
    return Enemy(ant.id, x, y, Role.RAIDER, ant.carrying, ant.carrying_large, load, immune_ticks)


def _agrees(tile: Tile, world: World, unseen: Unseen) -> bool:
    for ant in world.my_agents:
        distance = steps_apart(tile, ant.tile)
        if distance <= SIGHT or abs(distance - unseen.distances[ant.id]) > NOISE:
            return False
    return True
