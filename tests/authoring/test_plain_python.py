"""A .py bot in the sandbox."""

from pathlib import Path

import pytest

import foray
import foray.sdk
from foray.game.basics import Team
from foray.sandbox.side import LoadError

STOP = '\n    return ["Stop"] * 3\n'


def idle(world):
    return foray.Action()


def play(red, blue=idle, ticks=2, seed=None, **limits):
    clock = foray.Simulation(max_ticks=ticks)
    return foray.play(red, blue, seed=seed, simulation=clock, limits=foray.Limits(**limits)).record


def printed(record, team=Team.RED):
    assert not record.forfeits, record.forfeits[0].detail
    return "".join(entry.text for entry in record.logs.of(team).ticks)


@pytest.fixture
def forfeit(write):
    """The forfeit of a bot whose tick is this one statement."""

    def forfeit(statement, **limits):
        (failure,) = play(write(f"def tick(world):\n    {statement}{STOP}"), **limits).forfeits
        return failure

    return forfeit


def test_the_standard_library_works_as_bots_use_it(write):
    bot = write("""
        import bisect, copy, dataclasses, enum, functools, heapq, itertools, json, logging, math, pickle, re, typing
        import collections, datetime, decimal, fractions, hashlib, pprint, statistics

        @dataclasses.dataclass(order=True)
        class Plan:
            cost: "int"

        class Step(typing.NamedTuple):
            x: int

        def tick(world):
            assert copy.deepcopy(world) == pickle.loads(pickle.dumps(world)) == world
            assert json.loads(json.dumps(dataclasses.asdict(world.score))) == {"red": 0, "blue": 0}
            assert collections.Counter("aab").most_common(1) == [("a", 2)]
            assert typing.get_type_hints(Plan) == {"cost": int} and min(Plan(2), Plan(1)).cost == Step(1).x
            assert re.sub(r"(?i)\\N{DIGIT ONE}\\d", "x", "12") == "x" and "é".encode("latin-1") == b"\\xe9"
            assert statistics.stdev([1, 3, 5]) == 2 and fractions.Fraction(1, 2) == decimal.Decimal("0.5")
            logging.warning("%s", pprint.pformat(enum.Enum("Mode", "RAID").RAID))
            return "N", "S", "Stop"
    """)
    assert printed(play(bot, ticks=1)) == "WARNING:root:<Mode.RAID: 1>\n"


def test_huge_numbers_can_be_divided(write):
    bot = write(f"def setup(world):\n    print(7**20_000 // 11**8_000 % 1000)\ndef tick(world):{STOP}")
    assert printed(play(bot, ticks=1)) == f"{7**20_000 // 11**8_000 % 1000}\n"


def test_neighbours_packages_and_late_imports_are_found(write):
    write("from .deep import NAME", "kit/__init__.py")
    write("from . import other\nNAME = other.NAME", "kit/deep.py")
    write("NAME = 'kit'", "kit/other.py")
    write("NAME = 'loose'", "loose/part.py")
    write("NAME = 'mine'", "queue.py")
    write("import bot\nNAME = bot.NAME", "late.py")
    bot = write("""
        import math, kit as k, queue
        from loose.part import (
            NAME,
        )
        def tick(world):
            import late
            print(k.NAME, queue.NAME, late.NAME)
            return "NNN"[0], "N", "N"
        if __name__ == "__main__":
            raise SystemExit
    """)
    assert printed(play(bot, ticks=1)) == "kit mine loose\n"


def test_a_link_out_of_the_folder_is_not_followed(write):
    write("KEY = 1", "secret.py")
    bot = write("import secret", "entry/bot.py")
    Path("entry/secret.py").symlink_to(Path("secret.py").resolve())
    with pytest.raises(LoadError, match="no module named 'secret'"):
        play(bot)


@pytest.mark.parametrize("name", ["random.py", "my bot é.PY"])
def test_a_file_plays_whatever_its_name_and_line_endings(write, name):
    Path(name).write_bytes(
        f"import random\ndef tick(world):\n    print('é', random.randint(1, 1)){STOP}".replace("\n", "\r\n").encode(
            "utf-8-sig"
        )
    )
    assert printed(play(name, ticks=1)) == "é 1\n"


def test_chance_follows_the_maze_seed_and_team_and_clocks_give_game_time(write):
    bot = write("""
        import datetime, os, random, time
        def tick(world):
            time.sleep(100)
            print(time.time(), time.perf_counter_ns(), datetime.datetime.now().microsecond, dict(os.environ), end=" ")
            random.seed()
            print(random.random(), random.Random().random())
            return ["Stop"] * 3
    """)
    first, again, other = (play(bot, bot, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert len({printed(first), printed(first, Team.BLUE), printed(other)}) == 3
    seconds, nanoseconds, microseconds, environment, *_ = printed(first).splitlines()[1].split()
    assert 0.016 < float(seconds) < int(nanoseconds) / 1e9 < int(microseconds) / 1e6 < 0.017 and environment == "{}"


def test_setup_has_fuel_for_every_distance_and_its_own_world(write):
    bot = write("""
        from foray.sdk import Action, Maze
        def setup(world):
            maze = Maze.of(world)
            tiles = maze.tiles()
            print(max(maze.distance(start, goal) for goal in tiles for start in tiles) > 30)
            world.seeds.clear()
        def tick(world):
            print(len(world.seeds))
            world.seeds.clear()
            return Action()
    """)
    record = play(bot)
    assert printed(record) == "True\n32\n32\n"
    assert record.fuel.red.peak < 2_000_000 < 1_000_000_000 < record.fuel.red.loading < record.fuel.red.total


def test_an_exception_shows_the_bots_own_traceback_and_keeps_its_prints(write):
    write("def share(total):\n    return total // 0", "sums.py")
    bot = write(f"import sums\ndef tick(world):\n    if world.tick: print('last words'); sums.share(1){STOP}")
    record = play(bot)
    (failure,) = record.forfeits
    assert (failure.reason, failure.tick) == ("trap", 1)
    assert failure.detail.startswith("ZeroDivisionError at sums.py:2: ")
    assert [line.strip() for line in failure.detail.splitlines() if "File" in line] == [
        'File "bot.py", line 3, in tick',
        'File "sums.py", line 2, in share',
    ]
    assert record.logs.red.ticks[0].text == "last words\n"


@pytest.mark.parametrize(
    ("statement", "reason", "detail"),
    [
        ("while True: pass", "fuel", "50,000,000"),
        ("bytearray(60 << 20)", "memory", "MemoryError at bot.py:2"),
        ("tick(world)", "trap", "RecursionError"),
        ("import functools; f = functools.cache(lambda n: f(n + 1)); f(0)", "trap", "RecursionError"),
        ("import numpy", "trap", "no module named 'numpy'"),
        ("import _sqlite3", "trap", "ModuleNotFoundError"),
        ("open('log.txt', 'w')", "trap", "PermissionError"),
        ("import os; os.mkdir('logs')", "trap", "PermissionError"),
        ("input()", "trap", "EOFError"),
        ("exit(3)", "trap", "SystemExit"),
        ("eval('(')", "trap", "SyntaxError"),
        ("raise ValueError('\\ud800')", "trap", "ValueError"),
        ("import foray.sdk; return foray.sdk.Action('N', None, 'S')", "invalid_action", "is not three moves, such as"),
        ("return None", "invalid_action", "returned None"),
        ("return 'N', 'N', 'up'", "invalid_action", "'up'"),
    ],
)
def test_a_failing_tick_forfeits_with_its_cause(forfeit, statement, reason, detail):
    failure = forfeit(statement)
    assert (failure.reason, failure.tick) == (reason, 0)
    assert detail in failure.detail


def test_memoised_recursion_can_go_as_deep_as_pythons_own_limit(write):
    bot = write("""
        import functools

        @functools.cache
        def depth(n):
            return n and 1 + depth(n - 1)

        def tick(world):
            print(depth(980))
            return ["Stop"] * 3
    """)
    assert printed(play(bot, ticks=1)) == "980\n"


def test_an_error_from_the_sdk_has_its_message_and_only_the_bots_own_lines(forfeit):
    detail = forfeit("from foray.sdk import Random; Random(1).choice([])").detail
    with pytest.raises(IndexError) as on_the_host:
        foray.sdk.Random(1).choice([])
    assert detail.startswith(f"IndexError at bot.py:2: {on_the_host.value}\n")
    assert detail.count("File ") == 1


def test_the_timer_of_timeit_reads_the_game_time(write):
    bot = write(f"import timeit\ndef tick(world):\n    print(round(timeit.default_timer() * 62.5)){STOP}")
    assert printed(play(bot)) == "0\n1\n"


def test_a_module_given_in_place_of_its_tick_is_refused():
    with pytest.raises(foray.ForayError, match=r"module 'foray'.* is not a bot"):
        play(foray)


def test_filling_the_memory_bit_by_bit_is_a_memory_forfeit(forfeit):
    failure = forfeit("tick.kept = kept = []\n    while True: kept.append(str(len(kept)) * 30)", fuel_per_tick=10**10)
    assert failure.reason == "memory"


def test_a_failing_setup_forfeits(write):
    (failure,) = play(write(f"def setup(world):\n    while True: pass\ndef tick(world):{STOP}")).forfeits
    assert (failure.reason, failure.tick, failure.detail.splitlines()[0]) == (
        "fuel",
        0,
        "it used up the 2,000,000,000 fuel for loading at bot.py:2",
    )


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (b"def tick(world:\n", "SyntaxError at bot.py:1"),
        (b"\nimport torch", "ModuleNotFoundError at bot.py:2: no module named 'torch'"),
        (b"", r"no function tick\(world\)"),
        (b"\0asm\xff\xfe", "not Python source"),
        (b"#" * (5 << 20), "at most 4,194,304 bytes"),
    ],
    ids=["syntax", "import", "empty", "binary", "huge"],
)
def test_a_file_that_does_not_load_is_an_error_in_one_line(write, source, complaint):
    Path("bot.py").write_bytes(source)
    with pytest.raises(LoadError, match=f"^bot.py: .*{complaint}.*$"):
        play("bot.py")


def test_too_little_memory_for_python_is_an_error(write):
    with pytest.raises(LoadError, match="cannot start with 1,000,000 bytes"):
        play(write(f"def tick(world):{STOP}"), max_memory_bytes=1_000_000)
