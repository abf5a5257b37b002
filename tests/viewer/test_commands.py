"""view, export and home, and the pictures that they make."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
import pytest
from click.testing import CliRunner
from PIL import Image, ImageChops, ImageSequence
from playwright.sync_api import expect

import foray
from foray.cli import main
from foray.game.state import start
from foray.viewer.bundle import PAGE_FOLDER
from foray.viewer.compiled.frames import frame_of, scenery_of
from foray.viewer.image_export import ImageExport
from foray.viewer.painter import Painter, sprite_sheet
from tools.sprites.sheet import sheet


@pytest.fixture(autouse=True)
def files(match, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    match.replay.save("replay.json")
    Path("record.json").write_bytes(msgspec.json.encode(match.record))


def run(line, status=0):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@contextmanager
def viewing(options, **environment):
    """Gives the address that `foray view` prints, and the rest of its output."""
    command = [sys.executable, "-m", "foray", "view", "replay.json", *options.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment) as server:
        try:
            yield urlsplit(re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]), server.stdout
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def status_of(url, path, host="localhost"):
    with closing(HTTPConnection(url.netloc)) as connection:
        connection.request("GET", path, headers={"Host": host})
        return connection.getresponse().status


def test_view_serves_its_page_at_a_secret_address_and_nothing_else(visit):
    Path("browser.py").write_text("import sys; print(sys.argv[1])")
    with viewing("--record record.json", BROWSER=f"{sys.executable} browser.py %s") as (url, output):
        door = output.readline().strip()
        assert url.path not in door and Path(urlsplit(door).path).parent.stat().st_mode & 0o077 == 0
        expect(visit(door, offline=False).locator("#verdict")).to_have_text("Red wins by a sweep")
        assert [status_of(url, path) for path in (url.path, "/", f"{url.path}replay.json")] == [200, 404, 404]
        assert status_of(url, url.path, "elsewhere.invalid") == 403
        assert f"cannot listen on port {url.port}" in run(f"view replay.json --port {url.port}", 1)
    assert not Path(urlsplit(door).path).exists()


@pytest.mark.parametrize(
    ("options", "status"), [("", 404), ("--port {} --record record.json", 404), ("--port {}", 200)]
)
def test_only_a_chosen_port_with_no_record_gives_an_address_that_can_be_guessed(options, status):
    # A socket that is bound and does not listen keeps the port from others, and lets the server share it.
    with socket.socket() as spare:
        spare.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        spare.bind(("127.0.0.1", 0))
        with viewing(f"--no-open {options.format(spare.getsockname()[1])}") as (url, _):
            assert (status_of(url, "/"), status_of(url, url.path)) == (status, 200)


def test_simulate_leads_to_the_viewer_only_with_a_display(monkeypatch):
    served = []
    monkeypatch.setattr("foray.cli.view.serve", lambda document, err: served.append(document))
    monkeypatch.setattr("foray.cli.browser.has_display", lambda: False)
    line = "simulate --red fuel-probe --blue greedy-raider --seed 7 --view"
    assert "no display" in run(line)
    monkeypatch.setattr("foray.cli.browser.has_display", lambda: True)
    run(line)
    run("export replay.json --record record.json -o match.html")
    assert served == [Path("match.html").read_bytes()]


def test_export_opens_its_page_only_with_a_display(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("foray.cli.export.has_display", lambda: False)
    run("export replay.json -o unseen.html --open")
    monkeypatch.setattr("foray.cli.export.has_display", lambda: True)
    run("export replay.json -o seen.html --open")
    assert opened == [Path("seen.html").absolute().as_uri()]


def test_home_holds_the_engine_and_the_page(visit):
    folder = Path(run("home").splitlines()[-1]) / "viewer"
    assert (folder / "playback.wasm").read_bytes().startswith(b"\0asm")
    expect(visit((folder / "index.html").as_uri()).locator("#welcome")).to_be_visible()


def test_a_gif_runs_from_the_first_still_to_the_last():
    run("export replay.json -o match.gif --ticks 80:92")
    run("export replay.json -o frame.png --ticks 80:92")
    assert len(list(Path().glob("frame-*.png"))) == 13
    with Image.open("match.gif") as gif:
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
    assert len(frames) == 33
    for frame, name in [(frames[0], "frame-80.png"), (frames[-1], "frame-92.png")]:
        with Image.open(name) as still:
            assert still.size == (1024, 544)
            assert max(high for _, high in ImageChops.difference(frame, still).getextrema()) <= 8


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("-o out.txt", 2, "must end in .html, .gif or .png"),
        ("-o out.png --tick 299", 1, "there is no tick 299: the replay runs from 0 to 298"),
        ("-o out.gif --ticks 9:3", 2, "comes before"),
        ("-o out.gif --ticks many", 2, "FIRST:LAST"),
        ("-o out.png --scale 99", 1, "limit of 8192 pixels"),
        ("-o out.html --tick 3", 2, "for pictures"),
        ("-o out.html --ids", 2, "for pictures"),
        ("-o out.png --view red", 1, "the match has no fog"),
        ("-o out.png --record other.json", 1, "the record is of another match"),
        ("-o out.html --record replay.json", 1, "replay.json: not a match record"),
        ("-o out.html --record other.json", 1, "the record is of another match"),
    ],
)
def test_export_refuses(options, status, message):
    Path("other.json").write_bytes(msgspec.json.encode(foray.play("fuel-probe", "greedy-raider", seed=8).record))
    assert message in run(f"export replay.json {options}", status)
    assert not list(Path().glob("out*"))


def test_the_last_picture_gives_the_verdict():
    level = foray.play("random", "border-soldier", simulation=foray.Simulation(max_ticks=3)).replay
    judged, unjudged = ImageExport(level), ImageExport(replace(level, judgement=None))
    assert judged.headline == f"{level.verdict.winner.title()} wins on efficiency"
    differs = [ImageChops.difference(judged.still(tick), unjudged.still(tick)).getbbox() for tick in (2, 3)]
    assert [box is not None for box in differs] == [False, True]


def test_a_state_can_be_painted(match):
    setup = match.replay.setup
    state = start(setup.layout, setup.rules, setup.simulation)
    painter = Painter(scenery_of(state))
    before = painter.picture(frame_of(state))
    state.seeds[state.grid.cell((15, 0))] = 1
    left, top, right, bottom = ImageChops.difference(before, painter.picture(frame_of(state))).getbbox()
    assert (before.mode, before.size) == ("RGB", (512, 256))
    assert (left // 16, top // 16) == (right // 16, bottom // 16) == (15, 0)


def test_the_sheet_is_what_its_script_draws():
    image, boxes = sheet()
    assert image.tobytes() == sprite_sheet().tobytes()
    assert boxes == json.loads((PAGE_FOLDER / "sprites.json").read_text())
