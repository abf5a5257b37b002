"""No output destroys an input or a file that Foray did not write, and one that cannot be written is refused early."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import foray
from foray.viewer.bundle import write_game, write_viewer
from tests.cli.running import run
from tests.wat import save

MATCH = "simulate --red stop.wasm --blue stop.wasm --max-ticks 3"
CHANNEL = "arcade play --red stop.wasm --blue stop.wasm --max-ticks 3"
BOT = "from foray.sdk import Action, World\ndef tick(world: World) -> Action: return Action()\n"
WRITERS = {
    "r.json": f"{MATCH} --out",
    "r.json.gz": f"{MATCH} --out",
    "record.json": f"{MATCH} --record",
    "record.json.gz": f"{MATCH} --fog --record",
    "page.html": "export replay.json -o",
    "still.png": "export replay.json -o",
    "match.gif": "export replay.json -o",
    "schema.json": "schema replay --out",
    "built.wasm": "build bot.py -o",
    "rules.wasm": "arcade build -o",
    "channel.json": f"{CHANNEL} --out",
    "moves.txt": f"{CHANNEL} --moves-out",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path, "stop")
    Path("bot.py").write_text(BOT)
    run(f"{MATCH} --out replay.json")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(line):
    """The message of a command that must fail before it plays, and change no file."""
    before, output = contents(), run(line, 1)
    assert contents() == before
    assert "winner:" not in output
    return output


def foreign_file(name):
    """A file of someone else's, in the format that its name suggests."""
    path = Path(name)
    if path.suffix in (".png", ".gif"):
        Image.new("RGB", (64, 64), "white").save(path)
    elif path.suffix == ".wasm":
        path.write_bytes(Path("stop.wasm").read_bytes())
    else:
        text = b"<!doctype html><title>Foray</title>" if path.suffix == ".html" else b'{"version": 1, "map": "mine"}'
        path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)


@pytest.mark.parametrize(("name", "line"), WRITERS.items(), ids=list(WRITERS))
def test_an_output_replaces_an_empty_file_or_its_own_kind_and_no_other(name, line):
    foreign_file(name)
    assert f"{name}: it exists already, and is not" in refused(f"{line} {name}")
    Path(name).write_bytes(b"")
    for _ in range(2):
        run(f"{line} {name}")
        assert Path(name).stat().st_size


@pytest.mark.parametrize(("name", "line"), WRITERS.items(), ids=list(WRITERS))
def test_an_output_that_cannot_be_written_is_refused_before_the_work(name, line):
    assert "bot.py is not a folder" in refused(f"{line} bot.py/new/{name}")
    Path(name).mkdir()
    assert f"{name}: cannot be written" in refused(f"{line} {name}")


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_read_only_file_or_folder_is_refused():
    Path("replay.json").chmod(0o444)
    Path("locked").mkdir(0o555)
    for name in ("replay.json", "locked/new/replay.json"):
        assert "Permission denied" in refused(f"{MATCH} --out {name}")


def test_a_loop_of_links_and_a_name_that_is_too_long_are_refused():
    Path("loop").symlink_to("loop")
    for name in ("loop", "long" * 99):
        assert "cannot be written" in refused(f"{MATCH} --out {name}")


@pytest.mark.parametrize("name", ["stop.wasm", "./folder/../stop.wasm", "link", "hard", "here/stop.wasm"])
def test_an_input_is_known_by_any_name(name):
    Path("folder").mkdir()
    Path("link").symlink_to("stop.wasm")
    Path("hard").hardlink_to("stop.wasm")
    Path("here").symlink_to("folder/..")
    assert "the same file as the input stop.wasm" in refused(f"{MATCH} --out {name}")


@pytest.mark.parametrize(
    "line",
    [
        "simulate --red bot.py --blue random --out bot.py",
        "simulate --red bot.py:DEPTH=2 --blue random --record bot.py",
        f"{MATCH} --map maze.txt --out maze.txt",
        f"{MATCH} --manifest case.toml --record case.toml",
        "map show maze.txt --out maze.txt --force",
        "build bot.py -o bot.py",
        "export replay.html -o replay.html",
        "arcade unpack case.toml -o case.toml",
        f"{CHANNEL} --moves-out stop.wasm",
    ],
)
def test_no_command_writes_over_its_input(line):
    run("map new --out maze.txt")
    Path("case.toml").write_text("[sandbox]\n")
    Path("replay.html").write_bytes(Path("replay.json").read_bytes())
    assert "the same file as the input" in refused(line)


@pytest.mark.parametrize("name", ["helpers/__init__.py", "link", "random.py"])
def test_nothing_is_written_where_a_bot_could_import_it(name):
    Path("helpers").mkdir()
    Path("helpers/__init__.py").touch()
    Path("link").symlink_to("helpers/__init__.py")
    assert "a .py file is for source code" in refused(f"simulate --red bot.py --blue random --out {name}")


def test_two_outputs_cannot_share_a_file_and_a_record_does_not_replace_a_replay():
    Path("link").symlink_to("new.json")
    assert "the same file as the output new.json" in refused(f"{MATCH} --out new.json --record link")
    assert "is not a match record" in refused(f"{MATCH} --record replay.json")
    run(f"{MATCH} --record record.json")
    assert "is not a replay" in refused(f"{MATCH} --out record.json")


def test_files_that_a_command_names_itself_are_claimed_too():
    for name, line in [
        ("frame-2.png", "export replay.json -o frame.png --ticks 1:3"),
        ("bot.wasm", "build bot.py"),
        ("rules.wasm.sha256", "arcade build"),
    ]:
        foreign_file(name)
        assert f"{name}: it exists already" in refused(line)


def test_a_map_replaces_only_an_empty_file_unless_forced():
    Path("maze.txt").touch()
    run("map new --out maze.txt")
    assert "--force replaces it" in refused("map new --seed 1 --out maze.txt")


def test_the_python_api_keeps_other_files_too():
    match = foray.play("stop.wasm", "stop.wasm", simulation=foray.Simulation(max_ticks=1))
    Path("games").mkdir()
    for name, write in [
        ("notes.txt", lambda: match.replay.save("notes.txt")),
        ("notes.txt", lambda: match.record.save("notes.txt")),
        ("viewer.html", lambda: write_viewer(Path())),
        ("games/7.js", lambda: write_game(Path(), "7", match.replay)),
    ]:
        Path(name).write_text("mine")
        with pytest.raises(foray.ForayError, match="exists already"):
            write()
        assert Path(name).read_text() == "mine"
        Path(name).unlink()
        write()
        write()


def test_standard_output_can_be_a_pipe_or_a_file_that_is_added_to():
    command = [sys.executable, "-m", "foray", *MATCH.split(), "--out", "/dev/stdout", "--record", "/dev/stdout"]
    piped = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    assert piped.startswith(Path("replay.json").read_bytes() + b'{"version":1')
    Path("all.log").write_bytes(b"earlier\n")
    with Path("all.log").open("ab") as log:
        subprocess.run(command, stdout=log, check=True)
    assert Path("all.log").read_bytes() == b"earlier\n" + piped


def test_a_record_named_gz_is_gzipped_and_read_so():
    printed = run(f"{MATCH} --record record.json.gz --json")
    assert json.loads(gzip.decompress(Path("record.json.gz").read_bytes())) == json.loads(printed)
    run("export replay.json --record record.json.gz -o page.html")
