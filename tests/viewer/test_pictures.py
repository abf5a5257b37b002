"""What `foray export` can add to a picture."""

from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageSequence

import foray
from foray.formats.logs import Logs, Mark, SideLog, TickLog
from foray.match.replaying import world_at
from tests.viewer.test_commands import run

TICK = 10
STRIP = 16


@pytest.fixture(autouse=True)
def files(fogged, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fogged.replay.save("replay.json")


def picture(options=""):
    run(f"export replay.json -o out.png --scale 1 --tick {TICK} {options}")
    with Image.open("out.png") as image:
        return image.convert("RGB")


def changed_tiles(before, after):
    difference = ImageChops.difference(before, after)
    boxes = {(x, y): (x * 16, STRIP + y * 16, x * 16 + 16, STRIP + y * 16 + 16) for x in range(32) for y in range(16)}
    return {tile for tile, box in boxes.items() if difference.crop(box).getbbox()}


def save_drawings(match, red, blue):
    logs = Logs(*(SideLog([TickLog(TICK, "", marks)], 0) for marks in (red, blue)))
    replace(match.record, logs=logs).save(Path("record.json"))


def test_each_kind_of_drawing_is_where_its_bot_put_it(fogged):
    red = [Mark("tile", [(3, 4)], "lime"), Mark("path", [(6, 1), (8, 1)], "#f0f")]
    save_drawings(fogged, red, [Mark("label", [(20, 9)], "white", "x")])
    assert changed_tiles(picture(), picture("--record record.json")) == {(3, 4), (6, 1), (7, 1), (8, 1), (20, 9)}
    assert changed_tiles(picture("--view blue"), picture("--view blue --record record.json")) == {(20, 9)}


def test_any_drawing_that_a_bot_can_make_is_drawn_or_lies_off_the_board(fogged):
    far = [(2**63 - 1, -(2**63)), (0, 0)]
    marks = [Mark(kind, tiles, "nocolour", "é\n漢" * 999) for kind in ("tile", "path", "label") for tiles in ([], far)]
    save_drawings(fogged, marks, [Mark("path", [(5, 5)], "#12345")])
    assert (0, 0) in changed_tiles(picture(), picture("--record record.json"))


def test_a_gif_keeps_the_colours_of_fog_and_of_a_pure_green_drawing(fogged):
    save_drawings(fogged, [Mark("label", [(9, 9)], "#00ff00", "green")], [])
    options = "--view red --record record.json --ids --coordinates"
    run(f"export replay.json -o out.gif --scale 1 --ticks {TICK - 3}:{TICK} {options}")
    with Image.open("out.gif") as gif:
        *_, last = (frame.convert("RGB") for frame in ImageSequence.Iterator(gif))
    assert max(high for _, high in ImageChops.difference(last, picture(options)).getextrema()) <= 8


def test_numbers_go_beside_the_ants_and_coordinates_outside_the_board(fogged):
    plain, world = picture(), world_at(fogged.replay, TICK, foray.Team.RED)
    assert {ant.tile for ant in world.my_agents} <= changed_tiles(plain, picture("--ids"))
    ruled = picture("--coordinates")
    assert ruled.crop((16, STRIP + 9, *ruled.size)) == plain.crop((0, STRIP, *plain.size))
    labels = {ruled.crop((16 + x * 16, STRIP, 32 + x * 16, STRIP + 9)).tobytes() for x in range(32)}
    assert len(labels) == 32


def test_a_teams_view_leaves_out_the_enemies_that_it_cannot_see(fogged):
    red, blue = (world_at(fogged.replay, TICK, team) for team in foray.Team)
    view = picture("--view red --ids")

    def brightest(x, y):
        return max(view.crop((x * 16 + 4, STRIP + y * 16 + 4, x * 16 + 12, STRIP + y * 16 + 12)).tobytes())

    assert len(red.unseen) == 3
    assert max(brightest(*ant.tile) for ant in blue.my_agents) < 100
    assert min(brightest(*ant.tile) for ant in red.my_agents) > 150
