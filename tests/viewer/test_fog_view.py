"""One team's view under fog, in Chromium."""

from playwright.sync_api import expect

import foray
from foray.match.replaying import world_at
from foray.viewer import bundle
from tests.viewer.test_page import board_image


def brightest(page, tiles):
    """The brightest channel of any pixel in the middle of each tile."""
    image = board_image(page)
    side = image.width // 32
    middles = [image.crop([int((at + part) * side) for part in (0.25, 0.75) for at in tile]) for tile in tiles]
    return [max(middle.tobytes()) for middle in middles]


def test_a_team_is_shown_what_its_world_showed(visit):
    replay = foray.play("fuel-probe", "border-soldier", seed=7, rules=foray.Rules(fog=True)).replay
    tick = next(tick for tick in range(replay.ticks) if len(world_at(replay, tick, foray.Team.RED).unseen) == 2)
    page = visit(bundle.page(replay), f"#tick={tick}")
    expect(page.locator("#setting")).to_contain_text("fog")
    worlds = {team: world_at(replay, tick, team) for team in foray.Team}
    for team, world in worlds.items():
        page.keyboard.press("v")
        rows = page.locator(f"#{team.other}-colony .where")
        for enemy in world.enemies:
            expect(rows.nth(enemy.id)).to_have_text(str(enemy.tile))
        for unseen in world.unseen:
            expect(rows.nth(unseen.id)).to_have_text("about {}, {}, {} away".format(*unseen.distances))
    page.select_option("#side", "red")
    hidden = [worlds["blue"].my_agents[unseen.id].tile for unseen in worlds["red"].unseen]
    assert max(brightest(page, hidden)) < 100
    page.select_option("#side", "")
    assert min(brightest(page, hidden)) > 150


def test_a_match_without_fog_has_one_view(visit, match):
    page = visit(bundle.page(match.replay), "#tick=0")
    page.keyboard.press("v")
    expect(page.locator("#side")).to_be_hidden()
    expect(page.locator("#blue-colony")).not_to_contain_text("unseen")
