"""The keyboard, touch, the camera and the address, in Chromium."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import foray
from foray.formats.logs import Logs, Mark, SideLog, TickLog
from foray.formats.maps import load_map
from foray.viewer import bundle
from tests.viewer.test_page import board_image, drop, expect_tick

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
RED, BLUE, WHITE = (0xFF, 0x6F, 0x5C), (0x55, 0xBC, 0xFF), (0xF6, 0xEE, 0xE4)


@pytest.fixture
def page(visit, fogged):
    log = SideLog([TickLog(5, "hello", [Mark("tile", [(15, 0)], "lime")])], 0)
    return visit(bundle.page(fogged.replay, replace(fogged.record, logs=Logs(log, log))), "#tick=0")


def page_of_board(visit, width, height):
    usual = load_map("mirror-32x16")
    maze = replace(usual, plan=replace(usual.plan, width=width, height=height))
    match = foray.play("random", "random", map=maze, simulation=foray.Simulation(max_ticks=2))
    return visit(bundle.page(match.replay), "#tick=0")


def swipe(page, start, dx, dy):
    touch = page.context.new_cdp_session(page)
    for step in range(11):
        point = {"x": start[0] + dx * step / 10, "y": start[1] + dy * step / 10}
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_the_tick_box_follows_the_match_once_it_has_been_typed_in(page, match):
    box = page.locator("#tick")
    box.fill("100")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    expect(box).to_have_value("101")
    page.keyboard.press("Space")
    expect(box).not_to_have_value("101")
    box.fill("200")
    page.keyboard.press("ArrowLeft")
    expect(box).to_have_value("200")
    page.emulate_media(reduced_motion="reduce")
    drop(page, replay=b"".join(match.replay.json_parts()))
    expect(box).to_have_value("0")


@pytest.mark.parametrize("control", ["#speed", "#side", "[name=tag]", "#red-colony .drawings", "#back"])
def test_a_control_that_the_mouse_used_leaves_the_keys_to_playback(page, control):
    def use():
        page.click(control)
        if control in ("#speed", "#side"):
            page.keyboard.press("Escape")
        return page.eval_on_selector(control, "control => [control.value, control.checked]")

    before = use()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    expect_tick(page, 1)
    assert page.eval_on_selector(control, "control => [control.value, control.checked]") == before
    before = use()
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_accessible_name("Pause")
    assert page.eval_on_selector(control, "control => [control.value, control.checked]") == before


def test_a_control_that_was_reached_with_tab_keeps_its_keys(page):
    page.click("#tick")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#speed")).to_have_value("15 ticks/s")
    page.focus("[name=tag]")
    page.keyboard.press("Space")
    expect(page.locator("[name=tag]")).not_to_be_checked()
    expect_tick(page, 0)


def test_a_phone_scrolls_from_the_chart_and_shows_the_whole_setting(visit):
    rules = foray.Rules(symmetric=False, fog=True)
    replay = foray.play("fuel-probe", "greedy-raider", seed=2**64 - 1, rules=rules).replay
    page = visit(bundle.page(replay), "#tick=0", **PHONE)
    page.tap("#close-intro")
    setting = page.locator("#setting")
    expect(setting).to_contain_text("classic rules · fog")
    assert setting.evaluate("text => text.scrollWidth <= text.clientWidth && text.getBoundingClientRect().right <= 360")

    def on_the_chart():
        page.evaluate("scrollTo(0, 0)")
        box = page.locator("#track").bounding_box()
        return box["x"] + box["width"] / 4, box["y"] + 20

    page.touchscreen.tap(*on_the_chart())
    expect(page.locator("#scrub")).not_to_have_value("0")
    tapped = page.input_value("#scrub")
    swipe(page, on_the_chart(), 100, 5)
    expect(page.locator("#scrub")).not_to_have_value(tapped)
    dragged = page.input_value("#scrub")
    swipe(page, on_the_chart(), 4, -150)
    page.wait_for_function("() => scrollY > 50")
    expect_tick(page, dragged)


def test_ants_and_the_selection_show_on_the_largest_board_and_the_camera_answers_to_keys(visit):
    page = page_of_board(visit, 256, 256)

    def pixels(colour):
        image = board_image(page)
        return sum(count for count, each in image.getcolors(image.width * image.height) if each == colour)

    assert min(pixels(RED), pixels(BLUE)) > 80
    unselected = pixels(WHITE)
    page.keyboard.press("1")
    assert pixels(WHITE) > unselected + 20
    pictures = [board_image(page)]
    for key in "zzd":
        page.keyboard.press(key)
        assert board_image(page) not in pictures
        pictures.append(board_image(page))
    for picture in (pictures[1], pictures[0]):
        page.keyboard.press("x")
        assert board_image(page) == picture


def test_zooming_makes_a_long_thin_board_taller(visit):
    page = page_of_board(visit, 256, 6)
    for _ in range(3):
        page.click("#zoom-in")
    image = board_image(page)
    _, top, _, bottom = image.getbbox()
    assert (bottom - top) * page.locator("#board").bounding_box()["height"] / image.height > 150


def test_a_link_keeps_the_ant_and_the_view_and_a_drop_forgets_them(page, visit, fogged):
    for key in ("n", "2", "v"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"#tick=\d+&ant=red-1&view=red$"))
    linked = visit(page.url)
    expect(linked.locator("#side")).to_have_value("red")
    expect(linked.locator("#tip")).to_have_text(page.text_content("#tip"))
    expect_tick(linked, page.input_value("#scrub"))

    switches = ["[name=tag]", "#red-colony .drawings"]
    for switch in switches:
        page.uncheck(switch)
    drop(page, replay=b"".join(fogged.replay.json_parts()))
    expect(page).to_have_url(re.compile(r"page\.html$"))
    expect(page.locator("#side")).to_have_value("")
    expect(page.locator("#tip")).to_be_hidden()
    for switch in switches:
        expect(page.locator(switch)).to_be_checked()


def test_a_drop_clears_the_name_of_the_earlier_match_from_the_address(visit, match, tmp_path):
    bundle.write_viewer(tmp_path)
    page = visit(f"{tmp_path.as_uri()}/{bundle.write_game(tmp_path, '7', match.replay)}")
    drop(page, replay=b"".join(match.replay.json_parts()))
    expect(page).to_have_url(re.compile(r"viewer\.html$"))
