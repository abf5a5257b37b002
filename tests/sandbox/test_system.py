"""What a module gets from WASI and from AssemblyScript's functions."""

import struct

import pytest

import foray
from foray import Limits, Team
from foray.formats.compiled.limits import LOADING_FUEL, MAX_LOG_BYTES_PER_TICK
from foray.match.forfeits import explain
from foray.sandbox.side import LoadError
from foray.sandbox.system.compiled.assemblyscript import TRACED_EXPONENT_FUEL
from foray.sandbox.system.compiled.system import CALL_FUEL
from foray.sandbox.system.compiled.wasi import BUFFER_FUEL
from foray.sandbox.system.imports import OFFERS
from foray.sandbox.wasm import WasmBot
from tests.sandbox.test_fuel import DOWN, MILLION, burn, record_of, repeat
from tests.wat import ANSWER, LOG_START, bot, call, data, imports, save

EVERYTHING = imports(*(name for _, name in OFFERS))
RESULTS = 1024
SHOW_RESULTS = f"(i64.const {RESULTS << 32 | 128})"
TEXT = 2048
OWN_LOG = '(func (export "foray_log") (result i64) (global.get $log))'


def side_of(tick, extra="", team=Team.RED, seed=0, **options):
    wasm = bytes(bot(tick, extra=EVERYTHING + extra, **options))
    return WasmBot(wasm, "bot", "bot").start(team, seed, Limits(fuel_per_tick=MILLION))


def world(tick):
    return b'{"tick":%d,"timestep_ms":16,"team":"red"}' % tick


def outcome(*arguments, extra="", **options):
    """The error number of a call, and the bytes from RESULTS on, which were all 0xFF before it."""
    keep = f"(i32.store (i32.const {RESULTS + 124}) {call(*arguments)})"
    results = side_of(keep + SHOW_RESULTS, extra + data(RESULTS, b"\xff" * 128), **options).turn(world(0)).action
    return results[124], results[:124]


def write(start, size, stream=1):
    buffer = f"(i64.store (i32.const 256) (i64.const {size << 32 | start}))"
    return f"{buffer} (drop {call('fd_write', stream, 256, 1, 264)})"


def string(address, text):
    """An AssemblyScript string."""
    units = text.encode("utf-16-le", "surrogatepass")
    return data(address - 4, struct.pack("<I", len(units)) + units)


def test_both_streams_reach_the_log_before_the_modules_own(tmp_path, engine):
    tick = write(TEXT, 4) + write(TEXT + 4, 3, stream=2) + ANSWER
    path = save(tmp_path, "red", tick, extra=EVERYTHING + OWN_LOG + data(TEXT, b"one\ntwo"), log=b"own\n")
    record = foray.play(path, path, simulation=foray.Simulation(max_ticks=2)).record
    for log in (record.logs.red, record.logs.blue):
        assert [(entry.tick, entry.text) for entry in log.ticks] == [(0, "one\ntwo\nown\n"), (1, "one\ntwo\nown\n")]


def test_a_write_gathers_its_buffers_and_counts_them():
    extra = data(256, struct.pack("<6I", TEXT + 3, 2, 0, 0, TEXT, 3)) + data(TEXT, b"abcde")
    turn = side_of(f"(drop {call('fd_write', 1, 256, 3, RESULTS)}) {SHOW_RESULTS}", extra).turn(world(0))
    assert (turn.log, turn.action[0]) == (b"deabc", 5)


@pytest.mark.parametrize("work", ["", "(drop (call $down (i32.const 100)))"], ids=["shallow", "deep"])
def test_printing_costs_the_same_whether_or_not_the_log_has_room(work):
    extra = imports("fd_write") + (DOWN if work else "")
    quiet = record_of(bot(work + write(0, 0) + ANSWER, extra=extra)).fuel.red.peak
    record = record_of(bot(work + write(0, 60_000) + ANSWER, extra=extra), ticks=600)
    assert set(record.fuel.red.ticks) == {quiet + 60_000}
    assert len(record.logs.red.ticks) == 512
    assert record.logs.red.bytes_dropped == 600 * 60_000 - 512 * MAX_LOG_BYTES_PER_TICK
    assert quiet - record_of(bot(work + ANSWER, extra=extra)).fuel.red.peak == CALL_FUEL + BUFFER_FUEL + 8


def test_a_flood_keeps_its_start_and_after_a_failure_its_end():
    flood = write(TEXT, 5) + repeat(300, write(8192, 1000)) + write(TEXT + 5, 4)
    extra = imports("fd_write") + data(TEXT, b"firstlast")
    assert record_of(bot(flood + ANSWER, extra=extra)).logs.red.ticks[0].text.startswith("first\0")
    log = record_of(bot(flood + "unreachable", extra=extra)).logs.red
    assert log.ticks[0].text.endswith("\0last")
    assert log.bytes_dropped == 300_009 - MAX_LOG_BYTES_PER_TICK


def now(address, clock=1):
    return f"(drop {call('clock_time_get', clock, 0, address)})"


@pytest.mark.parametrize("clock", range(4))
def test_clocks_are_game_time(clock):
    side = side_of(now(RESULTS, clock) + burn(1000) + now(RESULTS + 8, clock) + SHOW_RESULTS)
    nanoseconds_a_fuel = 16_000_000 // MILLION
    for tick in (0, 1, 7):
        first, second = struct.unpack_from("<2Q", side.turn(world(tick)).action)
        assert first - tick * 16_000_000 == pytest.approx((CALL_FUEL + 10) * nanoseconds_a_fuel, rel=0.05)
        assert second - first == pytest.approx((1000 + CALL_FUEL + 4) * nanoseconds_a_fuel, abs=1)


def test_the_clock_runs_while_loading_and_never_goes_back():
    start = f'(func (export "_initialize") (local i32) {now(RESULTS)} {repeat(MILLION, "")})'
    setup = f'(func (export "foray_setup") (param i32 i32) {now(RESULTS + 8)})'
    times = struct.unpack_from("<3Q", side_of(now(RESULTS + 16) + SHOW_RESULTS, start + setup).turn(world(0)).action)
    assert 0 < times[0] < 1000 < 5 * MILLION < times[1] < times[2]


def subscription(label, kind, source, timeout=0, flags=0):
    return struct.pack("<QB7xI4xQ8xH6x", label, kind, source, timeout, flags)


@pytest.mark.parametrize(
    ("subscriptions", "events", "seconds"),
    [
        ([subscription(1, 0, 1, 9 * 10**9), subscription(2, 0, 0, 5 * 10**9)], [(2, 0, 0)], 5),
        ([subscription(1, 0, 1, 7 * 10**9, flags=1)], [(1, 0, 0)], 7),
        ([subscription(1, 0, 1, 10**9), subscription(2, 2, 1), subscription(3, 1, 9)], [(2, 0, 2), (3, 8, 1)], 0),
        ([subscription(1, 0, 4, 10**9), subscription(2, 3, 0)], [(1, 28, 0), (2, 28, 0)], 0),
        ([subscription(1, 0, 1, 2**64 - 1)], [(1, 0, 0)], 2**62 // 10**9),
    ],
)
def test_a_poll_sleeps_until_its_first_event(subscriptions, events, seconds):
    poll = call("poll_oneoff", TEXT, RESULTS + 16, len(subscriptions), RESULTS + 8)
    side = side_of(f"(drop {poll}) {now(RESULTS)} {SHOW_RESULTS}", data(TEXT, b"".join(subscriptions)))
    results = side.turn(world(0)).action
    time, count = struct.unpack_from("<QI", results)
    assert [struct.unpack_from("<QHB", results, 16 + 32 * index) for index in range(count)] == events
    assert time // 10**9 == seconds


def test_random_bytes_follow_the_maze_seed_and_the_team():
    def drawn(team, seed):
        error, results = outcome("random_get", RESULTS + 1, 29, team=team, seed=seed)
        assert (error, results[0], results[30:]) == (0, 0xFF, b"\xff" * 94)
        return results[1:30]

    draws = [drawn(team, seed) for team in Team for seed in (0, 1, 2**63, 2**64 - 1)]
    assert len(set(draws)) == 8
    assert draws[0] == drawn(Team.RED, 0)
    assert all(len(set(draw)) > 20 for draw in draws)


@pytest.mark.parametrize(
    ("arguments", "error", "written"),
    [
        (("args_sizes_get", RESULTS, RESULTS + 4), 0, bytes(8)),
        (("environ_sizes_get", RESULTS, RESULTS + 4), 0, bytes(8)),
        (("environ_get", RESULTS, RESULTS), 0, b""),
        (("fd_prestat_get", 3, RESULTS), 8, b""),
        (("path_open", 3, 0, 0, 1, 0, 0, 0, 0, RESULTS), 8, b""),
        (("sock_accept", 3, 0, RESULTS), 8, b""),
        (("fd_read", 0, 256, 1, RESULTS), 0, bytes(4)),
        (("fd_read", 1, 256, 1, RESULTS), 8, b""),
        (("fd_write", 0, 256, 1, RESULTS), 8, b""),
        (("fd_write", 3, 256, 1, RESULTS), 8, b""),
        (("fd_write", 1, 8192, 1025, RESULTS), 28, b""),
        (("fd_seek", 1, 0, 0, RESULTS), 58, b""),
        (("fd_fdstat_get", 1, RESULTS), 0, struct.pack("<3Q", 2, 64, 0)),
        (("fd_filestat_get", 2, RESULTS), 0, struct.pack("<8Q", 0, 0, 2, 0, 0, 0, 0, 0)),
        (("clock_res_get", 0, RESULTS), 0, struct.pack("<Q", 1)),
        (("clock_time_get", 4, 0, RESULTS), 28, b""),
        (("poll_oneoff", 0, RESULTS, 0, RESULTS), 28, b""),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_there_is_nothing_but_three_streams(arguments, error, written):
    assert outcome(*arguments) == (error, written.ljust(124, b"\xff"))


@pytest.mark.parametrize("status", [0, 3])
def test_an_exit_is_a_trap(status, engine):
    (forfeit,) = record_of(bot(call("proc_exit", status) + ANSWER, extra=imports("proc_exit"))).forfeits
    assert (forfeit.reason, forfeit.detail.splitlines()[0]) == ("trap", f"it exited with status {status}")


@pytest.mark.parametrize("ending", ["", call("proc_exit", 0)], ids=["returns", "exits"])
def test_a_command_runs_its_main_once(ending):
    side = side_of(ANSWER, f'(func (export "_start") {write(TEXT, 4)} {ending})' + data(TEXT, b"main"))
    turns = [side.turn(world(tick)) for tick in range(2)]
    assert [(turn.log, turn.failure) for turn in turns] == [(b"main", None), (b"", None)]


def test_start_is_run_only_in_a_command():
    start = '(func (export "_start") unreachable)'
    for extra in (start, imports("fuel_left") + start, EVERYTHING + start + '(func (export "_initialize"))'):
        record = record_of(bot(extra=extra))
        assert (record.forfeits, record.fuel.red.loading <= 1) == ([], True)


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (f'(func (export "_start") {call("proc_exit", 1)})', "does not start: it exited with status 1"),
        (f'(func (export "_initialize") {call("proc_exit", 0)})', "does not start: it exited with status 0"),
        (f'(func (export "_start") {write(TEXT, 12)} unreachable)', "after it printed: panic: oh no"),
        ('(func (export "_start") (param v128))', "its `_start` has the type"),
    ],
)
def test_a_runtime_that_does_not_start(extra, message):
    with pytest.raises(LoadError, match=message):
        side_of(ANSWER, extra + data(TEXT, b"panic: oh no"))


def test_a_runtimes_start_shares_the_fuel_for_loading_with_setup():
    most = f"(local i32) {repeat(1_500_000, burn(1000))}"
    start, setup = f'(func (export "_initialize") {most})', f'(func (export "foray_setup") (param i32 i32) {most})'
    assert side_of(ANSWER, start).turn(world(0)).failure is None
    side = side_of(ANSWER, start + setup)
    assert side.turn(world(0)).failure.detail == "it used up the 2,000,000,000 fuel for loading"
    assert side.loading_fuel == LOADING_FUEL


def test_a_c_programs_globals_outlive_its_main():
    """`_start` is as wasi-libc has it, and the destructor would spoil the answer."""
    program = """(func $constructors) (func $main (result i32) (i32.const 0))
        (func $destructors (i32.store (i32.const 0) (i32.const 0)))
        (func (export "_start") (local i32)
          (block (block
            (br_if 0 (i32.load (i32.const 300))) (i32.store (i32.const 300) (i32.const 1))
            (call $constructors) (local.set 0 (call $main)) (call $destructors) (br_if 1 (local.get 0)) return)
            unreachable)
          (call $proc_exit (local.get 0)))"""
    assert record_of(bot(extra=imports("proc_exit") + program)).forfeits == []
    other_program = program.replace("(i32.const 300) (i32.const 1)", "(i32.const 300) (i32.const 2)")
    assert record_of(bot(extra=imports("proc_exit") + other_program)).forfeits[0].reason == "invalid_action"


def test_a_c_programs_globals_outlive_the_loop_that_exit_runs():
    """The loop is as clang makes it, and its one destructor would spoil the answer."""
    program = """(table funcref (elem $destructor))
        (func $destructor (param i32) (i32.store (i32.const 0) (i32.const 0)))
        (func (export "_start") (local $block i32) (local $slot i32) (local.set $block (i32.const 2048))
          (call_indirect (param i32)
            (i32.load offset=132
              (local.tee $block (i32.add (local.get $block) (i32.shl (local.get $slot) (i32.const 2)))))
            (i32.load offset=4 (local.get $block)))
          (i32.store (i32.const 300) (i32.const 32))
          (call $proc_exit (i32.const 0)))"""
    assert record_of(bot(extra=imports("proc_exit") + program)).forfeits == []
    for other_program in (program.replace("=132", "=136"), program.replace("const 32", "const 31")):
        assert record_of(bot(extra=imports("proc_exit") + other_program)).forfeits[0].reason == "invalid_action"


def test_constructors_that_every_export_starts_with_run_once():
    program = """(global $made (mut i32) (i32.const 0)) (func (export "_start") (call $constructors))
        (func $constructors (if (global.get $made) (then unreachable)) (global.set $made (i32.const 1)))"""
    tick, extra = f"(call $constructors) {ANSWER}", imports("proc_exit") + program
    assert record_of(bot(tick, alloc="(call $constructors) (i32.const 4096)", extra=extra)).forfeits == []
    assert record_of(bot(tick, extra=extra)).forfeits[0].reason == "trap"


def test_assemblyscript_prints_strings_and_numbers():
    long = "x" * 4095 + "🐜" + "é" * 100
    strings = string(TEXT, "fourmi é 🐜") + string(TEXT + 100, "\ud800a\udc00\ud83d") + string(8192, long)
    calls = [
        call("console.log", TEXT),
        call("console.error", TEXT + 100),
        call("console.warn", 8192),
        call("trace", TEXT, 3, 1, -2.5, "(f64.const inf)", 4, 5),
        call("console.assert", 1, TEXT),
        call("console.assert", 0, TEXT),
    ]
    assert side_of("".join(calls) + ANSWER, strings).turn(world(0)).log.decode().splitlines() == [
        "fourmi é 🐜",
        "\ufffda\ufffd\ufffd",
        long,
        "fourmi é 🐜 1 -2.5 inf",
        "Assertion failed: fourmi é 🐜",
    ]


def test_a_number_that_is_slow_to_print_costs_more():
    def traced(number):
        return side_of(call("trace", 0, 1, number, 0, 0, 0, 0) + ANSWER).turn(world(0))

    assert traced(2.0**-1001).fuel - traced(0.5).fuel == 1000 * TRACED_EXPONENT_FUEL
    assert traced("(f64.const nan)").log == b" nan\n"


def test_assemblyscript_has_the_same_clock_and_seed():
    names = ["seed", "seed", "Date.now", "performance.now"]
    tick = "".join(f"(f64.store (i32.const {RESULTS + 8 * at}) {call(name)})" for at, name in enumerate(names))
    red, again, blue = (
        struct.unpack_from("<4d", side_of(tick + SHOW_RESULTS, team=team).turn(world(10)).action)
        for team in (Team.RED, Team.RED, Team.BLUE)
    )
    assert red == again
    assert len({*red[:2], *blue[:2]}) == 4
    assert red[2] == 160 < red[3] < 161


@pytest.mark.parametrize(
    ("arguments", "detail"),
    [
        ((TEXT, LOG_START + 100, 7, 3), "abort: Index out of range at bot.ts:7:3"),
        ((0, LOG_START + 100, 7, 3), "abort at bot.ts:7:3"),
        ((0, 0, 0, 0), "abort"),
    ],
)
def test_abort_says_why_and_where(arguments, detail):
    strings = string(TEXT, "Index out\nof range") + string(LOG_START + 100, "bot.ts")
    turn = side_of(call("abort", *arguments) + ANSWER, strings).turn(world(0))
    assert explain(turn.failure, b"", turn.log)[0].detail.splitlines()[0] == detail


def test_other_imports_are_refused_all_at_once_with_the_remedy():
    wanted = """(import "gojs" "runtime.ticks" (func)) (import "env" "__indirect_function_table" (table 1 2 funcref))
        (import "env" "helper" (global (mut i32))) (import "foray" "fuel_left" (func (result i32)))
        (import "wasi_snapshot_preview1" "fd_write" (func)) (import "foray" "enter" (func))"""
    with pytest.raises(LoadError) as refusal:
        WasmBot(bytes(bot(extra=imports("seed") + wanted)), "bot", "bot")
    names = "gojs.runtime.ticks, env.__indirect_function_table, env.helper, foray.fuel_left"
    for part in (
        f"it imports {names}, wasi_snapshot_preview1.fd_write, foray.enter, which",
        "GOOS=wasip1",
        "a table of its own",
        "link the library that has it",
        "foray.fuel_left must be a function of the type () -> (i64)",
        "fd_write must be a function of the type (i32, i32, i32, i32) -> (i32)",
    ):
        assert part in str(refusal.value)


def test_an_import_may_be_repeated_up_to_a_limit():
    twice = '(import "foray" "fuel_left" (func (result i64))) (import "env" "seed" (func (result f64)))' * 2
    assert record_of(bot(extra=twice)).forfeits == []
    with pytest.raises(LoadError, match="1,004 imports, past the limit of 1,000"):
        WasmBot(bytes(bot(extra=twice * 251)), "bot", "bot")
