"""One team's view under fog, in Chromium."""

from dataclasses import replace

from playwright.sync_api import expect

import foray
from foray.formats.logs import Logs, SideLog, TickLog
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


def test_a_teams_view_has_no_orders_events_prints_or_fuel_of_the_other(visit, fogged):
    logs = Logs(*(SideLog([TickLog(32, f"{team}'s plan", [])], 0) for team in foray.Team))
    page = visit(bundle.page(fogged.replay, replace(fogged.record, logs=logs)), "#tick=32&ant=blue-0")
    blue, tip = page.locator("#blue-colony"), page.locator("#tip")
    expect(tip).to_contain_text("Next order")
    expect(blue).to_contain_text("blue's plan")
    whole_chart = page.evaluate("document.querySelector('#chart').toDataURL()")
    page.keyboard.press("v")
    expect(tip).to_contain_text("Blue 0")
    assert "order" not in tip.text_content() + blue.locator(".ants").inner_html()
    assert "plan" not in blue.text_content() and "Fuel" not in blue.text_content()
    expect(page.locator("#red-colony")).to_contain_text("red's plan")
    assert page.evaluate("document.querySelector('#chart').toDataURL()") != whole_chart

    def is_hidden_from(team, event):
        return event.team != team and event.ant in [ant.id for ant in world_at(fogged.replay, event.tick, team).unseen]

    hidden = next(e for e in foray.events(fogged.replay) if e.kind == "bank" and is_hidden_from(foray.Team.BLUE, e))
    page.evaluate(f"location.hash = 'tick={hidden.tick}'")
    row = page.locator("#events [aria-current=true]", has_text=f"Red {hidden.ant}")
    expect(row).to_have_count(1)
    page.select_option("#side", "blue")
    expect(row).to_have_count(0)
