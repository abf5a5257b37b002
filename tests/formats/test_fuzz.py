"""Damaged input for each parser: it is read, or refused with a ForayError, and nothing else is raised."""

import ast
import gzip
import io
import json
import tarfile
import zipfile

import msgspec
import pytest

import foray
from foray.arcade.registration import read_packed, unpack
from foray.arcade.script import read_script
from foray.arcade.trace import read_trace
from foray.formats.logs import TickLog
from foray.formats.manifest import load_manifest
from foray.formats.map_writer import save_map
from foray.formats.maps import load_map
from foray.formats.record_reader import load_match
from foray.formats.setup import new_setup
from foray.league.roster import read_roster
from foray.loading.bot_code import read_code
from foray.loading.bot_spec import BotSpec
from foray.loading.ranges import read_range
from foray.sandbox.cpython.sources import Sources
from tests.damage import damaged
from tests.recorded import replay_json
from tests.wat import save

PICTURE = b"########\n#Ro..oB#\n#O*..*O#\n########\n"
MAPS = {
    "picture.txt": PICTURE,
    "picture.toml": b'id = "a"\nmirror = true\npicture = """\nRo.\n#O*\n"""\n',
    "recipe.toml": b'id = "a"\nseed = 7\nwidth = 8\nheight = 4\nseeds_per_half = 1\nwall_density_tenths = 2\n',
    "drawn.toml": b'id = "a"\nwidth = 6\nheight = 2\nborder_x = 3\nred_nest = [0, 1]\nblue_nest = [5, 1]\n'
    b"walls = [[1, 0], [4, 0]]\nred_seeds = [[2, 0]]\nblue_seeds = [[3, 0]]\n",
}
BOT = b"import os, a.b\nfrom c import d\nDEPTH: int = (\n  3)\nNAME = 'x'\ndef tick(world): pass\n"


def fuzz(path, sample, read):
    path.write_bytes(sample)
    read(path)
    refused = 0
    for text in damaged(sample):
        path.write_bytes(text)
        try:
            read(path)
        except foray.ForayError:
            refused += 1
    assert refused


@pytest.mark.filterwarnings("ignore:.*not mirror-symmetric")
@pytest.mark.parametrize("name", MAPS)
def test_maps(tmp_path, name):
    def read(path):
        map = new_setup(path).map
        save_map(map, tmp_path / "saved.toml")
        try:
            assert load_map(tmp_path / "saved.toml") == map
        except foray.ForayError as error:
            pytest.fail(f"a saved map is refused: {error}")

    fuzz(tmp_path / name, MAPS[name], read)


@pytest.mark.parametrize("pack", [bytes, lambda text: gzip.compress(text, mtime=0)], ids=["plain", "gzip"])
@pytest.mark.parametrize("name", ["34-8x4-race-hoard", "25-hand-tiny-mixed-jelly"])
def test_replays(tmp_path, name, pack):
    def read(path):
        replay = foray.load_replay(path)
        foray.verify(replay)
        replay.save(tmp_path / "saved.json")
        assert foray.load_replay(tmp_path / "saved.json") == replay

    replay = replay_json(f"matches/{name}.json")
    fuzz(tmp_path / "replay", pack(json.dumps(replay | {"ticks": replay["ticks"][:2]}).encode()), read)


def test_records(tmp_path):
    bot = save(tmp_path, "stop")
    match, replay = foray.play(bot, bot, map="duel", simulation=foray.Simulation(max_ticks=2)), tmp_path / "replay.json"
    match.replay.save(replay)
    fuzz(tmp_path / "record.json", msgspec.json.encode(match.record), lambda path: load_match(replay, path))


@pytest.mark.parametrize(
    ("sample", "read"),
    [
        (b'[contract]\nentry = "tick"\n[sandbox]\nfuel_per_tick = 9\n[simulation]\nmax_ticks = 9\n', load_manifest),
        (b'name,bot\nAda,random\n"B, o",b/bot.py:DEPTH=3\n', read_roster),
        (b"00ff # a move\n\ntimeout\n0x\n0x1234\n", read_script),
        (b'{"trace_version":1,"seats":2,"cfg":"","start":"02","steps":[{"move":"01","state":"0201"}]}', read_trace),
    ],
    ids=["manifest", "roster", "moves", "trace"],
)
def test_small_files(tmp_path, sample, read):
    fuzz(tmp_path / "file", sample, read)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_sources_and_their_constants(tmp_path):
    fuzz(tmp_path / "bot.py", BOT, lambda path: read_code(BotSpec.parse(f"{path}:DEPTH=4,NAME=y")))


def test_the_names_of_bots(tmp_path, monkeypatch):
    def read(path):
        # As in a command's arguments, which hold no NUL.
        read_code(BotSpec.parse(path.read_bytes().replace(b"\0", b"").decode(errors="surrogateescape")))

    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_bytes(BOT)
    fuzz(tmp_path / "name", b"bot.py:DEPTH=(1,2),NAME=y", read)


def test_zips(tmp_path):
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for name in ("mine/bot.py", "mine/c.py"):
            archive.writestr(zipfile.ZipInfo(name), BOT, zipfile.ZIP_DEFLATED)
    fuzz(tmp_path / "bot.zip", zipped.getvalue(), lambda path: read_code(BotSpec(path)))


@pytest.mark.parametrize("pack", [bytes, lambda data: gzip.compress(data, mtime=0)], ids=["plain", "gzip"])
def test_tar_files(tmp_path, pack):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name in ("mine/bot.py", "mine/é.py"):
            member = tarfile.TarInfo(name)
            member.size = len(BOT)
            archive.addfile(member, io.BytesIO(BOT))
        size = archive.offset
    fuzz(tmp_path / "bot.tar", pack(packed.getvalue()[:size]), lambda path: read_code(BotSpec(path)))


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("sample", [b"DEPTH=1..9", b"DEPTH=-0.5..1.5e1", b"DEPTH=1,2.5,(3,4)", b"NAME=a,'b c'"])
def test_the_ranges_of_constants(tmp_path, sample):
    def read(path):
        written = path.read_bytes().replace(b"\0", b"").decode(errors="surrogateescape")
        values = read_range(written, Sources("bot.py", {"bot.py": BOT.decode()}))
        assert values.count > 0
        ast.parse(values.expression("0"))

    fuzz(tmp_path / "range", sample, read)


def test_registrations():
    # An empty blob, which is refused at the last check.
    sample = b'{"sha256": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "z": "AwA="}'
    for text in damaged(sample):
        with pytest.raises(foray.ForayError):
            unpack(read_packed(text.decode(errors="replace")))


def test_drawings_always_give_a_log_that_can_be_saved():
    sample = b'before\n\x1e{"kind":"label","tiles":[[1,2]],"colour":"red","text":"hi"}\nafter\n'
    assert len(TickLog.read(0, sample).marks) == 1
    for text in damaged(sample):
        log = TickLog.read(0, text)
        assert msgspec.json.decode(msgspec.json.encode(log), type=TickLog) == log
