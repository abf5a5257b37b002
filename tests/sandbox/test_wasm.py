"""Wasm bots that break each term of the contract, against one that keeps them."""

import re

import pytest
import wasmtime

import foray
from foray import Team
from foray.match.compiled.seat import MAX_LOG_BYTES, MAX_LOG_BYTES_PER_TICK
from foray.sandbox import modules
from foray.sandbox.side import LoadError
from tests.wat import ANSWER, bot, save

LOOP = "(loop (br 0)) unreachable"
LOGS = '(func (export "foray_log") (result i64) (global.get $log))'
DEEP = f"(func $f (result i64) (local {'i32 ' * 50}) (call $f))"
LIMITS = foray.Limits(fuel_per_tick=1_000_000)


@pytest.fixture
def play(tmp_path):
    def play_red(*arguments, ticks=3, limits=LIMITS, **options):
        red, blue = save(tmp_path, "red", *arguments, **options), save(tmp_path, "blue")
        return foray.play(red, blue, simulation=foray.Simulation(max_ticks=ticks), limits=limits)

    return play_red


@pytest.mark.parametrize(
    ("options", "reason", "detail"),
    [
        ({"tick": LOOP}, "fuel", "1,000,000 fuel"),
        ({"alloc": LOOP}, "fuel", "1,000,000 fuel"),
        ({"tick": "(call $f)", "extra": DEEP}, "trap", "call stack exhausted"),
        ({"tick": "unreachable"}, "trap", "unreachable"),
        ({"tick": "(i64.load (i32.const -8))"}, "trap", "out of bounds"),
        ({"alloc": "(i32.const -16)"}, "trap", "at address 4294967280"),
        ({"tick": "(i64.const -1)"}, "invalid_action", "outside its memory"),
        ({"tick": "(i64.const 0)"}, "invalid_action", "empty"),
        ({"tick": "(i64.const 0x100001)", "memory": "17"}, "invalid_action", "past the limit"),
        ({"answer": b'{"moves":[]}'}, "invalid_action", "length 3"),
        ({"answer": b"\xff"}, "invalid_action", "UTF-8"),
        ({"tick": f"(drop (memory.grow (i32.const 1024))) {ANSWER}"}, "memory", "67174400 bytes"),
        ({"tick": f"(loop (drop (memory.grow (i32.const 64))) (br 0)) {ANSWER}"}, "memory", "past the cap"),
        ({"tick": "unreachable", "extra": LOGS, "log": b"hi\n\x1fIndexError at bot.py:31"}, "trap", "at bot.py:31"),
        ({"tick": "unreachable", "extra": LOGS, "log": b"\x1fMemoryError at bot.py:2"}, "memory", "at bot.py:2"),
    ],
)
def test_forfeit(play, engine, options, reason, detail):
    match = play(**options)
    (forfeit,) = match.record.forfeits
    assert (forfeit.team, forfeit.tick, forfeit.reason) == (Team.RED, 0, reason)
    assert detail in forfeit.detail
    assert (match.record.verdict.winner, match.record.verdict.by) == (Team.BLUE, "forfeit")
    assert match.record.fuel.blue.total > 0
    assert match.replay.ticks == 0
    assert foray.verify(match.replay).ok


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"extra": '(import "env" "now" (func))'}, "it imports env.now"),
        ({"entry": "go"}, "function named `tick`"),
        ({"entry": "go", "extra": '(func (export "tick") (param v128))'}, "has the type (other) -> ()"),
        ({"entry": "go", "extra": '(type $t (func)) (func (export "tick") (param (ref $t)))'}, "has the type"),
        ({"extra": f"(func $s {LOOP}) (start $s)"}, "fuel"),
        ({"extra": f'(func (export "_initialize") {LOOP})'}, "fuel"),
        ({"memory": "1025"}, "past the cap"),
        ({"memory": "1 1 shared"}, "not a valid module"),
        ({"extra": "(memory 1)"}, "not a valid module"),
        ({"extra": "(table 9000000 funcref)"}, "does not start"),
        ({"extra": "(table 4294967295 funcref)"}, "does not start"),
        ({"extra": '(data (i32.const 65536) "x")'}, "does not start"),
        ({"extra": f"(func $s (result {'i32 ' * 17}) unreachable)"}, "17 results, past the limit of 16"),
        ({"tick": f"unreachable (loop (param {'v128 ' * 1000}) unreachable)"}, "1000 parameters, past the limit"),
        ({"extra": '(func (export "foray:start"))'}, "belong to the host"),
        ({"extra": "(func $f (return_call $f))"}, "tail call"),
        ({"extra": "(func unreachable f32x4.relaxed_madd drop)"}, "relaxed SIMD"),
        ({"extra": "(func unreachable i64.add128 drop drop)"}, ""),
        ({"memory": "1 (pagesize 1)"}, "page size"),
        ({"extra": "(type (struct))"}, "not a valid module"),
    ],
)
def test_a_module_that_does_not_load(play, options, message):
    with pytest.raises(LoadError, match=rf"red\.wasm: .*{re.escape(message)}"):
        play(**options)


@pytest.mark.parametrize("content", [b"", b"(module)", bot()[:40]])
def test_a_foreign_or_truncated_module(tmp_path, content):
    (tmp_path / "odd.wasm").write_bytes(content)
    with pytest.raises(LoadError, match=r"odd\.wasm: not a [^\n]*$"):
        foray.play(tmp_path / "odd.wasm", tmp_path / "odd.wasm")


@pytest.mark.parametrize(
    "options",
    [
        {"tick": f"(drop (i32x4.splat (i32.const 1))) {ANSWER}"},
        {"tick": f"(drop (memory.grow (i32.sub (i32.const 1024) (memory.size)))) {ANSWER}"},
        {"extra": f'(func (export "foray_log") (result i64) {LOOP})'},
        {"extra": '(func (export "foray_log") (result i64) (i64.const -1))'},
        {"extra": '(func (export "foray_log") (param v128))'},
        {
            "extra": "(table 1 funcref)",
            "tick": f"(if (i32.ge_s (table.grow (ref.null func) (i32.const 200000)) (i32.const 0)) (then {LOOP})) "
            + ANSWER,
        },
    ],
)
def test_no_forfeit(play, engine, options):
    record = play(**options).record
    assert (record.forfeits, record.result.ticks) == ([], 3)


def test_a_world_goes_into_the_page_that_alloc_has_just_added(play, engine):
    new_page = "(i32.shl (memory.grow (i32.const 1)) (i32.const 16))"
    needs_json = f"(if (i32.ne (i32.load8_u (local.get 0)) (i32.const {ord('{')})) (then unreachable)) {ANSWER}"
    record = play(needs_json, alloc=new_page).record
    assert (record.forfeits, record.result.ticks) == ([], 3)


@pytest.mark.parametrize("fuel", [50, 1_000_000])
@pytest.mark.parametrize("ending", [ANSWER, "unreachable"])
def test_growing_past_the_cap_is_seen_however_the_call_ends(play, engine, fuel, ending):
    # 50 fuel is less than growing costs, but wasmtime does not look at the fuel in the middle of a function.
    limits = foray.Limits(fuel_per_tick=fuel)
    (forfeit,) = play(f"(drop (memory.grow (i32.const 1024))) {ending}", limits=limits).record.forfeits
    assert (forfeit.tick, forfeit.reason) == (0, "memory")


def test_a_level_match_goes_to_less_fuel_and_loading_counts(play):
    assert play().record.verdict.by == "draw"
    record = play(extra='(func (export "_initialize") (drop (i32.const 1)))').record
    assert (record.result.winner, record.verdict.winner, record.verdict.by) == (None, Team.BLUE, "efficiency")
    assert record.fuel.red.ticks == record.fuel.blue.ticks
    assert record.fuel.red.total == record.fuel.red.loading + sum(record.fuel.red.ticks)


def test_the_failing_ticks_fuel_counts(play):
    assert play(LOOP).record.fuel.red.peak == LIMITS.fuel_per_tick


def test_the_log_is_kept_by_tick_and_handing_it_over_is_free(play, engine):
    match = play(extra=LOGS, log=b"hello\n")
    assert [(entry.tick, entry.text) for entry in match.record.logs.red.ticks] == list(enumerate(["hello\n"] * 3))
    assert match.record.fuel.red.ticks == match.record.fuel.blue.ticks


def test_the_log_is_capped(play):
    log = play(extra='(func (export "foray_log") (result i64) (i64.const 60000))', ticks=600).record.logs.red
    assert len(log.ticks[0].text) == MAX_LOG_BYTES_PER_TICK
    assert sum(len(entry.text) for entry in log.ticks) == MAX_LOG_BYTES == 600 * 60000 - log.bytes_dropped


def test_machine_code_is_cached_and_mended(tmp_path, monkeypatch):
    monkeypatch.setenv("FORAY_CACHE", str(tmp_path))
    modules.compile_module(bot())
    (path,) = tmp_path.rglob("*.code")
    sound = path.read_bytes()
    path.write_bytes(sound[:4096] + b"\xcc" * 64 + sound[4160:])
    modules.compile_module(bot())
    assert path.read_bytes() == sound

    monkeypatch.setattr(modules, "MAX_COMPILE_SECONDS", 1e-6)
    assert isinstance(modules.compile_module(bot()), wasmtime.Module)
    with pytest.raises(LoadError, match="seconds"):
        modules.compile_module(bot(LOOP))
