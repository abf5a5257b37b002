"""The board as one team knows it. All of it is made from the team's worlds, so it can hold nothing that they do not."""

from dataclasses import dataclass

from foray.game.basics import ANTS_PER_TEAM, COMPASS, Dir, Role, Tally, Team, Tile, steps_apart
from foray.game.fog import SIGHT, Readings
from foray.game.outcome import Event, EventKind
from foray.game.world import World
from foray.game.world_parts import Ant
from foray.viewer.compiled.frames import EVENT_SHOWN_TICKS, Frame, Scenery, ShownAnt, ant_index, idle_facing

WORLDS_RECALLED = EVENT_SHOWN_TICKS + 1
"""How many worlds in a row a view is made from."""


@dataclass(frozen=True, slots=True)
class Sight:
    tiles: list[Tile]
    """The tiles on which the team would see an enemy."""
    readings: list[Readings | None]
    """For Red's three ants and then Blue's, the team's readings of the ant if it is hidden."""


@dataclass(frozen=True, slots=True)
class View:
    frame: Frame
    sight: Sight | None
    """None in a match without fog, and for the whole board."""


def known_scenery(first: World, name: str) -> Scenery:
    """The scenery as a team's first world gives it. A nest is known by the ants that start on it."""
    board, remaining = first.board, first.seeds_remaining
    nests = {ant.team: (ant.x, ant.y) for ant in _ants(first)}
    return Scenery(
        id=name,
        width=board.width,
        height=board.height,
        border_x=board.border_x,
        walls=list(board.walls),
        red_nest=nests.get(Team.RED),
        blue_nest=nests.get(Team.BLUE),
        jelly_nodes=[node.tile for node in first.jelly],
        to_sweep=Tally(remaining.blue_half, remaining.red_half),
    )


def view_of(worlds: list[World]) -> View:
    """The view of the last of some worlds in a row. The earlier ones tell how ants face, and what has just happened."""
    world = worlds[-1]
    ants = _ants(worlds[0])
    events: list[Event] = []
    for index in range(1, len(worlds)):
        earlier, ants = ants, _ants(worlds[index])
        for before in earlier:
            after = next((ant for ant in ants if ant_index(ant) == ant_index(before)), None)
            if after is not None:
                after.facing = _facing(before, after)
            event = _event(before, after, worlds[index])
            if event is not None:
                events.append(event)
    large_seeds = [large.tile for large in world.large_seeds]
    seeds = world.seeds.copy()
    for tile in large_seeds:
        seeds.remove(tile)
    border_x = world.board.border_x
    drifting = [(x, y) for x, y in large_seeds if x != border_x - 1 and x != border_x]
    jelly = [node.tile for node in world.jelly]
    frame = Frame(world.tick, ants, seeds, large_seeds, drifting, jelly, world.score, None, None, events)
    return View(frame, None if world.fog is None else _sight(world))


def _ants(world: World) -> list[ShownAnt]:
    """The ants that a world shows, Red's first."""
    mine = [_shown(ant, world.team, ant.can_move_this_tick) for ant in world.my_agents]
    theirs = [_shown(ant, world.team.other, None) for ant in world.enemies]
    return mine + theirs if world.team is Team.RED else theirs + mine


def _shown(ant: Ant, team: Team, can_move: bool | None) -> ShownAnt:
    burden = ant.carrying, ant.carrying_large, ant.load
    return ShownAnt(ant.id, team, ant.x, ant.y, ant.role, *burden, ant.immune_ticks, can_move, idle_facing(team))


def _facing(before: ShownAnt, after: ShownAnt) -> Dir:
    return next((way for way in COMPASS if way.of((before.x, before.y)) == (after.x, after.y)), before.facing)


def _event(before: ShownAnt, after: ShownAnt | None, world: World) -> Event | None:
    """What two worlds show to have befallen an ant in between. An ant that moved too far for one step was tagged."""
    origin = before.x, before.y
    tag = Event(world.tick, EventKind.TAG, before.team, before.id, origin, before.load)
    if after is None:
        return tag if any(steps_apart(origin, ant.tile) < SIGHT for ant in world.my_agents) else None
    tile = after.x, after.y
    if steps_apart(origin, tile) > 1:
        return tag
    if before.load > 0 and after.role is Role.SOLDIER:
        return Event(world.tick, EventKind.BANK, after.team, after.id, tile, before.load)
    if after.immune_ticks > before.immune_ticks:
        return Event(world.tick, EventKind.JELLY, after.team, after.id, tile, 0)
    return None


def _sight(world: World) -> Sight:
    offsets, board = range(-SIGHT, SIGHT + 1), world.board
    near = [(dx, dy) for dx in offsets for dy in offsets if steps_apart((dx, dy), (0, 0)) <= SIGHT]
    tiles = sorted({(ant.x + dx, ant.y + dy) for ant in world.my_agents for dx, dy in near})
    readings: list[Readings | None] = [None for _ in range(2 * ANTS_PER_TEAM)]
    for unseen in world.unseen:
        readings[unseen.id + (ANTS_PER_TEAM if world.team is Team.RED else 0)] = unseen.distances
    return Sight([(x, y) for x, y in tiles if 0 <= x < board.width and 0 <= y < board.height], readings)
