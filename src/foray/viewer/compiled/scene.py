"""Which sprite goes where. The page and the pictures both only copy these stamps."""

from typing import TypeAlias

from foray.game.basics import Team, Tile
from foray.game.outcome import Event, EventKind
from foray.viewer.compiled.frames import Frame, Scenery, ShownAnt

Stamp: TypeAlias = tuple[str, int, int]
"""A sprite's name, and the pixel of its centre."""

TILE_PIXELS = 16
"""A tile's side. Time between two ticks is counted in as many steps, so that an ant moves a pixel in each."""
WALK_POSES = 4
FLOOR_VARIANTS = 8
BURST_POSES = 3
AROUND = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
"""A tile's neighbours, clockwise from north. Each is a bit of a wall's shape."""
HUDDLE = ((-4, -5), (4, 0), (-4, 5))
"""Where ants 0, 1 and 2 stand when they share a tile."""


def backdrop(scenery: Scenery) -> list[Stamp]:
    """The floor, the border and the walls."""
    walls = set(scenery.walls)
    stamps: list[Stamp] = []
    for y in range(scenery.height):
        for x in range(scenery.width):
            half = _half(scenery, x).value
            variant = (x * x * 7 + y * y * 13 + x * y * 5 + x * 3 + y) % 31 % FLOOR_VARIANTS
            if (x, y) in walls:
                stamps.append(
                    _on(f"wall-{half}-{wall_shape([(x + dx, y + dy) in walls for dx, dy in AROUND])}", (x, y))
                )
                stamps.append(_on(f"moss-{half}-{variant}", (x, y)))
            else:
                stamps.append(_on(f"floor-{half}-{variant}", (x, y)))
    return stamps + [("border", scenery.border_x * TILE_PIXELS, centre(y)) for y in range(scenery.height)]


def wall_shape(neighbours: list[bool]) -> int:
    """A bit for each wall `AROUND` a wall. A corner counts only between two sides, which leaves 47 shapes."""
    shape = 0
    for bit, is_wall in enumerate(neighbours):
        if is_wall and (bit % 2 == 0 or (neighbours[bit - 1] and neighbours[(bit + 1) % len(AROUND)])):
            shape |= 1 << bit
    return shape


def scene(scenery: Scenery, frame: Frame, following: Frame, step: int) -> list[Stamp]:
    """All that lies over the backdrop, `step` steps on from a frame to the following one. Only the ants move."""
    live = set(frame.jelly)
    stamps = _nest(Team.RED, scenery.red_nest) + _nest(Team.BLUE, scenery.blue_nest)
    stamps += [_on("jelly" if node in live else "jelly-spent", node) for node in scenery.jelly_nodes]
    stamps += [_on("seed", tile) for tile in frame.seeds]
    stamps += [_on("large-seed", tile) for tile in frame.large_seeds]
    stamps += [_on(f"drift-{_half(scenery, tile[0]).value}", tile) for tile in frame.drifting]
    placed = list(zip(frame.agents, places(frame, following, step), strict=True))
    stamps += [("aura", x, y) for ant, (x, y) in placed if ant.immune_ticks]
    badges: list[Stamp] = []
    for ant, (x, y) in placed:
        stamps += _ant(ant, _same_ant(following, ant), x, y, step)
        if ant.load:
            badges += number("load", str(ant.load), x + 6, max(4, y - 7))
    for event in frame.events:
        stamps += _effect(event, frame.tick - event.tick)
    return stamps + badges


def places(frame: Frame, following: Frame, step: int) -> list[tuple[int, int]]:
    """The pixel at which each of the frame's ants is drawn."""
    pixels: list[tuple[int, int]] = []
    for ant in frame.agents:
        x, y = _stand(frame, ant)
        to_x, to_y = _stand(following, _same_ant(following, ant))
        for event in following.events:
            is_its_own = event.team is ant.team and event.ant == ant.id
            if is_its_own and event.kind is EventKind.TAG and event.tick > frame.tick:
                # It walks to where it falls, and does not slide home.
                to_x, to_y = centre(event.tile[0]), centre(event.tile[1])
        pixels.append((x + (to_x - x) * step // TILE_PIXELS, y + (to_y - y) * step // TILE_PIXELS))
    return pixels


def _nest(team: Team, tile: Tile | None) -> list[Stamp]:
    return [] if tile is None else [_on(f"nest-{team.value}", tile)]


def _same_ant(frame: Frame, ant: ShownAnt) -> ShownAnt:
    return next((other for other in frame.agents if other.team is ant.team and other.id == ant.id), ant)


def _stand(frame: Frame, ant: ShownAnt) -> tuple[int, int]:
    company = sum(other.x == ant.x and other.y == ant.y for other in frame.agents)
    dx, dy = HUDDLE[ant.id] if company > 1 else (0, 0)
    return centre(ant.x) + (dx if ant.team is Team.RED else -dx), centre(ant.y) + dy


def _ant(ant: ShownAnt, later: ShownAnt, x: int, y: int, step: int) -> list[Stamp]:
    walking = later.x != ant.x or later.y != ant.y
    pose = step * WALK_POSES // TILE_PIXELS if walking else 0
    facing = later.facing if step else ant.facing
    stamps = [(f"{ant.role.value}-{ant.team.value}-{facing.value}-{pose}", x, y)]
    if ant.load:
        stamps.append(("cargo-large" if ant.carrying_large else "cargo", x + 7 * facing.dx, y + 7 * facing.dy))
    return stamps


def _effect(event: Event, age: int) -> list[Stamp]:
    if event.kind is EventKind.BANK:
        return number(
            event.team.value, f"+{event.amount}", centre(event.tile[0]), max(4, centre(event.tile[1]) - 13 - age)
        )
    return [_on(f"burst-{event.kind.value}-{min(age // 2, BURST_POSES - 1)}", event.tile)]


def number(style: str, text: str, x: int, y: int) -> list[Stamp]:
    """Digits centred on a pixel. The style is `load`, or a team's name."""
    return [(f"digit-{style}-{digit}", x + 4 * index - 2 * (len(text) - 1), y) for index, digit in enumerate(text)]


def _half(scenery: Scenery, x: int) -> Team:
    return Team.RED if x < scenery.border_x else Team.BLUE


def _on(sprite: str, tile: Tile) -> Stamp:
    return sprite, centre(tile[0]), centre(tile[1])


def centre(index: int) -> int:
    """The pixel in the middle of a column or a row."""
    return index * TILE_PIXELS + TILE_PIXELS // 2
