"""The SDK as other languages see it. Each function here is `foray_NAME` in the library.

The bindings for C, Rust and Zig, and the code that carries values across, are all made from these signatures.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple, TypeAlias

from foray import sdk
from foray.sdk import (
    Action,
    Agent,
    Board,
    Dir,
    Maze,
    Model,
    ModelAnt,
    Random,
    Routes,
    Rules,
    Tally,
    Team,
    Tile,
    Tracker,
    Unseen,
    Walk,
    World,
    draw,
)

I64: TypeAlias = Annotated[int, "i64"]
"""An int that crosses whole. A plain one crosses as 32 bits, and stops at the largest such number."""


class JellyClock(NamedTuple):
    """A node of jelly, and the ticks until it has grown back, which is 0 for one that is there."""

    tile: Tile
    ticks: int


class Arrival(NamedTuple):
    """A tile that a search could step on, and the number of steps that it would have taken by then."""

    tile: Tile
    steps: int


def world_copy(world: World) -> World:
    """The same world, to keep after the tick has ended."""
    return world


def world_enemy_seeds(world: World) -> list[Tile]:
    """The seeds on the other half, which are the ones that this team can take."""
    return world.enemy_seeds


def dir_of(direction: Dir, tile: Tile) -> Tile:
    """The tile that lies this way from a tile, whether or not it is floor."""
    return direction.of(tile)


def team_other(team: Team) -> Team:
    """The team that it plays against."""
    return team.other


def steps_apart(tile: Tile, other: Tile) -> int:
    """The number of steps between two tiles if there were no walls."""
    return sdk.steps_apart(tile, other)


def rules_default() -> Rules:
    """The constants of a match that changes none."""
    return Rules()


def rules_load(rules: Rules, carrying: int, carrying_large: int) -> int:
    """What that many ordinary and large seeds weigh, and are worth."""
    return rules.load(carrying, carrying_large)


def rules_raider_speed(rules: Rules, load: int) -> int:
    """The charge that a raider gains in a tick."""
    return rules.raider_speed(load)


def maze_of(world: World) -> Maze:
    """The world's maze. It is built once a match, so call this on every tick."""
    return Maze.of(world)


def maze_board(maze: Maze) -> Board:
    """The board that it was made from."""
    return maze.board


def maze_is_floor(maze: Maze, tile: Tile) -> bool:
    """False for a wall and for a tile off the board."""
    return maze.is_floor(tile)


def maze_tiles(maze: Maze) -> list[Tile]:
    """Every floor tile, sorted."""
    return maze.tiles()


def maze_half(maze: Maze, tile: Tile) -> Team:
    """Whose half a tile of the board is on."""
    return maze.half(tile)


def maze_last_column(maze: Maze, team: Team) -> int:
    """The x of the team's column that lies next to the other half."""
    return maze.last_column(team)


def maze_border(maze: Maze, team: Team) -> list[Tile]:
    """The floor tiles of the team's last column."""
    return list(maze.border(team))


def maze_neighbours(maze: Maze, tile: Tile) -> list[Tile]:
    """The floor tiles one step away, in the order N, S, E, W."""
    return maze.neighbours(tile)


def maze_legal_moves(maze: Maze, tile: Tile) -> list[Dir]:
    """The directions that lead to floor, in the order N, S, E, W, and then Stop."""
    return maze.legal_moves(tile)


def maze_whereabouts(maze: Maze, world: World, unseen: Unseen) -> list[Tile]:
    """The tiles where an enemy that fog hides may be, going by this world alone."""
    return maze.whereabouts(world, unseen)


def maze_distance(maze: Maze, start: Tile, goal: Tile) -> int:
    """The number of steps between two tiles, or FAR. Each new goal costs a search, and a new start does not."""
    return maze.distance(start, goal)


def maze_to_tile(maze: Maze, goal: Tile) -> Routes:
    """The walks to one tile."""
    return maze.to_tile(goal)


def maze_to_nearest(maze: Maze, goals: list[Tile], avoid: list[Tile]) -> Routes:
    """The walks to the nearest of the goals. Tiles to avoid count as walls, even if they are goals."""
    return maze.to_nearest(goals, avoid)


def maze_to_seeds(maze: Maze, world: World, avoid: list[Tile]) -> Routes:
    """The walks to the nearest seed that this team can take."""
    return maze.to_seeds(world, avoid)


def maze_to_border(maze: Maze, team: Team) -> Routes:
    """The walks to the nearest floor tile of the team's last column."""
    return maze.to_border(team)


def maze_to_home(maze: Maze, team: Team, avoid: list[Tile]) -> Routes:
    """The walks to the nearest tile of the team's half."""
    return maze.to_home(team, avoid)


def maze_explore(
    maze: Maze, start: Tile, may_enter: Callable[[Arrival], bool], until: Callable[[Walk], bool]
) -> list[Walk]:
    """The walks outward from a tile, shortest first, over the tiles that `may_enter` allows, until `until` is true."""
    return maze.explore(start, lambda tile, steps: may_enter(Arrival(tile, steps)), until)


def routes_distance(routes: Routes, start: Tile) -> int:
    """The number of steps to the nearest goal, or FAR."""
    return routes.distance(start)


def routes_within(routes: Routes, start: Tile, steps: int) -> bool:
    """Whether a goal is at most that many steps away. It searches no further."""
    return routes.within(start, steps)


def routes_step(routes: Routes, start: Tile) -> Dir:
    """The first of N, S, E, W that leads nearer to a goal. It is Stop on a goal, and when there is no way."""
    return routes.step(start)


def routes_path(routes: Routes, start: Tile) -> list[Tile]:
    """The tiles of the walk, without the start and with the goal."""
    return routes.path(start)


def model_of(world: World) -> Model:
    """The position in one world, with estimates for what it does not show. A tracker does better."""
    return Model.of(world)


def model_with_rules(world: World, rules: Rules, max_ticks: int) -> Model:
    """The same, for a match that does not have the default rules or length."""
    return Model.of(world, _checked(rules), max_ticks)


def model_copy(model: Model) -> Model:
    """The same position, to be played on separately."""
    return model.copy()


def model_step(model: Model, mine: Action, theirs: Action) -> None:
    """Play one tick. Once the match is over this does nothing."""
    model.step(mine, theirs)


def model_after(model: Model, mine: Action, theirs: Action) -> Model:
    """A copy that is one tick further on."""
    return model.after(mine, theirs)


def model_team(model: Model) -> Team:
    """The team whose moves are `mine`."""
    return model.team


def model_tick(model: Model) -> int:
    """The ticks played."""
    return model.tick


def model_over(model: Model) -> bool:
    """Whether a half is swept or the time is up."""
    return model.over


def model_lead(model: Model) -> int:
    """This team's score minus the other team's."""
    return model.lead


def model_score(model: Model) -> Tally:
    """What each team has banked."""
    return model.score


def model_kills(model: Model) -> Tally:
    """How many enemies each team has tagged in the ticks that the model has played."""
    return model.kills


def model_ants(model: Model, team: Team) -> tuple[ModelAnt, ModelAnt, ModelAnt]:
    """The ants of either team as they are now, by id."""
    return model.ants(team)


def model_nest(model: Model, team: Team) -> Tile:
    """Where a team's ants start again when they are tagged."""
    return model.nest(team)


def model_load_on(model: Model, tile: Tile) -> int:
    """What the seeds on a tile weigh, ordinary and large."""
    return model.load_on(tile)


def model_jelly_clocks(model: Model) -> list[JellyClock]:
    """Every node of jelly that the model knows of."""
    return [JellyClock(tile, ticks) for tile, ticks in model.jelly_clocks().items()]


def model_agents(model: Model, team: Team) -> tuple[Agent, Agent, Agent]:
    """The ants of either team as a world shows them."""
    first, second, third = model.agents(team)
    return first, second, third


def model_world(model: Model, team: Team) -> World:
    """What either team would be shown now."""
    return model.world(team)


def tracker_new() -> Tracker:
    """A tracker for a match with the default rules and length."""
    return Tracker()


def tracker_with_rules(rules: Rules, max_ticks: int) -> Tracker:
    """A tracker for any other match."""
    return Tracker(_checked(rules), max_ticks)


def tracker_update(tracker: Tracker, world: World) -> Model:
    """Call it on every tick. The model that it returns is yours to play on."""
    return tracker.update(world)


def tracker_whereabouts(tracker: Tracker, enemy_id: int) -> list[Tile]:
    """The tiles where an enemy can be, going by every world so far. The true tile is always among them."""
    return tracker.whereabouts(enemy_id)


def random_new(start: I64) -> Random:
    """A stream of random numbers. The same starting number always gives the same stream."""
    return Random(start)


def random_next_word(random: Random) -> I64:
    """The next 64 bits of the stream."""
    return random.next_word()


def random_below(random: Random, limit: int) -> int:
    """A number from 0 to `limit` - 1."""
    return random.below(limit)


def random_randint(random: Random, least: int, most: int) -> int:
    """A number from `least` to `most`, both included."""
    return random.randint(least, most)


def draw_tile(tile: Tile, colour: str) -> None:
    """Tint a tile in the viewer. A colour is a CSS name or `#rrggbb`."""
    draw.tile(tile, colour)


def draw_path(tiles: list[Tile], colour: str) -> None:
    """Draw a line through the tiles."""
    draw.path(tiles, colour)


def draw_label(tile: Tile, text: str, colour: str) -> None:
    """Write on a tile."""
    draw.label(tile, text, colour)


def data(name: str) -> bytes | None:
    """The bytes of a file in the bot's folder `data`. They last all match, and are null if there is no such file."""
    if name not in _files:
        try:
            _files[name] = sdk.data(name)
        except FileNotFoundError:
            return None
    return _files[name]


def fuel_left() -> I64:
    """How much more fuel the bot may burn in this tick. A bot that calls this has one import."""
    return sdk.fuel_left()


def _checked(rules: Rules) -> Rules:
    problem = rules.problem()
    if problem is not None:
        raise ValueError(problem)
    return rules


_files: dict[str, bytes] = {}
