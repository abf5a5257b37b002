"""Playing by hand, in Chromium."""

from pathlib import Path

from playwright.sync_api import expect

import foray
from foray.match.replaying import world_at
from foray.sdk import Maze
from tests.live.playing import playing
from tests.viewer.test_input import PHONE
from tests.viewer.test_page import VERIFIED

ARROWS = {"N": "ArrowUp", "S": "ArrowDown", "E": "ArrowRight", "W": "ArrowLeft"}
START = foray.Game(seed=7).world("red")
NEST = START.my_agents[0].tile


def tiles_of(replay, ant):
    return [world_at(replay, tick, foray.Team.RED).my_agents[ant].tile for tick in range(replay.ticks + 1)]


def expect_at(page, ant, tile, team="red"):
    expect(page.locator(f"#{team}-colony .where").nth(ant)).to_have_text(str(tile))


def tap_tile(page, tile):
    box = page.locator("#board").bounding_box()
    page.tap("#board", position={"x": (tile[0] + 0.5) * box["width"] / 32, "y": (tile[1] + 0.5) * box["height"] / 16})


def test_a_match_played_by_keys_saves_a_replay_that_verifies(visit, tmp_path):
    routes = Maze.of(START).to_border(foray.Team.RED)
    path = [NEST, *routes.path(NEST)[:10]]
    with playing(tmp_path, "--seed 7 --against random --max-ticks 40 --out mine.json") as match:
        page = visit(match.url)
        for tile in path[:-1]:
            page.keyboard.press(ARROWS[routes.step(tile)])
        expect_at(page, 0, path[-1])
        waiting = page.text_content("#live-tick")
        page.close()

        page = visit(match.url)
        expect(page.locator("#live-tick")).to_have_text(waiting)
        page.keyboard.press("Space")
        expect(page.locator("#live-tick")).to_have_text(str(int(waiting) + 1))
        page.select_option("#pace", "30 ticks/s")
        expect(page.locator("#check")).to_have_text(VERIFIED)
        expect(page.locator("#saved")).to_contain_text("Saved as mine.json.")
        with page.expect_download() as download:
            page.click("#saved a")
        assert Path(download.value.path()).read_bytes() == (tmp_path / "mine.json").read_bytes()
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#tick")).to_have_value("39")
    replay = foray.load_replay(tmp_path / "mine.json")
    assert foray.verify(replay).ok
    assert list(dict.fromkeys(tiles_of(replay, 0))) == path
    assert len(set(tiles_of(replay, 1))) > 10


def test_a_match_played_by_touch_saves_a_replay_that_verifies(visit, tmp_path):
    routes = Maze.of(START).to_border(foray.Team.RED)
    *_, goal, beyond = routes.path(NEST)[:7]
    with playing(tmp_path, "--seed 7 --against random") as match:
        page = visit(match.url, **PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.locator("#my-ants button").nth(2).tap()
        tap_tile(page, goal)
        expect_at(page, 2, goal)
        expect(page.locator("#run")).to_have_accessible_name("Play")
        page.tap(f"#pad [value={routes.step(goal)}]")
        expect_at(page, 2, beyond)
        page.once("dialog", lambda dialog: dialog.accept())
        page.tap("#resign")
        expect(page.locator("#verdict-detail")).to_contain_text("resigned")
    replay = foray.load_replay(tmp_path / "play-1.json")
    assert foray.verify(replay).ok
    assert tiles_of(replay, 2)[-1] == beyond


def test_at_a_speed_a_key_keeps_the_ant_going_and_space_pauses(visit, tmp_path):
    maze = Maze.of(START)
    way = next(way for way in maze.legal_moves(NEST) if maze.is_floor(way.of(way.of(NEST))))
    end = NEST
    while maze.is_floor(way.of(end)):
        end = way.of(end)
    with playing(tmp_path, "--seed 7 --against border-soldier --with border-soldier") as match:
        page = visit(match.url, expected_complaints=1)
        page.select_option("#pace", "15 ticks/s")
        page.keyboard.press(ARROWS[way])
        expect_at(page, 0, end)
        page.keyboard.press("Space")
        # Commands are sent in order, so once this one is answered no tick is under way.
        page.keyboard.press("2")
        expect(page.locator("#my-ants button").nth(1)).to_have_text("Ant 1 · you")
        paused = match.send("Look")["tick"]
        page.wait_for_timeout(300)
        assert match.send("Look")["tick"] == paused
        match.stop()
        page.keyboard.press("Space")
        expect(page.locator("#problem")).to_contain_text("foray play has stopped")


def test_a_takeover_starts_on_the_replays_own_position(visit, fogged, tmp_path):
    fogged.replay.save(tmp_path / "replay.json")
    world = world_at(fogged.replay, 120, foray.Team.BLUE)
    with playing(tmp_path, "--from replay.json --tick 120 --team blue") as match:
        page = visit(match.url)
        expect(page.locator("#live-tick")).to_have_text("120")
        expect(page.locator("#red-score")).to_have_text(str(world.score.red))
        for team, ants in (("blue", world.my_agents), ("red", world.enemies)):
            for ant in ants:
                expect_at(page, ant.id, ant.tile, team)
        expect(page.locator("#red-colony .who", has_text="unseen")).to_have_count(len(world.unseen))
        page.keyboard.press(".")
        expect(page.locator("#live-tick")).not_to_have_text("120")
        match.stop()
    replay = foray.load_replay(tmp_path / "play-1.json")
    assert foray.verify(replay).ok
    assert replay.moves[: 120 * 6] == fogged.replay.moves[: 120 * 6]
