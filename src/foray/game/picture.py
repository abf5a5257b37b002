"""Boards as text, one character a tile: the legend, a reader and a writer. No compiled code calls them."""

from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import dedent

from foray.errors import ForayError
from foray.game.basics import Team, Tile
from foray.game.generator import usual_nest
from foray.game.grid import Grid
from foray.game.layout import MAX_SIDE, Layout
from foray.game.rules import Rules, Simulation
from foray.game.state import State, start

WALL = "#"
FLOOR = "."
SEED = "o"
LARGE_SEED = "O"
JELLY = "*"
NESTS = {Team.RED: "R", Team.BLUE: "B"}
ANTS = {Team.RED: "abc", Team.BLUE: "xyz"}
MAP_LEGEND = "# wall  . floor  o seed  O large seed  * jelly  R B nests"
LEGEND = f"{MAP_LEGEND}  a b c Red's ants  x y z Blue's ants"

_ANT_LETTERS = "".join(ANTS.values())
_DRAWN_ONCE = "".join(NESTS.values()) + _ANT_LETTERS
_SYMBOLS = WALL + FLOOR + " " + SEED + LARGE_SEED + JELLY + _DRAWN_ONCE
_REDS, _BLUES = (NESTS[team] + ANTS[team] for team in Team)


@dataclass(frozen=True)
class Picture:
    """A drawn board. The border runs down its middle."""

    layout: Layout
    ants: dict[str, Tile]
    """Where the ants that were drawn stand, by their letters."""

    def position(self, rules: Rules, carrying: Mapping[str, int], immune_ticks: Mapping[str, int]) -> State:
        """A state with the ants as drawn and the rest on their nests, each with the charge to move."""
        for letter in (*carrying, *immune_ticks):
            if letter not in set(_ANT_LETTERS):
                raise ForayError(f"{letter!r} is not an ant: the ants are {', '.join(_ANT_LETTERS)}")
        state = start(self.layout, rules, Simulation())
        for letter, ant in zip(_ANT_LETTERS, state.ants, strict=True):
            if letter in self.ants:
                ant.cell = state.grid.cell(self.ants[letter])
            ant.charge = rules.move_resolution
            ant.carrying, ant.immune_ticks = carrying.get(letter, 0), immune_ticks.get(letter, 0)
            state.colony(ant.team.other).worth += ant.carrying
        return state


def read_picture(text: str, name: str = "picture", mirror: bool = False) -> Picture:
    """Read rows of symbols, which may be indented. A space is floor too, and a nest may be left out.

    With `mirror` the rows are Red's half, and Blue's is its mirror image.
    """
    rows = dedent("\n".join(line.rstrip() for line in text.splitlines())).strip("\n").splitlines()
    _check_shape(rows, MAX_SIDE // 2 if mirror else MAX_SIDE)
    rows = _with_blue_half(rows) if mirror else rows
    drawn = _tiles_by_symbol(rows)
    width, height = len(rows[0]), len(rows)
    if width % 2:
        raise ForayError(f"the picture is {width} tiles wide, and needs an even width to have two halves")
    grid = Grid(width, height, width // 2, drawn[WALL])

    def nest(team: Team) -> Tile:
        return drawn[NESTS[team]][0] if drawn[NESTS[team]] else grid.tile(usual_nest(grid, team))

    def on(half: Team, symbol: str) -> list[Tile]:
        return [tile for tile in drawn[symbol] if grid.half(grid.cell(tile)) is half]

    fixtures = [on(half, symbol) for symbol in (SEED, JELLY, LARGE_SEED) for half in Team]
    layout = Layout(name, width, height, grid.border_x, nest(Team.RED), nest(Team.BLUE), drawn[WALL], *fixtures)
    if problem := layout.problem():
        raise ForayError(problem)
    return Picture(layout, {letter: drawn[letter][0] for letter in _ANT_LETTERS if drawn[letter]})


def _check_shape(rows: list[str], widest: int) -> None:
    if not rows:
        raise ForayError("the picture is empty")
    if len(rows[0]) > widest or len(rows) > MAX_SIDE:
        raise ForayError(f"the picture is {len(rows[0])} x {len(rows)}, and can be at most {widest} x {MAX_SIDE}")
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ForayError(f"row {y} of the picture is {len(row)} tiles wide, but row 0 is {len(rows[0])}")


def _with_blue_half(rows: list[str]) -> list[str]:
    for symbol in _BLUES:
        if any(symbol in row for row in rows):
            raise ForayError(f"a picture to mirror is Red's half alone, but this one has Blue's {symbol!r}")
    return [row + row[::-1].translate(str.maketrans(_REDS, _BLUES)) for row in rows]


def _tiles_by_symbol(rows: list[str]) -> dict[str, list[Tile]]:
    drawn: dict[str, list[Tile]] = {symbol: [] for symbol in _SYMBOLS}
    for y, row in enumerate(rows):
        for x, symbol in enumerate(row):
            if symbol not in drawn:
                raise ForayError(f"{symbol!r} at ({x}, {y}) is not in the legend: {LEGEND}")
            if symbol in _DRAWN_ONCE and drawn[symbol]:
                raise ForayError(f"{symbol!r} is drawn twice, at {drawn[symbol][0]} and ({x}, {y})")
            drawn[symbol].append((x, y))
    return {symbol: sorted(tiles) for symbol, tiles in drawn.items()}


def draw_layout(layout: Layout) -> str:
    """A maze as rows of symbols, without ants. Where things share a tile, the later in the legend hides the rest."""
    rows = [[FLOOR] * layout.width for _ in range(layout.height)]
    for symbol, tiles in (
        (WALL, layout.walls),
        (SEED, layout.red_seeds + layout.blue_seeds),
        (LARGE_SEED, layout.red_large_seeds + layout.blue_large_seeds),
        (JELLY, layout.red_jelly + layout.blue_jelly),
        (NESTS[Team.RED], [layout.red_nest]),
        (NESTS[Team.BLUE], [layout.blue_nest]),
    ):
        for x, y in tiles:
            rows[y][x] = symbol
    return "\n".join("".join(row) for row in rows)


def draw_picture(state: State, left_out: str = "") -> str:
    """A position as rows of symbols, without the ants whose letters are `left_out`.

    Where things share a tile, an ant hides the rest, and a lower id a higher.
    """
    grid = state.grid
    symbols = [SEED if seed else FLOOR if floor else WALL for floor, seed in zip(grid.floor, state.seeds, strict=True)]
    for team in Team:
        symbols[state.colony(team).nest] = NESTS[team]
    for node in state.jelly:
        if node.live:
            symbols[node.cell] = JELLY
    for large_seed in state.large_seeds:
        if large_seed.on_board:
            symbols[large_seed.cell] = LARGE_SEED
    for ant in reversed(state.ants):
        if (letter := ANTS[ant.team][ant.id]) not in left_out:
            symbols[ant.cell] = letter
    return "\n".join("".join(symbols[grid.cell((x, y))] for x in range(grid.width)) for y in range(grid.height))
