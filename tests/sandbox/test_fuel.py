"""No work escapes fuel, and fuel and the call stack are the same on every machine."""

import pytest
import wasmtime

import foray
from foray.formats.setup import new_setup
from foray.match.play import play_match
from foray.sandbox import engine as engines
from foray.sandbox.compiled.calls import FREE_ACTION_BYTES, FREE_LOG_FUEL, MAX_STACK_SLOTS, SURCHARGE
from foray.sandbox.rewriting.binary import Sections
from foray.sandbox.rewriting.rewrite import rewritten
from foray.sandbox.rewriting.survey import Survey
from foray.sandbox.side import LoadError
from foray.sandbox.wasm import WasmBot
from tests.wat import ANSWER, STOP, bot

MILLION = 1_000_000
DOWN = """(func $down (param i32) (result i32)
    (if (i32.eqz (local.get 0)) (then (return (i32.const 0))))
    (i32.add (call $down (i32.sub (local.get 0) (i32.const 1))) (i32.const 1)))"""


def repeat(times, body):
    """It counts in local 0."""
    again = "(br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))"
    return f"(local.set 0 (i32.const {times})) (loop {body} {again})"


def burn(fuel):
    return "(drop (i32.const 0))" * fuel


def record_of(wasm, fuel=MILLION, ticks=2):
    red, blue = (WasmBot(bytes(code), "bot", "bot") for code in (wasm, bot()))
    setup = new_setup(simulation=foray.Simulation(max_ticks=ticks))
    return play_match(setup, red, blue, foray.Limits(fuel_per_tick=fuel)).record


def reasons(wasm, fuel=MILLION):
    return [forfeit.reason for forfeit in record_of(wasm, fuel).forfeits]


def plain_fuel(wasm):
    """What wasmtime itself counts for one tick of the module as it was written."""
    store = wasmtime.Store(engines.engine())
    store.set_epoch_deadline(1 << 40)
    store.set_fuel(1 << 40)
    exports = wasmtime.Instance(store, wasmtime.Module(store.engine, wasm), []).exports(store)
    before = store.get_fuel()
    exports["tick"](store, exports["alloc"](store, 0), 0)
    return before - store.get_fuel()


@pytest.mark.parametrize(
    "instruction",
    [
        "(drop (memory.grow (i32.const 5000)))",
        "(drop (memory.grow (i32.const 0)))",
        "(drop (table.grow (ref.null func) (i32.const 0)))",
        "(table.fill (i32.const 0) (ref.null func) (i32.const 0))",
        "(table.copy (i32.const 0) (i32.const 0) (i32.const 0))",
        "(table.init $e (i32.const 0) (i32.const 0) (i32.const 0))",
        "(elem.drop $e)",
        "(drop (ref.func $f))",
    ],
)
def test_an_instruction_that_calls_the_host_is_charged_for(instruction):
    wasm = bot(repeat(1000, instruction) + ANSWER, extra="(table 1 funcref) (func $f) (elem $e func $f)")
    assert 1000 * SURCHARGE < record_of(wasm).fuel.red.peak < 1500 * SURCHARGE


@pytest.mark.parametrize(
    "options",
    [
        {"tick": repeat(100, "(memory.fill (i32.const 9000) (i32.const 1) (i32.const 50000))") + ANSWER},
        {"tick": repeat(100, "(memory.copy (i32.const 9000) (i32.const 0) (i32.const 50000))") + ANSWER},
        {
            "tick": repeat(100, "(call_ref $t (i32.const 0) (ref.func $work))") + ANSWER,
            "extra": f"(type $t (func (param i32))) (func $work (type $t) {repeat(5000, '')}) (elem func $work)",
        },
        # wasmtime does not look at the fuel on the way back from calls.
        {
            "tick": f"(call $f (i32.const 1000)) {ANSWER}",
            "extra": f"""(func $f (param i32)
                (if (local.get 0) (then (call $f (i32.sub (local.get 0) (i32.const 1))))) {burn(2000)})""",
        },
    ],
    ids=["fill", "copy", "call_ref", "returning"],
)
def test_work_past_the_fuel_forfeits(options):
    assert reasons(bot(**options)) == ["fuel"]


@pytest.mark.parametrize(
    "wasm",
    [bot(burn(500) + ANSWER), bot(f"(drop (call $down (i32.const 50))) {ANSWER}", extra=DOWN)],
    ids=["straight", "recursive"],
)
def test_the_last_unit_of_fuel_may_be_used_but_no_more(wasm, engine):
    assert reasons(wasm, plain_fuel(wasm)) == []
    assert reasons(wasm, plain_fuel(wasm) - 1) == ["fuel"]


def test_a_start_function_cannot_run_past_its_fuel():
    wasm = bot(extra=f"(func $start {burn(500)}) (start $start)")
    assert record_of(wasm).fuel.red.loading == 501
    with pytest.raises(LoadError, match="used up the 400 fuel"):
        record_of(wasm, fuel=400)


def test_data_costs_no_fuel_however_the_system_loads_it(monkeypatch, tmp_path):
    wasm = bot(extra=f'(data (i32.const 9000) "{"x" * 50_000}")')
    mapped = record_of(wasm).fuel
    assert mapped.red == mapped.blue

    # Windows copies data into each new memory, where Linux maps it.
    config = wasmtime.Config()
    for name, value in (engines.SETTINGS | {"memory_init_cow": False}).items():
        setattr(config, name, value)
    copying = wasmtime.Engine(config)
    monkeypatch.setattr("foray.sandbox.wasm.engine", lambda: copying)
    monkeypatch.setattr("foray.sandbox.wasm.compile_module", lambda wasm: wasmtime.Module(copying, rewritten(wasm)))
    assert record_of(wasm).fuel == mapped


def test_a_long_action_is_charged_for(engine):
    wasm = bot(f"(memory.fill (i32.const {len(STOP)}) (i32.const 32) (i32.const 3000)) (i64.const 3000)")
    assert record_of(wasm).fuel.red.peak == plain_fuel(wasm) + 3000 - FREE_ACTION_BYTES


def test_thinking_in_the_log_is_charged_for(engine):
    log = f'(func (export "foray_log") (result i64) {burn(598)} (i64.const 0))'
    fuel = record_of(bot(extra=log)).fuel
    assert fuel.red.peak == fuel.blue.peak + 600 - FREE_LOG_FUEL


@pytest.mark.parametrize("body", [burn(2000), "unreachable", "(call $f)"], ids=["overruns", "traps", "recurses"])
def test_a_log_that_fails_costs_a_whole_tick_and_is_not_called_again(body, engine):
    log = f'(func $f (call $f)) (func (export "foray_log") (result i64) {body} (i64.const 0))'
    record = record_of(bot(extra=log), ticks=3)
    assert (record.forfeits, record.fuel.red.ticks) == ([], [MILLION, *record.fuel.blue.ticks[1:]])


def test_names_are_dropped_so_that_no_trap_repeats_them():
    wasm = bytes(bot(extra=f"(func ${'n' * 99_000})"))
    assert len(rewritten(wasm)) < 2000 < len(wasm)


EXITS = """(type $t (func (param i32) (result i32 i64))) (table funcref (elem $f))
(func $f (type $t)
    (if (i32.eqz (local.get 0)) (then (return (i32.const 0) (i64.const 0))))
    (call_indirect (type $t) (i32.sub (local.get 0) (i32.const 1)) (i32.const 0))
    (br_if 0 (i32.and (local.get 0) (i32.const 1)))
    (block (param i32 i64) (result i32 i64) (br_table 0 1 (i32.and (local.get 0) (i32.const 2)))))"""


def test_counting_frames_costs_no_fuel_and_frees_them_at_every_kind_of_exit(engine):
    wasm = bot(repeat(2000, "(call $f (i32.const 999)) drop drop") + ANSWER, extra=EXITS)
    record = record_of(wasm, fuel=50 * MILLION)
    assert (record.forfeits, record.fuel.red.ticks) == ([], [plain_fuel(wasm)] * 2)


@pytest.mark.parametrize("place", ["tick", "start"])
def test_the_stack_overflows_at_a_depth_that_the_module_alone_decides(place):
    def going_down(depth):
        call = f"(drop (call $down (i32.const {depth - 1})))"
        return bot(call + ANSWER, extra=DOWN) if place == "tick" else bot(extra=f"{DOWN} (func $s {call}) (start $s)")

    deepest = MAX_STACK_SLOTS // Survey(Sections(bytes(going_down(1)))).functions[0].slots
    assert deepest > 400_000
    assert reasons(going_down(deepest), 50 * MILLION) == []
    try:
        (forfeit,) = record_of(going_down(deepest + 1), 50 * MILLION).forfeits
        detail = forfeit.detail
    except LoadError as error:
        detail = str(error)
    assert detail.splitlines()[0].endswith("call stack exhausted")


def wide_frame(name, callee):
    """A function that keeps as many vectors across a call as its few bytes allow."""
    return f"(func {name} {'call $give ' * 60} {callee} {'call $take ' * 60})"


WIDE = f"""(global $g (mut v128) (v128.const i64x2 0 0))
    (func $give (result {"v128 " * 16}) {"global.get $g " * 16}) (func $take (param {"v128 " * 16}))"""


def test_the_widest_frames_fit_the_native_stack():
    slots = Survey(Sections(bytes(bot(extra=wide_frame("$f", "call $f") + WIDE)))).functions[0].slots
    counts = f"""(global $left (mut i32) (i32.const {MAX_STACK_SLOTS // (slots + 10)}))"""
    again = "(global.set $left (i32.sub (global.get $left) (i32.const 1))) (if (global.get $left) (then call $f))"
    wasm = bot(f"call $f {ANSWER}", extra=wide_frame("$f", again) + WIDE + counts)
    assert record_of(wasm, 50 * MILLION, ticks=1).forfeits == []


def test_a_long_chain_of_calls_gets_the_deep_stack_without_any_recursion():
    chain = "".join(wide_frame(f"$f{n}", f"call $f{n + 1}") for n in range(80)) + "(func $f80)"
    assert reasons(bot(f"call $f0 {ANSWER}", extra=chain + WIDE)) == []


@pytest.mark.parametrize(
    "holder",
    [
        "(table 1 funcref) (elem (i32.const 0) $f)",
        "(table 1 funcref) (elem (i32.const 0) funcref (ref.func $f))",
        "(table 1 funcref (ref.func $f))",
        "(table 1 funcref) (table 1 funcref) (elem (table 1) (i32.add (i32.const 0) (i32.const 0)) func $f)",
        "(table 1 funcref) (elem func $f)",
        "(table 1 funcref) (global f64 (f64.const 11)) (global funcref (ref.func $f))",
        '(table 1 funcref) (export "f" (func $f)) (func (drop (ref.func $f)))',
    ],
)
def test_recursion_is_found_through_every_kind_of_reference(holder):
    caller = "(func $f (call_indirect (i32.const 0)))"
    assert b"foray:meter" in rewritten(bytes(bot(extra=caller + holder)))
    assert b"foray:meter" not in rewritten(bytes(bot(extra=caller + "(table 1 funcref)")))


def test_rewriting_steps_over_every_kind_of_immediate():
    # Each immediate holds bytes that would read as `return`, `call` or `memory.grow`.
    code = """(local v128)
        (drop (f32.const 0x1.20201ep+1)) (drop (f64.const 0x1.f0f100f100f1p+1)) (drop (i64.const 0x400f100f))
        (local.set 1 (i8x16.shuffle 15 16 15 16 15 16 15 16 15 16 15 16 15 16 15 16
            (v128.const i8x16 64 15 16 64 15 16 64 15 16 64 15 16 64 15 16 64) (v128.load offset=15 (i32.const 16))))
        (v128.store8_lane offset=16 15 (i32.const 9000) (v128.load8_lane offset=64 15 (i32.const 0) (local.get 1)))
        (drop (i8x16.extract_lane_u 15 (v128.load32_zero offset=15 (i32.const 0))))
        (drop (select (result i32) (i32.trunc_sat_f32_s (f32.const 1)) (i32.const 15) (i32.const 16)))
        (drop (block (result (ref null $t)) (ref.null $t)))
        (if (local.get 0) (then (call $f (i32.const 0))))"""
    wasm = bot(f"(call $f (i32.const 1)) {ANSWER}", extra=f"(type $t (func)) (func $f (param i32) {code})")
    assert record_of(wasm).fuel.red.peak == plain_fuel(wasm)


def test_alloc_gets_the_deep_stack_only_if_it_needs_it(engine):
    recursing = bot(alloc="(call $down (i32.const 400000))", extra=DOWN)
    assert b"foray:shallow_alloc" in rewritten(bytes(bot(extra=DOWN)))
    assert b"foray:shallow_alloc" not in rewritten(bytes(recursing))
    (forfeit,) = record_of(recursing, 50 * MILLION).forfeits
    assert "at address 400000" in forfeit.detail
