"""Each limit on a map, a manifest, a bot's files or a picture is just where the manual says."""

from pathlib import Path

import pytest

import foray
from foray.files import MIB
from foray.formats.manifest import load_manifest
from foray.formats.setup import new_setup
from foray.loading.bot_code import read_code
from foray.loading.bot_spec import BotSpec
from foray.loading.reading import read_own
from foray.viewer.image_export import ImageExport
from tests.league.bots import write


def bot(place):
    code = read_code(BotSpec(Path(place)))
    if not isinstance(code, bytes) and code.shortfall:
        raise foray.ForayError(code.shortfall)


def map_bytes(size):
    foray.load_map(write("map.toml", 'id = "a"\n'.ljust(size, "#")))


def manifest_bytes(size):
    load_manifest(Path(write("case.toml", "[sandbox]\n".ljust(size, "#"))))


def rows(count):
    foray.load_map(write("map.txt", "R..B\n" + "....\n" * (count - 1)))


def columns(count):
    foray.load_map(write("map.txt", f"R{'.' * (count - 2)}B"))


def large_seeds(count):
    foray.load_map(write("map.txt", f"R{'O' * 2 * count}B"))


def source_bytes(size):
    write("helper.py", "#" * (size - len("import helper")))
    bot(write("bot.py", "import helper"))


def data_bytes(size):
    write("ann/table", "0" * size)
    bot(write("ann/bot.py", "open('table')"))


def files(count):
    for number in range(1, count):
        write(f"parts/p{number}.py", "")
    bot(write("bot.py", "import parts"))


def path_bytes(size):
    write("parts/" + ".py".rjust(size - len("parts/"), "p"), "")
    bot(write("bot.py", "import parts"))


def module_bytes(size):
    Path("bot.wasm").write_bytes(b"\0asm".ljust(size, b"\0"))
    bot("bot.wasm")


def depth(count):
    (code,) = read_own([BotSpec(Path(write("a/" * (count - 1) + "bot.py", "")))], compile=False)
    if isinstance(code, Exception):
        raise code


def picture_pixels(count):
    game = foray.Game("duel", simulation=foray.Simulation(max_ticks=1))
    game.step(foray.Action(), foray.Action())
    ImageExport(game.replay(), scale=-(-count // (16 * 16)))


def ticks(count):
    new_setup(simulation=foray.Simulation(max_ticks=count))


def move_resolution(value):
    new_setup(rules=foray.Rules(move_resolution=value))


def other_constant(value):
    new_setup(rules=foray.Rules(jelly_respawn_ticks=value))


LIMITS = {
    map_bytes: (4 * MIB, "limit of 4 MiB"),
    manifest_bytes: (4 * MIB, "limit of 4 MiB"),
    rows: (256, "at most 256 x 256"),
    columns: (256, "at most 256 x 256"),
    large_seeds: (64, "from 0 to 64"),
    source_bytes: (4 * MIB, "at most 4,194,304 bytes"),
    data_bytes: (16 * MIB, "more than 16 MiB"),
    files: (1000, "at most 1,000 files"),
    path_bytes: (255, "too long|255"),
    module_bytes: (32 * MIB, "limit of 32 MiB"),
    depth: (100, "too long"),
    picture_pixels: (8192, "limit of 8192 pixels"),
    ticks: (1_000_000, "from 1 to 1000000"),
    move_resolution: (1_000_000, "from 1 to 1000000"),
    other_constant: (4_294_967_295, "from 0 to 4294967295"),
}


@pytest.mark.parametrize("read", LIMITS)
def test_the_limit_is_taken_and_one_more_is_refused(read, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    limit, message = LIMITS[read]
    read(limit)
    with pytest.raises(foray.ForayError, match=message):
        read(limit + 1)
