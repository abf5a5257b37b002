"""A side that takes far more processor time than its fuel stands for is stopped, and nobody else is."""

import _thread
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import foray
from foray import Team
from foray.formats.setup import new_setup
from foray.match.play import play_match
from foray.pool.choosing import default_seconds
from foray.sandbox import processor_time
from foray.sandbox.compiled.stopwatch_words import ALLOWED_WORD, CALLS_WORD, FUEL_WORD, OVERDUE_WORD
from foray.sandbox.wasm import WasmBot
from tests.opponents import first_move
from tests.wat import ANSWER, bot

# Loops that do nothing cost no fuel, but wasmtime makes two checks for each.
STALLS = f"(loop {'(loop)' * 2000} (br 0)) unreachable"
SPINS = "(loop (br 0)) unreachable"


def wasm_bot(*arguments, **options):
    return WasmBot(bytes(bot(*arguments, **options)), "bot", "bot")


def counting(times, body=""):
    again = "(br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))"
    return f"(local.set 0 (i32.const {times})) (loop {body} {again}) {ANSWER}"


def record_of(red, blue, ticks=10_000):
    return play_match(new_setup(simulation=foray.Simulation(max_ticks=ticks)), red, blue, foray.Limits()).record


@pytest.fixture
def short_grace(monkeypatch):
    monkeypatch.setattr(processor_time, "GRACE_SECONDS", 0.2)
    monkeypatch.setattr(processor_time, "GRACE_SECONDS_PER_BYTE", 0)


@pytest.mark.parametrize(
    "options",
    [
        {"tick": STALLS},
        {"tick": "(call $f)", "extra": f"(func $f (result i64) {STALLS} (call $f))"},
        {"tick": counting(100_000, "(loop)" * 2000)},
        {"tick": counting(3_000, "(loop)" * 2000)},
    ],
    ids=["in one tick", "on the deep stack", "over many ticks", "in short ticks"],
)
def test_a_side_that_stalls_loses(short_grace, options):
    record = record_of(wasm_bot(counting(100_000)), wasm_bot(**options))
    assert [(forfeit.team, forfeit.reason) for forfeit in record.forfeits] == [(Team.BLUE, "time")]
    assert record.verdict.winner is Team.RED


def test_stalling_while_loading_or_in_an_environment_is_stopped_too(short_grace):
    with pytest.raises(foray.ForayError, match="does not start: its processor time"):
        wasm_bot(extra=f"(func $s {STALLS}) (start $s)").start(Team.RED, 0, foray.Limits())
    assert first_move(wasm_bot(STALLS), foray.Limits()).reason == "time"


def test_stopping_a_side_disturbs_no_match_on_another_thread(short_grace):
    staller, busy, is_stopped = wasm_bot(STALLS), wasm_bot(counting(7_000_000)), threading.Event()

    def play_on():
        while not is_stopped.is_set():
            assert record_of(busy, busy, ticks=20).forfeits == []

    with ThreadPoolExecutor() as pool:
        bystander = pool.submit(play_on)
        try:
            assert len(record_of(staller, staller).forfeits) == 2
        finally:
            is_stopped.set()
        bystander.result()


class Looks:
    """Shows a stopwatch what the watchdog would see."""

    def __init__(self, monkeypatch, slowness=1):
        monkeypatch.setattr(processor_time, "slowness", lambda: slowness)
        self.side = wasm_bot().start(Team.RED, 0, foray.Limits())
        self.words, self.seconds = self.side.stopwatch.words, 0.0
        self.words[ALLOWED_WORD] = foray.Limits().fuel_per_tick

    def wait(self, seconds):
        for _ in range(10):
            self.seconds += seconds / 10
            self.side.stopwatch.look(lambda: self.seconds)

    def ticks_survived(self, ticks):
        """Each tick is its seconds, its fuel, and the seconds that others then take on the same thread."""
        for survived, (seconds, fuel, others) in enumerate(ticks):
            self.words[CALLS_WORD] += 1
            self.wait(seconds)
            self.words[FUEL_WORD] += fuel
            self.words[CALLS_WORD] += 1
            self.wait(others)
            if self.words[OVERDUE_WORD]:
                return survived
        return len(ticks)


def test_the_time_of_the_opponent_and_the_host_is_not_charged(monkeypatch):
    assert Looks(monkeypatch).ticks_survived([(0.001, 10, 100)] * 100) == 100


def test_a_slow_machine_allows_more(monkeypatch):
    ticks = [(1, 50_000_000, 0)] * 100
    assert Looks(monkeypatch).ticks_survived(ticks) < 5
    assert Looks(monkeypatch, slowness=10).ticks_survived(ticks) == 100


def test_time_cannot_be_saved_up(monkeypatch):
    assert Looks(monkeypatch).ticks_survived([(0.01, 50_000_000, 0)] * 200 + [(5, 50_000_000, 0)]) == 200


def test_a_bot_that_stays_just_within_its_time_cannot_reach_the_default_clock(monkeypatch):
    limits, simulation = foray.Limits(), foray.Simulation()
    too_slow = default_seconds(limits, simulation) / simulation.max_ticks / 2
    assert Looks(monkeypatch).ticks_survived([(too_slow, limits.fuel_per_tick, 0)] * 100) < 100


def test_ctrl_c_stops_an_endless_tick_and_leaves_nothing_running():
    side = wasm_bot(SPINS).start(Team.RED, 0, foray.Limits(fuel_per_tick=10**15))
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        # As on Windows, this wakes no thread that is waiting.
        threading.Timer(0.2, _thread.interrupt_main).start()
        side.turn(b"{}")
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


UNDER_A_LIMIT = """
import resource, sys
import foray
from foray.errors import MachineError

red, limit, spare = sys.argv[1:]
play = lambda: foray.play(red, red, simulation=foray.Simulation(max_ticks=1)).record
play()
import gc; gc.collect()
line = next(line for line in open("/proc/self/status") if line.startswith({"AS": "VmSize", "DATA": "VmData"}[limit]))
size = int(line.split()[1]) * 1024 + int(spare) * 2**20
resource.setrlimit(getattr(resource, "RLIMIT_" + limit), (size, size))
try:
    print(*{forfeit.reason for forfeit in play().forfeits})
except MachineError:
    print("machine")
"""
RECURSES = "(func $f (call $f))"


@pytest.mark.skipif(sys.platform != "linux", reason="it sets Linux's limits")
@pytest.mark.parametrize(
    ("options", "limit", "spare_mib", "outcome"),
    [
        ({}, "AS", 6000, "machine"),
        ({"extra": RECURSES}, "AS", 2 * (4096 + 64) + 100, "machine"),
        ({"tick": f"(drop (memory.grow (i32.const 900))) {ANSWER}"}, "DATA", 30, "machine"),
        ({"tick": f"(drop (memory.grow (i32.const 2000))) {ANSWER}"}, "DATA", 30, "memory"),
    ],
    ids=["no address space", "no deep stack", "no memory within the cap", "no memory past the cap"],
)
def test_a_machine_that_is_short_of_memory_is_not_the_bots_fault(tmp_path, options, limit, spare_mib, outcome):
    (tmp_path / "red.wasm").write_bytes(bot(**options))
    command = [sys.executable, "-c", UNDER_A_LIMIT, tmp_path / "red.wasm", limit, str(spare_mib)]
    assert subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip() == outcome
