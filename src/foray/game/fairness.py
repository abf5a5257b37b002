"""What a new match asks of a maze, beyond what the engine needs."""

from foray.game.basics import Team, Tile
from foray.game.grid import UNREACHABLE, Grid
from foray.game.layout import Layout


def unfit_for_a_match(layout: Layout) -> str | None:
    """Say why this maze would not make a fair match, or return None if it would."""
    problem = layout.problem()
    if problem is not None:
        return problem
    if layout.width % 2:
        return f"width must be even, not {layout.width}"
    if layout.border_x != layout.width // 2:
        return f"border_x must be {layout.width // 2}, the centre of the board, not {layout.border_x}"
    grid = Grid(layout.width, layout.height, layout.border_x, layout.walls)
    return (
        _misplaced_fixture(layout, grid)
        or out_of_reach(layout, grid, Team.RED, layout.red_nest)
        or out_of_reach(layout, grid, Team.BLUE, layout.blue_nest)
    )


def asymmetry(layout: Layout) -> str | None:
    """Describe the first tile that has no mirror image on the other half, or return None if all have one."""
    tiles_by_name = {name: set(tiles) for name, tiles in layout.named_tiles()}
    for name, tiles in layout.named_tiles():
        other = name.replace("red_", "blue_") if name.startswith("red_") else name.replace("blue_", "red_")
        for x, y in tiles:
            if (layout.width - 1 - x, y) not in tiles_by_name[other]:
                return f"{name} has ({x}, {y}), but {other} lacks ({layout.width - 1 - x}, {y})"
    return None


def _misplaced_fixture(layout: Layout, grid: Grid) -> str | None:
    for name, tiles in layout.named_tiles():
        if name == "walls":
            continue
        half = Team.RED if name.startswith("red_") else Team.BLUE
        seen: set[int] = set()
        for x, y in tiles:
            cell = grid.cell((x, y))
            if not grid.floor[cell]:
                return f"{name}: ({x}, {y}) is on a wall"
            if grid.half(cell) is not half:
                return f"{name}: ({x}, {y}) is on the wrong half"
            if cell in seen:
                return f"{name}: ({x}, {y}) is listed twice"
            seen.add(cell)
    return None


def out_of_reach(layout: Layout, grid: Grid, team: Team, nest: Tile) -> str | None:
    steps = grid.steps_from(grid.cell(nest))
    from_nest = f"cannot be reached from {team.value}_nest at ({nest[0]}, {nest[1]})"
    if all(steps[grid.cell((grid.last_column(team.other), y))] == UNREACHABLE for y in range(grid.height)):
        return f"the border {from_nest}"
    for x, y in layout.red_seeds + layout.blue_seeds + layout.red_large_seeds + layout.blue_large_seeds:
        if steps[grid.cell((x, y))] == UNREACHABLE:
            return f"the seed at ({x}, {y}) {from_nest}"
    return None
