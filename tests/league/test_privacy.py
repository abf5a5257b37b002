"""What is published, and what each entry's author is given, holds no secret of anybody else's."""

import gzip
import hashlib
import json
import re
from base64 import b64decode
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest

from foray import Rules, Simulation, load_map
from foray.errors import ForayError
from foray.league import mazes as mazes_module
from foray.league.mazes import Mazes
from tests.league import bots
from tests.league.bots import SMALL, sheet

SECRET = 0x5EC2E7ABCDEF1234
LEAKY = """from {mark}_module import fail

def tick(world):
    print("{mark}_PRINT")
    if world.team == "blue":
        fail()  # {mark}_COMMENT
    return ["Stop"] * 3
"""


def plant_entries():
    """Write entries that fail in different ways, each with its own mark in every private place."""
    bots.write("MARK_ANN_DIR/MARK_ANN_module.py", "def fail():\n    raise ValueError('MARK_ANN_ERROR')\n")
    bots.write("MARK_ANN_DIR/MARK_ANN_file.py", LEAKY.format(mark="MARK_ANN"))
    bots.write("MARK_BOB_DIR/bot.py", "def tick(MARK_BOB_SYNTAX:")
    bots.write("MARK_CAT_DIR/bot.py", "def tick(world):\n    return ['MARK_CAT_MOVE\\x1b[2J'] * 3\n")
    rows = "ann,MARK_ANN_DIR/MARK_ANN_file.py\nbob,MARK_BOB_DIR\ncat,MARK_CAT_DIR\ndan,MARK_DAN_missing.py"
    return bots.write("MARK_ROSTER.csv", f"name,bot\n{rows}\nhouse,random\n")


def readable(folder):
    """All the names and text in a folder, with the packed matches unpacked."""
    parts = []
    for path, data in bots.contents(folder).items():
        packed = re.findall(rb'"(H4sI[\w+/=]+)"', data)
        assert packed or path.parent.name != "games"
        parts += [str(path).encode(), data, *(gzip.decompress(b64decode(text)) for text in packed)]
    return b"\n".join(parts).decode(errors="replace")


def has_secret(text):
    return str(SECRET) in text or f"{SECRET:x}" in text.lower()


def test_the_site_holds_nothing_private(run, run_json, tmp_path):
    run("tournament", "--roster", plant_entries(), "--seed", SECRET, "--knockout", 5, *SMALL)
    public = readable("league/site")
    assert "judgement" in public and "It crashed" in public and "It did not load" in public
    assert not has_secret(public)
    assert [word for word in ("MARK_", "SyntaxError", tmp_path.name) if word in public] == []
    assert run_json("validate", "MARK_CAT_DIR", "--max-ticks", 1)["reproduce"]["sha256"][:12] not in public
    pages = r"index|leaderboard|knockout|viewer|bots/b\w{15}|(matches/m\w{15}|pairings/p\w{30}|cross-table/c1)-1"
    own = rf"({pages})\.html|games/g\w{{15}}\.js|(games|standings)\.csv|assets/(site\.css|site\.js|ant\.png)"
    assert all(re.fullmatch(f"league/site/({own})", path.as_posix()) for path in bots.contents("league/site"))
    assert sorted(path.name for path in Path("league").iterdir()) == [
        *("games.csv", "private", "results.sqlite", "site", "standings.csv")
    ]

    errors = {path.stem: path.read_text() for path in Path("league/private").iterdir()}
    assert sorted(errors) == ["ann", "bob", "cat", "dan"]
    assert "MARK_ANN_ERROR" in errors["ann"] and "MARK_ANN_COMMENT" in errors["ann"]
    for name, text in errors.items():
        assert set(re.findall("MARK_([A-Z]+)", text)) <= {name.upper()}
        assert not has_secret(text) and "\x1b" not in text

    bots.write("MARK_BOB_DIR/bot.py")
    run("tournament", "--roster", "MARK_ROSTER.csv", "--seed", SECRET, *SMALL)
    assert not Path("league/private/bob.txt").exists()


def test_a_report_holds_nothing_of_another_entry_or_of_the_staff(run):
    staff = bots.write("MARK_STAFF_DIR/staff.py", "def tick(world):\n    print('MARK_STAFF')\n    return ['N'] * 3\n")
    command = ("validate", "--roster", plant_entries(), "--against", staff, "--mazes", 1, "--max-ticks", 5, "--json")
    for seed in (["--seed", SECRET], []):
        said = run(*command, *seed, "--out", "reports").stdout
        first = json.loads(said)[0]
        assert not has_secret(said) and bool(first["private"]["seed"]) != bool(seed)
        assert not has_secret(readable("reports/private"))
        for folder in set(Path("reports").iterdir()) - {Path("reports/private"), Path("reports/summary.csv")}:
            text = readable(folder)
            assert set(re.findall("MARK_([A-Z]+)", text)) <= {folder.name.upper()}
            assert not has_secret(text) and first["reproduce"]["opponents"]["staff"] not in text
            assert json.loads((folder / "report.json").read_text())["private"]["seed"] is None


def test_an_entry_cannot_import_an_opponent_to_quote_it(run):
    bots.write("staff.py", "PLAN = 'MARK_PLAN'\n" + bots.IDLE)
    bots.write("keeper/bot.py", "PLAN = 'MARK_PLAN'\n" + bots.IDLE)
    bots.write("ann.py", "from staff import PLAN\ndef tick(world): raise ValueError(PLAN)")
    bots.write("bob.py", "from keeper.bot import PLAN\ndef tick(world): raise ValueError(PLAN)")
    run(
        "validate", "ann.py", "bob.py", "--against", "staff.py", "--against", "keeper", "--max-ticks", 2, "--out", "out"
    )
    for name in ("ann", "bob"):
        report = Path("out", name, "report.json").read_text()
        assert "ModuleNotFoundError" in report and "MARK_PLAN" not in report


def test_an_id_depends_on_nothing_private(run):
    def ids(comment):
        bots.write("bot.py", f"def tick(:  # {comment}")
        run("tournament", "bot.py", "random", "--seed", 1, *SMALL)
        return [row["game"] for row in sheet("games.csv")]

    assert ids("one guess") == ids("another")


def test_with_no_seed_the_mazes_follow_from_everybodys_code_and_then_stay(run):
    def seeds(folder, *more):
        said = run("tournament", "idle.wasm", "random", *SMALL, "--out", folder, *more).stdout
        return {row["seed"] for row in sheet("games.csv", folder)}, re.search(r"seed: +(0x\w+)|$", said)[1]

    bots.idle()
    first, secret = seeds("first")
    assert seeds("again") == (first, secret)
    assert "0xC0FFEE" not in first and secret[2:] not in readable("first/site")
    bots.idle(waste=1)
    assert seeds("other")[0].isdisjoint(first)
    assert seeds("first", "fuel-probe")[0] == seeds("given", "--seed", secret)[0] == first


@pytest.mark.parametrize("trial", [["fuel-probe"], ["bot0.wasm"]])
def test_a_contest_does_not_keep_the_mazes_of_a_trial_that_one_person_could_repeat(run, trial):
    def seeds(*entries):
        run("tournament", "random", *entries, *SMALL)
        return {row["seed"] for row in sheet("games.csv")}

    field = [bots.idle(f"bot{waste}", waste) for waste in range(4)]
    known = seeds(*trial)
    assert seeds(*field[:2]) == known
    secret = seeds(*field[:3])
    assert secret.isdisjoint(known)
    assert seeds(*field) == seeds(*trial) == secret


def test_a_seed_that_could_be_guessed_is_pointed_out(run):
    command = ("tournament", "random", "fuel-probe", *SMALL, "--seed")
    assert "can be guessed" in run(*command, 8675309).stdout
    assert "can be guessed" not in run(*command, SECRET).stdout


def test_a_secret_always_gives_the_same_mazes_and_others_for_another_purpose():
    def seeds(**changes):
        mazes = replace(Mazes([load_map("mirror-32x16")], 8675309, Rules(), Simulation(), "tournament"), **changes)
        return [setup.rng_seed for setup in islice(mazes.setups(), 20)]

    assert seeds()[:2] == [0xC47934C4F7D98DA2, 0x211E63A76ECECF2B]
    others = seeds(secret=8675310) + seeds(purpose="validate") + seeds(maps=[load_map("sprawl-64x32")])
    assert len({8675309, *seeds(), *others}) == 81


def test_a_redrawn_maze_comes_from_the_secret_and_not_from_the_maze_that_it_replaces(monkeypatch):
    tried, new_setup = [], mazes_module.new_setup

    def refusing_the_first(map, rng_seed, *settings):
        tried.append(rng_seed)
        if len(tried) == 1:
            raise ForayError("walled in")
        return new_setup(map, rng_seed, *settings)

    monkeypatch.setattr(mazes_module, "new_setup", refusing_the_first)
    setups = list(Mazes([load_map("mirror-32x16")], SECRET, Rules(), Simulation()).setups(2))
    assert [setup.rng_seed for setup in setups] == tried[1:] and len({SECRET, *tried}) == 4
    assert tried[1] != int.from_bytes(hashlib.sha256(str(tried[0]).encode()).digest()[:8])
