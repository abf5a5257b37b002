import gzip
import json
import os
import re
from codecs import BOM_UTF8
from dataclasses import replace
from functools import partial
from itertools import product

import jsonschema
import msgspec
import pytest

import foray
from foray.files import HUGE_PAGE, writing
from foray.formats import replay_reader
from foray.formats.replay_reader import parse_replay
from foray.formats.schemas import schema_text
from foray.game.packed_moves import LETTERS, RecordedTick, action_at
from tests.recorded import action_json, replay_json, vector


def parsed(**changes):
    return parse_replay(json.dumps(replay_json() | changes).encode())


@pytest.mark.parametrize("name", ["replay.json", "new/folders/replay.json.gz"])
def test_a_saved_replay_reads_back(tmp_path, name):
    parsed().save(tmp_path / name)
    assert foray.load_replay(tmp_path / name) == parsed()
    with (gzip.open if name.endswith(".gz") else open)(tmp_path / name) as file:
        written = json.load(file)
    assert written["rules"].pop("symmetric") is False
    assert written == replay_json()


@pytest.mark.parametrize("save", [bytes, BOM_UTF8.__add__, partial(gzip.compress, compresslevel=0)])
@pytest.mark.parametrize("style", [{"indent": 1}, {"indent": 3}, {"indent": 10, "sort_keys": True}])
def test_a_file_that_fills_huge_pages_reads_as_a_small_one_does(tmp_path, save, style):
    text = json.dumps({"note": "x" * HUGE_PAGE} | replay_json(), **style).encode()
    (tmp_path / "large").write_bytes(save(text))
    assert foray.load_replay(tmp_path / "large") == parsed()
    (tmp_path / "large").write_bytes(save(text[:-9]))
    with pytest.raises(foray.ForayError, match="large: not a replay"):
        foray.load_replay(tmp_path / "large")


def test_the_fast_writer_of_ticks_writes_what_the_type_does():
    moves = b"".join(bytes(red) + bytes(reversed(red)) for red in product(LETTERS, repeat=3))
    replay = replace(parsed(), moves=moves)
    ticks = [RecordedTick(red.message(), blue.message()) for red, blue in replay.actions()]
    assert json.loads(b"".join(replay.json_parts()))["ticks"] == json.loads(msgspec.json.encode(ticks))
    assert [action_at(bytes([letter] * 3), 0).first for letter in LETTERS] == list(foray.Dir)


def test_only_the_ticks_at_the_top_of_a_replay_are_its_moves():
    decoy = {"ticks": replay_json()["ticks"][:1]}
    first_two = parsed(ticks=replay_json()["ticks"][:2]).moves
    short = replay_json() | {"ticks": replay_json()["ticks"][:2]}
    for document in ({"note": decoy} | short, short | {"note": decoy}, short | {"note": "]"}, short | {"note": [1]}):
        assert parse_replay(json.dumps(document).encode()).moves == first_two
    with pytest.raises(foray.ForayError, match="`ticks` is not a list"):
        parse_replay(json.dumps(short | {"ticks": "marker", "note": decoy}).encode())


def test_absent_parts_take_defaults_and_unknown_keys_are_ignored():
    bare = {key: value for key, value in replay_json().items() if key not in ("board", "rules", "simulation")}
    del bare["result"]["kills"]
    text = json.dumps(bare | {"note": [{}]}, indent="\t", sort_keys=True).replace("\n", "\r\n")
    replay = parse_replay(text.encode("utf-8-sig"))
    assert not replay.setup.rules.symmetric
    assert foray.verify(replay).ok


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"version": 3, "result": []}, "version 3"),
        ({"seed": "tea"}, "seed must be"),
        ({"board": {"width": 10**6}}, "width must be"),
        ({"rules": {"move_resolution": 0}}, "move_resolution must be"),
        ({"simulation": {"max_ticks": 10**9}}, "max_ticks must be"),
        ({"ticks": 5}, "`ticks` is not a list"),
        ({"ticks": [{"red": action_json("NNN"), "blue": action_json(blue)} for blue in ("NNN", "NNQ")]}, "ticks[1]"),
    ],
)
def test_a_bad_replay_is_refused(changes, message, engine):
    with pytest.raises(foray.ForayError, match=re.escape(message)):
        parsed(**changes)


@pytest.mark.parametrize("content", [b"", b'{"version": 1', b"\0asm", b"[]", gzip.compress(b"{}" * 99, mtime=0)[:-9]])
def test_a_foreign_or_truncated_file_is_named(tmp_path, content):
    (tmp_path / "odd.json").write_bytes(content)
    with pytest.raises(foray.ForayError, match=r"odd\.json: (not a replay|its gzip data is damaged)"):
        foray.load_replay(tmp_path / "odd.json")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_holds_after_gunzip_too(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(replay_reader, "MAX_REPLAY_BYTES", 1 << 20)
    (tmp_path / "big").write_bytes(pack(b" " * (2 << 20)))
    with pytest.raises(foray.ForayError, match="limit of 1 MiB"):
        foray.load_replay(tmp_path / "big")


def test_verify_names_what_differs(engine):
    ticks, result = replay_json()["ticks"], replay_json()["result"]
    assert foray.verify(parsed(ticks=ticks[:9])).result is None
    assert "past the end" in foray.verify(parsed(ticks=ticks * 2)).differences[0]
    for key, value in [("winner", None), ("ended", "forfeit"), ("ticks", 1), ("kills", {"red": 0, "blue": 0})]:
        (difference,) = foray.verify(parsed(result=result | {key: value})).differences
        assert difference.startswith(f"{key}: recorded")


def test_a_failed_write_keeps_the_old_file_and_a_link_is_written_through(tmp_path):
    (tmp_path / "old").write_text("old")
    (tmp_path / "link").symlink_to("old")
    with pytest.raises(KeyboardInterrupt), writing(tmp_path / "link") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (tmp_path / "old").read_text() == "old"
    with writing(tmp_path / "link") as file:
        file.write(b"new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old": "new", "link": "new"}


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with writing(tmp_path / "pipe") as file:
        file.write(b"through")
    assert os.read(reader, 99) == b"through"
    os.close(reader)


def test_schemas_accept_real_data_and_refuse_a_repeated_ant():
    def valid(name, value):
        return jsonschema.Draft202012Validator(json.loads(schema_text(name))).is_valid(value)

    assert valid("replay", replay_json("matches/15-one-tick.json"))
    assert valid("world", json.loads(vector("matches/15-one-tick.json")["first_world"]))
    assert valid("action", action_json("NS."))
    assert not valid("action", {"moves": action_json("N")["moves"] * 3})
