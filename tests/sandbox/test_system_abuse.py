"""Every import, with wild pointers, huge lengths and endless repetition. benchmarks/ has the time that they take."""

import struct
from random import Random

import pytest

from foray import Limits, Team
from foray.formats.compiled.limits import MAX_LOG_BYTES_PER_TICK
from foray.match.forfeits import explain
from foray.sandbox.side import LoadError
from foray.sandbox.system.imports import OFFERS
from foray.sandbox.wasm import WasmBot
from tests.sandbox.test_fuel import DOWN, MILLION, reasons, record_of
from tests.sandbox.test_system import EVERYTHING, side_of, world, write
from tests.wat import ANSWER, bot, call, imports

SIZE = 65_536
NAMES = [name for _, name in OFFERS]
WORDS = [0, 1, 2, 3, 4, 5, 8, 600, 1024, 1025, 40_000, *range(SIZE - 9, SIZE + 2), 2**29, 2**31, 2**32 - 8, 2**32 - 1]
LOADS = {"i": "i32", "I": "i64", "F": "f64"}
GIVEN = 4096
"""Where the world is written. Here it holds a call's number, whether to repeat it, its arguments, and then junk."""


def every_call(extra=""):
    cases = ""
    for number, ((_, name), offer) in enumerate(OFFERS.items()):
        loads = [f"({LOADS[each]}.load (i32.const {GIVEN + 8 + 8 * at}))" for at, each in enumerate(offer.parameters)]
        again = f"(br_if 0 (i32.load8_u (i32.const {GIVEN + 1})))"
        made = f"(loop {call(name, *loads)} {'drop' * len(offer.results)} {again})"
        cases += f"(if (i32.eq (local.get 0) (i32.const {number})) (then {made}))"
    tick = f"(local.set 0 (i32.load8_u (i32.const {GIVEN}))) {cases} {ANSWER}"
    return WasmBot(bytes(bot(tick, extra=EVERYTHING + extra)), "bot", "bot")


@pytest.fixture(scope="module", params=["shallow", "deep"])
def caller(request):
    return every_call(DOWN if request.param == "deep" else "")


def test_wild_arguments_at_worst_forfeit(caller):
    random, seen = Random(0), set()
    side = caller.start(Team.RED, 0, Limits(fuel_per_tick=MILLION))
    for number in range(len(NAMES)):
        for _ in range(100):
            junk = [random.choice([random.choice(WORDS), GIVEN + 4 * random.randrange(64)]) for _ in range(64)]
            turn = side.turn(struct.pack("<Q64I", number, *junk))
            assert len(turn.log) <= 4 * MAX_LOG_BYTES_PER_TICK
            assert turn.fuel >= 100
            if turn.failure is not None:
                failure = explain(turn.failure, b"", b"")[0]
                seen.add((failure.reason, failure.detail[:9]))
    assert {detail for reason, detail in seen if not detail.startswith("abort")} <= {
        "it gave a",
        "it exited",
        "it used u",
    }
    assert ("trap", "it gave a") in seen


def test_endless_calls_run_out_of_fuel(caller):
    for number, name in enumerate(NAMES):
        turn = caller.start(Team.RED, 0, Limits(fuel_per_tick=100_000)).turn(bytes([number, 1]) + bytes(100))
        assert turn.failure.reason == ("trap" if name in ("proc_exit", "abort") else "fuel"), name


@pytest.mark.parametrize(
    ("arguments", "last"),
    [
        (lambda at: ("args_sizes_get", 600, at), SIZE - 4),
        (lambda at: ("environ_sizes_get", at, 600), SIZE - 4),
        (lambda at: ("clock_time_get", 0, 0, at), SIZE - 8),
        (lambda at: ("clock_res_get", 0, at), SIZE - 8),
        (lambda at: ("fd_fdstat_get", 1, at), SIZE - 24),
        (lambda at: ("fd_filestat_get", 1, at), SIZE - 64),
        (lambda at: ("fd_write", 1, at, 2, 600), SIZE - 16),
        (lambda at: ("fd_write", 1, 600, 1, at), SIZE - 4),
        (lambda at: ("fd_read", 0, 600, 1, at), SIZE - 4),
        (lambda at: ("random_get", at, 13), SIZE - 13),
        (lambda at: ("poll_oneoff", at, 600, 2, 600), SIZE - 96),
        (lambda at: ("poll_oneoff", 600, at, 2, 600), SIZE - 64),
        (lambda at: ("poll_oneoff", 600, 600, 1, at), SIZE - 4),
        (lambda at: ("console.log", at), SIZE),
    ],
)
def test_a_region_may_reach_the_end_of_memory_and_no_further(caller, arguments, last):
    def failure(at):
        name, *values = arguments(at)
        given = struct.pack(f"<{len(values) + 1}Q", NAMES.index(name), *values)
        return caller.start(Team.RED, 0, Limits()).turn(given).failure

    assert failure(last) is None
    assert "outside its memory of 65536 bytes" in failure(last + 1).detail


def test_work_that_cannot_be_paid_for_is_not_done():
    turn = side_of(write(0, 2 * MILLION) + ANSWER, memory="40").turn(world(0))
    assert (turn.failure.reason, turn.fuel, turn.log) == ("fuel", MILLION, b"")


def test_memory_that_has_just_grown_can_be_used():
    tick = f"{write(0, 1)} (drop (memory.grow (i32.const 1))) {write(2 * SIZE - 2, 2)} {ANSWER}"
    assert side_of(tick).turn(world(0)).log == b"{\0\0"


def test_a_call_is_charged_for_wherever_it_is_made():
    in_log = f'(func (export "foray_log") (result i64) {write(0, 5000)} (i64.const 0))'
    record = record_of(bot(extra=imports("fd_write") + in_log))
    assert (record.fuel.red.ticks[0], record.logs.red.ticks) == (MILLION, [])
    table = "(table 1 funcref) (elem (i32.const 0) $sched_yield)"
    indirect = "(loop (drop (call_indirect (result i32) (i32.const 0))) (br 0)) unreachable"
    assert reasons(bot(indirect, extra=imports("sched_yield") + table)) == ["fuel"]


def test_an_import_that_is_exported_again_has_its_type_checked():
    again = imports("seed") + '(export "foray_seed" (func $seed))'
    assert reasons(bot(extra=again)) == []
    with pytest.raises(LoadError, match="its `_start` has the type"):
        record_of(bot(extra=imports("proc_exit") + '(export "_start" (func $proc_exit))'))
