import base64
import ctypes
import hashlib
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import wasmtime

from foray.arcade.blob import ArcadeLimits, Blob
from foray.arcade.compiled import blob_caller
from foray.arcade.instance import Cause
from foray.arcade.judge import Judge, Mode
from foray.arcade.position import Position, read_position
from foray.arcade.registration import Packed, gate, pack, unpack
from foray.errors import ForayError
from tests.arcade.blobs import HERE, race, tally, tally_with

START = "(i32.store8 (local.get $out) (local.get $seats))"


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize(
    ("instead", "cause"),
    [
        ("(unreachable)", Cause.TRAP),
        ("(loop (br 0))", Cause.FUEL),
        ("(drop (memory.grow (i32.const 1024))) (i32.store (i32.const 65536) (i32.const 0))", Cause.TRAP),
        ("(return (i32.const -1))", Cause.REJECTED),
        ("(return (i32.const -2))", Cause.ANSWER),
        ("(return (i32.const 8193))", Cause.ANSWER),
    ],
)
def test_a_failure_is_a_reject_value_with_its_cause(mode, instead, cause):
    answer = Judge(tally(START, instead), mode).initial_state(2)
    assert (answer.value, answer.failure.cause) == (None, cause)


@pytest.mark.parametrize("mode", Mode)
def test_the_stack_has_512_kib(mode):
    def fits(depth):
        deeper = "(if (local.get 0) (then (call $down (i32.sub (local.get 0) (i32.const 1)))))"
        text = (HERE / "tally.wat").read_text().replace("(module", f"(module (func $down (param i32) {deeper})")
        blob = Blob(bytes(wasmtime.wat2wasm(text.replace(START, f"{START} (call $down (i32.const {depth}))"))))
        return Judge(blob, mode).initial_state(2).value is not None

    # A frame takes 32 or 48 bytes, so the second depth would fit in a megabyte.
    assert (fits(10_000), fits(17_000)) == (True, False)


def test_each_instance_of_chain_mode_is_fresh_however_many_are_alive():
    judge = Judge(race("remembers"))
    first = judge.initial_state(2).value
    held = [judge.parse(2, first) for _ in range(20)]
    assert [parsed.handle for parsed in held] == [1] * 20
    assert judge.initial_state(2).value == first
    held.clear()
    assert {judge.initial_state(2).value for _ in range(20)} == {first}


def test_a_padded_table_index_is_blamed_on_reference_types():
    """Rust's default output has this encoding. check_toolchains.py tries the real thing."""
    wasm = tally_with("(table 1 funcref) (func (call_indirect (i32.const 0)) nop nop nop nop)").wasm
    [reason] = gate(Blob(wasm.replace(bytes.fromhex("11000001010101"), bytes.fromhex("11008080808000"))))
    assert "reference-types" in reason
    assert "--compress-relocations" in reason


def test_memory_may_grow_as_far_as_the_limit():
    blob = tally(START, f"{START} (drop (memory.grow (i32.const 1023))) (i32.store (i32.const 67108860) (i32.const 0))")
    assert Judge(blob).initial_state(2).value == b"\x02"


def test_a_buffer_outside_memory_is_never_touched():
    answer = Judge(tally("(global.get $top)\n", "(i32.const -8)\n")).initial_state(2, b"seed")
    assert answer.failure.cause is Cause.MEMORY


def test_fuel_is_for_each_call_and_can_be_raised():
    judge = Judge(race("much_fuel"), Mode.BROWSER)
    assert all(judge.initial_state(2).value for _ in range(3))
    assert judge.meter.fuel > judge.blob.limits.fuel
    poorer = Blob(judge.blob.wasm, ArcadeLimits(fuel=1_000_000))
    assert Judge(poorer).initial_state(2).failure.cause is Cause.FUEL


@pytest.mark.parametrize("wasm", [b"", b"text", b"\0asm\x01\0\0\0", b"\0asm\x01\0\0\0\xff"])
def test_every_call_on_a_hopeless_blob_is_rejected(wasm):
    judge = Judge(Blob(wasm))
    assert read_position(judge, 2, b"\x02") == Position(2, b"\x02", parses=False, is_valid=False)
    with judge.parse(2, b"\x02") as parsed:
        answers = [judge.initial_state(2), parsed.apply_move(b""), parsed.resolve_timeout(0), parsed.share_weights()]
    assert {(answer.value, answer.failure.cause) for answer in answers} == {(None, Cause.GATE)}


def test_only_the_browser_keeps_its_instance():
    chain, browser = (Judge(race("remembers"), mode) for mode in Mode)
    assert chain.initial_state(2) == chain.initial_state(2)
    assert browser.initial_state(2) != browser.initial_state(2)
    assert "arcade_free" in browser.meter.peaks.keys() - chain.meter.peaks.keys()


@pytest.mark.parametrize(
    "addition",
    [
        '(import "env" "f" (func))',
        "(func (drop (v128.const i64x2 0 0)))",
        "(func (drop (ref.null extern)))",
        "(func $f (return_call $f))",
        "(memory 1)",
        "(tag)",
        "(type (struct))",
        "(func (drop (i32.atomic.load (i32.const 0))))",
        "(table 1000000 funcref)",
        "(func $f (loop (br 0))) (start $f)",
    ],
)
def test_the_gate_refuses_what_the_configuration_rules_out(addition):
    assert gate(tally_with(addition))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('(export "arcade_winner")', "", "does not export `arcade_winner`"),
        ('(func (export "_initialize"))', '(global (export "_initialize") i32 (i32.const 0))', "not a function"),
        ('(export "memory") 1', "1", "no memory"),
        ('(export "memory") 1', '(export "memory") 1025', "does not start"),
        ('(export "memory") 1', '(export "memory") i64 1', "not a valid module"),
    ],
)
def test_the_gate_gives_its_reason(old, new, reason):
    assert reason in gate(tally(old, new))[0]


def packed(stream, wasm=b""):
    return Packed(hashlib.sha256(wasm).hexdigest(), base64.b64encode(stream).decode())


def deflated(data):
    return zlib.compress(data, wbits=-15)


def test_a_packed_blob_unpacks():
    wasm = tally().wasm
    assert zlib.decompress(base64.b64decode(pack(tally()).z), -15) == wasm
    assert unpack(pack(tally())).wasm == wasm


@pytest.mark.parametrize(
    ("damaged", "reason"),
    [
        (lambda wasm: replace(packed(deflated(wasm), wasm), z="AAA"), "base64"),
        (lambda wasm: replace(packed(deflated(wasm), wasm), z="é"), "base64"),
        (lambda wasm: packed(zlib.compress(wasm), wasm), "raw deflate"),
        (lambda wasm: packed(deflated(wasm)[:-4], wasm), "cut short"),
        (lambda wasm: packed(deflated(wasm) + b"\0", wasm), "trailing"),
        (lambda wasm: packed(deflated(bytes(8 * 2**20 + 1))), "more than the limit"),
        (lambda wasm: packed(deflated(wasm)), "declared"),
        (lambda wasm: packed(deflated(wasm[:8]), wasm[:8]), "gate refuses"),
    ],
)
def test_each_check_of_registration_refuses(damaged, reason):
    with pytest.raises(ForayError, match=reason):
        unpack(damaged(tally().wasm))


def test_a_call_leaves_nothing_behind_for_the_next():
    judge = Judge(tally(START, "(unreachable)"), Mode.BROWSER)
    assert judge.initial_state(2).failure.cause is Cause.TRAP
    instance = judge.instance()
    address = instance.lend(8)
    assert address > 0
    assert instance.give_back(address, 8) is None


@pytest.mark.parametrize("mode", Mode)
def test_a_query_that_traps_costs_no_other_its_answer(mode):
    heading = '(func $count (export "arcade_turn_count")'
    blob = tally(heading, '(func (export "arcade_turn_count") (param i32) (result i32) unreachable) (func $count')
    position = read_position(Judge(blob, mode), 2, b"\x02\x01\x09")
    assert position == Position(2, b"\x02\x01\x09", is_finished=True, winner=0)
    assert [str(failure).partition(":")[0] for failure in position.failures] == ["`arcade_turn_count` trapped"]


def test_the_first_of_two_failures_is_the_one_that_is_told():
    text = (HERE / "tally.wat").read_text().replace(START, "(loop (br 0))")
    text = text.replace('"arcade_free") (param i32 i32)', '"arcade_free") (param i32 i32) unreachable')
    judge = Judge(Blob(bytes(wasmtime.wat2wasm(text))), Mode.BROWSER)
    assert "`arcade_initial_state` used up" in str(judge.initial_state(2).failure)
    assert "`arcade_free` trapped" in str(judge.parse(2, b"\x02").failure)


@pytest.mark.parametrize("name", ["_initialize", "arcade_alloc", "arcade_parse_state", "arcade_winner"])
def test_an_export_of_the_wrong_type_is_never_called(name):
    text = (HERE / "tally.wat").read_text().replace(f'(export "{name}")', "")
    text = text.replace("(module", f'(module (func (export "{name}") (param {"i64 " * 40}) unreachable)')
    with Judge(Blob(bytes(wasmtime.wat2wasm(text)))).parse(2, b"\x02") as parsed:
        assert parsed.winner().failure.cause is Cause.EXPORT


def test_threads_can_share_a_blob():
    blob = race()

    def states(seats):
        judge = Judge(blob)
        return {judge.parse(seats, judge.initial_state(seats).value).apply_move(b"\x01").value for _ in range(300)}

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(states, (2, 3, 4))) == list(map(states, (2, 3, 4)))


def test_a_record_has_room_for_wasmtimes_structures():
    assert ctypes.sizeof(wasmtime._ffi.wasmtime_extern_t) == 8 * blob_caller.EXTERN_WORDS
    assert ctypes.sizeof(wasmtime._ffi.wasmtime_instance_t) == 8 * (blob_caller.METER - blob_caller.INSTANCE)
