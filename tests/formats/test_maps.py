import re

import pytest

import foray
from foray.formats.manifest import load_manifest
from foray.formats.maps import DEFAULT_MAP, SHIPPED_MAPS, load_map

DRAWN = {
    "id": '"pen"',
    "width": 6,
    "height": 3,
    "border_x": 3,
    "seed": 5,
    "red_nest": [0, 1],
    "blue_nest": [5, 1],
    "walls": [[1, 1], [4, 1]],
    "red_seeds": [[0, 0]],
    "blue_seeds": [[5, 0]],
}


def drawn(folder, **changes):
    path = folder / "my map.toml"
    path.write_text("".join(f"{key} = {value}\n" for key, value in (DRAWN | changes).items() if value is not None))
    return path


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"width": 7}, "width must be even"),
        ({"width": 258}, "width must be from 2 to 256"),
        ({"border_x": 2}, "border_x must be 3"),
        ({"red_jelly": [[0, 3]]}, "red_jelly: (0, 3) is off the board"),
        ({"red_nest": [1, 1]}, "red_nest: (1, 1) is on a wall"),
        ({"blue_seeds": [[2, 0]]}, "blue_seeds: (2, 0) is on the wrong half"),
        ({"red_seeds": [[0, 0], [0, 0]]}, "red_seeds: (0, 0) is listed twice"),
        ({"walls": [[3, 0], [3, 1], [3, 2]]}, "the border cannot be reached from red_nest"),
        ({"walls": [[1, 0], [2, 1], [3, 0]], "red_seeds": [[2, 0]]}, "the seed at (2, 0) cannot be reached"),
        ({"red_nest": None}, "red_nest"),
        ({"wals": []}, "'wals' is not a key"),
        ({"seed": -1}, "seed must be"),
        ({"height": "["}, "not TOML"),
    ],
)
def test_a_bad_map_is_refused_by_file_and_cause(tmp_path, changes, message):
    with pytest.raises(foray.ForayError, match=f"my map.toml: .*{re.escape(message)}"):
        foray.Game(drawn(tmp_path, **changes))


def test_a_lopsided_map_plays_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match=r"red_jelly has \(2, 2\)"):
        foray.Game(drawn(tmp_path, red_jelly=[[2, 2]]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_map_saved_on_windows_is_the_same(tmp_path, encoding):
    path = drawn(tmp_path)
    clean = foray.load_map(path)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert foray.load_map(path) == clean


def test_a_drawn_map_ignores_the_seed_and_travels_in_the_replay(tmp_path):
    path = drawn(tmp_path)
    game = foray.Game(path, seed=99, simulation=foray.Simulation(max_ticks=1))
    game.step(foray.Action(), foray.Action())
    game.replay().save(tmp_path / "replay.json")
    assert foray.load_replay(tmp_path / "replay.json").setup.layout == foray.load_map(path).plan


def test_the_seed_picks_a_recipes_maze():
    assert foray.Game().setup.layout == foray.Game(seed="0xC0FFEE").setup.layout != foray.Game(seed=1).setup.layout


def test_a_sealed_maze_is_refused():
    with pytest.raises(foray.ForayError, match="solid with seed 0x3: the border cannot be reached"):
        foray.Game(foray.Map("solid", foray.MazeParameters(wall_density_tenths=10)), seed=3)


def test_manifest(tmp_path):
    path = tmp_path / "test-case.toml"
    path.write_text('name = "x"\n[contract]\nentry = "go"\n[sandbox]\nfuel_per_tick = 9\n[simulation]\nmax_ticks = 7\n')
    assert load_manifest(path) == (foray.Limits(fuel_per_tick=9, entry="go"), foray.Simulation(max_ticks=7))
    path.write_text("[simulation]\nmax_ticks = 0\n")
    with pytest.raises(foray.ForayError, match=r"test-case\.toml: max_ticks must be"):
        load_manifest(path)


def test_the_default_map_is_what_its_file_says():
    assert load_map(DEFAULT_MAP) == load_map(SHIPPED_MAPS / f"{DEFAULT_MAP}.toml")
