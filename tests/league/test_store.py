"""A tournament's store survives damage, opens where nothing can be written, and takes over from Foray 0.1.0."""

import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import foray
from foray.errors import ForayError
from foray.league.stored_match import take_out
from tests.formats.test_stored import STORED, restore
from tests.league import bots
from tests.league.bots import SMALL, sheet

# With one job the rows are stored in one order, so that the damage always falls on the same ones.
COMMAND = ("tournament", "random", "greedy-raider", "fuel-probe", *SMALL, "--jobs", 1)
STORE = Path("league/results.sqlite")


def execute(statement):
    with closing(sqlite3.connect(STORE, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def flip(query, offset):
    """Change one bit of the file, that far into the value that the query gives."""
    data, ((value,),) = bytearray(STORE.read_bytes()), execute(query)
    value = value if isinstance(value, bytes) else value.encode()
    for found in re.finditer(re.escape(value), bytes(data)):
        data[found.start() + offset(value)] ^= 1
    STORE.write_bytes(data)


def last(column, table="games"):
    return f"SELECT {column} FROM {table} ORDER BY rowid DESC LIMIT 1"


def readable_ids():
    def is_readable(id):
        try:
            return foray.verify(take_out(Path("league"), id).replay).ok
        except ForayError as error:
            assert "damaged" in str(error)
            return False

    return sum(is_readable(row["game"]) for row in sheet("games.csv"))


DAMAGE = {
    "a digit of an outcome": (lambda: flip(last("outcome"), lambda text: len(text) - 3), 11, 1),
    "the moves": (lambda: flip(last("moves"), lambda moves: len(moves) // 2), 11, 1),
    "the rules": (lambda: flip(last("setup", "terms"), lambda text: len(text) - 3), 6, 0),
    "the secret": (lambda: flip("SELECT value FROM settings WHERE key = 'secret'", lambda text: 9), 12, 0),
    "missing matches": (lambda: execute("DELETE FROM games WHERE rowid > 9"), 9, 3),
    "missing terms": (lambda: execute("DELETE FROM terms"), 0, 0),
    "a missing table": (lambda: execute("DROP TABLE listings"), 0, 0),
}


@pytest.mark.parametrize(("damage", "readable", "replayed"), DAMAGE.values(), ids=list(DAMAGE))
def test_damage_is_noticed_and_only_what_it_spoilt_is_played_again(run, damage, readable, replayed):
    run(*COMMAND)
    before = sheet("games.csv")
    damage()
    assert readable_ids() == readable
    said = run(*COMMAND).stderr
    assert "was damaged" in said and f"Playing {replayed} of 12" in said
    assert sheet("games.csv") == before and readable_ids() == 12
    assert Path("league/damaged-1.sqlite").exists()
    assert "damaged" not in run(*COMMAND).stderr


@pytest.mark.parametrize("kept", [0, 0.6, 0.93])
def test_a_file_that_was_cut_short_keeps_the_matches_that_are_left(run, kept):
    command = (*COMMAND, "--mazes", 12)
    run(*command)
    before, moves = sheet("games.csv"), execute("SELECT moves, checksum FROM games")
    os.truncate(STORE, int(STORE.stat().st_size * kept))
    data = STORE.read_bytes()
    lost = sum(packed not in data or checksum.encode() not in data for packed, checksum in moves)
    said = run(*command).stderr
    assert "damaged" in said and sheet("games.csv") == before
    # A page that is cut in two loses its few other rows too.
    assert lost <= int(re.search(r"Playing (\d+)", said)[1]) <= lost + 4


def test_an_id_still_works_after_a_run_that_does_not_have_its_match(run, run_json):
    run(*COMMAND)
    id = sheet("games.csv")[0]["game"]
    before = run_json("game", "league", id)
    run(*COMMAND, "--seed", 5)
    assert run_json("game", "league", id) == before


@pytest.mark.parametrize("was_killed", [False, True])
def test_a_read_only_folder_opens(run, run_json, monkeypatch, tmp_path, was_killed):
    run(*COMMAND, "--map", bots.write("map.toml", bots.DRAWN_MAP))
    id = sheet("games.csv")[0]["game"]
    with closing(sqlite3.connect(STORE, isolation_level=None)) as database:
        if was_killed:
            database.execute("UPDATE listings SET rowid = rowid + 100")
        shutil.copytree("league", "archive", ignore=shutil.ignore_patterns("*-shm"))
    assert Path("archive/results.sqlite-wal").exists() == was_killed
    # Modes do not bind root, so the folder is also reported as read-only, and a file blocks the way to maps/.
    bots.write("archive/maps", "")
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    before = bots.contents("archive")
    Path("archive").chmod(0o555)
    command = run_json("game", "archive", id, "--out", "replay.json")["command"]
    Path("archive").chmod(0o755)
    assert bots.contents("archive") == before
    assert foray.load_map(re.search(r"--map (\S+)", command)[1]).plan == foray.load_replay("replay.json").setup.layout


@pytest.fixture
def old_rows(run):
    """Puts a folder that Foray 0.1.0 wrote with `--tiebreak draw` in place, and gives the rows of its sheet."""
    shutil.copytree(STORED / "folder-1", "league", ignore=shutil.ignore_patterns("*.sql"))
    restore(STORED / "folder-1" / "results.sql", Path("league"))
    return sheet("games.csv")


def test_a_folder_of_0_1_0_gives_its_matches_before_and_after_another_run(run, run_json, old_rows):
    def check():
        for row in old_rows:
            match = run_json("game", "league", row["game"], "--out", "replay.json")
            replay = foray.load_replay("replay.json")
            assert match["verdict"] == {"winner": row["winner"] or None, "by": row["by"]}
            assert (replay.verdict.by, replay.judgement.fuel.red) == (row["by"], int(row["red_fuel"]))
            assert (replay.participants.red, replay.setup.rng_seed) == (row["red"], int(row["seed"], 16))
            assert foray.verify(replay).ok

    assert {row["by"] for row in old_rows} == {"swept", "draw", "forfeit"}
    before = STORE.read_bytes()
    check()
    assert STORE.read_bytes() == before
    assert "damaged" not in run(*COMMAND).stderr
    check()
    assert execute("SELECT count(*) FROM games") == [(len(old_rows) + 12,)]


def test_running_again_in_a_folder_of_0_1_0_removes_its_pages_and_no_others(run, old_rows):
    bots.write("league/bots/ann.py")
    run(*COMMAND)
    left = {path.as_posix() for path in bots.contents("league") if "site" not in path.parts}
    assert left == {f"league/{name}" for name in ("bots/ann.py", "games.csv", "standings.csv", "results.sqlite")}
    assert not Path("league/games").exists()


def test_damage_to_a_store_of_0_1_0_is_noticed(run, old_rows):
    flip("SELECT moves FROM games WHERE outcome LIKE '%time_limit%'", lambda moves: len(moves) // 2)
    assert readable_ids() == 3
    assert "Foray saved 3 of its matches" in run(*COMMAND).stderr
