"""The page, in Chromium."""

import gzip
import json
import re
from base64 import b64decode
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import msgspec
import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

import foray
from foray.artifacts.native import compiled
from foray.formats.logs import Logs, Mark, SideLog, TickLog
from foray.game.replay import Participants
from foray.viewer import bundle
from foray.viewer.compiled.seekable_replay import SeekableReplay
from foray.viewer.painter import Painter
from tests.processes import wait_until
from tests.recorded import MATCHES, PUBLISHED, needs_published, replay_json, ticks_json
from tests.wat import ANSWER, save

VERIFIED = "✓ Matches the recorded result"
MARKUP = '</script><img src=x onerror="console.log(1)"><!-- $style'
COUNTER = "(global $calls (mut i32) (i32.const 0))"
TIRES = f"""(global.set $calls (i32.add (global.get $calls) (i32.const 1)))
    (if (i32.gt_u (global.get $calls) (i32.const 20)) (then unreachable)) {ANSWER}"""


def drop(page, **files):
    texts = {name: data if isinstance(data, bytes) else msgspec.json.encode(data) for name, data in files.items()}
    page.set_input_files("#files", [{"name": name, "mimeType": "text/plain", "buffer": texts[name]} for name in texts])


def expect_tick(page, tick):
    expect(page.locator("#scrub")).to_have_value(str(tick))


def board_image(page):
    address = page.evaluate("document.querySelector('#board').toDataURL()")
    return Image.open(BytesIO(b64decode(address.partition(",")[2]))).convert("RGB")


@pytest.fixture
def page(visit, match):
    return visit(bundle.page(match.replay), "#tick=0", permissions=["clipboard-read", "clipboard-write"])


def test_every_vector_reconstructs_to_its_result(visit):
    page = visit(bundle.page(), reduced_motion="reduce")
    for name in MATCHES:
        replay = replay_json(name) | {"participants": {"red": name, "blue": "blue"}}
        drop(page, replay=gzip.compress(msgspec.json.encode(replay), 1))
        page.wait_for_function("name => document.querySelector('#red-name').textContent == name", arg=name)
        page.keyboard.press("End")
        check, red, blue, tick = page.evaluate(
            "[...document.querySelectorAll('#check, #scoreboard b, #tick')].map(e => e.value ?? e.textContent)"
        )
        result = replay["result"]
        assert (check, {"red": int(red), "blue": int(blue)}, int(tick)) == (VERIFIED, result["score"], result["ticks"])


@needs_published
def test_the_originals_replay_opens(visit):
    replay = json.loads((PUBLISHED / "published-replay.json").read_text())
    page = visit(bundle.page())
    drop(page, replay=replay | {"ticks": ticks_json(replay.pop("moves"))})
    expect(page.locator("#check")).to_have_text(VERIFIED)


def test_a_file_can_be_dropped(visit):
    page = visit(bundle.page())
    files = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a.json')); return data }",
        json.dumps(replay_json()),
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    expect(page.locator("#check")).to_have_text(VERIFIED)


def test_the_page_draws_what_the_pictures_do(visit, match):
    setup, result = match.replay.setup, match.replay.result
    seekable = compiled(SeekableReplay)(
        setup.layout, setup.rules, setup.simulation, match.replay.moves, result.ended, result.winner
    )
    drawn = board_image(visit(bundle.page(match.replay), "#tick=84"))
    painted = Painter(seekable.scenery()).picture(seekable.frame(84), seekable.frame(85))
    assert ImageChops.difference(drawn, painted.resize(drawn.size, Image.Resampling.NEAREST)).getbbox() is None


def test_the_buttons(page):
    for button, tick in [("forward", 1), ("forward", 2), ("back", 1), ("next-event", 28), ("next-event", 45)]:
        page.click(f"#{button}")
        expect_tick(page, tick)
    expect(page.locator("#red-score")).to_have_text("3")
    page.click("#back")
    expect(page.locator("#red-score")).to_have_text("0")
    page.uncheck("[name=tag]")
    page.click("#previous-event")
    expect_tick(page, 0)
    page.locator("#events button", has_text="eats jelly").first.click()
    expect_tick(page, 52)
    page.click("#track")
    expect_tick(page, 149)
    page.fill("#tick", "200")
    page.press("#tick", "Enter")
    expect_tick(page, 200)
    page.click("#link")
    assert wait_until(lambda: page.evaluate("navigator.clipboard.readText()")).endswith("page.html#tick=200")
    page.select_option("#speed", "1,000 ticks/s")
    page.click("#play")
    expect(page.locator("#ending")).to_be_visible()
    expect(page.locator("#ending")).to_have_text("Red wins by a sweep")
    expect(page.locator("#play")).to_have_accessible_name("Play")


def test_the_keyboard_alone(page):
    keys = {"ArrowRight": 1, "Shift+ArrowRight": 11, "ArrowLeft": 10, "n": 28, "End": 298, "p": 288, "Home": 0}
    for key, tick in keys.items():
        page.keyboard.press(key)
        expect_tick(page, tick)
    page.keyboard.press("4")
    expect(page.locator("#tip")).to_contain_text("Blue 0, soldier at (30, 8)")
    whole = board_image(page)
    page.keyboard.press("z")
    assert board_image(page) != whole
    page.keyboard.press("Escape")
    expect(page.locator("#tip")).to_be_hidden()
    page.keyboard.press("+")
    expect(page.locator("#speed")).to_have_value("15 ticks/s")
    page.keyboard.press("Space")
    expect(page.locator("#scrub")).not_to_have_value("0")
    page.keyboard.press("Space")
    expect(page).to_have_url(re.compile(f"#tick={page.input_value('#scrub')}$"))
    page.keyboard.press("?")
    expect(page.locator("#guide")).to_be_visible()


def test_a_first_visit_explains_the_game_and_the_result(page):
    expect(page.locator("#intro li")).to_have_count(4)
    expect(page.locator("#intro canvas").first).to_be_visible()
    expect(page.locator("#verdict-detail")).to_contain_text("A sweep means that Red carried home all the seeds")
    page.click("#close-intro")
    expect(page.locator("#intro")).to_be_hidden()
    page.reload()
    expect(page.locator("#match")).to_be_visible()
    expect(page.locator("#intro")).to_be_hidden()
    page.click("#help")
    expect(page.locator("#guide")).to_contain_text("Each team has three ants")


def test_a_traceback_is_shown_whole_in_a_fixed_font(visit, tmp_path):
    calls = "".join(f"def f{depth}():\n    return f{depth + 1}()\n" for depth in range(6))
    (tmp_path / "bot.py").write_text(f"{calls}def f6():\n    return 1 // 0\ndef tick(world):\n    f0()\n")
    match = foray.play(tmp_path / "bot.py", "random")
    page = visit(bundle.page(match.replay, match.record))
    traceback = page.locator("#red-colony .traceback")
    expect(traceback).to_contain_text("return 1 // 0")
    expect(traceback).to_have_css("font-family", re.compile("monospace"))
    for box in (traceback, page.locator("#red-colony .forfeit")):
        assert box.evaluate("box => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth")


def test_a_link_to_a_tick_and_hovering(page):
    page.evaluate("location.hash = 'tick=84'")
    expect_tick(page, 84)
    box = page.locator("#board").bounding_box()
    page.hover("#board", position={"x": box["width"] * 22.5 / 32, "y": box["height"] * 1.5 / 16})
    expect(page.locator("#tip")).to_contain_text("Red 0, raider at (22, 1)\nLoad 4: 1 seed and 1 large")


@pytest.mark.parametrize(("motion", "is_smooth"), [("no-preference", True), ("reduce", False)])
def test_it_plays_by_itself_and_smoothly_unless_motion_is_reduced(visit, match, motion, is_smooth):
    page = visit(bundle.page(match.replay), reduced_motion=motion, viewport={"width": 500, "height": 600})
    expect(page.locator("#play")).to_have_accessible_name("Pause" if is_smooth else "Play")
    page.select_option("#speed", "1 tick/s")
    page.fill("#tick", "10")
    page.press("#tick", "Enter")
    images_within_the_tick = page.evaluate("""async () => {
        const images = new Set();
        document.querySelector("#play").click();
        while (document.querySelector("#scrub").value == "10") {
            images.add(document.querySelector("#board").toDataURL());
            await new Promise(requestAnimationFrame);
        }
        return images.size;
    }""")
    assert (images_within_the_tick > 1) == is_smooth


def test_a_phone_needs_no_sideways_scrolling_and_can_tap_an_ant(visit, match):
    replay = replace(match.replay, participants=Participants("W" * 200, "blue"))
    page = visit(bundle.page(replay), "#tick=84", viewport={"width": 320, "height": 640}, has_touch=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.tap("#board", position={"x": 225, "y": 15})
    expect(page.locator("#tip")).to_contain_text("Red 0")


def test_a_record_is_shown_at_its_tick_and_all_text_stays_text(visit, tmp_path):
    names = Participants(MARKUP, "blue")
    log = SideLog([TickLog(5, MARKUP, [Mark("tile", [(15, 0)], "#00ff00")]), TickLog(9, "later", [])], 0)
    match = foray.play("fuel-probe", save(tmp_path, "tired", TIRES, extra=COUNTER), seed=7)
    forfeits = [replace(match.record.forfeits[0], detail=MARKUP)]
    record = replace(match.record, participants=names, logs=Logs(log, SideLog([], 0)), forfeits=forfeits)
    page = visit(bundle.page(replace(match.replay, participants=names), record), "#tick=0")
    card = page.locator("#red-colony")

    def is_tinted():
        image = board_image(page)
        red, green, _ = image.getpixel((int(image.width * 15.5 / 32), image.height // 32))
        return green > 2 * red

    assert not is_tinted()
    card.locator(".next-print").click()
    expect_tick(page, 5)
    assert is_tinted()
    expect(card.locator(".fuel")).to_contain_text(f"Fuel {record.fuel.red.ticks[5]:,} of 50M")
    for selector in ("#red-name", "#red-colony .now", "#blue-colony .forfeit"):
        expect(page.locator(selector)).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
    card.locator(".drawings").uncheck()
    assert not is_tinted()
    page.click("#forward")
    expect(card.locator(".now")).to_have_count(0)


def test_a_replay_alone_shows_its_verdict_and_what_is_unproved(visit):
    level = foray.play("random", "border-soldier", simulation=foray.Simulation(max_ticks=3))
    page = visit(bundle.page(level.replay))
    expect(page.locator("#verdict")).to_have_text(f"{level.record.verdict.winner.title()} wins on efficiency")
    expect(page.locator("#verdict-detail")).to_contain_text("A level match is won on efficiency")
    expect(page.locator("#unproved")).to_have_text("The moves cannot prove the verdict or the fuel totals.")
    expect(page.locator("#red-colony .fuel")).to_have_text(f"Total fuel {level.record.fuel.red.total:,}")

    starved = foray.play("random", lambda world: foray.Action(*[foray.Dir.N] * 3), limits=foray.Limits(1000))
    drop(page, replay=b"".join(starved.replay.json_parts()))
    expect(page.locator("#verdict")).to_have_text("Blue wins by forfeit")
    expect(page.locator("#red-colony .forfeit")).to_have_text("Forfeited at tick 0 (fuel)")
    expect(page.locator("#unproved")).to_have_text("The moves cannot prove the verdict or who forfeited.")
    drop(page, record=gzip.compress(msgspec.json.encode(starved.record)))
    expect(page.locator("#red-colony .forfeit")).to_contain_text("Forfeited at tick 0 (fuel): it used")

    forged = json.loads(b"".join(level.replay.json_parts()))
    forged["judgement"]["verdict"]["winner"] = level.record.verdict.winner.other
    drop(page, forged=forged)
    expect(page.locator("#differences")).to_contain_text("but the result and the fuel totals give")
    expect(page.locator("#verdict")).to_have_text("Level on score")


def test_a_dropped_record_must_be_of_the_same_moves(visit):
    short = foray.Simulation(max_ticks=3)
    north, south = (foray.play(lambda world, way=way: [way] * 3, "random", simulation=short) for way in "NS")
    page = visit(bundle.page(north.replay))
    drop(page, record=south.record)
    expect(page.locator("#problem")).to_contain_text(
        "record: the record is of another match: it differs from the replay in the moves"
    )
    drop(page, record=msgspec.json.encode(north.record).decode().encode("utf-16"))
    expect(page.locator("#problem")).to_be_hidden()
    expect(page.locator("#verdict")).to_have_text("A draw")


@pytest.mark.parametrize(
    ("name", "alone", "with_record"),
    [
        ("level-1", "Level on score", "Blue wins on efficiency"),
        ("forfeit-1", "Blue wins by forfeit", "Blue wins by forfeit"),
        ("judged-1", "Blue wins on efficiency", "Blue wins on efficiency"),
    ],
)
def test_stored_replays_and_records_open(visit, name, alone, with_record):
    stored, page = Path(__file__).parents[1] / "formats" / "stored", visit(bundle.page())
    drop(page, replay=(stored / f"replay-{name}.json").read_bytes())
    expect(page.locator("#verdict")).to_have_text(alone)
    drop(page, record=(stored / f"record-{name}.json").read_bytes())
    expect(page.locator("#red-colony .fuel")).to_contain_text("peak")
    expect(page.locator("#verdict")).to_have_text(with_record)


def test_broken_and_drifting_replays_are_explained(page, match):
    problem, replay = page.locator("#problem"), replay_json()
    drop(page, notes=b"hello")
    expect(problem).to_have_text("notes: not a replay: it is not JSON, or it is cut short")
    drop(page, cut=gzip.compress(json.dumps(replay).encode())[:200])
    expect(problem).to_have_text("cut: its gzip data is damaged")
    drop(page, drifting=replay | {"result": replay["result"] | {"ticks": 7}})
    differences = page.locator("#differences")
    expect(differences).to_contain_text("ticks: recorded 7, but the moves give 511")
    expect(problem).to_be_hidden()
    drop(page, record=msgspec.json.encode(match.record)[:-100])
    expect(problem).to_have_text("record: not a match record: it is not JSON, or it is cut short")
    expect(differences).to_contain_text("ticks: recorded 7, but the moves give 511")
    expect(page.locator("#check")).to_have_text("⚠ Differs from the recorded result")
    drop(page, good=replay)
    expect(differences).to_be_hidden()
    expect(problem).to_be_hidden()


def test_a_folder_of_matches_works_from_disk(visit, match, tmp_path):
    bundle.write_viewer(tmp_path)
    bundle.write_game(tmp_path, "7", match.replay, match.record)
    folder = f"{tmp_path.as_uri()}/"
    page = visit(folder + bundle.game_link("7", tick=45))
    expect(page.locator("#red-score")).to_have_text("3")
    expect(page.locator("#red-colony .fuel")).to_be_visible()
    missing = visit(folder + bundle.game_link("8"), expected_complaints=1)
    expect(missing.locator("#problem")).to_contain_text("games/8.js: it is missing")
    expect(visit(folder + "viewer.html?game=../7").locator("#problem")).to_contain_text("no match called ../7")


def test_a_match_shows_inline_in_a_notebook(visit, match):
    inline = visit(b'<meta charset="utf-8">' + match._repr_html_().encode()).frame_locator("iframe")
    expect(inline.locator("#check")).to_have_text(VERIFIED)
    inline.locator("#tick").fill("45")
    inline.locator("#forward").click()
    expect(inline.locator("#red-score")).to_have_text("3")
