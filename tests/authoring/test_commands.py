import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

import foray.sdk

ROOT = Path(__file__).parents[2]
WANDERER = """
    import random
    def tick(world):
        secret = world.tick * 100
        return [random.choice("NSEW") for _ in range(3)]
"""
TYPED = """
    from foray.sdk import Action, World

    def count_to(limit: int) -> int:
        total = 1
        for number in range(limit):
            total = (total * 31 + number) % 1009
        return total

    def tick(world: World) -> Action:
        total = count_to(50_000 if world.tick == 7 else 1)
        print(world.seeds[world.tick * 2], total)
        return Action()
"""


def test_the_starter_passes_its_test_and_beats_random(run):
    run("new ants")
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd="ants", check=True)
    for seed in (1, 2, 3):
        record = json.loads(run(f"simulate --red random --blue ants/bot.py --seed {seed} --json").splitlines()[-1])
        assert record["verdict"] == {"winner": "blue", "by": "swept"}


def test_new_overwrites_nothing(run, write):
    write("mine", "ants/README.md")
    assert "exists already" in run("new ants", status=1)
    assert [path.read_text() for path in Path("ants").iterdir()] == ["mine"]


def test_the_handout_is_short_and_names_all_of_the_sdk(run, write):
    page = run("docs")
    # Tokenisers give over three characters a token on English and Python.
    assert len(page) < 2 * 8000
    assert [name for name in foray.sdk.__all__ if name not in page] == []
    write(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    assert "winner:  red" in run("simulate --red bot.py --blue random")


def test_a_built_bot_plays_and_its_error_names_the_line(run, write):
    write(TYPED)
    run("build bot.py")
    assert "trap: IndexError at bot.py:11" in run("simulate --red bot.wasm --blue random")


def test_build_never_overwrites_source_or_leaves_a_module_after_an_error(run, write):
    write("def tick(world): pass")
    run("build bot.py -o bot.py", status=1)
    errors = run("build bot.py", status=1)
    assert "bot.py:1" in errors and "can still play as a .py" in errors
    assert [path.name for path in Path().iterdir()] == ["bot.py"]


def test_build_says_what_tick_must_return(run, write):
    write("def tick(world): return 3")
    errors = run("build bot.py", status=1)
    assert "`tick` must take the world and return an Action" in errors


def test_logs_are_shown_as_text_and_recorded_up_to_the_cap(run, write):
    write("""
        from foray.sdk import draw
        def tick(world):
            draw.tile((1, 2))
            print("\\x1b[2J" if world.tick else "x" * 20_000)
            return ["Stop"] * 3
    """)
    shown = run("simulate --red random --blue bot.py --max-ticks 2 --logs --record record.json")
    assert "      1  blue  \\x1b[2J\n      1  blue  [yellow tile (1, 2)]\n" in shown
    assert "more bytes were past the cap" in shown
    record = json.loads(Path("record.json").read_text())
    jsonschema.validate(record, json.loads(run("schema record")))
    assert record["logs"]["blue"]["ticks"][1]["marks"][0]["tiles"] == [[1, 2]]
    assert len(record["fuel"]["blue"]["ticks"]) == 2


def in_pdb(arguments, typed):
    """In a process of its own, since pytest puts its own debugger in pdb's place."""
    command = [sys.executable, "-m", "foray", "debug", *arguments.split(), "--pdb"]
    return subprocess.check_output(command, input=typed, text=True)


@pytest.fixture
def recorded(run, write):
    write(WANDERER)
    run("simulate --red random --blue bot.py --seed 0xFFFFFFFFFFFFFFFF --max-ticks 30 --out replay.json")


def test_debug_restores_the_seed_and_finds_the_first_difference(run, write, recorded):
    assert "no move differs" in run("debug replay.json --as blue bot.py")
    assert "first at tick 0" in run("debug replay.json --as red bot.py")
    write(WANDERER.replace("return", "return ['Stop'] * 3 if world.tick >= 12 else"))
    assert "first at tick 12: the bot plays Stop Stop Stop" in run("debug replay.json --as blue bot.py")
    assert "(Pdb) 1200" in in_pdb("replay.json --as blue bot.py", "next\np secret\nquit\n")


def test_debug_stops_at_a_tick(run, recorded):
    shown = in_pdb("replay.json --as blue bot.py --tick 5", "next\np secret\ncontinue\n")
    assert "tick 5 of 30" in shown and "(Pdb) 500" in shown and "no move differs from the replay up to tick 5" in shown
    assert "there is no tick 30" in run("debug replay.json --as blue bot.py --tick 30", status=1)


def test_debug_runs_the_tick_that_forfeited(run, write):
    write(WANDERER.replace("secret = world.tick * 100", "secret = world.tick * 100; 1 / (3 - world.tick)"))
    assert "Traceback" in run("simulate --red bot.py --blue random --out replay.json")
    assert "at tick 3: ZeroDivisionError at bot.py:3" in run("debug replay.json --as red bot.py")
    assert "(Pdb) 300" in in_pdb("replay.json --as red bot.py", "continue\np secret\nquit\n")


def test_profile_finds_the_heavy_tick_and_function(run, write):
    write(TYPED)
    shown = run("profile bot.py --max-ticks 10 --fuel-per-tick 200000000")
    assert len(re.findall(r"heavy:   tick 7 ", shown)) == 2
    share, name = re.search(r"function\n +([\d.]+)%.*  (\w+)", shown).groups()
    assert name == "count_to" and float(share) > 50


def test_profile_shows_ticks_alone_for_plain_python(run, write):
    write(WANDERER.replace("world.tick * 100", "eval('100')"))
    shown = run("profile bot.py --max-ticks 10 --as blue")
    assert "heavy:" in shown and "does not compile" in shown


def test_the_c_example_builds_as_its_comment_says_and_beats_random(run):
    source = (ROOT / "examples" / "c_bot" / "bot.c").read_text()
    Path("bot.c").write_text(source)
    command = re.search(r"python (-m ziglang.*?bot\.wasm)", source, re.DOTALL)[1].replace("\\\n *", "")
    subprocess.run([sys.executable, *command.split()], check=True)
    assert "winner:  red" in run("simulate --red bot.wasm --blue random")
    assert "winner:  blue" in run("simulate --red random --blue bot.wasm")
