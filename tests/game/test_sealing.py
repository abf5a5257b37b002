"""Finding the tiles on which standing ants shut a half."""

from itertools import combinations

import pytest

from foray.formats.maps import load_map, shipped_maps
from foray.game.basics import Team
from foray.game.generator import MazeParameters, generate
from foray.game.grid import UNREACHABLE, Grid
from foray.game.picture import read_picture
from foray.game.sealing import sealing_tiles


def is_sealed(layout, soldiers):
    grid = Grid(layout.width, layout.height, layout.border_x, [*layout.walls, *soldiers])
    steps = grid.steps_from(grid.cell(layout.blue_nest))
    goals = layout.red_seeds + layout.red_large_seeds + layout.red_jelly
    return all(steps[grid.cell(goal)] == UNREACHABLE for goal in goals)


@pytest.mark.parametrize("name", shipped_maps())
def test_no_shipped_map_can_be_sealed(name):
    chosen = load_map(name)
    assert [sealing_tiles(chosen.layout(chosen.seed), half) for half in Team] == [[], []]


def test_a_narrow_place_behind_an_open_border_is_found():
    layout = read_picture("oo#..\noo#..\nR....\noo#..\noo#..", mirror=True).layout
    assert sealing_tiles(layout, Team.RED) == [(3, 2)]
    assert sealing_tiles(layout, Team.BLUE) == [(6, 2)]


def test_it_agrees_with_trying_every_three_tiles():
    needed = set()
    for rng_seed in range(40):
        layout = generate(MazeParameters(10, 7, 4, 0, 1, 3), rng_seed)
        floor = [(x, y) for x in range(5) for y in range(7) if (x, y) not in layout.walls]
        tiles = sealing_tiles(layout, Team.RED)
        if is_sealed(layout, []):
            continue
        fewest = next((n for n in (1, 2, 3) if any(is_sealed(layout, ants) for ants in combinations(floor, n))), 0)
        assert len(tiles) == fewest and (not tiles or is_sealed(layout, tiles))
        needed.add(fewest)
    assert {0, 2, 3} <= needed
