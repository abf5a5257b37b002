"""The sandboxed Python is the same everywhere, and a bot answers only for what it did."""

import _thread
import os
import subprocess
import sys
import threading
from dataclasses import fields
from importlib.metadata import version

import msgspec
import pytest

import foray
from foray.errors import MachineError
from foray.formats.compiled.limits import MAX_LOG_BYTES_PER_TICK
from foray.game.world_parts import Unseen
from foray.match.replaying import world_lines
from foray.sandbox import processor_time
from foray.sandbox.compiled.world_changes import WorldChanges
from foray.sandbox.cpython import interpreter
from foray.sandbox.cpython.inside.worlds import WorldReader
from tests.authoring.test_plain_python import STOP, play, printed

UNCHECKED_RECURSION = [
    "nested = ()\n    for _ in range(30_000): nested = (nested,)\n    hash(nested)",
    "items = iter([])\n    for _ in range(40_000): items = filter(None, items)\n    list(items)",
    "import functools; loop = functools.partial(print); loop.__setstate__((loop, (), {}, None)); loop()",
    "import itertools; parts = []; parts.append(map(abs, itertools.chain.from_iterable(parts))); next(parts[0])",
]


def ticking(write, statements):
    return write(f"def tick(world):\n    {statements}{STOP}")


@pytest.fixture
def reloading():
    """Forgets the loaded interpreter, when it is called and after the test."""

    def forget():
        interpreter.engine.cache_clear()
        interpreter.interpreter.cache_clear()

    yield forget
    forget()


def test_strings_hash_as_they_do_with_a_hash_seed_of_zero(write):
    bot = ticking(write, "import sys; print(sys.flags.hash_randomization, sys.hash_info.algorithm, hash('a'))")
    assert printed(play(bot, ticks=1)) == "0 fnv -468864544\n"


@pytest.mark.parametrize("statements", UNCHECKED_RECURSION)
def test_recursion_ends_at_a_depth_that_the_native_stack_has_no_part_in(write, statements, monkeypatch, reloading):
    bot = ticking(write, statements)
    usual = play(bot, fuel_per_tick=10**9)
    assert usual.forfeits[0].detail.startswith("RecursionError: calls inside Python itself")
    monkeypatch.setattr(interpreter, "STACK_BYTES", interpreter.STACK_BYTES // 8)
    reloading()
    assert play(bot, fuel_per_tick=10**9) == usual


def test_a_long_linked_list_can_be_freed(write):
    bot = ticking(write, "head = None\n    for _ in range(100_000): head = [head]\n    del head; print('freed')")
    assert printed(play(bot, ticks=1, fuel_per_tick=10**9)) == "freed\n"


@pytest.mark.parametrize(("letter", "count"), [("x", 200_000), ("é", 70_000), ("€", 6_000)])
def test_every_byte_printed_is_kept_or_counted(write, letter, count):
    log = play(ticking(write, f"print({letter!r} * {count})"), ticks=3).logs.red
    assert log.bytes_dropped == 3 * (len(letter.encode()) * count + 1 - MAX_LOG_BYTES_PER_TICK)
    assert log.ticks[2].text.startswith(letter * 5_000)


def test_a_failing_tick_keeps_the_end_of_a_long_log(write):
    log = play(ticking(write, "print('x' * 200_000, 'last words'); 1 / 0")).logs.red
    assert log.ticks[0].text.endswith("x last words\n")


@pytest.mark.parametrize(
    "rest", ["'\\n0\\n' + 'x' * 100_000", "'\\n' + '9' * 5_000 + '\\n'", "'\\n0\\n\\u0100'", "' ' * 200", "'\\n0'"]
)
def test_a_bot_that_rewrites_its_reply_to_be_dear_to_read_forfeits(write, rest):
    bot = write(f"""
        import sys
        def setup(world):
            app = sys.modules["foray.sandbox.cpython.inside.app"]
            app._reply = lambda work, text: app.ACTIONS["N", "N", "N"] + {rest}
        def tick(world):
            pass
    """)
    (forfeit,) = play(bot).forfeits
    assert (forfeit.reason, forfeit.tick) == ("invalid_action", 0)


def test_ctrl_c_stops_an_endless_tick(write):
    bot = ticking(write, "while True: pass")
    assert play(bot).forfeits[0].reason == "fuel"
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(1, _thread.interrupt_main).start()
        play(bot, fuel_per_tick=10**15)
    for thread in set(threading.enumerate()) - before:
        thread.join(200)
        assert not thread.is_alive()


def test_a_bot_whose_time_is_out_of_proportion_to_its_fuel_forfeits(write, monkeypatch):
    for name in ("SECONDS_PER_FUEL", "SECONDS_PER_CALL", "GRACE_SECONDS", "GRACE_SECONDS_PER_BYTE"):
        monkeypatch.setattr(processor_time, name, 0.1 if name == "GRACE_SECONDS" else 0)
    (forfeit,) = play(ticking(write, "while True: pass"), fuel_per_tick=10**15).forfeits
    assert forfeit.reason == "time"


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a limit on address space")
def test_a_machine_without_address_space_is_not_the_bots_fault(write):
    bot = ticking(write, "pass")
    play(bot)
    program = "import foray; foray.play('bot.py', 'bot.py')"
    command = ["sh", "-c", 'ulimit -v 6000000; exec "$0" -c "$1"', sys.executable, program]
    error = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()[-1]
    assert error.startswith("foray.errors.MachineError: ") and "too little memory" in error


@pytest.mark.parametrize("ending", ["os.kill(os.getpid(), 9)", "os.abort()"])
def test_a_build_that_is_killed_is_not_the_bots_fault(write, tmp_path, monkeypatch, reloading, ending):
    write(f"import os\n{ending}", "tools/componentize_py.py")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "tools"), prepend=os.pathsep)
    monkeypatch.setenv("FORAY_CACHE", str(tmp_path / "cache"))
    reloading()
    with pytest.raises(MachineError):
        play(ticking(write, "pass"))


def test_the_reader_of_worlds_gives_what_msgspec_gives_for_every_field():
    seen = {field.name: set() for field in fields(foray.World)}
    for fog, ticks in ((False, 400), (True, 200)):
        settings = {"rules": foray.Rules(fog=fog), "simulation": foray.Simulation(max_ticks=ticks, timestep_ms=ticks)}
        replay = foray.play("queen", "greedy-raider", seed=ticks, **settings).replay
        changes, reader = WorldChanges(), WorldReader()
        for line in b"".join(world_lines(replay)).splitlines():
            world = reader.read(changes.message(bytearray(line)).decode())
            assert repr(world) == repr(msgspec.json.decode(line, type=foray.World))
            for name, values in seen.items():
                values.add(repr(getattr(world, name)))
    assert [name for name, values in seen.items() if len(values) < 2] == []


def test_the_reader_of_worlds_takes_negative_and_long_numbers():
    world = foray.World.from_text("Ra..o.xB")
    world.fog = [Unseen(0, (516, -3, 2**31)), Unseen(1, (-(2**31), 2**62, 128))]
    assert WorldReader().read(WorldChanges().message(bytearray(msgspec.json.encode(world))).decode()) == world


def test_the_cached_interpreter_is_named_for_the_tools_that_are_installed():
    assert (f"cpython-{version('componentize-py')}", version("wasmtime")) == (
        interpreter.NAME,
        interpreter.WASMTIME_VERSION,
    )
