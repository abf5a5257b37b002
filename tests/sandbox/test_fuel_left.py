"""A module can ask how much fuel it has left, and can be set up on the fuel for loading."""

import pytest

from foray import Limits, Team
from foray.formats.compiled.limits import LOADING_FUEL
from foray.sandbox.gauge import CHARGE
from foray.sandbox.wasm import WasmBot
from tests.sandbox.test_fuel import DOWN, MILLION, burn, reasons, record_of, repeat
from tests.wat import ANSWER, bot

IMPORT = '(import "foray" "fuel_left" (func $left (result i64)))'
READ = "(drop (call $left))"
RECURSE = "(drop (call $down (i32.const 1000)))"


def readings_of(wasm, fuel=MILLION):
    side = WasmBot(bytes(wasm), "bot", "bot").start(Team.RED, 0, Limits(fuel_per_tick=fuel))
    side.gauge.keep_readings()
    turn = side.turn(b"{}")
    return side.gauge.take_readings(), turn.fuel


@pytest.mark.parametrize("work", ["", RECURSE], ids=["shallow", "deep"])
def test_a_reading_is_the_ceiling_less_what_the_tick_has_burned(work):
    wasm = bot(f"{work} {READ} {burn(50)} {READ} {ANSWER}", extra=IMPORT + (DOWN if work else ""))
    (first, last), used = readings_of(wasm)
    assert first - last == 50 + CHARGE + 1
    assert last == MILLION - used + 1  # One instruction follows the last reading.
    assert record_of(wasm).fuel.red.ticks == [used, used]
    assert readings_of(wasm, used) == ([first - last + 1, 1], used)


@pytest.mark.parametrize("work", ["", RECURSE], ids=["shallow", "deep"])
def test_a_bot_that_watches_its_fuel_can_use_nearly_all_of_it(work):
    loop = f"(loop {work} (br_if 0 (i64.gt_s (call $left) (i64.const 20000))))"
    record = record_of(bot(f"{loop} {ANSWER}", extra=IMPORT + (DOWN if work else "")))
    assert record.forfeits == []
    assert MILLION - 20_000 <= record.fuel.red.peak < MILLION


def test_a_reading_is_charged_for_however_it_is_called():
    table = "(type $t (func (result i64))) (table 1 funcref) (elem (i32.const 0) $left)"
    indirect = bot(repeat(1000, "(drop (call_indirect (type $t) (i32.const 0)))") + ANSWER, extra=IMPORT + table)
    assert record_of(indirect).fuel.red.peak > 1000 * CHARGE
    assert reasons(bot(f"(loop {READ} (br 0)) {ANSWER}", extra=IMPORT)) == ["fuel"]


def test_setup_runs_once_on_the_fuel_for_loading():
    setup = f'(func (export "foray_setup") (param i32 i32) {READ} {repeat(MILLION, "")})'
    wasm = bot(extra=IMPORT + setup)
    fuel = record_of(wasm, ticks=3).fuel.red
    assert 5 * MILLION < fuel.loading < 6 * MILLION
    assert fuel.peak < 10
    assert fuel.total == fuel.loading + sum(fuel.ticks)
    assert LOADING_FUEL - 200 < readings_of(wasm)[0][0] < LOADING_FUEL


def test_setup_that_never_ends_forfeits():
    record = record_of(bot(extra=f'(func (export "foray_setup") (param i32 i32) (loop {burn(1000)} (br 0)))'))
    assert [forfeit.detail for forfeit in record.forfeits] == ["it used up the 2,000,000,000 fuel for loading"]
    assert record.fuel.red.loading == LOADING_FUEL
