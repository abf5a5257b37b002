"""The ways to name a bot, which every command shares."""

import zipfile
from pathlib import Path

import pytest

from foray.errors import ForayError
from foray.league.entries import submitted_entries
from foray.league.roster import read_roster
from foray.loading.bot_code import read_code
from foray.loading.bot_spec import BotSpec, split_constants
from foray.loading.constants import with_constants
from tests.league import bots

TUNABLE = """from foray.sdk import Action, Dir, World

DEPTH = 1
TWICE = 2 * DEPTH
GREED = 0.5


def tick(world: World) -> Action:
    print(TWICE, GREED)
    return Action(Dir.STOP, Dir.STOP, Dir.STOP)
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def zipped(name, files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name, "w", compression) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return BotSpec(Path(name))


@pytest.mark.parametrize("way", [(), ("--compile",)])
def test_constants_are_set_in_plain_and_compiled_python(run, way):
    bots.write("bot.py", TUNABLE)
    said = run("simulate", "--red", "bot.py:DEPTH=21,GREED=2", "--blue", "random", "--max-ticks", 1, "--logs", *way)
    assert "42 2.0" in said.stdout and "(bot:DEPTH=21,GREED=2)" in said.stdout


def test_a_reference_bot_has_constants_too():
    assert read_code(BotSpec.parse("fuel-probe:FULL_LOAD=1")) != read_code(BotSpec.parse("fuel-probe"))


def test_splitting_constants_from_a_path():
    assert split_constants(r"C:\a=b\bot.py:A=(1,2),B=x:C=3") == (r"C:\a=b\bot.py", {"A": "(1,2)", "B": "x", "C": "3"})
    assert split_constants("a=b.py") == ("a=b.py", {})


def test_a_value_replaces_the_old_one_and_moves_no_line():
    source = 'É = "é"; A: tuple[int, ...] = (\n  1,\n)  # why\nMODE = "slow"\n'
    changed = with_constants(source, {"A": "2, 3", "MODE": "fast"})
    exec(changed, values := {})
    assert (values["É"], values["A"], values["MODE"], changed.count("\n")) == ("é", (2, 3), "fast", 4)


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ("bot.py:DEPHT=2", "no constant DEPHT"),
        ("bot.py:DEPTH=open('x')", "not a Python literal"),
        ("idle.wasm:DEPTH=2", "has no constants"),
    ],
)
def test_a_constant_that_cannot_be_set_is_an_error_or_a_forfeit(run, bot, message):
    bots.write("bot.py", TUNABLE), bots.idle()
    assert message in run("simulate", "--red", bot, "--blue", "random", status=1).stderr
    assert message in run("validate", bot, "--max-ticks", 1).stdout


def test_a_file_a_folder_and_a_zip_are_the_same_bot():
    files = {"bot.py": "from parts.brain import tick", "parts/brain.py": bots.IDLE}
    for name, text in files.items():
        bots.write(f"ann/{name}", text)
    wrapped = {f"My Bot/{name}": text for name, text in files.items()} | {"__MACOSX/My Bot/._bot.py": "\0"}
    named = [BotSpec(Path("ann")), BotSpec(Path("ann/bot.py")), zipped("a.zip", files), zipped("b.ZIP", wrapped)]
    assert [read_code(bot).files for bot in named] == [files] * 4


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"main.py": ""}, "it holds no bot.py"),
        ({"one/bot.py": "", "two/bot.py": ""}, "more than one bot"),
        ({"bot.py": "import big", "big.py": " " * (65 << 20)}, "big.py: a bot's source can be at most"),
        ({"bot.py": b"\xff\xfe"}, "bot.py: not Python source"),
    ],
    ids=range(4),
)
def test_a_bad_zip_is_explained(files, message):
    with pytest.raises(ForayError, match=message):
        read_code(zipped("a.zip", files))


def test_an_entry_cannot_import_another():
    bots.write("spy.py", "import ann, bob.bot, cat.secret, shared")
    for name in ("ann.py", "bob/bot.py", "cat/bot.py", "cat/secret.py", "shared.py"):
        bots.write(name)
    Path("thief").mkdir()
    Path("thief/bot.py").symlink_to("../ann.py")
    named = [BotSpec.parse(bot) for bot in ("spy.py", "thief", "ann.py", "bob", "cat/bot.py")]
    spy, thief, *_ = submitted_entries(named, [], compile=False)
    assert list(spy.code.files) == ["shared.py", "spy.py"]
    assert "leads out of its folder" in str(thief.code)


def test_entries_with_one_file_name_stay_distinct():
    named = [BotSpec.parse(bot) for bot in ("ann/bot.wasm", "bob/bot.wasm", "random", "random", "cat.wasm")]
    names = [entry.name for entry in submitted_entries(named, [], compile=False)]
    assert names == ["ann/bot.wasm", "bob/bot.wasm", "random", "random (2)", "cat"]
    with pytest.raises(ForayError, match="two entries are named 'Ann'"):
        submitted_entries([], [("Ann", spec) for spec in named[:2]], compile=False)


@pytest.mark.parametrize(
    "text",
    [
        'name,bot\n"Zoë, A",zoe.py\nBob,random\n',
        '\ufeffBot , Email, Name\r\n\r\nzoe.py, z@example.org, "Zoë, A"\r\n,,\r\nrandom,,Bob',
        "Class of 2B;\nname;bot\nZoë, A;zoe.py\nBob;random\n",
    ],
)
def test_a_roster_as_spreadsheets_save_it(text):
    roster = read_roster(bots.write("class/roster.csv", text))
    assert roster == [("Zoë, A", BotSpec(Path("class/zoe.py"))), ("Bob", BotSpec("random"))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ann,ann.py", "names the columns"),
        ("name,bot\nLee, Ann,ann.py", "more cells than"),
        ('name,bot\nAnn,"ann.py\nBob,bob.py', "quote left open"),
    ],
)
def test_a_bad_roster_is_explained(text, message):
    with pytest.raises(ForayError, match=message):
        read_roster(bots.write("roster.csv", text))
