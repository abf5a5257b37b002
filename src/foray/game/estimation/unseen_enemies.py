"""Where the enemies that fog hides may be."""

from dataclasses import dataclass

from foray.game.basics import ANTS_PER_TEAM, Role, Tile, steps_apart
from foray.game.fog import NOISE, SIGHT
from foray.game.grid import Grid
from foray.game.rules import Rules
from foray.game.state import AntState
from foray.game.world import World
from foray.game.world_parts import Enemy, Unseen

MEETING_STEPS = 2
"""Two ants that are further apart cannot meet in the coming tick."""


def possible_tiles(grid: Grid, world: World, unseen: Unseen) -> list[Tile]:
    """The floor tiles that agree with one world's readings, sorted. The true one is among them."""
    (x, y), reach = world.my_agents[0].tile, unseen.distances[0] + NOISE
    tiles: list[Tile] = []
    for column in range(max(0, x - reach), min(grid.width, x + reach + 1)):
        far = reach - abs(column - x)
        near = max(0, far - 2 * NOISE)
        north, south = range(max(0, y - far), y - near + 1), range(y + max(1, near), min(grid.height, y + far + 1))
        for rows in (north, south):
            for row in rows:
                if grid.floor[grid.cell((column, row))] and _agrees((column, row), world, unseen):
                    tiles.append((column, row))
    return tiles


@dataclass(frozen=True, slots=True)
class Meal:
    """What vanished from a tile of the team's own half in the last tick, which only an enemy can have taken."""

    tile: Tile
    seeds: int
    large_seeds: int
    is_jelly: bool


class Whereabouts:
    """The tiles where each enemy can be, going by all of a team's worlds so far. The true tile is never lost."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self.tiles: list[list[Tile]] = [[] for _ in range(ANTS_PER_TEAM)]
        """By the enemy's id, in no particular order."""
        self.meals: dict[int, Meal] = {}
        """By the id of an unseen enemy, what it has probably just picked up."""
        self._nests: list[Tile] = []
        """Where the enemies' nest can be. It is empty if the match's first world was missed."""
        self._tick = -1
        self._fixtures: list[Meal] = []
        self._seed_tiles: list[Tile] = []
        self._in_danger: list[Enemy] = []
        """The enemies, as the last world showed them, that may have been tagged since."""

    def update(self, world: World) -> None:
        is_next = self._tick >= 0 and world.tick == self._tick + 1
        if world.tick == self._tick:
            return
        for enemy in world.enemies:
            self.tiles[enemy.id] = [enemy.tile]
        for unseen in world.unseen:
            self.tiles[unseen.id] = (
                self._onward(world, unseen) if is_next else possible_tiles(self._grid, world, unseen)
            )
        self.meals.clear()
        if world.fog is not None:
            if world.tick == 0:
                self._find_nest(world)
            self._follow_meals(world, is_next)
            self._in_danger = [
                enemy
                for enemy in world.enemies
                if any(steps_apart(enemy.tile, ant.tile) <= MEETING_STEPS for ant in world.my_agents)
            ]
        self._tick = world.tick

    def _onward(self, world: World, unseen: Unseen) -> list[Tile]:
        """An enemy has taken at most one step, unless it was tagged and is back on its nest."""
        grid, starts = self._grid, self.tiles[unseen.id]
        was_in_danger = any(enemy.id == unseen.id for enemy in self._in_danger)
        if was_in_danger and not self._nests:
            return possible_tiles(grid, world, unseen)
        cells = [grid.cell(tile) for tile in starts]
        cells += [beside for cell in cells for beside in grid.neighbours(cell)]
        if was_in_danger:
            cells += [grid.cell(tile) for tile in self._nests]
        untried = bytearray(grid.floor)
        tiles: list[Tile] = []
        for cell in cells:
            if untried[cell]:
                untried[cell] = 0
                if _agrees(grid.tile(cell), world, unseen):
                    tiles.append(grid.tile(cell))
        # Worlds that were made up for a test need not follow from one another.
        return tiles or possible_tiles(grid, world, unseen)

    def _find_nest(self, world: World) -> None:
        """In a match's first world all three enemies stand on their nest."""
        if len(world.unseen) == ANTS_PER_TEAM:
            _, second, third = world.unseen
            tiles = [tile for tile in self.tiles[0] if _agrees(tile, world, second) and _agrees(tile, world, third)]
            self._nests = [tile for tile in tiles if self._grid.half(self._grid.cell(tile)) is not world.team]
        elif not world.unseen:
            self._nests = [enemy.tile for enemy in world.enemies]
        if world.unseen and self._nests:
            self.tiles = [self._nests for _ in range(ANTS_PER_TEAM)]

    def _follow_meals(self, world: World, is_next: bool) -> None:
        """A seed or jelly that has vanished shows where a raider is."""
        jelly = [node.tile for node in world.jelly]
        if self._seed_tiles == world.seeds + jelly:
            return
        before, self._fixtures, self._seed_tiles = self._fixtures, self._own_fixtures(world), world.seeds + jelly
        # A large seed also leaves its tile by drifting or by a recall, and then as many lie on the half as before.
        lost_large = sum(meal.large_seeds for meal in before) - sum(meal.large_seeds for meal in self._fixtures)
        left = {meal.tile for meal in self._fixtures}
        gone = [meal for meal in before if meal.tile not in left] if is_next else []
        were_taken = lost_large == sum(meal.large_seeds for meal in gone)
        for meal in gone:
            if meal.seeds or meal.is_jelly or were_taken:
                self._blame(meal, world)

    def _own_fixtures(self, world: World) -> list[Meal]:
        large = [seed.tile for seed in world.large_seeds]
        seeds = dict.fromkeys(world.seeds, 0)
        for tile in world.seeds:
            seeds[tile] += 1
        meals = [Meal(tile, count - large.count(tile), large.count(tile), False) for tile, count in seeds.items()]
        meals += [Meal(node.tile, 0, 0, True) for node in world.jelly]
        return [meal for meal in meals if self._grid.half(self._grid.cell(meal.tile)) is world.team]

    def _blame(self, meal: Meal, world: World) -> None:
        is_explained = any(enemy.tile == meal.tile for enemy in world.enemies)
        # An enemy may also have been tagged as it ate, and be there no longer.
        if is_explained or any(steps_apart(enemy.tile, meal.tile) <= 1 for enemy in self._in_danger):
            return
        suspects = [unseen.id for unseen in world.unseen if meal.tile in self.tiles[unseen.id]]
        if suspects:
            self.meals[suspects[0]] = meal
            if len(suspects) == 1:
                self.tiles[suspects[0]] = [meal.tile]


def all_enemies(
    grid: Grid,
    world: World,
    last_known: tuple[AntState, AntState, AntState],
    rules: Rules,
    whereabouts: Whereabouts | None,
) -> list[Enemy]:
    """The three enemies. One that is unseen is put on the possible tile nearest to where it was last thought to be."""
    if not world.unseen:
        return world.enemies
    guessed = [_guess(grid, world, unseen, last_known[unseen.id], rules, whereabouts) for unseen in world.unseen]
    return sorted(world.enemies + guessed, key=lambda enemy: enemy.id)


def _guess(
    grid: Grid, world: World, unseen: Unseen, ant: AntState, rules: Rules, whereabouts: Whereabouts | None
) -> Enemy:
    last = grid.tile(ant.cell)
    x, y = last
    if whereabouts is not None or not _agrees(last, world, unseen):
        tiles = possible_tiles(grid, world, unseen) if whereabouts is None else whereabouts.tiles[ant.id]
        x, y = min(tiles, key=lambda tile: steps_apart(tile, last), default=last)
    carrying, carrying_large, immune_ticks = ant.carrying, ant.carrying_large, max(0, ant.immune_ticks - 1)
    if whereabouts is not None and ant.id in whereabouts.meals:
        meal = whereabouts.meals[ant.id]
        (x, y), carrying, carrying_large = meal.tile, carrying + meal.seeds, carrying_large + meal.large_seeds
        immune_ticks = max(0, rules.jelly_immunity_ticks - 1) if meal.is_jelly else immune_ticks
    if grid.half(grid.cell((x, y))) is ant.team:
        return Enemy(ant.id, x, y, Role.SOLDIER, 0, 0, 0, immune_ticks)
    return Enemy(
        ant.id, x, y, Role.RAIDER, carrying, carrying_large, rules.load(carrying, carrying_large), immune_ticks
    )


def _agrees(tile: Tile, world: World, unseen: Unseen) -> bool:
    for ant in world.my_agents:
        distance = steps_apart(tile, ant.tile)
        if distance <= SIGHT or abs(distance - unseen.distances[ant.id]) > NOISE:
            return False
    return True
