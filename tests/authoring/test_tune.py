"""`foray tune`, and setting the constants of any of a bot's files."""

import json
from pathlib import Path

import pytest

import foray
from foray.errors import ForayError
from foray.league import tuning
from foray.loading import variants as variants_module
from foray.loading.bot_files import read_files
from foray.loading.bot_spec import BotSpec
from foray.loading.opening import bot_of, open_bot
from foray.loading.variants import Variants
from tests.authoring.test_plain_python import play, printed

SHOWN = """
    import knobs
    from foray.sdk import Action, World

    GREED = 0.5; DEPTH: int = 2
    MODE = "slow"

    def tick(world: World) -> Action:
        print(GREED, DEPTH, MODE, knobs.DEPTH, knobs.BOLD)
        return Action()
"""
LAZY = """
    from foray.bots.greedy_raider import tick as raid
    from foray.sdk import Action, World
    from habits import REST

    def tick(world: World) -> Action:
        return Action() if world.tick % 10 < REST else raid(world)
"""
TUNE = "tune ann REST=0..9 --compile --against random --games 200 --mazes 3 --max-ticks 150 --tiebreak draw -j 1 --json"


@pytest.fixture
def shown(write):
    write("DEPTH = 7\nBOLD = False", "knobs.py"), write(SHOWN)


@pytest.fixture(autouse=True)
def _own_logs(tmp_path, monkeypatch):
    monkeypatch.setattr("foray.league.tuning_log.cache_folder", lambda: tmp_path / ".cache")


def test_the_constants_of_other_files_can_be_set(shown, write):
    assert printed(play("bot.py:DEPTH=1,knobs.DEPTH=9,BOLD=True", ticks=1)) == "0.5 1 slow 9 True\n"
    assert "HORIZON = 5\n" in read_files(BotSpec.parse("queen:danger.HORIZON=5")).files["danger.py"]
    write("BOLD = 1", "more.py"), write("import knobs, more")
    with pytest.raises(ForayError, match=r"several files have a constant BOLD; write knobs\.BOLD or more\.BOLD"):
        open_bot("bot.py:BOLD=2")


def test_build_and_profile_take_folders_and_constants(run, shown):
    run("build .:MODE=fast")
    assert printed(play("bot.wasm", ticks=1)) == "0.5 2 fast 7 False\n"
    assert "with callees" in run("profile bot.py:MODE=fast --max-ticks 2")


def test_one_build_plays_every_point_as_its_own_build_would(shown, monkeypatch):
    builds, compile_sources = [], variants_module.compile_sources
    monkeypatch.setattr(variants_module, "compile_sources", lambda code: builds.append(code) or compile_sources(code))
    ranges = ["GREED=-1..1", "DEPTH=-3..3", "MODE=slow,fast", "knobs.DEPTH=10,2,30", "BOLD=False,True"]
    variants = Variants(BotSpec.parse("bot.py"), ranges, compile=True)
    assert variants.present_point() is None
    for point, text in {(0, 0, 0, 0, 0): "-1.0 -3 slow 2 False\n", (107, 6, 1, 2, 1): "0.07 3 fast 30 True\n"}.items():
        assert printed(play(bot_of(variants.code_at(point), "bot", "bot"), ticks=1)) == text
        assert printed(play(f"bot.py{variants.spec_at(point).settings}", ticks=1)) == text
    assert len(builds) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bot.py GREED=1", "is not a range"),
        ("bot.py GREED=a..b", "must be numbers"),
        ("bot.py GREED=1..0", "from a lower number"),
        ("bot.py DEPTH=0..99999999999", "too wide"),
        ("bot.py GRED=0..1", "no constant GRED"),
        ("bot.py BOLD=0,1 knobs.BOLD=0,1", "more than one range"),
        ("bot.py GREED=0..1 --games 30", "too few"),
    ],
)
def test_a_bad_range_is_explained(run, shown, arguments, message):
    assert message in run(f"tune {arguments}", status=1)


def test_tune_resumes_finds_the_better_value_and_writes_it_back(run, write, monkeypatch):
    write(LAZY, "ann/bot.py")
    saved = "# Café\r\nREST = 9  # Of every ten ticks.\r\n".encode("utf-8-sig")
    Path("ann/habits.py").write_bytes(saved)
    gain, played = tuning.Tuning._gain, []

    def counted(self, *match):
        played.append(match)
        if len(played) == 20:
            raise KeyboardInterrupt
        return gain(self, *match)

    monkeypatch.setattr(tuning.Tuning, "_gain", counted)
    assert "the same command resumes" in run(TUNE, status=130)
    said = run(TUNE)
    result = json.loads(said.splitlines()[-1])
    assert "Resuming after" in said and result["trials"] == 20 and result["values"]["REST"] < 9
    assert result["confirmation"]["elo"]["estimate"] > 100
    assert Path("ann/habits.py").read_bytes() == saved

    played.clear()
    monkeypatch.setattr(tuning.Tuning, "_confirm", lambda *given: confirmed)
    confirmed = tuning.Confirmation(40, 1, 0, 0, foray.league.statistics.Elo(-1, None, None))
    assert json.loads(run(f"{TUNE} --write").splitlines()[-1])["written"] == []
    confirmed = tuning.Confirmation(40, 1, 0, 0, foray.league.statistics.Elo(1, None, None))
    assert "written: ann/habits.py" in run(TUNE.replace("--json", "--write"))
    assert played == []
    assert Path("ann/habits.py").read_bytes() == saved.replace(b"9", b"%d" % result["values"]["REST"])
