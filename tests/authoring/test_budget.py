"""Bots that watch their fuel or their clock, run out of fuel, or are classes."""

from pathlib import Path

import pytest

import foray
from foray.game.basics import Team
from foray.loading.opening import open_bot
from foray.sandbox.cpython.in_process import InProcessBot
from foray.sandbox.side import LoadError
from foray.sdk import fuel_left
from tests.authoring.test_plain_python import STOP, play, printed

ROOT = Path(__file__).parents[2]
WATCHER = """
    import time
    from foray.sdk import Action, World, fuel_left

    class Watcher:
        def __init__(self, world: World) -> None:
            self.table = [[a * b % 7 for b in range(1100)] for a in range(world.board.width * 40)]
            self.loaded = time.monotonic()

        def setup(self, world: World) -> None:
            print(fuel_left() > 100_000_000, self.loaded > 0)

        def tick(self, world: World) -> Action:
            start = time.perf_counter()
            while time.perf_counter() < start + 0.004:
                pass
            print(round((start - self.loaded) * 62.5), round(fuel_left() / 5_000_000))
            return Action()
"""


@pytest.mark.parametrize("compile", [False, True], ids=["plain", "compiled"])
def test_clocks_follow_fuel_and_setup_has_the_fuel_for_loading(write, compile):
    record = play(open_bot(write(WATCHER), compile=compile), ticks=3, fuel_per_tick=40_000_000)
    assert printed(record) == "True True\n0 6\n1 6\n2 6\n"
    assert record.fuel.red.loading > 50_000_000


@pytest.mark.parametrize("compile", [False, True], ids=["plain", "compiled"])
def test_the_example_deepens_until_a_twentieth_of_its_fuel_is_left(compile):
    bot = open_bot(ROOT / "examples" / "deepening.py", compile=compile)
    record = play(bot, "border-soldier", ticks=10)
    assert record.forfeits == []
    assert all(47_500_000 <= fuel < 50_000_000 for fuel in record.fuel.red.ticks)


def test_only_a_compiled_bot_that_reads_its_fuel_or_clock_has_an_import(write):
    idle = "import time\nfrom foray.sdk import *\ndef tick(world: World) -> Action:\n    return Action()"
    assert not open_bot(write(idle), compile=True).module.imports


def test_a_search_ends_where_nothing_counts_fuel(write):
    def burn(world):
        while fuel_left() > 2_500_000:
            pass
        return foray.Action()

    assert burn(None) == foray.Action()
    assert play(burn).forfeits == []
    assert play(InProcessBot(write(WATCHER), Team.RED, 0)).forfeits == []


def test_a_fuel_forfeit_keeps_the_prints_and_names_the_line(write):
    write("def think():\n    while True: pass", "brain.py")
    record = play(write("import brain\ndef tick(world):\n    print('searching é', end='')\n    brain.think()"))
    first, *trace = record.forfeits[0].detail.splitlines()
    assert first == "it used up the 50,000,000 fuel of one tick at brain.py:2"
    assert [line.strip() for line in trace[1::2]] == [
        'File "bot.py", line 4, in tick',
        'File "brain.py", line 2, in think',
    ]
    assert record.logs.red.ticks[0].text == "searching é"


def test_a_compiled_bot_keeps_its_prints_too(write):
    source = "from foray.sdk import *\ndef tick(world: World) -> Action:\n    print('searching')\n"
    record = play(open_bot(write(source + "    while fuel_left() >= 0: pass\n    return Action()"), compile=True))
    assert (record.forfeits[0].reason, record.logs.red.ticks[0].text) == ("fuel", "searching\n")


def test_running_out_at_any_moment_is_a_fuel_forfeit(write):
    bot = open_bot(
        write("import gc\ndef tick(world):\n    while True: print({str([n]): n for n in range(9)}); gc.collect()")
    )
    forfeits = [play(bot, fuel_per_tick=fuel).forfeits[0] for fuel in range(1_000_000, 3_000_000, 49_999)]
    assert {forfeit.reason for forfeit in forfeits} == {"fuel"}
    assert sum(" at bot.py:3" in forfeit.detail for forfeit in forfeits) > 0.7 * len(forfeits)


@pytest.mark.parametrize(
    "damage", ["sys._getframe = tick", "sys._getframe = fuel_left", "app.last_words.__code__ = (lambda: 7).__code__"]
)
def test_a_bot_gains_nothing_by_changing_its_last_words(write, damage):
    start = "import sys\nfrom foray.sdk import *\nfrom foray.sandbox.cpython.inside import app\ndef tick(world=None):"
    assert play(write(f"{start}\n    {damage}\n    while True: pass")).forfeits[0].reason == "fuel"


def test_a_file_that_is_too_dear_to_read_is_named(write, monkeypatch):
    monkeypatch.setattr("foray.sandbox.compiled.interpreter_calls.LOADING_FUEL", 100_000_000)
    write(f"X = {[n / 7 for n in range(10_000)]}", "table.py")
    with pytest.raises(LoadError, match=r"fuel for loading while Python read table\.py; keep large tables in a data"):
        play(write(f"import table\ndef tick(world):{STOP}"))


@pytest.mark.parametrize(
    "head",
    [
        "class Ants:\n    steps = 0",
        "@dataclass\nclass Ants:\n    world: World\n    steps: int = 0",
        "class Base:\n    def tick(self, world: World) -> Action: return Action()\nclass Bot(Base):\n    steps = 0",
    ],
    ids=["no constructor", "dataclass", "one of two"],
)
def test_a_class_plays_alike_in_all_three_ways(write, head):
    tick = "    def tick(self, world: World) -> Action:\n        self.steps += 1\n"
    tick += "        return Action(COMPASS[self.steps])"
    bot = write(f"from dataclasses import dataclass\nfrom foray.sdk import COMPASS, Action, World\n{head}\n{tick}")
    for way in (bot, open_bot(bot, compile=True), InProcessBot(bot, Team.RED, 0)):
        replay = foray.play(way, "random", simulation=foray.Simulation(max_ticks=2)).replay
        assert [red[0] for red, _ in replay.actions()] == list(foray.sdk.COMPASS[1:3])


@pytest.mark.parametrize("compile", [False, True], ids=["plain", "compiled"])
def test_it_must_be_clear_which_class_plays(write, compile):
    bot = write("class A:\n    def tick(self, world): pass\nclass B(A): pass")
    with pytest.raises(LoadError, match="several classes have `tick`; call the one that plays `Bot`"):
        play(open_bot(bot, compile=compile))
