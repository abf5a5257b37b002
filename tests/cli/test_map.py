import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import foray
from foray.cli import main
from foray.formats.maps import shipped_maps
from foray.game.picture import draw_layout

MANUAL = (Path(__file__).parents[2] / "docs" / "maps.md").read_text()
HALF = "####\n#Ro.\n#O*.\n"
WHOLE = "########\n#Ro..oB#\n#O*..*O#\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("half.txt").write_text(HALF)
    Path("whole.txt").write_text(WHOLE)


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def maze(source, **options):
    chosen = foray.load_map(source, **options)
    layout = chosen.layout(chosen.seed)
    return replace(layout, id="", walls=sorted(layout.walls))


def test_a_picture_is_played_and_travels_in_the_replay():
    run("simulate", "--red", "greedy-raider", "--blue", "random", "--map", "whole.txt", "--out", "replay.json")
    layout = foray.load_replay("replay.json").setup.layout
    assert (layout.id, layout.blue_nest, layout.blue_large_seeds) == ("whole", (6, 1), [(6, 2)])
    run("verify", "replay.json")


def test_a_half_is_mirrored():
    assert maze("half.txt", mirror=True) == maze("whole.txt")
    run("map", "show", "half.txt", "--mirror", "--out", "both.txt")
    assert Path("both.txt").read_text() == WHOLE
    assert "Red's half alone" in run("map", "show", "whole.txt", "--mirror", status=1).stderr
    assert "only a picture" in run("map", "show", "mirror-32x16", "--mirror", status=1).stderr


def test_a_picture_saved_on_windows_is_the_same():
    Path("windows.map").write_bytes(b"\xef\xbb\xbf\r\n" + WHOLE.encode().replace(b"\n", b" \r\n") + b"\r\n")
    assert maze("windows.map") == maze("whole.txt")


@pytest.mark.parametrize("name", ["maze.txt", 'a "maze".toml'])
def test_new_writes_the_generators_maze(name):
    options = "--width", 20, "--height", 9, "--density", 2, "--seeds", 5, "--large-seeds", 1, "--jelly", 3, "--seed", 7
    expected = foray.Map("", foray.MazeParameters(20, 9, 5, 1, 3, 2)).layout(7)
    assert run("map", "new", *options).stdout == draw_layout(expected) + "\n"
    run("map", "new", *options, "--out", name)
    assert maze(name) == replace(expected, id="", walls=sorted(expected.walls))
    assert foray.load_map(name).id == Path(name).stem


def test_new_replaces_a_file_only_by_force():
    assert "exists already" in run("map", "new", "--out", "whole.txt", status=1).stderr
    assert Path("whole.txt").read_text() == WHOLE
    run("map", "new", "--out", "whole.txt", "--force")
    assert maze("whole.txt") == maze("mirror-32x16")


def test_new_says_what_it_cannot_make():
    assert "width must be even" in run("map", "new", "--width", 9, status=2).stderr
    assert "lower --density" in run("map", "new", "--density", 10, status=1).stderr
    assert "room for only" in run("map", "new", "--width", 8, "--height", 4).stderr


def test_a_picture_is_not_written_if_it_would_lose_something():
    run("map", "show", "whole.txt", "--out", "lists.toml")
    Path("lists.toml").write_text(
        Path("lists.toml").read_text().replace("red_jelly = [[2, 2]]", "red_jelly = [[2, 1]]")
    )
    assert "cannot show (2, 1)" in run("map", "show", "lists.toml", "--out", "lossy.txt", status=1).stderr
    assert not Path("lossy.txt").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the picture is empty"),
        ("R.B", "needs an even width"),
        ("R..B\n...", "row 1 of the picture is 3 tiles wide"),
        ("R.?B", "'?' at (2, 0) is not in the legend"),
        ("Ra.B", "'a' at (1, 0) is an ant"),
        ("B..R", "red_nest: (3, 0) is on the wrong half"),
        ("R##B", "the border cannot be reached"),
        ("." * 258, "can be at most 256 x 256"),
        ('id = "x"\npicture = "R..B"\nwidth = 4', "'width' is not a key of a map with a picture"),
        ('id = "x"\npicture = 4', "Expected `str`"),
    ],
)
def test_check_names_the_file_and_the_cause_and_goes_on(text, message):
    Path("bad.txt").write_text(text)
    bad, good = run("map", "check", "bad.txt", "whole.txt", status=1).stdout.splitlines()
    assert bad.startswith("bad.txt: ") and message in bad
    assert good.startswith("whole.txt: ok")


def test_a_lopsided_map_passes_with_a_warning():
    Path("lopsided.txt").write_text("Ro.B")
    [finding] = json.loads(run("map", "check", "lopsided.txt", "--json").stdout)
    assert finding["ok"] and "red_seeds has (1, 0)" in finding["warning"]


def test_a_map_that_standing_ants_can_seal_is_reported_and_fails_a_strict_check():
    Path("neck.txt").write_text("oo#..#oo\nR......B\noo#..#oo")
    assert run("map", "check", "neck.txt").stdout == "neck.txt: ok, but ants that stand on (3, 1) seal Red's half\n"
    run("map", "check", "neck.txt", "--strict", status=1)
    run("map", "check", "gates", "--strict")


def test_show_draws_a_map_that_a_match_would_refuse():
    Path("sealed.txt").write_text("R##B")
    result = run("map", "show", "sealed.txt")
    assert result.stdout.startswith("R##B\n") and "cannot be reached" in result.stderr


def test_the_shipped_maps_are_fair_and_in_the_manual():
    assert run("map", "check", *shipped_maps()).stdout.splitlines() == [f"{name}: ok" for name in shipped_maps()]
    for name in shipped_maps():
        assert foray.load_map(name).id == name
        assert f"| `{name}` | {maze(name).width} x {maze(name).height} |" in MANUAL
    assert "duel, gates" in run("map", "show", "dual", status=1).stderr


def test_the_manuals_maps():
    for number, text in enumerate(re.findall(r"```(?:text|toml)\n(.*?)```", MANUAL, re.DOTALL)):
        Path(f"{number}.map").write_text(text)
    assert run("map", "check", "0.map", "1.map", "2.map", "3.map").stdout.count(": ok") == 4
    assert maze("0.map") == maze("1.map")
