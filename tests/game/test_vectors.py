import json
import zlib

import msgspec
import pytest

import foray
from foray.formats.maps import read_rng_seed
from foray.formats.replay_reader import parse_replay
from foray.game.generator import MazeParameters, generate
from foray.game.layout import Layout
from foray.game.rng_seed import parse_rng_seed
from foray.match.replaying import world_lines
from tests.compiler.harness import natively
from tests.recorded import MATCHES, PUBLISHED, needs_published, replay_json, ticks_json, vector


@pytest.mark.parametrize("name", MATCHES)
def test_recorded_match(name, engine):
    match = vector(name)
    replay = parse_replay(msgspec.json.encode(replay_json(name)))
    assert replay.moves == match["moves"].encode()
    assert replay.setup.layout == msgspec.convert(match["map"], Layout)

    worlds = (world for lines in world_lines(replay) for world in lines.splitlines())
    crc, crcs = 0, []
    for tick, (red, blue) in enumerate(zip(worlds, worlds, strict=True), 1):
        assert tick > 1 or red.decode() == match["first_world"]
        crc = zlib.crc32(red + blue, crc)
        if tick % 16 == 0 or tick == replay.ticks:
            crcs.append(crc)
    assert crcs == match["world_crc32"]

    verification = foray.verify(replay)
    assert verification.ok
    assert msgspec.to_builtins(verification.result) == match["result"]


def test_generated_boards():
    for board in vector("boards.json"):
        layout = generate(MazeParameters(**board["board_params"]), parse_rng_seed(board["seed"]))
        assert layout == msgspec.convert(board["map"], Layout), board["seed"]


GENERATOR = """
from foray.game.generator import MazeParameters, generate
from foray.typed import export
from foray.typed.json import decode, encode

@export
def dig(request: memoryview) -> bytes:
    parameters, seed = decode(request, tuple[MazeParameters, int])
    return encode(generate(parameters, seed))
"""


def test_generated_boards_natively():
    program = natively("", entry=GENERATOR)
    for board in vector("boards.json"):
        dug = program.exchange("dig", msgspec.json.encode([board["board_params"], parse_rng_seed(board["seed"])]))
        assert dug == msgspec.json.encode(msgspec.convert(board["map"], Layout)), board["seed"]


@needs_published
def test_published_replay(engine):
    published = json.loads((PUBLISHED / "published-replay.json").read_text())
    published["ticks"] = ticks_json(published.pop("moves"))
    assert foray.verify(parse_replay(json.dumps(published, indent=2).encode())).ok


@needs_published
def test_published_map_is_played_as_drawn():
    path = PUBLISHED / "published-map.toml"
    layout = foray.Game(path, seed=1).setup.layout
    assert layout == msgspec.toml.decode(path.read_bytes(), type=Layout)


@pytest.mark.parametrize(("text", "seed"), [("0", 0), ("0Xff", 255), ("007", 7), (str(2**64 - 1), 2**64 - 1)])
def test_seeds(text, seed):
    assert read_rng_seed(text) == seed


@pytest.mark.parametrize("text", ["", "0x", "-1", "1f", "1_0", " 1", "0b1", str(2**64), "0x1" + "0" * 16])
def test_bad_seeds(text):
    assert parse_rng_seed(text) is None
